"""Nearest-shape search in a large collection."""

import threading
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from flexform.base.checks import (
    check_comparable,
    check_count,
    check_flag,
    check_metric,
    check_storable,
)
from flexform.base.collection import Collection
from flexform.base.errors import naming_shapes
from flexform.base.files import PathLike
from flexform.base.protocols import Metric, ShortlistingMetric
from flexform.base.types import Floats, Ints
from flexform.search.index_file import Contents, read_index, write_index
from flexform.search.nearest import nearest, nearest_by_shortlist

_ALWAYS_EXACT = 1000
_SHORTLIST_PER_ROOT, _SHORTLIST_PER_RESULT, _SHORTEST_LIST = 6, 40, 400
_DESCRIPTORS_TO_VERIFY = 16


class Index:
    """Curves or surfaces, kept ready for finding the nearest to a query.

    A cheap descriptor picks a shortlist, and the metric ranks it. So every distance returned is a
    true one, but in a large index a near shape is now and then missed.

    Threads may share an index. A query or a save sees each ``add`` wholly or not at all.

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
        self._lock = threading.Lock()  # for adding; readers need none
        # These only grow, and nothing beyond `_count` is read. So an add takes effect in the one
        # step that raises the count, whatever other threads or Ctrl-C do.
        self._shapes: list[Any] = []
        self._names: list[str] = []
        self._descriptors = np.empty((0, 0), dtype=np.float32)
        self._count = 0

    @property
    def metric(self) -> Metric:
        return self._metric

    @property
    def names(self) -> Sequence[str]:
        """The name of each shape, in the order added."""
        return self._names

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, position: int | slice) -> Any:
        """The shape at a position, in prepared form."""
        if isinstance(position, slice):
            return self._shapes[: self._count][position]
        return self._shapes[range(self._count)[position]]

    def __repr__(self) -> str:
        return f"<Index of {len(self)} shapes under {self._metric!r}>"

    def __getstate__(self) -> Contents:
        return self._contents()

    def __setstate__(self, contents: Contents) -> None:
        Index.__init__(self, contents.metric)
        self._append(contents.shapes, contents.names, contents.descriptors)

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
            if prepared:
                self._append(prepared, given, _describe(self._metric, prepared, n_jobs))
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
        if not (count := self._count):
            raise ValueError("the index is empty: add shapes before querying it")
        k = min(check_count("k", k), count)
        if shortlist is None:
            by_size = int(_SHORTLIST_PER_ROOT * np.sqrt(count))
            shortlist = max(by_size, _SHORTLIST_PER_RESULT * k, _SHORTEST_LIST)
        if check_count("shortlist", shortlist) < k:
            raise ValueError(f"a shortlist of {shortlist} cannot hold k={k} results")
        queries = self._metric.prepare(shapes, n_jobs)
        exact = check_flag("exact", exact) or count <= max(_ALWAYS_EXACT, shortlist)
        if exact or not queries or not isinstance(self._metric, ShortlistingMetric):
            return nearest(self._metric, queries, self._shapes[:count], k, n_jobs)
        return nearest_by_shortlist(
            self._metric, queries, self._shapes, self._descriptors[:count], k, shortlist, n_jobs
        )

    def save(self, path: PathLike) -> None:
        """Write one file, atomically; docs/reference/index-file.md has the format."""
        write_index(path, self._contents())

    @classmethod
    def load(cls, path: PathLike, metric: Metric | None = None) -> Self:
        """Read a file that this or any earlier release saved. It holds data only, never code.

        So an index that was saved with a metric of your own needs that ``metric`` again.
        """
        contents, definition = read_index(path, None if metric is None else check_storable(metric))
        index = cls(contents.metric)
        if contents.shapes:
            index._append(contents.shapes, contents.names, _current_descriptors(contents))
        if definition < check_storable(contents.metric).definition:
            warnings.warn(
                f"{path} was saved under an earlier definition of the distance. Queries use the "
                "present one, so their distances differ from those that the old release gave",
                stacklevel=2,
            )
        return index

    def _append(
        self, prepared: list[Any], names: list[str] | None, descriptors: NDArray[np.float32]
    ) -> None:
        with self._lock:
            start, end = self._count, self._count + len(prepared)
            check_comparable(self._metric, self._shapes[: min(start, 1)], prepared)
            if start == 0:
                self._descriptors = descriptors
            else:
                self._make_room(end)
                self._descriptors[start:end] = descriptors
            self._shapes[start:] = prepared
            self._names[start:] = names or map(str, range(start, end))
            self._count = end

    def _make_room(self, rows: int) -> None:
        """Grow by half, so that adding shapes one by one takes linear time."""
        if rows > len(self._descriptors):
            larger = np.empty((rows + rows // 2, self._descriptors.shape[1]), dtype=np.float32)
            larger[: self._count] = self._descriptors[: self._count]
            self._descriptors = larger

    def _contents(self) -> Contents:
        count = self._count
        names, shapes = self._names[:count], self._shapes[:count]
        return Contents(self._metric, names, shapes, self._descriptors[:count])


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
