from collections.abc import Sequence
from typing import Any, ClassVar, overload

from flexform._core import Execution
from flexform.base.types import Floats

class Method:
    __members__: ClassVar[dict[str, Method]]

class Sampling:
    __members__: ClassVar[dict[str, Sampling]]

class Options: ...

class PreparedCurve:
    @property
    def dimension(self) -> int: ...
    def points(self) -> Floats: ...
    def landmarks(self) -> Floats | None: ...
    def state(self) -> dict[str, Any]: ...

class Match: ...

class Metric:
    def __init__(self, options: Options, /) -> None: ...
    @property
    def symmetric(self) -> bool: ...
    def prepare(
        self, curves: Sequence[Floats], landmarks: Sequence[Floats], execution: Execution, /
    ) -> list[PreparedCurve]: ...
    def restore(
        self,
        samples: Floats,
        texture: Floats,
        midpoints: Floats,
        centre: Floats,
        length: float,
        axes: Floats,
        start: float,
        reversed: bool,
        offsets: Floats = ...,
        landmarks_at: Floats = ...,
        landmarks: Floats = ...,
    ) -> PreparedCurve: ...
    def state_under_definition_1(self, points: Floats, /) -> dict[str, Any]: ...
    def check(self, curves: Sequence[PreparedCurve], dimension: int, /) -> None: ...
    def distance(self, a: PreparedCurve, b: PreparedCurve, execution: Execution, /) -> float: ...
    def match(self, a: PreparedCurve, b: PreparedCurve, execution: Execution, /) -> Match: ...
    @overload
    def pairwise(self, curves: Sequence[PreparedCurve], execution: Execution, /) -> Floats: ...
    @overload
    def pairwise(
        self,
        rows: Sequence[PreparedCurve],
        columns: Sequence[PreparedCurve],
        execution: Execution,
        /,
    ) -> Floats: ...

def transfer(
    over_a: Floats, over_b: Floats, rotation: Floats, scale: float, points: Floats, /
) -> Floats: ...
def vector_path() -> str: ...
