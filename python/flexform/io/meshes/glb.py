"""Binary glTF scenes, through trimesh."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.base.errors import needs_extra
from flexform.base.meshes import Mesh
from flexform.io.limits import MAX_UNPACKED_BYTES, check_limit
from flexform.io.records import Found

_GLB_COMPRESSION = {
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
}
_MAX_GLB_VERTICES = 20_000_000


def read_glb(path: Path) -> Iterator[Found[Mesh]]:
    """Every mesh of the scene, where its node places it, as one surface."""
    with needs_extra("io"):
        import trimesh

    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    with path.open("rb") as file:
        magic, _, size, json_size, _ = struct.unpack("<4s4I", file.read(20))
        if magic != b"glTF" or not json_size <= size <= path.stat().st_size:
            raise ValueError("it is cut short, or not a GLB file")
        if _GLB_COMPRESSION & set(json.loads(file.read(json_size)).get("extensionsRequired", ())):
            raise ValueError("its meshes are compressed: export it without Draco or meshopt")
        file.seek(0)
        scene = trimesh.load_scene(file, file_type="glb", process=False, skip_materials=True)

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
