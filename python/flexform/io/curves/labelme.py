"""labelme's annotations."""

import base64
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from flexform.base.types import Floats
from flexform.io.curves.coco import traced
from flexform.io.limits import MAX_PIXELS, check_limit
from flexform.io.names import plainly
from flexform.io.options import Options
from flexform.io.polygons import as_points, box, ellipse, from_screen, main_part
from flexform.io.records import CurveRecord, Found, LeftOut
from flexform.io.variables import as_text

_NOT_OBJECTS = {"__ignore__": "it marks a region to ignore", "_background_": "it is background"}
_AS_LISTED = ("polygon", "rectangle", "oriented_rectangle", "rotation", "line", "linestrip")


def curves(document: dict[str, Any], options: Options) -> Iterator[CurveRecord]:
    """Shapes that share a label and a group are the parts of one object."""
    objects: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for position, shape in enumerate(document["shapes"]):
        group = shape.get("group_id")
        alone = group in (None, "") or _kind(shape) in ("point", "points")
        key = as_text(shape.get("label") or ""), f"#{position}" if alone else as_text(group)
        objects.setdefault(key, []).append(shape)
    specimen = Found(np.empty(0), picture=document.get("imagePath") or None, origin="screen")
    counts: Counter[str] = Counter()
    for (label, _), shapes in objects.items():
        counts[label] += 1
        name = f"{label or _kind(shapes[0])}-{counts[label]}"
        if label in _NOT_OBJECTS:
            yield LeftOut(_NOT_OBJECTS[label], name)
        elif _kind(shapes[0]) in ("point", "points"):
            yield LeftOut("it is a point, which holds no curve", name)
        else:
            try:
                named = replace(specimen, name=name, label=label or None)
                parts = [
                    replace(named, shape=_points(s), closed=_kind(s) not in ("line", "linestrip"))
                    for s in shapes
                ]
            except ValueError as error:
                yield LeftOut(str(error), name, bad=True)
            else:
                yield from main_part(parts, options)


def _kind(shape: dict[str, Any]) -> str:
    return plainly(str(shape.get("shape_type") or "polygon"))


def _points(shape: dict[str, Any]) -> Floats:
    kind, points = _kind(shape), as_points(shape.get("points"))
    if kind == "mask":
        from PIL import Image

        with Image.open(io.BytesIO(base64.b64decode(shape["mask"])), formats=["PNG"]) as image:
            check_limit(image.width * image.height, MAX_PIXELS, "pixels")
            found = traced(np.asarray(image.convert("L")) > 0, Options())
        if not found:
            raise ValueError("its mask is blank")
        return found[0].shape + from_screen(points[0])
    if kind == "circle":
        points = ellipse(points[0], np.linalg.norm(points[1] - points[0]))
    elif kind == "rectangle" and len(points) == 2:
        points = box(*points)
    elif kind not in _AS_LISTED:
        raise ValueError(f"its shape_type, {kind!r}, is not known")
    return from_screen(points)
