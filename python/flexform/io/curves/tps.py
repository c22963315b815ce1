"""The .tps files of tpsDig. Their y axis already points up."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

import numpy as np

from flexform.base.types import Floats
from flexform.io.options import CurveRecord, Options
from flexform.io.records import Found, LeftOut
from flexform.io.text import COMMENT_MARKS, is_number, numbers, read_text

_KEYWORD = re.compile(r"([A-Za-z]+3?)\s*=\s*(.*)")
_GROUPS = ("CURVES", "OUTLINES")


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

    def points(self, dimension: int) -> Floats:
        cells = [cell for _, row in self.rows for cell in row.split()]
        if len(cells) != self.count() * dimension:
            raise ValueError(
                f"line {self.line}: {self.keyword}={self.value} needs {self.count() * dimension} "
                f"coordinates, but {len(cells)} follow"
            )
        # "1404,000" cannot be read as thousands here, since tpsDig never groups digits.
        values = numbers([cell.replace(",", ".") for cell in cells])
        if not np.isfinite(values).all():
            lines = [line for line, row in self.rows for _ in row.split()]
            first = int(np.isfinite(values).argmin())
            raise ValueError(f"line {lines[first]}: {cells[first][:40]!r} is not a number")
        points = values.reshape(-1, dimension)
        missing = (points == -1).all(axis=1)
        if missing.any() and (points[~missing] >= 0).all():
            raise ValueError(
                f"point {missing.argmax() + 1} after line {self.line} is marked missing"
            )
        return points


def read_tps(path: Path, options: Options) -> Iterator[CurveRecord]:
    specimens = _specimens(read_text(path, options.encoding))
    facts = [{f.keyword: f.value for f in fields} for fields in specimens]
    ids = Counter(fact.get("ID") for fact in facts)
    any_curves = any("POINTS" in fact for fact in facts)
    any_scale = any(fact.get("SCALE") for fact in facts)
    for number, (fields, fact) in enumerate(zip(specimens, facts, strict=True), 1):
        picture = PureWindowsPath(fact.get("IMAGE", "")).stem or None
        own = fact.get("ID")
        name = (own if ids[own] == 1 else None) or picture or own or str(number)
        wanted = options.curve if options.curve is not None or any_curves else 0
        try:
            scale = _scale(fact.get("SCALE"))
            curves = _curves(fields, wanted)
        except ValueError as error:
            yield LeftOut(str(error), name, bad=True)
            continue
        if not curves:
            what = "landmarks" if wanted == 0 else f"curve {wanted}" if wanted else "curves"
            yield LeftOut(f"it has no {what}", name)
        note = "it has no SCALE=, so it is in pixels" if any_scale and not scale else None
        for k, (points, closed) in enumerate(curves, 1):
            part = name if len(curves) == 1 else f"{name}/{k}"
            yield Found(points * (scale or 1), part, closed=closed, note=note, picture=picture)


def _specimens(text: str) -> list[list[_Field]]:
    specimens: list[list[_Field]] = []
    for number, line in enumerate(text.rstrip("\x1a").split("\n"), 1):
        line = line.strip()
        if not line or line.startswith(COMMENT_MARKS):
            continue
        if match := _KEYWORD.fullmatch(line):
            keyword = match[1].upper()
            if keyword in ("LM", "LM3") or (not specimens and keyword in _GROUPS):
                specimens.append([])
            if specimens:
                specimens[-1].append(_Field(keyword, match[2], number))
        elif specimens:
            specimens[-1][-1].rows.append((number, line))
        elif all(map(is_number, line.split())):
            raise ValueError(f"line {number} has coordinates, but no LM= comes before it")
    if not specimens:
        raise ValueError("it has no LM= line, so it is not a TPS file")
    return specimens


def _scale(value: str | None) -> float | None:
    if not value:
        return None
    scale = float(numbers([value.replace(",", ".")])[0])
    if not 0 < scale < np.inf:
        raise ValueError(f"SCALE={value[:40]} is not a positive number")
    return scale


def _curves(fields: list[_Field], wanted: int | None) -> list[tuple[Floats, bool | None]]:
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
            closed = True if one.keyword == "OUTLINES" else None
            stated += one.count()
        elif one.keyword == "POINTS":
            blocks.append((one, closed))
        if one.rows and one.keyword in (*_GROUPS, "ID", "IMAGE", "SCALE"):
            line, row = one.rows[0]
            if any(map(is_number, row.split()[:1])):
                raise ValueError(f"line {line} has coordinates, but no POINTS= comes before it")
    if stated != len(blocks):
        raise ValueError(f"it states {stated} curves or outlines, but has {len(blocks)} POINTS=")
    if wanted == 0:
        blocks = (
            [(fields[0], None)] if fields[0].keyword not in _GROUPS and fields[0].count() else []
        )
    elif wanted:
        blocks = blocks[wanted - 1 : wanted]
    return [(block.points(dimension), closed) for block, closed in blocks]
