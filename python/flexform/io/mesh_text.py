"""OBJ, OFF, XYZ and TOSCA's .vert + .tri.

Each keeps the file's own vertex order, and refuses a file that is cut short where that shows.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh, as_indices, fan_triangles
from flexform.base.types import Floats, Ints
from flexform.io.limits import MAX_TEXT_BYTES, check_limit
from flexform.io.records import Found

_NUMBER_FIRST = re.compile(r"[-+]?(\.?\d|nan\b|inf\b)", re.IGNORECASE)


def content_lines(text: str) -> list[str]:
    """Without comments, margins and empty lines."""
    lines = re.sub(r"#.*", "", text).replace("\\\n", " ").splitlines()
    return list(filter(None, map(str.strip, lines)))


def _read_lines(path: Path) -> list[str]:
    check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    # Only comments and names can hold anything but ASCII, and neither is used.
    return content_lines(path.read_text(encoding="utf-8-sig", errors="replace"))


def coordinates(lines: Sequence[str], columns: Sequence[int] = (0, 1, 2)) -> Floats:
    """Three columns of numbers. Others, such as colours and normals, are passed over."""
    if not lines:
        raise ValueError("it has no vertices")
    try:
        return np.loadtxt(lines, usecols=columns, ndmin=2)
    except ValueError as error:
        raise ValueError(f"a vertex does not have three numbers ({error})") from None


def _triangles(polygons: list[list[str]]) -> Ints:
    corners = np.array(list(chain.from_iterable(polygons)), dtype=np.float64)
    return fan_triangles([len(polygon) for polygon in polygons], corners)


def read_obj(path: Path) -> Iterator[Found[Mesh]]:
    """All objects, groups and materials form one surface, on the file's ``v`` lines."""
    vertices: list[str] = []
    faces, vertices_so_far = [], []
    for line in _read_lines(path):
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
    text = re.sub(r"/\S*", "", "\n".join(faces))
    sizes = [len(face.split()) for face in text.split("\n")]
    if min(sizes) < 3:
        raise ValueError(f"face {sizes.index(min(sizes)) + 1} has fewer than 3 corners")
    corners = as_indices(np.array(text.split(), dtype=np.float64))
    # A negative number counts back from the latest vertex.
    numbers = np.where(corners < 0, corners + np.repeat(vertices_so_far, sizes), corners - 1)
    if (bad := corners[(numbers < 0) | (numbers >= len(points))]).size:
        raise ValueError(f"a face has the index {bad[0]}, out of the range 1 to {len(points)}")
    yield Found((points, fan_triangles(sizes, numbers)))


def read_off(path: Path) -> Iterator[Found[Mesh]]:
    lines = _read_lines(path)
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


def read_xyz(path: Path) -> Iterator[Found[Mesh]]:
    """Rows that start with x, y and z, below any heading or point count."""
    lines = _read_lines(path)
    lines = list(dropwhile(lambda line: line.isdigit() or not _NUMBER_FIRST.match(line), lines))
    if not lines:
        raise ValueError("its rows do not start with x, y and z; a molecule is not a surface")
    # Commas part the columns, unless something else does: then they are decimal commas.
    spaced = len(re.split(r"(?<![,\s])[\s;]+(?![,\s])", lines[0])) >= 3
    text = "\n".join(lines).replace(";", " ").replace(",", "." if spaced else " ")
    yield Found((coordinates(text.splitlines()), None))


def read_vert(path: Path) -> Iterator[Found[Mesh]]:
    """The triangles are in the .tri file of the same name, and count from 1."""
    partner = path.with_suffix(".TRI" if path.suffix.isupper() else ".tri")
    if not partner.is_file():
        raise ValueError(f"its triangles should be beside it, in {partner.name}")
    if not (lines := _read_lines(partner)):
        raise ValueError(f"{partner.name} is empty")
    triangles = as_indices(np.loadtxt(lines, ndmin=2))
    yield Found((coordinates(_read_lines(path)), from_one(triangles)))


def from_one(faces: Ints) -> Ints:
    """MATLAB counts from 1. Faces that hold a 0 cannot, and are left as they are."""
    return faces - 1 if faces.size and faces.min() > 0 else faces
