"""A distance matrix computed tile by tile: to a store on disk, on a Dask cluster, or both."""

import hashlib
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from flexform.base.checks import check_comparable
from flexform.base.errors import needs_extra
from flexform.base.execution import Progress, thread_count
from flexform.base.files import PathLike
from flexform.base.protocols import StorableMetric
from flexform.base.types import Floats
from flexform.pairwise.settings import metric_record
from flexform.pairwise.store import TileStore

_LARGEST_TILE = 512
# Small matrices are cut up too: a pair of surfaces can take a second.
_TILES_A_SIDE = 16
_FINGERPRINT_BATCH = 256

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
    _check_client(client)
    check_comparable(metric, rows, columns or ())
    tile = int(np.clip(np.ceil(max(shape) / _TILES_A_SIDE), 4, _LARGEST_TILE))

    if store is None:
        matrix = np.empty(shape)

        def write(row: int, column: int, block: Floats) -> None:
            matrix[row : row + block.shape[0], column : column + block.shape[1]] = block

        grid = _Grid(metric, rows, columns, tile)
        grid.fill(range(len(grid.tiles)), n_jobs, client, write, lambda _: None)
        return matrix

    job = metric_record(metric) | {
        "rows": _fingerprint(metric, rows),
        "columns": None if columns is None else _fingerprint(metric, columns),
    }
    disk = TileStore(store, job, shape, tile)
    if not disk.is_finished:
        grid = _Grid(metric, rows, columns, disk.tile)
        try:
            grid.fill(disk.begin(len(grid.tiles)), n_jobs, client, disk.write, disk.mark_done)
        finally:
            disk.checkpoint()
        disk.finish()
    return disk.matrix()


class _Grid:
    """The tiles of one matrix, numbered row by row. A symmetric one has only the upper ones."""

    def __init__(
        self, metric: StorableMetric, rows: Sequence[Any], columns: Sequence[Any] | None, size: int
    ) -> None:
        self._metric, self._size = metric, size
        self._mirrored = columns is None and metric.symmetric
        self._blocks = _batches(rows, size)
        row_blocks = len(self._blocks)
        self._first_column = 0 if columns is None else row_blocks
        self._blocks += _batches(columns or (), size)
        self.tiles = [
            (i, j)
            for i in range(row_blocks)
            for j in range(i if self._mirrored else self._first_column, len(self._blocks))
        ]

    def fill(
        self,
        numbers: Sequence[int],
        n_jobs: int | None,
        client: Any,
        write: Callable[[int, int, Floats], None],
        mark_done: Callable[[int], None],
    ) -> None:
        if client is None:
            results = self._compute_here(numbers, n_jobs)
        else:
            results = self._compute_on(client, numbers, n_jobs)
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

    def _operands(self, blocks: Sequence[Any], number: int) -> tuple[Any, Any]:
        i, j = self.tiles[number]
        return blocks[i], None if i == j else blocks[j]

    def _compute_here(self, numbers: Sequence[int], n_jobs: int | None) -> _Results:
        for number in numbers:
            yield (
                number,
                self._metric.pairwise_prepared(*self._operands(self._blocks, number), n_jobs),
            )

    def _compute_on(self, client: Any, numbers: Sequence[int], n_jobs: int | None) -> _Results:
        from distributed import as_completed

        metric = self._metric
        # Tasks, not scattered data: the scheduler can make these again when a worker dies.
        blocks = [client.submit(dict, metric.pack(block), pure=False) for block in self._blocks]
        running: dict[Any, int] = {}
        finished = as_completed(loop=client.loop)
        waiting = list(reversed(numbers))
        try:
            while waiting or running:
                # Enough to keep every thread busy, so that finished tiles cannot pile up.
                limit = 2 * sum(client.nthreads().values()) + 2
                while waiting and len(running) < limit:
                    number = waiting.pop()
                    operands = self._operands(blocks, number)
                    # Dask runs a task on each of a worker's cores already.
                    arguments = (metric, metric.definition, *operands, n_jobs or 1)
                    future = client.submit(_compute_tile, *arguments, pure=False)
                    running[future] = number
                    finished.add(future)
                for future in finished.next_batch():
                    yield running.pop(future), future.result()
        finally:
            for future in [*running, *blocks]:
                future.release()


def _compute_tile(
    metric: StorableMetric, definition: int, rows: Any, columns: Any, n_jobs: int
) -> Floats:
    if metric.definition != definition:
        raise RuntimeError(
            "a Dask worker has a release of flexform that defines the distance differently; "
            "install the same one on every machine"
        )
    others = None if columns is None else metric.unpack(columns)
    return metric.pairwise_prepared(metric.unpack(rows), others, n_jobs)


def _batches(shapes: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [shapes[start : start + size] for start in range(0, len(shapes), size)]


def _check_client(client: Any) -> None:
    if client is None:
        return
    with needs_extra("dask"):
        from distributed import Client
    if not isinstance(client, Client):
        raise TypeError(f"client must be a distributed.Client, not {client!r}")


def _fingerprint(metric: StorableMetric, shapes: Sequence[Any]) -> str:
    digest = hashlib.sha256()
    for batch in _batches(shapes, _FINGERPRINT_BATCH):
        for name, array in sorted(metric.pack(batch).items()):
            digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
            digest.update(array.tobytes())
    return digest.hexdigest()
