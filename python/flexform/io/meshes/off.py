"""OFF, with or without colours and normals."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh
from flexform.io.meshes.faces import triangles_of
from flexform.io.meshes.lines import coordinates, read_lines
from flexform.io.options import Options
from flexform.io.records import Found


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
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
    points = coordinates(body[:vertex_count])
    corners = np.array(list(chain.from_iterable(polygons)), dtype=np.float64)
    sizes = list(map(len, polygons))
    yield Found((points, triangles_of(points, sizes, corners) if polygons else None))
