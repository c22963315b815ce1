from collections.abc import Sequence

import numpy as np
from flexform._core import Execution
from flexform._core.curves import Metric, PreparedCurve
from numpy.typing import NDArray

def describe(
    metric: Metric, curves: Sequence[PreparedCurve], execution: Execution, /
) -> NDArray[np.float32]: ...
