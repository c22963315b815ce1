from collections.abc import Sequence
from typing import type_check_only

from flexform.base.types import Floats

class Mean:
    matrix: Floats
    converged: bool

@type_check_only
class Functions:
    def log(self, stack: Floats, /) -> Floats: ...
    def exp(self, stack: Floats, /) -> Floats: ...
    def geodesic(self, a: Floats, b: Floats, times: Floats, /) -> Floats: ...
    def distance(self, a: Floats, b: Floats, /) -> Floats: ...
    def mean(self, stack: Floats, weights: Sequence[float], /) -> Mean: ...

so: Functions
se: Functions
