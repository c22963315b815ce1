"""The files of a source: a file, a folder, a glob or a list of them."""

import errno
import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from flexform.base.files import PathLike
from flexform.io.records import ReadError

Source = PathLike | Iterable[PathLike]

_UNMENTIONED = re.compile(
    r"\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini"  # hidden, on one system or another
    r"|(readme|licen[cs]e|copying)(\.(txt|md|rst))?",
    re.IGNORECASE | re.DOTALL,
)
_DOUBLE_SUFFIXES = (".nii.gz", ".mrk.json", ".seg.nrrd")


def suffix_of(path: Path) -> str:
    name = path.name.lower()
    return next(
        (suffix for suffix in _DOUBLE_SUFFIXES if name.endswith(suffix)), path.suffix.lower()
    )


def stem_of(path: Path) -> str:
    return path.name[: len(path.name) - len(suffix_of(path))]


def find_files(source: Source) -> list[Path]:
    """Every file but hidden ones, README and licences. Folders and globs are in natural order."""
    files = []
    for item in [source] if isinstance(source, str | os.PathLike) else source:
        if not isinstance(item, str | os.PathLike):
            raise TypeError(f"a source is a path or a list of paths, not {type(item).__name__}")
        path = Path(item).expanduser()
        if path.is_dir():
            matches = [path]
        elif path.exists():
            files.append(path)
            continue
        else:
            matches = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if not matches:
            raise FileNotFoundError(errno.ENOENT, "no such file or folder", str(item))
        inside = [file for match in matches for file in _walk(match, frozenset())]
        if not inside:
            raise ReadError(path, "it has no files")
        files += sorted(inside, key=lambda file: [natural_key(part) for part in file.parts])
    if not files:
        raise ValueError("the list of files is empty")
    return list({absolute(file): file for file in files}.values())


def natural_key(text: str) -> tuple[list[str | int], str]:
    """Sorts ``leaf2`` before ``leaf10``, in the same way on every system."""
    pieces = re.split(r"([0-9]{1,100})", text.casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], text


def absolute(path: Path) -> Path:
    """Without ``..``, but with links as they are, since a link's own folder may be its class."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def common_folder(files: Iterable[Path]) -> Path:
    return Path(os.path.commonpath([absolute(folder) for folder in {f.parent for f in files}]))


def _walk(path: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if not path.is_dir():
        if not _UNMENTIONED.fullmatch(path.name):
            yield path
    elif (real := path.resolve()) not in ancestors:  # a link may lead back up
        for child in path.iterdir():
            if not _UNMENTIONED.fullmatch(child.name):
                yield from _walk(child, ancestors | {real})
