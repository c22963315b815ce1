"""Tables, curves and masks on disk. Every file is written atomically."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from flexform.base.collection import Collection
from flexform.base.errors import ShapeError, needs_extra
from flexform.base.files import PathLike, atomic_path
from flexform.base.types import Floats
from flexform.io.text import protect

_SEPARATOR = re.compile(r"[;\t\r]")


def write_table(
    target: PathLike | TextIO, header: Sequence[Any], rows: Iterable[Sequence[Any]]
) -> None:
    """Write CSV in UTF-8 to a path or an open file; a path that ends in .tsv gets tabs.

    Text that a spreadsheet would run as a formula, such as ``=1+1``, gets a leading apostrophe,
    which flexform's readers take off again. Numbers are written in full.
    """

    def write(file: TextIO, delimiter: str) -> None:
        plain, quoted = (
            csv.writer(file, delimiter=delimiter, lineterminator="\n", quoting=quoting)
            for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC)
        )
        for row in chain([header], rows):
            cells = [protect(cell) if isinstance(cell, str) else cell for cell in row]
            # Some spreadsheets start a new cell at these marks, and it could be a formula.
            splits = any(isinstance(cell, str) and _SEPARATOR.search(cell) for cell in cells)
            (quoted if splits else plain).writerow(cells)

    if hasattr(target, "write"):
        write(target, ",")  # type: ignore[arg-type]
        return
    with atomic_path(target) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        write(file, "\t" if scratch.suffix.lower() == ".tsv" else ",")


def write_curves(path: PathLike, curves: Collection[Floats]) -> None:
    """Write a collection as a long table (.csv, .tsv) or as arrays (.npz).

    ``read_curves`` gives back the same coordinates, names, closedness and labels (as text).
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".tsv", ".npz"):
        raise ValueError(f"cannot write {path}: its name must end in .csv, .tsv or .npz")
    shapes = _checked_shapes(curves)
    if suffix == ".npz":
        arrays: dict[str, Any] = {
            "points": np.concatenate(shapes),
            "offsets": np.cumsum([0, *map(len, shapes)]),
            "names": np.array(curves.names, dtype=str),
        }
        if curves.labels is not None:
            arrays["labels"] = np.array(curves.labels, dtype=str)
        if curves.closed is not None:
            arrays["closed"] = np.array(curves.closed)
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **arrays)
        return

    columns: dict[str, Sequence[Any]] = {"name": curves.names}
    if curves.labels is not None:
        columns["label"] = [str(label) for label in curves.labels]
    if curves.closed is not None:
        columns["closed"] = [str(curves.closed).lower()] * len(curves)
    dimension = shapes[0].shape[1]
    axes = "xyz"[:dimension] if dimension <= 3 else [f"x{i + 1}" for i in range(dimension)]

    def rows() -> Iterator[list[Any]]:
        for shape, *facts in zip(shapes, *columns.values(), strict=True):
            yield from ([*facts, *point] for point in shape.tolist())

    write_table(path, [*columns, *axes], rows())


def write_masks(folder: PathLike, curves: Collection[Floats], size: int = 256) -> list[Path]:
    """Draw each outline, white on black, as a PNG image of ``size`` pixels a side.

    The files are ``LABEL/NAME.png``, or ``NAME.png`` without labels. All outlines are drawn to one
    scale. Returns the paths.
    """
    with needs_extra("io"):
        from PIL import Image, ImageDraw

    shapes = _checked_shapes(curves)
    if curves.closed is False or shapes[0].shape[1] != 2:
        raise ValueError("only closed curves in the plane can be drawn as masks")
    if not 8 <= size <= 4096:
        raise ValueError(f"size must be between 8 and 4096, not {size}")
    labels = [[]] * len(curves) if curves.labels is None else [[str(x)] for x in curves.labels]
    paths = [
        Path(folder, *map(_file_name, label), f"{_file_name(name)}.png")
        for label, name in zip(labels, curves.names, strict=True)
    ]
    if len({str(path).casefold() for path in paths}) < len(paths):
        raise ValueError("two shapes would get the same file name")
    fine = 4 * size  # Pillow's polygons cover every pixel that they touch
    scale = 0.9 * fine / max(np.ptp(shape, axis=0).max() for shape in shapes)
    for path, shape in zip(paths, shapes, strict=True):
        centred = shape - (shape.min(axis=0) + shape.max(axis=0)) / 2
        image = Image.new("L", (fine, fine))
        ImageDraw.Draw(image).polygon((centred * [scale, -scale] + fine / 2).ravel().tolist(), 255)
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as scratch:
            image.reduce(4).point(lambda value: 255 * (value > 127)).save(scratch)
    return paths


def _file_name(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.|^$', "_", name)


def _checked_shapes(curves: Collection[Floats]) -> list[Floats]:
    if len(curves) == 0:
        raise ValueError("there are no curves to write")
    if len({str(name).strip() for name in curves.names} - {""}) < len(curves):
        raise ValueError("the curves need names that differ and are not blank")
    shapes = [np.asarray(shape, dtype=np.float64) for shape in curves]
    for name, shape in zip(curves.names, shapes, strict=True):
        if shape.ndim != 2 or min(shape.shape) < 2 or shape.shape[1] != shapes[0].shape[1]:
            raise ShapeError(name, f"its array has shape {shape.shape}, not (points, dimension)")
        if not np.isfinite(shape).all():
            raise ShapeError(name, "a coordinate is missing or infinite")
    return shapes
