import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import flexform as ff

NAMES = ["KMeans", "KMedoids", "PCA", "KNeighborsClassifier"]


@pytest.fixture(params=NAMES)
def model(request, metric):
    return getattr(ff, request.param)(metric, 4)


def output(model, shapes):
    return model.transform(shapes) if hasattr(model, "transform") else model.kneighbors(shapes)[0]


def test_scikit_learns_checks_on_parameters(model):
    name = type(model).__name__
    estimator_checks.check_no_attributes_set_in_init(name, model)
    estimator_checks.check_get_params_invariance(name, model)
    estimator_checks.check_mixin_order(name, model)
    estimator_checks.check_valid_tag_types(name, model)


def test_every_form_of_input_gives_the_same_fit(model, metric):
    data = ff.datasets.make_outlines(n_classes=4, per_class=3, points=60)
    expected = output(clone(model).fit(data, data.labels), data)
    ragged = np.empty(len(data), dtype=object)
    ragged[:] = data.shapes
    for shapes in (data.shapes, np.array(data.shapes), ragged, metric.prepare(data)):
        assert np.array_equal(output(clone(model).fit(shapes, data.labels), shapes), expected)
    assert np.array_equal(output(model.fit(iter(data), data.labels), iter(data)), expected)


def test_pickle_keeps_the_fit_and_clone_drops_it(model, outlines):
    model.fit(outlines, outlines.labels)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(output(copy, outlines), output(model, outlines))
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        output(clone(model), outlines)


def test_setting_a_metrics_parameter_replaces_the_metric(model, metric):
    model.set_params(metric__samples=16, metric__mirror=True, n_jobs=1)
    assert model.metric == replace(metric, samples=16, mirror=True)
    assert (model.get_params()["metric__samples"], model.n_jobs, metric.samples) == (16, 1, 32)
    model.set_params(metric__samples=20, metric=ff.CurveMetric(closed=False))
    assert model.metric == ff.CurveMetric(closed=False, samples=20)
    with pytest.raises(ValueError, match="metric__sample'"):
        model.set_params(metric__sample=16)


@pytest.mark.parametrize("name", NAMES[:3])
def test_transformers_feed_a_pipeline(name, metric, outlines):
    steps = getattr(ff, name)(metric, 4), StandardScaler(), LogisticRegression()
    assert cross_val_score(make_pipeline(*steps), outlines, outlines.labels, cv=2).mean() > 0.9


def test_grid_search_over_the_metric(metric, outlines):
    pipeline = make_pipeline(ff.KNeighborsClassifier(metric))
    grid = {"kneighborsclassifier__metric__samples": [24, 40]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(outlines, outlines.labels)
    assert search.best_estimator_[0].metric == replace(metric, samples=24)
    assert search.best_score_ == 1


def test_scores_can_be_a_data_frame(metric, outlines):
    frame = ff.PCA(metric, 2).set_output(transform="pandas").fit_transform(outlines.shapes)
    assert list(frame.columns) == ["pca0", "pca1"]


def test_bad_input_is_explained(model, outlines):
    broken = replace(outlines, shapes=[*outlines[:-1], np.full((9, 2), np.nan)])
    with pytest.raises(ff.ShapeError, match=outlines.names[-1]):
        model.fit(broken, outlines.labels)
    with pytest.raises(ValueError, match="is 4, but the number of shapes is only 3"):
        model.fit(outlines[:3], outlines.labels[:3])
    with pytest.raises(TypeError, match="metric must be"):
        model.set_params(metric="euclidean").fit(outlines, outlines.labels)


@pytest.mark.parametrize("name", ["KMeans", "PCA"])
def test_a_metric_without_means_cannot_average(name, outlines):
    class Width(ff.BaseMetric):
        def distance(self, a, b):
            return abs(np.ptp(a) - np.ptp(b))

    with pytest.raises(TypeError, match="cannot average"):
        getattr(ff, name)(Width(), 2).fit(outlines)
