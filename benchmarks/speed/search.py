"""The recall, speed and memory of `Index`."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import load_curves
from benchmarks.harness.memory import MEGABYTE
from benchmarks.harness.timing import Stopwatch

CLOSED_SETS = (
    "mpeg7",
    "kimia99",
    "kimia216",
    "swedish_leaf",
    "flavia_7of32_species",
    "fighter_jets_161of210",
    "osteosarcoma_cells",
    "momocs_bot",
)
METRIC = ff.CurveMetric(closed=True, mirror=True)


class Comparison(NamedTuple):
    shapes: int
    queries: int
    recall: float
    query_ms: float
    exact_ms: float
    speed_up: float


def comparison_table() -> Table:
    header = ["Index", "Shapes", "Queries", "Recall", "Query, ms", "Exact, ms", "Speed-up"]
    return Table(header, numbers=significant)


def compare(index: ff.Index, queries: Sequence[Any]) -> Comparison:
    """Top-10 queries, one at a time on one thread. None of them is in the index."""
    ms, found, recalls = {False: 0.0, True: 0.0}, {}, []
    for query in queries:
        for exact in ms:
            with Stopwatch() as taken:
                found[exact] = index.query([query], 10, exact=exact, n_jobs=1)[0][0]
            ms[exact] += 1e3 * taken.processor / len(queries)
        recalls.append(np.mean(found[False] <= found[True][-1]))
    recall = float(np.mean(recalls))
    return Comparison(len(index), len(queries), recall, ms[False], ms[True], ms[True] / ms[False])


@part
def synthetic(thousands: int = 100) -> Results:
    """Outlines of 50 classes. It comes first, so that no memory freed earlier is reused unseen."""
    process = psutil.Process()
    index, seconds, before = ff.Index(METRIC), 0.0, process.memory_info().rss
    for seed in range(thousands):
        batch = ff.datasets.make_outlines(50, 20, seed=seed, variation=1 + seed % 2)
        with Stopwatch() as taken:
            index.add(batch, n_jobs=1)
        seconds += taken.processor
    index.query(batch[:1])
    after = process.memory_info().rss
    found = compare(index, ff.datasets.make_outlines(50, 1, seed=99, variation=1.5))
    yield comparison_table()
    yield ["Synthetic outlines, 50 classes", *found]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "outlines.index"
        index.save(path)
        del index
        with Stopwatch() as loading:
            ff.Index.load(path)
        sizes = [size / MEGABYTE for size in (after - before, after, path.stat().st_size)]
    header = ["Adding, s", "Loading, s", "Index, MB", "Process, MB", "File, MB"]
    yield Table(header, numbers=significant)
    yield [seconds, loading.processor, *sizes]
    yield Target("Recall", found.recall, "at least", 0.95)
    yield Target("Speed-up", found.speed_up, "at least", 30)
    yield Target("Index, MB", sizes[0], "at most", 1000)


@part
def real() -> Results:
    yield comparison_table()
    for title, metric, names in (
        ("Real closed sets, pooled", METRIC, CLOSED_SETS),
        (
            "Real open sets, pooled",
            ff.CurveMetric(closed=False),
            ("character_trajectories", "momocs_olea"),
        ),
    ):
        shapes = [shape for name in names for shape in load_curves(name)]
        shapes = [shapes[i] for i in np.random.default_rng(1).permutation(len(shapes))]
        yield [title, *compare(ff.Index(metric).add(shapes[200:]), shapes[:200])]


@part
def crowded() -> Results:
    """Few classes, with thousands of shapes at nearly the same distance from a query."""
    yield comparison_table()
    for title, metric, make in (
        ("Crowded: outlines, 2 classes", METRIC, ff.datasets.make_outlines),
        (
            "Crowded: 3D curves, 2 classes",
            ff.CurveMetric(closed=False),
            ff.datasets.make_space_curves,
        ),
    ):
        yield [title, *compare(ff.Index(metric).add(make(2, 5000)), make(2, 25, seed=99))]


@part
def surfaces() -> Results:
    index = ff.Index(ff.SurfaceMetric()).add(ff.datasets.make_surfaces(4, 500, vertices=300))
    queries = index.metric.prepare(ff.datasets.make_surfaces(4, 10, vertices=300, seed=99))
    yield comparison_table()
    yield ["Synthetic surfaces, already prepared", *compare(index, queries)]
