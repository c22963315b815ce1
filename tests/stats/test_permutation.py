import numpy as np
import pytest

from flexform import stats
from flexform.stats.permutation import Shuffler, holm


def test_orders_keep_to_their_blocks_and_are_all_equally_likely():
    blocks = np.array([2, 0, 2, 1, 0, 2])
    orders = Shuffler.seeded(1, 0).orders(blocks, 6000)
    assert (blocks[orders] == blocks).all()
    assert (np.sort(orders) == np.arange(6)).all()
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 12
    assert counts.min() > 420


@pytest.mark.parametrize(("classes", "each"), [(3, 6), (70, 3)])  # the second is added up in cells
def test_p_is_that_of_refitting_each_permutation(classes, each, rng):
    labels = np.repeat(np.arange(classes), each)
    rows = rng.normal(size=(len(labels), 3))

    def within(assigned):
        return sum(rows[assigned == k].var(axis=0).sum() for k in range(classes))

    orders = Shuffler.seeded(1, 5).orders(np.zeros_like(labels), 60)
    as_extreme = sum(within(labels[order]) <= within(labels) for order in orders)
    model = stats.linear_model("C(k)", rows, {"k": labels}, permutations=60, seed=5)
    assert model.anova.p.iloc[0] == (1 + as_extreme) / 61


def test_a_later_term_permutes_the_residuals_of_those_before_it(rows, fish):
    reduced = np.column_stack([np.ones(40), fish.length])
    full = np.column_stack([reduced, fish.sex == "m"])

    def left(design, y):
        return y - design @ np.linalg.lstsq(design, y, rcond=None)[0]

    def f(y):
        return (left(reduced, y) ** 2).sum() / (left(full, y) ** 2).sum()

    shuffler, residuals = Shuffler.seeded(1, 5), left(reduced, rows)
    _, orders = (shuffler.orders(np.zeros(40, int), 200) for _ in ("length", "sex"))
    permuted = [f(rows - residuals + residuals[np.argsort(order)]) for order in orders]
    model = stats.linear_model("length + sex", rows, fish, permutations=200, seed=5)
    assert model.anova.p["sex"] == (1 + np.sum(np.array(permuted) >= f(rows))) / 201


def test_ties_count_against_the_effect():
    model = stats.linear_model("k", np.array([[0.1], [0.1], [0.7], [0.7]]), {"k": list("aabb")})
    assert model.anova.f["k"] == np.inf
    assert model.anova.p["k"] == pytest.approx(1 / 3, abs=0.05)


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])
