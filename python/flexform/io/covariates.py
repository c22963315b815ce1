"""The columns of a collection's table: from the user's table, and from the shapes' own files."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.io.label_tables import LabelTable
from flexform.io.names import composed
from flexform.io.records import Entry, ReadError
from flexform.io.text import is_missing, is_number, numbers
from flexform.io.variables import DESCRIPTIONS

# Saved headings begin with one of these. So no covariate passes for a coordinate or a name, and a
# factor stays one even if its levels are digits.
FACTOR, MEASURE = "factor:", "measure:"

_ELSEWHERE = {*DESCRIPTIONS, "note", "image", "comment"}  # a Collection has these, or needs none
_CODE = re.compile(r"0\d+|\d{16,}")  # whose digits a number would lose

Columns = dict[str, NDArray[Any]]


def read_covariates(
    entries: Sequence[Entry[Any]], of_labels: LabelTable | None, table: LabelTable | None
) -> Columns:
    """Where headings repeat, ``table`` has the last word.

    Only it was asked for, so only its faults stop the reading. Other bad columns are left out.
    """
    columns: Columns = {}
    names = [entry.name for entry in entries]
    for heading in dict.fromkeys(key for entry in entries for key in entry.found.facts):
        cells = [entry.found.facts.get(heading, "") for entry in entries]
        if heading.startswith(FACTOR):
            columns[heading.removeprefix(FACTOR)] = np.array(cells, dtype=str)
        elif heading.casefold() not in _ELSEWHERE and cells != names:
            with suppress(ValueError):
                columns[heading.removeprefix(MEASURE)] = _typed(cells, heading.startswith(MEASURE))
    if of_labels:
        for heading in of_labels.headings:
            with suppress(ValueError):
                if heading.casefold() not in _ELSEWHERE:
                    columns[heading] = _typed(of_labels.column(heading))
    if table:
        for heading in table.headings:
            cells = table.column(heading)
            try:
                columns[heading] = _typed(cells)
            except ValueError as error:
                raise ReadError(table.path, f"its column {heading!r}: {error}") from None
    return columns


def saved_columns(columns: Mapping[str, NDArray[Any]]) -> Columns:
    """Under the headings that `read_covariates` knows again."""
    saved: Columns = {}
    for heading, cells in columns.items():
        is_measure = cells.dtype.kind in "iuf"
        saved[(MEASURE if is_measure else FACTOR) + heading] = (
            cells if is_measure else cells.astype(str)
        )
    return saved


def _typed(cells: Sequence[str], is_measure: bool = False) -> NDArray[Any]:
    """Numbers if every cell that is filled has one, and otherwise text."""
    text = np.array(["" if is_missing(cell) else composed(cell) for cell in cells], dtype=str)
    filled = text[text != ""].tolist()
    if not is_measure and not all(is_number(cell) and not _CODE.fullmatch(cell) for cell in filled):
        return text
    values = numbers(text.tolist())
    if np.count_nonzero(~np.isnan(values)) < len(filled):  # as for dates such as 1.2.2020
        return text
    is_whole = bool((np.abs(values) < 2**53).all() and (values == np.rint(values)).all())
    return values.astype(np.int64) if is_whole else values
