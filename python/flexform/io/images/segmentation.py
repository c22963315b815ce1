"""From the pixels of a mask, a label image or a photograph to outlines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from flexform.base.types import Floats
from flexform.io.images.background import Contrast, Field, contrast, is_object, rim
from flexform.io.images.surroundings import on_sheet, without_margin
from flexform.io.images.tracing import Mask, boundary, onto_edge, without_stairs
from flexform.io.options import CurveRecord, Options
from flexform.io.polygons import from_screen
from flexform.io.records import Found, LeftOut

_PHOTOGRAPH_PIXELS = 5_000_000  # larger ones are averaged down to at most this
_SPECK = 0.05  # of the largest object's area
_EIGHT_NEIGHBOURS = np.ones((3, 3))


class Picture(NamedTuple):
    pixels: NDArray[Any]
    """(rows, columns), or (rows, columns, 3) in colour."""
    codes: NDArray[Any] | None = None
    """An integer for each pixel, if these might be labels."""
    opacity: bool = False
    """Whether ``pixels`` is an alpha channel, to which light and dark do not apply."""


def grey_picture(pixels: NDArray[Any]) -> Picture:
    if pixels.dtype.kind != "f":
        return Picture(pixels, pixels.astype(np.uint8) if pixels.dtype == bool else pixels)
    if not (finite := np.isfinite(pixels)).all():  # ImageJ can set the background to NaN
        return Picture(finite)
    whole = np.abs(pixels).max() < 2**53 and (pixels == np.round(pixels)).all()
    return Picture(pixels, pixels.astype(np.int64) if whole else None)


def stack_outlines(pages: Iterable[Picture], options: Options) -> Iterator[CurveRecord]:
    """The outlines of every page, each under the page's number if there are several."""
    traced = [list(outlines(page, options)) for page in pages]
    if len(traced) == 1:
        if not traced[0]:
            yield LeftOut("the image is blank", bad=True)
        yield from traced[0]
        return
    for page, found in enumerate(traced, 1):
        if not found:
            yield LeftOut("the page is blank", f"page{page}")
        for one in found:
            yield replace(one, name=f"page{page}/{one.name}" if one.name else f"page{page}")


def outlines(picture: Picture, options: Options) -> Iterator[Found[Floats]]:
    pixels, codes, opacity = picture
    foreground = "auto" if opacity else options.foreground
    if min(pixels.shape[:2]) < 2:
        return
    if codes is not None and (labels := _labels(codes)) is not None:
        if options.objects == "largest":
            yield from mask_outlines(labels[0] > 0, options)
        else:
            yield from _label_outlines(*labels, options)
    elif options.foreground == "auto" and (unframed := without_margin(pixels)) is not None:
        for found in outlines(Picture(unframed), options):
            yield _with_note(found, "a thin frame around the image was ignored")
    elif (light := _lighter_of_two(pixels)) is not None:
        if light.any():
            keep = is_object(light) if foreground == "auto" else foreground == "light"
            yield from mask_outlines(light if keep else ~light, options)
    else:
        yield from _photograph_outlines(pixels, replace(options, foreground=foreground))


def _photograph_outlines(pixels: NDArray[Any], options: Options) -> Iterator[Found[Floats]]:
    factor = int(np.ceil((pixels.shape[0] * pixels.shape[1] / _PHOTOGRAPH_PIXELS) ** 0.5))
    factor = min(factor, *pixels.shape[:2])
    reduced = _reduced(pixels, factor)
    if (shading := contrast(reduced, options.foreground)) is None:
        return
    inner = on_sheet(reduced, shading) if options.foreground == "auto" else None
    shading = inner or shading
    for found in mask_outlines(shading.field > shading.level, options, shading=shading):
        found = replace(found, shape=found.shape * factor)
        yield _with_note(found, "it lies on what looks like a sheet of paper") if inner else found


def _with_note(found: Found[Floats], note: str) -> Found[Floats]:
    return replace(found, note=f"{found.note}; {note}" if found.note else note)


