"""Thread counts and progress bars for long calls."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from flexform import _core
from flexform.base.checks import check_integer

QUIET = _core.Execution(1, lambda done, total: None)
"""For a short call into the core: one thread and no bar, but Ctrl-C."""

_SECONDS_BEFORE_BAR = 0.5
_MOST_THREADS = 1024  # unless there are more cores: the system would refuse to start many more
_outermost: ContextVar["Progress | None"] = ContextVar("outermost", default=None)


def thread_count(n_jobs: int | None) -> int:
    """None and -1 mean every core that the process may use, -2 all but one, as in joblib."""
    if n_jobs is None:
        return _core.available_cores()
    n_jobs = check_integer("n_jobs", n_jobs)
    if n_jobs == 0:
        raise ValueError("n_jobs must not be 0; leave it out to use every core")
    if n_jobs > _MOST_THREADS and n_jobs > (cores := _core.available_cores()):
        raise ValueError(f"n_jobs is {n_jobs}, far more threads than the {cores} cores can run")
    return n_jobs if n_jobs > 0 else max(1, _core.available_cores() + 1 + n_jobs)


class Progress:
    """A bar on stderr, shown on a terminal once a call proves slow. Nested bars stay hidden."""

    def __init__(self, description: str) -> None:
        self._description = description
        self._bar: Any = None

    def __enter__(self) -> Self:
        self._started = time.monotonic()
        self._token = _outermost.set(_outermost.get() or self)
        return self

    def __exit__(self, *_: object) -> None:
        _outermost.reset(self._token)
        if self._bar is not None:
            self._bar.close()

    def __call__(self, done: int, total: int) -> None:
        if self._bar is None:
            slow = time.monotonic() - self._started >= _SECONDS_BEFORE_BAR
            if not (slow and _outermost.get() is self and sys.stderr and sys.stderr.isatty()):
                return
            from tqdm import tqdm

            layout = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
            self._bar = tqdm(
                desc=self._description, initial=done, total=total, leave=False, bar_format=layout
            )
        self._bar.total = total
        self._bar.update(done - self._bar.n)


@contextmanager
def execution(description: str, n_jobs: int | None) -> Iterator[_core.Execution]:
    """What a long call into the core takes: its threads, a progress bar and Ctrl-C."""
    with Progress(description) as progress:
        yield _core.Execution(thread_count(n_jobs), progress)
