"""Directional and fluctuating asymmetry, by Procrustes analysis of variance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from flexform.base.types import Floats, Ints
from flexform.stats.levels import f_ratio, specimen_level
from flexform.stats.mirroring import both_hands, one_hand
from flexform.stats.permutation import PERMUTATIONS, Shuffler, membership, p_value
from flexform.stats.specimens import Grouping, align, grouping, optional_grouping, table_for
from flexform.stats.variation import of_coordinates


@dataclass(frozen=True, eq=False)
class Asymmetry:
    """What `asymmetry` finds. Shapes come as from ``ShapeSpace.inverse_transform``.

    Attributes
    ----------
    anova : DataFrame
        ``df``, ``ss``, ``f`` and ``p`` for the rows individual, directional and fluctuating, and
        for error if there are replicates. Fluctuating asymmetry is tested if both sides have some.
    sides : two shapes
        The mean of each side in sorted order, or of the shapes and of their mirror images.
    directional : float
        The Procrustes distance between those two.
    fluctuating : Series
        For each individual, the size of its asymmetry less the directional part.
    symmetric : shapes
        Each individual's mean of both sides, in the order of ``fluctuating``.
    """

    anova: pd.DataFrame
    sides: Any
    directional: float
    fluctuating: pd.Series
    symmetric: Any


def asymmetry(
    shapes: Any,
    individuals: Any = None,
    sides: Any = None,
    metric: Any = None,
    *,
    reflect: bool | None = None,
    table: Any = None,
    strata: Any = None,
    permutations: int = PERMUTATIONS,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> Asymmetry:
    """Split asymmetry into what all individuals share, and what fluctuates among them.

    With ``sides``, the shapes are left and right organs, such as wings. Without, each shape is
    itself about symmetric, as a leaf or a skull is, and is compared with its own mirror image.

    Parameters
    ----------
    individuals : str, list of str or array, optional
        The column that names each shape's individual, or those names. Shapes of one individual and
        side are replicates. By default, each shape is an individual.
    sides : str or array, optional
        With two values, such as "left" and "right".
    reflect : bool, optional
        Whether to mirror the shapes of the second side. By default they are, and it is an error if
        they look mirrored already. Aligned coordinates never are.
    strata : str, list of str or array, optional
        Groups of individuals that may share an asymmetry, such as the leaves of a plant.
    shapes, metric, table, permutations, seed, n_jobs
        As for `linear_model`.

    Examples
    --------
    >>> import flexform as ff
    >>> kites = [[(0, 0), (2 + i / 20, 1), (0, 5), (-1, 1)] for i in range(12)]
    >>> found = ff.stats.asymmetry(kites, metric=ff.CurveMetric(closed=True))
    >>> bool(found.anova.p["directional"] < 0.01)
    True
    """
    frame, shuffler = table_for(shapes, table), Shuffler.seeded(permutations, seed)
    if individuals is None and sides is not None:
        raise ValueError("give the individuals too, so that each left has its right")
    who = grouping(
        "individuals", np.arange(len(frame)) if individuals is None else individuals, frame
    )
    if len(who.levels) < 2:
        raise ValueError("asymmetry needs at least 2 individuals")
    units = _units(who, optional_grouping("strata", strata, frame))
    if sides is None:
        aligned = align(*both_hands(shapes, metric), n_jobs)
        owners, side = np.tile(who.numbers, 2), np.repeat([0, 1], len(frame))
    else:
        owners, side = who.numbers, _side_numbers(grouping("sides", sides, frame), who)
        aligned = align(one_hand(shapes, metric, owners, side, reflect), metric, n_jobs)

    rows, cells = aligned.rows, 2 * owners + side
    sizes = np.bincount(cells)
    cell_means = membership(cells) @ rows / sizes[:, None]
    first, second = cell_means[0::2], cell_means[1::2]
    symmetric, differences = (first + second) / 2, second - first
    shared = differences.mean(axis=0)

    # Unequal numbers of replicates count as their harmonic mean: the analysis of unweighted means.
    repeats, count = 1 / np.mean(1 / sizes), len(differences)
    sums = {
        "individual": (count - 1, 2 * repeats * _squares(symmetric - symmetric.mean(axis=0))),
        "directional": (1, repeats * count * _squares(shared) / 2),
        "fluctuating": (count - 1, repeats * _squares(differences - shared) / 2),
    }
    tests = {"directional": _directional_test(differences, units, shuffler)}
    against = {"individual": "fluctuating", "directional": "fluctuating"}
    if error_df := len(rows) - len(sizes):
        sums["error"] = error_df, _squares(rows - cell_means[cells])
        against["fluctuating"] = "error"
        tests["fluctuating"] = _fluctuating_test(rows, cells, shuffler)
    anova = pd.DataFrame(sums.values(), pd.Index(sums, name="term"), ["df", "ss"])
    anova["f"] = pd.Series({t: f_ratio(*sums[t][::-1], *sums[e][::-1]) for t, e in against.items()})
    anova["p"] = pd.Series(tests)

    names = pd.Index(frame.index if individuals is None else who.levels, name="individual")
    return Asymmetry(
        anova=anova,
        sides=aligned.shapes(np.array([first.mean(axis=0), second.mean(axis=0)])),
        directional=float(np.linalg.norm(shared)),
        fluctuating=pd.Series(
            np.linalg.norm(differences - shared, axis=1), names, name="fluctuating"
        ),
        symmetric=aligned.shapes(symmetric),
    )


def _squares(values: Floats) -> float:
    return float(np.vdot(values, values))


def _side_numbers(sides: Grouping, who: Grouping) -> Ints:
    if len(sides.levels) != 2:
        raise ValueError(f"there must be two sides, not {', '.join(map(str, sides.levels[:6]))}")
    counts = np.bincount(2 * who.numbers + sides.numbers, minlength=2 * len(who.levels))
    if not counts.all():
        individual, side = divmod(int(counts.argmin()), 2)
        raise ValueError(f"individual {who.levels[individual]} has no side {sides.levels[side]}")
    return sides.numbers


def _units(who: Grouping, strata: Grouping | None) -> Ints:
    """The independent unit of each individual."""
    if strata is None:
        return np.arange(len(who.levels))
    units = strata.numbers[np.unique(who.numbers, return_index=True)[1]]
    if len(strays := who.numbers[units[who.numbers] != strata.numbers]):
        raise ValueError(f"individual {who.levels[strays[0]]} is in more than one of the strata")
    return np.asarray(units)


def _directional_test(differences: Floats, units: Ints, shuffler: Shuffler) -> float:
    """Without a shared direction, each unit's sides are as likely the other way round."""
    sums = membership(units) @ differences
    if sums.shape[1] > len(sums):
        sums = np.transpose(np.linalg.qr(sums.T, mode="r"))  # the same products, in fewer columns
    scale = len(sums) * _squares(sums) or 1
    shares = []
    for size in shuffler.batches(len(sums)):
        signs = shuffler.rng.choice([-1.0, 1.0], (size, len(sums)))
        shares.append(((signs @ sums) ** 2).sum(axis=1) / scale)
    return p_value(_squares(sums.sum(axis=0)) / scale, np.concatenate(shares))


def _fluctuating_test(rows: Floats, cells: Ints, shuffler: Shuffler) -> float:
    """Whether individuals differ in their asymmetry by more than their replicates do.

    Each replicate of one side is paired with one of the other, and the differences change places.
    To permute residuals between the sides would reject too often when errors have outliers.
    """
    members = np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells))[:-1])
    sides = zip(members[0::2], members[1::2], strict=True)
    first, second = np.array([pair for both in sides for pair in zip(*both, strict=False)]).T
    if len(first) == len(members) // 2:  # no individual has two replicates of both sides
        return np.nan
    nothing = np.empty((len(first), 0))
    columns = nothing, membership(cells[first] // 2).T.toarray(), nothing
    level, differences = specimen_level(np.zeros_like(first)), rows[second] - rows[first]
    return level.test_last(
        "fluctuating asymmetry", of_coordinates(differences), columns, shuffler
    ).p
