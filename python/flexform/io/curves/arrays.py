"""NumPy and MATLAB files, and any nest of lists and dictionaries that holds arrays."""

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.meshes import split_rows
from flexform.base.types import Floats
from flexform.io.limits import (
    MAX_DEPTH,
    MAX_PIXELS,
    MAX_STACK_PIXELS,
    check_archive,
    check_limit,
)
from flexform.io.matlab import check_mat
from flexform.io.options import CurveRecord, Options
from flexform.io.records import Found, LeftOut, NoShapesError

_PICKLED = (
    "it holds pickled Python objects, which could run code and are never loaded: "
    "save curves of different lengths with numpy.savez(path, *curves)"
)
_FACES = {"faces", "triv", "triangles"}
_FACTS = {"name", "names", "id", "label", "labels", "closed"}


def read_npy(path: Path, options: Options) -> Iterator[CurveRecord]:
    with path.open("rb") as file:
        return curves_in(_read_array(file), options)


def read_npz(path: Path, options: Options) -> Iterator[CurveRecord]:
    check_archive(path)
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        return curves_in({name[:-4]: _read_array(archive.open(name)) for name in names}, options)


def _read_array(file: Any) -> NDArray[Any]:
    try:
        return np.lib.format.read_array(file, allow_pickle=False)  # type: ignore[no-untyped-call,no-any-return,unused-ignore]
    except ValueError as error:
        raise ValueError(
            _PICKLED if "pickle" in str(error) else f"it is damaged: {error}"
        ) from None


def read_mat(path: Path, options: Options) -> Iterator[CurveRecord]:
    from scipy.io import loadmat

    check_mat(path)
    variables = {k: v for k, v in loadmat(path).items() if not k.startswith("__")}
    return curves_in(variables, options)


def curves_in(value: Any, options: Options) -> Iterator[CurveRecord]:
    """Every curve in an array, or in nested lists, cells, structures and dictionaries."""
    records = list(_walk(value, options, 0))
    if not records:
        raise NoShapesError("it holds no curves: no array in it is (points, 2 or 3), or a mask")
    return iter(records)


def _walk(value: Any, options: Options, depth: int) -> Iterator[CurveRecord]:
    check_limit(depth, MAX_DEPTH, "levels of nesting")
    if isinstance(value, Mapping):
        yield from _in_mapping(value, options, depth)
    elif isinstance(value, list):
        if all(isinstance(v, dict) and "y" in v and not _is_nest(v.get("x", [])) for v in value):
            value = [[v[axis] for axis in "xyz" if axis in v] for v in value]
        if value and isinstance(value[0], list) and not any(map(_is_nest, value[0])):
            try:
                yield from _in_array(np.array(value, dtype=np.float64), options)
            except (ValueError, TypeError, OverflowError):
                if value[0] and isinstance(value[0][0], int | float):
                    yield LeftOut("its points are not equally long lists of numbers", bad=True)
        else:
            yield from _in_items(enumerate(value, 1), options, depth)
    elif not isinstance(value, np.ndarray):
        return
    elif value.dtype.names:
        fields = value.dtype.names
        if value.dtype.hasobject:  # MATLAB's structures
            items = [{field: item[field] for field in fields} for item in value.ravel("F")]
            yield from _in_items(enumerate(items, 1), options, depth)
        else:
            yield from _in_mapping({field: value[field] for field in fields}, options, depth)
    elif value.dtype == object and value.ndim == 2 and min(value.shape) > 1:
        for column, cells in enumerate(value.T, 1):  # a cell array with one class a column
            label = f"class{column:02}"
            items = [(f"{label}-{row}", cell) for row, cell in enumerate(cells, 1)]  # type: ignore[misc]
            for record in _in_items(items, options, depth):
                yield replace(record, label=label) if isinstance(record, Found) else record
    elif value.dtype == object:
        yield from _in_items(enumerate(value.ravel("F"), 1), options, depth)
    elif value.dtype.kind in "biufc":
        yield from _in_array(value, options)


def _is_nest(value: Any) -> bool:
    return isinstance(value, list | dict)


def _in_items(items: Any, options: Options, depth: int) -> Iterator[CurveRecord]:
    """An item's key goes before the names of its curves if other items have curves too."""
    found = [(key, list(_walk(item, options, depth + 1))) for key, item in items]
    found = [(key, records) for key, records in found if records]
    for key, records in found:
        for record in records:
            if len(found) == 1 or (isinstance(key, int) and len(records) == 1 and record.name):
                yield record
            else:
                yield replace(record, name=f"{key}/{record.name}" if record.name else str(key))


