"""Feeding maps to an executor a few at a time, so that memory does not grow with their number."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from mapkit.batch.folder import OutFolder
from mapkit.batch.job import Job, Outcome, Product, Status
from mapkit.errors import MapError, Notice
from mapkit.report.analyze import needs_terrain
from mapkit.report.failures import as_map_error
from mapkit.report.header import MapHeader

if TYPE_CHECKING:
    from mapkit.map import Map

# Per worker: one map at work and one ready, and how many results may wait behind a slow map.
_SUBMITTED = 2
_UNREPORTED = 8
# Windows delivers Ctrl-C only between waits.
_POLL_SECONDS = 0.25


class Source(NamedTuple):
    path: str
    load: Callable[[], Map]


@dataclass(slots=True)
class Task:
    """One input. `header` is set once it is read, and `product` only if it was analysed in this run."""

    path: str
    header: MapHeader | None = None
    product: Product | None = None
    outcome: Outcome | None = None
    repeats: Task | None = None


def run_jobs(
    sources: Iterable[Source], job: Job, folder: OutFolder | None, executor: Executor | None, jobs: int
) -> Iterator[tuple[Outcome, Task]]:
    """Each source's outcome, in input order.

    A file is written as soon as its map is done, even if an earlier map is still at work.
    """
    scheduler = _Scheduler(job, folder, executor)
    queue: deque[Task] = deque()
    remaining = iter(sources)
    try:
        while True:
            has_room = len(scheduler.running) < _SUBMITTED * jobs and len(queue) < _UNREPORTED * jobs
            source = next(remaining, None) if has_room else None
            if source:
                queue.append(scheduler.start(source))
            elif not queue:
                return
            scheduler.collect(timeout=0 if source else _POLL_SECONDS)
            while queue and (outcome := scheduler.outcome_of(queue[0])):
                task = queue.popleft()
                yield outcome, task
                task.product = None  # The task itself is kept for spotting duplicates.
    finally:
        for future in scheduler.running:
            future.cancel()


class _Scheduler:
    def __init__(self, job: Job, folder: OutFolder | None, executor: Executor | None) -> None:
        self._job, self._folder, self._executor = job, folder, executor
        self.running: dict[Future[Product], Task] = {}
        # Of the inputs with one chk_hash the first is analysed, whichever worker would be quickest.
        self._firsts: dict[str, Task] = {}

    def start(self, source: Source) -> Task:
        task = Task(source.path)
        try:
            game_map = source.load()
            header = task.header = MapHeader.of(game_map)
            if game_map.tile_tables is None and needs_terrain(self._job.parts):
                _ = game_map.terrain  # Fail now, so that a later copy which brings tables gets its turn.
            if self._folder:
                if (first := self._firsts.setdefault(header.chk_hash, task)) is not task:
                    task.repeats = first
                    return task
                if not self._job.draw and (warnings := self._folder.stored_warnings(header)) is not None:
                    self._succeed(task, "up_to_date", warnings)
                    return task
            if self._executor:
                self.running[self._executor.submit(self._job.do, game_map)] = task
            else:
                self._finish(task, partial(self._job.do, game_map))
        except Exception as error:
            self._fail(task, error)
        return task

    def collect(self, timeout: float) -> None:
        wait(self.running, timeout, FIRST_COMPLETED)
        for future in [future for future in self.running if future.done()]:
            self._finish(self.running.pop(future), future.result)

    def outcome_of(self, task: Task) -> Outcome | None:
        """For the task whose turn it is, so that all before it have an outcome."""
        if first := task.repeats and task.repeats.outcome:
            if first.error:
                return replace(first, path=task.path)
            self._succeed(task, "duplicate", first.warnings)
        return task.outcome

    def _finish(self, task: Task, result: Callable[[], Product]) -> None:
        try:
            task.product = result()
            if self._folder and task.header:
                self._folder.store(task.header, task.product.text)
            self._succeed(task, "written", task.product.warnings)
        except Exception as error:
            self._fail(task, error)

    def _succeed(self, task: Task, status: Status, warnings: tuple[Notice, ...]) -> None:
        out_file = None
        if self._folder and task.header:
            self._folder.list_in_index(task.header)
            out_file = self._folder.file_of(task.header.chk_hash)
        task.outcome = Outcome(task.path, status, out_file, warnings)

    def _fail(self, task: Task, error: Exception) -> None:
        if isinstance(error, BrokenExecutor | CancelledError):
            error = MapError("worker_died", "its worker was killed, perhaps for lack of memory; run it again")
        cause = as_map_error(error)
        # A new error, because the traceback of the old one would keep the whole map alive.
        task.outcome = Outcome(task.path, "failed", error=MapError(cause.code, cause.message))
