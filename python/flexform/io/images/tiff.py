"""TIFF, through tifffile: stacks, hyperstacks and calibrations as ImageJ and OME write them."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import tifffile
from numpy.typing import NDArray
from tifffile import PHOTOMETRIC, RESUNIT

from flexform.io.images.kinds import is_flat
from flexform.io.images.pictures import (
    Picture,
    PixelSize,
    check_size,
    palette_picture,
    picture_of,
    resolution_size,
)
from flexform.io.images.stacks import Page, array_pages, stack_outlines
from flexform.io.options import Options
from flexform.io.records import CurveRecord

_AXIS_NAMES = {"T": "time", "C": "channel", "S": "channel", "Z": "slice"}
_MILLIMETRES = {RESUNIT.INCH: 25.4, RESUNIT.CENTIMETER: 10.0}
_LOSSY = (6, 7, 33007, 34892)  # the codes of JPEG compression
_GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
# For each value of the Orientation tag: whether to transpose, then the steps down and across.
_ORIENTATIONS = {
    **{1: (False, 1, 1), 2: (False, 1, -1), 3: (False, -1, -1), 4: (False, -1, 1)},
    **{5: (True, 1, 1), 6: (True, 1, -1), 7: (True, -1, -1), 8: (True, -1, 1)},
}


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    with tifffile.TiffFile(path, _multifile=False) as tiff:
        if not tiff.pages or _has_more_pages(tiff):
            raise ValueError("it is damaged or cut short")
        stacks = [s for i, s in enumerate(tiff.series) if not (i and s.keyframe.is_reduced)]
        pages = (page for stack in stacks for page in _pages(tiff, stack, options))
        if len(stacks) > 1:
            pages = ((f"page{number}", *rest) for number, (_, *rest) in enumerate(pages, 1))  # type: ignore[misc]
        yield from stack_outlines(pages, options)


def _has_more_pages(tiff: Any) -> bool:
    """Whether the last page points to another, which tifffile passes over if it is missing."""
    tiff.filehandle.seek(tiff.pages.next_page_offset)
    return any(tiff.filehandle.read(tiff.tiff.offsetsize))


def _pages(tiff: Any, stack: Any, options: Options) -> Iterator[Page]:
    key = stack.keyframe
    area = key.imagewidth * key.imagelength
    check_size(area, stack.size // max(area * key.samplesperpixel, 1))
    transposed, down, across = _ORIENTATIONS.get(key.tags.valueof("Orientation"), (False, 1, 1))
    size = _pixel_size(tiff, key, options)
    size = PixelSize(size.height, size.width, size.unit) if transposed else size
    array = stack.asarray(maxworkers=1)
    if "rows" in options.layout and len(options.layout) == array.ndim:
        yield from array_pages(array, options.layout, size)
        return

    inner = "YXS" if "S" in stack.axes and _has_colours(array, stack) else "YX"
    outer = [i for i, axis in enumerate(stack.axes) if axis not in inner]
    array = array.transpose([*outer, *map(stack.axes.index, inner)])
    counts = array.shape[: len(outer)]
    words = [_AXIS_NAMES.get(stack.axes[i], "page") for i in outer]
    for number, place in enumerate(np.ndindex(counts), 1):
        steps = [f"{w}{i + 1}" for w, i, n in zip(words, place, counts, strict=True) if n > 1]
        pixels = (array[place].swapaxes(0, 1) if transposed else array[place])[::down, ::across]
        yield "/".join(steps) if steps[1:] else f"page{number}", _picture(pixels, key), size


def _has_colours(array: NDArray[Any], stack: Any) -> bool:
    """Whether the samples of a pixel are its colours, and not pages or channels."""
    key, position = stack.keyframe, stack.axes.index("S")
    if key.photometric in _GREYS:
        return key.samplesperpixel == 2 and any(key.extrasamples)  # the second is alpha
    if stack.kind != "shaped" or position == array.ndim - 1:
        return True
    # tifffile marks any stack of three or four pages as planes of colour, unless told otherwise.
    if all(map(is_flat, array.reshape(-1, *array.shape[-2:]))):
        return False
    raise ValueError(
        f'it may be {key.samplesperpixel} pages or one picture: pass layout="pages,rows,columns" '
        'or layout="rgb,rows,columns"'
    )


def _picture(pixels: NDArray[Any], key: Any) -> Picture:
    if key.photometric == PHOTOMETRIC.PALETTE:
        colours = key.colormap.T
        return palette_picture(
            pixels.astype(np.uint8) if pixels.dtype == bool else pixels,
            (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8),
        )
    if key.photometric == PHOTOMETRIC.MINISWHITE and pixels.ndim == 2:
        # ImageJ saves masks and labels so: the values stay as labels, and only the tone turns.
        tones = -pixels if pixels.dtype.kind == "f" else ~pixels
        return picture_of(pixels)._replace(pixels=tones)
    if key.photometric == PHOTOMETRIC.SEPARATED:  # CMYK
        blank = 1 - pixels / np.float32(np.iinfo(pixels.dtype).max)
        pixels = np.rint(255 * blank[..., :3] * blank[..., 3:4]).astype(np.uint8)
    elif pixels.ndim == 3 and pixels.shape[2] > 3 and not any(key.extrasamples):
        pixels = pixels[..., :3]
    return picture_of(pixels, lossy=key.compression in _LOSSY)


def _pixel_size(tiff: Any, key: Any, options: Options) -> PixelSize:
    if tiff.is_ome:
        pixels = ElementTree.fromstring(tiff.ome_metadata).find(".//{*}Pixels[@PhysicalSizeX]")
        if pixels is not None:
            width = float(pixels.attrib["PhysicalSizeX"])
            height = float(pixels.get("PhysicalSizeY", width))
            if 0 < width * height < math.inf:
                return PixelSize(width, height, pixels.get("PhysicalSizeXUnit", "µm"))
    ratios = [key.tags.valueof(name, (0, 1)) for name in ("XResolution", "YResolution")]
    dots = [count / length if length else 0 for count, length in ratios]
    unit = str((tiff.imagej_metadata or {}).get("unit", "pixel"))
    # ImageJ turns a camera's arbitrary dpi into inches, so only its other units are calibrations.
    if all(dots) and unit.strip() not in ("", "pixel", "pixels", "inch"):
        return PixelSize(1 / dots[0], 1 / dots[1], unit)
    return resolution_size(dots, _MILLIMETRES.get(key.resolutionunit), options)
