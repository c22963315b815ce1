"""Tests of the difference between each two levels of a factor."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from flexform.base.types import Floats
from flexform.stats.algebra import LeastSquares
from flexform.stats.levels import Level
from flexform.stats.permutation import Shuffler, holm
from flexform.stats.variation import Variation

_MOST_LEVELS = 50


def pairwise_tests(
    variation: Variation,
    level: Level,
    columns: Floats,
    names: Sequence[Any],
    at_levels: Floats,
    shuffler: Shuffler,
) -> pd.DataFrame:
    """A row for each pair of ``names``, whose values of the model's ``columns`` are ``at_levels``.

    The reduced model lacks only the one difference, so the other levels may differ as they like.
    """
    fit, rows = LeastSquares(level.columns(columns)), []
    nothing = np.empty((len(fit.basis), 0))
    for i, j in level_pairs(len(names)):
        what = f"the difference of {names[i]} and {names[j]}"
        difference = at_levels[[j]] - at_levels[[i]]
        if not fit.estimable(difference):
            raise ValueError(f"{what} cannot be told from the other terms {level.name}")
        weights = fit.weights(difference)
        tested = fit.basis @ weights.T / np.linalg.norm(weights)
        test = level.test(
            what, variation, (fit.basis @ null_space(weights), tested, nothing), shuffler
        )
        rows.append((names[i], names[j], test.f, test.p))
    return with_holm(pd.DataFrame(rows, columns=["a", "b", "f", "p"]))


def level_pairs(count: int) -> list[tuple[int, int]]:
    if not 1 < count <= _MOST_LEVELS:
        raise ValueError(f"from 2 to {_MOST_LEVELS} groups can be compared in pairs, not {count}")
    return list(combinations(range(count), 2))


def with_holm(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.assign(p_holm=holm(pairs["p"].to_numpy()))
