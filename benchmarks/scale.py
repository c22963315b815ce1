"""Matrices on disk and on Dask: python benchmarks/scale.py [kills|large]"""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from common import Curves

import flexform as ff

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


def kills() -> None:
    """Target: the same matrix, exactly."""
    import psutil
    from distributed import Client, LocalCluster

    data = outlines(2000)
    started = time.perf_counter()
    expected = METRIC.pairwise(data)
    print(f"2,000 outlines in memory: {time.perf_counter() - started:.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        METRIC.pairwise(data, store=Path(folder) / "whole")
        print(f"to a store: {time.perf_counter() - started:.1f} s")

        store = Path(folder) / "killed"
        writer = multiprocessing.Process(target=write_store, args=(store,))
        writer.start()
        moment = wait_for_some_tiles(store)
        writer.kill()
        writer.join()
        equal = np.array_equal(METRIC.pairwise(data, store=store), expected)
        print(f"process killed after {moment}; the resumed matrix is equal: {equal}")

        store = Path(folder) / "dask"
        with (
            LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster,
            Client(cluster) as client,
            ThreadPoolExecutor() as background,
        ):
            started = time.perf_counter()
            METRIC.pairwise(data, client=client)
            print(f"on two Dask workers: {time.perf_counter() - started:.1f} s")
            worker = psutil.Process(client.submit(lambda: psutil.Process().pid).result())
            job = background.submit(METRIC.pairwise, data, store=store, client=client)
            moment = wait_for_some_tiles(store)
            worker.kill()
            equal = np.array_equal(job.result(), expected)
        print(f"Dask worker killed after {moment}; the matrix is equal: {equal}")


def large() -> None:
    """Target: under 1 GB of memory. It needs 3.2 GB of temporary disk space."""
    data = outlines(20_000)
    with tempfile.TemporaryDirectory() as folder:
        started, cpu_started = time.perf_counter(), time.process_time()
        matrix = METRIC.pairwise(data, store=folder)
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        rows = np.random.default_rng(0).choice(len(data), 20)
        equal = np.array_equal(matrix[rows], METRIC.pairwise(data[rows], data))
    print(
        f"20,000 outlines: {matrix.nbytes / 1e9:.1f} GB in {seconds:.0f} s ({cpu_seconds:.0f} s of "
        f"CPU), peak memory {peak / 1e6:.0f} MB; 20 rows equal those made in memory: {equal}"
    )


if __name__ == "__main__":
    parts = {"large": large, "kills": kills}
    for part in sys.argv[1:] or parts:
        parts[part]()
