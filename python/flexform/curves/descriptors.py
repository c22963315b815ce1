"""Cheap invariant descriptors, for a search's shortlist."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flexform import _core


def describe(
    metric: _core.curves.Metric, curves: Sequence[_core.curves.PreparedCurve], n_jobs: int | None
) -> NDArray[np.float32]:
    """The sorted distances of the samples from their centre."""
    radii = [np.sort(np.linalg.norm(curve.state()["samples"], axis=1)) for curve in curves]
    return np.array(radii, dtype=np.float32)
