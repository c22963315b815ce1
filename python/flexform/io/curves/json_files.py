"""Which format a JSON file holds."""

import json
from collections.abc import Iterator
from pathlib import Path

from flexform.io.curves.arrays import curves_in
from flexform.io.curves.coco import read_coco
from flexform.io.curves.geojson import GEOMETRIES, read_geojson
from flexform.io.curves.labelme import read_labelme
from flexform.io.options import CurveRecord, Options
from flexform.io.text import read_text


def read_json(path: Path, options: Options) -> Iterator[CurveRecord]:
    try:
        document = json.loads(read_text(path, options.encoding))
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON: {error}") from None
    head = document[0] if isinstance(document, list) and document else document
    keys = head if isinstance(head, dict) else {}
    if keys.get("type") in ("FeatureCollection", "Feature", *GEOMETRIES):
        return read_geojson(document, options)
    if "segmentation" in keys and head is not document:  # a model's results
        return read_coco({"annotations": document}, options)
    if "annotations" in keys and "images" in keys and head is document:
        return read_coco(document, options)
    if "shapes" in keys and ("imagePath" in keys or "version" in keys) and head is document:
        return read_labelme(document, options)
    return curves_in(document, options)
