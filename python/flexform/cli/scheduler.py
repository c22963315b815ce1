"""The Dask cluster that ``--scheduler`` names."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flexform.base.errors import needs_extra
from flexform.cli.output import say

_SECONDS_TO_CONNECT = 10


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    with needs_extra("dask"):
        from distributed import Client
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OSError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say("The cluster has no workers yet, so the work will wait for one")
        yield client
