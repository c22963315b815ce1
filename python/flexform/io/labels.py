"""The class of each shape: from a table, the file, its folder or its name."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flexform.base.files import PathLike
from flexform.io.limits import MAX_COLUMNS, check_limit
from flexform.io.records import ReadError, some_of
from flexform.io.text import Row, read_sheets, unprotect

Labels = PathLike | Mapping[str, Any] | Sequence[Any] | NDArray[Any] | None

LABEL_HEADINGS = ("label", "labels", "class", "group", "category", "species", "genus", "taxon")
_NUMBERED = re.compile(r"(.*?)(?:[-_ ]\d+| \(\d+\))")


class Origin(NamedTuple):
    """Where a shape came from, and what its file calls it."""

    name: str
    path: Path
    own_name: str | None
    own_label: str | None
    picture: str | None


def _from_folders(origins: Sequence[Origin]) -> list[str] | None:
    folders = {path: os.path.abspath(path.parent) for path in {o.path for o in origins}}  # noqa: PTH100
    root = Path(os.path.commonpath(list(folders.values())))
    names = {p: "/".join(Path(f).relative_to(root).parts) or root.name for p, f in folders.items()}
    return [names[origin.path] for origin in origins]


def _from_files(origins: Sequence[Origin]) -> list[str] | None:
    return [origin.path.stem for origin in origins]


def _from_names(origins: Sequence[Origin]) -> list[str] | None:
    several_files = len({origin.path for origin in origins}) > 1
    matches = [_NUMBERED.fullmatch(o.path.stem if several_files else o.name) for o in origins]
    classes = [match[1] for match in matches if match and any(map(str.isalpha, match[1]))]
    return classes if len(classes) == len(origins) else None


_RULES = {"folders": _from_folders, "files": _from_files, "names": _from_names}


def table_path(labels: Labels) -> Path | None:
    """The file that ``labels`` names, if it names one."""
    if isinstance(labels, os.PathLike) or (isinstance(labels, str) and labels not in _RULES):
        return Path(labels).expanduser()
    return None


def assign_labels(
    origins: Sequence[Origin], labels: Labels, column: str | None, encoding: str
) -> NDArray[Any] | None:
    """One label a shape, as ``read_curves`` describes."""
    found = _labels(origins, labels, column, encoding)
    if found is not None and found.dtype.kind == "U" and found.ndim == 1:
        return np.array([composed(label) for label in found.tolist()], dtype=str)
    return found


def composed(text: str) -> str:
    """One spelling for each accented letter. macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", text)


def _labels(
    origins: Sequence[Origin], labels: Labels, column: str | None, encoding: str
) -> NDArray[Any] | None:
    if path := table_path(labels):
        try:
            rows = next(iter(read_sheets(path, encoding).values()), [])
            return np.array(_from_table(origins, rows, column))
        except ValueError as error:
            raise ReadError(path, str(error)) from None
    if column is not None:
        raise ValueError("label_column needs a table: pass its path as labels")
    if labels is None:
        return _evident_labels(origins)
    if isinstance(labels, str):
        if (classes := _RULES[labels](origins)) is None:
            raise ValueError("labels='names' needs every name to have the form class-N")
        return np.array(classes)
    if hasattr(labels, "items"):  # a mapping, or a pandas Series
        table = {str(key): label for key, label in labels.items()}
        return np.array(_look_up(origins, list(table), list(table.values())))
    return np.array(labels)


def _evident_labels(origins: Sequence[Origin]) -> NDArray[Any] | None:
    own = [origin.own_label for origin in origins if origin.own_label is not None]
    complete = len(own) == len(origins)
    if complete and len(set(own)) > 1:
        return np.array(own)
    if len(set(folders := _from_folders(origins) or [])) > 1:
        return np.array(folders)
    if complete:
        return np.array(own)
    if not own and (names := _from_names(origins)) and 1 < len(set(names)) < len(names):
        return np.array(names)
    return None


def _keys(origin: Origin) -> list[str]:
    """What a table may call a shape, the most specific first."""
    path, own = origin.path, origin.own_name
    inner = [own, own.rpartition("/")[0]] if own else []
    outer = [f"{path.parent.name}/{path.name}", f"{path.parent.name}/{path.stem}"]
    keys = (origin.name, *outer, origin.picture, path.name, path.stem, *inner)
    return [key for key in keys if key]


def _loosely(key: str) -> str:
    """A key less what people and spreadsheets change: folders, a suffix, case, leading zeros."""
    name = re.sub(r"\.[a-z][a-z0-9]{1,3}$", "", re.split(r"[/\\]", key)[-1].casefold())
    name = composed(name).removesuffix(".0")
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def _loose_keys(origin: Origin) -> list[str]:
    return [_loosely(key) for key in _keys(origin) if "/" not in key]


def _matching_rows(origins: Sequence[Origin], keys: Sequence[str]) -> list[list[int]]:
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    names = {origin.name for origin in origins}
    for row, key in enumerate(keys):
        if key := composed(key):
            exact.setdefault(key.replace("\\", "/"), []).append(row)
            if key not in names:  # the row of one shape must not be lent to another
                loose.setdefault(_loosely(key), []).append(row)
    return [
        next((exact[key] for key in _keys(origin) if key in exact), [])
        or next((loose[key] for key in _loose_keys(origin) if key in loose), [])
        for origin in origins
    ]


def _look_up(origins: Sequence[Origin], keys: Sequence[str], values: Sequence[Any]) -> list[Any]:
    found, missing = [], []
    for origin, rows in zip(origins, _matching_rows(origins, keys), strict=True):
        classes = list(dict.fromkeys(values[row] for row in rows if values[row] != ""))
        if len(classes) > 1:
            raise ValueError(f"{origin.name!r} has the labels {some_of(list(map(repr, classes)))}")
        found += classes
        missing += [] if classes else [repr(origin.name)]
    if missing:
        raise ValueError(f"there is no label for {some_of(missing)}")
    return found


def _from_table(origins: Sequence[Origin], rows: list[Row], column: str | None) -> list[str]:
    rows = [row for row in rows if sum(map(bool, row)) > 1]  # less titles and empty rows
    if not rows:
        raise ValueError("a table of labels needs a column of names and a column of labels")
    if len(rows) > 1 and all(len(row) == len(rows[0]) + 1 for row in rows[1:]):
        rows[0] = ("", *rows[0])  # R gives its row names no heading
    check_limit(max(map(len, rows)), MAX_COLUMNS, "columns")
    columns = [list(map(unprotect, c)) for c in zip_longest(*rows, fillvalue="") if any(c)]
    # R and pandas put row numbers first, under an empty heading. They could pass for names.
    key = max(
        columns,
        key=lambda cells: (sum(map(bool, _matching_rows(origins, cells))), bool(cells[0])),
    )
    others = [cells for cells in columns if cells is not key]
    others = [cells for cells in others if cells[0]] or others
    headings = {cells[0].casefold(): cells for cells in others}
    choices = ", ".join(repr(cells[0]) for cells in others)
    if column is not None:
        if column.casefold() not in headings:
            raise ValueError(f"it has no column {column!r}, only {choices}")
        return _look_up(origins, key, headings[column.casefold()])
    candidates = [headings[name] for name in LABEL_HEADINGS if name in headings] or others
    if len(candidates) > 1 and "label" not in headings:
        raise ValueError(f"choose the column of labels with label_column: one of {choices}")
    return _look_up(origins, key, candidates[0])
