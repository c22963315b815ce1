"""Distances and correspondences between surfaces."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from flexform import _core
from flexform._core import surfaces as core
from flexform.base.checks import check_fields
from flexform.base.collection import names_of
from flexform.base.errors import ShapeError, naming_shapes
from flexform.base.execution import execution
from flexform.base.types import Floats, Ints
from flexform.pairwise.metric import BaseMetric
from flexform.surfaces import prepared as storage
from flexform.surfaces.codes import Model, code_options, sparse_codes
from flexform.surfaces.prepared import PreparedSurface, Signature, blaming, to_core

Method = Literal["spectral", "codes", "paper"]
Result = TypeVar("Result")

_RESOLUTION = 1e-6
_CODE_QUANTILES = np.linspace(0.02, 0.98, 32)


@dataclass(frozen=True, eq=False)
class SurfaceMatch:
    """A dense correspondence from one surface to another.

    Attributes
    ----------
    target_of : (n,) array of int
        The vertex of ``b`` for each vertex of ``a``, both in the order in which they were given.
    mirrored : bool or None
        Whether the map turns the surface over, as between a left and a right hand.
    distortion : float or None
        How much the map changes geodesic distances, on average, as a share of their mean. The
        paper's method gives neither this nor ``mirrored``.
    """

    target_of: Ints
    mirrored: bool | None
    distortion: float | None
    _distance: float | Callable[[], float] = field(repr=False)

    @cached_property
    def distance(self) -> float:
        """The same as ``SurfaceMetric.distance``. It is computed when first read."""
        return self._distance() if callable(self._distance) else self._distance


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

    method: Method = "spectral"
    eigenvalues: int = 30
    smoothing: int = 3
    strain: bool = True
    samples: int | None = None
    model: Model | None = None

    definition: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_fields(self)
        if self.method == "spectral" and (self.samples, self.model) != (None, None):
            raise ValueError('samples and model are for the methods "codes" and "paper"')
        if self.samples is not None and self.samples < 1:
            raise ValueError("samples must be positive, or None")
        core.SpectrumOptions(self.eigenvalues, self.smoothing).validate()
        self.pairwise_prepared([], None, 1)  # the core checks the other settings

    @property
    def symmetric(self) -> bool:
        return True

    @property
    def explanation(self) -> str:
        """A sentence for the Methods of a report."""
        by = "their sparse codes, after Gao and Zhou (2014)"
        if self.method == "spectral":
            by = "their Laplace-Beltrami spectra"
        return f"Surfaces were compared by {by}, whatever their position and size."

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
        if _is_one_mesh(shapes):
            raise ValueError("this takes a sequence of surfaces: put a single one in a list")
        with naming_shapes(names_of(shapes)), execution("Preparing", n_jobs) as run:
            prepared = self._checked(shapes, run)
            if self.method == "spectral":
                return self._with_signatures(prepared, run)
            if self.method == "codes":
                self._match_models(prepared, run)
            return prepared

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
        with execution("Matching", n_jobs) as run:
            pair = self._checked([a, b], run)
            if self.method == "paper":
                first, second = map(to_core, pair)
                distance, targets = core.paper_match(first, second, self._paper_options(), run)
                return SurfaceMatch(targets.astype(np.int64), None, None, distance)
            model_a, model_b = self._match_models(pair, run)
            targets, mirrored, distortion = core.match(model_a, model_b, run)
        # The result keeps the two meshes, but not the far larger models made here.
        kept = [s if s is p else replace(p, _cache={}) for s, p in zip((a, b), pair, strict=True)]
        later = partial(self.distance, *kept)
        return SurfaceMatch(targets.astype(np.int64), mirrored, distortion, later)

    def _checked(self, shapes: Iterable[Any], run: _core.Execution) -> list[PreparedSurface]:
        prepared = []
        for position, shape in enumerate(shapes):
            with blaming(position):
                prepared.append(storage.as_prepared(shape))
                if self.method == "paper" and self not in prepared[-1]._cache:
                    core.validate_for_paper(to_core(shape), self._paper_options(), run)
                    prepared[-1]._cache[self] = True
        return prepared

    def pairwise_prepared(
        self, rows: Sequence[Any], columns: Sequence[Any] | None, n_jobs: int | None
    ) -> Floats:
        def both(
            convert: Callable[[Sequence[Any]], list[Result]],
        ) -> tuple[list[Result], list[Result] | None]:
            return convert(rows), None if columns is None else convert(columns)

        with execution("Comparing", n_jobs) as run:
            if self.method == "spectral":
                spectra = both(lambda shapes: [shape.signature.to_core() for shape in shapes])
                return core.spectral_distances(*spectra, self.strain, run)
            if self.method == "paper":
                surfaces = both(lambda shapes: [to_core(shape) for shape in shapes])
                return core.paper_distances(*surfaces, self._paper_options(), run)
            models = both(lambda shapes: self._match_models(shapes, run))
            samples = self.samples or core.MAX_CODE_SAMPLES
            return core.matched_code_distances(
                *models, samples, code_options(self.model or "affine"), run
            )

    def _paper_options(self) -> core.PaperOptions:
        return core.PaperOptions(code_options(self.model or "sparse"), self.samples or 0)

    def _with_signatures(
        self, prepared: Sequence[PreparedSurface], run: _core.Execution
    ) -> list[PreparedSurface]:
        settings = self.eigenvalues, self.smoothing
        options = core.SpectrumOptions(*settings)
        spectra = _for_some(
            prepared,
            lambda shape: shape.signature is None or shape.signature.settings != settings,
            lambda surfaces: core.spectra(surfaces, options, run),
        )
        return [
            replace(shape, signature=Signature.from_core(spectra[i], self.smoothing))
            if i in spectra
            else shape
            for i, shape in enumerate(prepared)
        ]

    def _match_models(
        self, prepared: Sequence[PreparedSurface], run: _core.Execution
    ) -> list[core.MatchModel]:
        key = "match", self.smoothing
        models = _for_some(
            prepared,
            lambda shape: key not in shape._cache,
            lambda surfaces: core.match_models(surfaces, self.smoothing, run),
        )
        for position, model in models.items():
            prepared[position]._cache[key] = model
        return [shape._cache[key] for shape in prepared]

    def descriptors(self, prepared: Sequence[Any], n_jobs: int | None) -> NDArray[np.float32]:
        if self.method == "paper":
            codes = (
                sparse_codes(shape, self.model or "sparse", n_jobs=n_jobs) for shape in prepared
            )
            rows = [np.quantile(abs(c.matrix).sum(axis=0), _CODE_QUANTILES) for c in codes]
            return np.array(rows, dtype=np.float32).reshape(-1, len(_CODE_QUANTILES))
        with execution("Describing", n_jobs) as run:
            signed = self._with_signatures(prepared, run)
        rows = [core.spectral_coordinates(p.signature.to_core()) for p in signed if p.signature]
        return np.array(rows, dtype=np.float32).reshape(-1, self.eigenvalues + core.DENSITY_BANDS)

    def pack(self, prepared: Sequence[Any]) -> dict[str, NDArray[Any]]:
        if self.method == "spectral":
            return storage.pack_signatures([p.signature for p in prepared], self.eigenvalues)
        return storage.pack_meshes(prepared)

    def unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[Any]:
        if self.method == "spectral":
            return storage.unpack_signatures(arrays, self.eigenvalues, self.smoothing)
        return storage.unpack_meshes(arrays)


def _is_one_mesh(shapes: Any) -> bool:
    """A pair would otherwise pass for two point clouds, the second made of the faces."""
    if not isinstance(shapes, tuple) or len(shapes) != 2 or not isinstance(shapes[0], np.ndarray):
        return False
    return shapes[1] is None or (isinstance(shapes[1], np.ndarray) and shapes[1].dtype.kind in "iu")


def _for_some(
    prepared: Sequence[PreparedSurface],
    wanted: Callable[[PreparedSurface], bool],
    compute: Callable[[list[core.Surface]], list[Result]],
) -> dict[int, Result]:
    """The results for the wanted surfaces, by their positions among all."""
    surfaces = {}
    for position, shape in enumerate(prepared):
        if wanted(shape):
            with blaming(position):
                surfaces[position] = to_core(shape)
    try:
        return dict(zip(surfaces, compute(list(surfaces.values())), strict=True))
    except ShapeError as error:
        raise ShapeError(list(surfaces)[int(error.shape)], error.cause) from None
