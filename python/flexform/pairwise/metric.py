"""What curve and surface metrics share, and all that the estimators know of them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from flexform import _core
from flexform.base.errors import ShapeError
from flexform.base.files import PathLike
from flexform.base.types import Floats


def _sized(shapes: Iterable[Any]) -> Collection[Any]:
    return shapes if isinstance(shapes, Collection) else list(shapes)


class Metric(ABC):
    """A frozen dataclass of plain settings that compares shapes."""

    definition: ClassVar[int]
    """The version of the distance. It rises when the same settings would give other numbers."""

    @property
    @abstractmethod
    def symmetric(self) -> bool:
        """Whether ``distance(a, b)`` equals ``distance(b, a)``."""

    @abstractmethod
    def prepare(self, shapes: Iterable[Any], n_jobs: int | None = None) -> list[Any]:
        """Do the work that each shape needs once. The results are accepted wherever shapes are."""

    @abstractmethod
    def distance(self, a: Any, b: Any) -> float:
        """The distance between two shapes."""

    def pairwise(
        self,
        shapes: Iterable[Any],
        others: Iterable[Any] | None = None,
        n_jobs: int | None = None,
        *,
        store: PathLike | None = None,
        client: Any = None,
    ) -> Floats:
        """The distance from each of ``shapes`` (rows) to each of ``others`` (columns).

        Parameters
        ----------
        shapes, others : sequences of shapes
            Without ``others``, the shapes are compared with each other.
        n_jobs : int, optional
            Threads. By default, every core that the process may use.
        store : path, optional
            A folder to write the matrix to, tile by tile. An interrupted call resumes from it.
        client : distributed.Client, optional
            A Dask cluster to compute the tiles on.
        """
        shapes = _sized(shapes)
        others = None if others is None else _sized(others)
        if store is None:  # before the shapes are prepared, which may take long
            _core.require_distance_matrix(len(shapes), len(shapes if others is None else others))
        rows = self.prepare(shapes, n_jobs)
        try:
            columns = None if others is None else self.prepare(others, n_jobs)
        except ShapeError as error:
            name = f"others[{error.shape}]" if isinstance(error.shape, int) else error.shape
            raise ShapeError(name, error.cause) from None
        if store is None and client is None:
            return self._pairwise(rows, columns, n_jobs)
        from flexform.pairwise.tiles import tiled_pairwise

        return tiled_pairwise(self, rows, columns, n_jobs, store=store, client=client)

    @abstractmethod
    def _pairwise(
        self, rows: Sequence[Any], columns: Sequence[Any] | None, n_jobs: int | None
    ) -> Floats:
        """The matrix for prepared shapes, in memory."""

    @abstractmethod
    def _descriptors(self, prepared: Sequence[Any], n_jobs: int | None) -> NDArray[np.float32]:
        """One row a shape. Rows that are near in Euclidean distance make a search's shortlist."""

    @abstractmethod
    def _pack(self, prepared: Sequence[Any]) -> dict[str, NDArray[Any]]:
        """Prepared shapes as a few plain arrays, for files and fingerprints."""

    @abstractmethod
    def _unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[Any]:
        """The exact inverse of ``_pack``. Arrays that it cannot have made raise ValueError."""
