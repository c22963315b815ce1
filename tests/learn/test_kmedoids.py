import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

import flexform as ff


@pytest.mark.parametrize("k", [1, 2, 4, 14])
@pytest.mark.parametrize("asymmetry", [0, 1])
def test_small_problems_are_solved_exactly(rng, k, asymmetry):
    points = rng.normal(size=(14, 2))
    distances = cdist(points, points) * (1 + asymmetry * rng.random((14, 14)))
    costs = (distances[:, m].min(axis=1).sum() for m in itertools.combinations(range(14), k))
    model = ff.KMedoids("precomputed", k).fit(distances)
    assert model.inertia_ == pytest.approx(min(costs))
    assert np.array_equal(model.predict(distances), model.labels_)


def test_no_single_swap_improves_the_result(rng):
    points = rng.normal(size=(70, 3))
    distances = cdist(points, points)
    model = ff.KMedoids("precomputed", 5, n_init=1).fit(distances)
    for leaver, candidate in itertools.product(range(5), range(70)):
        medoids = [*np.delete(model.medoid_indices_, leaver), candidate]
        assert distances[:, medoids].min(axis=1).sum() >= model.inertia_ - 1e-9


@pytest.mark.parametrize("max_samples", [None, 16])
def test_finds_the_classes(metric, outlines, max_samples):
    model = ff.KMedoids(metric, 4, max_samples=max_samples).fit(outlines)
    assert adjusted_rand_score(outlines.labels, model.labels_) == 1
    distances = metric.pairwise(outlines)[:, model.medoid_indices_]
    assert np.array_equal(model.transform(outlines), distances)
    assert model.score(outlines) == pytest.approx(-model.inertia_)


def test_surfaces(meshes):
    labels = ff.KMedoids(ff.SurfaceMetric(), 2).fit_predict(meshes)
    assert adjusted_rand_score(meshes.labels, labels) == 1


def test_trouble_is_reported(metric, outlines, rng):
    with pytest.warns(ConvergenceWarning, match="only 2 distinct"):
        ff.KMedoids(metric, 3).fit(outlines[[0, 0, 0, 9, 9]])
    points = rng.normal(size=(60, 2))
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = ff.KMedoids("precomputed", 6, max_iter=1).fit(cdist(points, points))
    assert not model.converged_
    with pytest.raises(ValueError, match="a column for each of the 60"):
        model.fit(points**2)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_on_a_precomputed_matrix():
    results = check_estimator(ff.KMedoids("precomputed", 3), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    # This one passes 50 x 2 features as distances, which check_nonsquare_error says to refuse.
    assert failed <= {"check_clustering"}
    assert len(results) > 40


def test_weights_are_solved_exactly(rng):
    points, weights = rng.normal(size=(14, 2)), rng.integers(1, 9, 14)
    distances = cdist(points, points)
    costs = (weights @ distances[:, m].min(axis=1) for m in itertools.combinations(range(14), 3))
    model = ff.KMedoids("precomputed", 3).fit(distances, sample_weight=weights)
    assert model.inertia_ == pytest.approx(min(costs))
    assert model.score(distances, sample_weight=weights) == -model.inertia_
