"""Tiles computed on a Dask cluster."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any

from flexform.base.errors import needs_extra
from flexform.base.protocols import StorableMetric
from flexform.base.types import Floats


def check_client(client: Any) -> None:
    with needs_extra("dask"):
        from distributed import Client
    if not isinstance(client, Client):
        raise TypeError(f"client must be a distributed.Client, not {client!r}")


def compute_on(
    client: Any,
    metric: StorableMetric,
    batches: Sequence[Sequence[Any]],
    tiles: Mapping[int, tuple[int, int]],
    n_jobs: int | None,
) -> Generator[tuple[int, Floats]]:
    """Each tile's number and distances, as they come. A tile is a pair of batches of shapes."""
    from distributed import as_completed

    # Tasks, not scattered data: the scheduler can make these again when a worker dies.
    packed = [client.submit(dict, metric.pack(batch), pure=False) for batch in batches]
    running: dict[Any, int] = {}
    finished = as_completed(loop=client.loop)
    waiting = list(reversed(list(tiles)))
    threads = n_jobs or 1  # Dask runs a task on each of a worker's cores already.
    try:
        while waiting or running:
            # Enough to keep every thread busy, so that finished tiles cannot pile up.
            limit = 2 * sum(client.nthreads().values()) + 2
            while waiting and len(running) < limit:
                number = waiting.pop()
                i, j = tiles[number]
                rows, columns = packed[i], None if i == j else packed[j]
                future = client.submit(
                    _compute_tile, metric, metric.definition, rows, columns, threads, pure=False
                )
                running[future] = number
                finished.add(future)
            for future in finished.next_batch():
                yield running.pop(future), future.result()
    finally:
        for future in [*running, *packed]:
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
