"""Scores that published tables use, and flexform does not offer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness.data import Floats, class_members


def recognition_rate(distances: Floats, labels: NDArray[Any], queries: NDArray[np.int64]) -> float:
    """The Swedish leaf protocol: the nearest of 25 random shapes of each class, over 100 draws.

    Row k of the distances belongs to shape ``queries[k]``.
    """
    rng = np.random.default_rng(0)
    members = class_members(labels)
    right = []
    for _ in range(100):
        training = np.concatenate([rng.permutation(indices)[:25] for indices in members])
        guesses = labels[training][distances[:, training].argmin(axis=1)]
        right.extend((guesses == labels[queries])[~np.isin(queries, training)])
    return float(np.mean(right))
