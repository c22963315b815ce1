"""StereoMorph's shapes files. They look like XML, but their attributes have no quotes."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from flexform.base.types import Floats
from flexform.io.curves.digitised import joined
from flexform.io.limits import MAX_DEPTH, check_limit
from flexform.io.options import Options
from flexform.io.records import CurveRecord, Found, LeftOut
from flexform.io.text import is_missing, number

_TAG = re.compile(r"<(/?)([^<>]+)>")
_Elements = dict[tuple[str, ...], tuple[str, str]]
"""The attributes and the text of each element, by its path below ``<shapes>``."""


def curves(text: str, options: Options) -> Iterator[CurveRecord]:
    elements = _elements(text)

    def value(name: str) -> str:
        return elements.get((name,), ("", ""))[1].strip()

    # Pixels come first, since versions differ in whether scaled coordinates have y up.
    groups = {path[0] for path in elements if path}
    kinds = (".pixel", "", ".scaled")
    kind = next((k for k in kinds if {f"curves{k}", f"landmarks{k}"} & groups), "")
    turn = [1, -1] if kind == ".pixel" else [1]

    def points(path: tuple[str, ...]) -> Floats:
        return np.asarray(_matrix(path[-1], *elements[path]) * turn + 0.0)

    key = (f"landmarks{kind}",)
    scale = number(value("scaling")) if kind == ".pixel" else np.nan
    has_scale = 0 < scale < np.inf
    specimen = Found(
        np.empty(0),
        landmarks=points(key) if value(key[0]) else None,
        scale=scale if has_scale else None,
        unit=(value("scaling.units") or None) if has_scale or kind == ".scaled" else None,
        picture=value("image.id") or None,
        origin="screen" if kind == ".pixel" else "other",
    )
    found = [
        replace(specimen, shape=points(path), name=path[1], closed=False)
        for path, (_, rows) in elements.items()
        if len(path) == 2 and path[0] == f"curves{kind}" and rows.strip()
    ]
    if options.curve and options.curve > len(found):
        yield LeftOut(f"it has no curve {options.curve}")
    elif options.curve:
        yield found[options.curve - 1]
    elif found and options.curve is None:
        # The program has no closed curves: an outline is drawn from a landmark back to it.
        for curve in joined(found, options):
            returns = len(curve.shape) > 3 and np.array_equal(curve.shape[0], curve.shape[-1])
            yield replace(curve, shape=curve.shape[:-1], closed=True) if returns else curve
    elif specimen.landmarks is not None:
        yield replace(specimen, shape=specimen.landmarks, landmarks=None)


def _elements(text: str) -> _Elements:
    elements: _Elements = {}
    opened: list[tuple[str, str]] = []
    start = 0
    for tag in _TAG.finditer(text):
        if not tag[1]:
            name, *attributes = re.split(r"\s(?=[\w.]+=)", tag[2].strip(), maxsplit=1)
            opened.append((name.strip(), "".join(attributes)))
            check_limit(len(opened), MAX_DEPTH, "levels of nesting")
        elif opened and opened[-1][0] == tag[2].strip():
            path = tuple(name for name, _ in opened[1:])
            elements[path] = opened.pop()[1], text[start : tag.start()]
        else:
            raise ValueError(f"the tag {tag[0][:40]} closes nothing")
        start = tag.end()
    if opened:
        raise ValueError(f"it is cut short, within <{opened[-1][0][:40]}>")
    return elements


def _matrix(name: str, attributes: str, text: str) -> Floats:
    rows = [line.strip().split("\t") for line in text.split("\n") if line.strip()]
    rows = rows[1:] if "colnames=TRUE" in attributes else rows
    rows = [row[1:] for row in rows] if "rownames=TRUE" in attributes else rows
    stated = re.search(r"nrow=(\d+)", attributes)
    if {len(row) for row in rows} not in ({2}, {3}) or (stated and stated[1] != str(len(rows))):
        raise ValueError(f"<{name[:40]}> does not have the rows of 2 or 3 numbers that it should")
    for cell in (cell for row in rows for cell in row):
        if np.isnan(number(cell)) and not is_missing(cell):
            raise ValueError(f"{cell[:40]!r} in <{name[:40]}> is not a number")
    return np.array([list(map(number, row)) for row in rows])
