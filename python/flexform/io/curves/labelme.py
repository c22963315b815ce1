"""labelme's annotations."""

import base64
import io
from collections import Counter
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from flexform.base.types import Floats
from flexform.io.curves.coco import traced
from flexform.io.limits import MAX_PIXELS, check_limit
from flexform.io.options import CurveRecord, Options
from flexform.io.polygons import as_points, box, ellipse, from_screen
from flexform.io.records import Found, LeftOut


def read_labelme(document: dict[str, Any], options: Options) -> Iterator[CurveRecord]:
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
            found = traced(np.asarray(image.convert("L")) > 0, Options())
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
