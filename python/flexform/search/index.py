"""Nearest-shape search in a large collection."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from flexform.base.checks import check_comparable, check_count, check_metric
from flexform.base.collection import Collection
from flexform.base.errors import naming_shapes
from flexform.base.files import PathLike
from flexform.base.protocols import Metric, ShortlistingMetric, StorableMetric
from flexform.base.types import Floats, Ints
from flexform.search.index_file import Contents, read_index, write_index
from flexform.search.nearest import nearest, nearest_by_shortlist

_ALWAYS_EXACT = 1000
_DESCRIPTORS_TO_VERIFY = 16


class Index:
    """Curves or surfaces, kept ready for finding the nearest to a query.

    A cheap descriptor picks a shortlist, and the metric ranks it. So every distance returned is a
    true one, but in a large index a near shape is now and then missed.

    Parameters
    ----------
    metric : Metric
        With one that has no ``descriptors``, every query is exact.

    Examples
    --------
    >>> import flexform as ff
    >>> square, bar = [(0, 0), (1, 0), (1, 1), (0, 1)], [(0, 0), (5, 0), (5, 1), (0, 1)]
    >>> index = ff.Index(ff.CurveMetric(closed=True)).add([square, bar], ["square", "bar"])
    >>> distances, positions = index.query([[(0, 0), (1, 0), (1, 4), (0, 4)]], k=1)
    >>> index.names[positions[0, 0]]
    'bar'
    """

    def __init__(self, metric: Metric) -> None:
        self._metric = check_metric(metric)
        self._shapes: list[Any] = []
        self._names: list[str] = []
        self._descriptor_batches: list[NDArray[np.float32]] = []

    @property
    def metric(self) -> Metric:
        return self._metric

    @property
    def names(self) -> Sequence[str]:
        """The name of each shape, in the order added."""
        return self._names

    def __len__(self) -> int:
        return len(self._shapes)

    def __getitem__(self, position: int) -> Any:
        """The shape at a position, in prepared form."""
        return self._shapes[position]

    def __repr__(self) -> str:
        return f"<Index of {len(self)} shapes under {self._metric!r}>"

    def add(
        self, shapes: Iterable[Any], names: Iterable[str] | None = None, n_jobs: int | None = None
    ) -> Self:
        """Append shapes, or none of them if one is unusable, and return the index.

        ``names`` are by default a Collection's own, or else the shapes' positions in the index.
        """
        if isinstance(names, str):
            raise TypeError("names must be a list with one name for each shape, not a string")
        if names is None and isinstance(shapes, Collection):
            names = shapes.names
        shapes = shapes if isinstance(shapes, Sequence | np.ndarray) else list(shapes)
        given = None if names is None else [str(name) for name in names]
        if given is not None and len(given) != len(shapes):
            raise ValueError(f"there are {len(shapes)} shapes but {len(given)} names")
        with naming_shapes(given):
            prepared = self._metric.prepare(shapes, n_jobs)
            check_comparable(self._metric, self._shapes, prepared)
        if not prepared:
            return self
        self._descriptor_batches.append(_describe(self._metric, prepared, n_jobs))
        self._names += given or map(str, range(len(self), len(self) + len(prepared)))
        self._shapes += prepared
        return self

    def query(
        self,
        shapes: Iterable[Any],
        k: int = 10,
        *,
        exact: bool = False,
        shortlist: int | None = None,
        n_jobs: int | None = None,
    ) -> tuple[Floats, Ints]:
        """Find the ``k`` nearest indexed shapes for each of ``shapes``.

        Parameters
        ----------
        shapes : sequence of shapes
        k : int
            An index with fewer shapes returns them all.
        exact : bool
            Compare with every shape. An index of up to 1,000 shapes always does.
        shortlist : int, optional
            How many shapes to compare each query with. By default six times the square root of
            the index's size, and at least 400 and ``40 * k``.
        n_jobs : int, optional
            Threads. By default, every core that the process may use.

        Returns
        -------
        distances, positions : (len(shapes), k) arrays
            Nearest first. ``distances[i, j]`` is ``metric.distance(shapes[i], self[p])``, where
            ``p`` is ``positions[i, j]``.
        """
        if not self._shapes:
            raise ValueError("the index is empty: add shapes before querying it")
        k = min(check_count("k", k), len(self))
        if shortlist is None:
            shortlist = max(int(6 * np.sqrt(len(self))), 40 * max(k, 10))
        if check_count("shortlist", shortlist) < k:
            raise ValueError(f"a shortlist of {shortlist} cannot hold k={k} results")
        queries = self._metric.prepare(shapes, n_jobs)
        exact = exact or not queries or len(self) <= max(_ALWAYS_EXACT, shortlist)
        if exact or not isinstance(self._metric, ShortlistingMetric):
            return nearest(self._metric, queries, self._shapes, k, n_jobs)
        return nearest_by_shortlist(
            self._metric, queries, self._shapes, self._descriptors(), k, shortlist, n_jobs
        )

    def save(self, path: PathLike) -> None:
        """Write one file, atomically; docs/reference/index-file.md has the format."""
        write_index(
            path, Contents(_storable(self._metric), self._names, self._shapes, self._descriptors())
        )

    @classmethod
    def load(cls, path: PathLike, metric: Metric | None = None) -> Self:
        """Read a file that this or any earlier release saved. It holds data only, never code.

        So an index that was saved with a metric of your own needs that ``metric`` again.
        """
        contents, definition = read_index(path, None if metric is None else _storable(metric))
        index = cls(contents.metric)
        index._names, index._shapes = contents.names, contents.shapes
        if contents.shapes:
            index._descriptor_batches = [_current_descriptors(contents)]
        if definition < contents.metric.definition:
            warnings.warn(
                f"{path} was saved under an earlier definition of the distance. Queries use the "
                "present one, so their distances differ from those that the old release gave",
                stacklevel=2,
            )
        return index

    def _descriptors(self) -> NDArray[np.float32]:
        batches = self._descriptor_batches
        if len(batches) > 1:
            batches = self._descriptor_batches = [np.concatenate(batches)]
        return batches[0] if batches else np.empty((0, 0), dtype=np.float32)


def _storable(metric: Metric) -> StorableMetric:
    if not isinstance(metric, StorableMetric):
        raise TypeError(f"a {type(metric).__name__} cannot be stored: subclass flexform.BaseMetric")
    return metric


def _describe(metric: Metric, prepared: Sequence[Any], n_jobs: int | None) -> NDArray[np.float32]:
    if isinstance(metric, ShortlistingMetric):
        return np.asarray(metric.descriptors(prepared, n_jobs), dtype=np.float32)
    return np.empty((len(prepared), 0), dtype=np.float32)


def _current_descriptors(contents: Contents) -> NDArray[np.float32]:
    """The stored descriptors are only a cache: a release may describe shapes in a new way."""
    stored = contents.descriptors[:_DESCRIPTORS_TO_VERIFY]
    fresh = _describe(contents.metric, contents.shapes[:_DESCRIPTORS_TO_VERIFY], 1)
    if fresh.shape == stored.shape and np.allclose(fresh, stored, rtol=1e-4, atol=1e-5):
        return contents.descriptors
    return _describe(contents.metric, contents.shapes, None)
