import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

import flexform as ff
from flexform import stats


def egg(width, point=0.0):
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    x = np.cos(angles)
    return np.column_stack([2 * x, width * np.sin(angles) * (1 + (0.3 + point) * x)])


@pytest.fixture(scope="module")
def eggs():
    """Larger eggs are wider, and one species is both larger and more pointed."""
    rng = np.random.default_rng(0)
    pointed = np.arange(30) % 2
    size = rng.uniform(0, 1, 30) + 0.5 * pointed
    noise = 0.004 * rng.normal(size=(30, 2))
    shapes = [
        egg(1 + 0.2 * s + a, 0.08 * p + b)
        for s, p, (a, b) in zip(size, pointed, noise, strict=True)
    ]
    names = [f"egg{i}" for i in range(30)]
    table = pd.DataFrame({"size": size, "species": np.where(pointed, "auk", "owl")}, names)
    return ff.Collection(shapes, names, closed=True), table


def test_planted_effects_are_found_and_drawn(eggs, metric):
    model = stats.linear_model("size * species", *eggs, metric)
    assert model.anova.p[["size", "species"]].tolist() == [0.001, 0.001]
    auk, owl = model.predict({"size": [1, 0.2], "species": ["auk", "owl"]})
    found = metric.geodesic_metric().pairwise([auk, owl], [egg(1.2, 0.08), egg(1.04)])
    assert found.diagonal().max() < 0.25 * found[0, 1]


def test_allometry_is_removed(eggs, metric):
    data, table = eggs
    model = stats.linear_model("size + species", data, table, metric)
    left = stats.linear_model("species + size", model.adjusted("size"), table).anova
    assert left.r2["size"] == pytest.approx(0, abs=1e-12)
    assert left.r2["species"] > 0.8
    nothing = stats.linear_model("size + species", model.residuals, table)
    assert nothing.r2 == pytest.approx(0, abs=1e-12)
    assert np.corrcoef(model.regression_scores("size"), table["size"])[0, 1] > 0.98


def test_rows_are_matched_by_name(eggs, metric):
    data, table = eggs
    space = ff.ShapeSpace(metric).fit(data)
    expected = stats.linear_model("size", space.transform(data), table, space).anova
    for other in (table[::-1], table.sort_values("size").reset_index()):
        pd.testing.assert_frame_equal(
            stats.linear_model("size", data, other, space).anova, expected
        )
    with pytest.raises(ValueError, match="no row for 'egg0'"):
        stats.linear_model("size", data, table[1:], space)


def test_predictions_are_those_of_least_squares(rows, fish):
    def columns(length, south, west):
        return np.stack(
            np.broadcast_arrays(1, length, south, west, length * south, length * west), -1
        )

    design = columns(np.log(fish.length), fish.stock == "south", fish.stock == "west")
    slopes = np.linalg.lstsq(design, rows, rcond=None)[0]
    model = stats.linear_model("log(length) * stock", rows, fish)
    assert model.predict({"length": [30], "stock": ["west"]})[0] == pytest.approx(
        columns(np.log(30), 0, 1) @ slopes
    )
    averaged = columns(np.log(fish.length).mean(), 1, 0) @ slopes
    assert model.predict({"stock": ["south"]})[0] == pytest.approx(averaged)
    assert model.predict(fish) == pytest.approx(design @ slopes)


def test_nested_terms_count_in_a_prediction_only_if_they_are_given(rows, fish):
    model = stats.linear_model("stock / site", rows, fish)
    assert model.predict({"stock": ["west"]})[0] == pytest.approx(
        rows[fish.stock == "west"].mean(0)
    )
    at_site = model.predict({"stock": ["west"], "site": ["s8"]})[0]
    assert at_site == pytest.approx(rows[fish.site == "s8"].mean(0))
    with pytest.raises(ValueError, match="no specimen has that combination"):
        model.predict({"stock": ["west"], "site": ["s1"]})


def test_a_contrast_is_a_t_test_in_one_dimension(rows, fish):
    pair = stats.linear_model("sex", rows[:, 0], fish).contrasts("sex").iloc[0]
    female, male = (rows[fish.sex == sex, 0] for sex in "fm")
    assert (pair.a, pair.b) == ("f", "m")
    assert pair.distance == pytest.approx(abs(female.mean() - male.mean()))
    assert pair.f == pytest.approx(ttest_ind(female, male).statistic ** 2)


