"""Time and memory as samples, shapes and vertices grow."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import comb, log
from typing import Any
from unittest.mock import patch

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Floats, mixed_curves
from benchmarks.harness.memory import MEGABYTE, in_fresh_process, time_and_memory, watching_heap
from benchmarks.harness.timing import ROUNDS, Effort, race
from benchmarks.speed.surfaces import synthetic_pair

# The rows that stand for a matrix too long to wait for.
STRIP, LARGEST_WHOLE_MATRIX = 10, 1000


@part
def samples(effort: Effort = "full") -> Results:
    sizes = (50, 100, 200, 500, 1000)
    sets = {
        True: mixed_curves("closed", 12 if effort == "quick" else 16),
        False: mixed_curves("open", 16),
    }
    calls = {}
    for size in sizes:
        for closed, raw in sets.items():
            metric = ff.CurveMetric(closed, samples=size)
            calls[size, closed] = partial(metric.pairwise, metric.prepare(raw), n_jobs=1)
    cost = {
        (size, closed): 1e6 * seconds / comb(len(sets[closed]), 2)
        for (size, closed), seconds in race(calls, ROUNDS[effort]).items()
    }

    def exponent(small: int, large: int, closed: bool) -> float:
        return log(cost[large, closed] / cost[small, closed]) / log(large / small)

    table = Table(
        ["Samples", "Closed, µs", "Exponent", "Open, µs", "Exponent"],
        "Samples: a pair of prepared curves, and the exponent of growth from the row above",
        significant,
    )
    for last, size in pairwise((None, *sizes)):
        table.rows.append([size])
        for closed in sets:
            table.rows[-1] += [cost[size, closed], exponent(last, size, closed) if last else None]
    yield table
    steepest = max(exponent(100, sizes[-1], closed) for closed in sets)
    yield Target("Exponent of time in samples, from 100 to 1,000", steepest, "at most", 2)


def measure_matrix(outlines: Sequence[Floats]) -> tuple[int, float, list[float]]:
    """Pairs, processor seconds, and megabytes: the output, and all else, allocated and resident."""
    metric = ff.CurveMetric(closed=True)
    metric.pairwise(outlines[:2])  # loads the code
    whole = len(outlines) <= LARGEST_WHOLE_MATRIX
    sides = (outlines,) if whole else (outlines[:STRIP], outlines)
    call = partial(metric.pairwise, *sides, n_jobs=2)
    with watching_heap() as allocated:
        seconds, resident = time_and_memory(call)
        for _ in range(int(0.3 / seconds)):  # a short call could slip between two samples
            call()
    output = 8 * len(sides[0]) * len(outlines)
    pairs = comb(len(outlines), 2) if whole else STRIP * len(outlines)
    return (
        pairs,
        seconds,
        [x / MEGABYTE for x in (output, allocated[-1] - output, resident - output)],
    )


@part
def shapes(effort: Effort = "full") -> Results:
    counts = (10, 100, 10_000) if effort == "quick" else (10, 100, 1000, 10_000)
    outlines = ff.datasets.make_outlines(10, 100).shapes
    table = Table(
        [
            "Shapes",
            "Pairs",
            "Seconds",
            "µs a pair",
            "Output, MB",
            "Working memory, MB",
            "Resident, MB",
        ],
        "Shapes: `pairwise` from raw synthetic outlines on two threads, in processor time",
        significant,
    )
    for count in counts:
        # Shapes spread over the classes; the largest set repeats them, which costs the same.
        chosen = [outlines[i * 101 % len(outlines)] for i in range(count)]
        with patch.dict(os.environ, PYTHONMALLOC="malloc"):  # so that Python's objects count too
            pairs, seconds, memory = in_fresh_process(measure_matrix, chosen)
        table.rows.append([count, pairs, seconds, 1e6 * seconds / pairs, *memory])
    yield table
    working = dict(zip(counts, table.column("Working memory, MB"), strict=True))
    growth = max(working[10 * count] / working[count] for count in counts if 10 * count in working)
    yield Target("Working memory for ten times the shapes, worst step", growth, "at most", 10)


def measure_meshes(a: Any, b: Any) -> list[float]:
    metric, figures = ff.SurfaceMetric(), []
    for call in (
        partial(ff.sparse_codes, a, n_jobs=1),
        partial(metric.prepare, [a], n_jobs=1),
        partial(metric.match, a, b),
    ):
        seconds, peak = time_and_memory(call)
        figures += [seconds, peak / MEGABYTE]
    return figures


@part
def vertices(effort: Effort = "full") -> Results:
    table = Table(
        ["Vertices", "Codes, s", "MB", "Spectrum, s", "MB", "Match, s", "MB"],
        "Vertices: synthetic meshes, in processor time, with each call's peak memory",
        significant,
    )
    for size in (1000, 5000) if effort == "quick" else (1000, 5000, 50_000, 500_000):
        a, b = synthetic_pair(size)
        table.rows.append([len(a[0]), *in_fresh_process(measure_meshes, a, b)])
    yield table
