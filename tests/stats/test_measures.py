"""Disparity, repeatability, asymmetry and canonical variates, with known answers planted."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import flexform as ff
from flexform import stats

ANGLES = np.linspace(0, 2 * np.pi, 160, endpoint=False)


def leaf(width, lean, rng):
    """Symmetric about x = 0, but for its lean."""
    y = np.cos(ANGLES)
    x = width * np.sin(ANGLES) * (1 - 0.5 * y) + lean * y**2
    return np.column_stack([x, 2 * y]) + 1e-4 * rng.normal(size=(160, 2))


def test_disparity_is_the_variance_left_by_the_covariates(rng):
    labels, size = np.repeat(["a", "b", "c"], 60), rng.normal(size=180)
    noise = rng.normal(size=(180, 8)) * np.repeat([1, 1, 2], 60)[:, None]
    plain = stats.disparity(noise, labels)
    assert plain.variances["c"] == pytest.approx(noise[120:].var(axis=0, ddof=1).sum())
    assert (plain.pairs.p_holm < 0.01).tolist() == [False, True, True]
    rows, table = noise + 3 * size[:, None], {"size": size}
    adjusted = stats.disparity(rows, labels, covariates="size", table=table)
    assert adjusted.variances.to_numpy() == pytest.approx([8, 8, 32], rel=0.2)
    assert adjusted.pairs.ratio[1] == pytest.approx(4, rel=0.25)


def test_repeatability_recovers_the_variances_from_unequal_repeats(rng):
    who = np.repeat(np.arange(300), rng.integers(1, 5, 300))
    rows = 2 * rng.normal(size=(300, 10))[who] + rng.normal(size=(len(who), 10))
    found = stats.repeatability(rows, who)
    assert (found.among, found.error) == pytest.approx((40, 10), rel=0.07)
    assert found.repeatability == pytest.approx(0.8, abs=0.02)
    slip = np.flatnonzero(np.diff(who) == 0)[7]
    rows[slip] += 9
    assert stats.repeatability(rows, who).errors.index[0] == who[slip]


@pytest.mark.parametrize("shared_lean", [0, 0.1])
def test_the_asymmetry_of_shapes_about_their_own_axis(shared_lean, rng):
    widths, leans = rng.uniform(0.98, 1.02, 14), 0.03 * rng.normal(size=14)  # width scales a lean
    leans -= leans.mean()
    who = np.repeat(np.arange(14), 2)
    shapes = [leaf(widths[i], shared_lean + leans[i], rng) for i in who]
    found = stats.asymmetry(shapes, who, metric=ff.CurveMetric(closed=True, mirror=True))
    assert (found.anova.p["directional"] < 0.01) == bool(shared_lean)
    assert found.anova.p["fluctuating"] == 0.001
    assert np.corrcoef(found.fluctuating, np.abs(leans))[0, 1] > 0.95
    assert len(found.sides) == 2
    assert len(found.symmetric) == 14


@pytest.mark.parametrize("wider", [0, 0.08])
def test_the_asymmetry_of_lefts_and_rights(wider, metric, rng):
    widths, gaps = rng.uniform(0.8, 1.2, 12), 0.02 * rng.normal(size=12)
    lefts = [leaf(width, 0.6, rng) for width in widths]
    rights = [leaf(width + wider, 0.6, rng) for width in widths + gaps - gaps.mean()]
    who, sides = [*range(12)] * 2, ["left"] * 12 + ["right"] * 12
    found = stats.asymmetry([*lefts, *(r * [-1, 1] for r in rights)], who, sides, metric)
    assert (found.anova.p["directional"] < 0.01) == bool(wider)
    with pytest.raises(ValueError, match="reflect=False"):
        stats.asymmetry(lefts + rights, who, sides, metric)
    flipped = stats.asymmetry(lefts + rights, who, sides, metric, reflect=False)
    assert flipped.directional == pytest.approx(found.directional, abs=1e-6)


def test_canonical_variates_are_those_of_lda_when_specimens_abound(rng):
    labels = np.repeat([0, 1, 2], 700)
    rows = (rng.normal(size=(2100, 4)) + rng.normal(size=(3, 4))[labels]) @ (np.eye(4) + np.tri(4))
    found, lda = stats.canonical_variates(rows, labels), LinearDiscriminantAnalysis()
    expected = lda.fit_transform(rows, labels)
    for scores in (found.scores, found.fitted_scores):
        assert min(abs(np.corrcoef(scores[:, i], expected[:, i])[0, 1]) for i in (0, 1)) > 0.98
    assert found.accuracy == pytest.approx(lda.score(rows, labels), abs=0.02)
    assert np.trace(found.confusion) == round(found.accuracy * 2100)


def test_held_out_scores_do_not_separate_random_classes(rng):
    labels = np.repeat(["a", "b", "c"], 20)
    found = stats.canonical_variates(rng.normal(size=(60, 200)), labels)
    assert stats.linear_model("k", found.fitted_scores, {"k": labels}).r2 > 0.7
    assert stats.linear_model("k", found.scores, {"k": labels}).r2 < 0.15
    assert found.accuracy < 0.5


def test_strata_are_held_out_together(rng):
    plant = np.repeat(np.arange(20), 5)
    rows = rng.normal(size=(20, 60))[plant] + 0.5 * rng.normal(size=(100, 60))
    assert stats.canonical_variates(rows, plant % 2).accuracy > 0.9
    assert stats.canonical_variates(rows, plant % 2, strata=plant).accuracy < 0.75


def test_bad_groups_are_refused(rows, fish):
    lonely = ["x", *fish.stock[1:]]
    for call, message in [
        (lambda: stats.disparity(rows, lonely), "x has fewer than 3"),
        (lambda: stats.disparity(rows), "no column 'label'"),
        (lambda: stats.canonical_variates(rows, lonely), "x has one specimen"),
        (lambda: stats.canonical_variates(rows, fish.stock, strata=fish.stock), "only one group"),
        (lambda: stats.repeatability(rows, range(40)), "one that was repeated"),
        (lambda: stats.asymmetry(rows, fish.pen, fish.stock), "two sides"),
        (lambda: stats.asymmetry(rows, fish.pen, fish.diet), "p1 has no side rich"),
        (lambda: stats.asymmetry(rows), "give a metric"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
