"""Curves and meshes, flattened and put in their places on a pair of axes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from flexform.base.arrays import as_points
from flexform.base.collection import closure_of
from flexform.base.errors import ShapeError
from flexform.base.types import Floats
from flexform.plot.camera import camera
from flexform.plot.render import in_pixels, is_mesh, mesh_arrays, rasterise
from flexform.plot.style import tint

_THUMBNAIL_PIXELS = 200
_WIDEST_GAP = 3  # between the ends of an outline, in its longest steps


def as_curves(shapes: Iterable[Any]) -> list[Floats]:
    curves = [np.asarray(as_points(shape)) for shape in shapes]
    if not curves:
        raise ValueError("there are no shapes to draw")
    for position, curve in enumerate(curves):
        if min(curve.shape) < 2 or curve.shape[1] != curves[0].shape[1]:
            raise ShapeError(position, f"it has shape {curve.shape}, not (points, dimension)")
        if not np.isfinite(curve).all():
            raise ShapeError(position, "a coordinate is missing or infinite")
    return curves


def is_closed(closed: bool | None, shapes: Any) -> bool:
    """What the caller or a Collection says; or else whether most curves' ends are a step apart."""
    known = closure_of(shapes) if closed is None else closed
    if known is not None:
        return bool(known)
    if all(map(is_mesh, shapes)):
        return False
    meet = []
    for curve in as_curves(shapes):
        steps = np.linalg.norm(np.diff(curve, axis=0, append=curve[:1]), axis=1)
        meet.append(len(curve) > 2 and steps[-1] <= _WIDEST_GAP * steps[:-1].max())
    return 2 * sum(meet) > len(meet)


def flattened(curves: Sequence[Floats]) -> list[Floats]:
    """Curves of three or more dimensions, all seen from the side that shows most."""
    if curves[0].shape[1] == 2:
        return list(curves)
    points = np.vstack([curve - curve.mean(axis=0) for curve in curves])
    plane = np.linalg.eigh(points.T @ points)[1][:, :-3:-1]
    return [curve @ plane for curve in curves]


def fitted(curves: Sequence[Floats], together: bool) -> list[Floats]:
    """Flat curves about the origin in a unit box: with one view and scale, or each with its own."""
    if not together:
        return [fitted([curve], True)[0] for curve in curves]
    flat = flattened(curves)
    size = max(np.ptp(curve, axis=0).max() for curve in flat) or 1
    return [(curve - (curve.min(axis=0) + curve.max(axis=0)) / 2) / size for curve in flat]


def joined(curve: Floats, closed: bool) -> Floats:
    return np.vstack([curve, curve[:1]]) if closed else curve


def draw_curves(
    ax: Axes, curves: Sequence[Floats], colours: Sequence[Any], closed: bool, width: float = 1.0
) -> None:
    """Outlines are filled with a tint of their colour."""
    style: dict[str, Any] = {"linewidths": width, "joinstyle": "round", "zorder": 3}
    if closed:
        fills = [tint(shade) for shade in colours]
        ax.add_collection(PolyCollection(curves, facecolors=fills, edgecolors=colours, **style))
    else:
        style["linewidths"] *= 1.4
        ax.add_collection(LineCollection(curves, colors=colours, capstyle="round", **style))


def place(
    ax: Axes,
    shapes: Sequence[Any],
    centres: Any,
    size: float,
    colours: Sequence[Any],
    closed: bool,
    together: bool = False,
) -> None:
    """Draw each curve or mesh in a square of the given size about its centre."""
    if len(shapes) and is_mesh(shapes[0]):
        shared = camera(*mesh_arrays(shapes[len(shapes) // 2])) if together else None
        for shape, (x, y), shade in zip(shapes, centres, colours, strict=True):
            vertices, faces = mesh_arrays(shape)
            view = camera(vertices, faces) if shared is None else shared
            points = in_pixels(vertices, faces, view, _THUMBNAIL_PIXELS)
            image, _ = rasterise(points, faces, np.array(tint(shade, 0.55)), _THUMBNAIL_PIXELS)
            box = x - size / 2, x + size / 2, y - size / 2, y + size / 2
            ax.imshow(image, extent=box, zorder=3)
        return
    boxed = fitted(as_curves(shapes), together)
    moved = [size * curve + centre for curve, centre in zip(boxed, centres, strict=True)]
    draw_curves(ax, moved, colours, closed)
