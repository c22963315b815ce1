"""The ways to compare surfaces. The fields of each are the settings that it uses."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from flexform._core import Execution
from flexform._core import surfaces as core
from flexform.base.execution import QUIET
from flexform.base.types import Floats
from flexform.surfaces import storage
from flexform.surfaces.codes import Model, code_options
from flexform.surfaces.match import SurfaceMatch
from flexform.surfaces.prepared import (
    PreparedSurface,
    Signature,
    at_position,
    cached,
    compute_missing,
    to_core,
)

Prepared = Sequence[PreparedSurface]

_CODE_QUANTILES = np.linspace(0.02, 0.98, 32)
_DESCRIBING_EIGENVALUES = 20


class Method(ABC):
    compares_by: ClassVar[str]
    """Completes "Surfaces were compared by"."""

    @abstractmethod
    def prepare(self, shapes: Prepared, run: Execution) -> list[PreparedSurface]: ...

    @abstractmethod
    def distances(self, rows: Prepared, columns: Prepared | None, run: Execution) -> Floats: ...

    @abstractmethod
    def descriptors(self, shapes: Prepared, run: Execution) -> Floats: ...

    @abstractmethod
    def match(self, pair: Prepared, distance: Callable[[], float], run: Execution) -> SurfaceMatch:
        """``distance`` gives that of the pair, if the match does not."""

    def pack(self, shapes: Prepared) -> dict[str, NDArray[Any]]:
        return storage.pack_meshes(shapes)

    def unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[PreparedSurface]:
        return storage.unpack_meshes(arrays)


@dataclass(frozen=True)
class MatchingMethod(Method):
    """A method whose matches are flexform's own."""

    smoothing: int

    def __post_init__(self) -> None:
        core.SpectrumOptions(1, self.smoothing).validate()

    def match_models(self, shapes: Prepared, run: Execution) -> list[core.MatchModel]:
        key = "match", self.smoothing
        return cached(shapes, key, lambda new: core.match_models(new, self.smoothing, run))

    def match(self, pair: Prepared, distance: Callable[[], float], run: Execution) -> SurfaceMatch:
        a, b = self.match_models(pair, run)
        targets, mirrored, distortion = core.match(a, b, run)
        return SurfaceMatch(targets.astype(np.int64), mirrored, distortion, distance)


@dataclass(frozen=True)
class Spectral(MatchingMethod):
    eigenvalues: int
    strain: bool

    compares_by = "their Laplace-Beltrami spectra, whatever their position and size"

    def __post_init__(self) -> None:
        core.SpectrumOptions(self.eigenvalues, self.smoothing).validate()

    def prepare(self, shapes: Prepared, run: Execution) -> list[PreparedSurface]:
        settings = self.eigenvalues, self.smoothing
        spectra = compute_missing(
            shapes,
            lambda shape: shape.signature is None or shape.signature.settings != settings,
            lambda surfaces: core.spectra(surfaces, core.SpectrumOptions(*settings), run),
        )
        prepared = list(shapes)
        for position, spectrum in spectra.items():
            signature = Signature.from_core(spectrum, self.smoothing)
            prepared[position] = replace(shapes[position], signature=signature)
        return prepared

    def distances(self, rows: Prepared, columns: Prepared | None, run: Execution) -> Floats:
        others = None if columns is None else self._spectra(columns)
        return core.spectral_distances(self._spectra(rows), others, self.strain, run)

    def descriptors(self, shapes: Prepared, run: Execution) -> Floats:
        rows = [core.spectral_coordinates(spectrum) for spectrum in self._spectra(shapes)]
        return np.reshape(rows, (-1, self.eigenvalues + core.DENSITY_BANDS))

    def pack(self, shapes: Prepared) -> dict[str, NDArray[Any]]:
        return storage.pack_signatures(self._signatures(shapes), self.eigenvalues)

    def unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[PreparedSurface]:
        return storage.unpack_signatures(arrays, self.eigenvalues, self.smoothing)

    def _signatures(self, shapes: Prepared) -> list[Signature]:
        return [shape.signature for shape in self.prepare(shapes, QUIET) if shape.signature]

    def _spectra(self, shapes: Prepared) -> list[core.Spectrum]:
        return [signature.to_core() for signature in self._signatures(shapes)]


@dataclass(frozen=True)
class Codes(MatchingMethod):
    samples: int | None
    model: Model | None

    compares_by = "their sparse codes, after Gao and Zhou (2014), whatever their position and size"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.distances([], None, QUIET)  # the core checks the settings

    def prepare(self, shapes: Prepared, run: Execution) -> list[PreparedSurface]:
        self.match_models(shapes, run)
        return list(shapes)

    def distances(self, rows: Prepared, columns: Prepared | None, run: Execution) -> Floats:
        return core.matched_code_distances(
            self.match_models(rows, run),
            None if columns is None else self.match_models(columns, run),
            core.MAX_CODE_SAMPLES if self.samples is None else self.samples,
            code_options(self.model or "affine"),
            run,
        )

    def descriptors(self, shapes: Prepared, run: Execution) -> Floats:
        rows = [m.eigenvalues()[:_DESCRIBING_EIGENVALUES] for m in self.match_models(shapes, run)]
        return np.log(np.reshape(rows, (-1, _DESCRIBING_EIGENVALUES)))


@dataclass(frozen=True)
class Paper(Method):
    samples: int | None
    model: Model | None

    compares_by = Codes.compares_by

    def __post_init__(self) -> None:
        if self.samples == 0:  # which the core reads as every vertex
            raise ValueError("samples must be positive, or None")
        self.distances([], None, QUIET)  # the core checks the settings

    def prepare(self, shapes: Prepared, run: Execution) -> list[PreparedSurface]:
        for position, shape in enumerate(shapes):
            if self not in shape._cache:
                with at_position(position):
                    core.validate_for_paper(to_core(shape), self._options(), run)
                shape._cache[self] = True
        return list(shapes)

    def distances(self, rows: Prepared, columns: Prepared | None, run: Execution) -> Floats:
        others = None if columns is None else [to_core(shape) for shape in columns]
        return core.paper_distances([to_core(row) for row in rows], others, self._options(), run)

    def descriptors(self, shapes: Prepared, run: Execution) -> Floats:
        rows = []
        for shape in shapes:
            values, _, starts, *_ = core.sparse_codes(to_core(shape), self._code_options(), run)
            code_sizes = np.diff(np.append(0, np.cumsum(np.abs(values)))[starts])
            rows.append(np.quantile(code_sizes, _CODE_QUANTILES))
        return np.reshape(rows, (-1, len(_CODE_QUANTILES)))

    def match(self, pair: Prepared, distance: Callable[[], float], run: Execution) -> SurfaceMatch:
        a, b = map(to_core, self.prepare(pair, run))
        found, targets = core.paper_match(a, b, self._options(), run)
        return SurfaceMatch(targets.astype(np.int64), None, None, found)

    def _code_options(self) -> core.CodeOptions:
        return code_options(self.model or "sparse")

    def _options(self) -> core.PaperOptions:
        return core.PaperOptions(self._code_options(), self.samples or 0)


METHODS: dict[str, Any] = {"spectral": Spectral, "codes": Codes, "paper": Paper}
