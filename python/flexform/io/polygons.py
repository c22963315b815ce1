"""Plane geometry that several formats need."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from flexform.base.types import Floats
from flexform.io.limits import MAX_RINGS, check_limit
from flexform.io.options import Options
from flexform.io.records import Found

GEOMETRIES = (  # of GeoJSON
    *("Point", "MultiPoint", "LineString", "MultiLineString"),
    *("Polygon", "MultiPolygon", "GeometryCollection"),
)


def from_screen(points: Any) -> Floats:
    """Screen coordinates have y pointing down. Turning it up keeps a shape's handedness."""
    return np.asarray(np.asarray(points, dtype=np.float64) * [1, -1] + 0.0)


def area(ring: Floats) -> float:
    x, y = (ring - ring[:1]).T
    return abs(float(x[:-1] @ y[1:] - y[:-1] @ x[1:])) / 2


def step_lengths(points: Floats) -> Floats:
    return np.asarray(np.linalg.norm(np.diff(points, axis=0), axis=1))


def length(points: Floats) -> float:
    return float(step_lengths(points).sum())


def distance(a: Floats, b: Floats) -> float:
    return float(np.linalg.norm(a - b))


def without_closing_point(ring: Floats) -> Floats:
    return ring[:-1] if len(ring) > 2 and np.array_equal(ring[0], ring[-1]) else ring


def box(corner: Any, opposite: Any) -> Floats:
    (left, top), (right, bottom) = corner, opposite
    return np.array([[left, top], [left, bottom], [right, bottom], [right, top]], dtype=np.float64)


def ellipse(centre: Any, radii: Any) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 256, endpoint=False)
    return np.asarray(centre + radii * np.column_stack([np.cos(angles), -np.sin(angles)]))


def outer_rings(rings: Sequence[Floats]) -> dict[int, int]:
    """The position of each ring that is not a hole in another, with its count of holes."""
    check_limit(len(rings), MAX_RINGS, "rings in one path")
    lows = np.array([ring.min(axis=0) for ring in rings])
    highs = np.array([ring.max(axis=0) for ring in rings])
    largest_first = np.argsort(-(highs - lows).prod(axis=1))
    bounds = np.hstack([lows, -highs])[largest_first].T.copy()
    holes: dict[int, int] = {}
    for rank, i in enumerate(largest_first):
        around = largest_first[:rank][(bounds[:, :rank] <= bounds[:, rank, None]).all(axis=0)]
        probes = ((rings[i] + np.roll(rings[i], 1, axis=0)) / 2)[:: max(1, len(rings[i]) // 7)]
        parent = next((j for j in around[::-1] if _mostly_inside(probes, rings[j])), -1)
        if parent in holes:
            holes[parent] += 1
        else:
            holes[int(i)] = 0
    return dict(sorted(holes.items()))


def _mostly_inside(points: Floats, ring: Floats) -> bool:
    start = ring - points[:, None]
    end = np.roll(start, -1, axis=1)
    rising = end[..., 1] > 0
    to_the_right = (start[..., 0] * end[..., 1] > start[..., 1] * end[..., 0]) == rising
    crossings = (((start[..., 1] > 0) != rising) & to_the_right).sum(axis=1)
    return bool(np.mean(crossings % 2) > 0.75)


def main_part(parts: Sequence[Found[Floats]], options: Options) -> Iterator[Found[Floats]]:
    """The largest part of one object, such as a country with islands, or each if so asked."""
    if len(parts) == 1:
        yield parts[0]
    elif options.objects == "all":
        for number, part in enumerate(parts, 1):
            yield replace(part, name=f"{part.name}/{number}" if part.name else None)
    else:
        largest = max(parts, key=lambda p: (p.closed, (area if p.closed else length)(p.shape)))
        yield largest.noting(f"it is the largest of {len(parts)} parts")


def as_points(values: Any) -> Floats:
    """A JSON list of [x, y] pairs. A third number, such as an altitude, is dropped."""
    try:
        points = np.array([point[:2] for point in values], dtype=np.float64)
    except (ValueError, TypeError, KeyError, OverflowError):
        points = np.empty(0)
    if points.ndim != 2 or points.shape[1] != 2 or len(points) < 2:
        raise ValueError("its coordinates are not a list of two or more pairs of numbers")
    if not np.isfinite(points).all():
        raise ValueError("a coordinate is missing or infinite")
    return points
