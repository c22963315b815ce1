"""The level at which a term is tested, when specimens come in groups such as plants or sites.

Leaves of one plant are not independent. So a term that is the same for a whole plant is tested on
the plants' means, and one that varies within plants is tested on the differences within them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from flexform.base.types import Floats, Ints
from flexform.stats.algebra import new_directions, sequential_bases
from flexform.stats.permutation import ROUNDING, Shuffler, membership, residual_test
from flexform.stats.specimens import Grouping
from flexform.stats.terms import Term, joined_columns
from flexform.stats.variation import Variation


@dataclass(frozen=True)
class Test:
    """F with its degrees of freedom, at the level whose variation is named by ``error``."""

    error: str
    df: int
    error_df: int
    f: float
    p: float


@dataclass(frozen=True, eq=False)
class Level:
    """Units that may change places within their blocks: specimens, or groups of them."""

    name: str
    units: Ints
    """Of each specimen."""
    weights: Floats
    """The inverse of each unit's standard error, up to a common factor."""
    blocks: Ints

    def columns(self, values: Floats) -> Floats:
        """Columns for the specimens, as differences between the units of a block."""
        units = self._means @ values
        basis = self._block_basis
        return np.asarray(units - basis @ (basis.T @ units))

    def variation(self, of_specimens: Variation) -> Variation:
        return of_specimens.combined(self._means).without(self._block_basis)

    def freedom(self, fitted: int) -> int:
        """The degrees of freedom that are left after fitting this many columns."""
        return len(self.blocks) - int(self.blocks.max()) - 1 - fitted

    def error_df(self, what: str, tested: int, fitted: int) -> int:
        """As ``freedom``, but an error unless there is a test."""
        if not tested:
            raise ValueError(f"{what} cannot be told from the other terms {self.name}")
        if self.freedom(fitted) < 1:
            raise ValueError(f"{what} cannot be tested: there are no replicates {self.name}")
        return self.freedom(fitted)

    def test(
        self,
        what: str,
        of_specimens: Variation,
        bases: tuple[Floats, Floats, Floats],
        shuffler: Shuffler,
    ) -> Test:
        """``bases`` are of the reduced model, of what is tested, and of the rest of the model."""
        reduced, tested, rest = bases
        full, df = np.hstack([tested, reduced, rest]), tested.shape[1]
        error_df = self.error_df(what, df, full.shape[1])
        residuals = self.variation(of_specimens).without(reduced)
        sums, floor = residuals.along(full.T), ROUNDING * of_specimens.total
        if abs(residuals.total) <= floor:
            return Test(self.name, df, error_df, 0.0, 1.0)
        f = f_ratio(sums[:df].sum(), df, residuals.total - sums.sum(), error_df)
        if np.ptp(self.weights):  # Only then does a permutation change the blocks' means.
            full = np.hstack([full, self._block_basis.toarray()])
        p = residual_test(residuals, full, df, self.blocks, shuffler)
        return Test(self.name, df, error_df, f, p)

    def test_last(
        self,
        what: str,
        of_specimens: Variation,
        columns: tuple[Floats, Floats, Floats],
        shuffler: Shuffler,
    ) -> Test:
        """As ``test``, from the specimens' columns: before, of, and after what is tested."""
        nothing = np.empty((len(self.blocks), 0))
        before, own, after = sequential_bases(map(self.columns, columns), nothing)
        return self.test(what, of_specimens, (before, own, after), shuffler)

    @cached_property
    def _means(self) -> csr_array:
        return membership(self.units, (self.weights / np.bincount(self.units))[self.units])

    @cached_property
    def _block_basis(self) -> Any:
        norms = np.sqrt(np.bincount(self.blocks, self.weights**2))
        return membership(self.blocks, self.weights / norms[self.blocks]).T


def f_ratio(explained: float, df: int, error: float, error_df: int) -> float:
    """Infinite for a perfect fit."""
    if abs(error) <= ROUNDING * abs(explained):
        return float(np.inf if explained else 0.0)
    return float(explained / df / (error / error_df))


def specimen_level(blocks: Ints, name: str = "among the specimens") -> Level:
    return Level(name, np.arange(len(blocks)), np.ones(len(blocks)), blocks)


def level_of(
    term: Term, terms: Sequence[Term], strata: Grouping | None, variation: Variation
) -> tuple[Level, list[Term]]:
    """The level for one of the terms, and the terms whose effects are fitted there."""
    count, position = len(term.columns), terms.index(term)
    later = terms[position + 1 :]
    groupings = {t.name: t.cells for t in later if t.nested and t.cells is not None}
    if strata is not None and not (term.nested and term.is_constant_within(strata.numbers)):
        groupings[strata.name] = strata.numbers
    whole = {name: cells for name, cells in groupings.items() if term.is_constant_within(cells)}
    divided = {name: cells for name, cells in groupings.items() if name not in whole}
    blocks = _intersection([*divided.values()], count)
    finest = max(divided, key=lambda name: divided[name].max(), default="")
    within = f"within {finest}" if divided else ""
    if not whole:
        return specimen_level(blocks, within or "among the specimens"), list(terms)

    name = min(whole, key=lambda name: whole[name].max())
    units = whole[name]
    if _intersection([units, blocks], count).max() > units.max():
        raise ValueError(f"{term.name} cannot be tested: {name} is not nested {within}")
    fitted = [*terms[: position + 1]]
    fitted += [t for t in later if not t.nested and t.is_constant_within(units)]
    unit_blocks = blocks[np.unique(units, return_index=True)[1]]
    equal = Level(f"among {name} {within}".strip(), units, np.ones(len(unit_blocks)), unit_blocks)
    among = _mean_square(equal, joined_columns(fitted, count), variation)
    inside = _mean_square(specimen_level(units), joined_columns(terms, count), variation)
    return replace(equal, weights=_unit_weights(np.bincount(units), among, inside)), fitted


def _unit_weights(sizes: Ints, among: float, inside: float) -> Floats:
    """The mean of a small unit is less sure. Weighted, all are about equally so, and may swap."""
    if not np.ptp(sizes) or inside <= 0:
        return np.ones(len(sizes))
    errors = np.sqrt(max(0, among - inside * np.mean(1 / sizes)) + inside / sizes)
    return np.asarray(errors.mean() / errors)


def _mean_square(level: Level, columns: Floats, variation: Variation) -> float:
    """Of the residuals at this level; 0 if none are free."""
    basis = new_directions(level.columns(columns), np.empty((len(level.blocks), 0)))
    freedom = level.freedom(basis.shape[1])
    return level.variation(variation).without(basis).total / freedom if freedom > 0 else 0.0


def _intersection(groupings: Sequence[Ints], count: int) -> Ints:
    joint = np.zeros(count, dtype=np.int64)
    for cells in groupings:
        joint = np.unique(joint * count + cells, return_inverse=True)[1]
    return joint
