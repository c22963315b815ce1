"""What the scikit-learn estimators share."""

import dataclasses
from typing import Any, Self

from sklearn.base import BaseEstimator

_PREFIX = "metric__"


class ShapeEstimator(BaseEstimator):  # type: ignore[misc]
    """Offers the settings of the frozen ``metric`` as parameters, such as ``metric__samples``."""

    metric: Any

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep)
        if deep and dataclasses.is_dataclass(self.metric):
            for field in dataclasses.fields(self.metric):
                params[_PREFIX + field.name] = getattr(self.metric, field.name)
        return params

    def set_params(self, **params: Any) -> Self:
        settings = {key: params.pop(key) for key in list(params) if key.startswith(_PREFIX)}
        super().set_params(**params)
        if unknown := settings.keys() - self.get_params().keys():
            raise ValueError(f"invalid parameter {min(unknown)!r}: the metric is {self.metric!r}")
        if settings:
            changes = {key.removeprefix(_PREFIX): value for key, value in settings.items()}
            self.metric = dataclasses.replace(self.metric, **changes)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags
