"""Decoding image files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from flexform.io.images.background import rim
from flexform.io.images.segmentation import Picture, grey_picture, stack_outlines
from flexform.io.limits import MAX_PIXELS, MAX_STACK_PIXELS, check_limit
from flexform.io.options import CurveRecord, Options
from flexform.io.records import OWN_PICTURE

_LOSSY = ("JPEG", "MPO", "HEIF", "AVIF")
_ONE_CHANNEL = ("1", "L", "I", "F", "I;16", "I;16B", "I;16L", "I;16N")


def read_image(path: Path, options: Options) -> Iterator[CurveRecord]:
    suffix = path.suffix.lower()
    if suffix in (".heic", ".heif"):
        import pillow_heif

        pillow_heif.register_heif_opener()
    if suffix == ".png" and _is_own_picture(path):
        return iter([OWN_PICTURE])
    is_tiff = suffix in (".tif", ".tiff") and _needs_tifffile(path)
    return stack_outlines(_tiff_pages(path) if is_tiff else _pages(path), options)


def _is_own_picture(path: Path) -> bool:
    with path.open("rb") as file:
        return b"tEXtSoftware\0flexform" in file.read(512)


def _pages(path: Path) -> Iterator[Picture]:
    try:
        image = Image.open(path)
    except UnidentifiedImageError:
        raise ValueError("it is damaged, or not an image") from None
    except Image.DecompressionBombError:
        raise ValueError(f"it has more pixels than the limit of {MAX_PIXELS:,}") from None
    with image:
        # A camera's further frames are previews and depth maps.
        count = 1 if image.format in _LOSSY else getattr(image, "n_frames", 1)
        _check_size(image.width * image.height, count)
        for _, page in zip(range(count), ImageSequence.Iterator(image), strict=False):
            is_preview = getattr(page, "tag_v2", {}).get(254, 0) & 1
            if not (is_preview and page.tell()):
                _check_size(page.width * page.height, count)
                yield _picture(ImageOps.exif_transpose(page), lossy=image.format in _LOSSY)


def _check_size(pixels: int, pages: int) -> None:
    check_limit(pixels, MAX_PIXELS, "pixels")
    check_limit(pixels * pages, MAX_STACK_PIXELS, "pixels in all its pages")


def _picture(image: Image.Image, lossy: bool) -> Picture:
    if image.mode in _ONE_CHANNEL:
        pixels = np.asarray(image)
        return Picture(pixels) if lossy else grey_picture(pixels)
    indices = np.asarray(image) if image.mode == "P" else None
    if image.has_transparency_data:
        rgba = np.asarray(image.convert("RGBA"))
        if rgba[..., 3].min() < rgba[..., 3].max() / 2:
            return _with_alpha(rgba, indices)
        image = Image.fromarray(rgba[..., :3])
    if indices is not None:
        low, high = int(indices.min()), int(indices.max())
        if ((upper := indices == high) | (indices == low)).all():  # a mask: skip the conversion
            palette = image.getpalette() or []
            darker = sum(palette[3 * high : 3 * high + 3]) < sum(palette[3 * low : 3 * low + 3])
            return Picture(~upper if darker else upper)
    picture = _colour_picture(np.asarray(image.convert("RGB")), lossy)
    return picture if indices is None else picture._replace(codes=indices)


def _colour_picture(rgb: NDArray[Any], lossy: bool = False) -> Picture:
    red, green, blue = np.moveaxis(rgb, 2, 0)
    if np.array_equal(red, green) and np.array_equal(green, blue):
        return Picture(red) if lossy else grey_picture(np.ascontiguousarray(red))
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
        ground = np.median(frame, axis=0).astype(np.uint8)
        if np.ptp(rgb[opaque], axis=0).max() > 2 * np.abs(frame - ground.astype(int)).mean() + 64:
            return _colour_picture(np.where(opaque[..., None], rgb, ground))
    if np.count_nonzero(alpha) > np.count_nonzero(alpha == alpha.max()):
        return Picture(alpha, opacity=True)
    codes = np.maximum(_packed(rgb), 1) if indices is None else indices
    return Picture(alpha, np.where(opaque, codes, 0), opacity=True)


def _needs_tifffile(path: Path) -> bool:
    """Pillow has more codecs, but not the sample types and layouts of scientific software."""
    import tifffile

    with path.open("rb") as file:
        if file.read(2) not in (b"II", b"MM"):
            return False
    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages.first
        several_greys = page.samplesperpixel > 2 and page.photometric == 1
        widest = 32 if page.samplesperpixel == 1 else 16
        return bool(page.bitspersample > widest or page.dtype in ("f2", "i1") or several_greys)


def _tiff_pages(path: Path) -> Iterator[Picture]:
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        _check_size(tiff.pages.first.size, len(tiff.pages))
        for page in tiff.pages:
            _check_size(page.size, len(tiff.pages))
            pixels = page.asarray()
            if pixels.ndim == 2:
                yield grey_picture(pixels)
            elif page.axes.startswith("S") or tiff.pages.first.photometric == 1:
                yield from map(grey_picture, np.moveaxis(pixels, page.axes.index("S"), 0))
            else:
                yield _colour_picture(pixels[..., :3])
