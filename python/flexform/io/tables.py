"""Curves in CSV, TSV, plain text and workbooks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, zip_longest
from pathlib import Path

import numpy as np

from flexform._types import Floats
from flexform.io import columns as meaning
from flexform.io.columns import Column
from flexform.io.geojson import project
from flexform.io.limits import MAX_COLUMNS, check_limit
from flexform.io.options import CurveRecord, Options
from flexform.io.polygons import from_screen
from flexform.io.records import Found, LeftOut, NoShapesError
from flexform.io.text import COMMENT_MARKS, Row, is_number, numbers, read_sheets, unprotect

_NO_COORDINATES = "it has no columns of coordinates"
_NAME_THE_COLUMNS = "head its columns x, y and, if it has them, z and id"
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MISSING = {"", "na", "nan", "n/a", "#n/a", "null", "none", "inf", "-inf"}


@dataclass
class _Table:
    """The rows of numbers in a file, with what stood between them."""

    header: list[str]
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    gaps: dict[int, int] = field(default_factory=dict)  # blank lines before a row
    titles: dict[int, str] = field(default_factory=dict)  # the text before a row

    def drop_first_row(self) -> None:
        del self.rows[0], self.lines[0]
        self.gaps = {row - 1: gap for row, gap in self.gaps.items() if row > 1}
        self.titles = {row - 1: title for row, title in self.titles.items() if row}


def read_table(path: Path, options: Options) -> Iterator[CurveRecord]:
    sheets = read_sheets(path, options.encoding)
    for sheet, rows in sheets.items():
        if len(sheets) == 1:
            yield from _curves(_parse(rows))
            continue
        try:
            found = list(_curves(_parse(rows)))
        except ValueError as error:
            found = [LeftOut(str(error), bad=not isinstance(error, NoShapesError))]
        for number, record in enumerate(found, 1):
            name = sheet if len(found) == 1 else f"{sheet}/{record.name or number}"
            yield replace(record, name=name)


def _uncommented(row: Row) -> Row:
    if not row or not row[0].startswith(COMMENT_MARKS):
        return row
    first = row[0].lstrip("#%/ ")
    return (first, *row[1:]) if first else row[1:]


def _is_data(row: Row) -> bool:
    """Whether a row has two numbers, or places for them."""
    count = sum(is_number(cell.replace(" ", "")) for cell in row)
    missing = sum(cell.casefold() in _MISSING for cell in row if cell)
    return count + missing >= 2 or (count == 1 and len(row) == 2 and not row[0])


def _find_header(rows: Sequence[Row]) -> tuple[list[str], int]:
    """The headings, if any, and the first row after them. Titles and units may stand around."""
    for line, row in enumerate(rows[:200]):
        header = _uncommented(row)
        if meaning.named_axes(header) and not _is_data(header):
            following = next((r for r in rows[line + 1 : line + 9] if _is_data(r)), None)
            if following is None or len(following) >= len(header) - 1 or header is row:
                return list(header), line + 1
    data = (i for i, row in enumerate(rows) if _is_data(row) and _uncommented(row) is row)
    if (first := next(data, None)) is None:
        raise NoShapesError(_NO_COORDINATES)
    above = next((row for row in reversed(rows[:first]) if row), ())
    if above[:1] and is_number(above[0]) and len(above) > 1:
        raise ValueError(f"line {rows.index(above) + 1}: {above[-1]!r} is not a number")
    fits = len(above) > 1 and 0 <= len(rows[first]) - len(above) <= 1
    return (list(above), first) if fits and _uncommented(above) is above else ([], 0)


def _parse(rows: Sequence[Row]) -> _Table:
    header, start = _find_header(rows)
    table = _Table(header)
    repeated, named = tuple(header), meaning.named_axes(header)
    name_first = named is not None and [0] not in named[1] and len(header) > 2
    gap, title = 0, ""
    for line, row in enumerate(rows[start:], start + 1):
        if not row or row in (repeated, (">",)):
            gap += 1
        elif row[0].startswith(COMMENT_MARKS) and not (name_first and _is_data(row[1:])):
            title = " ".join(_uncommented(row))
        elif (gap or len(row) == 1 or not table.rows) and _is_title(row, bool(table.rows)):
            title = " ".join(filter(None, row))
        else:
            if gap and table.rows:
                table.gaps[len(table.rows)] = gap
            if title:
                table.titles[len(table.rows)] = title
            table.rows.append(row)
            table.lines.append(line)
            gap, title = 0, ""
    if not table.rows:
        raise (ValueError if named else NoShapesError)(_NO_COORDINATES)

    width = Counter(map(len, table.rows)).most_common(1)[0][0]
    check_limit(width, MAX_COLUMNS, "columns")
    if header and width == len(header) + 1 and len({r[0] for r in table.rows}) == len(table.rows):
        header.insert(0, "")  # R gives its row names no heading
    width = len(header) or width
    for line, row in zip(table.lines, table.rows, strict=True):
        if len(row) > width and not row[width].startswith(COMMENT_MARKS):
            raise ValueError(f"line {line} has {len(row)} cells, but the table has {width} columns")
    return table


def _is_title(row: Row, amid_data: bool) -> bool:
    """Whether a row is a heading or a remark. A damaged row of numbers is not."""
    if _is_data(row):
        return False
    return not amid_data or not (is_number(row[0]) or row[0].casefold() in _MISSING - {""})


def _curves(table: _Table) -> Iterator[CurveRecord]:
    named = meaning.named_axes(table.header)
    note = None
    if not table.header and _has_numbered_header(table.rows):
        note = "its first row was taken for the column numbers that pandas writes"
        table.header = ["" if not cell else f"v{cell}" for cell in table.rows[0]]
        table.drop_first_row()
    width = len(table.header) or Counter(map(len, table.rows)).most_common(1)[0][0]
    header = table.header or [""] * width
    columns: dict[int, Column] = dict(enumerate(zip_longest(*table.rows, fillvalue="")))
    columns = {i: columns.get(i, [""] * len(table.rows)) for i in range(width)}

    if named and any(len(choices) > 1 for choices in named[1]):
        yield from _one_a_row(header, columns, named[1])
        return
    if not table.header and len(table.rows) in (2, 3) and width > 4:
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

    for name, rows in _groups(table, header, others):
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


class _Facts:
    """The columns that give a curve's label and say whether it is closed."""

    def __init__(
        self, header: Sequence[str], cells: dict[int, Column], filled: dict[int, Column]
    ) -> None:
        self._labels = [cells[i] for i in filled if meaning.holds_labels(header[i])][:1]
        self._closed = [filled[i] for i in filled if header[i].casefold() == "closed"]

    def label(self, rows: Sequence[int]) -> str | None:
        labels = {column[row] for column in self._labels for row in rows} - {""}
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
        raise NoShapesError(_NO_COORDINATES)  # one row a specimen
    axes = [
        i
        for i in numeric
        if not (meaning.names_curves(header[i]) or meaning.orders_points(header[i]))
        and not meaning.holds_labels(header[i])
        and header[i].casefold() not in ("closed", "index", "t", "time", "frame")
        and (header[i] or not has_header)
    ]
    if [header[i] for i in axes] == [f"x{n + 1}" for n in range(len(axes))] and len(axes) > 1:
        return axes, None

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
        raise NoShapesError(_NO_COORDINATES)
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
        while count and all(columns[a[order[count - 1]]][row].casefold() in _MISSING for a in axes):
            count -= 1  # a shorter curve leaves its last cells empty
        yield Found(curve[:count], name, facts.label([row]), facts.closed([row]))


