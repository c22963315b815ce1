"""What the sections of speed.py share: inputs, clocks, fresh processes and the form of results."""

import ctypes
import multiprocessing
import os
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

import flexform as ff
from flexform import _core

Floats = NDArray[np.float64]
Cell = str | int | float | None
T = TypeVar("T")

REAL_DATA = "FLEXFORM_DATA" in os.environ
SHORTEST_BATCH = 0.02  # seconds; shorter ones measure the clock


@dataclass(frozen=True)
class Run:
    quick: bool
    targets_only: bool  # leave out what no target needs
    scratch: Path

    @property
    def rounds(self) -> int:
        return 1 if self.quick else 2 if self.targets_only else 3


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[Cell]] = field(default_factory=list)

    def column(self, name: str) -> list[Any]:
        return [row[self.header.index(name)] for row in self.rows]


@dataclass(frozen=True)
class Target:
    name: str
    measured: float
    side: Literal["at least", "at most"]
    bound: float

    @property
    def met(self) -> bool:
        if self.side == "at least":
            return self.measured >= self.bound
        return self.measured <= self.bound


Result = Table | Target


def curves(kind: Literal["closed", "open", "fibres"], count: int) -> list[Floats]:
    """Raw curves of mixed classes, in random poses."""
    real, make = {
        "closed": ("mpeg7", ff.datasets.make_outlines),
        "open": ("character_trajectories", ff.datasets.make_open_curves),
        "fibres": ("fibre_bundles_3d", ff.datasets.make_space_curves),
    }[kind]
    if REAL_DATA:
        from common import load_curves  # its imports would slow down every fresh process

        shapes = load_curves(real).shapes
    else:
        shapes = make(10, -(-count // 10)).shapes
    return [shapes[i] for i in np.random.default_rng(0).permutation(len(shapes))[:count]]


def pair_count(shapes: Sequence[Any]) -> int:
    return len(shapes) * (len(shapes) - 1) // 2


def race(
    calls: Mapping[T, Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.process_time,
) -> dict[T, float]:
    """The best seconds of each call. They take turns, so that a slow spell hits them alike."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            count, started = 1, clock()
            call()
            while (elapsed := clock() - started) < SHORTEST_BATCH:
                for _ in range(count):
                    call()
                count *= 2
            best[name] = min(best[name], elapsed / count)
    return best


def in_fresh_process(function: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _status_bytes(name: str) -> int:
    return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def time_and_memory(call: Callable[[], object]) -> tuple[float, int]:
    """Processor seconds, and the bytes by which the call raises the resident peak. Linux only."""
    # Freed memory that the allocator still holds would be reused without showing.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, started = _status_bytes("VmRSS"), time.process_time()
    call()
    return time.process_time() - started, _status_bytes("VmHWM") - before


class _HeapCounts(ctypes.Structure):
    """glibc's mallinfo2."""

    _fields_ = (("counts", ctypes.c_size_t * 10),)


@contextmanager
def watching_heap() -> Iterator[list[int]]:
    """Each new peak of the bytes allocated since entry, sampled while the block runs."""
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = _HeapCounts
    seen, finished = [0], threading.Event()

    def in_use() -> int:
        counts = mallinfo2().counts
        return counts[4] + counts[7]  # in mapped blocks, and in the arenas

    def watch() -> None:
        while not finished.wait(0.003):
            if (now := in_use() - before) > seen[-1]:
                seen.append(now)

    before = in_use()
    with ThreadPoolExecutor(1) as pool:
        watcher = pool.submit(watch)
        try:
            yield seen
        finally:
            finished.set()
            watcher.result()


@cache
def cpp_program(name: str, scratch: Path) -> Path:
    """Builds a program of cpp/ against the very library that Python has loaded."""
    build = scratch / "cpp"
    if ff.cmake_dir().exists():
        library = f"-Dflexform_DIR={ff.cmake_dir()}"
    else:
        library = f"-DFLEXFORM_BUILD={Path(_core.__file__).resolve().parent}"
    for arguments in (
        ["-S", Path(__file__).parent / "cpp", "-B", build, library],
        ["--build", build, "--target", name],
    ):
        subprocess.run(["cmake", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return build / name
