"""How the classes of a report differ."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from flexform.base.types import Floats, Ints
from flexform.stats import classes as statistics
from flexform.stats.classes import Accuracy, GroupTest

_MOST_CLASSES_IN_PAIRS = 6


@dataclass(frozen=True, eq=False)
class Groups:
    classes: list[str]
    sizes: Ints
    spreads: Floats
    """The mean distance within each class; 0 for a class of one."""
    copies: int
    accuracy: Accuracy
    test: GroupTest
    pairs: list[tuple[str, str, GroupTest]]
    """With p-values corrected for the number of pairs."""


def compare_groups(matrix: Floats, labels: Any, rng: np.random.Generator) -> Groups | None:
    """None unless two classes each have two different shapes."""
    classes, numbers = np.unique(labels, return_inverse=True)
    kept = ~statistics.copies(matrix, numbers)
    matrix, numbers = matrix[np.ix_(kept, kept)], numbers[kept]
    sizes = np.bincount(numbers)
    if np.count_nonzero(sizes > 1) < 2:
        return None
    test = statistics.permanova(matrix, numbers, rng)
    pairs = []
    if 2 < len(repeated := np.flatnonzero(sizes > 1)) <= _MOST_CLASSES_IN_PAIRS:
        for first, second in combinations(repeated, 2):
            both = np.isin(numbers, (first, second))
            found = statistics.permanova(matrix[np.ix_(both, both)], numbers[both], rng)
            pairs.append((str(classes[first]), str(classes[second]), found))
        corrected = statistics.holm(np.array([found.p_value for _, _, found in pairs])).tolist()
        pairs = [
            (a, b, replace(t, p_value=p)) for (a, b, t), p in zip(pairs, corrected, strict=True)
        ]
    within = np.bincount(numbers, (matrix * (numbers[:, None] == numbers)).sum(axis=1))
    return Groups(
        classes=classes.tolist(),
        sizes=sizes,
        spreads=within / np.maximum(sizes * (sizes - 1), 1),
        copies=int((~kept).sum()),
        accuracy=statistics.leave_one_out(matrix, numbers),
        test=test,
        pairs=pairs,
    )
