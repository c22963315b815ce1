"""From a folder, a glob or a list of paths to a Collection, for any kind of shape."""

import errno
import glob
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Container, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, Generic, TypeVar

from flexform.base.collection import Collection
from flexform.base.execution import Progress, thread_count
from flexform.base.files import PathLike
from flexform.io.labels import Labels, Origin, assign_labels, composed, table_path
from flexform.io.records import (
    Found,
    LeftOut,
    NoShapesError,
    ReadError,
    ReadWarning,
    Record,
    some_of,
)

Shape = TypeVar("Shape")
Source = PathLike | Iterable[PathLike]
Reader = Callable[[Path], Iterable[Record[Shape]]]

_DOCUMENT = re.compile(
    r"(read_?me|licen[cs]e|copying|changelog|citation|notes?)([-_ .].*)?\.txt", re.IGNORECASE
)
# These may hold shapes, so they are not passed over in silence as stray files are.
_UNSUPPORTED = (
    *(".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".psd", ".czi", ".nd2", ".lif"),
    *(".shp", ".gpkg", ".kml", ".dxf", ".eps", ".xls"),
)
_METADATA = re.compile(r"meta|label|class|info|group|read_?me|note", re.IGNORECASE)


@dataclass(frozen=True)
class Entry(Generic[Shape]):
    """A record under its final name, which is unique, with the file that it came from."""

    name: str
    path: Path
    record: Record[Shape]


def read_collection(
    source: Source,
    readers: Mapping[str, Reader[Shape]],
    *,
    labels: Labels = None,
    label_column: str | None = None,
    skip_bad: bool = False,
    encoding: str = "utf-8-sig",
    n_jobs: int | None = None,
    pictures: Container[str] = (),
    threaded: Container[str] = (),
    review: Callable[[list[Entry[Shape]]], list[Entry[Shape]]] = list,
) -> Collection[Shape]:
    """Read every file of ``source``, on several threads, and name and label the shapes.

    Parameters
    ----------
    readers : mapping
        A reader for each suffix, such as ``".off"``. It returns a record for each shape in the
        file, and raises an exception that gives the cause; the file's name is added here.
    pictures : container of str
        Suffixes of files that are passed over when a shape names them as its ``picture``.
    review : callable
        Sees all the entries before they are labelled, and returns those to use.
    """
    files = find_files(source, readers, table_path(labels), also=_UNSUPPORTED)
    records = _read_files(files, readers, pictures, threaded, skip_bad, n_jobs)
    entries = review(_name_entries(records))
    skipped = {}
    for entry in entries:
        if isinstance(entry.record, LeftOut):
            if entry.record.bad and not skip_bad:
                raise ReadError(entry.path, entry.record.describe())
            skipped[entry.name] = entry.record.cause
    kept = [(e.name, e.path, e.record) for e in entries if isinstance(e.record, Found)]
    causes = some_of([f"{name}: {cause}" for name, cause in skipped.items()], "; ")
    if not kept:
        if len(entries) == 1 and isinstance(entries[0].record, LeftOut):
            raise ReadError(entries[0].path, entries[0].record.describe())
        raise ReadError(_common_folder(files) if len(files) > 1 else files[0], causes)
    if skipped:
        warnings.warn(f"left out {len(skipped)}: {causes}", ReadWarning, stacklevel=3)
    origins = [
        Origin(name, path, found.name, found.label, found.picture) for name, path, found in kept
    ]
    closed = {found.closed for _, _, found in kept}
    return Collection(
        shapes=[found.shape for _, _, found in kept],
        names=[name for name, _, _ in kept],
        labels=assign_labels(origins, labels, label_column, encoding),
        closed=closed.pop() if len(closed) == 1 else None,
        notes={name: found.note for name, _, found in kept if found.note},
        skipped=skipped,
    )


def find_files(
    source: Source, suffixes: Iterable[str], ignore: Path | None = None, also: Container[str] = ()
) -> list[Path]:
    """The files to read. Folders and globs come in natural order, without their stray files."""
    suffixes = set(suffixes)
    ignored = ignore and ignore.resolve()
    files = []
    for item in [source] if isinstance(source, str | os.PathLike) else source:
        if not isinstance(item, str | os.PathLike):
            raise TypeError(f"a source is a path or a list of paths, not {type(item).__name__}")
        path = Path(item).expanduser()
        if path.exists() and not path.is_dir():
            if path.suffix.lower() not in suffixes:
                raise ReadError(path, f"its type is not one of {', '.join(sorted(suffixes))}")
            files.append(path)
            continue
        matches = [str(path)] if path.is_dir() else glob.glob(str(path), recursive=True)  # noqa: PTH207
        if not matches:
            raise FileNotFoundError(errno.ENOENT, "no such file or folder", str(item))
        inside = [
            file
            for match in map(Path, matches)
            for file in _walk(match, frozenset())
            if (file.suffix.lower() in suffixes or file.suffix.lower() in also)
            and not _is_stray(file)
            and not (ignored and file.resolve() == ignored)
        ]
        if not inside:
            raise ReadError(path, f"it has no file of the types {', '.join(sorted(suffixes))}")
        files += sorted(inside, key=lambda file: [natural_key(part) for part in file.parts])
    if not files:
        raise ValueError("the list of files is empty")
    return list(dict.fromkeys(files))


def natural_key(text: str) -> tuple[list[str | int], str]:
    """Sorts ``leaf2`` before ``leaf10``, in the same way on every system."""
    pieces = re.split(r"([0-9]{1,100})", text.casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], text


def _is_stray(path: Path) -> bool:
    name = path.name
    return name.startswith((".", "~$")) or name == "__MACOSX" or bool(_DOCUMENT.fullmatch(name))


def _walk(path: Path, ancestors: frozenset[Path]) -> Iterable[Path]:
    if not path.is_dir():
        yield path
    elif (real := path.resolve()) not in ancestors:  # a link may lead back up
        for child in path.iterdir():
            if not _is_stray(child):
                yield from _walk(child, ancestors | {real})


def _read_file(path: Path, readers: Mapping[str, Reader[Shape]]) -> list[Record[Shape]] | Exception:
    if (reader := readers.get(path.suffix.lower())) is None:
        return NoShapesError("its format is not supported: export it in one that is")
    try:
        if not path.is_file():
            raise ValueError("it is a broken link or not an ordinary file")
        if path.stat().st_size == 0:
            raise ValueError("the file is empty")
        return list(reader(path)) or NoShapesError("it holds no shapes")
    except ImportError:
        raise
    except Exception as error:  # libraries answer a damaged file with every kind of exception
        return error


def _outcomes(
    files: Sequence[Path],
    readers: Mapping[str, Reader[Shape]],
    threaded: Container[str],
    n_jobs: int | None,
) -> Generator[list[Record[Shape]] | Exception, None, None]:
    """What each file holds, in order.

    Most formats are read by the calling thread, which hears Ctrl-C at once. They would gain nothing
    from others, as they hold Python's lock, and their libraries change the warnings filters.
    """
    shared = [file for file in files if file.suffix.lower() in threaded]
    threads = min(thread_count(n_jobs), len(shared))
    if threads < 2:
        yield from (_read_file(file, readers) for file in files)
        return
    # Unlike an executor's, these threads are not waited for after Ctrl-C.
    with ThreadPool(threads) as pool:
        ahead = pool.imap(lambda file: _read_file(file, readers), shared)
        for file in files:
            yield next(ahead) if file.suffix.lower() in threaded else _read_file(file, readers)


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    text = " ".join(str(error).split())
    if isinstance(error, ValueError | OSError):
        return text
    return f"it is damaged, or not what its suffix says ({type(error).__name__}: {text})"


def _read_files(
    files: Sequence[Path],
    readers: Mapping[str, Reader[Shape]],
    pictures: Container[str],
    threaded: Container[str],
    skip_bad: bool,
    n_jobs: int | None,
) -> dict[Path, list[Record[Shape]]]:
    records: dict[Path, list[Record[Shape]]] = {}
    shapeless: dict[Path, str] = {}

    def read(batch: list[Path], progress: Progress) -> None:
        with closing(_outcomes(batch, readers, threaded, n_jobs)) as outcomes:
            collect(batch, outcomes, progress)

    def collect(batch: list[Path], outcomes: Iterable[Any], progress: Progress) -> None:
        for path, outcome in zip(batch, outcomes, strict=True):
            if not isinstance(outcome, Exception):
                records[path] = outcome
            elif isinstance(outcome, NoShapesError):
                shapeless[path] = _cause(outcome)
            elif skip_bad:
                records[path] = [LeftOut(_cause(outcome), bad=True)]
            else:
                raise ReadError(path, _cause(outcome)) from outcome
            progress(len(records) + len(shapeless), len(files))

    with Progress("Reading") as progress:
        read([path for path in files if path.suffix.lower() not in pictures], progress)
        annotated = {
            record.picture
            for found in records.values()
            for record in found
            if isinstance(record, Found)
        }
        images = [path for path in files if path.suffix.lower() in pictures]
        read([path for path in images if path.stem not in annotated], progress)

    # A table of specimens beside the images is no fault. One odd table among tables of curves is.
    in_use = {path.suffix.lower() for path in _fruitful(records)}
    for path, cause in shapeless.items():
        bad = path.suffix.lower() in in_use and not _METADATA.search(path.stem)
        records[path] = [LeftOut(cause, bad=bad)]
    return {path: records[path] for path in files if path in records}


def _fruitful(records: Mapping[Path, list[Record[Shape]]]) -> list[Path]:
    return [path for path, found in records.items() if any(isinstance(r, Found) for r in found)]


def _common_folder(files: Iterable[Path]) -> Path:
    return Path(os.path.commonpath([os.path.abspath(file.parent) for file in files]))  # noqa: PTH100


def _file_names(files: list[Path]) -> list[str]:
    """Stems if they differ, or else as much more of the paths as it takes."""
    names = [file.stem for file in files]
    if len(set(names)) == len(files):
        return names
    root = _common_folder(files)
    paths = [Path(os.path.relpath(file, root)) for file in files]
    names = [path.with_suffix("").as_posix() for path in paths]
    counts = Counter(names)
    return [n if counts[n] == 1 else p.as_posix() for n, p in zip(names, paths, strict=True)]


def _name_entries(records: Mapping[Path, list[Record[Shape]]]) -> list[Entry[Shape]]:
    fruitful = _fruitful(records)
    prefixes = dict(zip(fruitful, _file_names(fruitful), strict=True))
    entries = []
    for path, found in records.items():
        prefix = prefixes.get(path, path.name)
        alone = len(records) == 1 or fruitful == [path]
        for position, record in enumerate(found, 1):
            if len(found) == 1 and not (alone and record.name):
                name = prefix
            elif record.name:
                name = record.name if alone else f"{prefix}/{record.name}"
            else:
                name = f"{prefix}/{position}"
            entries.append(Entry(composed(name), path, record))

    taken = {entry.name for entry in entries}
    repeats: Counter[str] = Counter()
    for i, entry in enumerate(entries):
        repeats[entry.name] += 1
        if repeats[entry.name] > 1:
            while (name := f"{entry.name} ({repeats[entry.name]})") in taken:
                repeats[entry.name] += 1
            taken.add(name)
            entries[i] = replace(entry, name=name)
    return entries
