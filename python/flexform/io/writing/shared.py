"""What the writers of every kind of shape share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.collection import Collection
from flexform.base.files import PathLike, atomic_path
from flexform.base.landmarks import landmarks_of
from flexform.io.covariates import saved_columns
from flexform.io.records import BINDING, joined_notes, saved_notes


def chosen_suffix(path: PathLike, *suffixes: str) -> str:
    for suffix in suffixes:
        if Path(path).name.lower().endswith(suffix):
            return suffix
    raise ValueError(f"cannot write {path}: its name must end in {' or '.join(suffixes)}")


def check_names(names: Sequence[str]) -> None:
    if len(names) == 0:
        raise ValueError("there are no shapes to write")
    if len({str(name).strip() for name in names} - {""}) < len(names):
        raise ValueError("the shapes need names that differ and are not blank")


def with_own_landmarks(shapes: Collection[Any]) -> Collection[Any]:
    """The collection, with the landmarks that ``with_landmarks`` gave its shapes among its own."""
    landmarks, notes = dict(shapes.landmarks), {}
    for name, shape in zip(shapes.names, shapes, strict=True):
        own = [note for note in saved_notes(shapes.notes.get(name)) if note != BINDING]
        if (points := landmarks_of(shape)) is not None:
            landmarks[name] = points
            own.append(BINDING)
        if own:
            notes[name] = joined_notes(own)
    return replace(shapes, landmarks=landmarks, notes=notes, covariates=shapes.own_columns())


def save_text(path: PathLike, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def offsets_of(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return np.cumsum([0, *map(len, parts)])


def save_packed(path: PathLike, arrays: Mapping[str, Any], shapes: Collection[Any]) -> None:
    """Write an .npz file of ``arrays`` and of all that the collection says about its shapes."""
    packed = {**arrays, "names": np.array(shapes.names, dtype=str)}
    if shapes.labels is not None:
        packed["labels"] = np.array(shapes.labels, dtype=str)
    if shapes.closed is not None:
        packed["closed"] = np.array(shapes.closed)
    if shapes.unit:
        packed["unit"] = np.array(shapes.unit)
    if shapes.notes:
        packed["notes"] = np.array([shapes.notes.get(name, "") for name in shapes.names])
    if shapes.landmarks:
        none = np.asarray(next(iter(shapes.landmarks.values())))[:0]
        parts = [shapes.landmarks.get(name, none) for name in shapes.names]
        packed |= {"landmarks": np.concatenate(parts), "landmark_offsets": offsets_of(parts)}
    packed |= saved_columns(shapes.own_columns())
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **packed)
