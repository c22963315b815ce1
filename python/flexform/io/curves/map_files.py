"""Shapefiles, GeoPackage and GPX, through pyogrio."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyogrio
import shapely
from shapely.geometry import mapping

from flexform.io.curves.maps import (
    PLAIN,
    coordinate_system,
    described,
    feature_curves,
    feature_parts,
)
from flexform.io.limits import MAX_UNPACKED_BYTES, check_limit
from flexform.io.options import Options
from flexform.io.records import CurveRecord, LeftOut

# GDAL goes by a file's content, and some of its formats stand for other files or for addresses.
_MARKS = {".shp": b"\0\0\x27\x0a", ".gpkg": b"SQLite format 3", ".gpx": b"<gpx"}
_GPX_LAYERS = ("tracks", "routes")
_NO_SYSTEM = "it has no coordinate system, so its numbers were kept; crs= gives it one"


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        head = file.read(1024)
    if _MARKS[suffix] not in head or b"OGRVRT" in head:
        raise ValueError(f"it is not a {suffix} file")
    layers = [name for name, kind in pyogrio.list_layers(path) if kind]
    layers = [name for name in layers if suffix != ".gpx" or name in _GPX_LAYERS]
    found = {name: records for name in layers if (records := list(_layer(path, name, options)))}
    for layer, records in found.items():
        for record in records:
            yield record if len(found) == 1 else replace(record, name=f"{layer}/{record.name or 1}")


def _layer(path: Path, layer: str, options: Options) -> Iterator[CurveRecord]:
    meta, _, geometries, columns = pyogrio.raw.read(path, layer=layer, force_2d=True)
    stated = options.crs or meta["crs"]
    crs = coordinate_system(stated or PLAIN)
    for row, geometry in enumerate(shapely.from_wkb(geometries)):
        properties = {key: column[row] for key, column in zip(meta["fields"], columns, strict=True)}
        feature = described(properties, row + 1 if len(geometries) > 1 else None)
        feature = feature if stated else feature.noting(_NO_SYSTEM)
        if geometry is None or geometry.is_empty:
            yield LeftOut("it has no line or polygon", feature.name)
            continue
        if path.suffix.lower() == ".gpx" and (count := shapely.get_num_geometries(geometry)) > 1:
            geometry = shapely.LineString(shapely.get_coordinates(geometry))
            feature = feature.noting(f"it is joined from {count} segments")
        yield from feature_curves(feature_parts(mapping(geometry), feature), crs, options)
