"""The .chc files of SHAPE: a name, the first x and y, a pixel's area, an area, the steps, -1."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.io.limits import MAX_CHAIN_CODE_BYTES, check_limit
from flexform.io.options import Options
from flexform.io.polygons import without_closing_point
from flexform.io.records import CurveRecord, Found, LeftOut
from flexform.io.text import number, read_text

# Freeman's directions, anticlockwise from the right.
_STEPS = np.array([[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]])
_CODES = set("01234567")


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    check_limit(path.stat().st_size, MAX_CHAIN_CODE_BYTES, "bytes")
    words = read_text(path, options.encoding).rstrip("\x1a").split()
    start = 0
    while start < len(words):
        try:
            end = words.index("-1", start + 1)
        except ValueError:
            raise ValueError(f"it is cut short: {words[start][:40]!r} does not end in -1") from None
        yield _outline(words[start:end])
        start = end + 1


def _outline(words: list[str]) -> CurveRecord:
    first = next((i for i in range(1, len(words)) if np.isfinite(number(words[i]))), len(words))
    name, fields, codes = " ".join(words[:first]), words[first : first + 4], words[first + 4 :]
    if not codes or not _CODES.issuperset(codes) or not np.isfinite([*map(number, fields)]).all():
        return LeftOut("it is not a name, four numbers and codes from 0 to 7", name, bad=True)
    x, y, pixel_area, _ = map(number, fields)
    moves = np.cumsum(_STEPS[np.array(codes, dtype=np.int64)], axis=0)
    if np.abs(moves[-1]).max() > 1:
        return LeftOut("its chain does not return to its start", name, bad=True)
    points = without_closing_point(np.vstack([[0, 0], moves]) + np.array([x, -y]))
    facts = {"pixel_size": str(max(pixel_area, 0) ** 0.5)}
    return Found(points, name, closed=True, facts=facts, origin="screen")
