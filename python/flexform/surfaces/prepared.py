"""A surface with the work that a metric needs once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from flexform._core import Execution
from flexform._core import surfaces as core
from flexform.base.errors import ShapeError
from flexform.base.landmarks import landmarks_of
from flexform.base.meshes import as_pair, core_surface, is_split_mesh
from flexform.base.types import Floats, Ints

Result = TypeVar("Result")
Model = TypeVar("Model", core.AlignedModel, core.MatchModel)

_ROUNDING = 1e-9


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
    seam_vertices, holes : int
        How many vertices were joined across hairline seams, and how many small holes were closed.
    filled : float
        The area of those holes, as a share of the surface's.
    """

    log_values: Floats
    log_densities: Floats
    strain_slopes: Floats
    set_aside: float
    smoothing: int
    seam_vertices: int = 0
    holes: int = 0
    filled: float = 0.0

    @classmethod
    def from_core(cls, s: core.Spectrum, smoothing: int) -> Self:
        mended = s.repairs.seam_vertices, s.repairs.holes, s.repairs.filled
        return cls(s.log_values, s.log_densities, s.strain_slopes, s.set_aside, smoothing, *mended)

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
    landmarks : (k, 3) array or None
        From `with_landmarks`.
    """

    vertices: Floats | None
    faces: NDArray[np.int32] | None
    signature: Signature | None = None
    landmarks: Floats | None = None
    # Work that has been done, by the settings that it was for. It is not pickled.
    _cache: dict[Any, Any] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        """What the spectral method mended or set aside, a phrase for each."""
        if (signature := self.signature) is None:
            return []
        notes = []
        if signature.seam_vertices:
            notes.append(f"joined hairline seams at {signature.seam_vertices} of its vertices")
        if signature.holes:
            holes = "1 small hole" if signature.holes == 1 else f"{signature.holes} small holes"
            notes.append(f"closed {holes}, {100 * signature.filled:.2g}% of its area")
        if signature.set_aside > _ROUNDING:
            notes.append(f"set aside stray pieces, {100 * signature.set_aside:.2g}% of its area")
        return notes

    @property
    def mesh(self) -> tuple[Floats, Ints | None]:
        """A copy as a ``(vertices, faces)`` pair, whose faces are None for a point cloud."""
        return as_pair(to_core(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vertices, self.faces, self.signature, self.landmarks)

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
    return PreparedSurface(surface.vertices, surface.faces, None, landmarks_of(shape))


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
    counts = {i: len(p.landmarks) for i, p in enumerate(prepared) if p.landmarks is not None}
    expected = next(iter(counts.values()), 0)
    for position, count in counts.items():
        if count != expected:
            raise ShapeError(position, f"it has {count} landmarks, and the first has {expected}")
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


def cached_models(
    prepared: Sequence[PreparedSurface],
    key: Hashable,
    compute: Callable[[list[core.Surface]], list[Model]],
) -> list[Model]:
    """A model of each surface with its landmarks. The surface keeps it under the key."""
    for position, model in compute_missing(
        prepared, lambda p: key not in p._cache, compute
    ).items():
        shape = prepared[position]
        with at_position(position):
            marked = model if shape.landmarks is None else model.with_landmarks(shape.landmarks)
        shape._cache[key] = marked
    return [shape._cache[key] for shape in prepared]


def match_models(
    prepared: Sequence[PreparedSurface], smoothing: int, run: Execution
) -> list[core.MatchModel]:
    key = "match", smoothing
    return cached_models(prepared, key, lambda new: core.match_models(new, smoothing, run))


def without_models(prepared: PreparedSurface) -> PreparedSurface:
    """For a result to keep: the models are far larger than the mesh."""
    return replace(prepared, _cache={})
