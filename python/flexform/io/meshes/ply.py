"""PLY, as text or binary, with faces of mixed sizes.

This is our own because plyfile and PyMeshLab are under the GPL.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.meshes import Mesh, as_indices
from flexform.base.types import Ints
from flexform.io.limits import MAX_UNPACKED_BYTES, check_limit
from flexform.io.meshes.faces import triangles_of
from flexform.io.options import Options
from flexform.io.records import Found

_TYPES = {
    **dict(zip(["char", "uchar", "short", "ushort", "int", "uint"], "bBhHiI", strict=True)),
    **dict(zip(["int8", "uint8", "int16", "uint16", "int32", "uint32"], "bBhHiI", strict=True)),
    **{"int64": "q", "uint64": "Q", "float": "f", "float32": "f", "double": "d", "float64": "d"},
}
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}


@dataclass(frozen=True)
class _Property:
    name: str
    type: str
    length_type: str | None = None  # for a list


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)


# For each property, the length of every row's list (1 for a plain value), and the values in a row.
_Columns = dict[str, tuple[NDArray[Any], NDArray[Any]]]


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    elements, body = _parse(path)
    tables, offset = {}, 0
    for element in elements:
        try:
            tables[element.name], offset = _read_element(element, body, offset)
        except struct.error:
            raise ValueError(f"it is cut short, within its {element.name} rows") from None
    vertex = tables.get("vertex", {})
    if not all(axis in vertex for axis in "xyz"):
        raise ValueError("it has no vertices with x, y and z")
    points = np.column_stack([vertex[axis][1] for axis in "xyz"]).astype(np.float64)
    faces = None
    if tables.get("face"):
        faces = triangles_of(points, *_corner_lists(tables["face"]))
    elif tables.get("tristrips"):
        faces = _strip_triangles(*_corner_lists(tables["tristrips"]))
    yield Found((points, faces))


def _parse(path: Path) -> tuple[list[_Element], bytes]:
    """The header and the body. A text body is turned into binary, with every value a double."""
    head, found, body = path.read_bytes().partition(b"\nend_header")
    lines = [line.split() for line in head.decode("utf-8-sig", "replace").split("\n")]
    if not found or lines[0] != ["ply"]:
        raise ValueError("it has no PLY header")
    body = body.partition(b"\n")[2]
    elements: list[_Element] = []
    order = "="

    def code(name: str) -> str:
        return "=d" if order == "=" else order + _TYPES[name]

    for words in lines:
        match words:
            case ["format", name, *_]:
                order = _BYTE_ORDERS[name]
            case ["element", name, count] if count.isdigit():
                elements.append(_Element(name, int(count)))
            case ["property", "list", length, item, name]:
                elements[-1].properties.append(_Property(name, code(item), code(length)))
            case ["property", item, name]:
                elements[-1].properties.append(_Property(name, code(item)))
            case ["element" | "property", *_]:
                raise ValueError(f"its header has the faulty line {' '.join(words)!r}")
    if order == "=":
        lines_of_text = body.splitlines()
        step = 100_000  # bounds the memory that the separate words take
        body = b"".join(
            np.array(b" ".join(lines_of_text[i : i + step]).split(), dtype=np.float64).tobytes()
            for i in range(0, len(lines_of_text), step)
        )
    return elements, body


def _read_row(element: _Element, body: bytes, offset: int) -> tuple[list[tuple[Any, ...]], int]:
    row = []
    for item in element.properties:
        length = 1
        if item.length_type:
            length = int(struct.unpack_from(item.length_type, body, offset)[0])
            offset += struct.calcsize(item.length_type)
        layout = f"{item.type[0]}{length}{item.type[1]}"
        row.append(struct.unpack_from(layout, body, offset))
        offset += struct.calcsize(layout)
    return row, offset


def _read_element(element: _Element, body: bytes, offset: int) -> tuple[_Columns, int]:
    if element.count == 0 or not element.properties:
        return {}, offset
    # Nearly always every row is laid out as the first is, and all can be read at once.
    first, end = _read_row(element, body, offset)
    fields: list[Any] = []
    for item, values in zip(element.properties, first, strict=True):
        if item.length_type:
            fields.append((f"{item.name} length", item.length_type))
        fields.append((item.name, item.type, (len(values),)))
    end = offset + (end - offset) * element.count
    if end <= len(body):
        table = np.frombuffer(body, np.dtype(fields), element.count, offset)
        lengths = [table[f"{p.name} length"] for p in element.properties if p.length_type]
        if all((length == length[0]).all() for length in lengths):
            return {
                p.name: (np.full(element.count, len(values)), table[p.name].ravel())
                for p, values in zip(element.properties, first, strict=True)
            }, end

    rows = []
    for _ in range(element.count):
        row, offset = _read_row(element, body, offset)
        rows.append(row)
    return {
        p.name: (np.array([len(r[k]) for r in rows]), np.array([v for r in rows for v in r[k]]))
        for k, p in enumerate(element.properties)
    }, offset


def _corner_lists(table: _Columns) -> tuple[NDArray[Any], NDArray[Any]]:
    for name in ("vertex_indices", "vertex_index"):
        if name in table:
            return table[name]
    raise ValueError("its faces have no vertex_indices")


def _strip_triangles(sizes: NDArray[Any], corners: NDArray[Any]) -> Ints:
    """Each three corners in a row form a triangle, and -1 starts a new strip."""
    row = np.insert(as_indices(corners), np.cumsum(sizes), -1)
    triangles = np.column_stack([row[:-2], row[1:-1], row[2:]])
    return np.asarray(triangles[(triangles != -1).all(axis=1)])
