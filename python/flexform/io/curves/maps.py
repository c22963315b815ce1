"""Features on a map. Each one in longitude and latitude gets a flat map of its own, in metres."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from flexform.base.types import Floats
from flexform.io.labels import label_among
from flexform.io.options import Options
from flexform.io.polygons import GEOMETRIES, as_points, main_part, without_closing_point
from flexform.io.records import CurveRecord, Found, LeftOut, hole_notes
from flexform.io.text import is_missing

PLAIN = "plain"

_LONGEST_EDGE = 0.5  # degrees. An edge is straight in degrees (RFC 7946), so bent on the ground.
_POLE = 89.99


@lru_cache(maxsize=16)
def coordinate_system(name: str) -> CRS | None:
    try:
        return None if name == PLAIN else CRS.from_user_input(name)
    except CRSError:
        raise ValueError(
            f"the coordinate system {name[:60]!r} is not known: give one, as in "
            f'crs="EPSG:4326", or crs="{PLAIN}" to keep the numbers'
        ) from None


def feature_parts(geometry: Any, feature: Found[Any]) -> list[Found[Floats]] | LeftOut:
    """The outer rings and the lines of a GeoJSON geometry, each described as ``feature``."""
    try:
        parts = [
            replace(feature, shape=points, closed=closed).noting(*hole_notes(holes))
            for points, closed, holes in _parts(geometry)
        ]
    except ValueError as error:
        return LeftOut(str(error), feature.name, bad=True)
    return parts or LeftOut("it has no line or polygon", feature.name)


def feature_curves(
    parts: list[Found[Floats]] | LeftOut, crs: CRS | None, options: Options
) -> Iterator[CurveRecord]:
    if isinstance(parts, LeftOut):
        yield parts
        return
    if crs and crs.is_geographic:
        parts = [replace(part, shape=_dense(part)) for part in _mended(parts)]
    placed = [on_map(part, crs) for part in parts]
    rings = [replace(p, shape=without_closing_point(p.shape)) if p.closed else p for p in placed]
    yield from main_part(rings, options)


def on_map(found: Found[Floats], crs: CRS | None) -> Found[Floats]:
    """Longitude and latitude as metres east and north, azimuthal equidistant about the middle."""
    if crs is None:
        return found
    unit = crs.axis_info[0]
    if not crs.is_geographic or (ellipsoid := crs.get_geod()) is None:
        return replace(found, unit=unit.unit_name, origin="other")
    lon, lat = (found.shape[:, :2] * unit.unit_conversion_factor).T
    if np.abs(lat).max() > np.radians(90.001) or np.abs(lon).max() > np.radians(540):
        raise ValueError(f'it is not in degrees: give its system with crs=, or crs="{PLAIN}"')
    normals = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    # Weighted by length, so that the middle does not depend on where the vertices crowd.
    x, y, z = np.linalg.norm(np.diff(normals, axis=0), axis=1) @ (normals[1:] + normals[:-1])
    east, north = np.full((len(lon), 2), [np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]).T
    lat = np.clip(lat, -np.pi / 2, np.pi / 2)
    bearings, _, metres = ellipsoid.inv(east, north, lon, lat, radians=True)
    flat = np.column_stack([metres * np.sin(bearings), metres * np.cos(bearings)])
    if found.closed and np.allclose(normals[0], normals[-1], rtol=0, atol=1e-14):
        flat[-1] = flat[0]
    return replace(found, shape=flat, unit="m", origin="other")


def _dense(part: Found[Floats]) -> Floats:
    degrees = part.shape
    if np.abs(degrees).max() > 540:
        return degrees  # to be refused, without first being cut into billions of edges
    if part.closed:
        off_pole = np.abs(degrees[:, 1]) < _POLE
        if np.ptp(degrees[:, 0]) > 359 and off_pole.sum() > 3:
            degrees = degrees[off_pole]  # a ring around a pole is cut open along the date line
        degrees = np.vstack([without_closing_point(degrees), degrees[:1]])
    degrees = np.column_stack([np.unwrap(degrees[:, 0], period=360), degrees[:, 1]])
    if np.abs(np.diff(degrees, axis=0)).max() <= _LONGEST_EDGE / 2:
        return degrees
    return np.array(shapely.LineString(degrees).segmentize(_LONGEST_EDGE).coords)


def _mended(parts: Sequence[Found[Floats]]) -> list[Found[Floats]]:
    """Join the polygons that were cut apart along the date line."""

    def is_cut(part: Found[Floats]) -> bool:
        lon = part.shape[:, 0]
        return bool(part.closed and np.isclose(np.abs(lon), 180).sum() > 1 and np.ptp(lon) < 359)

    if len(cut := [part for part in parts if is_cut(part) and len(part.shape) > 3]) < 2:
        return list(parts)
    rings = [part.shape + ([360, 0] if part.shape[:, 0].max() < 179.99 else 0) for part in cut]
    whole = shapely.union_all(shapely.buffer([shapely.Polygon(r.round(7)) for r in rings], 0))
    outlines = shapely.get_exterior_ring(shapely.get_parts(whole))
    mended = [replace(cut[0], shape=shapely.get_coordinates(ring)) for ring in outlines]
    return [*mended, *(part for part in parts if not is_cut(part))]


def _parts(geometry: Any) -> Iterator[tuple[Floats, bool, int]]:
    """The points of each part, whether it is closed, and how many holes it has."""
    if geometry is None:
        return
    kind, coordinates = geometry.get("type"), geometry.get("coordinates")
    if kind == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _parts(member)
    elif kind not in GEOMETRIES or not isinstance(coordinates, list | tuple):
        raise ValueError(f"its geometry, of type {kind!r}, is not valid GeoJSON")
    elif kind.endswith("Polygon"):
        for rings in filter(None, [coordinates] if kind == "Polygon" else coordinates):
            yield as_points(rings[0]), True, len(rings) - 1
    elif kind.endswith("LineString"):
        lines = filter(None, [coordinates] if kind == "LineString" else coordinates)
        for line in _joined(list(map(as_points, lines))):
            yield line, len(line) > 3 and np.array_equal(line[0], line[-1]), 0


def _joined(lines: list[Floats]) -> list[Floats]:
    """A river often comes as reaches, each starting where the last one ended."""
    chains: list[list[Floats]] = []
    for line in lines:
        end = chains[-1][-1][-1] if chains else np.full(2, np.nan)
        across_date_line = abs(end[0]) == 180 and np.array_equal(end * [-1, 1], line[0])
        if across_date_line or np.array_equal(end, line[0]):
            chains[-1].append(line[1:])
        else:
            chains.append([line])
    return [np.concatenate(chain) for chain in chains]


def described(properties: dict[str, Any], fallback: Any = None) -> Found[Any]:
    """A feature's name, label and facts, as yet without a shape."""
    facts = {
        key: " ".join(str(value).split())
        for key, value in properties.items()
        if not isinstance(value, dict | list | None)
    }
    known = {key.casefold(): value for key, value in facts.items() if not is_missing(value)}
    names = (known.get("name"), known.get("id"), fallback, known.get("fid"), known.get("cell"))
    name = next((str(name) for name in names if name not in (None, "")), None)
    return Found(None, name, label_among(facts), facts=facts)
