"""Distances and correspondences between surfaces."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray

from flexform.base.checks import check_fields
from flexform.base.collection import names_of
from flexform.base.errors import naming_shapes
from flexform.base.execution import execution
from flexform.base.types import Floats
from flexform.pairwise.metric import BaseMetric
from flexform.surfaces.codes import Model
from flexform.surfaces.match import SurfaceMatch
from flexform.surfaces.methods import METHODS, Method
from flexform.surfaces.prepared import as_prepared_list

_RESOLUTION = 1e-6


@dataclass(frozen=True)
class SurfaceMetric(BaseMetric):
    """Compares meshes and point clouds, whatever their position, vertex order and scale.

    A surface is a ``(vertices, faces)`` pair, an ``(n, 3)`` array of points, or an object with
    ``vertices`` and ``faces``, such as a ``trimesh.Trimesh``.

    Parameters
    ----------
    method : "spectral", "codes" or "paper"
        "spectral" compares Laplace-Beltrami spectra, and tolerates bending, stretch and noise.
        "codes" is eq. 27 of Gao and Zhou (2014) under the correspondence of ``match``. "paper" is
        their eq. 27-30 as published: it depends on the vertex order, and cannot tell shapes
        apart.
    eigenvalues : int
        For "spectral": how many to compare, up to 300.
    smoothing : int
        Taubin steps against noise. The paper's method takes none.
    strain : bool
        For "spectral": whether to discount what a stretch of space explains.
    samples : int, optional
        The points to code. For "codes" 1000 by default and at most. For "paper" every vertex
        by default, and at most 4000.
    model : str, optional
        The model of ``sparse_codes``. By default "affine" for "codes", and "sparse" for "paper".

    Examples
    --------
    >>> import flexform as ff
    >>> horse, other_horse, person, _ = ff.datasets.make_surfaces(n_classes=2, per_class=2)
    >>> metric = ff.SurfaceMetric()
    >>> metric.distance(horse, other_horse) < metric.distance(horse, person)
    True
    """

    method: Literal["spectral", "codes", "paper"] = "spectral"
    eigenvalues: int = 30
    smoothing: int = 3
    strain: bool = True
    samples: int | None = None
    model: Model | None = None

    definition: ClassVar[int] = 1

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
        """A sentence for the Methods of a report."""
        return f"Surfaces were compared by {self._method.compares_by}."

    @property
    def resolution(self) -> float:
        """The distance that rounding alone can put between copies of a surface."""
        return _RESOLUTION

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
        """The vertex of ``b`` that corresponds to each vertex of ``a``.

        Both must be whole shapes of about the same kind. Their poses and meshes may differ.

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
        # The result keeps the two meshes, but not the far larger models that matching makes.
        kept = [s if s is p else replace(p, _cache={}) for s, p in zip((a, b), pair, strict=True)]
        with execution("Matching", n_jobs) as run:
            return self._method.match(pair, partial(self.distance, *kept), run)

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


def _settings_of(method: str) -> list[str]:
    return [setting.name for setting in fields(METHODS[method])]
