"""The outline of a region of pixels, to a fraction of a pixel."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from flexform._errors import needs_extra
from flexform._types import Floats

with needs_extra("io"):
    import contourpy

Mask = NDArray[np.bool_]

_SMOOTHING = 2.0  # in steps along the outline, each of about a pixel


def trace(region: Mask, field: NDArray[np.floating] | None = None) -> Floats:
    """The outer boundary of one 8-connected region, as (column, row) from the top left corner.

    The boundary passes between each pixel of the region and its neighbours outside. ``field``,
    which is positive inside and negative outside, says where; without it, half way.
    """
    # Just under a half, so that pixels which meet at a corner stay joined.
    generator = contourpy.contour_generator(z=np.pad(region, 1), line_type="Separate")
    rings = [np.asarray(ring) for ring in generator.lines(0.499)]
    ring = min(rings, key=lambda points: points[:, 0].min())[:-1] - 1
    points = np.round(2 * ring) / 2
    if field is not None:
        points += _offsets(points, field)
    return _without_stairs(points) + 0.5


def _offsets(midpoints: Floats, field: NDArray[np.floating]) -> Floats:
    """From the midpoint of two pixels to the zero of the field between them."""
    last = np.array(field.shape[::-1]) - 1
    before, after = np.floor(midpoints).astype(int), np.ceil(midpoints).astype(int)
    a, b = (field[*np.clip(pixel, 0, last).T[::-1]] for pixel in (before, after))
    fraction = np.divide(a, a - b, out=np.full(len(a), 0.5), where=a * b < 0)
    return np.asarray((fraction - 0.5)[:, None] * (after - before))


def _without_stairs(points: Floats) -> Floats:
    """Smooth along the outline, which unlike blurring the image cannot cut a stalk."""

    def blur(values: Floats) -> Floats:
        sigma = min(_SMOOTHING, len(values) / 16)
        return np.asarray(ndimage.gaussian_filter1d(values, sigma, axis=0, mode="wrap"))

    smooth = blur(points)
    return smooth + blur(points - smooth)  # the second term undoes the shrinking
