"""A lopsided test shape, its images, and measures that do not use the package's tracing."""

import numpy as np
from PIL import Image
from scipy.spatial import cKDTree

CENTRE = np.array([100.0, -90.0])


def radius(angles):
    return 50 + 14 * np.cos(2 * angles) + 9 * np.sin(3 * angles) + 6 * np.cos(angles + 1)


def blob(turn=0.0, count=4000):
    """The true outline, with y up. It has no mirror symmetry."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return CENTRE + radius(angles - turn)[:, None] * np.c_[np.cos(angles), np.sin(angles)]


def coverage(turn=0.0):
    """How much of each pixel the shape covers."""
    rows, columns = np.mgrid[:180, :200] + 0.5
    x, y = columns - CENTRE[0], -rows - CENTRE[1]
    return np.clip(radius(np.arctan2(y, x) - turn) - np.hypot(x, y) + 0.5, 0, 1)


def mask(turn=0.0):
    return coverage(turn) > 0.5


def save(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return path


def gap(a, b):
    """The Hausdorff distance between two dense sets of points."""
    return max(cKDTree(a).query(b)[0].max(), cKDTree(b).query(a)[0].max())


def signed_area(ring):
    x, y = (ring - ring[0]).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def perimeter(ring):
    return np.linalg.norm(ring - np.roll(ring, 1, axis=0), axis=1).sum()
