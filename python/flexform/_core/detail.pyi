from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flexform._core import Execution
from flexform._core.curves import Metric, PreparedCurve

DESCRIPTOR_WEIGHTS: list[float]
UNIT: float
WEIGHTS: list[float]
CAPS: list[int]

def describe(
    metric: Metric,
    curves: Sequence[PreparedCurve],
    weights: Sequence[float],
    execution: Execution,
    /,
) -> NDArray[np.float32]: ...
def feature_bytes(curve: PreparedCurve, reversed: bool, mirrored: bool, /) -> NDArray[np.uint8]: ...
