"""Meshes in NumPy archives."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh, as_indices, split_rows
from flexform.io.limits import check_archive
from flexform.io.records import Found, NoShapesError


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
