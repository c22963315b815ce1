"""Distances and correspondences between surfaces."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from flexform._core import surfaces as core
from flexform._errors import ShapeError, naming_shapes
from flexform._execution import execution
from flexform._metric import Metric
from flexform._types import Floats
from flexform.surfaces import prepared as storage
from flexform.surfaces.prepared import PreparedSurface, Signature, to_core


@dataclass(frozen=True)
class SurfaceMetric(Metric):
    """Compares meshes and point clouds, whatever their pose, vertex order and scale."""

    method: str = "spectral"
    eigenvalues: int = 30
    smoothing: int = 3
    strain: bool = True

    definition: ClassVar[int] = 1

    @property
    def symmetric(self) -> bool:
        return True

    def prepare(self, shapes: Iterable[Any], n_jobs: int | None = None) -> list[Any]:
        items = list(shapes)
        todo = [i for i, s in enumerate(items) if not isinstance(s, PreparedSurface)]
        with naming_shapes(getattr(shapes, "names", None)), execution("Preparing", n_jobs) as run:
            surfaces = []
            for i in todo:
                try:
                    surfaces.append(to_core(items[i]))
                except ValueError as error:
                    raise ShapeError(i, str(error)) from None
            options = core.SpectrumOptions(self.eigenvalues, self.smoothing)
            for i, s, r in zip(todo, surfaces, core.spectra(surfaces, options, run), strict=True):
                signature = Signature(r.log_values, r.strain_slopes, r.set_aside, self.smoothing)
                items[i] = PreparedSurface(s.vertices, s.faces, signature)
        return items

    def distance(self, a: Any, b: Any) -> float:
        return float(self.pairwise([a, b])[0, 1])

    def _pairwise(
        self, rows: Sequence[Any], columns: Sequence[Any] | None, n_jobs: int | None
    ) -> Floats:
        left = [p.signature.to_core() for p in rows]
        right = None if columns is None else [p.signature.to_core() for p in columns]
        with execution("Comparing", n_jobs) as run:
            return core.spectral_distances(left, right, self.strain, run)

    def _descriptors(self, prepared: Sequence[Any], n_jobs: int | None) -> NDArray[np.float32]:
        return self._pack(prepared)["log_values"].astype(np.float32)

    def _pack(self, prepared: Sequence[Any]) -> dict[str, NDArray[Any]]:
        return storage.pack_signatures([p.signature for p in prepared], self.eigenvalues)

    def _unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[Any]:
        return storage.unpack_signatures(arrays, self.eigenvalues, self.smoothing)
