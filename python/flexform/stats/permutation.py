"""Tests that permute the residuals of a reduced model (Freedman and Lane, 1983).

The residuals stay in place and the model's basis moves, so that hundreds of permutations are one
product of matrices.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from flexform.base.checks import check_integer
from flexform.base.execution import Progress
from flexform.base.types import Floats, Ints
from flexform.stats.variation import Variation

PERMUTATIONS = 999
ROUNDING = 1e-11  # of a sum of squares, as a share of the total

_MOST_PERMUTATIONS = 10_000_000
_BATCH = 1_000_000  # numbers in memory at once
# From these on, it pays to add up the specimens of each cell of the design first.
_MANY_COLUMNS, _MANY_NUMBERS = 24, 10_000


@dataclass(frozen=True, eq=False)
class Shuffler:
    """How many permutations a test takes, and where they come from."""

    count: int
    rng: np.random.Generator

    @classmethod
    def seeded(cls, permutations: int, seed: int | None) -> "Shuffler":
        count = check_integer("permutations", permutations, 1, _MOST_PERMUTATIONS)
        return cls(count, np.random.default_rng(seed))

    def batches(self, numbers_each: int) -> Iterator[int]:
        """Sizes that add up to ``count``, with a progress bar."""
        step = max(1, _BATCH // numbers_each)
        with Progress("Permuting") as progress:
            for done in range(0, self.count, step):
                progress(done, self.count)
                yield min(step, self.count - done)

    def orders(self, blocks: Ints, size: int) -> Ints:
        """``size`` rows, each a permutation that keeps every position in its block."""
        shuffled = self.rng.permuted(np.tile(np.arange(len(blocks)), (size, 1)), axis=1)
        if not blocks.any():
            return shuffled
        by_block = np.argsort(blocks[shuffled], axis=1, kind="stable")
        orders = np.empty_like(shuffled)
        orders[:, np.argsort(blocks, kind="stable")] = np.take_along_axis(shuffled, by_block, 1)
        return orders


def p_value(observed: float, permuted: Floats) -> float:
    """For a statistic from 0 to 1. The data are one of the permutations, and ties count against."""
    return float(1 + np.count_nonzero(permuted >= observed - ROUNDING)) / (1 + len(permuted))


def residual_test(
    residuals: Variation, basis: Floats, tested: int, blocks: Ints, shuffler: Shuffler
) -> float:
    """The p-value of F for the first ``tested`` columns of the full model's orthonormal basis."""
    total = residuals.total

    def share(sums: Floats) -> Floats:  # It rises with F, and is finite when the fit is perfect.
        unexplained_by_others = total - sums[:, tested:].sum(axis=1)
        explained = sums[:, :tested].sum(axis=1)
        return np.asarray(explained / np.maximum(unexplained_by_others, ROUNDING * total))

    observed = float(share(residuals.along(basis.T)[None])[0])
    permuted = _permuted_sums(residuals, basis, blocks, shuffler)
    return p_value(observed, np.concatenate([share(sums) for sums in permuted]))


def holm(p_values: Floats) -> Floats:
    """The p-values, corrected for their number by Holm's step-down method."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(adjusted, 1)[np.argsort(order)])


def membership(groups: Ints, weights: Floats | None = None) -> csr_array:
    """A row for each group, with the weight of each of its members, or 1."""
    values = np.ones(len(groups)) if weights is None else weights
    return csr_array((values, (groups, np.arange(len(groups)))))


def _permuted_sums(
    residuals: Variation, basis: Floats, blocks: Ints, shuffler: Shuffler
) -> Iterator[Floats]:
    """Batches of a row a permutation: the sum of squares along each column of the basis."""
    count, width = basis.shape
    cells = first = np.arange(count)
    if width >= _MANY_COLUMNS and basis.size >= _MANY_NUMBERS:
        _, first, cells = np.unique(basis.round(13), axis=0, return_index=True, return_inverse=True)
    in_cells = 1.5 * len(first) < count
    directions = np.ascontiguousarray(basis[first].T if in_cells else basis.T)
    for size in shuffler.batches(basis.size):
        orders = shuffler.orders(blocks, size)
        if in_cells:
            sums = (residuals.combined(membership(cells.ravel()[order])) for order in orders)
            yield np.array([each.along(directions) for each in sums])
        else:
            moved = directions.take(orders, axis=1).reshape(-1, count)
            yield residuals.along(moved).reshape(width, size).T