def test_contrasts_find_the_group_that_differs(fish, rng):
    rows = rng.normal(size=(40, 5)) + 3 * (fish.stock == "west").to_numpy()[:, None]
    pairs = stats.linear_model("sex + stock", rows, fish).contrasts("stock")
    assert (pairs.p_holm < 0.01).tolist() == (pairs.b == "west").tolist() == [False, True, True]


def test_each_term_is_tested_at_its_own_level(rows, fish):
    anova = stats.linear_model("length + diet / pen + fin", rows, fish).anova
    assert anova.level[:4].tolist() == [
        "within diet:pen",
        "among diet:pen",
        "within diet:pen",
        "among the specimens",
    ]
    assert "level" not in stats.linear_model("diet * fin", rows, fish).anova


def test_the_ways_to_write_a_table_agree(rows, fish):
    expected = stats.linear_model("length + sex", rows, fish, strata="site").anova.to_numpy()
    odd = {
        "class": fish.length * 1e-3 + 1e4,
        "is male": fish.sex == "m",
        "unused": [None] * 40,
        "number": fish.site.str[1].astype("Int64"),
    }
    found = stats.linear_model("shape ~ class + `is male`", rows, odd, strata="number").anova
    assert found.to_numpy()[:2, :6].tolist() == [pytest.approx(row[:6]) for row in expected[:2]]


def test_a_model_changes_no_input_and_can_be_pickled(rows, fish):
    before = rows.copy(), fish.copy()
    model = stats.linear_model("center(length) + C(site)", rows, fish)
    assert pickle.loads(pickle.dumps(model)).predict(fish[:2]) == pytest.approx(
        model.predict(fish)[:2]
    )
    assert (rows == before[0]).all()
    pd.testing.assert_frame_equal(fish, before[1])


@pytest.mark.parametrize(
    ("formula", "strata", "message"),
    [
        ("lenght", None, "no column 'lenght'; its columns are: stock"),
        ("log(lenght)", None, "cannot compute log.lenght."),
        ("length +", None, "cannot read the formula"),
        ("log(length", None, "cannot read the formula"),
        ("1", None, "no terms"),
        ("length | site", None, "strata"),
        ("log(length - 30)", None, "not a finite number for"),
        ("log(stock)", None, "cannot compute"),
        ("gap", None, "gap is missing for 3"),
        ("blank", None, "blank is missing for 0"),
        ("typed", None, "has numbers, but also '2O'"),
        ("same", None, "the same for every specimen"),
        ("site + stock", None, "stock adds nothing"),
        ("C(number)", None, "needs at least 41 specimens"),
        ("stock / code", None, r"write C\(code\)"),
        ("stock", "stock", "no replicates among stock"),
        ("stock", "nowhere", "no column 'nowhere'"),
        ("stock", [1, 2], "one value for each"),
        ("stock / site", "sex", "not nested within sex"),
    ],
)
def test_bad_models_are_refused_with_the_cause(rows, fish, formula, strata, message):
    fish["gap"], fish["same"] = fish.length.where(fish.index != 3), 0.1
    fish["typed"] = ["2O", *fish.length[1:].astype(str)]
    fish["blank"] = fish.sex.where(fish.index != 0, "")
    fish["number"], fish["code"] = fish.index, fish.site.str[1].astype(int)
    with pytest.raises(ValueError, match=message):
        stats.linear_model(formula, rows, fish, strata=strata)


def test_bad_shapes_and_questions_are_refused(rows, fish, metric):
    model = stats.linear_model("length + stock", rows, fish)
    for call, message in [
        (lambda: model.predict({"stock": ["east"]}), "no specimen has stock 'east'"),
        (lambda: model.predict({"length": ["long"]}), "must be a number"),
        (lambda: model.predict({"lenght": [3]}), "variables stock, length"),
        (lambda: model.predict({"lenght": [3], "stock": ["west"]}), "no column 'lenght'"),
        (lambda: model.contrasts("length"), "not a factor"),
        (lambda: model.adjusted("sex"), "no 'sex'"),
        (lambda: stats.linear_model("sex", rows[1:], fish), "39 shapes but the table has 40"),
        (lambda: stats.linear_model("sex", rows * np.nan, fish), "not finite"),
        (lambda: stats.linear_model("sex", [egg(1)] * 40, fish, metric), "all the same"),
        (lambda: stats.permanova(np.eye(40) + 1, fish.sex), "diagonal"),
        (lambda: stats.permanova(np.tri(40, k=-1), fish.sex), "not symmetric"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
