"""The file that says which job a store belongs to."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from flexform.base.files import atomic_path
from flexform.base.protocols import StorableMetric
from flexform.pairwise.settings import default_settings, metric_record

_VERSION = 1
_FINGERPRINT_BATCH = 256

_Pack = Callable[[Sequence[Any]], dict[str, NDArray[Any]]]


@dataclass(frozen=True)
class Job:
    """Everything that a matrix depends on."""

    shape: tuple[int, int]
    record: dict[str, Any]
    """The metric, its definition and settings, and fingerprints of the rows and columns."""
    defaults: Mapping[str, Any]
    """Of the settings. A store from before a setting existed was made with its default."""


def job_of(
    metric: StorableMetric, rows: Sequence[Any], columns: Sequence[Any] | None, pack: _Pack
) -> Job:
    record = metric_record(metric) | {
        "rows": _fingerprint(rows, pack),
        "columns": None if columns is None else _fingerprint(columns, pack),
    }
    shape = len(rows), len(rows if columns is None else columns)
    return Job(shape, record, default_settings(metric))


def _fingerprint(shapes: Sequence[Any], pack: _Pack) -> str:
    digest = hashlib.sha256()
    for start in range(0, len(shapes), _FINGERPRINT_BATCH):
        for name, array in sorted(pack(shapes[start : start + _FINGERPRINT_BATCH]).items()):
            digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
            digest.update(array.tobytes())
    return digest.hexdigest()


def write_manifest(path: Path, job: Job, tile: int) -> None:
    manifest = {"version": _VERSION, **job.record, "tile": tile}
    with atomic_path(path) as scratch:
        scratch.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def read_manifest(path: Path, job: Job) -> int:
    """Check that the store is this job's, and return its tile size."""
    try:
        manifest = json.loads(path.read_bytes())
        is_newer = manifest["version"] > _VERSION
        if not is_newer:
            difference, tile = _difference(manifest, job), int(manifest["tile"])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged, or not a flexform store's") from error
    if is_newer:
        raise ValueError(f"the store {path.parent} was made by a newer flexform; upgrade")
    if difference:
        raise ValueError(
            f"the store {path.parent} was made with {difference}; "
            "use another folder, or delete this one to start again"
        )
    if tile < 1:
        raise ValueError(f"{path} is damaged: its tile size is {tile}")
    return tile


def _difference(stored: dict[str, Any], job: Job) -> str | None:
    wanted = job.record
    if stored["metric"] != wanted["metric"]:
        return f"another metric ({stored['metric']})"
    if stored["definition"] != wanted["definition"]:
        return "a release of flexform that defines the distance differently"
    old, new = ({**job.defaults, **record["settings"]} for record in (stored, wanted))
    for name in old | new:
        if name not in old or name not in new or old[name] != new[name]:
            return f"other settings ({name}={old.get(name)!r}, not {new.get(name)!r})"
    if (stored["rows"], stored["columns"]) != (wanted["rows"], wanted["columns"]):
        return "other shapes, or the same in another order"
    return None
