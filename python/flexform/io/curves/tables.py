"""Curves in CSV, TSV, plain text and workbooks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from flexform.base.types import Floats
from flexform.io import columns as meaning
from flexform.io.columns import Column
from flexform.io.curves.geojson import project
from flexform.io.labels import composed
from flexform.io.options import CurveRecord, Options
from flexform.io.polygons import from_screen
from flexform.io.records import Found, LeftOut, NoShapesError, some_of
from flexform.io.rows import MISSING, NO_COORDINATES, Table, parse
from flexform.io.text import Row, numbers, read_sheets, unprotect

_NAME_THE_COLUMNS = "head its columns x, y and, if it has them, z and id"
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_table(path: Path, options: Options) -> Iterator[CurveRecord]:
    sheets = read_sheets(path, options.encoding)
    if len(sheets) == 1:
        (rows,) = sheets.values()
        yield from [LeftOut(NO_COORDINATES)] if _is_result(rows) else _curves(parse(rows))
        return
    found: dict[str, list[CurveRecord]] = {}
    for sheet, rows in sheets.items():
        try:
            found[sheet] = list(_curves(parse(rows)))
        except ValueError as error:
            yield LeftOut(str(error), sheet, bad=not isinstance(error, NoShapesError))
    for sheet, records in found.items():
        for number, record in enumerate(records, 1):
            name = sheet if len(records) == 1 else f"{sheet}/{record.name or number}"
            yield record if len(found) == 1 else replace(record, name=name)


def _is_result(rows: Sequence[Row]) -> bool:
    """Whether a table has a row for each named shape, as the results of a command do."""
    if not rows or rows[0][:1] != ("name",):
        return False
    names = [row[:1] for row in rows[1:] if row]
    square = [(heading,) for heading in rows[0][1:]] == names
    return square or (len(set(names)) == len(names) and not meaning.named_axes(rows[0]))


def _curves(table: Table) -> Iterator[CurveRecord]:
    named = meaning.named_axes(table.header)
    note = None
    if not table.header and _has_numbered_header(table.rows):
        note = "its first row was taken for the column numbers that pandas writes"
        table.header = ["" if not cell else f"v{cell}" for cell in table.rows[0]]
        table.drop_first_row()
    header = table.header or [""] * table.width
    columns: dict[int, Column] = {i: [row[i] for row in table.rows] for i in range(table.width)}

    if named and any(len(choices) > 1 for choices in named[1]):
        yield from _one_a_row(header, columns, named[1])
        return
    if not table.header and len(table.rows) in (2, 3) and table.width > 4:
        yield Found(np.column_stack([numbers(row) for row in table.rows]))
        return
    if named:
        kind, axes = named[0], [choices[0] for choices in named[1]]
    else:
        kind, (axes, guess) = "plain", _unnamed_axes(header, columns)
        note = note or guess
    points = numbers([cell for i in axes for cell in columns[i]]).reshape(len(axes), -1).T
    others: dict[int, Column] = {
        i: meaning.filled_down(c) for i, c in columns.items() if i not in axes and any(c)
    }
    facts = _Facts(header, columns, others)

    groups = list(_groups(table, header, others))
    if len(groups) == 2 and table.gaps and _runs_on(*(points[rows] for _, rows in groups)):
        note = "a blank line parts it from a curve that it seems to join"
    for name, rows in groups:
        shape = points[rows]
        if not (finite := np.isfinite(shape)).all():
            row, axis = np.argwhere(~finite)[0]
            cell = columns[axes[axis]][rows[row]]
            cause = f"{cell[:40]!r} is not a number" if cell else "a coordinate is missing"
            yield LeftOut(f"line {table.lines[rows[row]]}: {cause}", name, bad=True)
        elif len(rows) == 1:
            yield LeftOut(f"line {table.lines[rows[0]]} is a curve of one point", name, bad=True)
        else:
            shape = {"geographic": project, "screen": from_screen}.get(kind, np.asarray)(shape)
            yield Found(shape, name, facts.label(rows), facts.closed(rows), note)


def _runs_on(first: Floats, second: Floats) -> bool:
    """Whether the second curve starts a step after the first, which is not back at its start."""
    step = 1.5 * np.linalg.norm(np.diff(first, axis=0), axis=1).max(initial=0)
    return bool(np.linalg.norm(second[0] - first[-1]) < step < np.linalg.norm(first[0] - first[-1]))


class _Facts:
    """The columns that give a curve's label and say whether it is closed."""

    def __init__(
        self, header: Sequence[str], cells: dict[int, Column], filled: dict[int, Column]
    ) -> None:
        self._labels = [cells[i] for i in filled if meaning.holds_labels(header[i])][:1]
        # ImageJ's Label, for one, differs from point to point.
        self._by_curve = all(2 * len(set(column)) <= len(column) for column in self._labels)
        self._closed = [filled[i] for i in filled if header[i].casefold() == "closed"]

    def label(self, rows: Sequence[int]) -> str | None:
        labels = {column[row] for column in self._labels for row in rows} - {""}
        if len(labels := set(map(composed, labels))) > 1 and self._by_curve:
            raise ValueError(f"one curve has the labels {some_of(sorted(map(repr, labels)))}")
        return unprotect(labels.pop()) if len(labels) == 1 else None

    def closed(self, rows: Sequence[int]) -> bool | None:
        return _TRUTH.get(self._closed[0][rows[0]].casefold()) if self._closed else None


