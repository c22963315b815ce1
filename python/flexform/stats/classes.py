"""What a symmetric distance matrix says about classes of shapes."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from flexform.base.types import Floats, Ints

PERMUTATIONS = 999


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Of naming each shape after its nearest other shape. Classes of one shape are not scored.

    Attributes
    ----------
    confusion : (classes, classes) array
        Row i counts the names given to class i. Tied neighbours share a vote.
    """

    confusion: Floats

    @property
    def scored(self) -> int:
        return round(float(self.confusion.sum()))

    @property
    def overall(self) -> float:
        return float(np.trace(self.confusion) / self.scored)

    @property
    def balanced(self) -> float:
        """The mean over the classes, whatever their sizes."""
        sizes = self.confusion.sum(axis=1)
        return float(np.mean(np.diag(self.confusion)[sizes > 0] / sizes[sizes > 0]))

    @property
    def majority(self) -> float:
        """The accuracy of always naming the largest class."""
        return float(self.confusion.sum(axis=1).max() / self.scored)


@dataclass(frozen=True)
class GroupTest:
    """PERMANOVA. ``pseudo_f`` is None if nothing varies within the classes."""

    pseudo_f: float | None
    r_squared: float
    p_value: float
    permutations: int


def leave_one_out(distances: Floats, classes: Ints) -> Accuracy:
    """Nothing is fitted or tuned, so a held-out shape has no part in its own prediction."""
    others = distances + np.diag(np.full(len(classes), np.inf))
    nearest = others == others.min(axis=1, keepdims=True)
    nearest[np.bincount(classes)[classes] < 2] = False
    rows, columns = np.nonzero(nearest)
    confusion = np.zeros((classes.max() + 1,) * 2)
    np.add.at(confusion, (classes[rows], classes[columns]), 1 / nearest.sum(axis=1)[rows])
    return Accuracy(confusion)


def permanova(
    distances: Floats, classes: Ints, rng: np.random.Generator, permutations: int = PERMUTATIONS
) -> GroupTest:
    """The share of the squared distances that lies between classes, against shuffled labels."""
    _, numbers, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    squares, count = distances**2, len(numbers)
    everyone, bounds = np.arange(count), np.concatenate([[0], np.cumsum(sizes)])

    def within(assigned: Ints) -> float:
        members = csr_array((np.ones(count), np.argsort(assigned, kind="stable"), bounds))
        return float(((members @ squares)[assigned, everyone] / sizes[assigned]).sum() / 2)

    total, observed = squares.sum() / (2 * count), within(numbers)
    # The total is fixed, so the pseudo-F rises as this falls. Rounding must not break a tie.
    as_low = observed + 1e-12 * total
    as_extreme = sum(within(rng.permutation(numbers)) <= as_low for _ in range(permutations))
    between = float(total - observed)
    freedom = (count - len(sizes)) / (len(sizes) - 1)
    return GroupTest(
        pseudo_f=between / observed * freedom if observed > 0 else None,
        r_squared=between / float(total) if total > 0 else 0.0,
        p_value=float(1 + as_extreme) / (1 + permutations),
        permutations=permutations,
    )


def holm(p_values: Floats) -> Floats:
    """The p-values, corrected for their number by Holm's step-down method."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(adjusted, 1)[np.argsort(order)])


def principal_coordinates(distances: Floats) -> tuple[Floats, Floats]:
    """Classical scaling to two axes: the scores, and each axis's share of the positive spectrum."""
    squares = distances**2
    gram = (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()) / 2
    values, vectors = np.linalg.eigh(gram)
    values, axes = np.maximum(values[::-1], 0), vectors[:, :-3:-1]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    return axes * np.sqrt(values[:2]), values[:2] / (values.sum() or 1)
