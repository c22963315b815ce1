"""Collections of curves, in formats that read back whole."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from flexform.base.collection import Collection, is_missing_label
from flexform.base.errors import ShapeError
from flexform.base.files import PathLike
from flexform.base.types import Floats
from flexform.io.covariates import saved_columns
from flexform.io.writing import slicer, tps
from flexform.io.writing.shared import (
    check_names,
    chosen_suffix,
    offsets_of,
    save_packed,
    save_text,
    with_own_landmarks,
)
from flexform.io.writing.tables import write_table


def write_curves(path: PathLike, curves: Collection[Floats]) -> None:
    """Write curves as a long table (.csv, .tsv), arrays (.npz), TPS or Slicer markups (.mrk.json).

    ``read_curves`` gives back the same coordinates, names, closedness, labels (as text), notes,
    landmarks, unit and covariates. Slicer's points are in 3D, so plane curves get a z of 0.
    """
    suffix = chosen_suffix(path, ".csv", ".tsv", ".npz", ".tps", ".mrk.json")
    shapes, curves = checked_curves(curves), with_own_landmarks(curves)
    if suffix == ".npz":
        save_packed(path, {"points": np.concatenate(shapes), "offsets": offsets_of(shapes)}, curves)
    elif suffix in (".csv", ".tsv"):
        _write_long_table(path, shapes, curves)
    else:
        module = tps if suffix == ".tps" else slicer
        save_text(path, module.curves_text(shapes, curves, _remarks(curves)))


def checked_curves(curves: Collection[Floats]) -> list[Floats]:
    check_names(curves.names)
    shapes = [np.asarray(shape, dtype=np.float64) for shape in curves]
    for name, shape in zip(curves.names, shapes, strict=True):
        if shape.ndim != 2 or min(shape.shape) < 2 or shape.shape[1] != shapes[0].shape[1]:
            raise ShapeError(name, f"its array has shape {shape.shape}, not (points, dimension)")
        if not np.isfinite(shape).all():
            raise ShapeError(name, "a coordinate is missing or infinite")
        if np.shape(curves.landmarks.get(name, shape))[1:] != shape.shape[1:]:
            raise ShapeError(name, f"its landmarks are not (landmarks, {shape.shape[1]})")
    return shapes


def _remarks(curves: Collection[Floats]) -> list[dict[str, Any]]:
    """For each curve, what other programs' formats have no field for."""
    labels = [None] * len(curves) if curves.labels is None else map(str, curves.labels)
    covariates = _covariate_cells(curves)
    return [
        {
            "name": name,
            "label": label,
            "closed": curves.closed,
            "unit": curves.unit,
            "note": curves.notes.get(name),
            **{heading: cells[i] for heading, cells in covariates.items()},
        }
        for i, (name, label) in enumerate(zip(curves.names, labels, strict=True))
    ]


def _covariate_cells(curves: Collection[Floats]) -> dict[str, list[Any]]:
    return {
        heading: ["" if is_missing_label(cell) else cell for cell in cells.tolist()]
        for heading, cells in saved_columns(curves.own_columns()).items()
    }


def _write_long_table(path: PathLike, shapes: list[Floats], curves: Collection[Floats]) -> None:
    every_row: dict[str, Sequence[Any]] = {"name": curves.names}
    if curves.labels is not None:
        every_row["label"] = [str(label) for label in curves.labels]
    if curves.closed is not None:
        every_row["closed"] = [str(curves.closed).lower()] * len(curves)
    # Landmarks share one cell, so that each row stays a point of the curve for other programs.
    landmarks = {name: np.ravel(points).tolist() for name, points in curves.landmarks.items()}
    first_row = {
        "unit": [curves.unit or ""] * len(curves),
        "note": [curves.notes.get(name, "") for name in curves.names],
        "landmarks": [" ".join(map(str, landmarks.get(name, []))) for name in curves.names],
    }
    first_row = {heading: cells for heading, cells in first_row.items() if any(cells)}
    first_row |= _covariate_cells(curves)
    dimension = shapes[0].shape[1]
    axes = "xyz"[:dimension] if dimension <= 3 else [f"x{i + 1}" for i in range(dimension)]

    def rows() -> Iterator[list[Any]]:
        for i, shape in enumerate(shapes):
            before = [cells[i] for cells in every_row.values()]
            after = [cells[i] for cells in first_row.values()]
            for point in shape.tolist():
                yield [*before, *point, *after]
                after = [""] * len(after)

    write_table(path, [*every_row, *axes, *first_row], rows())
