"""What the files of digitising programs share: specimens with landmarks and several curves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from flexform.base.types import Floats
from flexform.io.options import Options
from flexform.io.polygons import distance, length, step_lengths
from flexform.io.records import Found, saved_notes
from flexform.io.text import remarks_in

# The widest gap at which curves meet, in their usual steps. That curves close a ring is evidence
# in itself, so there it may be as wide as a hand leaves it.
_RING_GAP, _CHAIN_GAP = 1.5, 0.1
_RING_GAP_SHARE = 0.15  # of the shorter curve's length
_MOST_PIECES = 50


def joined(curves: Sequence[Found[Floats]], options: Options) -> list[Found[Floats]]:
    """A specimen's curves, with those that form a ring, or all if they form a chain, made one."""
    if not 1 < len(curves) <= _MOST_PIECES:
        return list(curves)
    free = [i for i, c in enumerate(curves) if not c.closed and len(c.shape) > 1]
    result = dict(enumerate(curves))
    while len(free) > 1 and options.closed is not False:
        if ring := _ring({i: curves[i].shape for i in free}):
            result = {i: curve for i, curve in result.items() if i == free[0] or i not in ring}
            result[free[0]] = _one_of(curves[free[0]], list(ring.values()), closed=True)
        free = [i for i in free[1:] if i not in ring]
    pieces = [curve.shape for curve in curves if not curve.closed and len(curve.shape) > 1]
    if len(result) == len(pieces) == len(curves):
        pairs = list(zip(pieces, [*pieces[1:], pieces[0]], strict=True))
        meets = [distance(a[-1], b[0]) <= _CHAIN_GAP * _step(a, b) for a, b in pairs]
        if all(meets[:-1]) and not meets[-1]:
            return [_one_of(curves[0], pieces, curves[0].closed)]
    return list(result.values())


def _step(*curves: Floats) -> float:
    return max(float(np.median(step_lengths(curve))) for curve in curves)


def _meet(first: Floats, second: Floats) -> bool:
    share = _RING_GAP_SHARE * min(length(first), length(second))
    return distance(first[-1], second[0]) <= min(_RING_GAP * _step(first, second), share)


def _ring(pieces: dict[int, Floats]) -> dict[int, Floats]:
    """The pieces that lead from the first back to it, in order and each turned the right way."""
    start = next(iter(pieces))
    ring, last = {start: pieces[start]}, pieces[start]
    while not _meet(last, pieces[start]):
        choices = [(i, p) for i in pieces if i not in ring for p in (pieces[i], pieces[i][::-1])]
        if not (meeting := [(i, piece) for i, piece in choices if _meet(last, piece)]):
            return {}
        end = last[-1]
        position, last = min(meeting, key=lambda choice: distance(end, choice[1][0]))
        ring[position] = last
    return ring if len(ring) > 1 else {}


def _one_of(first: Found[Floats], pieces: list[Floats], closed: bool | None) -> Found[Floats]:
    points = np.concatenate(pieces)
    points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
    if closed and np.array_equal(points[0], points[-1]):
        points = points[:-1]
    note = f"it is joined from {len(pieces)} curves that meet"
    return replace(first, shape=points, closed=closed).noting(note)


def with_remarks(found: Found[Floats], comment: Any) -> Found[Floats]:
    """A curve with what ``write_curves`` said of it in a comment, if it did."""
    if not (remarks := remarks_in(comment)):
        return found

    def text(key: str) -> str | None:
        return str(remarks[key]) if remarks.get(key) else None

    closed = remarks.get("closed")
    return replace(
        found,
        name=text("name") or found.name,
        label=text("label"),
        closed=closed if isinstance(closed, bool) else found.closed,
        unit=text("unit"),
        notes=saved_notes(remarks.get("note")),
        facts={**found.facts, **{key: str(value) for key, value in remarks.items() if ":" in key}},
        origin="saved",
    )
