"""Binary glTF scenes, through trimesh."""

import io
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from flexform.base.errors import needs_extra
from flexform.base.meshes import Mesh
from flexform.io.limits import MAX_UNPACKED_BYTES, check_limit
from flexform.io.options import Options
from flexform.io.records import Found

_GLB_COMPRESSION = {
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
}
_MAX_GLB_VERTICES = 20_000_000
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3}  # of indices and positions


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    """Every mesh of the scene, where its node places it, as one surface."""
    with needs_extra("io"):
        import trimesh

    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    with path.open("rb") as file:
        magic, _, size, json_size, _ = struct.unpack("<4s4I", file.read(20))
        if magic != b"glTF" or not json_size <= size <= path.stat().st_size:
            raise ValueError("it is cut short, or not a GLB file")
        document = json.loads(file.read(json_size))
        buffer = file.read()[8:]
    if _GLB_COMPRESSION & set(document.get("extensionsRequired", ())):
        raise ValueError("its meshes are compressed: export it without Draco or meshopt")
    dense = io.BytesIO(_without_sparse_accessors(document, buffer))
    scene = trimesh.load_scene(dense, file_type="glb", process=False, skip_materials=True)

    order = {name: position for position, name in enumerate(scene.geometry)}
    placed = sorted(map(scene.graph.get, scene.graph.nodes_geometry), key=lambda p: order[p[1]])
    parts = [(scene.geometry[name], matrix) for matrix, name in placed]
    meshes = [part for part in parts if isinstance(part[0], trimesh.Trimesh)]
    parts = meshes or [part for part in parts if isinstance(part[0], trimesh.PointCloud)]
    if not parts:
        raise ValueError("its scene has no meshes or points")
    starts = np.cumsum([0, *(len(part.vertices) for part, _ in parts)])
    check_limit(starts[-1], _MAX_GLB_VERTICES, "vertices")
    points = np.vstack([trimesh.transform_points(part.vertices, matrix) for part, matrix in parts])
    faces = [part.faces + start for (part, _), start in zip(meshes, starts, strict=False)]
    yield Found((np.asarray(points, dtype=np.float64), np.vstack(faces) if faces else None))


def _without_sparse_accessors(document: dict[str, Any], buffer: bytes) -> bytes:
    """The same GLB with each sparse accessor's changes applied, since trimesh ignores them."""
    views, whole = document.get("bufferViews", []), bytearray(buffer)

    def stored(part: dict[str, Any], count: int, width: int, component: int) -> Any:
        kind = np.dtype(_COMPONENTS[component])
        if "bufferView" not in part:
            return np.zeros((count, width), kind)
        view = views[part["bufferView"]]
        start = view.get("byteOffset", 0) + part.get("byteOffset", 0)
        strides = view.get("byteStride", width * kind.itemsize), kind.itemsize
        return np.ndarray((count, width), kind, buffer, start, strides).copy()

    for accessor in document.get("accessors", []):
        if (sparse := accessor.pop("sparse", None)) and accessor["type"] in _WIDTHS:
            check_limit(len(whole) // 12 + accessor["count"], 4 * _MAX_GLB_VERTICES, "values")
            layout = _WIDTHS[accessor["type"]], accessor["componentType"]
            values = stored(accessor, accessor["count"], *layout)
            rows = stored(sparse["indices"], sparse["count"], 1, sparse["indices"]["componentType"])
            values[rows.ravel()] = stored(sparse["values"], sparse["count"], *layout)
            accessor |= {"bufferView": len(views), "byteOffset": 0}
            views.append({"buffer": 0, "byteOffset": len(whole), "byteLength": values.nbytes})
            whole += values.tobytes() + bytes(-values.nbytes % 4)
            document["buffers"][0]["byteLength"] = len(whole)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(whole), b"BIN")
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(whole)) + chunks + whole
