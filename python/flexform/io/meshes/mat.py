"""Meshes in MATLAB files."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from flexform.base.meshes import Mesh, as_indices
from flexform.io.matlab import load_mat
from flexform.io.meshes.faces import triangles_of
from flexform.io.meshes.lines import from_one
from flexform.io.options import Options
from flexform.io.records import Found, NoShapesError

# Vertices and faces in MATLAB: as isosurface and patch have them, and as shape toolboxes do.
_MAT_LAYOUTS = (("vertices", "faces"), ("vert", "triv"), ("v", "f"), ("points", "connectivitylist"))


def read(path: Path, options: Options) -> Iterator[Found[Mesh]]:
    if not (meshes := meshes_in(path)):
        raise NoShapesError("it has no mesh: X, Y, Z and TRIV, or vertices and faces")
    for name, vertices, faces in meshes:
        points, triangles = np.atleast_2d(vertices, faces)
        if len(points) == 3 and points.shape[1] > 3:
            points = points.T
        if len(triangles) == 3 and triangles.shape[1] > 4:
            triangles = triangles.T
        faces = from_one(as_indices(triangles))
        if faces.shape[1] > 3 and points.shape[1] == 3:
            faces = triangles_of(points, np.full(len(faces), faces.shape[1]), faces.ravel())
        yield Found((points, faces), name if len(meshes) > 1 else None)


def meshes_in(path: Path) -> list[tuple[str, Any, Any]]:
    return list(_mat_meshes("", load_mat(path, simplify_cells=True)))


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
