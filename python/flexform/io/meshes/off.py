"""OFF, with or without colours and normals."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh, fan_triangles
from flexform.base.types import Ints
from flexform.io.meshes.lines import coordinates, read_lines
from flexform.io.records import Found


def read_off(path: Path) -> Iterator[Found[Mesh]]:
    lines = read_lines(path)
    # ModelNet joins the counts to the keyword.
    header = re.match(r"(?:(?:ST)?C?N?OFF)?\s*(\d+)[ \t]+(\d+).*", "\n".join(lines[:2]))
    if not header:
        raise ValueError("it does not start with OFF and the counts of vertices and faces")
    vertex_count, face_count = int(header[1]), int(header[2])
    body = lines[1 + header[0].count("\n") :]
    if len(body) < vertex_count + face_count:
        raise ValueError(
            f"it is cut short: {len(body)} lines for {vertex_count} vertices and {face_count} faces"
        )
    polygons: list[list[str]] = []
    for line in body[vertex_count : vertex_count + face_count]:
        size, *rest = line.split()
        if len(rest) < int(size):
            raise ValueError(f"face {len(polygons)} has fewer than its {size} corners")
        polygons.append(rest[: int(size)])
    yield Found((coordinates(body[:vertex_count]), _triangles(polygons) if polygons else None))


def _triangles(polygons: list[list[str]]) -> Ints:
    corners = np.array(list(chain.from_iterable(polygons)), dtype=np.float64)
    return fan_triangles([len(polygon) for polygon in polygons], corners)
