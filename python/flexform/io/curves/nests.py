"""The curves in any nest of lists, dictionaries, cells and structures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.meshes import split_rows
from flexform.base.types import Floats
from flexform.io.curves.layouts import array_records
from flexform.io.limits import MAX_DEPTH, check_limit
from flexform.io.options import Options
from flexform.io.records import CurveRecord, Found, LeftOut, NoShapesError
from flexform.io.variables import DESCRIPTIONS, described

_FACES = {"faces", "triv", "triangles"}


def curves_in(value: Any, options: Options) -> Iterator[CurveRecord]:
    records = list(_walk(value, options, 0))
    if not records:
        raise NoShapesError("it holds no curves: no array in it is (points, 2 or 3), or a mask")
    return iter(records)


def keyed(items: Iterable[tuple[str | int, list[CurveRecord]]]) -> Iterator[CurveRecord]:
    """An item's key goes before the names of its curves if other items have curves too."""
    found = [(key, records) for key, records in items if records]
    fruitful = sum(any(isinstance(r, Found) or r.bad for r in records) for _, records in found)
    for key, records in found:
        for record in records:
            alone = len(found) == 1 or (fruitful == 1 and isinstance(record, Found))
            if alone or (isinstance(key, int) and len(records) == 1 and record.name):
                yield record
            else:
                yield replace(record, name=f"{key}/{record.name}" if record.name else str(key))


def _walk(value: Any, options: Options, depth: int) -> Iterator[CurveRecord]:
    check_limit(depth, MAX_DEPTH, "levels of nesting")
    if isinstance(value, Mapping):
        yield from _in_mapping(value, options, depth)
    elif isinstance(value, list):
        yield from _in_list(value, options, depth)
    elif not isinstance(value, np.ndarray):
        return
    elif (fields := value.dtype.names) and value.dtype.hasobject:  # MATLAB's structures
        items = [{field: item[field] for field in fields} for item in value.ravel("F")]
        yield from _in_items(enumerate(items, 1), options, depth)
    elif fields:
        yield from _in_mapping({field: value[field] for field in fields}, options, depth)
    elif value.dtype.hasobject and value.ndim == 2 and min(value.shape) > 1:
        yield from _in_cell_matrix(value, options, depth)
    elif value.dtype.hasobject:
        yield from _in_items(enumerate(value.ravel("F"), 1), options, depth)
    elif value.dtype.kind in "biufc":
        yield from array_records(value, options)


def _is_nest(value: Any) -> bool:
    return isinstance(value, list | dict)


def _in_list(items: list[Any], options: Options, depth: int) -> Iterator[CurveRecord]:
    def is_point(item: Any) -> bool:
        return isinstance(item, dict) and not _is_nest(item.get("x", [])) and "y" in item

    if (
        dict in map(type, items)
        and any(map(is_point, items))
        and not any(map(_is_nest, _values(items)))
    ):
        axes = "xyz" if any(isinstance(item, dict) and "z" in item for item in items) else "xy"
        items = [[item.get(a) for a in axes] if isinstance(item, dict) else [] for item in items]
    if not any(isinstance(item, list) and item and not any(map(_is_nest, item)) for item in items):
        yield from _in_items(enumerate(items, 1), options, depth)
        return
    try:
        array = np.array(items, dtype=np.float64)
    except (ValueError, TypeError, OverflowError):
        if any(isinstance(value, int | float) for value in _values(items)):
            yield LeftOut("its points are not equally long lists of numbers", bad=True)
    else:
        yield from array_records(array, options)


def _values(items: list[Any]) -> Iterator[Any]:
    for item in filter(_is_nest, items):
        yield from item.values() if isinstance(item, dict) else item


def _in_items(items: Iterable[Any], options: Options, depth: int) -> Iterator[CurveRecord]:
    return keyed((key, list(_walk(item, options, depth + 1))) for key, item in items)


def _in_cell_matrix(cells: NDArray[Any], options: Options, depth: int) -> Iterator[CurveRecord]:
    """Collections keep a class in each row or in each column, and the file does not say which."""
    if not options.classes_by:
        places = ((f"r{r + 1}c{c + 1}", cell) for (c, r), cell in np.ndenumerate(cells.T))
        yield from _in_items(places, options, depth)
        return
    for position, members in enumerate(cells if options.classes_by == "rows" else cells.T, 1):
        label = f"class{position:02}"
        items = [(f"{label}-{number}", cell) for number, cell in enumerate(list(members), 1)]
        for record in _in_items(items, options, depth):
            yield replace(record, label=label) if isinstance(record, Found) else record


def _in_mapping(items: Mapping[str, Any], options: Options, depth: int) -> Iterator[CurveRecord]:
    known = {key.casefold(): value for key, value in items.items()}
    if _FACES & known.keys():
        raise NoShapesError("it holds a mesh, which read_surfaces reads")
    records: list[CurveRecord]
    if {"points", "offsets"} <= known.keys():
        records = [Found(curve, origin="numbers") for curve in _unpacked(known)]
    elif (curve := _from_axes(known)) is not None:
        records = [Found(curve, origin="numbers")]
    else:
        rest = [(key, item) for key, item in items.items() if key.casefold() not in DESCRIPTIONS]
        records = list(_in_items(rest, options, depth))
    if not records and "landmarks" in known:
        records = list(_walk(known["landmarks"], options, depth + 1))
        items = {key: item for key, item in items.items() if key.casefold() != "landmarks"}
    return described(records, items)


def _unpacked(known: Mapping[str, Any]) -> list[Floats]:
    points = np.asarray(known["points"], dtype=np.float64)
    if points.ndim != 2 or points.shape[1] < 2:
        raise ValueError(f"its points have shape {points.shape}, not (points, dimension)")
    return split_rows(points, np.ravel(known["offsets"]), "offsets")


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
