"""The checks on settings. Each returns its value as plain Python, which hashes and saves alike."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from flexform.base.errors import ShapeError
from flexform.base.protocols import AveragingMetric, Metric, StorableMetric

_LARGEST_INTEGER = 2**31 - 1  # that the core holds


def check_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_integer(
    name: str, value: object, least: int = -_LARGEST_INTEGER, most: int = _LARGEST_INTEGER
) -> int:
    """A whole number within the bounds. True and False are not numbers here."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise ValueError(f"{name} must be an integer, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    if int(value) > most:
        raise ValueError(f"{name} must be at most {most}, not {value}")
    return int(value)


def check_count(name: str, value: object, shapes: int | None = None) -> int:
    """A whole number from 1 up to the number of ``shapes``, if that is given."""
    count = check_integer(name, value, least=1)
    if shapes is not None and count > shapes:
        raise ValueError(f"{name} is {count}, but the number of shapes is only {shapes}")
    return count


def check_number(
    name: str, value: object, least: float = -math.inf, most: float = math.inf
) -> float:
    """A finite real number within the bounds."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise ValueError(f"{name} must be a number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    if float(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    if float(value) > most:
        raise ValueError(f"{name} must be at most {most}, not {value}")
    return float(value)


def check_choice(name: str, value: object, choices: Iterable[str]) -> str:
    choices = list(choices)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return str(value)


def check_fields(settings: Any) -> None:
    """Check each field of a frozen dataclass by its annotation, from ``__post_init__``.

    A field is a bool, an int, a float or a Literal of strings, and may also allow None.
    """
    for name, annotation in _annotations(settings.__class__).items():
        object.__setattr__(settings, name, _check_as(annotation, name, getattr(settings, name)))


@cache
def _annotations(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)}


def _check_as(annotation: Any, name: str, value: object) -> object:
    if get_origin(annotation) is Literal:
        return check_choice(name, value, get_args(annotation))
    if type(None) in get_args(annotation):
        return None if value is None else _check_as(get_args(annotation)[0], name, value)
    checks: dict[type, Any] = {bool: check_flag, int: check_integer, float: check_number}
    # A user's subclass of a metric may have fields of any other type.
    return checks[annotation](name, value) if annotation in checks else value


def check_metric(metric: object) -> Metric:
    if isinstance(metric, type) or not isinstance(metric, Metric):
        raise TypeError(
            f"metric must be a metric, such as CurveMetric(closed=True), not {metric!r}; "
            "for a distance of your own, subclass flexform.BaseMetric"
        )
    return metric


def check_averaging(metric: object) -> AveragingMetric:
    checked = check_metric(metric)
    if not isinstance(checked, AveragingMetric):
        name = type(metric).__name__
        raise TypeError(f"a {name} cannot average shapes; KMedoids works with any metric")
    return checked


def check_storable(metric: object) -> StorableMetric:
    checked = check_metric(metric)
    if not isinstance(checked, StorableMetric):
        raise TypeError(f"a {type(metric).__name__} cannot be stored: subclass flexform.BaseMetric")
    return checked


def check_comparable(metric: Metric, known: Sequence[Any], new: Sequence[Any]) -> None:
    """Two lists that were prepared apart may still differ, as curves can in their dimension."""
    try:
        metric.prepare([*known[:1], *new[:1]], 1)
    except ShapeError as error:
        raise ShapeError(0, error.cause) from None
