"""Having the work done on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from mapkit.errors import MapError
from mapkit.processes import Submit

_CONNECT_SECONDS = 10


@contextmanager
def dask_workers(address: str) -> Iterator[tuple[Submit, int]]:
    """The cluster whose scheduler is at `address`, and how many threads its workers have."""
    try:
        from distributed import Client
    except ImportError:
        raise MapError("no_cluster", "--scheduler needs Dask: pip install distributed") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise MapError("no_cluster", f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        # Without pure=False, Dask would hash each map to look for an earlier result.
        yield client.get_executor(pure=False).submit, sum(client.nthreads().values())
