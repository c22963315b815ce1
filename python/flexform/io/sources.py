"""From a source to a Collection, for any kind of shape.

Every file of the source is read, or listed in ``skipped`` with the reason.
"""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from flexform.base.collection import Collection
from flexform.base.copies import find_copies
from flexform.base.execution import Progress
from flexform.base.files import PathLike
from flexform.base.landmarks import with_landmarks
from flexform.io.companions import annotated_images, cellpose_repeats, whole_files
from flexform.io.covariates import read_covariates
from flexform.io.finding import Source, common_folder, find_files, suffix_of
from flexform.io.formats import IMAGE_FORMATS, Format, Records, read_files
from flexform.io.label_tables import LabelTable
from flexform.io.labels import Labels, assign_labels, table_path
from flexform.io.names import named_records
from flexform.io.options import Options
from flexform.io.records import (
    BINDING,
    Entry,
    Found,
    LeftOut,
    ReadError,
    ReadWarning,
    Record,
    joined_notes,
    some_of,
)
from flexform.io.scales import scaled

Shape = TypeVar("Shape")


@dataclass
class Contents(Generic[Shape]):
    """The shapes of a source and what was left out, as a reader checks them step by step."""

    entries: list[Entry[Shape]]
    skipped: dict[str, str]
    options: Options

    def revise(self, step: Callable[[Found[Shape]], Record[Shape]]) -> None:
        """Pass each shape through ``step``, which may change it or leave it out."""
        kept = []
        for entry in self.entries:
            record = step(entry.found)
            if isinstance(record, Found):
                kept.append(entry if record is entry.found else replace(entry, found=record))
            else:
                self.leave_out(entry.name, entry.path, replace(record, name=entry.found.name))
        if not kept:
            raise ReadError(self.entries[0].path, self.skipped[self.entries[0].name])
        self.entries = kept

    def leave_out(self, name: str, path: Path, record: LeftOut) -> None:
        if record.bad and not self.options.skip_bad:
            raise ReadError(path, record.describe())
        self.skipped[name] = record.cause

    def _bound(self, entry: Entry[Shape]) -> Any:
        """Landmarks bind only on request: many lie off the curve, and binding changes distances."""
        if not (self.options.match_landmarks or BINDING in entry.found.notes):
            return entry.found.shape
        if entry.found.landmarks is None:
            raise ReadError(entry.path, f"{entry.name!r} has no landmarks to match")
        try:
            return with_landmarks(entry.found.shape, entry.found.landmarks)
        except ValueError as error:
            raise ReadError(entry.path, f"{entry.name!r}: {error}") from None

    def collection(self, labels: Labels, table: PathLike | None) -> Collection[Shape]:
        """Scale and label the shapes, and warn the reader's caller of what was left out."""
        of_labels, of_covariates = (
            LabelTable(path, self.entries, self.options) if path else None
            for path in _table_paths(labels, table)
        )

        def having(heading: object) -> LabelTable | None:
            return of_covariates if of_covariates and of_covariates.has(str(heading)) else None

        entries, unit = scaled(self.entries, having(self.options.scale) or of_labels, self.options)
        if labels is None and self.options.label_column:
            of_labels = having(self.options.label_column)
        classes, remarks = assign_labels(entries, of_labels or labels, self.options)
        closed = entries[0].found.closed
        names, shapes = [e.name for e in entries], list(map(self._bound, entries))
        for position, (original, exact) in find_copies(shapes, closed).items():
            kind = "a copy" if exact else "nearly a copy"
            remarks.setdefault(position, []).append(f"it is {kind} of {names[original]}")
        notes = {e.name: e.found.noting(*remarks.get(i, ())).notes for i, e in enumerate(entries)}
        if self.skipped:
            message = f"left out {len(self.skipped)}: {_causes(self.skipped)}"
            warnings.warn(message, ReadWarning, stacklevel=3)
        return Collection(
            shapes,
            names,
            classes,
            closed,
            notes={name: joined_notes(own) for name, own in notes.items() if own},
            skipped=self.skipped,
            landmarks={e.name: e.found.landmarks for e in entries if e.found.landmarks is not None},
            unit=unit,
            covariates=read_covariates(entries, of_labels, of_covariates),
        )


def source_files(source: Source, labels: Labels, table: PathLike | None = None) -> list[Path]:
    """The files to read, which the tables of labels and covariates are not."""
    files = whole_files(find_files(source))
    if not (tables := {path.resolve() for path in _table_paths(labels, table) if path}):
        return files
    return [file for file in files if file.resolve() not in tables] or files


def _table_paths(labels: Labels, table: PathLike | None) -> tuple[Path | None, Path | None]:
    if not isinstance(table, str | os.PathLike | None):
        raise TypeError("table must be a file: for a DataFrame, use the collection's with_table")
    return table_path(labels), None if table is None else Path(table).expanduser()


def read_contents(
    files: Sequence[Path], formats: Mapping[str, Format], options: Options, n_jobs: int | None
) -> Contents[Any]:
    """Read and name what the files hold. It is an error if that is no shape at all."""
    contents: Contents[Any] = Contents([], {}, options)
    named = named_records(_read_all(files, formats, options, n_jobs))
    for name, path, record in named:
        if isinstance(record, Found):
            contents.entries.append(Entry(name, path, record))
        else:
            contents.leave_out(name, path, record)
    if contents.entries:
        return contents
    if len(named) == 1 and isinstance(only := named[0][2], LeftOut):
        raise ReadError(files[0], only.describe())
    raise ReadError(common_folder(files) if files[1:] else files[0], _causes(contents.skipped))


def _causes(skipped: Mapping[str, str]) -> str:
    return some_of([f"{name}: {cause}" for name, cause in skipped.items()], "; ")


def _read_all(
    files: Sequence[Path], formats: Mapping[str, Format], options: Options, n_jobs: int | None
) -> dict[Path, Records]:
    records: dict[Path, Records] = {}

    def pass_over(causes: Mapping[Path, str]) -> None:
        records.update({path: [LeftOut(cause)] for path, cause in causes.items()})

    def read(chosen: Sequence[Path]) -> None:
        batch = [path for path in chosen if path not in records]
        with closing(read_files(batch, formats, options, n_jobs)) as outcomes:
            for path, outcome in zip(batch, outcomes, strict=True):
                records[path] = outcome
                progress(len(records), len(files))

    images = {path: None for path in files if suffix_of(path) in IMAGE_FORMATS}
    with Progress("Reading") as progress:
        pass_over(cellpose_repeats(files))
        read([path for path in files if path not in images])
        pictures = [
            (path, record.picture)
            for path, found in records.items()
            for record in found
            if isinstance(record, Found) and record.picture
        ]
        pass_over(annotated_images(pictures, list(images)))
        read(list(images))
    return {path: records[path] for path in files}
