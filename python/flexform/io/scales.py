"""From pixels to real units, which are the same for every shape of a source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from flexform.io.label_tables import LabelTable
from flexform.io.labels import own_column
from flexform.io.options import Options
from flexform.io.records import Entry, Found, ReadError
from flexform.io.text import number

_METRES = {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "inch": 0.0254}
_SPELLINGS = {
    **dict.fromkeys(("um", "μm", "\\u00b5m", "micron", "microns", "micrometer"), "µm"),
    **{"meter": "m", "in": "inch", "inches": "inch"},
}


def scaled(
    entries: Sequence[Entry[Any]], table: LabelTable | None, options: Options
) -> tuple[list[Entry[Any]], str | None]:
    """The entries multiplied by their scales, and their unit if all are known to share one."""
    founds = [entry.found for entry in entries]
    if options.scale not in ("", "dpi"):
        scales = _given_scales(entries, table, options)
        founds = [replace(f, scale=s, unit=None) for f, s in zip(founds, scales, strict=True)]
    units = [f.unit and _SPELLINGS.get(f.unit.lower(), f.unit) for f in founds]
    usual = next((unit for unit, _ in Counter(units).most_common() if unit), None)
    any_scale = any(found.scale for found in founds)
    for i, (found, unit) in enumerate(zip(founds, units, strict=True)):
        factor = found.scale or 1
        if unit in _METRES and usual in _METRES:
            factor, units[i] = factor * (_METRES[unit] / _METRES[usual]), usual
        elif unit and unit != usual:
            found = found.noting(f"it is in {unit}, while others are in {usual}")
        elif any_scale and not (found.scale or unit):
            found = found.noting("it has no scale, so it is in pixels while others are not")
        founds[i] = found if factor == 1 else _multiplied(found, factor)
    result = [Entry(e.name, e.path, found) for e, found in zip(entries, founds, strict=True)]
    return result, usual if set(units) == {usual} else None


def _given_scales(
    entries: Sequence[Entry[Any]], table: LabelTable | None, options: Options
) -> list[float]:
    if not isinstance(heading := options.scale, str):
        return [float(heading)] * len(entries)
    cells = table.column(heading) if table and table.has(heading) else own_column(entries, heading)
    for entry, cell in zip(entries, cells, strict=True):
        if not 0 < number(cell) < np.inf:
            cause = f"the scale of {entry.name!r} is {cell!r}, which is not a positive number"
            raise ReadError(table.path if table else entry.path, cause)
    return list(map(number, cells))


def _multiplied(found: Found[Any], factor: float) -> Found[Any]:
    shape = found.shape
    shape = (shape[0] * factor, shape[1]) if isinstance(shape, tuple) else shape * factor
    landmarks = None if found.landmarks is None else found.landmarks * factor
    return replace(found, shape=shape, landmarks=landmarks, scale=None)
