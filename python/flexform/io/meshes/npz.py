"""Meshes in NumPy archives."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flexform.base.meshes import Mesh, as_indices, split_rows
from flexform.io.options import Options
from flexform.io.records import Found, NoShapesError, Record
from flexform.io.variables import described, load_npz


def read(path: Path, options: Options) -> Iterator[Record[Mesh]]:
    """``vertices`` and ``faces``; for several meshes, joined and with their offsets."""
    if "vertices" not in (arrays := load_npz(path)):
        raise NoShapesError("it has no array called vertices")
    vertices, faces = arrays["vertices"], as_indices(arrays.get("faces", np.empty((0, 3))))
    if "vertex_offsets" not in arrays:
        return described([Found((vertices, faces))], arrays)
    if "faces" in arrays and "face_offsets" not in arrays:
        raise ValueError("it has vertex_offsets but no face_offsets")
    points = split_rows(vertices, arrays["vertex_offsets"], "vertex_offsets")
    offsets = arrays["face_offsets"] if "faces" in arrays else np.zeros(len(points) + 1)
    if len(triangles := split_rows(faces, offsets, "face_offsets")) != len(points):
        raise ValueError("its offsets are for different numbers of meshes")
    return described([Found(mesh) for mesh in zip(points, triangles, strict=True)], arrays)
