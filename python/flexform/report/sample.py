"""The shapes of a report, and the distances among a sample of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from flexform.base.collection import Collection
from flexform.base.protocols import AveragingMetric, CurveMatchingMetric, ExplainedMetric, Metric
from flexform.base.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Sample:
    """``matrix`` has the distances among the prepared ``shapes`` at ``positions``."""

    metric: Metric
    shapes: list[Any]
    positions: Ints
    matrix: Floats
    """Symmetric, and all zero if the shapes are copies of one."""
    n_jobs: int | None

    @property
    def members(self) -> list[Any]:
        return [self.shapes[i] for i in self.positions]

    @property
    def averaging_metric(self) -> AveragingMetric | None:
        """The metric, if its means show what it compares. The spectrum's would blur postures."""
        metric = self.metric
        if not isinstance(metric, AveragingMetric):
            return None
        is_own = isinstance(metric, CurveMatchingMetric) or metric.geodesic_metric() == metric
        return metric if is_own else None

    @property
    def clustering_metric(self) -> AveragingMetric | None:
        """The metric, if its means are cheap enough to cluster by: those of curves."""
        return self.averaging_metric if isinstance(self.metric, CurveMatchingMetric) else None


def draw_sample(
    data: Collection[Any], metric: Metric, size: int, rng: np.random.Generator, n_jobs: int | None
) -> Sample:
    shapes = metric.prepare(data, n_jobs)
    positions = np.sort(rng.choice(len(data), size, replace=False))
    matrix = metric.pairwise([shapes[i] for i in positions], n_jobs=n_jobs)
    matrix = (matrix + matrix.T) / 2  # a metric may be one-sided
    np.fill_diagonal(matrix, 0)
    if isinstance(metric, ExplainedMetric) and matrix.max() <= metric.resolution:
        matrix[:] = 0
    return Sample(metric, shapes, positions, matrix, n_jobs)
