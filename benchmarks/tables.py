"""Markdown tables, printed a row at a time as the rows are measured."""

from collections.abc import Iterable, Sequence

Row = Sequence[object]


def print_table(rows: Iterable[Row]) -> None:
    """The first row is the header."""
    for number, row in enumerate(rows):
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")
    print()
