"""Shapes turned so that they can be compared by eye."""

from collections.abc import Sequence
from typing import Any

import numpy as np


class Posed(Sequence[Any]):
    """Each curve turned to face its own model, when it is asked for. Meshes stay as they are."""

    def __init__(self, metric: Any, shapes: Sequence[Any], models: Sequence[Any]) -> None:
        self._metric, self._shapes, self._models = metric, shapes, models
        self.closed: bool | None = getattr(metric, "closed", None)

    def __len__(self) -> int:
        return len(self._shapes)

    def __getitem__(self, position: Any) -> Any:
        shape = self._shapes[position]
        if self.closed is None:
            return shape
        return np.asarray(shape) @ self._metric.match(self._models[position], shape).rotation.T
