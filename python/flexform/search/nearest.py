"""Nearest shapes by comparing with all of them, or with a shortlist."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.checks import check_comparable
from flexform.base.execution import Progress
from flexform.base.protocols import Metric, ShortlistingMetric
from flexform.base.types import Floats, Ints
from flexform.pairwise.blocks import row_slices, smallest


def nearest(
    metric: Metric, queries: Sequence[Any] | None, shapes: Sequence[Any], k: int, n_jobs: int | None
) -> tuple[Floats, Ints]:
    """For each prepared query, the distances and positions of the k nearest prepared shapes.

    Without queries, each shape is a query and is left out of its own results.
    """
    rows = shapes if queries is None else queries
    check_comparable(metric, shapes, rows)
    distances, positions = np.empty((len(rows), k)), np.empty((len(rows), k), dtype=np.int64)
    with Progress("Searching") as progress:
        for part in row_slices(len(rows), len(shapes)):
            block = metric.pairwise_prepared(rows[part], shapes, n_jobs)
            if queries is None:
                np.fill_diagonal(block[:, part], np.inf)
            distances[part], positions[part] = smallest(block, k)
            progress(part.stop, len(rows))
    return distances, positions


def nearest_by_shortlist(
    metric: ShortlistingMetric,
    queries: Sequence[Any],
    shapes: Sequence[Any],
    descriptors: NDArray[np.float32],
    k: int,
    shortlist: int,
    n_jobs: int | None,
) -> tuple[Floats, Ints]:
    """As ``nearest``, among the ``shortlist`` shapes whose descriptors are nearest a query's."""
    distances = np.empty((len(queries), k))
    positions = np.empty((len(queries), k), dtype=np.int64)
    check_comparable(metric, shapes, queries)
    with Progress("Searching") as progress:
        for i, wanted in enumerate(metric.descriptors(queries, n_jobs)):
            misfit = _squared_distances(descriptors, wanted)
            chosen = np.sort(np.argpartition(misfit, shortlist - 1)[:shortlist])
            block = metric.pairwise_prepared(
                [queries[i]], [shapes[j] for j in chosen.tolist()], n_jobs
            )
            distances[i : i + 1], order = smallest(block, k)
            positions[i] = chosen[order[0]]
            progress(i + 1, len(queries))
    return distances, positions


def _squared_distances(
    rows: NDArray[np.float32], point: NDArray[np.float32]
) -> NDArray[np.float32]:
    # By differences: expanding the square would lose near copies to single-precision rounding.
    result = np.empty(len(rows), dtype=np.float32)
    for part in row_slices(len(rows), 4 * len(point)):
        offsets = rows[part] - point
        np.einsum("ij,ij->i", offsets, offsets, out=result[part])
    return result
