"""The shapes least like any other."""

from dataclasses import dataclass

import numpy as np

from flexform.base.copies import SAME_SHAPE
from flexform.base.types import Floats
from flexform.report.sample import Sample

NEIGHBOURS = 3
_MOST_OUTLIERS = 8
_CANDIDATES = 100  # outside the sample
_FAR_OUT = 3  # interquartile ranges


@dataclass(frozen=True)
class Outlier:
    """``ratio`` is its distance to its nearest few shapes, over the median of that distance."""

    position: int
    nearest: int
    ratio: float
    far_out: bool
    """Beyond the upper quartile by three interquartile ranges."""


def find_outliers(sample: Sample, from_centre: Floats) -> list[Outlier]:
    """``from_centre`` is each shape's distance from the centre of its cluster."""
    size, positions = len(sample.positions), sample.positions
    if size < 2 * NEIGHBOURS:
        return []
    rows = sample.matrix + np.diag(np.full(size, np.inf))
    # Outside the sample, only the shapes farthest from their centres are worth comparing.
    rest = np.setdiff1d(np.arange(len(sample.shapes)), positions)
    if len(rest):
        rest = rest[np.argsort(-from_centre[rest])[:_CANDIDATES]]
        candidates = [sample.shapes[i] for i in rest]
        rows = np.vstack([rows, sample.metric.pairwise(candidates, sample.members, sample.n_jobs)])
        positions = np.concatenate([positions, rest])
    apart = np.partition(rows, NEIGHBOURS, axis=1)[:, :NEIGHBOURS].mean(axis=1)
    lower, median, upper = np.quantile(apart[:size], [0.25, 0.5, 0.75])
    if median <= SAME_SHAPE * sample.matrix.max():  # most shapes are copies
        return []
    return [
        Outlier(
            position=int(positions[i]),
            nearest=int(positions[rows[i].argmin()]),
            ratio=float(apart[i] / median),
            far_out=bool(apart[i] > upper + _FAR_OUT * (upper - lower)),
        )
        for i in np.argsort(-apart, kind="stable")[: min(_MOST_OUTLIERS, size // 3)]
    ]
