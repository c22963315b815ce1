import numpy as np
import pytest

import flexform as ff
from flexform.pairwise import store as _store


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    folder = str(tmp_path_factory.mktemp("dask"))
    with (
        distributed.LocalCluster(n_workers=2, local_directory=folder, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_dask_gives_the_same_matrix(metric, outlines, client):
    rows, columns = outlines[:9], outlines[9:]
    assert np.array_equal(
        metric.pairwise(rows, columns, client=client), metric.pairwise(rows, columns)
    )


def test_dask_survives_a_killed_worker(metric, outlines, client, tmp_path, monkeypatch):
    import psutil

    workers = {child.pid: child for child in psutil.Process().children(recursive=True)}
    victim = workers[client.submit(lambda: psutil.Process().pid).result()]
    mark_done, done = _store.TileStore.mark_done, []

    def kill_early(store, number):
        mark_done(store, number)
        done.append(number)
        if len(done) == 3:
            victim.kill()

    monkeypatch.setattr(_store.TileStore, "mark_done", kill_early)
    matrix = metric.pairwise(outlines, store=tmp_path, client=client)
    assert np.array_equal(matrix, metric.pairwise(outlines))
    assert sorted(done) == list(range(21))


def test_dask_with_a_metric_of_ones_own(outlines, client):
    class Widths(ff.BaseMetric):
        def distance(self, a, b):
            return abs(np.ptp(a[:, 0]) - np.ptp(b[:, 0]))

    assert np.array_equal(Widths().pairwise(outlines, client=client), Widths().pairwise(outlines))
