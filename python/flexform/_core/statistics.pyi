from collections.abc import Sequence

from flexform._core import Execution
from flexform._core.curves import Metric, PreparedCurve
from flexform.base.types import Floats

class Mean:
    shape: PreparedCurve
    variance: float
    converged: bool
    iterations: int
    distances: Floats
    aligned: Floats
    coordinates: Floats

def geodesic(
    metric: Metric, a: PreparedCurve, b: PreparedCurve, steps: int, execution: Execution, /
) -> list[Floats]: ...
def transfer(
    metric: Metric,
    source: PreparedCurve,
    deformed: PreparedCurve,
    target: PreparedCurve,
    execution: Execution,
    /,
) -> Floats: ...
def log(
    metric: Metric, base: PreparedCurve, curves: Sequence[PreparedCurve], execution: Execution, /
) -> Floats: ...
def aligned_points(
    metric: Metric, base: PreparedCurve, curves: Sequence[PreparedCurve], execution: Execution, /
) -> list[Floats]: ...
def geodesic_lengths(
    metric: Metric,
    bases: Sequence[PreparedCurve],
    curves: Sequence[PreparedCurve],
    execution: Execution,
    /,
) -> Floats: ...
def exp(
    metric: Metric, base: PreparedCurve, vectors: Floats, execution: Execution, /
) -> list[Floats]: ...
def mean(
    metric: Metric,
    curves: Sequence[PreparedCurve],
    weights: Sequence[float],
    start: PreparedCurve | None,
    max_iterations: int,
    tolerance: float,
    execution: Execution,
    /,
) -> Mean: ...
