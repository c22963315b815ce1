"""The outlines of every page of an image, in its pixels' own size."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from flexform.io.images.pictures import Picture, PixelSize, check_size, picture_of
from flexform.io.images.segmentation import outlines
from flexform.io.options import Options
from flexform.io.records import CurveRecord, Found, LeftOut

Page = tuple[str, Picture, PixelSize]


def stack_outlines(pages: Iterable[Page], options: Options) -> Iterator[CurveRecord]:
    """Each outline is named after its page, if there are several."""
    traced = [
        (name, [_sized(f, size) for f in outlines(page, options)]) for name, page, size in pages
    ]
    if len(traced) == 1:
        if not traced[0][1]:
            yield LeftOut("the image is blank", bad=True)
        yield from traced[0][1]
        return
    for page, found in traced:
        if not found:
            yield LeftOut("the page is blank", page)
        for one in found:
            yield replace(one, name=f"{page}/{one.name}" if one.name else page)


def array_outlines(
    array: NDArray[Any], layout: tuple[str, ...], options: Options
) -> Iterator[CurveRecord]:
    return stack_outlines(array_pages(array, layout, PixelSize()), options)


def array_pages(array: NDArray[Any], layout: tuple[str, ...], size: PixelSize) -> Iterator[Page]:
    order = [layout.index(word) for word in ("pages", "rows", "columns", "rgb") if word in layout]
    pages = array.transpose(order) if "pages" in layout else array.transpose(order)[None]
    check_size(pages.shape[1] * pages.shape[2], len(pages))
    return ((f"page{number}", picture_of(page), size) for number, page in enumerate(pages, 1))


def _sized(found: Found[Any], size: PixelSize) -> Found[Any]:
    if size == PixelSize():
        return found
    shape = found.shape * [1, size.height / size.width]
    return replace(found, shape=shape, scale=size.width if size.unit else None, unit=size.unit)
