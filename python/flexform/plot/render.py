"""A shaded image of a mesh or point cloud.

matplotlib's 3D axes take seconds for a large mesh and only sort its faces, so this uses a depth
buffer.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.meshes import core_surface
from flexform.base.types import Floats, Ints
from flexform.plot.camera import camera

_LIGHT = np.array([-0.35, 0.45, 0.82])
_AMBIENT = 0.42
_MOST_FRAGMENTS = 2_000_000  # in memory at once


def is_mesh(shape: Any) -> bool:
    """A bare array counts as a curve here: a point cloud is ``(points, None)``."""
    pair = isinstance(shape, tuple | list) and len(shape) == 2 and np.ndim(shape[0]) == 2
    return pair or hasattr(shape, "vertices")


def mesh_arrays(shape: Any) -> tuple[Floats, Ints]:
    surface = core_surface(shape)
    return np.array(surface.vertices), np.array(surface.faces, dtype=np.int64)


def render(shape: Any, colours: Floats, pixels: int, view: Any = None) -> NDArray[np.uint8]:
    """A square RGBA image. ``colours`` is one RGB colour, or one for each vertex."""
    vertices, faces = mesh_arrays(shape)
    points = in_pixels(vertices, faces, camera(vertices, faces, view), pixels)
    return rasterise(points, faces, colours, pixels)[0]


def in_pixels(vertices: Floats, faces: Ints, axes: Floats, pixels: int) -> Floats:
    """Coordinates along a camera's axes, in a cube of this side."""
    points = vertices @ axes
    used = points[np.unique(faces)] if len(faces) else points
    low, high = used.min(axis=0), used.max(axis=0)
    return np.asarray(
        ((points - (low + high) / 2) / ((high - low).max() or 1) * 0.98 + 0.5) * pixels
    )


def rasterise(
    points: Floats, faces: Ints, colours: Floats, pixels: int
) -> tuple[NDArray[np.uint8], Floats]:
    """The image, top row first, and the height of the nearest surface at each pixel (y, x)."""
    colours = np.broadcast_to(colours, points.shape)
    if len(faces):
        corners, corner_colours = points[faces], colours[faces]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        lit = np.abs(normals @ _LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-300)
    else:  # Each point is a diamond, which is darker when farther away.
        radius = np.clip(0.6 * pixels / np.sqrt(len(points)), 1, pixels / 80)
        halves = radius * np.array([[[-1, 0, 0], [1, 0, 0], [0, y, 0]] for y in (1, -1)])
        corners = (points[:, None, None] + halves).reshape(-1, 3, 3)
        corner_colours = np.repeat(colours, 6, axis=0).reshape(-1, 3, 3)
        lit = (corners[:, 0, 2] - points[:, 2].min()) / (np.ptp(points[:, 2]) or 1)
    shades = corner_colours * (_AMBIENT + (1 - _AMBIENT) * np.minimum(lit, 1))[:, None, None]
    triangles = np.concatenate([corners, shades], axis=2)

    image, depth = np.zeros((pixels * pixels, 4), np.uint8), np.full(pixels * pixels, -np.inf)
    image[:, :3] = 255
    cost = np.cumsum(np.prod(np.ptp(corners[..., :2], axis=1) + 1, axis=1))
    starts = np.flatnonzero(np.diff(cost // _MOST_FRAGMENTS)) + 1
    for batch in np.split(triangles, starts):
        where, values = _fragments(batch, pixels)
        np.maximum.at(depth, where, values[:, 0])
        front = values[:, 0] >= depth[where]
        image[where[front], :3] = np.clip(255 * values[front, 1:], 0, 255)
    image[:, 3] = 255 * np.isfinite(depth)
    return image.reshape(pixels, pixels, 4)[::-1], depth.reshape(pixels, pixels)


def _fragments(triangles: Floats, pixels: int) -> tuple[Ints, Floats]:
    """Scan-convert corners of (x, y, values...): each pixel covered, and the values there."""
    order = np.argsort(triangles[..., 1], axis=1)
    low, middle, high = np.take_along_axis(triangles, order[..., None], axis=1).transpose(1, 0, 2)
    owner, y = _whole_numbers(low[:, 1], high[:, 1], pixels)
    low, middle, high = low[owner], middle[owner], high[owner]
    lower_half = (y < middle[:, 1])[:, None]
    first = _between(low, high, y, 1)
    second = _between(np.where(lower_half, low, middle), np.where(lower_half, middle, high), y, 1)
    in_order = first[:, :1] <= second[:, :1]
    left, right = np.where(in_order, first, second), np.where(in_order, second, first)
    span, x = _whole_numbers(left[:, 0], right[:, 0], pixels)
    return y[span] * pixels + x, _between(left[span], right[span], x, 0)[:, 2:]


def _whole_numbers(starts: Floats, ends: Floats, limit: int) -> tuple[Ints, Ints]:
    """Each integer in each interval [start, end) and below the limit, after its interval."""
    first, beyond = (np.ceil(np.clip(x, 0, limit)).astype(np.int64) for x in (starts, ends))
    counts = beyond - first
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (beyond - np.cumsum(counts))[owner]


def _between(a: Floats, b: Floats, at: Ints, axis: int) -> Floats:
    share = (at - a[:, axis]) / (b[:, axis] - a[:, axis])
    return np.asarray(a + share[:, None] * (b - a))
