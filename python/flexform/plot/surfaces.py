"""Meshes and point clouds, coloured by a value or by a correspondence."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from numpy.typing import ArrayLike

from flexform.base.types import Floats
from flexform.plot.render import facing, mesh_arrays, render
from flexform.plot.style import BLUE, PLAIN, axes, bare, tint

_PIXELS = 900


def mesh(
    shape: Any,
    values: ArrayLike | None = None,
    *,
    label: str = "",
    cmap: str = "viridis",
    view: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a mesh or point cloud, coloured by a number at each vertex, such as its deformation.

    Parameters
    ----------
    shape : (vertices, faces) pair, or (n, 3) array
    values : (n,) array, optional
        The colour scale leaves out the top 1%, so that a few vertices do not take it all.
    label : str
        Of the colour bar.
    view : (3,) array, optional
        The direction from the shape to the viewer. By default, its thinnest direction.
    """
    vertices, faces = mesh_arrays(shape)
    colours, scale = np.array(tint(BLUE, 0.5)), None
    if values is not None:
        numbers = np.asarray(values, dtype=np.float64)
        if numbers.shape != (len(vertices),) or not np.isfinite(numbers).all():
            raise ValueError(f"values must be {len(vertices)} finite numbers, one for each vertex")
        low, high = np.quantile(numbers, [0, 0.99])
        high = high if high > low else max(numbers.max(), low + 1e-12 * max(abs(low), 1))
        scale = ScalarMappable(Normalize(low, high), cmap)
        colours = scale.to_rgba(numbers)[:, :3]
    ax = axes(ax)
    _show(ax, (vertices, faces), colours, view)
    if scale is not None:
        bar = ax.figure.colorbar(scale, ax=ax, shrink=0.6, extend="max")
        bar.set_label(label, **PLAIN)
    return bare(ax)


def mesh_correspondence(
    a: Any, b: Any, target_of: ArrayLike, *, view: ArrayLike | None = None, ax: Axes | None = None
) -> Axes:
    """Draw two surfaces side by side, each vertex of ``a`` in the colour of its match on ``b``.

    ``target_of`` is that of ``SurfaceMetric.match(a, b)``, and ``view`` is as for `mesh`.
    """
    first, second = mesh_arrays(a), mesh_arrays(b)
    targets = np.asarray(target_of)
    fits = targets.shape == (len(first[0]),) and targets.dtype.kind in "iu"
    if not fits or targets.max() >= len(second[0]):
        raise ValueError("target_of must give a vertex of b for each vertex of a")
    points = facing(*second)
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    colours = 0.15 + 0.85 * np.clip((points - low) / np.maximum(high - low, 1e-9), 0, 1)
    ax = axes(ax, 8, 4)
    edge = _show(ax, first, np.where(targets[:, None] < 0, 0.7, colours[targets]), view)
    _show(ax, second, colours, view, left=edge + 0.1 * _PIXELS)
    ax.autoscale()
    return bare(ax)


def _show(ax: Axes, shape: Any, colours: Floats, view: Any, left: float = 0) -> float:
    """Draw the image less its empty margins, and return where its right edge is."""
    image = render(shape, colours, _PIXELS, view)
    rows, columns = np.nonzero(image[..., 3])
    if len(rows):
        image = image[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    height, width = image.shape[:2]
    ax.imshow(image, extent=(left, left + width, -height / 2, height / 2))
    return float(left + width)
