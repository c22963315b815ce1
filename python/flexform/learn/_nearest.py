"""Nearest shapes by comparing with all of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from flexform._execution import Progress
from flexform._metric import Metric
from flexform._types import Floats, Ints
from flexform.learn._matrices import row_slices, smallest


def nearest(
    metric: Metric, queries: Sequence[Any] | None, shapes: Sequence[Any], k: int, n_jobs: int | None
) -> tuple[Floats, Ints]:
    """For each prepared query, the distances and positions of the k nearest prepared shapes.

    Without queries, each shape is a query and is left out of its own results.
    """
    rows = shapes if queries is None else queries
    distances, positions = np.empty((len(rows), k)), np.empty((len(rows), k), dtype=np.int64)
    with Progress("Searching") as progress:
        for part in row_slices(len(rows), len(shapes)):
            block = metric._pairwise(rows[part], shapes, n_jobs)
            if queries is None:
                np.fill_diagonal(block[:, part], np.inf)
            distances[part], positions[part] = smallest(block, k)
            progress(part.stop, len(rows))
    return distances, positions