def _has_numbered_header(rows: Sequence[Row]) -> bool:
    """Whether a first row of 0, 1 is pandas' header. As a point, it would lie near the next."""
    first = rows[0]
    if first in (("", "0", "1"), ("", "0", "1", "2")):
        return True
    if first not in (("0", "1"), ("0", "1", "2")) or len(rows) < 9:
        return False
    cells = [cell for row in rows[:50] if len(row) == len(first) for cell in row]
    steps = np.linalg.norm(np.diff(numbers(cells).reshape(-1, len(first)), axis=0), axis=1)
    return len(steps) > 7 and bool(steps[0] > 2 * np.percentile(steps[1:], 90))


def _unnamed_axes(header: list[str], columns: dict[int, Column]) -> tuple[list[int], str | None]:
    """The columns of coordinates where no heading says, and a note if that took a guess."""
    has_header = any(header)
    numeric = [i for i, column in columns.items() if meaning.is_numeric(column)]
    text = [i for i in columns if i not in numeric and header[i] and any(columns[i])]
    unique = [i for i in columns if header[i] and len(set(columns[i])) == len(columns[i])]
    if text and any(i in text or meaning.names_curves(header[i]) for i in unique):
        raise NoShapesError(NO_COORDINATES)  # one row a specimen
    axes = [
        i
        for i in numeric
        if not (meaning.names_curves(header[i]) or meaning.orders_points(header[i]))
        and not meaning.holds_labels(header[i])
        and header[i].casefold() not in ("closed", "index", "t", "time", "frame")
        and (header[i] or not has_header)
    ]

    def numbers_curves(column: Column) -> bool:
        runs = [value for value, _ in groupby(column)]
        whole = all(value.removesuffix(".0").isdecimal() for value in runs)
        distinct = 1 < len(runs) == len(set(runs))
        return distinct and meaning.in_blocks(column) and (whole or not any(numbers(runs) % 1))

    note = None
    while len(axes) > 2 and (
        meaning.counts_rows(columns[axes[0]]) or numbers_curves(columns[axes[0]])
    ):
        note = f"column {axes.pop(0) + 1} was taken for a count of points or curves"
    if len(axes) < 2:
        raise NoShapesError(NO_COORDINATES)
    if len(axes) > 3 or (len(axes) == 3 and numbers_curves(columns[axes[2]])):
        raise ValueError(f"it is not clear which columns are coordinates: {_NAME_THE_COLUMNS}")
    return axes, note


