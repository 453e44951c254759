"""Slow work, run in other processes.

A thread would share Python's lock with the checks and slow them down, and could not be stopped half way.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack
from typing import Any

from pebble import ProcessExpired

from mapkit.errors import MapError, as_map_error
from mapkit.map import Map
from mapkit.processes import local_workers
from mapkit.view.open_maps import Edition, loaded

#: Work on a map that can be pickled: a module's function, or a `partial` of one.
Job = Callable[[Map], Any]

#: How many searches may run or wait at once. Each holds one of the server's threads, so more are refused.
MOST_WAITING = 4
MOST_SECONDS = 120
# One for the wall, and one for a layer that is being worked out at the same time.
_WORKERS = 2
_POLL_SECONDS = 0.05
# A new process takes about a second to load its map, so a cancelled job gets that long to end by itself.
_GRACE_SECONDS = 1


class Searches:
    def __init__(self, most_seconds: float = MOST_SECONDS) -> None:
        self._most_seconds, self._closed = most_seconds, False
        self._places = threading.BoundedSemaphore(MOST_WAITING)
        self._cleanup = ExitStack()
        self._submit = self._cleanup.enter_context(local_workers(_WORKERS))

    def run(self, edition: Edition, job: Job, is_cancelled: Callable[[], bool]) -> Any:
        """The job's answer for a map. Raises `MapError` if it fails, is cancelled or is too slow."""
        if not self._places.acquire(blocking=False):
            raise MapError("busy", "too many searches are running; try again when one has ended")
        try:
            deadline, future = time.monotonic() + self._most_seconds, self._submit(_answer, (edition, job))
            while not wait([future], _POLL_SECONDS).done:
                if self._closed or is_cancelled():
                    wait([future], _GRACE_SECONDS if future.running() and not self._closed else 0)
                    future.cancel()
                    raise MapError("cancelled", "the search was cancelled")
                if time.monotonic() > deadline:
                    future.cancel()
                    raise MapError("too_slow", f"the search was stopped after {self._most_seconds:g} seconds")
            return future.result()
        except ProcessExpired:
            raise MapError(
                "worker_died", "the search's process ended; it may have run out of memory"
            ) from None
        finally:
            self._places.release()

    def close(self) -> None:
        self._closed = True
        self._cleanup.close()


def _answer(task: tuple[Edition, Job]) -> Any:
    edition, job = task
    try:
        return job(loaded(edition))
    except Exception as error:
        raise as_map_error(error) from None
