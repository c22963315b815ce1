"""The same outline, stored in poorer ways."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from benchmarks.harness.data import Floats
from benchmarks.harness.geometry import points_along


def width_of(outline: Floats) -> float:
    return float(np.ptp(outline, axis=0).max())


def few_points(outline: Floats, rng: np.random.Generator, count: int = 100) -> Floats:
    """Evenly spaced, from a random start."""
    return points_along(outline, (np.arange(count) + rng.random()) / count)


def jittered(outline: Floats, rng: np.random.Generator, share: float = 1 / 400) -> Floats:
    """500 points, each coordinate with Gaussian noise of this share of the width."""
    points = few_points(outline, rng, 500)
    return points + rng.normal(0, share * width_of(outline), points.shape)


def _in_pixels(outline: Floats, rng: np.random.Generator, across: int) -> Floats:
    return (outline - outline.min(axis=0)) * across / width_of(outline) + 2 + rng.random(2)


def pixel_stairs(outline: Floats, rng: np.random.Generator, across: int = 200) -> Floats:
    """Rounded to whole pixels, so densely that nearly every step is along an axis."""
    return np.round(few_points(_in_pixels(outline, rng, across), rng, 40 * across))


def as_mask(outline: Floats, rng: np.random.Generator, across: int = 128) -> Floats:
    """Filled as a mask, in which a pixel is set if most of it lies inside."""
    fine, side = 5, across + 6
    image = Image.new("L", (fine * side, fine * side))
    corners = fine * _in_pixels(outline, rng, across)
    ImageDraw.Draw(image).polygon(corners.ravel().tolist(), fill=255)
    return ndimage.binary_fill_holes(np.asarray(image.reduce(fine))[::-1] > 127)
