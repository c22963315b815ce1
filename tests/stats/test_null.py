"""Without an effect, p-values are uniform. The benchmark study/null has the long version."""

import numpy as np
import pytest
from scipy.stats import kstest

from flexform import stats

STUDIES = 60
SITE = np.repeat(np.arange(15), [2, 7, 3, 5, 4] * 3)
STOCK = np.repeat([0, 1, 2], [4, 5, 6])[SITE]


def study(rng, site_effect):
    """Length differs between stocks and changes shape. Stock itself does nothing."""
    length = STOCK + rng.normal(size=len(SITE))
    rows = rng.normal(size=(len(SITE), 4)) + site_effect * rng.normal(size=(15, 4))[SITE]
    table = {"stock": STOCK.astype(str), "site": SITE.astype(str), "length": length}
    return rows + length[:, None], table


def after_length(rng, **shuffling):
    return stats.linear_model("length + stock", *study(rng, 0), **shuffling).anova.p["stock"]


def among_strata(rng, **shuffling):
    model = stats.linear_model("length + stock", *study(rng, 1), strata="site", **shuffling)
    return model.anova.p["stock"]


def within_strata(rng, **shuffling):
    rows, table = study(rng, 1)
    rows -= table["length"][:, None]
    rows += 3 * STOCK[:, None]
    return stats.linear_model("length", rows, table, strata="site", **shuffling).anova.p["length"]


def nested_term(rng, **shuffling):
    model = stats.linear_model("length + stock / site", *study(rng, 1), **shuffling)
    return model.anova.p["stock"]


def contrast_beside_a_real_one(rng, **shuffling):
    rows, table = study(rng, 0)
    rows[STOCK == 2] += 5
    return stats.linear_model("length + stock", rows, table, **shuffling).contrasts("stock").p[0]


def disparity(rng, **shuffling):
    rows, table = study(rng, 1)
    settings = {"covariates": "length", "table": table, "strata": "site"}
    return stats.disparity(rows, "stock", **settings, **shuffling).p


def directional_asymmetry(rng, **shuffling):
    who, side = np.divmod(np.arange(60), 2)
    rows = rng.normal(size=(60, 4)) + 2 * side[:, None] * rng.normal(size=(10, 4))[who // 3]
    return stats.asymmetry(rows, who, side, strata=who // 3, **shuffling).anova.p["directional"]


def fluctuating_asymmetry(rng, **shuffling):
    who, side = np.divmod(np.arange(48) // 2, 2)
    rows = rng.normal(size=(48, 4)) + 3 * rng.normal(size=(12, 4))[who] + 2 * side[:, None]
    return stats.asymmetry(rows, who, side, **shuffling).anova.p["fluctuating"]


@pytest.mark.parametrize(
    "test",
    [
        after_length,
        among_strata,
        within_strata,
        nested_term,
        contrast_beside_a_real_one,
        disparity,
        directional_asymmetry,
        fluctuating_asymmetry,
    ],
)
def test_p_values_are_uniform(test, rng):
    found = [test(rng, permutations=99, seed=seed) for seed in range(STUDIES)]
    assert kstest(found, "uniform").pvalue > 0.005


def test_those_studies_would_catch_a_test_that_ignored_the_sites(rng):
    found = [
        stats.linear_model("length + stock", *study(rng, 1)).anova.p["stock"] for _ in range(9)
    ]
    assert np.median(found) < 0.05


def test_random_pairs_explain_nothing_once_adjusted(rng):
    pairs = {"pair": (np.arange(200) // 2).astype(str)}
    model = stats.linear_model("pair", rng.normal(size=(200, 20)), pairs, permutations=99)
    assert model.r2 > 0.45
    assert abs(model.r2_adjusted) < 0.05
