"""How much the specimens of each group vary."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from flexform.base.types import Floats, Ints
from flexform.learn.discriminant import principal_rows
from flexform.stats.algebra import LeastSquares
from flexform.stats.contrasts import level_pairs, with_holm
from flexform.stats.levels import Level, f_ratio, level_of
from flexform.stats.permutation import PERMUTATIONS, ROUNDING, Shuffler, membership, p_value
from flexform.stats.specimens import Grouping, align, grouping, optional_grouping, table_for
from flexform.stats.terms import factor_term, joined_columns, terms_of
from flexform.stats.variation import of_coordinates

_LEAST_FREEDOM = 1e-9


@dataclass(frozen=True, eq=False)
class Disparity:
    """What `disparity` finds.

    Attributes
    ----------
    variances : Series
        Each group's Procrustes variance: without covariates, the sum of its coordinates' variances.
    f, p : float
        The test of whether the groups vary equally.
    pairs : DataFrame
        For each two groups ``a`` and ``b``: the ``ratio`` of b's variance to a's, ``f``, ``p``, and
        ``p_holm``, which is corrected for the number of pairs.
    """

    variances: pd.Series
    f: float
    p: float
    pairs: pd.DataFrame


def disparity(
    shapes: Any,
    labels: Any = "label",
    metric: Any = None,
    *,
    covariates: str | None = None,
    table: Any = None,
    strata: Any = None,
    permutations: int = PERMUTATIONS,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> Disparity:
    """Measure how much shape varies within each group, and test whether the groups differ in it.

    The test compares the specimens' distances from their group's mean, as Levene's test does.

    Parameters
    ----------
    labels : str or array
        The column of the groups, or the group of each shape. By default, a Collection's labels.
    covariates : str, optional
        A formula, such as ``"log(centroid_size)"``, whose effects are not counted as variation.
    shapes, metric, table, strata, permutations, seed, n_jobs
        As for `linear_model`.

    Examples
    --------
    >>> import flexform as ff
    >>> calm, wild = (ff.datasets.make_outlines(1, 15, variation=v) for v in (0.3, 1))
    >>> labels = ["calm"] * 15 + ["wild"] * 15
    >>> ff.stats.disparity([*calm, *wild], labels, ff.CurveMetric(closed=True)).p
    0.001
    """
    frame, shuffler = table_for(shapes, table), Shuffler.seeded(permutations, seed)
    groups, units = grouping("labels", labels, frame), optional_grouping("strata", strata, frame)
    if groups.sizes.min() < 3:  # two specimens are equally far from their mean
        raise ValueError(f"{groups.levels[groups.sizes.argmin()]} has fewer than 3 specimens")
    others = [] if covariates is None else terms_of(covariates, frame)
    columns = joined_columns([factor_term("disparity", groups.numbers), *others], len(frame))
    basis = LeastSquares(columns).basis
    # A specimen pulls the fit towards itself, and more so in a small group.
    freedom = 1 - 1 / len(frame) - (basis**2).sum(axis=1)
    if freedom.min() < _LEAST_FREEDOM:
        raise ValueError(f"the covariates fit {frame.index[freedom.argmin()]!r} exactly")
    rows = principal_rows(align(shapes, metric, n_jobs).rows)[0]
    residuals = (rows - basis @ (basis.T @ rows)) / np.sqrt(freedom)[:, None]
    variances = np.bincount(groups.numbers, (residuals**2).sum(axis=1)) / groups.sizes
    if variances.min() <= ROUNDING * rows.var(axis=0).sum():
        raise ValueError(f"the specimens of {groups.levels[variances.argmin()]} are all the same")

    def test(*chosen: int) -> tuple[float, float]:
        kept = np.isin(groups.numbers, chosen)
        own_units = None if units is None else units.among(kept)
        return _spread_test(residuals[kept], groups.among(kept).numbers, own_units, shuffler)

    pairs = [
        (groups.levels[a], groups.levels[b], variances[b] / variances[a], *test(a, b))
        for a, b in level_pairs(len(variances))
    ]
    f, p = pairs[0][3:] if len(pairs) == 1 else test(*range(len(variances)))
    named = pd.Series(variances, pd.Index(groups.levels, name=groups.name), name="variance")
    return Disparity(
        named, f, p, with_holm(pd.DataFrame(pairs, None, ["a", "b", "ratio", "f", "p"]))
    )


def _spread_test(
    residuals: Floats, groups: Ints, strata: Grouping | None, shuffler: Shuffler
) -> tuple[float, float]:
    """F of the distances from the groups' means, and its p-value.

    Each permutation finds the means again. To permute the distances themselves would reject too
    often, since one outlier moves the mean of a small group, and so raises all of its distances.
    """
    term, count = factor_term("disparity", groups), groups.max() + 1
    distances = np.linalg.norm(residuals, axis=1)
    level, _ = level_of(term, [term], strata, of_coordinates(distances[:, None]))
    df = LeastSquares(level.columns(term.columns)).basis.shape[1]
    error_df = level.error_df("disparity", df, df)

    def members_of(assigned: Ints) -> Floats:
        return np.asarray(assigned[:, None] == np.arange(count)[:, None], dtype=np.float64)

    observed = float(_explained_shares(level, members_of(groups[None]), distances[None])[0])
    of_units = groups[np.unique(level.units, return_index=True)[1]]
    pool, permuted = _restored(residuals, level.units, of_units), []
    for size in shuffler.batches(count * max(residuals.shape)):
        members = members_of(of_units[shuffler.orders(level.blocks, size)][:, level.units])
        permuted.append(_explained_shares(level, members, _distances_from_means(pool, members)))
    return f_ratio(observed, df, 1 - observed, error_df), p_value(
        observed, np.concatenate(permuted)
    )


def _restored(residuals: Floats, units: Ints, groups: Ints) -> Floats:
    """A unit of many specimens pulls its group's mean further than one does: undo that too."""
    sizes = np.bincount(units)
    of_group = np.bincount(groups, sizes)[groups]
    pull = sizes / of_group
    freedom = np.maximum(1 - 2 * pull + np.bincount(groups, pull**2)[groups], _LEAST_FREEDOM)
    lost = (np.sqrt((1 - 1 / of_group) / freedom) - 1) * (pull < 1) / sizes
    return np.asarray(residuals + (lost[:, None] * (membership(units) @ residuals))[units])


def _distances_from_means(rows: Floats, members: Floats) -> Floats:
    """``members`` is (permutations, groups, specimens), with 1 for each specimen's group."""
    sizes = members.sum(axis=2, keepdims=True)
    means = members @ rows / sizes
    squares = (rows**2).sum(axis=1) - 2 * means @ rows.T + (means**2).sum(axis=2, keepdims=True)
    own = (members * squares * (sizes / np.maximum(sizes - 1, 1))).sum(axis=1)
    return np.asarray(np.sqrt(np.maximum(own, 0)))


def _explained_shares(level: Level, members: Floats, distances: Floats) -> Floats:
    """For each permutation, the share of the distances' variation that its groups explain."""
    values = level.columns(distances.T).T
    flat = level.columns(members.reshape(-1, members.shape[2]).T).T
    design = flat.reshape(*members.shape[:2], -1)
    sums = design @ values[..., None]
    inverse = np.linalg.pinv(design @ design.transpose(0, 2, 1), ROUNDING, hermitian=True)
    totals = np.maximum((values**2).sum(axis=1), ROUNDING * (distances**2).sum(axis=1))
    return np.asarray((sums * (inverse @ sums)).sum(axis=(1, 2)) / totals)
