import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn import decomposition

import flexform as ff


def ellipse(width):
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    return np.column_stack([width * np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize(
    ("make", "metric"),
    [
        ("make_outlines", ff.CurveMetric(closed=True, samples=40)),
        ("make_outlines", ff.CurveMetric(closed=True, samples=40, keep_size=True)),
        ("make_outlines", ff.CurveMetric.paper(closed=True, samples=40, window=6)),
        ("make_space_curves", ff.CurveMetric(closed=False, samples=40)),
    ],
)
def test_all_components_rebuild_the_shapes_as_matched_to_the_mean(make, metric):
    data = getattr(ff.datasets, make)(n_classes=1, per_class=8)
    pca = ff.PCA(metric, space="tangent")
    rebuilt = pca.inverse_transform(pca.fit_transform(data))
    assert rebuilt == pytest.approx(np.array(metric.mean(data).aligned), abs=1e-8)
    pca, space = ff.PCA(metric), ff.ShapeSpace(metric)
    aligned = space.fit(data).inverse_transform(space.transform(data))
    assert pca.inverse_transform(pca.fit_transform(data)) == pytest.approx(aligned, abs=1e-8)


def test_equals_scikit_learn_on_the_tangent_vectors(metric, outlines):
    pca = ff.PCA(metric, 5, space="tangent").fit(outlines[::2])
    theirs = decomposition.PCA(5, svd_solver="full").fit(metric.log(pca.mean_, outlines[::2]))
    assert pca.explained_variance_ == pytest.approx(theirs.explained_variance_)
    assert pca.explained_variance_ratio_ == pytest.approx(theirs.explained_variance_ratio_)
    new = outlines[1::2]
    assert pca.transform(new) == pytest.approx(theirs.transform(metric.log(pca.mean_, new)))


def test_the_first_mode_is_the_one_thing_that_varies():
    widths = np.linspace(1.5, 3, 12)
    pca = ff.PCA(ff.CurveMetric(closed=True), 3)
    scores = pca.fit_transform([ellipse(width) for width in widths])
    assert pca.explained_variance_ratio_[0] > 0.8
    assert abs(spearmanr(scores[:, 0], widths).statistic) > 0.99
    modes = pca.modes([-1, 0, 1])
    assert modes.shape == (3, 3, 100, 2)
    spreads = np.linalg.svd(modes[0] - modes[0].mean(axis=1, keepdims=True), compute_uv=False)
    expected = widths.mean() + widths.std(ddof=1) * np.array([-1, 0, 1])
    assert np.sort(spreads[:, 0] / spreads[:, 1]) == pytest.approx(expected, rel=0.2)


def test_a_fraction_keeps_just_enough_components(metric, outlines):
    ratios = ff.PCA(metric, 0.9).fit(outlines).explained_variance_ratio_
    assert ratios[:-1].sum() < 0.9 <= ratios.sum()


def test_copies_have_no_variance(metric, outlines):
    pca = ff.PCA(metric, 0.5).fit(outlines[[0, 0]])
    assert pca.explained_variance_ == pytest.approx([0])
    assert np.isfinite(pca.explained_variance_ratio_).all()


def test_bad_input_is_explained(metric, outlines):
    with pytest.raises(ValueError, match="at least 2 shapes"):
        ff.PCA(metric).fit(outlines[:1])
    with pytest.raises(ValueError, match="need 2 columns"):
        ff.PCA(metric, 2).fit(outlines).inverse_transform([[1, 2, 3]])
