"""Image files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from flexform.io.options import CurveRecord, Options
from flexform.io.segmentation import outlines


def read_image(path: Path, options: Options) -> Iterator[CurveRecord]:
    with Image.open(path) as image:
        return outlines(np.asarray(image.convert("L")), options)
