"""A metric as plain JSON values, for stores and index files."""

import dataclasses
import json
from typing import Any

from flexform.pairwise.metric import Metric


def describe(metric: Metric) -> dict[str, Any]:
    """Everything that decides a metric's distances."""
    fields: Any = metric
    settings = json.dumps(dataclasses.asdict(fields), default=lambda scalar: scalar.item())
    return {
        "metric": type(metric).__name__,
        "definition": metric.definition,
        "settings": json.loads(settings),
    }
