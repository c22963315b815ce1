"""How the classes of a report differ."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

from flexform.base.collection import Collection
from flexform.base.copies import distinct, resolution, scorable
from flexform.base.types import Floats, Ints
from flexform.learn.shape_space import ShapeSpace
from flexform.report.sample import Sample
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


def compare_groups(
    data: Collection[Any], sample: Sample, rng: np.random.Generator
) -> Groups | None:
    """For the sampled shapes ``data``. None unless two classes each have two different shapes."""
    kept = distinct(sample.matrix, resolution(sample.metric, sample.matrix), among=scorable(data))
    classes, numbers = np.unique(np.asarray(data.labels)[kept], return_inverse=True)
    matrix = sample.matrix[np.ix_(kept, kept)]
    sizes = np.bincount(numbers)
    if np.count_nonzero(sizes > 1) < 2:
        return None
    tested = _distances_to_test(sample)[np.ix_(kept, kept)]
    test = statistics.permanova(tested, numbers, rng)
    pairs = []
    if 2 < len(repeated := np.flatnonzero(sizes > 1)) <= _MOST_CLASSES_IN_PAIRS:
        for first, second in combinations(repeated, 2):
            both = np.isin(numbers, (first, second))
            found = statistics.permanova(tested[np.ix_(both, both)], numbers[both], rng)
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
        copies=int((data.labelled & ~kept).sum()),
        accuracy=statistics.leave_one_out(matrix, numbers),
        test=test,
        pairs=pairs,
    )


def _distances_to_test(sample: Sample) -> Floats:
    """Procrustes distances, if the shapes have a mean: no other keeps so little of the storage."""
    if (metric := sample.averaging_metric) is None:
        return sample.matrix
    coordinates = ShapeSpace(metric, n_jobs=sample.n_jobs).fit_transform(sample.members)
    return np.asarray(squareform(pdist(coordinates)))
