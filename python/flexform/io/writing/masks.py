"""Outlines drawn as images."""

import re
from pathlib import Path

import numpy as np

from flexform.base.collection import Collection
from flexform.base.errors import needs_extra
from flexform.base.files import PathLike, atomic_path
from flexform.base.types import Floats
from flexform.io.writing.curves import checked_curves


def write_masks(folder: PathLike, curves: Collection[Floats], size: int = 256) -> list[Path]:
    """Draw each outline, white on black, as a PNG image of ``size`` pixels a side.

    The files are ``LABEL/NAME.png``, or ``NAME.png`` without labels. All outlines are drawn to one
    scale. Returns the paths.
    """
    with needs_extra("io"):
        from PIL import Image, ImageDraw

    shapes = checked_curves(curves)
    if curves.closed is False or shapes[0].shape[1] != 2:
        raise ValueError("only closed curves in the plane can be drawn as masks")
    if not 8 <= size <= 4096:
        raise ValueError(f"size must be between 8 and 4096, not {size}")
    labels = [[]] * len(curves) if curves.labels is None else [[str(x)] for x in curves.labels]
    paths = [
        Path(folder, *map(_file_name, label), f"{_file_name(name)}.png")
        for label, name in zip(labels, curves.names, strict=True)
    ]
    if len({str(path).casefold() for path in paths}) < len(paths):
        raise ValueError("two shapes would get the same file name")
    fine = 4 * size  # Pillow's polygons cover every pixel that they touch
    scale = 0.9 * fine / max(np.ptp(shape, axis=0).max() for shape in shapes)
    for path, shape in zip(paths, shapes, strict=True):
        centred = shape - (shape.min(axis=0) + shape.max(axis=0)) / 2
        image = Image.new("L", (fine, fine))
        ImageDraw.Draw(image).polygon((centred * [scale, -scale] + fine / 2).ravel().tolist(), 255)
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as scratch:
            image.reduce(4).point(lambda value: 255 * (value > 127)).save(scratch)
    return paths


def _file_name(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.|^$', "_", name)
