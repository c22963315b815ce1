"""GeoJSON, of the globe or of a microscope slide."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from flexform.io.curves.maps import (
    PLAIN,
    coordinate_system,
    described,
    feature_curves,
    feature_parts,
)
from flexform.io.options import Options
from flexform.io.polygons import from_screen
from flexform.io.records import CurveRecord, Found

_QUPATH_TYPES = ("annotation", "detection", "cell", "tile", "tmaCore", "tma_core")
_QUPATH_CLASS = re.compile(r"Path\w+Object")  # which versions before 0.3 give as every id


def curves(document: Any, options: Options) -> Iterator[CurveRecord]:
    if isinstance(document, list):  # as QuPath writes it
        document = {"features": document}
    features = document.get("features", document.get("geometries", [document]))
    all_parts = []
    for number, feature in enumerate(features, 1):
        found = _described(feature)
        if not found.name and len(features) > 1:
            found = replace(found, name=str(number))
        all_parts.append(feature_parts(feature.get("geometry", feature), found))

    on_slide = not options.crs and any(map(_is_from_qupath, features))
    stated = options.crs or _stated_system(document) or (PLAIN if on_slide else "")
    shapes = (part.shape for parts in all_parts if isinstance(parts, list) for part in parts)
    in_range = all((np.abs(shape) <= [360, 90.001]).all() for shape in shapes)
    crs = coordinate_system(stated or ("OGC:CRS84" if in_range else PLAIN))
    for parts in all_parts:
        for record in feature_curves(parts, crs, options):
            if not isinstance(record, Found):
                yield record
            elif on_slide:
                yield replace(record, shape=from_screen(record.shape), origin="screen")
            elif crs is None:
                note = "its numbers are too large for degrees, and were kept as they are"
                yield replace(record, origin="numbers").noting(*[] if stated else [note])
            else:
                note = f'its numbers were taken for degrees; crs="{PLAIN}" keeps them as they are'
                yield record if stated else record.noting(note)


def _stated_system(document: dict[str, Any]) -> str:
    properties = (document.get("crs") or {}).get("properties") or {}
    return str(properties.get("name") or properties.get("code") or "")


def _described(feature: dict[str, Any]) -> Found[Any]:
    properties = dict(feature.get("properties") or {})
    if "cell" in feature:  # Baysor's
        properties.setdefault("cell", feature["cell"])
    if isinstance(kind := properties.get("classification"), dict):  # QuPath's
        properties.setdefault("class", ": ".join(kind.get("names", ())) or kind.get("name"))
    own = feature.get("id")
    return described(properties, None if _QUPATH_CLASS.fullmatch(str(own)) else own)


def _is_from_qupath(feature: dict[str, Any]) -> bool:
    properties = feature.get("properties") or {}
    kind = properties.get("objectType", properties.get("object_type"))
    old = _QUPATH_CLASS.fullmatch(str(feature.get("id"))) or "isLocked" in properties
    classification = properties.get("classification")
    coloured = isinstance(classification, dict) and {"color", "colorRGB"} & classification.keys()
    return kind in _QUPATH_TYPES or bool(old or coloured)
