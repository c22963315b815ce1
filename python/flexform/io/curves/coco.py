"""COCO's annotations, as polygons or run lengths."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from flexform.base.types import Floats
from flexform.io.limits import MAX_PIXELS, check_limit
from flexform.io.options import Options
from flexform.io.polygons import as_points, from_screen, main_part
from flexform.io.records import CurveRecord, Found, LeftOut
from flexform.io.variables import as_text


def curves(document: dict[str, Any], options: Options) -> Iterator[CurveRecord]:
    files = {
        as_text(i["id"]): as_text(i.get("file_name") or i["id"]) for i in document.get("images", [])
    }
    classes = {
        as_text(c["id"]): as_text(c.get("name") or c["id"]) for c in document.get("categories", [])
    }
    for number, annotation in enumerate(document["annotations"], 1):
        image, category = as_text(annotation.get("image_id")), annotation.get("category_id")
        picture = files.get(image, image)
        name = f"{PureWindowsPath(picture).stem}/{as_text(annotation.get('id', number))}"
        label = None if category is None else classes.get(as_text(category), as_text(category))
        segmentation = annotation.get("segmentation")
        try:
            if isinstance(segmentation, dict):
                # CVAT marks every mask as a crowd, so the flag cannot be trusted.
                parts = traced(_decode_runs(segmentation), options)
            else:
                parts = [
                    Found(from_screen(ring), closed=True, origin="screen")
                    for ring in _rings(segmentation)
                ]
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


def traced(mask: Any, options: Options) -> list[Found[Floats]]:
    from flexform.io.images.segmentation import mask_outlines

    return list(mask_outlines(mask, options))
