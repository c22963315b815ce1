"""A distance matrix computed tile by tile: to a store on disk, on a Dask cluster, or both."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from flexform.base.checks import check_comparable
from flexform.base.execution import Progress, thread_count
from flexform.base.files import PathLike
from flexform.base.protocols import StorableMetric
from flexform.base.types import Floats
from flexform.pairwise.cluster import check_client, compute_on
from flexform.pairwise.manifest import job_of
from flexform.pairwise.store import TileStore

_SMALLEST_TILE, _LARGEST_TILE = 4, 512
# Small matrices are cut up too: a pair of surfaces can take a second.
_TILES_A_SIDE = 16

_Results = Generator[tuple[int, Floats]]


def tiled_pairwise(
    metric: StorableMetric,
    rows: Sequence[Any],
    columns: Sequence[Any] | None,
    n_jobs: int | None,
    *,
    store: PathLike | None = None,
    client: Any = None,
) -> Floats:
    """``metric.pairwise`` for prepared shapes.

    With a store, the result is a read-only memory map of the .npy file ``result.filename``.
    """
    shape = (len(rows), len(rows if columns is None else columns))
    if 0 in shape:
        return np.zeros(shape)
    # Bad arguments fail here, before they can claim a store.
    thread_count(n_jobs)
    if client is not None:
        check_client(client)
    check_comparable(metric, rows, columns or ())
    tile = int(np.clip(np.ceil(max(shape) / _TILES_A_SIDE), _SMALLEST_TILE, _LARGEST_TILE))

    if store is None:
        matrix = np.empty(shape)

        def write(row: int, column: int, block: Floats) -> None:
            matrix[row : row + block.shape[0], column : column + block.shape[1]] = block

        grid = _Grid(metric, rows, columns, tile)
        grid.fill(range(len(grid.tiles)), n_jobs, client, write, lambda _: None)
        return matrix

    disk = TileStore(store, job_of(metric, rows, columns, metric.pack))
    if disk.is_finished:
        return disk.matrix()
    with disk.claimed(tile) as stored_tile:
        if not disk.is_finished:  # by a job that held the lock until a moment ago
            grid = _Grid(metric, rows, columns, stored_tile)
            with disk.filling(len(grid.tiles)) as remaining:
                grid.fill(remaining, n_jobs, client, disk.write, disk.mark_done)
        return disk.matrix()


class _Grid:
    """The tiles of one matrix, numbered row by row. A symmetric one has only the upper ones."""

    def __init__(
        self, metric: StorableMetric, rows: Sequence[Any], columns: Sequence[Any] | None, size: int
    ) -> None:
        self._metric, self._size = metric, size
        self._mirrored = columns is None and metric.symmetric
        self._batches = _batches(rows, size)
        row_batches = len(self._batches)
        self._first_column = 0 if columns is None else row_batches
        self._batches += _batches(columns or (), size)
        self.tiles = [
            (i, j)
            for i in range(row_batches)
            for j in range(i if self._mirrored else self._first_column, len(self._batches))
        ]

    def fill(
        self,
        numbers: Sequence[int],
        n_jobs: int | None,
        client: Any,
        write: Callable[[int, int, Floats], None],
        mark_done: Callable[[int], None],
    ) -> None:
        tiles = {number: self.tiles[number] for number in numbers}
        if client is None:
            results = self._compute_here(tiles, n_jobs)
        else:
            results = compute_on(client, self._metric, self._batches, tiles, n_jobs)
        done = len(self.tiles) - len(numbers)
        with Progress("Comparing") as progress, closing(results):
            for number, block in results:
                i, j = self.tiles[number]
                row, column = i * self._size, (j - self._first_column) * self._size
                write(row, column, block)
                if self._mirrored and i != j:
                    write(column, row, block.T)
                mark_done(number)
                done += 1
                progress(done, len(self.tiles))

    def _compute_here(self, tiles: Mapping[int, tuple[int, int]], n_jobs: int | None) -> _Results:
        for number, (i, j) in tiles.items():
            columns = None if i == j else self._batches[j]
            yield number, self._metric.pairwise_prepared(self._batches[i], columns, n_jobs)


def _batches(shapes: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [shapes[start : start + size] for start in range(0, len(shapes), size)]
