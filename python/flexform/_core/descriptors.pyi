from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flexform._core import Execution
from flexform._core.curves import Metric, PreparedCurve

def describe(
    metric: Metric, curves: Sequence[PreparedCurve], execution: Execution, /
) -> NDArray[np.float32]: ...
