"""Distances and correspondences between surfaces."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flexform._core import Execution
from flexform._core import surfaces as core
from flexform.base.checks import check_count, check_fields, check_number
from flexform.base.collection import names_of
from flexform.base.errors import naming_shapes
from flexform.base.execution import execution
from flexform.base.means import warn_not_converged, weight_list
from flexform.base.meshes import Mesh
from flexform.base.types import Floats
from flexform.pairwise.metric import BaseMetric
from flexform.surfaces.codes import Model
from flexform.surfaces.match import SurfaceMatch
from flexform.surfaces.mean import SurfaceMean
from flexform.surfaces.methods import METHODS, Method
from flexform.surfaces.prepared import (
    PreparedSurface,
    as_prepared_list,
    match_models,
    without_models,
)

_MOST_NAMED = 5


@dataclass(frozen=True)
class SurfaceMetric(BaseMetric):
    """Compares meshes and point clouds, whatever their position, vertex order and scale.

    A surface is a ``(vertices, faces)`` pair, an ``(n, 3)`` array of points, or an object with
    ``vertices`` and ``faces``, such as a ``trimesh.Trimesh``.

    Parameters
    ----------
    method : "spectral", "aligned", "codes" or "paper"
        "spectral" compares Laplace-Beltrami spectra. It knows a body in any posture, and tolerates
        stretch and noise. "aligned" is for rigid objects such as bones and teeth: it lays one on
        the other, and measures what is left.
        "codes" is eq. 27 of Gao and Zhou (2014) under the correspondence of ``match``. "paper" is
        their eq. 27-30 as published: it depends on the vertex order, and cannot tell shapes
        apart.
    eigenvalues : int
        For "spectral": how many to compare, up to 300.
    smoothing : int
        Taubin steps against noise, before the spectrum and before matching. The paper's method
        takes none.
    strain : bool
        For "spectral": whether to discount what a stretch of space explains.
    samples : int, optional
        The points to code. For "codes" 1000 by default and at most. For "paper" every vertex
        by default, and at most 4000.
    model : str, optional
        The model of ``sparse_codes``. By default "affine" for "codes", and "sparse" for "paper".
    mirror : bool
        For "aligned": whether a left and a right specimen may be the same shape.
    keep_size : bool
        For "aligned": whether size counts. Distances are then in the units of the vertices.

    Examples
    --------
    >>> import flexform as ff
    >>> horse, other_horse, person, _ = ff.datasets.make_surfaces(n_classes=2, per_class=2)
    >>> metric = ff.SurfaceMetric()
    >>> metric.distance(horse, other_horse) < metric.distance(horse, person)
    True
    """

    method: Literal["spectral", "aligned", "codes", "paper"] = "spectral"
    eigenvalues: int = 30
    smoothing: int = 3
    strain: bool = True
    samples: int | None = None
    model: Model | None = None
    mirror: bool = True
    keep_size: bool = False

    definition: ClassVar[int] = 2

    def __post_init__(self) -> None:
        check_fields(self)
        used = vars(self._method)
        for setting in fields(SurfaceMetric)[1:]:
            if setting.name not in used and getattr(self, setting.name) != setting.default:
                raise ValueError(f"the method {self.method!r} has no use for {setting.name}")

    @cached_property
    def _method(self) -> Method:
        kind = METHODS[self.method]
        method: Method = kind(**{name: getattr(self, name) for name in _settings_of(self.method)})
        return method

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """The metric of a saved file, which may hold settings that its method never used."""
        method = settings["method"]
        return cls(method, **{k: v for k, v in settings.items() if k in _settings_of(method)})

    @property
    def symmetric(self) -> bool:
        return True

    @property
    def explanation(self) -> str:
        """A few sentences for the Methods of a report."""
        return self._method.explanation

    @property
    def resolution(self) -> float:
        """The distance that rounding alone can put between copies; unknown with ``keep_size``."""
        return 0.0 if self.keep_size else self._method.resolution

    def prepare(self, shapes: Iterable[Any], n_jobs: int | None = None) -> list[Any]:
        """Do the work that each surface needs once. The results are accepted wherever surfaces are.

        Raises
        ------
        flexform.ShapeError
            A ValueError that names the surface and the cause.
        """
        with naming_shapes(names_of(shapes)), execution("Preparing", n_jobs) as run:
            return self._method.prepare(as_prepared_list(shapes), run)

    def distance(self, a: Any, b: Any) -> float:
        """The distance between two surfaces."""
        return float(self.pairwise([a, b])[0, 1])

    def match(self, a: Any, b: Any, n_jobs: int | None = None) -> SurfaceMatch:
        """The place on ``b`` that corresponds to each vertex of ``a``.

        Both must be whole shapes of about the same kind. Their postures and meshes may differ. The
        map is the better of a smooth warp after rigid alignment, and a bending that keeps lengths.

        Examples
        --------
        >>> import flexform as ff
        >>> vertices, faces = ff.datasets.make_surfaces(1, 1)[0]
        >>> backwards = vertices[::-1], len(vertices) - 1 - faces
        >>> match = ff.SurfaceMetric().match((vertices, faces), backwards)
        >>> print(len(vertices) - 1 - match.target_of[:4])
        [0 1 2 3]
        """
        pair = as_prepared_list([a, b])
        kept = [s if s is p else without_models(p) for s, p in zip((a, b), pair, strict=True)]
        with execution("Matching", n_jobs) as run:
            return self._method.match(pair, partial(self.distance, *kept), run)

    def mean(
        self,
        shapes: Iterable[Any],
        weights: ArrayLike | None = None,
        *,
        start: Any = None,
        max_iter: int = 10,
        tol: float = 0.005,
        n_jobs: int | None = None,
    ) -> SurfaceMean:
        """The mean shape, and every specimen on its mesh.

        A template is warped onto each specimen, and their average is the next template. The result
        depends on ``mirror`` and ``keep_size``, and otherwise not on the method.

        Parameters
        ----------
        shapes : sequence of surfaces
        weights : (len(shapes),) array, optional
        start : surface, optional
            The first template, whose faces and pose the mean keeps. By default, the most central
            specimen.
        max_iter : int
        tol : float
            Stop once the surface moves by less than this share of its root-mean-square radius, or
            its steps no longer shrink.
        n_jobs : int, optional
            Threads. By default, every core that the process may use.

        Examples
        --------
        >>> import flexform as ff
        >>> vertices, faces = ff.datasets.make_surfaces(1, 1)[0]
        >>> shapes = [(vertices * [1, 1, height], faces) for height in (0.9, 1, 1.1)]
        >>> mean = ff.SurfaceMetric("aligned").mean(shapes)
        >>> int(mean.distances.argmin()), mean.aligned.shape[1:] == mean.shape[0].shape
        (1, True)
        """
        limits = check_count("max_iter", max_iter), check_number("tol", tol, 0)
        with execution("Averaging", n_jobs) as run:
            first = None if start is None else self._model_of("start", start, run)
            options = core.MeanOptions(self._alignment(), weight_list(weights), first, *limits)
            with naming_shapes(names_of(shapes)):
                prepared = as_prepared_list(shapes)
                found = core.mean(match_models(prepared, self.smoothing, run), options, run)
        if not found.converged:
            warn_not_converged(f"the mean surface was still moving after {max_iter} steps")
        return SurfaceMean.from_core(found, prepared)

    def geodesic_metric(self) -> "SurfaceMetric":
        """The aligned metric, whose distances are the ones that a mean makes small."""
        return SurfaceMetric(
            "aligned", smoothing=self.smoothing, mirror=self.mirror, keep_size=self.keep_size
        )

    def aligned_points(self, base: Any, shapes: Iterable[Any], n_jobs: int | None = None) -> Floats:
        """Each surface at the vertices of ``base`` and facing it: the coordinates of `ShapeSpace`.

        They are centred, and have unit centroid size unless ``keep_size``. A warning names any
        surface whose map is not reliable.
        """
        origin = _prepared("base", base)
        with execution("Matching", n_jobs) as run:
            model = self._model_of("base", origin, run)
            with naming_shapes(names_of(shapes)):
                models = match_models(as_prepared_list(shapes), self.smoothing, run)
                aligned = core.align_to(model, models, self._alignment(), run)
        _warn_of_doubt([member.reliable for member in aligned], names_of(shapes))
        vertices = origin.mesh[0]
        points = np.reshape([member.points for member in aligned], (-1, *vertices.shape))
        centre, size = self._centre_and_size(vertices)
        return np.asarray((points - centre) / size)

    def shapes_from_points(self, base: Any, points: Floats) -> list[Mesh]:
        """The inverse of ``aligned_points``: meshes with the faces of ``base``, lying over it."""
        vertices, faces = _prepared("base", base).mesh
        centre, size = self._centre_and_size(vertices)
        return [(centre + size * each, faces) for each in points]

    def log(self, base: Any, shapes: Iterable[Any], n_jobs: int | None = None) -> Floats:
        """A flat row for each surface: its ``aligned_points``, less those of ``base`` itself."""
        own = self._own_points(base)
        return (self.aligned_points(base, shapes, n_jobs) - own).reshape(-1, own.size)

    def exp(self, base: Any, vectors: ArrayLike) -> Any:
        """The inverse of ``log``: a list of meshes, or one mesh for one flat vector."""
        own, rows = self._own_points(base), np.asarray(vectors, dtype=np.float64)
        if rows.ndim not in (1, 2) or rows.shape[-1] != own.size or not np.isfinite(rows).all():
            raise ValueError(f"each vector must be {own.size} finite numbers")
        meshes = self.shapes_from_points(base, own + rows.reshape(-1, *own.shape))
        return meshes if rows.ndim == 2 else meshes[0]

    def pairwise_prepared(
        self, rows: Sequence[Any], columns: Sequence[Any] | None, n_jobs: int | None
    ) -> Floats:
        with execution("Comparing", n_jobs) as run:
            return self._method.distances(rows, columns, run)

    def descriptors(self, prepared: Sequence[Any], n_jobs: int | None) -> NDArray[np.float32]:
        """One row a surface. Rows that are near each other make a search's shortlist."""
        with execution("Describing", n_jobs) as run:
            return self._method.descriptors(prepared, run).astype(np.float32)

    def pack(self, prepared: Sequence[Any]) -> dict[str, NDArray[Any]]:
        return self._method.pack(prepared)

    def unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[Any]:
        return self._method.unpack(arrays)

    def pack_earlier(self, shapes: Sequence[Any], definition: int) -> dict[str, NDArray[Any]]:
        with execution("Preparing", None) as run:
            return self._method.pack_unmended(as_prepared_list(shapes), run)

    def unpack_earlier(self, arrays: Mapping[str, NDArray[Any]], definition: int) -> list[Any]:
        return self.unpack(arrays)

    def _alignment(self) -> core.AlignedOptions:
        return core.AlignedOptions(self.mirror, self.keep_size)

    def _model_of(self, name: str, shape: Any, run: Execution) -> core.MatchModel:
        with naming_shapes([name]):
            return match_models([_prepared(name, shape)], self.smoothing, run)[0]

    def _centre_and_size(self, vertices: Floats) -> tuple[Floats, float]:
        centre = vertices.mean(axis=0)
        return centre, 1.0 if self.keep_size else float(np.linalg.norm(vertices - centre))

    def _own_points(self, base: Any) -> Floats:
        vertices = _prepared("base", base).mesh[0]
        centre, size = self._centre_and_size(vertices)
        return (vertices - centre) / size


def _warn_of_doubt(reliable: Sequence[bool], names: Sequence[str] | None) -> None:
    """Coordinates have no place for the flags that a match and a mean carry."""
    doubtful = [names[i] if names else f"shape {i}" for i, sure in enumerate(reliable) if not sure]
    if doubtful:
        listed = ", ".join(doubtful[:_MOST_NAMED]) + ", ..." * (len(doubtful) > _MOST_NAMED)
        warnings.warn(
            f"the maps to {len(doubtful)} of {len(reliable)} surfaces are doubtful, and so are "
            f"their coordinates: {listed}. Landmarks can guide them",
            stacklevel=3,
        )


def _prepared(name: str, shape: Any) -> PreparedSurface:
    with naming_shapes([name]):
        return as_prepared_list([shape])[0]


def _settings_of(method: str) -> list[str]:
    return [setting.name for setting in fields(METHODS[method])]
