"""CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TextIO

from flexform.base.files import PathLike, atomic_path
from flexform.io.text import protect

_SEPARATOR = re.compile(r"[;\t\r]")


def write_table(
    target: PathLike | TextIO, header: Sequence[Any], rows: Iterable[Sequence[Any]]
) -> None:
    """Write CSV in UTF-8 to a path or an open file; a path that ends in .tsv gets tabs.

    Text that a spreadsheet would run as a formula, such as ``=1+1``, gets a leading apostrophe,
    which flexform's readers take off again. Numbers are written in full.
    """

    def write(file: TextIO, delimiter: str) -> None:
        plain, quoted = (
            csv.writer(file, delimiter=delimiter, lineterminator="\n", quoting=quoting)
            for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC)
        )
        for row in chain([header], rows):
            cells = [protect(cell) if isinstance(cell, str) else cell for cell in row]
            # Some spreadsheets start a new cell at these marks, and it could be a formula.
            splits = any(isinstance(cell, str) and _SEPARATOR.search(cell) for cell in cells)
            (quoted if splits else plain).writerow(cells)

    if hasattr(target, "write"):
        write(target, ",")  # type: ignore[arg-type]
        return
    with atomic_path(target) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        write(file, "\t" if scratch.suffix.lower() == ".tsv" else ",")