def _in_mapping(items: Mapping[str, Any], options: Options, depth: int) -> Iterator[CurveRecord]:
    known = {key.casefold(): value for key, value in items.items()}
    if _FACES & known.keys():
        raise NoShapesError("it holds a mesh, which read_surfaces reads")
    records: list[CurveRecord]
    if {"points", "offsets"} <= known.keys():
        records = [Found(curve) for curve in _unpacked(known["points"], known["offsets"])]
    elif (curve := _from_axes(known)) is not None:
        records = [Found(curve)]
    else:
        rest = [(key, item) for key, item in items.items() if key.casefold() not in _FACTS]
        records = list(_in_items(rest, options, depth))

    def column(*keys: str) -> list[Any]:
        key = next((key for key in keys if known.get(key) is not None), None)
        if key is None or not records:
            return [None] * len(records)
        values = [np.ravel(v)[0] if np.size(v) else None for v in np.ravel(known[key])]
        if len(values) == 1 and not key.endswith("s"):
            return values * len(records)
        if len(values) != len(records):
            raise ValueError(f"it has {len(records)} curves but {len(values)} {key}")
        return values

    facts = column("names", "name", "id"), column("labels", "label"), column("closed")
    for record, name, label, closed in zip(records, *facts, strict=True):
        if name is not None and ("names" in known or len(records) == 1):
            record = replace(record, name=_text(name))
        if isinstance(record, Found) and label is not None:
            record = replace(record, label=_text(label))
        if isinstance(record, Found) and isinstance(closed, np.bool_ | np.number):
            record = replace(record, closed=bool(closed))
        yield record


def _text(value: Any) -> str:
    if isinstance(value, np.floating) and value.is_integer():
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value).rstrip()


def _unpacked(points: Any, offsets: Any) -> list[Floats]:
    points = np.asarray(points, dtype=np.float64)
    if points.ndim != 2 or points.shape[1] < 2:
        raise ValueError(f"its points have shape {points.shape}, not (points, dimension)")
    return split_rows(points, np.ravel(offsets), "offsets")


def _from_axes(items: Mapping[str, Any]) -> Floats | None:
    """The curve whose coordinates are the vectors x, y and perhaps z."""
    if not {"x", "y"} <= items.keys():
        return None
    try:
        axes = [np.squeeze(np.asarray(items[k], dtype=np.float64)) for k in "xyz" if k in items]
    except (ValueError, TypeError):
        return None
    if any(axis.ndim != 1 for axis in axes):
        return None
    if len(set(map(len, axes))) > 1:
        raise ValueError("its x and y have different lengths")
    return np.column_stack(axes)


def _in_array(array: NDArray[Any], options: Options) -> Iterator[CurveRecord]:
    array = np.squeeze(array)
    if array.dtype.kind == "c":
        array = np.stack([array.real, array.imag], axis=-1)
    if array.ndim not in (2, 3) or array.size == 0:
        return
    if (min(array.shape) > 3 and min(array.shape[-2:]) >= 8 and _is_whole(array)) or (
        array.ndim == 3 and min(array.shape[1:]) >= 8 and (array.dtype.kind in "bu")
    ):
        yield from _in_pixels(array, options)
    elif array.ndim == 2:
        curve = array.T if len(array) <= 3 < array.shape[1] else array
        if curve.shape[1] <= 3 or curve.shape[1] < min(8, len(curve)):
            yield Found(np.array(curve, dtype=np.float64, order="C"))
    elif min(array.shape) <= 3:
        for number, curve in enumerate(_curves_first(array.astype(np.float64)), 1):
            count = len(curve) - int(np.isnan(curve[::-1]).all(axis=1).argmin())  # NaN padding
            yield Found(np.ascontiguousarray(curve[:count]), str(number))


def _is_whole(array: NDArray[Any]) -> bool:
    return array.dtype.kind != "f" or bool((array == np.round(array)).all())


def _in_pixels(array: NDArray[Any], options: Options) -> Iterator[CurveRecord]:
    from flexform.io.images.segmentation import grey_picture, stack_outlines

    check_limit(array.shape[-2] * array.shape[-1], MAX_PIXELS, "pixels")
    check_limit(array.size, MAX_STACK_PIXELS, "pixels in all its pages")
    return stack_outlines(map(grey_picture, array.reshape(-1, *array.shape[-2:])), options)


def _curves_first(array: Floats) -> Floats:
    """Any order of the axes as (curves, points, dimension)."""
    if array.shape[2] <= 3:
        few_long_curves = array.shape[1] == 2 and len(array) > 3  # rather than many of two points
        return array.transpose(2, 0, 1) if few_long_curves else array
    if array.shape[1] > 3:
        return array.T  # (dimension, points, curves), as fdasrsf has it
    # R and MATLAB use (points, dimension, curves), and PyTorch the reverse. Only along the points
    # is each step like the one before.
    layouts = [array.transpose(0, 2, 1), array.transpose(2, 0, 1)][: 1 + (len(array) > 3)]
    with np.errstate(all="ignore"):
        roughness = [
            np.nanmean(np.diff(x, 2, axis=1) ** 2) / np.nanmean(np.diff(x, axis=1) ** 2)
            for x in layouts
        ]
    best = int(np.argmin(np.nan_to_num(roughness, nan=np.inf)))
    if len(layouts) > 1 and roughness[1 - best] < 2 * roughness[best]:
        raise ValueError(
            f"it is not clear which axis of its {array.shape} array runs along the curves: "
            "save it as (curves, points, dimension)"
        )
    return layouts[best]
