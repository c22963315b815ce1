"""Cheap invariant descriptors, for a search's shortlist."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flexform import _core
from flexform.base.execution import execution


def describe(
    metric: _core.curves.Metric, curves: Sequence[_core.curves.PreparedCurve], n_jobs: int | None
) -> NDArray[np.float32]:
    """One row a curve, unchanged by whatever the metric ignores."""
    with execution("Describing", n_jobs) as running:
        return _core.descriptors.describe(metric, curves, running)
