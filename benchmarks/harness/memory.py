"""Measuring memory, which needs Linux, glibc and a process with no history."""

import ctypes
import multiprocessing
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.harness.timing import Stopwatch

T = TypeVar("T")

MEGABYTE = 1e6


def in_fresh_process(function: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _status_bytes(name: str) -> int:
    return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def time_and_memory(call: Callable[[], object]) -> tuple[float, int]:
    """Processor seconds, and the bytes by which the call raises the resident peak."""
    # Freed memory that the allocator still holds would be reused without showing.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = _status_bytes("VmRSS")
    with Stopwatch() as taken:
        call()
    return taken.processor, _status_bytes("VmHWM") - before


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