def mask_outlines(
    mask: Mask,
    options: Options,
    window: tuple[slice, slice] | None = None,
    image_shape: tuple[int, ...] | None = None,
    shading: Contrast | None = None,
) -> Iterator[Found[Floats]]:
    """The largest piece of a mask, or all but specks. The mask may be a window on an image."""
    pieces, count = ndimage.label(mask, _EIGHT_NEIGHBOURS)
    if count == 0:
        return
    areas = np.bincount(pieces[mask]).astype(float) if count > 1 else np.array([0.0, 1.0])
    if shading and count > 1:
        # The edge of the table or of the scanner's lid runs far along the border for its area.
        contact = np.bincount(rim(pieces), minlength=count + 1)
        areas[contact**2 > 6 * areas] *= _SPECK / 2
    large = np.flatnonzero(areas >= _SPECK * areas.max())
    chosen = large if options.objects == "all" else [areas.argmax()]
    boxes = ndimage.find_objects(pieces, max(chosen)) if len(chosen) > 1 else None
    height, width = image_shape or mask.shape
    for number, piece in enumerate(chosen, 1):
        rows, columns = boxes[piece - 1] if boxes else np.s_[0:, 0:]
        points = boundary(pieces[rows, columns] == piece)
        points += [columns.start, rows.start]
        if window:
            points += [window[1].start, window[0].start]
        notes = []
        if points.min() == 0 or (points.max(axis=0) == [width, height]).any():
            notes.append("it touches the image border, and may be cut")
        if len(chosen) < len(large):
            notes.append(f"it is the largest of {len(large)} objects")
        points = without_stairs(points)
        if shading:
            reach = max(3.0, min(len(points) / 400, 8.0))
            points = without_stairs(onto_edge(points, shading.field, reach))
        name = str(number) if len(chosen) > 1 else None
        yield Found(from_screen(points), name, closed=True, note="; ".join(notes) or None)


def _label_outlines(
    labels: NDArray[Any], values: NDArray[Any], options: Options
) -> Iterator[Found[Floats]]:
    for label, window in enumerate(ndimage.find_objects(labels), 1):
        value = values[label - 1]
        for found in mask_outlines(labels[window] == label, options, window, labels.shape):
            yield replace(found, name=f"{value}/{found.name}" if found.name else str(value))


def _lighter_of_two(pixels: NDArray[Any]) -> Mask | None:
    """The lighter pixels of an image with at most two colours."""
    if pixels.ndim == 3:
        if len(np.unique(pixels[::16, ::16, 1])) > 2:
            return None
        pixels = pixels @ np.array([1 << 8, 1 << 16, 1], np.int32)
    low, high = pixels.min(), pixels.max()
    light = pixels > low
    if low == high or np.count_nonzero(light) == np.count_nonzero(pixels == high):
        return np.asarray(light)
    return None


def _labels(codes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """A label image renumbered from 1, and its values. Labels are flat patches with hard edges."""
    if _lighter_of_two(codes) is not None:
        return None
    border, counts = np.unique(rim(codes), return_counts=True)
    usual = border[counts.argmax()]
    # Zero is the background, unless it is a patch on a ground of white, as in coloured labels.
    on_white = usual in (0xFF, 0xFFFF, 0xFFFFFF) and counts.max() > counts.sum() / 2
    ground = int(usual if on_white or not (codes == 0).any() else 0)
    objects = codes != ground
    corner = codes[:-1, :-1]
    flat = (corner == codes[1:, :-1]) & (corner == codes[:-1, 1:]) & (corner == codes[1:, 1:])
    flat &= objects[:-1, :-1]
    if np.count_nonzero(flat) < 0.2 * np.count_nonzero(objects):
        return None
    values, areas = np.unique(codes[objects], return_counts=True)
    low, high = int(values[0]), int(values[-1])
    if high < 256 and high - low < 32 and abs(low - ground) > 192:
        return None  # a mask whose white, or black, is not quite even
    solid = np.bincount(np.searchsorted(values, corner[flat]), minlength=len(values))
    counted = low == 1 and high == len(values) < 128
    if np.mean(solid > 0.2 * areas) < 0.6 and not counted:
        return None
    changes = codes[:, 1:] != codes[:, :-1]
    steps = np.abs(codes[:, 1:][changes].astype(np.int64) - codes[:, :-1][changes].astype(np.int64))
    if len(values) > 12 and len(steps) and np.mean(steps & ~0x030303 == 0) > 0.7:
        return None  # the bands of a smooth gradient, in grey or in packed colour
    labels = np.zeros(codes.shape, np.int32)
    labels[objects] = np.searchsorted(values, codes[objects]) + 1
    boxes = sum(labels[window].size for window in ndimage.find_objects(labels))
    # Values strewn all over are the pixels of an enlarged picture.
    return None if len(values) > 20 and boxes > 40 * areas.sum() else (labels, values)


def _reduced(pixels: NDArray[Any], factor: int) -> Field:
    """The means of square blocks, as (rows, columns, channels) with a largest value near 1."""
    height, width = (n - n % factor for n in pixels.shape[:2])
    total = np.zeros((height // factor, width // factor, *pixels.shape[2:]), np.float32)
    for row, column in np.ndindex(factor, factor):
        total += pixels[row:height:factor, column:width:factor]
    total /= max(total.max(), -total.min()) or 1
    return np.atleast_3d(total)
