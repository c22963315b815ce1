"""Which pixels of an image belong to which object."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from flexform.io.options import CurveRecord, Options
from flexform.io.records import Found
from flexform.io.tracing import trace


def outlines(pixels: NDArray[Any], options: Options) -> Iterator[CurveRecord]:
    mask = pixels > (float(pixels.min()) + float(pixels.max())) / 2
    if mask[[0, 0, -1, -1], [0, -1, 0, -1]].mean() > 0.5:
        mask = ~mask
    pieces, _ = ndimage.label(mask, np.ones((3, 3)))
    largest = np.bincount(pieces[mask]).argmax()
    yield Found(trace(pieces == largest) * [1, -1], closed=True)
