"""Matrices on disk and on Dask, and what a kill does to them."""

import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Curves
from benchmarks.harness.memory import MEGABYTE
from benchmarks.harness.timing import Stopwatch

METRIC = ff.CurveMetric(closed=True, samples=16, mirror=True)


def outlines(count: int) -> Curves:
    return ff.datasets.make_outlines(20, count // 20, points=64)


def write_store(store: Path) -> None:
    METRIC.pairwise(outlines(2000), store=store)


def wait_for_some_tiles(store: Path) -> str:
    marks = store / "tiles.bin"
    while not (marks.exists() and any(done := marks.read_bytes())):
        if (store / "distances.npy").exists():
            raise SystemExit("the matrix was finished before anything could be killed")
        time.sleep(0.02)
    return f"{sum(done)} of {len(done)} tiles"


@part
def large(shapes: int = 20_000) -> Results:
    """It needs 3.2 GB of temporary disk space. The peak is the process's, so this part is first."""
    data = outlines(shapes)
    with tempfile.TemporaryDirectory() as folder:
        with Stopwatch() as taken:
            matrix = METRIC.pairwise(data, store=folder)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / MEGABYTE
        rows = np.random.default_rng(0).choice(len(data), 20)
        equal = np.array_equal(matrix[rows], METRIC.pairwise(data[rows], data))
    header = ["Outlines", "GB written", "Seconds", "Processor seconds", "Peak memory, MB"]
    yield Table([*header, "20 rows as made in memory"], numbers=significant)
    yield [len(data), matrix.nbytes / 1e9, taken.wall, taken.processor, peak, equal]
    yield Target("Peak memory, MB", peak, "at most", 1000)


@part
def kills() -> Results:
    import psutil
    from distributed import Client, LocalCluster

    data = outlines(2000)
    yield Table(["2,000 outlines", "Seconds", "Exactly the matrix made in memory"])
    with Stopwatch() as taken:
        expected = METRIC.pairwise(data)
    yield ["In memory", taken.wall, None]
    with tempfile.TemporaryDirectory() as folder:
        with Stopwatch() as taken:
            matrix = METRIC.pairwise(data, store=Path(folder, "whole"))
        yield ["To a store", taken.wall, np.array_equal(matrix, expected)]

        store = Path(folder, "killed")
        writer = multiprocessing.Process(target=write_store, args=(store,))
        writer.start()
        moment = wait_for_some_tiles(store)
        writer.kill()
        writer.join()
        matrix = METRIC.pairwise(data, store=store)
        yield [f"Killed after {moment}, and resumed", None, np.array_equal(matrix, expected)]

        store = Path(folder, "dask")
        with (
            LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster,
            Client(cluster) as client,
            ThreadPoolExecutor() as background,
        ):
            with Stopwatch() as taken:
                matrix = METRIC.pairwise(data, client=client)
            yield ["On two Dask workers", taken.wall, np.array_equal(matrix, expected)]
            worker = psutil.Process(client.submit(lambda: psutil.Process().pid).result())
            job = background.submit(METRIC.pairwise, data, store=store, client=client)
            moment = wait_for_some_tiles(store)
            worker.kill()
            yield [f"A worker killed after {moment}", None, np.array_equal(job.result(), expected)]
