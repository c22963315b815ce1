"""What paper.py and means.py share: Markdown tables, printed as they are measured, and a clock."""

import time
import timeit
from collections.abc import Callable, Iterable, Sequence

from threadpoolctl import threadpool_limits

Row = Sequence[object]


def cpu_seconds(call: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of several runs on one thread. Other programs barely affect it."""
    with threadpool_limits(1):
        return min(timeit.repeat(call, timer=time.process_time, repeat=repeats, number=1))


def print_table(rows: Iterable[Row]) -> None:
    """The first row is the header."""
    for number, row in enumerate(rows):
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")
    print()
