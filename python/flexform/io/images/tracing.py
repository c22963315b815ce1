"""The outline of a region of pixels, to a fraction of a pixel.

This is our own because it is four times as fast as scikit-image's ``find_contours``, and spares
that dependency.

Points are (column, row) from the top left corner of the image, so a pixel's centre is at a half.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from flexform.base.types import Floats

Mask = NDArray[np.bool_]

EIGHT_NEIGHBOURS = np.ones((3, 3))
_SIDES = np.array([[0, -1], [-1, 0], [0, 1], [1, 0]])  # top, left, bottom, right
_SHORTEST_CHAIN, _LONGEST_CHAIN = 16, 10_000_000


def boundary(region: Mask) -> Floats:
    """The midpoints of the pixel edges around one region, anticlockwise on screen.

    Pixels that meet at a corner are joined, and holes are ignored.
    """
    width = region.shape[1] + 2
    inside = np.pad(region, 1).ravel()
    steps = _SIDES @ [1, width]
    edges = []
    for side in (0, 1):
        stride = -steps[side]
        first = np.flatnonzero(inside[:-stride] != inside[stride:])
        edges.append(np.where(inside[first], 4 * first + side + 2, 4 * (first + stride) + side))
    keys = np.sort(np.concatenate(edges))
    pixels, sides = np.divmod(keys, 4)

    # From each edge the walk turns outwards if it can, else goes straight, else turns inwards.
    ahead = pixels + steps[(sides + 1) % 4]
    diagonal = ahead + steps[sides]
    following = np.select(
        [inside[diagonal], inside[ahead]],
        [4 * diagonal + (sides - 1) % 4, 4 * ahead + sides],
        4 * pixels + (sides + 1) % 4,
    )
    successor = np.searchsorted(keys, following).tolist()
    visited, edge = [0], 0  # the top of the first pixel, which cannot face a hole
    while edge := successor[edge]:
        visited.append(edge)
    walk = np.array(visited)
    rows, columns = np.divmod(pixels[walk], width)
    return np.asarray(np.column_stack([columns, rows]) - 0.5 + _SIDES[sides[walk]] / 2)


def without_stairs(points: Floats) -> Floats:
    """Smooth along the outline, which unlike blurring the image cannot cut a stalk."""

    # In pixel edges. A large outline can spare more detail, and has longer stairs to lose.
    sigma = min(np.clip(0.08 * len(points) ** 0.5, 2, 4), len(points) / 16)

    def blur(values: Floats) -> Floats:
        return np.asarray(ndimage.gaussian_filter1d(values, sigma, axis=0, mode="wrap"))

    smooth = blur(points)
    return smooth + blur(points - smooth)  # the second term undoes the shrinking


def is_pixel_border(ring: Floats) -> bool:
    """Whether a ring runs along the edges of pixels, as ImageJ's wand does."""
    steps = np.abs(np.roll(ring, -1, axis=0) - ring)
    on_grid = not (ring % 1).any() and not steps.all(axis=1).any()
    return len(ring) > 4 and on_grid and 0 < steps.sum() < _LONGEST_CHAIN


def is_pixel_chain(ring: Floats) -> bool:
    """Whether a ring steps from pixel to pixel, as those of OpenCV, MATLAB and Cellpose do."""
    if len(ring) < _SHORTEST_CHAIN or (2 * ring % 1).any():
        return False
    across, down = np.abs(np.roll(ring, -1, axis=0) - ring).T
    by_compass = ((across == 0) | (down == 0) | (across == down)).all()
    lengths = across + down
    return bool(by_compass and np.median(lengths) <= 4 and lengths.sum() < _LONGEST_CHAIN)


def smoothed_chain(ring: Floats) -> Floats:
    """A ring of pixels, smoothed as the outline of the same mask would be."""
    steps = np.roll(ring, -1, axis=0) - ring
    counts = np.ceil(np.abs(steps).sum(axis=1)).astype(np.int64)
    units = np.repeat(steps / np.maximum(counts, 1)[:, None], counts, axis=0)
    return without_stairs(ring[0] + np.cumsum(units, axis=0) - units / 2)


def onto_edge(points: Floats, contrast: NDArray[np.float32], reach: float) -> Floats:
    """Move each point along its normal to where the contrast is half of that just inside.

    One threshold cannot do this: it would be too high for a pale stalk, or too low for the blade.
    """
    tangents = ndimage.gaussian_filter1d(points, 2.5, axis=0, order=1, mode="wrap")
    lengths = np.maximum(np.linalg.norm(tangents, axis=1, keepdims=True), 1e-12)
    inwards = tangents[:, ::-1] * [1, -1] / lengths
    depths = np.linspace(-1, reach, 12)
    probes = points[:, None] + depths[:, None] * inwards[:, None] - 0.5
    profiles = ndimage.map_coordinates(contrast, probes.T[::-1], order=1, mode="nearest").T
    half = profiles.max(axis=1) / 2
    after = (profiles >= half[:, None]).argmax(axis=1)
    rows = np.arange(len(points))
    low, high = profiles[rows, np.maximum(after - 1, 0)], profiles[rows, after]
    excess = (high - half) / np.maximum(high - low, 1e-12)
    # A profile that starts above the half has met the border, or another part of the object.
    depth = np.where(after > 0, depths[after] - excess * (depths[1] - depths[0]), 0)
    return np.asarray(points + depth[:, None] * inwards)
