"""The executors that the command line uses: local worker processes, or a Dask cluster.

One local worker can die without harm to the others. `ProcessPoolExecutor` would not do: it gives up every
task when one worker is killed, and cannot stop a worker at Ctrl-C.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from mapkit.errors import MapError, as_map_error

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_ATTEMPTS = 2
_CONNECT_SECONDS = 10


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the cluster whose scheduler is at `address`, and how many threads its workers have."""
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
        yield client.get_executor(pure=False), sum(client.nthreads().values())


class WorkerPool(Executor):
    """Each thread drives one process, started on demand. A task whose process dies is tried once more."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        return self._threads.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Drops unfinished tasks. Workers write no files, so stopping them at any moment is safe."""
        with self._lock:
            self._stopped = True
            for worker in self._workers.values():
                worker.process.kill()
        self._threads.shutdown(wait, cancel_futures=True)
        for worker in self._workers.values():
            worker.close()
        self._workers.clear()

    def _run(self, task: Callable[[], Result]) -> Result:
        thread = threading.get_ident()
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._stopped:
                    break
                if thread not in self._workers:
                    self._workers[thread] = _Worker()
                connection = self._workers[thread].connection
            try:
                connection.send(task)
                answer: tuple[Result, Exception | None] = connection.recv()
            except (EOFError, OSError):
                with self._lock:
                    self._workers.pop(thread).close()
                continue
            if answer[1]:
                raise answer[1]
            return answer[0]
        raise BrokenExecutor


class _Worker:
    def __init__(self) -> None:
        # Not fork, which Windows lacks and which is unsafe beside threads.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        if sys.platform != "win32":
            from multiprocessing import resource_tracker

            # The child inherits this thread's signal mask, so it ignores Ctrl-C even while it starts up.
            # Starting the resource tracker clears the mask, so that must come first.
            resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        with theirs:
            self.process.start()

    def close(self) -> None:
        self.connection.close()
        self.process.kill()
        self.process.join()


def _serve(connection: Any) -> None:
    """Do tasks until the parent has gone. Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send(_attempt(connection.recv()))


def _exit_with_parent() -> None:
    """If the parent is killed, stop at once rather than after the map in hand."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _attempt(task: Callable[[], Result]) -> tuple[Result | None, Exception | None]:
    try:
        return task(), None
    except Exception as error:
        return None, as_map_error(error)
