"""Meshes and point clouds, coloured by a value or by a correspondence."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from numpy.typing import ArrayLike

from flexform.base.colours import SIGNED_COLOURS, signed_colours, signed_reach
from flexform.base.types import Floats, Ints
from flexform.plot.camera import camera, looking
from flexform.plot.render import in_pixels, mesh_arrays, rasterise
from flexform.plot.style import BLUE, GREY, INK, PLAIN, axes, bare, tint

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
        The direction from the shape to the viewer. By default, the outside of an open surface,
        or the thinnest direction of a closed one.
    """
    vertices, faces = mesh_arrays(shape)
    colours, scale = np.array(tint(BLUE, 0.5)), None
    if values is not None:
        numbers = _one_a_vertex(values, vertices)
        low, high = np.quantile(numbers, [0, 0.99])
        high = high if high > low else max(numbers.max(), low + 1e-12 * max(abs(low), 1))
        scale = ScalarMappable(Normalize(low, high), cmap)
        colours = scale.to_rgba(numbers)[:, :3]
    ax = axes(ax)
    _Panel(ax, vertices, faces, colours, camera(vertices, faces, view))
    if scale is not None:
        bar = ax.figure.colorbar(scale, ax=ax, shrink=0.6, extend="max")
        bar.set_label(label, **PLAIN)
    return bare(ax)


def mesh_difference(
    shape: Any,
    values: ArrayLike,
    *,
    label: str = "",
    view: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the result of ``SurfaceMean.difference`` on the mean, from the front and the back.

    Orange lies outside and blue inside. ``label`` and ``view`` are as for `mesh`.
    """
    vertices, faces = mesh_arrays(shape)
    numbers = _one_a_vertex(values, vertices)
    colours, front, reach = (
        signed_colours(numbers),
        camera(vertices, faces, view),
        signed_reach(numbers),
    )
    scale = ScalarMappable(
        Normalize(-reach, reach), LinearSegmentedColormap.from_list("", SIGNED_COLOURS)
    )
    ax = axes(ax, 8, 4)
    first = _Panel(ax, vertices, faces, colours, front)
    _Panel(ax, vertices, faces, colours, front * [-1, 1, -1], beside=first)
    ax.figure.colorbar(scale, ax=ax, shrink=0.6, extend="both").set_label(label, **PLAIN)
    ax.autoscale()
    return bare(ax)


def mesh_correspondence(
    a: Any,
    b: Any,
    target_of: ArrayLike,
    *,
    numbered: int = 16,
    view: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw two surfaces side by side, with matching points numbered and coloured alike.

    Read the numbers: colours stay smooth even under a wrong map. A number is grey where its point
    is out of sight.

    Parameters
    ----------
    target_of : (n,) array
        That of ``SurfaceMetric.match(a, b)``.
    numbered : int
        How many points to number.
    view : (3,) array, optional
        As for `mesh`, for both. By default ``b`` is seen from the side that the map pairs with the
        side of ``a`` on show.
    """
    first, second = mesh_arrays(a), mesh_arrays(b)
    targets = np.asarray(target_of)
    fits = targets.shape == (len(first[0]),) and targets.dtype.kind in "iu"
    if not fits or targets.max() >= len(second[0]):
        raise ValueError("target_of must give a vertex of b for each vertex of a")
    matched = np.flatnonzero(targets >= 0)
    camera_a = camera_b = camera(*first, view)
    if view is None and len(matched):
        camera_b = _paired_camera(camera_a, first[0][matched], second[0][targets[matched]])
    points = in_pixels(*second, camera_b, 1)
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    colours = 0.45 + 0.55 * np.clip((points - low) / np.maximum(high - low, 1e-9), 0, 1)
    ax = axes(ax, 8, 4)
    left = _Panel(ax, *first, np.where(targets[:, None] < 0, 0.7, colours[targets]), camera_a)
    right = _Panel(ax, *second, colours, camera_b, beside=left)
    candidates = matched[left.visible[matched]]
    for number, vertex in enumerate(candidates[_spread(left.places[candidates], numbered)], 1):
        left.mark(vertex, number)
        right.mark(targets[vertex], number)
    ax.autoscale()
    return bare(ax)


class _Panel:
    """One image, less its empty margins, and where its vertices are on the axes."""

    def __init__(
        self,
        ax: Axes,
        vertices: Floats,
        faces: Ints,
        colours: Floats,
        axes_of_view: Floats,
        beside: "_Panel | None" = None,
    ) -> None:
        points = in_pixels(vertices, faces, axes_of_view, _PIXELS)
        image, depth = rasterise(points, faces, colours, _PIXELS)
        x, y = np.clip(np.rint(points[:, :2]), 0, _PIXELS - 1).astype(int).T
        self.visible = np.abs(points[:, 2] - depth[y, x]) < 0.02 * _PIXELS
        rows, columns = np.nonzero(image[..., 3] if image[..., 3].any() else ~image[..., 3])
        image = image[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        height, width = image.shape[:2]
        left = 0.0 if beside is None else beside.right + 0.1 * _PIXELS
        self.right: float = left + width
        corner = [columns.min(), _PIXELS - 1 - rows.max()]
        self.places = points[:, :2] - corner + [left, -height / 2]
        self._ax = ax
        ax.imshow(image, extent=(left, self.right, -height / 2, height / 2))

    def mark(self, vertex: int, number: int) -> None:
        shade = INK if self.visible[vertex] else GREY
        disc = {"boxstyle": "circle,pad=0.2", "facecolor": shade, "edgecolor": "white"}
        x, y = self.places[vertex]
        self._ax.text(x, y, str(number), color="white", size=7, ha="center", va="center", bbox=disc)


def _one_a_vertex(values: ArrayLike, vertices: Floats) -> Floats:
    numbers = np.asarray(values, dtype=np.float64)
    if numbers.shape != (len(vertices),) or not np.isfinite(numbers).all():
        raise ValueError(f"values must be {len(vertices)} finite numbers, one for each vertex")
    return numbers


def _paired_camera(first: Floats, points: Floats, images: Floats) -> Floats:
    """It never reflects, so a left specimen beside a right one is drawn as what it is."""
    left, _, right = np.linalg.svd(
        (images - images.mean(axis=0)).T @ (points - points.mean(axis=0))
    )
    turned = left @ right @ first
    return looking(turned[:, 2], turned[:, 1])


def _spread(places: Floats, count: int) -> Ints:
    """The positions of some places that are far apart and off the outline, from the top down."""
    if not len(places) or count < 1:
        return np.empty(0, dtype=np.int64)
    chosen, gaps = [int(places[:, 1].argmax())], np.full(len(places), np.inf)
    for _ in range(min(count, len(places)) - 1):
        gaps = np.minimum(gaps, np.linalg.norm(places - places[chosen[-1]], axis=1))
        chosen.append(int(gaps.argmax()))
    # Farthest points lie on the outline. Each moves to the middle of the places nearest to it.
    cell_of = np.linalg.norm(places[:, None] - places[chosen], axis=2).argmin(axis=1)
    middles = np.array([places[cell_of == cell].mean(axis=0) for cell in np.unique(cell_of)])
    central = np.linalg.norm(places[:, None] - middles, axis=2).argmin(axis=0)
    return np.asarray(central[np.argsort(-places[central, 1])])
