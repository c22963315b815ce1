"""Sequential sums of squares and their tests, for coordinates or for any distances."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from flexform.base.types import Floats
from flexform.stats.algebra import sequential_bases
from flexform.stats.levels import f_ratio, level_of
from flexform.stats.permutation import PERMUTATIONS, Shuffler
from flexform.stats.specimens import Grouping, grouping, optional_grouping, table_for
from flexform.stats.terms import Term, joined_columns, terms_of
from flexform.stats.variation import Variation, of_distances

_ASYMMETRY = 1e-5  # that rounding may leave in a matrix, as a share of its largest distance


def permanova(
    distances: ArrayLike,
    formula: str | ArrayLike,
    table: Any = None,
    strata: Any = None,
    permutations: int = PERMUTATIONS,
    *,
    seed: int | None = 0,
) -> pd.DataFrame:
    """Test how much of any matrix of distances each term explains.

    This is `linear_model` for distances that need not come from coordinates, and it gives the same
    table. For curves and surfaces, prefer that: it also gives shapes.

    Parameters
    ----------
    distances : (specimens, specimens) array
        Symmetric, with a zero diagonal.
    formula : str or array
        A formula, or simply the class of each specimen.
    table : DataFrame or dict of columns
        A row for each specimen, in the order of the matrix.
    strata, permutations, seed
        As for `linear_model`.

    Examples
    --------
    >>> import flexform as ff
    >>> data = ff.datasets.make_outlines(3, 8)
    >>> distances = ff.CurveMetric(closed=True).pairwise(data)
    >>> float(ff.stats.permanova(distances, data.labels).p["label"])
    0.001
    """
    matrix, shuffler = _checked(distances), Shuffler.seeded(permutations, seed)
    frame = table_for(matrix, table)
    if not isinstance(formula, str):
        frame["label"] = pd.Categorical(grouping("labels", formula, frame).numbers)
        formula = "label"
    groups = optional_grouping("strata", strata, frame)
    return anova_table(of_distances(matrix), terms_of(formula, frame), groups, shuffler)


def anova_table(
    variation: Variation, terms: Sequence[Term], strata: Grouping | None, shuffler: Shuffler
) -> pd.DataFrame:
    """A row for each term, then Residual and Total."""
    table = sums_of_squares(variation, terms)
    count, tests = len(terms[0].columns), []
    for position, term in enumerate(terms):
        level, fitted = level_of(term, terms, strata, variation)
        before, after = (
            joined_columns(t, count) for t in (terms[:position], fitted[position + 1 :])
        )
        tests.append(level.test_last(term.name, variation, (before, term.columns, after), shuffler))
    blank = [np.nan] * 2
    table["p"] = [test.p for test in tests] + blank
    if strata is not None or any(term.nested for term in terms):
        table["level"] = [test.error for test in tests] + ["", ""]
        table["level_df"] = [test.error_df for test in tests] + blank
        table["level_f"] = [test.f for test in tests] + blank
    return table


def sums_of_squares(variation: Variation, terms: Sequence[Term]) -> pd.DataFrame:
    """The table without its tests. Each term has what it adds to those before it."""
    count, total = len(terms[0].columns), variation.total
    bases = sequential_bases((term.columns for term in terms), np.empty((count, 0)))
    df = np.array([basis.shape[1] for basis in bases])
    if not df.all():
        raise ValueError(
            f"{terms[int(df.argmin())].name} adds nothing to the terms before it: put it first, "
            "or leave it out"
        )
    error_df = count - 1 - int(df.sum())
    if error_df < 1:
        raise ValueError(f"the model needs at least {df.sum() + 2} specimens, not {count}")
    sums = np.array([variation.along(basis.T).sum() for basis in bases])
    error = total - float(sums.sum())
    # The adjusted R² of the model so far is 1 less this, and a term has what it adds to that.
    unexplained = (
        (1 - np.cumsum([0, *sums]) / total) * (count - 1) / (count - 1 - np.cumsum([0, *df]))
    )
    ratios = [f_ratio(ss, n, error, error_df) for ss, n in zip(sums, df, strict=True)]
    columns = {
        "df": [*df, error_df, count - 1],
        "ss": [*sums, error, total],
        "r2": np.array([*sums, error, total]) / total,
        "r2_adjusted": [*-np.diff(unexplained), unexplained[-1], 1.0],
        "f": [*ratios, np.nan, np.nan],
    }
    names = [*(term.name for term in terms), "Residual", "Total"]
    return pd.DataFrame(columns, index=pd.Index(names, name="term"))


def _checked(distances: ArrayLike) -> Floats:
    matrix = np.asarray(distances, dtype=np.float64)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise ValueError(f"distances must be a square matrix, not an array of {matrix.shape}")
    if not (np.isfinite(matrix) & (matrix >= 0)).all():
        raise ValueError("distances must be finite, and not negative")
    if not (largest := matrix.max()):
        raise ValueError("the distances are all zero, so there is nothing to explain")
    if matrix.diagonal().max() > _ASYMMETRY * largest:
        raise ValueError("the diagonal is not zero: these may be similarities, not distances")
    if np.abs(matrix - matrix.T).max() > _ASYMMETRY * largest:
        raise ValueError("the distances are not symmetric: pass (distances + distances.T) / 2")
    return (matrix + matrix.T) / 2
