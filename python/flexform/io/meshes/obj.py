"""Wavefront OBJ."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh, as_indices
from flexform.io.meshes.faces import triangles_of
from flexform.io.meshes.lines import coordinates, read_lines
from flexform.io.options import Options
from flexform.io.records import Found

_BLOCK = 100_000  # faces, which bounds the memory that their words take and the wait for Ctrl-C


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    """All objects, groups and materials form one surface, on the file's ``v`` lines."""
    vertices: list[str] = []
    faces, vertices_so_far = [], []
    for line in read_lines(path):
        if line.startswith(("v ", "v\t")):
            vertices.append(line)
        elif line.startswith(("f ", "f\t")):
            faces.append(line[2:])
            vertices_so_far.append(len(vertices))
        elif line.startswith("surf "):
            raise ValueError("it holds NURBS surfaces: export it as polygons")
    points = coordinates(vertices, (1, 2, 3))
    if not faces:
        yield Found((points, None))
        return
    sizes, blocks = [], []
    for start in range(0, len(faces), _BLOCK):
        text = re.sub(r"/\S*", "", "\n".join(faces[start : start + _BLOCK]))
        sizes += [len(face.split()) for face in text.split("\n")]
        blocks.append(as_indices(np.array(text.split(), dtype=np.float64)))
    if min(sizes) < 3:
        raise ValueError(f"face {sizes.index(min(sizes)) + 1} has fewer than 3 corners")
    corners = np.concatenate(blocks)
    # A negative number counts back from the latest vertex.
    numbers = np.where(corners < 0, corners + np.repeat(vertices_so_far, sizes), corners - 1)
    if (bad := corners[(numbers < 0) | (numbers >= len(points))]).size:
        raise ValueError(f"a face has the index {bad[0]}, out of the range 1 to {len(points)}")
    yield Found((points, triangles_of(points, sizes, numbers)))
