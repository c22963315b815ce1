"""JSON: the annotations of COCO and labelme, GeoJSON, and plain lists of points."""

import base64
import io
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from flexform.base.types import Floats
from flexform.io.arrays import curves_in
from flexform.io.geojson import GEOMETRIES, read_geojson
from flexform.io.limits import MAX_PIXELS, check_limit
from flexform.io.options import CurveRecord, Options
from flexform.io.polygons import as_points, box, ellipse, from_screen, main_part
from flexform.io.records import Found, LeftOut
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
        return _read_coco({"annotations": document}, options)
    if "annotations" in keys and "images" in keys and head is document:
        return _read_coco(document, options)
    if "shapes" in keys and ("imagePath" in keys or "version" in keys) and head is document:
        return _read_labelme(document, options)
    return curves_in(document, options)


def _read_coco(document: dict[str, Any], options: Options) -> Iterator[CurveRecord]:
    files = {str(i["id"]): str(i.get("file_name", i["id"])) for i in document.get("images", [])}
    classes = {str(c["id"]): str(c.get("name", c["id"])) for c in document.get("categories", [])}
    for number, annotation in enumerate(document["annotations"], 1):
        image, category = str(annotation.get("image_id")), annotation.get("category_id")
        picture = PureWindowsPath(files.get(image, image)).stem
        name = f"{picture}/{annotation.get('id', number)}"
        label = None if category is None else classes.get(str(category), str(category))
        segmentation = annotation.get("segmentation")
        try:
            if isinstance(segmentation, dict):
                # CVAT marks every mask as a crowd, so the flag cannot be trusted.
                parts = _traced(_decode_runs(segmentation), options)
            else:
                parts = [Found(from_screen(ring), closed=True) for ring in _rings(segmentation)]
        except ValueError as error:
            yield LeftOut(str(error), name, bad=True)
            continue
        if parts:
            parts = [replace(part, name=name, label=label, picture=picture) for part in parts]
            yield from main_part(parts, options)
        else:
            yield LeftOut("it has no segmentation", name)


def _rings(segmentation: Any) -> Iterator[Floats]:
    if segmentation and not isinstance(segmentation[0], list):
        segmentation = [segmentation]
    for ring in filter(None, segmentation or []):
        flat = not isinstance(ring[0], list)
        yield as_points([ring[i : i + 2] for i in range(0, len(ring), 2)] if flat else ring)


def _decode_runs(segmentation: dict[str, Any]) -> Any:
    """COCO's run lengths, which go down the columns and start with the background."""
    (height, width), runs = segmentation["size"], segmentation["counts"]
    check_limit(int(height) * int(width), MAX_PIXELS, "pixels")
    if isinstance(runs, str):
        # Five bits a character, a flag for more, and from the fourth run on a difference.
        text, runs, value, shift = runs, [], 0, 0
        for character in text:
            bits = ord(character) - 48
            value |= (bits & 0x1F) << shift
            shift += 5
            if shift > 60:
                raise ValueError("its run lengths are damaged")
            if not bits & 0x20:
                value -= (1 << shift) if bits & 0x10 else 0
                runs.append(value + (runs[-2] if len(runs) > 2 else 0))
                value = shift = 0
    if sum(runs) != height * width or min(runs, default=-1) < 0:
        raise ValueError(f"its run lengths do not add up to {height} by {width} pixels")
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(width, height).T


def _traced(mask: Any, options: Options) -> list[Found[Floats]]:
    from flexform.io.segmentation import mask_outlines

    return list(mask_outlines(mask, options))


def _read_labelme(document: dict[str, Any], options: Options) -> Iterator[CurveRecord]:
    picture = PureWindowsPath(document.get("imagePath") or "").stem or None
    counts: Counter[str] = Counter()
    for shape in document["shapes"]:
        label, kind = str(shape.get("label") or ""), shape.get("shape_type") or "polygon"
        counts[label] += 1
        name = f"{label or kind}-{counts[label]}"
        if label == "__ignore__":
            yield LeftOut("it marks a region to ignore", name)
        elif kind in ("point", "points"):
            yield LeftOut("it is a point, which holds no curve", name)
        else:
            try:
                points = _labelme_points(shape, kind)
            except ValueError as error:
                yield LeftOut(str(error), name, bad=True)
            else:
                closed = kind not in ("line", "linestrip")
                yield Found(points, name, label or None, closed, picture=picture)


def _labelme_points(shape: dict[str, Any], kind: str) -> Floats:
    points = as_points(shape.get("points"))
    if kind == "mask":
        from PIL import Image

        with Image.open(io.BytesIO(base64.b64decode(shape["mask"])), formats=["PNG"]) as image:
            check_limit(image.width * image.height, MAX_PIXELS, "pixels")
            found = _traced(np.asarray(image.convert("L")) > 0, Options())
        if not found:
            raise ValueError("its mask is blank")
        return found[0].shape + from_screen(points[0])
    if kind == "circle":
        points = ellipse(points[0], np.linalg.norm(points[1] - points[0]))
    elif kind == "rectangle" and len(points) == 2:
        points = box(*points)
    elif kind not in (
        "polygon",
        "rectangle",
        "oriented_rectangle",
        "rotation",
        "line",
        "linestrip",
    ):
        raise ValueError(f"its shape_type, {kind!r}, is not known")
    return from_screen(points)
