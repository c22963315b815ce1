"""Meshes in NumPy and MATLAB files."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from flexform.base.meshes import Mesh, as_indices, split_rows
from flexform.io.limits import check_archive
from flexform.io.matlab import check_mat
from flexform.io.mesh_text import from_one
from flexform.io.records import Found, NoShapesError

# Vertices and faces in MATLAB: as isosurface and patch have them, and as shape toolboxes do.
_MAT_LAYOUTS = (("vertices", "faces"), ("vert", "triv"), ("v", "f"), ("points", "connectivitylist"))


def npz_holds_surfaces(path: Path) -> bool:
    check_archive(path)
    with np.load(path, allow_pickle=False) as file:
        return "vertices" in file


def read_npz(path: Path) -> Iterator[Found[Mesh]]:
    """``vertices`` and ``faces``; for several meshes, joined and with their offsets."""
    if not npz_holds_surfaces(path):
        raise NoShapesError("it has no array called vertices")
    with np.load(path, allow_pickle=False) as file:
        vertices = file["vertices"]
        faces = as_indices(file["faces"]) if "faces" in file else np.empty((0, 3), dtype=np.int64)
        if "vertex_offsets" not in file:
            yield Found((vertices, faces))
            return
        columns = [split_rows(vertices, file["vertex_offsets"], "vertex_offsets")]
        count = len(columns[0])
        if "faces" in file and "face_offsets" not in file:
            raise ValueError("it has vertex_offsets but no face_offsets")
        offsets = file["face_offsets"] if "faces" in file else np.zeros(count + 1)
        columns.append(split_rows(faces, offsets, "face_offsets"))
        for key in ("names", "labels"):
            columns.append(file[key].astype(str).tolist() if key in file else [None] * count)
    if any(len(column) != count for column in columns):
        raise ValueError("its offsets, names and labels are for different numbers of meshes")
    for points, triangles, name, label in zip(*columns, strict=True):
        yield Found((points, triangles), name, label)


def _mat_meshes(name: str, value: Any) -> Iterator[tuple[str, Any, Any]]:
    """The meshes in a variable, which may be a struct, or a cell or array of structs."""
    if isinstance(value, Mapping):
        fields = {key.lower(): item for key, item in value.items()}
        found = [(fields[v], fields[f]) for v, f in _MAT_LAYOUTS if v in fields and f in fields]
        if {"x", "y", "z", "triv"} <= fields.keys():
            yield name, np.column_stack([fields[axis] for axis in "xyz"]), fields["triv"]
        elif found:
            yield name, *found[0]
        else:
            for key, item in value.items():
                yield from _mat_meshes(f"{name}/{key}" if name else key, item)
    elif isinstance(value, list) or getattr(value, "dtype", None) == np.dtype(object):
        for position, item in enumerate(value, 1):
            yield from _mat_meshes(f"{name}/{position}", item)


def mat_meshes(path: Path) -> list[tuple[str, Any, Any]]:
    from scipy.io import loadmat

    check_mat(path)
    return list(_mat_meshes("", loadmat(path, simplify_cells=True)))


def read_mat(path: Path) -> Iterator[Found[Mesh]]:
    if not (meshes := mat_meshes(path)):
        raise NoShapesError("it has no mesh: X, Y, Z and TRIV, or vertices and faces")
    for name, vertices, faces in meshes:
        points, triangles = np.atleast_2d(vertices, faces)
        if len(points) == 3 and points.shape[1] > 3:
            points = points.T
        if len(triangles) == 3 and triangles.shape[1] > 4:
            triangles = triangles.T
        yield Found((points, from_one(as_indices(triangles))), name if len(meshes) > 1 else None)
