"""The .tps files of tpsDig. Their y axis already points up."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from flexform.base.types import Floats
from flexform.io.curves.digitised import joined, with_remarks
from flexform.io.options import Options
from flexform.io.records import CurveRecord, Found, LeftOut
from flexform.io.text import COMMENT_MARKS, is_missing, is_number, number, numbers, read_text

_KEYWORD = re.compile(r"([A-Za-z]+3?)\s*=\s*(.*)")
_GROUPS = ("CURVES", "OUTLINES")
_MISSING_MARKS = (-1, -999)


@dataclass
class _Field:
    """A ``KEYWORD=value`` line and the lines after it."""

    keyword: str
    value: str
    line: int
    rows: list[tuple[int, str]] = field(default_factory=list)

    def count(self) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", self.value):
            raise ValueError(f"line {self.line}: {self.keyword}={self.value[:40]} is not a count")
        return int(self.value)

    def points(self, dimension: int, may_lack: bool = False) -> Floats:
        """The coordinates that follow. Where it ``may_lack`` some, those are NaN."""
        cells = [cell for _, row in self.rows for cell in row.split()]
        if len(cells) != self.count() * dimension:
            raise ValueError(
                f"line {self.line}: {self.keyword}={self.value} needs {self.count() * dimension} "
                f"coordinates, but {len(cells)} follow"
            )
        # "1404,000" cannot be read as thousands here, since tpsDig never groups digits.
        values = numbers([cell.replace(",", ".") for cell in cells])
        for first in np.flatnonzero(~np.isfinite(values)):
            if not (may_lack and is_missing(cells[first])):
                line = [line for line, row in self.rows for _ in row.split()][first]
                raise ValueError(f"line {line}: {cells[first][:40]!r} is not a number")
        points = values.reshape(-1, dimension)
        if (missing := _marked_missing(points)).any() and not may_lack:
            raise ValueError(
                f"point {missing.argmax() + 1} after line {self.line} is marked missing"
            )
        points[missing] = np.nan
        return points


def _marked_missing(points: Floats) -> NDArray[np.bool_]:
    """tpsDig writes -1 -1 for a missing point. Only a shape about the origin passes through it."""
    marked = np.isin(points[:, 0], _MISSING_MARKS) & (points == points[:, :1]).all(axis=1)
    others = points[~marked & np.isfinite(points).all(axis=1)]
    if marked.any() and len(others):
        reach = np.maximum(0.25 * others.max(axis=0), -0.7 * points[marked].min())
        marked &= not (others.min(axis=0) <= -reach).all()
    return np.asarray(marked)


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    specimens = _specimens(read_text(path, options.encoding))
    facts = [{f.keyword: f.value for f in fields} for fields in specimens]
    if options.curve is None and not any("POINTS" in fact for fact in facts):
        options = replace(options, curve=0)
    drawn: list[list[Found[Floats]]] = []
    for fields, fact, name in zip(specimens, facts, _names(facts), strict=True):
        try:
            specimen = Found(
                np.empty(0),
                name,
                scale=_scale(fact.get("SCALE")),
                facts={key: fact[key] for key in ("ID", "IMAGE", "COMMENT") if key in fact},
                picture=fact.get("IMAGE") or None,
                alias=fact.get("ID"),
            )
            curves = _curves(fields, with_remarks(specimen, fact.get("COMMENT")), options)
        except ValueError as error:
            yield LeftOut(str(error), name, bad=True)
            continue
        if not curves:
            what = {None: "curves", 0: "landmarks"}.get(options.curve, f"curve {options.curve}")
            yield LeftOut(f"it has no {what}", name)
        drawn.append(curves)
    # If curves meet in only a few specimens, that is chance, and joining would make those differ.
    whole = [joined(curves, options) for curves in drawn]
    met = [len(a) < len(b) for a, b in zip(whole, drawn, strict=True) if len(b) > 1]
    for curves in whole if 2 * sum(met) >= len(met) else drawn:
        for k, curve in enumerate(curves, 1):
            yield curve if len(curves) == 1 else replace(curve, name=f"{curve.name}/{k}")


def _names(facts: list[dict[str, str]]) -> Iterator[str]:
    """The IDs, unless they repeat or only count the specimens, as tpsDig's own do."""
    ids = Counter(fact.get("ID", "") for fact in facts)
    pictures = [PureWindowsPath(fact.get("IMAGE", "")).stem for fact in facts]
    counting = all(map(str.isdecimal, ids)) and bool({"0", "1"} & ids.keys())
    counting = counting and len(set(pictures)) == len(pictures)
    for position, (fact, picture) in enumerate(zip(facts, pictures, strict=True), 1):
        own = fact.get("ID", "")
        yield (own if ids[own] == 1 and not counting else "") or picture or own or str(position)


def _specimens(text: str) -> list[list[_Field]]:
    specimens: list[list[_Field]] = []
    for position, line in enumerate(text.rstrip("\x1a").split("\n"), 1):
        line = line.strip()
        if not line or line.startswith(COMMENT_MARKS):
            continue
        if match := _KEYWORD.fullmatch(line):
            keyword = match[1].upper()
            if keyword in ("LM", "LM3") or (not specimens and keyword in _GROUPS):
                specimens.append([])
            if specimens:
                specimens[-1].append(_Field(keyword, match[2], position))
        elif specimens:
            specimens[-1][-1].rows.append((position, line))
        elif all(map(is_number, line.split())):
            raise ValueError(f"line {position} has coordinates, but no LM= comes before it")
    if not specimens:
        raise ValueError("it has no LM= line, so it is not a TPS file")
    return specimens


def _scale(value: str | None) -> float | None:
    if not value:
        return None
    scale = number(value)
    if not 0 < scale < np.inf:
        raise ValueError(f"SCALE={value[:40]} is not a positive number")
    return scale


def _curves(fields: list[_Field], specimen: Found[Floats], options: Options) -> list[Found[Floats]]:
    """A specimen's curves, or the one wanted, where 0 is its landmarks."""
    dimension = 3 if fields[0].keyword == "LM3" else 2
    blocks: list[tuple[_Field, bool | None]] = []
    seen: set[str] = set()
    closed, stated = None, 0
    for one in fields:
        if one.keyword in seen & {*_GROUPS, "ID", "IMAGE", "SCALE"}:
            raise ValueError(f"line {one.line}: a second {one.keyword}=, so an LM= line is missing")
        seen.add(one.keyword)
        if one.keyword in _GROUPS:
            closed = True if one.keyword == "OUTLINES" else specimen.closed
            stated += one.count()
        elif one.keyword == "POINTS":
            blocks.append((one, closed))
        if one.rows and one.keyword in (*_GROUPS, "ID", "IMAGE", "SCALE"):
            line, row = one.rows[0]
            if any(map(is_number, row.split()[:1])):
                raise ValueError(f"line {line} has coordinates, but no POINTS= comes before it")
    if stated != len(blocks):
        raise ValueError(f"it states {stated} curves or outlines, but has {len(blocks)} POINTS=")
    has_landmarks = fields[0].keyword not in _GROUPS and fields[0].count() > 0
    if options.curve == 0:
        return [replace(specimen, shape=fields[0].points(dimension))] if has_landmarks else []
    if has_landmarks and blocks:
        specimen = replace(specimen, landmarks=fields[0].points(dimension, may_lack=True))
    blocks = blocks[options.curve - 1 : options.curve] if options.curve else blocks
    return [replace(specimen, shape=b.points(dimension), closed=closed) for b, closed in blocks]
