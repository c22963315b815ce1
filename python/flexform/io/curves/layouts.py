"""What each axis of an array is: as the user says, or as the array itself makes evident."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.io.options import Options
from flexform.io.records import CurveRecord, Found, LeftOut

Layout = tuple[str, ...]

_LEAST_SIDE = 8  # of an image
_LEAST_PHOTOGRAPH = 32
_MOST_DIMENSIONS = 7  # of a curve, unless the user says otherwise
_PLAIN_BORDER = 0.4  # of the range of a picture's values
_FLAT = 0.6  # the share of a mask's pixels that equal the next one, at least


def array_records(array: NDArray[Any], options: Options) -> Iterator[CurveRecord]:
    if array.dtype.kind == "c":
        array = np.stack([array.real, array.imag], axis=-1)
    if array.ndim != len(options.layout) or (
        array.ndim == 2 and "xy" not in "".join(options.layout)
    ):
        array = np.squeeze(array)
    if array.ndim < 2 or array.size == 0:
        return
    layouts = (
        [options.layout] if array.ndim == len(options.layout) else _likely_layouts(array, options)
    )
    if len(layouts) != 1:
        examples = layouts or _USUAL.get(array.ndim, [("pages", "rows", "columns", "rgb")])
        choices = " or ".join(f'layout="{",".join(layout)}"' for layout in examples)
        cause = f"it is not clear what its {array.shape} array holds: pass {choices}"
        yield LeftOut(cause, bad=bool(layouts))
    elif "rows" in layouts[0]:
        from flexform.io.images.stacks import array_outlines

        yield from array_outlines(array, layouts[0], options)
    else:
        yield from _curves(array.astype(np.float64), layouts[0])


_USUAL: dict[int, list[Layout]] = {
    2: [("points", "axes"), ("curves", "xy"), ("rows", "columns")],
    3: [("curves", "points", "axes"), ("pages", "rows", "columns")],
}


def _curves(array: NDArray[Any], layout: Layout) -> Iterator[CurveRecord]:
    if "curves" not in layout:
        yield Found(
            np.ascontiguousarray(array.T if layout[0] == "axes" else array), origin="numbers"
        )
        return
    if "axes" in layout:
        curves = array.transpose([layout.index(word) for word in ("curves", "points", "axes")])
    else:
        rows = array if layout[0] == "curves" else array.T
        dimension = 3 if "xyz" in layout else 2
        if rows.shape[1] % dimension:
            raise ValueError(f"{rows.shape[1]} numbers are not points in {dimension}D")
        curves = rows.reshape(len(rows), -1, dimension)
    for number, curve in enumerate(curves, 1):
        count = len(curve) - int(np.isnan(curve[::-1]).all(axis=1).argmin())  # NaN padding
        yield Found(np.ascontiguousarray(curve[:count]), str(number), origin="numbers")


def _likely_layouts(array: NDArray[Any], options: Options) -> list[Layout]:
    """One if the array settles it, several if they compete, and none if it fits no usual one."""
    is_image = options.image != "auto" or options.threshold is not None
    if array.ndim == 2:
        rows, columns = array.shape
        if min(rows, columns) >= _LEAST_SIDE:
            return [("rows", "columns")] if is_image or _holds_pixels(array) else []
        if rows <= 3 < columns:
            return [("axes", "points")]
        return (
            [("points", "axes")]
            if columns <= 3 or columns < min(rows, _MOST_DIMENSIONS + 1)
            else []
        )
    if array.ndim > 3:
        return []
    if sorted(array.shape)[1] >= _LEAST_SIDE and (is_image or _holds_pixels(array)):
        return _image_layouts(array)
    curves = _curve_layouts(array)
    if _may_be_picture(array):
        return [("rows", "columns", "rgb"), *curves]
    if _may_be_picture(np.moveaxis(array, 0, 2)):
        return [("rgb", "rows", "columns"), ("pages", "rows", "columns"), *curves]
    return curves


def _holds_pixels(array: NDArray[Any]) -> bool:
    """Whether an array has the type of a picture, or the flat patches of a mask."""
    if array.dtype.kind == "f" and not (array == np.round(array)).all():
        return False
    sides = np.argsort(array.shape)[-2:]
    typed = array.dtype.kind == "u" and array.dtype.itemsize <= 2 and min(array.shape) > 3
    if array.dtype == bool or (typed and array.shape[sides[0]] >= _LEAST_PHOTOGRAPH):
        return True
    return all(np.mean(np.diff(array, axis=side) == 0) > _FLAT for side in sides)


def _image_layouts(array: NDArray[Any]) -> list[Layout]:
    first, last = ("pages", "rows", "columns"), ("rows", "columns", "pages")
    pages, rows, columns = array.shape
    if columns < _LEAST_SIDE:
        return [("rows", "columns", "rgb"), last] if columns in (3, 4) else [last]
    # Objects keep off the border of a page, but the first and last pages have them.
    blank = [not np.ptp(array.take([0, -1], axis).astype(np.float64)) for axis in (0, 2)]
    shaped = rows == columns or pages < min(rows, columns)
    return (
        [first] if (shaped or blank == [False, True]) and blank != [True, False] else [first, last]
    )


def _may_be_picture(array: NDArray[Any]) -> bool:
    """Whether it has three colours, whose first row and column hardly vary, as no curve's do."""
    if array.shape[2] != 3 or min(array.shape[:2]) < _LEAST_SIDE or not array.min() >= 0:
        return False
    spread = np.ptp(array.astype(np.float64), axis=(0, 1))
    edges = np.concatenate([array[0], array[:, 0]]).astype(np.float64)
    return array.dtype == np.uint8 or bool((np.ptp(edges, axis=0) < _PLAIN_BORDER * spread).all())


def _curve_layouts(array: NDArray[Any]) -> list[Layout]:
    plain, as_in_r = ("curves", "points", "axes"), ("points", "axes", "curves")
    as_in_torch = ("curves", "axes", "points")
    first, second, third = array.shape
    candidates: list[Layout]
    if third <= 3 and second <= 3 < first:
        candidates = [as_in_r] if second == 2 else [plain, as_in_r]  # two points are no curve
    elif third <= 3:
        candidates = [plain]
    elif second <= 3:
        candidates = [as_in_torch, as_in_r] if first > 3 else [as_in_torch]
    else:
        candidates = [("axes", "points", "curves")] if first <= 3 else []  # as fdasrsf has it
    if len(candidates) < 2:
        return candidates
    # Only along the points is each step like the one before.
    values = array.astype(np.float64)
    with np.errstate(all="ignore"):
        roughness = [
            np.nansum(np.diff(values, 2, axis) ** 2) / np.nansum(np.diff(values, 1, axis) ** 2)
            for axis in (layout.index("points") for layout in candidates)
        ]
    best = int(np.argmin(np.nan_to_num(roughness, nan=np.inf)))
    return [candidates[best]] if roughness[1 - best] >= 2 * roughness[best] else candidates
