"""The numbers of R and its package vegan, which data/make.R wrote."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from flexform import stats

EXACT = {"rel": 1e-10, "nan_ok": True}


def assert_same(ours, theirs, formula):
    assert ours.df.tolist() == theirs.df.tolist()
    for column in ("ss", "r2", "f"):
        assert ours[column].to_numpy() == pytest.approx(theirs[column].to_numpy(), **EXACT)
    # adonis2 permutes the raw specimens freely, which is our test only for a first, plain term.
    if "/" not in formula:
        p = theirs.p.iloc[0]
        assert ours.p.iloc[0] == pytest.approx(p, abs=0.002 + 4 * np.sqrt(p * (1 - p) / 1999))


def test_linear_model_gives_the_table_of_adonis2(adonis2, rows, fish):
    for formula, theirs in adonis2[adonis2.distance == "euclidean"].groupby("formula"):
        model = stats.linear_model(formula.replace("^", "**"), rows, fish, permutations=1999)
        assert_same(model.anova, theirs, formula)


def test_permanova_does_too_for_distances_that_are_not_euclidean(adonis2, rows, fish):
    matrix = squareform(pdist(rows, "cityblock"))
    for formula, theirs in adonis2[adonis2.distance == "manhattan"].groupby("formula"):
        ours = stats.permanova(matrix, formula.replace("^", "**"), fish, permutations=1999)
        assert_same(ours, theirs, formula)


def test_more_coordinates_than_specimens_change_nothing(rows, fish, rng):
    turned = rows @ np.linalg.qr(rng.normal(size=(90, 6)))[0].T
    tables = [stats.linear_model("length + stock", y, fish, strata="site") for y in (rows, turned)]
    numbers = [model.anova[["ss", "f", "p", "level_f"]].to_numpy(float) for model in tables]
    assert numbers[0] == pytest.approx(numbers[1], **EXACT)


def test_adjusted_r2(from_r, rows, fish):
    model = stats.linear_model("length + stock", rows, fish)
    assert model.r2_adjusted == pytest.approx(from_r["adjusted_r2"], **EXACT)
    assert model.anova.r2_adjusted.iloc[:2].sum() == pytest.approx(model.r2_adjusted)


@pytest.mark.parametrize(
    ("formula", "strata"), [("diet / pen", None), ("diet + pen", None), ("diet", "pen")]
)
def test_a_term_is_tested_against_the_units_nested_in_it(from_r, rows, fish, formula, strata):
    diet = stats.linear_model(formula, rows, fish, strata=strata).anova.loc["diet"]
    assert diet.level_f == pytest.approx(from_r["diet_over_pens_f"], **EXACT)
    assert diet.level_df == 8


def test_disparity_has_the_f_of_betadisper(from_r, rows, fish):
    assert stats.disparity(rows, fish.stock).f == pytest.approx(from_r["disparity_f"], **EXACT)


def test_asymmetry_has_the_ratios_of_a_two_way_anova(from_r, rows, fish):
    f = stats.asymmetry(rows, fish.pen, fish.fin).anova.f
    for term in ("individual", "directional", "fluctuating"):
        assert f[term] == pytest.approx(from_r[f"{term}_f"], **EXACT)
