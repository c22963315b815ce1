"""A surface with the work that a metric needs once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from flexform._core import surfaces as core
from flexform.base.errors import ShapeError
from flexform.base.meshes import core_surface, split_rows
from flexform.base.types import Floats


@dataclass(frozen=True, eq=False)
class Signature:
    """All that the spectral distance needs of a surface.

    Attributes
    ----------
    log_values : (eigenvalues,) array
        The logarithms of the Laplace-Beltrami eigenvalues, at unit area.
    log_densities : (8,) array
        The low modes gather in thin parts. This is the mean logarithm of their density in each
        eighth of the area, from the emptiest to the fullest.
    strain_slopes : (eigenvalues + 8, 5) array
        The derivatives of both by each stretch of space that keeps volumes.
    set_aside : float
        The share of the area that lies in stray components, and was left out. At most 0.05.
    smoothing : int
        The setting that it was made with.
    """

    log_values: Floats
    log_densities: Floats
    strain_slopes: Floats
    set_aside: float
    smoothing: int

    @classmethod
    def from_core(cls, s: core.Spectrum, smoothing: int) -> Self:
        return cls(s.log_values, s.log_densities, s.strain_slopes, s.set_aside, smoothing)

    @property
    def settings(self) -> tuple[int, int]:
        return len(self.log_values), self.smoothing

    def to_core(self) -> core.Spectrum:
        return core.Spectrum(
            self.log_values, self.log_densities, self.strain_slopes, self.set_aside
        )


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
    # Work that has been done, by the settings that it was for. It is not pickled.
    _cache: dict[Any, Any] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vertices, self.faces, self.signature)

    def __repr__(self) -> str:
        size = "its signature only" if self.vertices is None else f"{len(self.vertices)} vertices"
        return f"<PreparedSurface: {size}>"


@contextmanager
def blaming(position: int) -> Iterator[None]:
    """Turn a ValueError into a ShapeError for the surface at this position."""
    try:
        yield
    except ValueError as error:
        raise ShapeError(position, str(error)) from None


def to_core(shape: Any) -> core.Surface:
    if isinstance(shape, PreparedSurface) and shape.vertices is None:
        raise ValueError(
            "it was loaded without its mesh, and serves only the distance that saved it"
        )
    return core_surface(shape)


def as_prepared(shape: Any) -> PreparedSurface:
    if isinstance(shape, PreparedSurface):
        return shape
    surface = core_surface(shape)
    return PreparedSurface(surface.vertices, surface.faces)


def _signature_layout(eigenvalues: int) -> dict[str, tuple[int, ...]]:
    return {
        "log_values": (eigenvalues,),
        "log_densities": (core.DENSITY_BANDS,),
        "strain_slopes": (eigenvalues + core.DENSITY_BANDS, core.STRAINS),
        "set_aside": (),
    }


def pack_signatures(signatures: Sequence[Signature], eigenvalues: int) -> dict[str, NDArray[Any]]:
    return {
        name: np.reshape([getattr(signature, name) for signature in signatures], (-1, *shape))
        for name, shape in _signature_layout(eigenvalues).items()
    }


def unpack_signatures(
    arrays: Mapping[str, NDArray[Any]], eigenvalues: int, smoothing: int
) -> list[PreparedSurface]:
    layout = _signature_layout(eigenvalues)
    columns = _take(arrays, *layout)
    for column, shape in zip(columns, layout.values(), strict=True):
        fits = column.shape == (columns[-1].size, *shape) and column.dtype == np.float64
        if not fits or not np.isfinite(column).all():
            raise ValueError("the stored spectra are damaged, or were made with other settings")
    return [
        PreparedSurface(None, None, Signature(values, densities, slopes, float(aside), smoothing))
        for values, densities, slopes, aside in zip(*columns, strict=True)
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
    return [as_prepared(mesh) for mesh in meshes]


def _take(arrays: Mapping[str, NDArray[Any]], *names: str) -> list[NDArray[Any]]:
    if missing := [name for name in names if name not in arrays]:
        raise ValueError(f"the stored surfaces lack {', '.join(missing)}")
    return [np.asarray(arrays[name]) for name in names]
