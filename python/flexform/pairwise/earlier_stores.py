"""The matrix of a store that was finished under an earlier definition of the distance."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from flexform.base.files import PathLike
from flexform.base.protocols import UpgradingMetric
from flexform.base.types import Floats
from flexform.pairwise.manifest import job_of
from flexform.pairwise.store import TileStore


def earlier_matrix(
    metric: UpgradingMetric, shapes: Sequence[Any], others: Sequence[Any] | None, store: PathLike
) -> Floats | None:
    """None unless the store is such a one. The shapes are as the user gave them."""
    try:
        stored = json.loads(Path(store, "manifest.json").read_bytes())
        definition = stored["definition"]
        if stored["metric"] != type(metric).__name__ or not definition < metric.definition:
            return None
        same_settings = metric.from_settings(stored["settings"]) == metric
    except (OSError, ValueError, KeyError, TypeError):
        return None  # a new store, or one whose fault is reported when it is opened

    job = job_of(metric, shapes, others, partial(metric.pack_earlier, definition=definition))
    record = job.record | {"definition": definition}
    if same_settings:  # though the store may list some that its method never used
        record["settings"] = stored["settings"]
    disk = TileStore(store, replace(job, record=record))
    if not disk.is_finished:
        return None
    matrix = disk.matrix()
    warnings.warn(
        f"the store {store} was finished under definition {definition} of the distance, so its "
        f"numbers are not those of today's definition {metric.definition}; "
        "to compute those, use another folder",
        stacklevel=3,
    )
    return matrix
