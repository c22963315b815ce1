"""Clusters depend on the shapes and their weights, and not on their order."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import flexform as ff

METRIC = ff.CurveMetric(closed=True, samples=16)


class Radii(ff.BaseMetric):
    """It has no descriptors to sort by."""

    def distance(self, a, b):
        return np.abs(np.std(a, axis=0) - np.std(b, axis=0)).sum()


@pytest.fixture(scope="module")
def continuum():
    """One class, which has many local optima as clusters."""
    return ff.datasets.make_outlines(1, 300, points=32, variation=2)


@pytest.mark.parametrize(
    ("model", "count"),
    [
        (ff.KMeans(METRIC, 9), 300),
        (ff.KMeans(METRIC, 20), 120),
        (ff.KMedoids(METRIC, 20, n_init=1), 120),
        (ff.KMedoids(METRIC, 9, max_samples=50), 300),
        (ff.KMedoids(Radii(), 5, max_samples=20), 100),
    ],
)
def test_order_does_not_matter(continuum, rng, model, count):
    shapes, order = continuum[:count], rng.permutation(count)
    labels, inertia = model.fit_predict(shapes), model.inertia_
    assert adjusted_rand_score(labels[order], model.fit_predict(shapes[order])) == 1
    assert model.inertia_ == pytest.approx(inertia, rel=1e-12)


@pytest.mark.parametrize("max_samples", [None, 60])
def test_the_order_of_a_matrix_does_not_matter(rng, max_samples):
    points, order = rng.normal(size=(200, 4)), rng.permutation(200)
    model = ff.KMedoids("precomputed", 15, n_init=1, max_samples=max_samples)
    medoids = model.fit(cdist(points, points)).medoid_indices_
    shuffled = model.fit(cdist(points[order], points[order])).medoid_indices_
    assert set(order[shuffled]) == set(medoids)


@pytest.mark.parametrize("kind", [ff.KMeans, ff.KMedoids])
def test_a_weight_counts_as_so_many_copies(kind, metric, outlines, rng):
    weights = np.tile([0, 1, 5, 1, 2, 0], 4)
    weighted = kind(metric, 4).fit(outlines, sample_weight=weights)
    repeated = kind(metric, 4).fit(outlines[np.repeat(np.arange(24), weights)])
    assert np.array_equal(weighted.labels_, repeated.predict(outlines))
    assert weighted.inertia_ == pytest.approx(repeated.inertia_, rel=0.02)
    assert weighted.inertia_ < -0.9 * kind(metric, 4).fit(outlines).score(outlines, None, weights)


def test_a_sample_cannot_miss_a_heavy_shape(continuum):
    weights = np.ones(300)
    weights[123] = 1e4
    model = ff.KMedoids(METRIC, 2, max_samples=10).fit(continuum, sample_weight=weights)
    assert 123 in model.medoid_indices_


@pytest.mark.parametrize("kind", [ff.KMeans, ff.KMedoids])
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 1], "3 shapes"),
        ([1, -1, 1], "not negative"),
        ([1, np.nan, 1], "finite"),
        ([0, 0, 0], "not zero"),
        ([0, 0, 1], "only 1 shapes have any weight"),
    ],
)
def test_bad_weights_are_explained(kind, metric, outlines, weights, message):
    with pytest.raises(ValueError, match=message):
        kind(metric, 2).fit(outlines[:3], sample_weight=weights)


@pytest.mark.real_data
def test_the_cells_in_two_orders(data_dir, rng):
    cells = ff.read_curves(data_dir / "curves" / "osteosarcoma_cells.npz")
    model, order = ff.KMeans(ff.CurveMetric(closed=True), 6), rng.permutation(len(cells))
    assert (
        adjusted_rand_score(model.fit_predict(cells)[order], model.fit_predict(cells[order])) == 1
    )
