"""Whether a collection is one of rigid specimens, which the aligned distance suits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from flexform.base.collection import names_of
from flexform.base.errors import naming_shapes
from flexform.surfaces.metric import SurfaceMetric

_MOST_COMPARED = 24
# Between the values for teeth and for bodies in many postures: see benchmarks/surfaces/aligned.py.
_RIGID = 0.22


def rigid_misfit(shapes: Sequence[Any], n_jobs: int | None = None) -> float:
    """The median aligned distance to the nearer half of the others, among a few of the shapes."""
    chosen = np.unique(np.linspace(0, len(shapes) - 1, _MOST_COMPARED).round().astype(int))
    names = names_of(shapes)
    with naming_shapes([str(i) if names is None else names[i] for i in chosen]):
        matrix = SurfaceMetric("aligned").pairwise([shapes[i] for i in chosen], n_jobs=n_jobs)
    return float(np.median(np.sort(matrix)[:, 1 : 1 + len(chosen) // 2]))


def fit_rigidly(shapes: Sequence[Any], n_jobs: int | None = None) -> bool:
    """Whether surfaces fit each other by rigid motions, as bones do and posed bodies do not."""
    return len(shapes) > 1 and rigid_misfit(shapes, n_jobs) < _RIGID
