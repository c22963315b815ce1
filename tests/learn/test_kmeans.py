import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

import flexform as ff


@pytest.mark.parametrize(
    ("make", "metric"),
    [
        ("make_outlines", ff.CurveMetric(closed=True, samples=32, mirror=True)),
        ("make_outlines", ff.CurveMetric.paper(closed=True, samples=32, window=6)),
        ("make_outlines", ff.CurveMetric.srv(closed=True, samples=32)),
        ("make_open_curves", ff.CurveMetric(closed=False, samples=32, keep_size=True)),
        ("make_space_curves", ff.CurveMetric(closed=False, samples=32)),
    ],
)
def test_finds_the_classes_and_reports_its_own_objective(make, metric):
    data = getattr(ff.datasets, make)(n_classes=3, per_class=5, variation=0.5)
    model = ff.KMeans(metric, 3).fit(data)
    assert model.converged_
    assert adjusted_rand_score(data.labels, model.labels_) == 1
    assert np.array_equal(model.predict(data), model.labels_)
    centres = [model.cluster_centers_[label] for label in model.labels_]
    lengths = map(metric.geodesic_metric().distance, centres, data)
    assert model.inertia_ == pytest.approx(sum(length**2 for length in lengths))
    assert model.score(data) == pytest.approx(-model.inertia_)


def test_one_cluster_is_the_mean_and_beats_every_member(metric, outlines):
    members = outlines[:6]
    model = ff.KMeans(metric, 1).fit(members)
    assert model.inertia_ / 6 == pytest.approx(metric.mean(members).variance, rel=0.05)
    assert model.inertia_ < (replace(metric, detail=0).pairwise(members) ** 2).sum(axis=1).min()


def test_empty_clusters_are_filled(metric, outlines):
    model = ff.KMeans(metric, 4, init=outlines[[0, 0, 0, 0]]).fit(outlines)
    assert len(set(model.labels_)) == 4
    assert model.inertia_ < 0.7 * ff.KMeans(metric, 1).fit(outlines).inertia_


def test_more_iterations_never_give_a_worse_result(metric, outlines):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        models = [ff.KMeans(metric, 3, init=outlines[:3], max_iter=n, tol=0) for n in range(1, 8)]
        inertias = [model.fit(outlines).inertia_ for model in models]
    assert inertias == sorted(inertias, reverse=True)
    assert inertias[-1] < inertias[0]


def test_threads_do_not_change_the_result(metric, outlines):
    one, two = (ff.KMeans(metric, 5, n_jobs=n).fit(outlines) for n in (1, 2))
    assert np.array_equal(one.cluster_centers_, two.cluster_centers_)


def test_trouble_is_reported(metric, outlines):
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert not ff.KMeans(metric, 3, init=outlines[:3], max_iter=1).fit(outlines).converged_
    with pytest.warns(ConvergenceWarning, match="distinct clusters"):
        ff.KMeans(metric, 4).fit(outlines[[0, 0, 0, 0, 0]])
    with pytest.raises(ValueError, match="init has 2 shapes"):
        ff.KMeans(metric, 3, init=outlines[:2]).fit(outlines)


@pytest.mark.real_data
def test_kimia99(data_dir):
    data = ff.read_curves(data_dir / "curves" / "kimia99.npz")
    labels = ff.KMeans(ff.CurveMetric(closed=True, mirror=True), 9).fit_predict(data)
    assert adjusted_rand_score(data.labels, labels) >= 0.95
