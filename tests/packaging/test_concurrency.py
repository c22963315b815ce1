"""The compiled core after a fork, and under several Python threads."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import flexform as ff


@pytest.fixture(scope="module")
def job():
    """A call that uses the core's threads in every area, on objects that all callers share."""
    curve_metric, surface_metric = ff.CurveMetric(closed=True), ff.SurfaceMetric()
    curves = curve_metric.prepare(ff.datasets.make_outlines(n_classes=2, per_class=6))
    meshes = ff.datasets.make_surfaces(n_classes=2, per_class=1, vertices=300)

    def run():
        return [
            curve_metric.pairwise(curves, n_jobs=2),
            np.asarray(curve_metric.mean(curves[:6], n_jobs=2).shape),
            surface_metric.pairwise(meshes, n_jobs=2),
            ff.sparse_codes(meshes[0], n_jobs=2).objectives,
        ]

    return run


def test_python_threads_get_the_same_results(job):
    with ThreadPoolExecutor(6) as pool:
        futures = [pool.submit(job) for _ in range(12)]
    expected = job()
    for future in futures:
        np.testing.assert_equal(future.result(), expected)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_gets_the_same_results(job):
    expected = job()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_equal(job(), expected), daemon=True
    )
    child.start()
    child.join(timeout=60)
    child.kill()
    assert child.exitcode == 0
