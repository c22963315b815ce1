"""Checks on the arguments of estimators and searches."""

import numbers
from collections.abc import Sequence
from typing import Any

from flexform.base.errors import ShapeError
from flexform.pairwise.metric import Metric


def check_metric(metric: object) -> Metric:
    if not isinstance(metric, Metric):
        raise TypeError(f"metric must be a CurveMetric or a SurfaceMetric, not {metric!r}")
    return metric


def check_count(name: str, value: object, shapes: int | None = None) -> int:
    """A whole number from 1 up to the number of ``shapes``, if that is given."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a positive integer, not {value!r}")
    if shapes is not None and int(value) > shapes:
        raise ValueError(f"{name} is {value}, but the number of shapes is only {shapes}")
    return int(value)


def check_comparable(metric: Metric, known: Sequence[Any], new: Sequence[Any]) -> None:
    """Two lists that were prepared apart may still differ, as curves can in their dimension."""
    try:
        metric.prepare([*known[:1], *new[:1]], 1)
    except ShapeError as error:
        raise ShapeError(0, error.cause) from None
