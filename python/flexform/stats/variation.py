"""How specimens vary, as coordinates or as inner products: all that sums of squares need."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from flexform.base.types import Floats


@dataclass(frozen=True, eq=False)
class Coordinates:
    """A row for each specimen."""

    rows: Floats

    @property
    def total(self) -> float:
        return float(np.vdot(self.rows, self.rows))

    def along(self, directions: Floats) -> Floats:
        """The sum of squares that each unit row of ``directions`` explains."""
        parts = directions @ self.rows
        return np.asarray(np.einsum("ij,ij->i", parts, parts))

    def combined(self, weights: Any) -> "Coordinates":
        """Of the weighted sums of specimens that the rows of a matrix give. It may be sparse."""
        return Coordinates(weights @ self.rows)

    def without(self, basis: Any) -> "Coordinates":
        """The residuals of a fit by orthonormal columns, which may be sparse."""
        return Coordinates(self.rows - basis @ (basis.T @ self.rows))


@dataclass(frozen=True, eq=False)
class Products:
    """As `Coordinates`, from the inner products of the rows. They need not be Euclidean."""

    matrix: Floats

    @property
    def total(self) -> float:
        return float(np.trace(self.matrix))

    def along(self, directions: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", directions @ self.matrix, directions))

    def combined(self, weights: Any) -> "Products":
        return Products(weights @ (weights @ self.matrix).T)

    def without(self, basis: Any) -> "Products":
        half = self.matrix - basis @ (basis.T @ self.matrix)
        return Products(half - (basis @ (basis.T @ half.T)).T)


Variation: TypeAlias = Coordinates | Products


def of_coordinates(rows: Floats) -> Variation:
    """About their mean, in the smaller form: a mesh has more coordinates than a study specimens."""
    centred = rows - rows.mean(axis=0)
    return Coordinates(centred) if rows.shape[1] <= len(rows) else Products(centred @ centred.T)


def of_distances(distances: Floats) -> Products:
    """Gower's centred matrix."""
    products = -0.5 * distances**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    return Products(products)
