"""Which format a JSON file holds."""

from collections.abc import Iterator
from pathlib import Path

from flexform.io.curves import coco, labelme, slicer
from flexform.io.curves.nests import curves_in
from flexform.io.options import Options
from flexform.io.polygons import GEOMETRIES
from flexform.io.records import CurveRecord
from flexform.io.text import read_json


def read(path: Path, options: Options) -> Iterator[CurveRecord]:
    document = read_json(path, options.encoding)
    head = document[0] if isinstance(document, list) and document else document
    keys = head.keys() if isinstance(head, dict) else set()
    if "type" in keys and head["type"] in ("FeatureCollection", "Feature", *GEOMETRIES):
        from flexform.io.curves import geojson

        return geojson.curves(document, options)
    if head is not document:
        if "segmentation" in keys:  # a model's results
            return coco.curves({"annotations": document}, options)
    elif {"annotations", "images"} <= keys:
        return coco.curves(document, options)
    elif "shapes" in keys and {"imagePath", "version"} & keys:
        return labelme.curves(document, options)
    elif "markups" in keys:
        return slicer.markups(document)
    return curves_in(document, options)
