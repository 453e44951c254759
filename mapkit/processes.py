"""Workers: processes on this computer, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from mapkit.errors import MapError

#: Calls a function with one argument somewhere else, as `Executor.submit` does.
Submit = Callable[[Callable[[Any], Any], Any], Future[Any]]
_CONNECT_SECONDS = 10


@contextmanager
def local_workers(count: int) -> Iterator[Submit]:
    """Worker processes. One can die without harm to the others, unlike in `ProcessPoolExecutor`."""
    from pebble import ProcessPool

    # Not fork, which Windows lacks and which is unsafe beside threads.
    pool = ProcessPool(count, initializer=_follow_parent, context=multiprocessing.get_context("spawn"))
    try:
        # Workers inherit this, so that Ctrl-C gives no traceback even while they start up.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            _ = pool.active  # Starts the workers.
        finally:
            signal.signal(signal.SIGINT, handler)
        yield lambda function, argument: pool.schedule(function, [argument])
    finally:
        pool.stop()  # Workers write no files, so they can be stopped at any moment.
        pool.join()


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


def _follow_parent() -> None:
    """If the parent is killed, stop at once rather than after the map in hand."""

    def exit_with(parent: Any) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=exit_with, args=[multiprocessing.parent_process()], daemon=True).start()
