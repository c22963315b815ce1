"""From a command's inputs and shared options to shapes and their metric."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from flexform.base.errors import ShapeError, naming_shapes
from flexform.cli import options
from flexform.cli.output import count, say
from flexform.cli.paths import either, split_selector

if TYPE_CHECKING:
    from flexform.base.collection import Collection

_MOST_NOTES = 5
_METHODS = {"curves": ("lattice", "srv", "paper"), "meshes": ("spectral", "codes", "paper")}
_KINDS = {True: "closed curves", False: "open curves", None: "meshes"}


class Single(NamedTuple):
    name: str
    as_read: Any
    prepared: Any


class Loader:
    """Reads every input of one command. The first decides the metric, and the rest must suit it."""

    def __init__(self, shared: Mapping[str, Any], curves_only: bool = False) -> None:
        self.metric: Any = None
        self.n_jobs: int | None = shared.get("n_jobs")
        self._given = {name: value for name, value in shared.items() if value is not None}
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
        self.metric = metric
        for option in (
            *options.METRIC,
            *options.CURVE_METRIC,
            *options.PAPER_METRIC,
            *options.SURFACE_METRIC,
        ):
            name = str(option.name)
            if name in self._given and self._given[name] != metric.settings().get(name):
                self._refuse(f"differs from what {owner} was made with", [option])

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

        settings = self._settings(options.JOBS, options.FILES, options.LABELS if labelled else [])
        for_curves = self._settings(options.CURVE_FILES)
        if self.metric is not None and not self.has_meshes:
            for_curves.setdefault("closed", self.metric.closed)
        with warnings.catch_warnings(action="ignore", category=ReadWarning):
            if not _has_meshes(paths, xyz_is_curve="closed" in for_curves):
                return read_curves(paths, **settings, **for_curves)
            if self._curves_only:
                command = click.get_current_context().info_name
                raise ValueError(f"'{command}' is for curves, but {paths[0]} has meshes")
            self._refuse("is for curves, but these are meshes", options.CURVE_FILES)
            return read_surfaces(paths, **settings)

    def _suit_metric(self, data: "Collection[Any]", sources: Sequence[str]) -> None:
        if self.metric is None:
            self.metric = self._new_metric(data.closed)
        if (expected := None if self.has_meshes else self.metric.closed) != data.closed:
            raise ValueError(
                f"{sources[0]} has {_KINDS[data.closed]}, "
                f"which cannot be compared with {_KINDS[expected]}"
            )

    def _new_metric(self, closed: bool | None) -> Any:
        from flexform.curves.metric import CurveMetric
        from flexform.surfaces import SurfaceMetric

        kind = "meshes" if closed is None else "curves"
        method = self._given.get("method", _METHODS[kind][0])
        if method not in _METHODS[kind]:
            raise click.UsageError(f"--method for {kind} is {either(_METHODS[kind])}")
        curve_options = options.CURVE_METRIC, options.PAPER_METRIC
        if closed is None:
            self._refuse("is for curves, but these are meshes", *curve_options)
            return SurfaceMetric(**self._settings(options.METRIC, options.SURFACE_METRIC))
        self._refuse("is for meshes, but these are curves", options.SURFACE_METRIC)
        if method != "paper":
            self._refuse("needs --method paper", options.PAPER_METRIC)
        return CurveMetric(closed, **self._settings(options.METRIC, *curve_options))

    def _settings(self, *groups: Iterable[click.Option]) -> dict[str, Any]:
        names = {option.name for group in groups for option in group}
        return {name: value for name, value in self._given.items() if name in names}

    def _refuse(self, reason: str, *groups: Iterable[click.Option]) -> None:
        for option in (option for group in groups for option in group):
            if option.name in self._given:
                turned_off = self._given[option.name] is False
                flags = option.secondary_opts if turned_off else option.opts
                raise click.UsageError(f"{flags[0]} {reason}")


def describe(data: "Collection[Any]") -> str:
    kind = _KINDS[data.closed]
    if len(data) == 1:
        kind = kind.removesuffix("s").replace("meshe", "mesh")
    classes = "" if data.labels is None else f" in {count(len(set(data.labels)), 'class')}"
    return f"{len(data)} {kind}{classes}"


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