def _groups(
    table: _Table, header: Sequence[str], others: dict[int, Column]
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
        groups = [(unprotect(name or ""), rows) for name, rows in groups]
    else:
        counter = next((c for c in others.values() if meaning.counts_rows(c)), None)
        if order is None and counter is not None:
            order = numbers(counter)
        starts = [0, *_block_starts(table), count]
        groups = [
            (table.titles.get(a) if len(starts) > 2 else None, list(range(a, b)))
            for a, b in pairwise(starts)
        ]
    for label, rows in groups:
        for part in [rows] if order is None else _in_order(rows, order):
            yield label, part


def _block_starts(table: _Table) -> list[int]:
    # Python's csv module on Windows leaves a blank line after every row.
    usual = min(table.gaps.values(), default=0) if len(table.gaps) == len(table.rows) - 1 else 0
    starts = [row for row, gap in table.gaps.items() if gap > usual]
    if stray := sorted(table.titles.keys() - {0, *starts}):
        raise ValueError(
            f"the text {table.titles[stray[0]][:40]!r} before line {table.lines[stray[0]]} may "
            "start a new curve: put a blank line before it, or remove it"
        )
    return starts


def _in_order(rows: list[int], order: Floats) -> list[list[int]]:
    """Sort rows by their point numbers, or part them where the numbers start again."""
    values = order[rows]
    if len(np.unique(values)) == len(rows):
        return [[rows[i] for i in np.argsort(values)]]
    restarts = np.flatnonzero((values[1:] == values[0]) & (values[1:] < values[:-1])) + 1
    return [rows[a:b] for a, b in pairwise([0, *restarts, len(rows)])]
