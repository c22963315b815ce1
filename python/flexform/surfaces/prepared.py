"""A surface with the work that a metric needs once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from flexform._core import surfaces as core
from flexform.base.errors import ShapeError
from flexform.base.meshes import core_surface, is_split_mesh
from flexform.base.types import Floats

Result = TypeVar("Result")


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
def at_position(position: int) -> Iterator[None]:
    """Turn a ValueError into a ShapeError for the surface at this position."""
    try:
        yield
    except ShapeError as error:
        raise ShapeError(position, error.cause) from None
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


def as_prepared_list(shapes: Iterable[Any]) -> list[PreparedSurface]:
    """Each shape checked and copied, unless it is prepared already."""
    shapes = list(shapes)
    if any(map(is_split_mesh, shapes, shapes[1:])):
        raise ValueError(
            "the vertices and faces of a mesh were given as two surfaces. A mesh is one pair, so "
            "put a single one in a list: [(vertices, faces)]. A point cloud is (points, None)"
        )
    prepared = []
    for position, shape in enumerate(shapes):
        with at_position(position):
            prepared.append(as_prepared(shape))
    return prepared


def compute_missing(
    prepared: Sequence[PreparedSurface],
    is_missing: Callable[[PreparedSurface], bool],
    compute: Callable[[list[core.Surface]], list[Result]],
) -> dict[int, Result]:
    """The results for the surfaces that lack one, by their positions among all."""
    surfaces = {}
    for position, shape in enumerate(prepared):
        if is_missing(shape):
            with at_position(position):
                surfaces[position] = to_core(shape)
    try:
        return dict(zip(surfaces, compute(list(surfaces.values())), strict=True))
    except ShapeError as error:
        raise ShapeError(list(surfaces)[int(error.shape)], error.cause) from None


def cached(
    prepared: Sequence[PreparedSurface],
    key: Hashable,
    compute: Callable[[list[core.Surface]], list[Result]],
) -> list[Result]:
    """A result for each surface, which keeps it under the key."""
    for position, result in compute_missing(
        prepared, lambda p: key not in p._cache, compute
    ).items():
        prepared[position]._cache[key] = result
    return [shape._cache[key] for shape in prepared]
