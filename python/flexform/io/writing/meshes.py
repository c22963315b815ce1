"""One mesh as PLY, and collections of them as arrays."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flexform.base.collection import Collection
from flexform.base.errors import ShapeError
from flexform.base.files import PathLike, atomic_path
from flexform.base.meshes import core_surface
from flexform.io.writing.shared import (
    check_names,
    chosen_suffix,
    offsets_of,
    save_packed,
    with_own_landmarks,
)

_PLY_TYPES = {"<f8": "double", "<f4": "float", "|u1": "uchar"}
_CHANNELS = ("red", "green", "blue", "alpha")


def write_mesh(
    path: PathLike,
    mesh: Any,
    *,
    values: Mapping[str, ArrayLike] | None = None,
    colours: ArrayLike | None = None,
) -> None:
    """Write a mesh or a point cloud as binary PLY, with its vertices exact and in their order.

    Parameters
    ----------
    mesh : (vertices, faces) or array of points
    values : mapping, optional
        A number for each vertex, under a name of letters, digits and underscores. They are stored
        in single precision. MeshLab shows the one named ``quality``.
    colours : array, optional
        RGB or RGBA for each vertex: integers up to 255, or floats up to 1.
    """
    chosen_suffix(path, ".ply")
    surface = core_surface(mesh)
    count = len(surface.vertices)
    columns = dict(zip("xyz", surface.vertices.astype("<f8").T, strict=True))
    if colours is not None:
        columns |= zip(_CHANNELS, _colour_bytes(colours, count).T, strict=False)
    for name, column in (values or {}).items():
        if name in columns or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            raise ValueError(f"{name!r} is taken, or is not a name of letters and digits")
        columns[name] = np.asarray(column, dtype="<f4")
        if columns[name].shape != (count,):
            raise ValueError(f"the values {name!r} must be one for each of the {count} vertices")

    faces = np.empty(len(surface.faces), [("size", "u1"), ("corners", "<i4", 3)])
    faces["size"], faces["corners"] = 3, surface.faces
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {count}",
        *(f"property {_PLY_TYPES[column.dtype.str]} {name}" for name, column in columns.items()),
        f"element face {len(faces)}",
        "property list uchar int vertex_indices",
        "end_header\n",
    ]
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.write("\n".join(header).encode("ascii"))
        layout = np.dtype([(name, column.dtype) for name, column in columns.items()])
        file.write(np.rec.fromarrays(list(columns.values()), layout).tobytes())
        file.write(faces.tobytes())


def _colour_bytes(colours: ArrayLike, count: int) -> NDArray[np.uint8]:
    array = np.asarray(colours)
    if array.shape not in ((count, 3), (count, 4)):
        raise ValueError(f"colours must have the shape ({count}, 3 or 4), not {array.shape}")
    array = np.rint(255 * array) if array.dtype.kind == "f" else array
    if not ((array >= 0) & (array <= 255)).all():
        raise ValueError("colours must be integers from 0 to 255, or floats from 0 to 1")
    return array.astype(np.uint8)


def write_surfaces(path: PathLike, surfaces: Collection[Any]) -> None:
    """Write meshes and point clouds as arrays (.npz).

    ``read_surfaces`` gives back the same shapes, names, labels (as text), notes and landmarks.
    """
    chosen_suffix(path, ".npz")
    check_names(surfaces.names)
    vertices, faces = [], []
    for name, shape in zip(surfaces.names, surfaces, strict=True):
        try:
            surface = core_surface(shape)
        except ValueError as error:
            raise ShapeError(name, str(error)) from None
        vertices.append(surface.vertices.copy())
        faces.append(surface.faces.copy())
    arrays = {
        "vertices": np.concatenate(vertices),
        "vertex_offsets": offsets_of(vertices),
        "faces": np.concatenate(faces),
        "face_offsets": offsets_of(faces),
    }
    save_packed(path, arrays, with_own_landmarks(surfaces))
