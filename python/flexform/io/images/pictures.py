"""Pixels as the tracer takes them, from whatever file or array."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flexform.io.images.background import rim
from flexform.io.limits import MAX_PIXELS, MAX_STACK_PIXELS, check_limit
from flexform.io.options import Options


class Picture(NamedTuple):
    pixels: NDArray[Any]
    """(rows, columns), or (rows, columns, 3) in colour."""
    codes: NDArray[Any] | None = None
    """An integer for each pixel, if these might be labels."""
    opacity: bool = False
    """Whether ``pixels`` is an alpha channel, to which light and dark do not apply."""


class PixelSize(NamedTuple):
    width: float = 1.0
    height: float = 1.0
    unit: str | None = None
    """None if only the ratio of the sides is known."""


def check_size(pixels: int, pages: int) -> None:
    check_limit(pixels, MAX_PIXELS, "pixels")
    check_limit(pixels * pages, MAX_STACK_PIXELS, "pixels in all its pages")


def resolution_size(dots: Any, millimetres: float | None, options: Options) -> PixelSize:
    """From the dots across and down in a length. Cameras state any, so only ``scale`` trusts it."""
    across, down = map(float, dots) if dots else (0.0, 0.0)
    known = 0 < across < np.inf and 0 < down < np.inf
    if options.scale != "dpi":
        return PixelSize(1, across / down) if known else PixelSize()
    if not (known and millimetres):
        raise ValueError("it states no resolution: give the size of a pixel as scale=")
    return PixelSize(millimetres / across, millimetres / down, "mm")


def picture_of(pixels: NDArray[Any], lossy: bool = False) -> Picture:
    """From grey, or from samples on a last axis: grey and alpha, RGB, or RGBA."""
    if pixels.ndim == 2:
        return Picture(pixels) if lossy else _grey_picture(pixels)
    if pixels.shape[2] not in (2, 3, 4):
        raise ValueError(f"a pixel cannot have {pixels.shape[2]} colours")
    pixels = pixels[..., [0, 0, 0, 1]] if pixels.shape[2] == 2 else pixels
    if pixels.shape[2] == 4 and pixels[..., 3].min() < pixels[..., 3].max() / 2:
        return _with_alpha(pixels, None)
    return _colour_picture(pixels[..., :3], lossy)


def palette_picture(indices: NDArray[Any], colours: NDArray[Any]) -> Picture:
    """``colours`` has a row of RGB or RGBA for each index."""
    low, high = int(indices.min()), int(indices.max())
    if colours.shape[1] == 4 and (alpha := colours[indices, 3]).min() < alpha.max() / 2:
        return _with_alpha(colours[indices], indices)
    if ((upper := indices == high) | (indices == low)).all():  # a mask: skip the colouring
        return Picture(~upper if colours[high, :3].sum() < colours[low, :3].sum() else upper)
    return _colour_picture(colours[indices, :3])._replace(codes=indices)


def _grey_picture(pixels: NDArray[Any]) -> Picture:
    if pixels.dtype.kind != "f":
        return Picture(pixels, pixels.astype(np.uint8) if pixels.dtype == bool else pixels)
    if not (finite := np.isfinite(pixels)).all():  # ImageJ can set the background to NaN
        return Picture(finite)
    whole = np.abs(pixels).max() < 2**53 and (pixels == np.round(pixels)).all()
    return Picture(pixels, pixels.astype(np.int64) if whole else None)


def _colour_picture(rgb: NDArray[Any], lossy: bool = False) -> Picture:
    red, green, blue = np.moveaxis(rgb, 2, 0)
    if np.array_equal(red, green) and np.array_equal(green, blue):
        return Picture(red) if lossy else _grey_picture(np.ascontiguousarray(red))
    return Picture(rgb, None if lossy or rgb.dtype != np.uint8 else _packed(rgb))


def _packed(rgb: NDArray[Any]) -> NDArray[Any]:
    red, green, blue = np.moveaxis(rgb, 2, 0)
    return np.asarray(red.astype(np.int32) << 16 | green.astype(np.int32) << 8 | blue)


def _with_alpha(rgba: NDArray[Any], indices: NDArray[Any] | None) -> Picture:
    """The opaque part is the object, unless it is a whole picture inside a clear margin."""
    rgb, alpha = rgba[..., :3], rgba[..., 3]
    opaque = alpha > alpha.max() / 2
    rows, columns = np.flatnonzero(opaque.any(axis=1)), np.flatnonzero(opaque.any(axis=0))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if opaque[box].mean() > 0.995:
        frame = rim(rgb[box])
        ground = np.median(frame, axis=0).astype(rgb.dtype)
        if np.ptp(rgb[opaque], axis=0).max() > 2 * np.abs(frame - ground.astype(int)).mean() + 64:
            return _colour_picture(np.where(opaque[..., None], rgb, ground))
    if np.count_nonzero(alpha) > np.count_nonzero(alpha == alpha.max()):
        return Picture(alpha, opacity=True)
    codes = np.maximum(_packed(rgb), 1) if indices is None else indices
    return Picture(alpha, np.where(opaque, codes, 0), opacity=True)
