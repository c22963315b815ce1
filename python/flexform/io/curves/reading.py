"""``read_curves``: which reader takes which file, and what all curves must satisfy."""

import codecs
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import get_args

import numpy as np

from flexform.base.collection import Collection
from flexform.base.errors import needs_extra
from flexform.base.types import Floats
from flexform.io.labels import Labels
from flexform.io.options import CurveRecord, Foreground, Objects, Options
from flexform.io.records import Found, LeftOut, ReadError
from flexform.io.sources import Entry, Source, read_collection

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".avif"),
    *(".heic", ".heif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm"),
)
# A module and its function. Each module loads with its first file, as its libraries are optional.
_READERS = {
    **dict.fromkeys(IMAGE_SUFFIXES, ("images.decoding", "read_image")),
    **dict.fromkeys(
        (".csv", ".tsv", ".txt", ".dat", ".xy", ".xyz", ".xlsx"), ("curves.tables", "read_table")
    ),
    **dict.fromkeys((".json", ".geojson"), ("curves.json_files", "read_json")),
    ".npy": ("curves.arrays", "read_npy"),
    ".npz": ("curves.arrays", "read_npz"),
    ".mat": ("curves.arrays", "read_mat"),
    ".tps": ("curves.tps", "read_tps"),
    ".roi": ("curves.imagej", "read_roi"),
    ".zip": ("curves.imagej", "read_roi_set"),
    ".svg": ("curves.svg", "read_svg"),
}
CURVE_SUFFIXES = tuple(_READERS)
_KINDS = {True: "closed", False: "open"}


def read_curves(
    source: Source,
    *,
    closed: bool | None = None,
    labels: Labels = None,
    label_column: str | None = None,
    skip_bad: bool = False,
    objects: Objects = "auto",
    foreground: Foreground = "auto",
    curve: int | None = None,
    encoding: str = "utf-8-sig",
    n_jobs: int | None = None,
) -> Collection[Floats]:
    """Read curves from images, tables, arrays, TPS files, ImageJ ROIs, SVG or JSON.

    Whatever was drawn on a screen comes back with x to the right and y up, so it plots as it
    looked. docs/reference/formats.md describes each format.

    Parameters
    ----------
    source : path or list of paths
        Files, folders (with their subfolders) or glob patterns.
    closed : bool, optional
        Needed for formats that do not say whether a curve is closed. Where a source has both
        kinds, it chooses one.
    labels : path, mapping, sequence, "folders", "files" or "names", optional
        A table or a mapping from names to labels, one label a shape, or where to take them from.
        By default they come from the files, their subfolders or names such as ``oak-12``.
    label_column : str, optional
        The heading of the labels, in a table with several columns.
    skip_bad : bool
        List unreadable files and shapes in ``skipped``, instead of stopping.
    objects : "auto", "largest" or "all"
        What to trace in an image. "auto" is each label of a label image, and otherwise the
        largest object.
    foreground : "auto", "light" or "dark"
        Whether objects are lighter or darker than their background.
    curve : int, optional
        Which curve of each TPS specimen to take, counting from 1; 0 is its landmarks.
    encoding : str
        Of tables and TPS files.
    n_jobs : int, optional
        Threads. By default, every core that the process may use.

    Returns
    -------
    Collection
        Of ``(points, dimension)`` arrays.

    Raises
    ------
    flexform.io.ReadError
        A ValueError that names the file and the cause.
    """
    for name, value, allowed in (
        ("closed", closed, (True, False, None)),
        ("objects", objects, get_args(Objects)),
        ("foreground", foreground, get_args(Foreground)),
    ):
        if value not in allowed:
            raise ValueError(f"{name} must be one of {allowed}, not {value!r}")
    if curve is not None and curve < 0:
        raise ValueError(f"curve must not be negative, but is {curve}")
    try:
        codecs.lookup(encoding)
    except LookupError as error:
        raise ValueError(str(error)) from None
    read = partial(_read_file, options=Options(objects, foreground, curve, encoding))
    return read_collection(
        source,
        dict.fromkeys(CURVE_SUFFIXES, read),
        labels=labels,
        label_column=label_column,
        skip_bad=skip_bad,
        encoding=encoding,
        n_jobs=n_jobs,
        pictures=IMAGE_SUFFIXES,
        threaded=IMAGE_SUFFIXES,
        review=lambda entries: _of_one_dimension(_of_one_kind(entries, closed)),
    )


def _read_file(path: Path, options: Options) -> Iterator[CurveRecord]:
    module, function = _READERS[path.suffix.lower()]
    with needs_extra("io"):
        for record in getattr(import_module(f"flexform.io.{module}"), function)(path, options):
            if isinstance(record, LeftOut):
                yield record
            elif not np.isfinite(record.shape).all():
                yield LeftOut("a coordinate is missing or infinite", record.name, bad=True)
            elif (record.shape == record.shape[:1]).all():
                yield LeftOut("it has fewer than two distinct points", record.name, bad=True)
            else:
                yield record


def _of_one_kind(entries: list[Entry[Floats]], closed: bool | None) -> list[Entry[Floats]]:
    """Make every curve open or every curve closed. A format that knows has the last word."""
    first = {e.record.closed: e for e in reversed(entries) if isinstance(e.record, Found)}
    how = "closed=True or closed=False (--closed or --open)"
    if closed is None and None in first:
        raise ReadError(
            first[None].path, f"it does not say whether its curves are closed: pass {how}"
        )
    if closed is None and len(first) > 1:
        raise ReadError(
            first[False].path,
            f"{first[False].name!r} is open but {first[True].name!r} is closed: "
            f"choose one kind with {how}",
        )
    if closed is None:
        return entries
    closed = bool(closed)
    if set(first) == {not closed}:
        message = f"the curves are read as {_KINDS[not closed]}, since their files say so"
        warnings.warn(message, stacklevel=5)
        return entries

    def settle(record: CurveRecord) -> CurveRecord:
        if isinstance(record, LeftOut):
            return record
        if record.closed in (None, closed):
            return replace(record, closed=closed)
        return LeftOut(f"it is {_KINDS[not closed]}", record.name)

    return [replace(entry, record=settle(entry.record)) for entry in entries]


def _of_one_dimension(entries: list[Entry[Floats]]) -> list[Entry[Floats]]:
    counts = Counter(e.record.shape.shape[1] for e in entries if isinstance(e.record, Found))
    if len(counts) < 2:
        return entries
    usual = counts.most_common(1)[0][0]

    def check(record: CurveRecord) -> CurveRecord:
        if isinstance(record, LeftOut) or record.shape.shape[1] == usual:
            return record
        cause = f"it has {record.shape.shape[1]} coordinates a point, and other curves have {usual}"
        return LeftOut(cause, record.name, bad=True)

    return [replace(entry, record=check(entry.record)) for entry in entries]
