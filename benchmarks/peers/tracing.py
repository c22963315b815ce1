"""Tracing a mask with scikit-image."""

from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness.data import Floats


def marching_squares(path: Path) -> Floats:
    """The usual recipe, which assumes a light object and takes the longest contour."""
    from skimage.measure import find_contours

    with Image.open(path) as image:
        mask = np.pad(np.asarray(image.convert("L")) > 127, 1)
    return max(find_contours(mask, 0.5, fully_connected="high"), key=len)[:, ::-1] * [1, -1]
