"""Slow work, run in other processes.

A thread would share Python's lock with the checks and slow them down, and could not be stopped half way.
"""

import multiprocessing
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import Empty, LifoQueue
from typing import Any

from mapkit.errors import MapError, as_map_error
from mapkit.map import Map
from mapkit.view.open_maps import OpenMaps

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
    def __init__(self, maps: OpenMaps, most_seconds: float = MOST_SECONDS) -> None:
        self._most_seconds = most_seconds
        self._closed = False
        self._workers = [_Worker(maps) for _ in range(_WORKERS)]
        self._places = threading.BoundedSemaphore(MOST_WAITING)
        # The worker that was used last is taken first, because it has the map loaded already.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, number: int, job: Job, is_cancelled: Callable[[], bool]) -> Any:
        """The job's answer for map `number`. Raises `MapError` if it fails, is cancelled or is too slow."""
        deadline = time.monotonic() + self._most_seconds

        def give_up_if_due() -> None:
            if self._closed or is_cancelled():
                raise MapError("cancelled", "the search was cancelled")
            if time.monotonic() > deadline:
                raise MapError("too_slow", f"the search was stopped after {self._most_seconds:g} seconds")

        if not self._places.acquire(blocking=False):
            raise MapError("busy", "too many searches are running; try again when one has ended")
        worker = None
        try:
            while worker is None:
                give_up_if_due()
                with suppress(Empty):
                    worker = self._idle.get(timeout=_POLL_SECONDS)
            return worker.run(number, job, give_up_if_due)
        finally:
            if worker:
                self._idle.put(worker)
            self._places.release()

    def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.stop()


class _Worker:
    """A process that is started when it is first needed, and again after it has been stopped."""

    def __init__(self, maps: OpenMaps) -> None:
        self._maps = maps
        self._running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def run(self, number: int, job: Job, give_up_if_due: Callable[[], None]) -> Any:
        with self._maps.using(number) as game_map:
            chk_hash = game_map.chk_hash
        try:
            pipe = self._pipe()
            pipe.send((number, chk_hash, job))
            while not pipe.poll(_POLL_SECONDS):
                give_up_if_due()
            answer = pipe.recv()
        except MapError:
            self._finish_or_stop()
            raise
        except (EOFError, OSError):
            self.stop()
            raise MapError(
                "worker_died", "the search's process ended; it may have run out of memory"
            ) from None
        if isinstance(answer, MapError):
            raise answer
        return answer

    def stop(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].kill()
            running[0].join()

    def _finish_or_stop(self) -> None:
        running = self._running
        with suppress(EOFError, OSError):
            if running and running[1].poll(_GRACE_SECONDS):
                running[1].recv()
                return
        self.stop()

    def _pipe(self) -> Connection:
        if self._running is None:
            # Forking a process that has threads can leave the child with a lock that nobody will release.
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs, self._maps), daemon=True)
            with theirs:
                process.start()
            self._running = process, ours
        return self._running[1]


def _work(pipe: Connection, maps: OpenMaps) -> None:
    # Ctrl-C reaches every process of the terminal, and the server is the one to act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):  # The server has gone.
        while True:
            pipe.send(_answer(maps, *pipe.recv()))


def _answer(maps: OpenMaps, number: int, chk_hash: str, job: Job) -> Any:
    try:
        with maps.using(number) as game_map:
            if game_map.chk_hash != chk_hash:
                return MapError(
                    "map_changed", "the file has changed since it was opened; restart mapkit view"
                )
            return job(game_map)
    except Exception as error:
        return as_map_error(error)
