import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

import flexform as ff
from flexform.search import reranking as module


def gain(points, labels):
    distances = cdist(points, points)
    before, after = (ff.retrieval_scores(d, labels).map for d in (distances, ff.rerank(distances)))
    return after - before


def test_recovers_much_of_what_strong_deformation_costs(metric):
    data = ff.datasets.make_outlines(n_classes=12, per_class=10, variation=3)
    distances = metric.pairwise(data)
    before = ff.retrieval_scores(distances, data.labels).map
    after = ff.retrieval_scores(ff.rerank(distances), data.labels).map
    assert 1 - after < 0.75 * (1 - before)


@pytest.mark.parametrize(("classes", "size"), [(30, 2), (12, 4), (3, 4), (8, 10), (3, 60)])
def test_helps_whatever_the_class_size(classes, size):
    options = {"n_features": 8, "centers": classes, "cluster_std": 4}
    gains = [gain(*make_blobs(classes * size, random_state=seed, **options)) for seed in range(6)]
    assert np.mean(gains) > 0


def test_separate_classes_stay_separate():
    points, labels = make_blobs([2, 3, 10, 50], n_features=8, cluster_std=0.3, random_state=0)
    assert ff.retrieval_scores(ff.rerank(cdist(points, points)), labels).map == pytest.approx(1)


@pytest.mark.parametrize("size", [2, 5, 12])
def test_reads_the_size_of_clear_groups(size):
    points, _ = make_blobs(10 * size, n_features=8, centers=10, random_state=0)
    assert module._group_size(cdist(points, points)) == size - 1


def test_the_sparse_walks_approach_the_exact_inverse(rng, monkeypatch):
    points = rng.normal(size=(50, 3))
    graph = module._graph([(slice(0, 50), cdist(points, points))], 6)
    exact = np.linalg.inv(np.eye(50) - module._DAMPING * graph.toarray())
    exact /= np.linalg.norm(exact, axis=1, keepdims=True)
    assert module._diffuse(graph).toarray() == pytest.approx(exact, abs=0.03)
    monkeypatch.setattr(module, "_NEGLIGIBLE", 1e-12)
    assert module._diffuse(graph).toarray() == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 5, 30, 600])
@pytest.mark.parametrize("values", [1, 2, 6, 1000])
def test_the_result_is_distance_like_and_ignores_order_and_units(rng, count, values):
    points = rng.integers(values, size=(count, 2))  # Few values give ties and copies.
    distances, order = cdist(points, points), rng.permutation(count)
    distances.flags.writeable = False
    result = ff.rerank(distances)
    assert np.array_equal(result, result.T)
    assert np.array_equal(result > 0, distances > 0)
    assert np.isfinite(result).all()
    if count <= 30:
        shuffled = ff.rerank(distances[np.ix_(order, order)] / 1024)
        assert np.allclose(shuffled * 1024, result[np.ix_(order, order)])


def test_an_asymmetric_matrix_is_averaged(rng):
    distances = rng.random((20, 20))
    assert np.array_equal(ff.rerank(distances, 99), ff.rerank((distances + distances.T) / 2, 18))


@pytest.mark.parametrize("value", [np.nan, np.inf, -1])
def test_bad_input_is_explained(value):
    with pytest.raises(ValueError, match="row 0, column 1"):
        ff.rerank([[0, value], [1, 0]])
    with pytest.raises(ValueError, match="square"):
        ff.rerank(np.ones((2, 3)))
