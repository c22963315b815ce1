"""From a command's inputs and shared options to shapes and their metric."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from flexform.base.errors import ShapeError, naming_shapes
from flexform.cli import options
from flexform.cli.options import reading
from flexform.cli.options.metrics import new_metric, refuse_contradictions
from flexform.cli.options.sections import Given
from flexform.cli.output import count, plural, say
from flexform.cli.paths import split_selector

if TYPE_CHECKING:
    from flexform.base.collection import Collection

_MOST_NOTES = 5
_NOUNS = {True: "closed curve", False: "open curve", None: "mesh"}


class Single(NamedTuple):
    name: str
    as_read: Any
    prepared: Any


class Loader:
    """Reads every input of one command. The first decides the metric, and the rest must suit it."""

    def __init__(self, shared: Mapping[str, Any], curves_only: bool = False) -> None:
        self.metric: Any = None
        self.n_jobs: int | None = shared.get("n_jobs")
        self._given = Given(shared)
        self._curves_only = curves_only
        self._sources: dict[tuple[str, ...], Collection[Any]] = {}

    @property
    def has_meshes(self) -> bool:
        from flexform.base.protocols import CurveMatchingMetric

        return not isinstance(self.metric, CurveMatchingMetric)

    def read(self, sources: Sequence[str], labelled: bool = True) -> "Collection[Any]":
        """The shapes as their files have them. ``--labels`` applies if ``labelled``."""
        paths, names = zip(*map(split_selector, sources), strict=True)
        paths = tuple(dict.fromkeys(paths))
        chosen = [name for name in names if name is not None]
        if chosen and (len(paths) > 1 or len(chosen) < len(names)):
            raise click.UsageError("shapes chosen with ::NAME must all come from one source")
        if paths not in self._sources:
            self._sources[paths] = self._read_files(paths, labelled)
        data = self._sources[paths]
        if chosen:
            for name in chosen:
                if name not in data.names:
                    raise ValueError(data.skipped.get(name) or _not_among(paths[0], name, data))
            data = replace(data[[data.names.index(n) for n in dict.fromkeys(chosen)]], skipped={})
        _tell_remarks(data)
        return data

    def read_one(self, source: str) -> "Collection[Any]":
        data = self.read([source], labelled=False)
        if len(data) > 1:
            raise ValueError(
                f"{source} has {len(data)} shapes: choose one, as in '{source}::{data.names[0]}'"
            )
        return data

    def read_usable(self, sources: Sequence[str]) -> "Collection[Any]":
        """The shapes as their files have them, less any that ``load`` would skip."""
        data = self.read(sources)
        self._suit_metric(data, sources)
        if self._given.get("skip_bad"):
            skipped = self._prepare(data).skipped
            kept = [i for i, name in enumerate(data.names) if name not in skipped]
            data = replace(data[kept], skipped=skipped)
        say(f"Read {describe(data)}")
        return data

    def load(self, sources: Sequence[str], labelled: bool = True) -> "Collection[Any]":
        """The shapes, prepared by the metric."""
        data = self.read(sources, labelled)
        self._suit_metric(data, sources)
        data = self._prepare(data)
        say(f"Read {describe(data)}")
        return data

    def load_one(self, source: str) -> Single:
        data = self.read_one(source)
        self._suit_metric(data, [source])
        with naming_shapes([source]):
            return Single(data.names[0], data[0], self.metric.prepare(data.shapes, self.n_jobs)[0])

    def adopt(self, metric: Any, owner: str) -> None:
        """Use a stored metric. Options that contradict it are refused."""
        refuse_contradictions(self._given, metric, owner)
        self.metric = metric

    def _prepare(self, data: "Collection[Any]") -> "Collection[Any]":
        try:
            return replace(data, shapes=self.metric.prepare(data, self.n_jobs))
        except ShapeError:
            if not self._given.get("skip_bad"):
                raise
        usable, skipped = {}, {}
        for position, name in enumerate(data.names):
            try:
                usable[position] = self.metric.prepare([data[position]], self.n_jobs)[0]
            except ShapeError as error:
                skipped[name] = error.cause
                say(f"Skipped {name}: {error.cause}")
        if not usable:
            raise ValueError("no usable shape is left")
        kept = data[list(usable)]
        return replace(kept, shapes=list(usable.values()), skipped=data.skipped | skipped)

    def _read_files(self, paths: Sequence[str], labelled: bool) -> "Collection[Any]":
        from flexform.io import ReadWarning, read_curves
        from flexform.io.surfaces import read_surfaces

        settings = self._given.among(
            options.JOBS, reading.FILES, reading.LABELS if labelled else []
        )
        for_curves = self._given.among(reading.CURVE_FILES)
        if self.metric is not None and not self.has_meshes:
            for_curves.setdefault("closed", self.metric.closed)
        with warnings.catch_warnings(action="ignore", category=ReadWarning):
            if not _has_meshes(paths, xyz_is_curve="closed" in for_curves):
                return read_curves(paths, **settings, **for_curves)
            if self._curves_only:
                command = click.get_current_context().info_name
                raise ValueError(f"'{command}' is for curves, but {paths[0]} has meshes")
            self._given.refuse("is for curves, but these are meshes", reading.CURVE_FILES)
            return read_surfaces(paths, **settings)

    def _suit_metric(self, data: "Collection[Any]", sources: Sequence[str]) -> None:
        if self.metric is None:
            self.metric = new_metric(self._given, data.closed)
        if (expected := None if self.has_meshes else self.metric.closed) != data.closed:
            raise ValueError(
                f"{sources[0]} has {plural(_NOUNS[data.closed])}, "
                f"which cannot be compared with {plural(_NOUNS[expected])}"
            )


def describe(data: "Collection[Any]") -> str:
    classes = "" if data.labels is None else f" in {count(len(set(data.labels)), 'class')}"
    return count(len(data), _NOUNS[data.closed]) + classes


def require_labels(data: "Collection[Any]") -> Any:
    if data.labels is None:
        raise ValueError(
            "the shapes have no labels: put each class in its own subfolder, "
            "name files as in oak-12.png, or give --labels TABLE"
        )
    return data.labels


def _has_meshes(paths: Sequence[str], xyz_is_curve: bool) -> bool:
    from flexform.io import CURVE_SUFFIXES
    from flexform.io.sources import find_files
    from flexform.io.surfaces import SURFACE_SUFFIXES, is_surface_source

    if not is_surface_source(paths):
        return False
    files = find_files(paths, {*CURVE_SUFFIXES, *SURFACE_SUFFIXES, ".tri"})
    others = [file for file in files if file.suffix.lower() != ".xyz"]
    return not xyz_is_curve or (bool(others) and is_surface_source(others))


def _not_among(path: str, name: str, data: "Collection[Any]") -> str:
    from flexform.io.records import some_of

    return f"{path} has no shape named {name!r}, only {some_of(data.names)}"


def _tell_remarks(data: "Collection[Any]") -> None:
    from flexform.io.records import some_of

    for name, cause in data.skipped.items():
        say(f"Skipped {name}: {cause}")
    by_note: dict[str, list[str]] = {}
    for name, note in data.notes.items():
        by_note.setdefault(note, []).append(name)
    for note, names in list(by_note.items())[:_MOST_NOTES]:
        say(f"Note on {some_of(names)}: {note}")
    if len(by_note) > _MOST_NOTES:
        say(f"There are {len(by_note) - _MOST_NOTES} more notes; 'flexform outlines' lists them")
