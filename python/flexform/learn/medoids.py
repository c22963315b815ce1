"""Partitioning around medoids, on a matrix whose entry (m, i) is the cost of medoid m for shape i.

Every swap of a medoid for a candidate is priced in one pass over the candidate's row, and taken
eagerly, as in FasterPAM (Schubert and Rousseeuw, 2021).
The libraries that have it are under the GPL.
"""

from dataclasses import dataclass, replace

import numpy as np

from flexform.base.types import Floats, Ints
from flexform.learn.sampling import order_by_distances

_CANDIDATES_AT_ONCE = 16
_LEAST_GAIN = 1e-12  # of the cost: a swap must gain more than rounding can


@dataclass(frozen=True)
class Medoids:
    positions: Ints
    cost: float
    passes: int
    converged: bool


def find_medoids(
    costs: Floats,
    weights: Floats,
    k: int,
    rng: np.random.RandomState,
    n_init: int = 10,
    max_iter: int = 100,
) -> Medoids:
    """The best local optimum from ``n_init`` random starts, whatever the order of the shapes."""
    order = order_by_distances(costs)
    ordered = costs[np.ix_(order, order)]
    ordered *= weights[order] / weights.max()
    runs = (_swap(ordered, _spread_out(ordered, k, rng), max_iter) for _ in range(n_init))
    best = min(runs, key=lambda run: run.cost)
    return replace(best, positions=order[best.positions])


def _spread_out(costs: Floats, k: int, rng: np.random.RandomState) -> Ints:
    """Draw each medoid in proportion to its cost so far, as k-means++ does."""
    medoids = [rng.randint(len(costs))]
    least = costs[medoids[0]].copy()
    while len(medoids) < k:
        # Copies of medoids are drawn when nothing else is left.
        odds = least + np.finfo(float).tiny
        odds[medoids] = 0
        medoids.append(rng.choice(len(costs), p=odds / odds.sum()))
        np.minimum(least, costs[medoids[-1]], out=least)
    return np.array(medoids, dtype=np.int64)


def _two_nearest(costs: Floats, medoids: Ints, ceiling: float) -> tuple[Ints, Floats, Floats]:
    """For each shape, its medoid's number, that cost, and the cost without that medoid."""
    rows, shapes = costs[medoids], np.arange(costs.shape[1])
    owners = rows.argmin(axis=0)
    first = rows[owners, shapes]
    rows[owners, shapes] = ceiling
    return owners, first, rows.min(axis=0)


def _swap(costs: Floats, medoids: Ints, max_iter: int) -> Medoids:
    k, ceiling = len(medoids), costs.max()
    owners, first, second = _two_nearest(costs, medoids, ceiling)
    passes, swapped = 0, True
    while swapped and passes < max_iter:
        passes, swapped = passes + 1, False
        for start in range(0, len(costs), _CANDIDATES_AT_ONCE):
            rows = costs[start : start + _CANDIDATES_AT_ONCE]
            after_adding = np.minimum(rows, first)
            orphaned = np.minimum(rows, second) - after_adding
            slots = owners + k * np.arange(len(rows))[:, None]
            totals = np.bincount(slots.ravel(), orphaned.ravel(), k * len(rows)).reshape(-1, k)
            totals = totals + after_adding.sum(axis=1, keepdims=True)
            candidate, leaver = divmod(int(totals.argmin()), k)
            if totals[candidate, leaver] < first.sum() * (1 - _LEAST_GAIN):
                medoids[leaver], swapped = start + candidate, True
                owners, first, second = _two_nearest(costs, medoids, ceiling)
    return Medoids(medoids, float(first.sum()), passes, converged=not swapped)
