"""A metric as plain JSON values, for stores and index files."""

import inspect
import json
from typing import Any

import numpy as np

from flexform.base.protocols import StorableMetric


def metric_record(metric: StorableMetric) -> dict[str, Any]:
    """Everything that decides a metric's distances."""
    kind = type(metric)
    is_ours = kind.__module__.partition(".")[0] == "flexform"
    return {
        "metric": kind.__name__ if is_ours else f"{kind.__module__}.{kind.__qualname__}",
        "definition": metric.definition,
        "settings": json.loads(json.dumps(metric.settings(), default=_plain)),
    }


def default_settings(metric: StorableMetric) -> dict[str, Any]:
    parameters = inspect.signature(type(metric)).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def _plain(value: object) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"the metric's setting {value!r} cannot be saved: give it a settings method")
