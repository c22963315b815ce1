"""Weights and random samples of shapes, neither of which depends on the shapes' order."""

import hashlib
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from flexform.base.protocols import Metric, ShortlistingMetric
from flexform.base.types import Floats, Ints


def check_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    """A weight for each of ``count`` shapes; by default 1."""
    if sample_weight is None:
        return np.ones(count)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (count,):
        raise ValueError(f"there are {count} shapes, but sample_weight has shape {weights.shape}")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must be finite and not negative")
    if not weights.any():
        raise ValueError("sample_weight must have a weight that is not zero")
    return weights


def sample_shapes(
    metric: Metric,
    shapes: Sequence[Any],
    weights: Floats,
    size: int,
    rng: np.random.RandomState,
    n_jobs: int | None,
) -> tuple[Ints, Floats]:
    """`weighted_sample` of prepared shapes, taken in an order of their own."""
    needs_order = np.count_nonzero(weights) > size
    order = _order_by_content(metric, shapes, n_jobs) if needs_order else np.arange(len(shapes))
    return weighted_sample(order, weights, size, rng)


def weighted_sample(
    order: Ints, weights: Floats, size: int, rng: np.random.RandomState
) -> tuple[Ints, Floats]:
    """Up to ``size`` positions, and weights with which they stand for all.

    This is priority sampling (Duffield, Lund and Thorup, 2007), so a heavy shape is never missed.
    """
    order = order[weights[order] > 0]
    if len(order) <= size:
        return order, weights[order]
    priorities = weights[order] / (1 - rng.random_sample(len(order)))
    ranking = np.argsort(-priorities)
    chosen = order[ranking[:size]]
    return chosen, np.maximum(weights[chosen], priorities[ranking[size]])


def order_by_distances(matrix: Floats) -> Ints:
    """The shapes of a square matrix, from the most central to the least."""
    return np.lexsort((np.einsum("ij,ij->i", matrix, matrix), matrix.sum(axis=1)))


def _order_by_content(metric: Metric, shapes: Sequence[Any], n_jobs: int | None) -> Ints:
    if isinstance(metric, ShortlistingMetric):  # which also ignores what the metric ignores
        rows = np.asarray(metric.descriptors(shapes, n_jobs))
        return np.lexsort((rows[:, 0], rows.sum(axis=1, dtype=np.float64)))
    return np.argsort([hashlib.sha256(pickle.dumps(shape)).digest() for shape in shapes])
