"""A surface with the work that a metric needs once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flexform._core import surfaces as core
from flexform._meshes import core_surface, split_rows
from flexform._types import Floats

_STRAINS = 5


@dataclass(frozen=True, eq=False)
class Signature:
    """All that the spectral distance needs of a surface.

    Attributes
    ----------
    log_values : (eigenvalues,) array
        The logarithms of the Laplace-Beltrami eigenvalues, at unit area.
    strain_slopes : (eigenvalues, 5) array
        Their derivatives by each stretch of space that keeps volumes.
    set_aside : float
        The share of the area that lies in stray components, and was left out. At most 0.05.
    smoothing : int
        The setting that it was made with.
    """

    log_values: Floats
    strain_slopes: Floats
    set_aside: float
    smoothing: int

    def to_core(self) -> core.Spectrum:
        return core.Spectrum(self.log_values, self.strain_slopes, self.set_aside)


@dataclass(frozen=True, eq=False, repr=False)
class PreparedSurface:
    """What ``SurfaceMetric.prepare`` returns. It is accepted wherever a surface is.

    Attributes
    ----------
    vertices, faces : read-only arrays or None
        A copy of the surface. The spectral method's saved files leave it out.
    signature : Signature or None
        For the spectral method.
    """

    vertices: Floats | None
    faces: NDArray[np.int32] | None
    signature: Signature | None = None
    # Objects of the core, by what they are for. They are made again after pickling.
    _cache: dict[Any, Any] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vertices, self.faces, self.signature)

    def __repr__(self) -> str:
        size = "its signature only" if self.vertices is None else f"{len(self.vertices)} vertices"
        return f"<PreparedSurface: {size}>"


def to_core(shape: Any) -> core.Surface:
    if isinstance(shape, PreparedSurface) and shape.vertices is None:
        raise ValueError("it was loaded without its mesh, so only its spectral distance is known")
    return core_surface(shape)


def pack_signatures(signatures: Sequence[Signature], eigenvalues: int) -> dict[str, NDArray[Any]]:
    return {
        "log_values": np.reshape([s.log_values for s in signatures], (-1, eigenvalues)),
        "strain_slopes": np.reshape(
            [s.strain_slopes for s in signatures], (-1, eigenvalues, _STRAINS)
        ),
        "set_aside": np.array([s.set_aside for s in signatures]),
    }


def unpack_signatures(
    arrays: Mapping[str, NDArray[Any]], eigenvalues: int, smoothing: int
) -> list[PreparedSurface]:
    values, slopes, aside = _take(arrays, "log_values", "strain_slopes", "set_aside")
    count = aside.size
    shapes = ((count, eigenvalues), (count, eigenvalues, _STRAINS), (count,))
    for array, shape in zip((values, slopes, aside), shapes, strict=True):
        if array.shape != shape or array.dtype != np.float64 or not np.isfinite(array).all():
            raise ValueError("the stored spectra are damaged, or were made with other settings")
    return [
        PreparedSurface(None, None, Signature(values[i], slopes[i], float(aside[i]), smoothing))
        for i in range(count)
    ]


def pack_meshes(prepared: Sequence[PreparedSurface]) -> dict[str, NDArray[Any]]:
    """In the layout that ``read_surfaces`` takes from an .npz file."""
    vertices = [np.empty((0, 3)), *(np.asarray(p.vertices) for p in prepared)]
    faces = [np.empty((0, 3), dtype=np.int32), *(np.asarray(p.faces) for p in prepared)]
    return {
        "vertices": np.vstack(vertices),
        "vertex_offsets": np.cumsum([len(part) for part in vertices]),
        "faces": np.vstack(faces),
        "face_offsets": np.cumsum([len(part) for part in faces]),
    }


def unpack_meshes(arrays: Mapping[str, NDArray[Any]]) -> list[PreparedSurface]:
    vertices, vertex_offsets, faces, face_offsets = _take(
        arrays, "vertices", "vertex_offsets", "faces", "face_offsets"
    )
    meshes = zip(
        split_rows(vertices, vertex_offsets, "vertex_offsets"),
        split_rows(faces, face_offsets, "face_offsets"),
        strict=True,
    )
    return [PreparedSurface(s.vertices, s.faces) for s in map(core_surface, meshes)]


def _take(arrays: Mapping[str, NDArray[Any]], *names: str) -> list[NDArray[Any]]:
    if missing := [name for name in names if name not in arrays]:
        raise ValueError(f"the stored surfaces lack {', '.join(missing)}")
    return [np.asarray(arrays[name]) for name in names]
