"""Prepared surfaces as plain arrays, for index files and stores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform._core import surfaces as core
from flexform.base.landmarks import with_landmarks
from flexform.base.meshes import split_rows
from flexform.surfaces.prepared import PreparedSurface, Signature, as_prepared

# Files of definition 1 have none of these, as nothing was mended.
REPAIRS = ("seam_vertices", "holes", "filled")


def _signature_layout(eigenvalues: int) -> dict[str, tuple[int, ...]]:
    return {
        "log_values": (eigenvalues,),
        "log_densities": (core.DENSITY_BANDS,),
        "strain_slopes": (eigenvalues + core.DENSITY_BANDS, core.STRAINS),
        **dict.fromkeys(("set_aside", *REPAIRS), ()),
    }


def pack_signatures(signatures: Sequence[Signature], eigenvalues: int) -> dict[str, NDArray[Any]]:
    return {
        name: np.array([getattr(s, name) for s in signatures], np.float64).reshape(-1, *shape)
        for name, shape in _signature_layout(eigenvalues).items()
    }


def unpack_signatures(
    arrays: Mapping[str, NDArray[Any]], eigenvalues: int, smoothing: int
) -> list[PreparedSurface]:
    layout = _signature_layout(eigenvalues)
    unmended = np.zeros(np.shape(_take(arrays, "set_aside")[0]))
    columns = _take({**dict.fromkeys(REPAIRS, unmended), **arrays}, *layout)
    for column, shape in zip(columns, layout.values(), strict=True):
        fits = column.shape == (columns[-1].size, *shape) and column.dtype == np.float64
        if not fits or not np.isfinite(column).all():
            raise ValueError("the stored spectra are damaged, or were made with other settings")
    signatures = (
        Signature(
            values,
            densities,
            slopes,
            float(aside),
            smoothing,
            int(seams),
            int(holes),
            float(filled),
        )
        for values, densities, slopes, aside, seams, holes, filled in zip(*columns, strict=True)
    )
    return [PreparedSurface(None, None, signature) for signature in signatures]


def pack_meshes(prepared: Sequence[PreparedSurface]) -> dict[str, NDArray[Any]]:
    """In the layout that ``read_surfaces`` takes from an .npz file."""
    vertices = [np.empty((0, 3)), *(np.asarray(p.vertices) for p in prepared)]
    faces = [np.empty((0, 3), dtype=np.int32), *(np.asarray(p.faces) for p in prepared)]
    arrays = {
        "vertices": np.vstack(vertices),
        "vertex_offsets": np.cumsum([len(part) for part in vertices]),
        "faces": np.vstack(faces),
        "face_offsets": np.cumsum([len(part) for part in faces]),
    }
    if any(p.landmarks is not None for p in prepared):
        none = np.empty((0, 3))
        marks = [none, *(none if p.landmarks is None else p.landmarks for p in prepared)]
        arrays["landmarks"] = np.vstack(marks)
        arrays["landmark_offsets"] = np.cumsum([len(part) for part in marks])
    return arrays


def unpack_meshes(arrays: Mapping[str, NDArray[Any]]) -> list[PreparedSurface]:
    vertices, vertex_offsets, faces, face_offsets = _take(
        arrays, "vertices", "vertex_offsets", "faces", "face_offsets"
    )
    meshes = zip(
        split_rows(vertices, vertex_offsets, "vertex_offsets"),
        split_rows(faces, face_offsets, "face_offsets"),
        strict=True,
    )
    if "landmarks" not in arrays:
        return [as_prepared(mesh) for mesh in meshes]
    joined, offsets = _take(arrays, "landmarks", "landmark_offsets")
    marks = split_rows(joined, offsets, "landmark_offsets")
    return [
        as_prepared(with_landmarks(mesh, points) if len(points) else mesh)
        for mesh, points in zip(meshes, marks, strict=True)
    ]


def _take(arrays: Mapping[str, NDArray[Any]], *names: str) -> list[NDArray[Any]]:
    if missing := [name for name in names if name not in arrays]:
        raise ValueError(f"the stored surfaces lack {', '.join(missing)}")
    return [np.asarray(arrays[name]) for name in names]
