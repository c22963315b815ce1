"""The class of each shape: from a table, the file, its folder or its name."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.files import PathLike
from flexform.io.finding import absolute, common_folder, stem_of
from flexform.io.label_tables import LABEL_HEADINGS, LabelTable, matching_rows, values_of
from flexform.io.names import composed, plainly
from flexform.io.options import Options
from flexform.io.records import Entry, ReadError
from flexform.io.text import is_missing

Labels = PathLike | Mapping[str, Any] | Sequence[Any] | NDArray[Any] | None
Entries = Sequence[Entry[Any]]

CELL_AXES = ("rows", "columns")
_NUMBERED = re.compile(r"(.*?)(?:[-_ ]\d+| \(\d+\))")


def _from_folders(entries: Entries) -> list[str] | None:
    folders = {entry.path.parent for entry in entries}
    root = common_folder(entry.path for entry in entries)
    names = {f: "/".join(absolute(f).relative_to(root).parts) or root.name for f in folders}
    return [names[entry.path.parent] for entry in entries]


def _from_files(entries: Entries) -> list[str] | None:
    return [stem_of(entry.path) for entry in entries]


def _from_names(entries: Entries) -> list[str] | None:
    several_files = len({entry.path for entry in entries}) > 1
    matches = [_NUMBERED.fullmatch(stem_of(e.path) if several_files else e.name) for e in entries]
    classes = [match[1] for match in matches if match and any(map(str.isalpha, match[1]))]
    return classes if len(classes) == len(entries) else None


def _from_cells(entries: Entries) -> list[str] | None:
    """The reader of a cell matrix has already labelled its curves as it was told to."""
    own = [entry.found.label for entry in entries if entry.found.label]
    return own if len(own) == len(entries) else None


_RULES = {
    "folders": (_from_folders, ""),
    "files": (_from_files, ""),
    "names": (_from_names, "every name to have the form class-N"),
    **dict.fromkeys(CELL_AXES, (_from_cells, "a matrix of cells, as MATLAB saves them")),
}


def table_path(labels: Labels) -> Path | None:
    """The file that ``labels`` names, if it names one."""
    if isinstance(labels, os.PathLike) or (isinstance(labels, str) and labels not in _RULES):
        return Path(labels).expanduser()
    return None


def label_among(facts: Mapping[str, str]) -> str | None:
    """The label among a shape's columns or properties, if one has a heading that says so."""
    known = {heading.casefold(): value for heading, value in facts.items()}
    given = (known[heading] for heading in LABEL_HEADINGS if heading in known)
    return next((value for value in given if not is_missing(value)), None)


def own_column(entries: Entries, heading: str) -> list[str]:
    """Each shape's value under a heading of its own file, or ""."""
    facts = [{key.casefold(): value for key, value in e.found.facts.items()} for e in entries]
    if not any(heading.casefold() in known for known in facts):
        others = ", ".join(map(repr, entries[0].found.facts))
        rest = f", only {others}" if others else ": pass a table that has it as labels="
        raise ReadError(entries[0].path, f"it has no column {heading!r}{rest}")
    cells = (known.get(heading.casefold(), "") for known in facts)
    return ["" if is_missing(cell) else cell for cell in cells]


def assign_labels(
    entries: Entries, labels: Labels | LabelTable, options: Options
) -> tuple[NDArray[Any] | None, dict[int, list[str]]]:
    """One label a shape, as ``read_curves`` describes, and notes on them by position."""
    if isinstance(labels, LabelTable):
        texts = labels.labels()
    elif options.label_column and labels is not None:
        raise ValueError("label_column needs a table of labels, or the shapes' own columns")
    elif options.label_column:
        texts = own_column(entries, options.label_column)
    elif labels is None:
        texts = None
    elif isinstance(labels, str):
        rule, need = _RULES[labels]
        if (texts := rule(entries)) is None:
            raise ValueError(f'labels="{labels}" needs {need}')
    else:
        return _given(entries, labels), {}
    if (texts := texts or _evident_labels(entries)) is None:
        return None, {}
    texts = [composed(text).strip() for text in texts]
    saved = labels is None and all(entry.found.origin == "saved" for entry in entries)
    spellings = {} if saved else _usual_spellings(texts)
    notes = {
        i: [f"its label {t!r} was read as {spellings[t]!r}"]
        for i, t in enumerate(texts)
        if t in spellings
    }
    notes |= {i: ["it has no label"] for i, text in enumerate(texts) if not text}
    return np.array([spellings.get(text, text) for text in texts], dtype=str), notes


def _given(entries: Entries, labels: Any) -> NDArray[Any]:
    if not hasattr(labels, "items"):  # as a mapping and a pandas Series have
        return np.array(labels)
    table = {str(key): label for key, label in labels.items()}
    return np.array(values_of(entries, matching_rows(entries, list(table)), list(table.values())))


def _evident_labels(entries: Entries) -> list[str] | None:
    own = [entry.found.label or "" for entry in entries]
    if all(own) and len(set(own)) > 1:
        return own
    if len(set(folders := _from_folders(entries) or [])) > 1:
        return folders
    if any(own):
        return own
    names = _from_names(entries) or []
    return names if 1 < len(set(names)) < len(names) else None


def _usual_spellings(labels: Sequence[str]) -> dict[str, str]:
    """``Oak`` is a slip for ``oak``. In a genotype such as ``Aa`` or ``AaBb``, case has meaning."""
    forms: dict[str, list[str]] = {}
    counts = Counter(labels)
    for label in sorted(counts, key=lambda label: (-counts[label], label != plainly(label))):
        forms.setdefault(plainly(label), []).append(label)
    return {
        label: spellings[0]
        for word, spellings in forms.items()
        if sum(map(str.isalpha, word)) > 2 and not re.fullmatch(r"((\w)\2)+", word)
        for label in spellings[1:]
    }