def _one_a_row(
    header: Sequence[str], columns: dict[int, Column], axes: list[list[int]]
) -> Iterator[CurveRecord]:
    """A wide table, headed x1, y1, x2, y2 and so on."""
    digits = [[[w for w in meaning.words(header[i]) if w.isdecimal()] for i in a] for a in axes]
    if len(axes[0]) < 4 or not all(digits[0]) or any(d != digits[0] for d in digits):
        found = ", ".join(repr(header[i]) for choices in axes for i in choices[:2])
        raise ValueError(f"several columns could be x or y ({found}): keep one of each")
    order = sorted(range(len(axes[0])), key=lambda k: [int(d) for d in digits[0][k]])
    cells = [cell for choices in axes for k in order for cell in columns[choices[k]]]
    curves = numbers(cells).reshape(len(axes), len(order), -1).T
    used = {i for choices in axes for i in choices}
    others = {i: column for i, column in columns.items() if i not in used}
    facts = _Facts(header, columns, others)
    unique = [i for i, column in others.items() if len(set(column)) == len(column)]
    key = max(
        unique, key=lambda i: (meaning.names_curves(header[i]), bool(header[i])), default=None
    )
    for row, curve in enumerate(curves):
        name = None if key is None else unprotect(columns[key][row])
        count = len(order)
        while count and all(columns[a[order[count - 1]]][row].casefold() in MISSING for a in axes):
            count -= 1  # a shorter curve leaves its last cells empty
        yield Found(curve[:count], name, facts.label([row]), facts.closed([row]))


def _groups(
    table: Table, header: Sequence[str], others: dict[int, Column]
) -> Iterator[tuple[str | None, list[int]]]:
    """The name and the rows of each curve."""
    count = len(table.rows)
    ordering = [others[i] for i in others if meaning.orders_points(header[i])]
    order = next((numbers(column) for column in ordering if meaning.is_numeric(column)), None)
    groups: list[tuple[str | None, list[int]]] = []
    if keys := meaning.key_columns(header, others):
        names = ["/".join(cells) for cells in zip(*(others[i] for i in keys), strict=True)]
        if order is None and meaning.in_blocks(names):  # a name used twice is two curves
            groups = [(name, list(run)) for name, run in groupby(range(count), names.__getitem__)]
        else:
            rows_of: dict[str, list[int]] = {}
            for row, name in enumerate(names):
                rows_of.setdefault(name, []).append(row)
            groups = list(rows_of.items())
        final = _as_names([name or "" for name, _ in groups])
        groups = [(name, rows) for name, (_, rows) in zip(final, groups, strict=True)]
    else:
        counter = next((c for c in others.values() if meaning.counts_rows(c)), None)
        if order is None and counter is not None:
            order = numbers(counter)
        blocks = table.blocks()
        groups = [(table.titles.get(b.start) if blocks[1:] else None, list(b)) for b in blocks]
    for label, rows in groups:
        for part in [rows] if order is None else _in_order(rows, order):
            yield label, part


def _as_names(cells: list[str]) -> list[str]:
    """Less the decimals that ``numpy.savetxt`` and pandas give to a column of whole numbers."""
    whole = re.compile(r"\d{1,15}(\.0+)?|\d\.\d{18}e\+0\d")
    if all(whole.fullmatch(cell) and float(cell).is_integer() for cell in cells):
        return [str(int(float(cell))) if "." in cell else cell for cell in cells]
    return list(map(unprotect, cells))


def _in_order(rows: list[int], order: Floats) -> list[list[int]]:
    """Sort rows by their point numbers, or part them where the numbers start again."""
    values = order[rows]
    if len(np.unique(values)) == len(rows):
        return [[rows[i] for i in np.argsort(values)]]
    restarts = np.flatnonzero((values[1:] == values[0]) & (values[1:] < values[:-1])) + 1
    return [rows[a:b] for a, b in pairwise([0, *restarts, len(rows)])]
