"""Least squares for designs whose columns may repeat each other."""

from collections.abc import Iterable

import numpy as np

from flexform.base.types import Floats

# What is left of a column of unit length counts as nothing below this.
ALIASED = 1e-9
_ESTIMABLE = 1e-6


def new_directions(columns: Floats, basis: Floats) -> Floats:
    """An orthonormal basis of what the columns add to the orthonormal ``basis``."""
    for _ in range(2):  # once leaves rounding errors that are large beside a small remainder
        columns = columns - basis @ (basis.T @ columns)
    vectors, values, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(vectors[:, values > ALIASED])


def sequential_bases(terms: Iterable[Floats], start: Floats) -> list[Floats]:
    """What each term adds to the orthonormal columns ``start`` and to the terms before it."""
    bases = [start]
    for columns in terms:
        bases.append(new_directions(columns, np.hstack(bases)))
    return bases[1:]


class LeastSquares:
    """Estimates as weighted sums of the specimens, for one matrix of centred columns."""

    def __init__(self, columns: Floats) -> None:
        vectors, values, axes = np.linalg.svd(columns, full_matrices=False)
        kept = values > ALIASED
        self.basis, self._values, self._axes = vectors[:, kept], values[kept], axes[kept]

    def estimable(self, rows: Floats) -> bool:
        """Whether the specimens decide the fit at these values of the columns."""
        unknown = rows - rows @ self._axes.T @ self._axes
        return bool(np.linalg.norm(unknown) <= _ESTIMABLE * np.linalg.norm(rows) + ALIASED)

    def weights(self, rows: Floats) -> Floats:
        """The fit at each row, as weights of the columns of ``basis``."""
        return np.asarray(rows @ self._axes.T / self._values)
