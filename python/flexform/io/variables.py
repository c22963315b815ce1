"""The variables of NumPy and MATLAB files, and those that describe the shapes beside them."""

import math
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from flexform.base.meshes import as_indices, split_rows
from flexform.io.limits import MAX_UNPACKED_BYTES, check_archive, check_limit
from flexform.io.records import Found, NoShapesError, Record, saved_notes
from flexform.io.text import is_missing

DESCRIPTIONS = {
    *("name", "names", "id", "label", "labels", "closed", "notes", "unit"),
    *("landmarks", "landmark_offsets", "landmark_index"),
}
_PICKLED = (
    "it holds pickled Python objects, which could run code and are never loaded: "
    "save curves of different lengths with numpy.savez(path, *curves)"
)


def load_npy(path: Path) -> NDArray[Any]:
    with path.open("rb") as file:
        return _array(file, path.stat().st_size)


def load_npz(path: Path) -> dict[str, NDArray[Any]]:
    check_archive(path)
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        return {m.filename[:-4]: _array(archive.open(m), m.file_size) for m in members}


def _array(file: IO[bytes], size: int) -> NDArray[Any]:
    header: Any = (
        npy.read_array_header_1_0 if npy.read_magic(file)[0] == 1 else npy.read_array_header_2_0
    )
    shape, _, dtype = header(file)
    if dtype.hasobject:
        raise NoShapesError(_PICKLED)
    if math.prod(shape) * dtype.itemsize > size:
        raise ValueError("it is cut short")
    check_limit(size, MAX_UNPACKED_BYTES, "bytes")
    file.seek(0)
    return np.asarray(npy.read_array(file, allow_pickle=False))


def described(
    records: Sequence[Record[Any]], variables: Mapping[str, Any]
) -> Iterator[Record[Any]]:
    """The records with the names, labels, landmarks and the like that lie beside them."""
    known = {key.casefold(): value for key, value in variables.items() if value is not None}
    count = len(records)

    def column(*keys: str) -> list[Any]:
        if (key := next((key for key in keys if key in known), None)) is None or not count:
            return [None] * count
        values = [np.ravel(v)[0] if np.size(v) else None for v in np.ravel(known[key])]
        if len(values) == 1 and not key.endswith("s"):
            return values * count
        if len(values) != count:
            raise ValueError(f"it has {count} shapes but {len(values)} {key}")
        return values

    saved = "names" in known and bool({"offsets", "vertex_offsets"} & known.keys())
    names, labels, closed = (
        column("names", "name", "id"),
        column("labels", "label"),
        column("closed"),
    )
    notes, units = column("notes") if saved else [None] * count, column("unit")
    landmarks = _landmarks(records, known)
    facts = {
        key: np.ravel(value)
        for key, value in variables.items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufU" and value.size == count
    }
    for i, record in enumerate(records):
        if names[i] is not None and ("names" in known or count == 1):
            record = replace(record, name=as_text(names[i]))
        if isinstance(record, Found):
            label = record.label if labels[i] is None else as_text(labels[i])
            record = replace(
                record.noting(*saved_notes(notes[i])),
                label=None if label and is_missing(label) and not saved else label,
                closed=bool(closed[i])
                if isinstance(closed[i], np.bool_ | np.number)
                else record.closed,
                unit=record.unit if units[i] is None else as_text(units[i]),
                landmarks=record.landmarks if landmarks[i] is None else landmarks[i],
                facts={key: as_text(cells[i]) for key, cells in facts.items()} | dict(record.facts),
                origin="saved" if saved else record.origin,
            )
        yield record


def _landmarks(records: Sequence[Record[Any]], known: Mapping[str, Any]) -> list[Any]:
    if records and "landmark_index" in known:
        indices = np.atleast_2d(as_indices(known["landmark_index"], "landmark_index"))
        parts = [
            record.shape[own] if isinstance(record, Found) else ()
            for record, own in zip(records, indices, strict=True)
        ]
    elif records and "landmarks" in known:
        points = np.asarray(known["landmarks"], dtype=np.float64)
        if "landmark_offsets" in known:
            parts = split_rows(points, np.ravel(known["landmark_offsets"]), "landmark_offsets")
        else:
            parts = [points] if points.ndim == 2 else list(points)
    else:
        return [None] * len(records)
    if len(parts) != len(records):
        raise ValueError(f"it has {len(records)} shapes but landmarks for {len(parts)}")
    return [part if len(part) else None for part in parts]


def as_text(value: Any) -> str:
    if isinstance(value, np.floating | float) and value.is_integer():
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value).strip()
