"""A unique name for each shape, and for each thing that was left out."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from flexform.io.finding import absolute, common_folder, stem_of
from flexform.io.records import Found, Record


def composed(text: str) -> str:
    """One spelling for each accented letter. macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", text)


def plainly(text: str) -> str:
    """What is left of a word without the slips of typing: case, spaces, width and a full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def named_records(
    records: Mapping[Path, Sequence[Record[Any]]],
) -> list[tuple[str, Path, Record[Any]]]:
    named = list(_named(records))
    names = _unique([composed(name).strip() for name, _, _ in named])
    return [(name, path, record) for name, (_, path, record) in zip(names, named, strict=True)]


def _named(
    records: Mapping[Path, Sequence[Record[Any]]],
) -> Iterator[tuple[str, Path, Record[Any]]]:
    fruitful = [path for path, found in records.items() if any(isinstance(r, Found) for r in found)]
    prefixes = dict(zip(fruitful, _file_names(fruitful), strict=True))
    root = common_folder(records)
    for path, found in records.items():
        prefix = prefixes.get(path) or absolute(path).relative_to(root).as_posix()
        alone = len(records) == 1 or fruitful == [path]
        shapes = sum(isinstance(record, Found) for record in found)
        for position, record in enumerate(found, 1):
            only = len(found) == 1 or (
                shapes == 1 and isinstance(record, Found) and not record.name
            )
            if only and not (alone and record.name):
                yield prefix, path, record
            elif record.name:
                yield record.name if alone else f"{prefix}/{record.name}", path, record
            else:
                yield f"{prefix}/{position}", path, record


def _file_names(files: list[Path]) -> list[str]:
    """Stems if they differ, or else as much more of the paths as it takes."""
    names = list(map(stem_of, files))
    if len(set(names)) == len(files):
        return names
    root = common_folder(files)
    paths = [absolute(file).relative_to(root) for file in files]
    names = [(path.parent / stem_of(path)).as_posix() for path in paths]
    counts = Counter(names)
    return [n if counts[n] == 1 else p.as_posix() for n, p in zip(names, paths, strict=True)]


def _unique(names: list[str]) -> Iterator[str]:
    taken = set(names)
    repeats: Counter[str] = Counter()
    for name in names:
        repeats[name] += 1
        if repeats[name] == 1:
            yield name
            continue
        while (numbered := f"{name} ({repeats[name]})") in taken:
            repeats[name] += 1
        taken.add(numbered)
        yield numbered
