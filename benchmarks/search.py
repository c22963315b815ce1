"""Index's recall, speed and memory: python benchmarks/search.py [PART ...]"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from common import load_curves

import flexform as ff

CLOSED_SETS = (
    *("mpeg7", "kimia99", "kimia216", "swedish_leaf", "flavia_7of32_species"),
    *("fighter_jets_161of210", "osteosarcoma_cells", "momocs_bot"),
)
METRIC = ff.CurveMetric(closed=True, mirror=True)


def compare(title: str, index: ff.Index, queries: Sequence[Any]) -> None:
    """Top-10 queries, one at a time on one thread. None of them is in the index."""
    seconds, found = {False: 0.0, True: 0.0}, {}
    recalls = []
    for query in queries:
        for exact in seconds:
            started = time.process_time()
            found[exact] = index.query([query], 10, exact=exact, n_jobs=1)[0][0]
            seconds[exact] += (time.process_time() - started) / len(queries)
        recalls.append(np.mean(found[False] <= found[True][-1]))
    print(
        f"{title}: {len(index):,} shapes, {len(queries)} queries, recall {np.mean(recalls):.3f}, "
        f"{1e3 * seconds[False]:.0f} ms against {1e3 * seconds[True]:.0f} ms exact "
        f"({seconds[True] / seconds[False]:.0f} times)"
    )


def real() -> None:
    for title, metric, names in (
        ("closed sets pooled", METRIC, CLOSED_SETS),
        (
            "open sets pooled",
            ff.CurveMetric(closed=False),
            ("character_trajectories", "momocs_olea"),
        ),
    ):
        shapes = [shape for name in names for shape in load_curves(name)]
        shapes = [shapes[i] for i in np.random.default_rng(1).permutation(len(shapes))]
        compare(title, ff.Index(metric).add(shapes[200:]), shapes[:200])


def build() -> ff.Index:
    """100,000 outlines of 50 classes. Target: under 1 GB."""
    process = psutil.Process()
    index, seconds, before = ff.Index(METRIC), 0.0, process.memory_info().rss
    for seed in range(100):
        batch = ff.datasets.make_outlines(50, 20, seed=seed, variation=1 + seed % 2)
        started = time.process_time()
        index.add(batch, n_jobs=1)
        seconds += time.process_time() - started
    index.query(batch[:1])
    after = process.memory_info().rss
    print(f"built in {seconds:.0f} s: {(after - before) / 1e6:.0f} MB, of {after / 1e6:.0f} MB")
    return index


def synthetic() -> None:
    """Targets: recall 0.95, 30 times faster."""
    index = build()
    compare("synthetic outlines", index, ff.datasets.make_outlines(50, 1, seed=99, variation=1.5))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "outlines.index"
        index.save(path)
        del index
        started = time.process_time()
        ff.Index.load(path)
        seconds = time.process_time() - started
        print(f"the file has {path.stat().st_size / 1e6:.0f} MB and loads in {seconds:.1f} s")


def crowded() -> None:
    """Few classes, with thousands of shapes at nearly the same distance from a query."""
    for title, metric, make in (
        ("outlines of two classes", METRIC, ff.datasets.make_outlines),
        ("3D curves of two classes", ff.CurveMetric(closed=False), ff.datasets.make_space_curves),
    ):
        compare(title, ff.Index(metric).add(make(2, 5000)), make(2, 25, seed=99))


def surfaces() -> None:
    index = ff.Index(ff.SurfaceMetric()).add(ff.datasets.make_surfaces(4, 500, vertices=300))
    queries = index.metric.prepare(ff.datasets.make_surfaces(4, 10, vertices=300, seed=99))
    compare("prepared surfaces", index, queries)


if __name__ == "__main__":
    parts = {"synthetic": synthetic, "real": real, "crowded": crowded, "surfaces": surfaces}
    for part in sys.argv[1:] or parts:
        parts[part]()
