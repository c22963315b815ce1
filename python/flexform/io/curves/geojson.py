"""GeoJSON, with each shape on a map of its own."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from flexform.base.types import Floats
from flexform.io.labels import LABEL_HEADINGS
from flexform.io.options import CurveRecord, Options
from flexform.io.polygons import as_points, from_screen, main_part, without_closing_point
from flexform.io.records import Found, LeftOut

GEOMETRIES = (
    *("Point", "MultiPoint", "LineString", "MultiLineString"),
    *("Polygon", "MultiPolygon", "GeometryCollection"),
)
_RADIUS = 6_378_137.0  # of the WGS 84 ellipsoid, in metres
_ECCENTRICITY_SQUARED = 6.69437999014e-3
_GEOGRAPHIC = re.compile(r"CRS:?8[34]|EPSG\W+(4[0-9]{3}|7844)$", re.IGNORECASE)


def project(degrees: Floats) -> Floats:
    """Longitude and latitude to metres east and north, azimuthal equidistant about the middle."""
    if np.abs(degrees[:, 1]).max() > 90.001:
        raise ValueError("a latitude is beyond 90 degrees")
    lon, lat = np.radians(degrees).T
    normals = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    radii = _RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(lat) ** 2)
    places = radii[:, None] * normals * [1, 1, 1 - _ECCENTRICITY_SQUARED]
    # Weighted by length, so that the middle does not depend on where the vertices crowd.
    weights = np.linalg.norm(np.diff(normals, axis=0), axis=1) + 1e-300
    weights /= weights.sum()
    up = weights @ (normals[1:] + normals[:-1])
    up /= np.linalg.norm(up) or 1
    meridian = np.arctan2(up[1], up[0])
    east = np.array([-np.sin(meridian), np.cos(meridian), 0])
    flat = (places - weights @ (places[1:] + places[:-1]) / 2) @ np.c_[east, np.cross(up, east)]
    angles = np.arccos(np.clip(normals @ up, -1, 1))
    return np.asarray(flat / np.sinc(angles / np.pi)[:, None])


def read_geojson(document: Any, options: Options) -> Iterator[CurveRecord]:
    if isinstance(document, list):  # as QuPath writes it
        document = {"features": document}
    features = document.get("features", [document])
    properties = [_properties(feature) for feature in features]
    records: list[list[Found[Floats]] | LeftOut] = []
    for number, (feature, facts) in enumerate(zip(features, properties, strict=True), 1):
        names = (facts.get("name"), facts.get("id"), feature.get("id"), facts.get("fid"))
        name = next((" ".join(str(n).split()) for n in names if n not in (None, "")), None)
        name = name or (str(number) if len(features) > 1 else None)
        label = next((facts[k] for k in LABEL_HEADINGS if facts.get(k) is not None), None)
        try:
            parts = [
                Found(points, name, None if label is None else str(label), closed)
                for points, closed in _parts(feature.get("geometry", feature))
            ]
        except ValueError as error:
            records.append(LeftOut(str(error), name, bad=True))
        else:
            records.append(parts or LeftOut("it has no line or polygon", name))

    shapes = [part.shape for parts in records if isinstance(parts, list) for part in parts]
    crs = str(((document.get("crs") or {}).get("properties") or {}).get("name", "CRS84"))
    in_range = all((np.abs(shape) <= [360, 90.001]).all() for shape in shapes)
    if any("objecttype" in facts or "object_type" in facts for facts in properties):
        place = _from_slide
    else:
        place = _from_globe if in_range and _GEOGRAPHIC.search(crs) else _from_map
    for parts_or_cause in records:
        if isinstance(parts_or_cause, LeftOut):
            yield parts_or_cause
        else:
            yield from main_part([replace(p, shape=place(p)) for p in parts_or_cause], options)


def _from_map(part: Found[Floats]) -> Floats:
    return without_closing_point(part.shape) if part.closed else part.shape


def _from_slide(part: Found[Floats]) -> Floats:
    """QuPath writes the pixels of a microscope slide as GeoJSON."""
    return from_screen(_from_map(part))


def _from_globe(part: Found[Floats]) -> Floats:
    degrees = part.shape
    off_pole = np.abs(degrees[:, 1]) < 89.99
    if part.closed and np.ptp(degrees[:, 0]) > 359 and off_pole.sum() > 3:
        degrees = degrees[off_pole]  # a ring around a pole is cut open along the date line
    repeats_start = part.closed and len(without_closing_point(degrees)) < len(degrees)
    return project(degrees)[: -1 if repeats_start else None]


def _properties(feature: Any) -> dict[str, Any]:
    facts = {key.casefold(): value for key, value in (feature.get("properties") or {}).items()}
    if isinstance(facts.get("classification"), dict):  # QuPath's
        facts.setdefault("class", facts["classification"].get("name"))
    return facts


def _parts(geometry: Any) -> Iterator[tuple[Floats, bool]]:
    if geometry is None:
        return
    kind, coordinates = geometry.get("type"), geometry.get("coordinates")
    if kind == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _parts(member)
    elif kind not in GEOMETRIES or not isinstance(coordinates, list):
        raise ValueError(f"its geometry, of type {kind!r}, is not valid GeoJSON")
    elif kind.endswith("Polygon"):
        for rings in filter(None, [coordinates] if kind == "Polygon" else coordinates):
            yield as_points(rings[0]), True
    elif kind.endswith("LineString"):
        lines = filter(None, [coordinates] if kind == "LineString" else coordinates)
        for line in _joined(list(map(as_points, lines))):
            yield line, len(line) > 3 and np.array_equal(line[0], line[-1])


def _joined(lines: list[Floats]) -> list[Floats]:
    """A river often comes as reaches, each starting where the last one ended."""
    chains: list[list[Floats]] = []
    for line in lines:
        if chains and np.array_equal(chains[-1][-1][-1], line[0]):
            chains[-1].append(line[1:])
        else:
            chains.append([line])
    return [np.concatenate(chain) for chain in chains]
