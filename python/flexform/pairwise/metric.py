"""The base of every metric: all that follows from a distance."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from flexform import _core
from flexform.base.errors import ShapeError
from flexform.base.execution import Progress
from flexform.base.files import PathLike
from flexform.base.protocols import UpgradingMetric
from flexform.base.types import Floats
from flexform.pairwise.earlier_stores import earlier_matrix
from flexform.pairwise.tiles import tiled_pairwise


class BaseMetric(ABC):
    """Subclass this and write ``distance``, for a metric that the rest of flexform accepts.

    It then has ``pairwise``, with stores and Dask, and works with `Index`, `KMedoids`,
    `KNeighborsClassifier` and the report. Make it a frozen dataclass, and its fields are also
    parameters for a grid search. Every other method has a default that you may replace.

    Examples
    --------
    >>> import flexform as ff
    >>> class Width(ff.BaseMetric):
    ...     symmetric = True
    ...
    ...     def distance(self, a, b):
    ...         return abs(np.ptp(a, axis=0)[0] - np.ptp(b, axis=0)[0])
    >>> boxes = [[(0, 0), (w, 0), (w, 1), (0, 1)] for w in (1, 2, 7, 8)]
    >>> ff.KMedoids(Width(), 2).fit_predict(boxes)
    array([0, 0, 1, 1])
    """

    definition: ClassVar[int] = 1
    """The version of the distance. Raise it when the same settings would give other numbers."""

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings().items())
        return f"{type(self).__name__}({settings})"

    @property
    def symmetric(self) -> bool:
        """Whether ``distance(a, b)`` is known to equal ``distance(b, a)``. That halves the work."""
        return False

    def prepare(self, shapes: Iterable[Any], n_jobs: int | None = None) -> list[Any]:
        """Do the work that each shape needs once. The results are accepted wherever shapes are."""
        return list(shapes)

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
            return self.pairwise_prepared(rows, columns, n_jobs)
        if store is not None and isinstance(self, UpgradingMetric):
            given = list(shapes), None if others is None else list(others)
            if (finished := earlier_matrix(self, *given, store)) is not None:
                return finished
        return tiled_pairwise(self, rows, columns, n_jobs, store=store, client=client)

    def pairwise_prepared(
        self, rows: Sequence[Any], columns: Sequence[Any] | None, n_jobs: int | None
    ) -> Floats:
        """The matrix for shapes that this metric has prepared, in memory."""
        mirrored = columns is None and self.symmetric
        columns = rows if columns is None else columns
        matrix = np.empty((len(rows), len(columns)))
        with Progress("Comparing") as progress:
            for i, row in enumerate(rows):
                first = i if mirrored else 0
                matrix[i, first:] = [self.distance(row, column) for column in columns[first:]]
                if mirrored:
                    matrix[first:, i] = matrix[i, first:]
                progress(i + 1, len(rows))
        if (unusable := matrix[~(np.isfinite(matrix) & (matrix >= 0))]).size:
            raise ValueError(
                f"{type(self).__name__}.distance gave {unusable[0]}, "
                "but a distance must be finite and not negative"
            )
        return matrix

    def settings(self) -> dict[str, Any]:
        """What decides the distances: the fields of a dataclass, or else every attribute."""
        if dataclasses.is_dataclass(self):
            return dataclasses.asdict(self)
        return dict(vars(self))

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """The metric for the settings in a file, which an earlier release may have saved."""
        return cls(**settings)

    def pack(self, prepared: Sequence[Any]) -> dict[str, NDArray[Any]]:
        """Prepared shapes as plain arrays, for stores, index files and Dask."""
        return {str(i): self._as_array(shape) for i, shape in enumerate(prepared)}

    def unpack(self, arrays: Mapping[str, NDArray[Any]]) -> list[Any]:
        """The exact inverse of ``pack``. Arrays that it cannot have made raise ValueError."""
        names = [str(i) for i in range(len(arrays))]
        if set(names) != set(arrays):
            raise ValueError("the arrays do not hold prepared shapes")
        return [arrays[name] for name in names]

    def _as_array(self, shape: Any) -> NDArray[Any]:
        # A tuple is a mesh, whose vertices and faces must not be merged.
        if not isinstance(shape, tuple) and (array := np.asarray(shape)).dtype.kind in "biufc":
            return array
        raise TypeError(
            f"{type(self).__name__} needs its own pack and unpack methods to store shapes that "
            "are not arrays of numbers"
        )


def _sized(shapes: Iterable[Any]) -> Collection[Any]:
    return shapes if isinstance(shapes, Collection) else list(shapes)
