"""An index that threads share stays whole."""

import copy
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import flexform as ff

METRIC = ff.CurveMetric(closed=True, samples=16)


@pytest.fixture(scope="module")
def shapes():
    return METRIC.prepare(ff.datasets.make_outlines(1, 1400, points=24))


@pytest.fixture
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("frequent_switches")
def test_adding_while_others_add_query_and_save(shapes, tmp_path):
    index = ff.Index(METRIC).add(shapes[:1100])

    def add(positions):
        for i in positions:
            index.add([shapes[i]], [str(i)], n_jobs=1)

    def query():
        assert index.query(shapes[5:6], k=1, shortlist=1, n_jobs=1)[1] == 5

    def save():
        index.save(tmp_path / "shared.index")
        assert len(ff.Index.load(tmp_path / "shared.index")) >= 1100

    def repeat(action):
        while not all(adder.done() for adder in adders):
            action()

    with ThreadPoolExecutor(4) as pool:
        adders = [pool.submit(add, range(first, 1400, 2)) for first in (1100, 1101)]
        for task in [*adders, *(pool.submit(repeat, action) for action in (query, save))]:
            task.result()
    save()
    for whole in (index, ff.Index.load(tmp_path / "shared.index")):
        positions = whole.query(shapes[1100:], k=1, shortlist=1)[1][:, 0]
        assert [int(whole.names[p]) for p in positions] == list(range(1100, 1400))


def test_an_inconsistent_index_is_never_saved(shapes, tmp_path):
    index = ff.Index(METRIC).add(shapes[:3])
    index.save(path := tmp_path / "good.index")
    index.names.pop()
    with pytest.raises(ValueError, match="cannot save the index"):
        index.save(path)
    assert len(ff.Index.load(path)) == 3


def test_a_copy_grows_on_its_own(shapes):
    index = ff.Index(METRIC).add(shapes[:1100]).add(shapes[1100:1101])
    twin = copy.copy(index).add(shapes[1200:1201])
    index.add(shapes[1300:1301])
    for grown, added in ((twin, 1200), (index, 1300)):
        assert grown.query([shapes[added]], k=1, shortlist=1)[1] == 1101
        assert np.array_equal(grown[-1], shapes[added])
