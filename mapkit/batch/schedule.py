"""Doing a `Job` on many maps. An executor gets a few at a time, so memory does not grow with their number."""

from __future__ import annotations

import os
import textwrap
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path

from mapkit.batch.folder import OutFolder
from mapkit.batch.job import Job, Product
from mapkit.errors import MapError, Notice, as_map_error
from mapkit.map import Map
from mapkit.processes import Submit
from mapkit.report import analyze, header

# Maps handed out per worker: one that it is analysing, and the next.
_SUBMITTED = 2
# Results per worker that may wait behind a slow map, since outcomes are reported in input order.
_UNREPORTED = 8
# Windows delivers Ctrl-C only between waits.
_POLL_SECONDS = 0.25
# A worker may be killed for the memory that another one took, so its map gets a second chance.
_ATTEMPTS = 2


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of the input at `path`. A duplicate shares the file of an earlier input's scenario."""

    path: str
    status: analyze.Status
    out_file: Path | None = None
    warnings: tuple[Notice, ...] = ()
    error: MapError | None = None


#: An input's path, and what reads it.
Source = tuple[str, Callable[[], Map]]


@dataclass(slots=True)
class Task:
    """One input. `about` is set once it is read, and `product` only if it was analysed in this run."""

    path: str
    job: Job
    about: header.MapHeader | None = None
    product: Product | None = None
    outcome: Outcome | None = None
    repeats: Task | None = None


def run_jobs(
    sources: Iterable[Source], job: Job, folder: OutFolder | None, submit: Submit | None, jobs: int
) -> Iterator[tuple[Outcome, Task]]:
    """Each source's outcome, in input order.

    A file is written as soon as its map is done, even if an earlier map is still at work.
    """
    scheduler = _Scheduler(folder, submit)
    queue: deque[Task] = deque()
    remaining = iter(sources)
    try:
        while True:
            has_room = len(scheduler.running) < _SUBMITTED * jobs and len(queue) < _UNREPORTED * jobs
            source = next(remaining, None) if has_room else None
            if source:
                queue.append(scheduler.start(*source, job))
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
    def __init__(self, folder: OutFolder | None, submit: Submit | None) -> None:
        self._folder, self._submit = folder, submit
        #: Each future's task, its map, and which attempt it is.
        self.running: dict[Future[Product], tuple[Task, Map, int]] = {}
        # Of the inputs with one chk_hash the first is analysed, whichever worker would be quickest.
        self._firsts: dict[str, Task] = {}

    def start(self, path: str, load: Callable[[], Map], job: Job) -> Task:
        task = Task(path, job)
        try:
            game_map = load()
            about = task.about = game_map.facts.header
            warnings = None
            if self._folder:
                task.job, warnings = self._folder.job_for(path, about, job)
            if set(task.job.parts) - {"info", "bases"}:
                # This raises without tile tables, which lets a later copy that has them be analysed.
                _ = game_map.terrain
            if self._folder and (first := self._firsts.setdefault(about.chk_hash, task)) is not task:
                task.repeats, task.job = first, first.job
            elif warnings is not None and not job.draw:
                self._succeed(task, "up_to_date", warnings)
            else:
                self._attempt(task, game_map, 1)
        except Exception as error:
            self._fail(task, error)
        return task

    def collect(self, timeout: float) -> None:
        wait(self.running, timeout, FIRST_COMPLETED)
        for future in [future for future in self.running if future.done()]:
            task, game_map, attempt = self.running.pop(future)
            try:
                error = future.exception()
                if error is None or isinstance(error, MapError):
                    self._finish(task, future.result())
                elif attempt < _ATTEMPTS:
                    self._attempt(task, game_map, attempt + 1)
                else:
                    raise _lost_worker(error)
            except Exception as error:
                self._fail(task, error)

    def outcome_of(self, task: Task) -> Outcome | None:
        """The task's outcome, or None while it is unfinished. All earlier tasks must have theirs."""
        if first := task.repeats and task.repeats.outcome:
            if first.error:
                return replace(first, path=task.path)
            self._succeed(task, "duplicate", first.warnings)
        return task.outcome

    def _attempt(self, task: Task, game_map: Map, attempt: int) -> None:
        if self._submit is None:
            return self._finish(task, task.job.do(game_map))
        try:
            self.running[self._submit(task.job.do, game_map)] = task, game_map, attempt
        except Exception as error:
            raise _lost_worker(error) from None

    def _finish(self, task: Task, product: Product) -> None:
        task.product = product
        if self._folder and task.about:
            self._folder.store(task.about, product.text)
        self._succeed(task, "written", product.warnings)

    def _succeed(self, task: Task, status: analyze.Status, warnings: tuple[Notice, ...]) -> None:
        out_file = None
        if self._folder and task.about:
            self._folder.list_in_index(task.about, task.job)
            out_file = self._folder.file_of(task.about.chk_hash)
        task.outcome = Outcome(task.path, status, out_file, warnings)

    def _fail(self, task: Task, error: Exception) -> None:
        cause = as_map_error(error)
        # A new error, because the traceback of the old one would keep the whole map alive.
        task.outcome = Outcome(task.path, "failed", error=MapError(cause.code, cause.message))


def _lost_worker(error: BaseException) -> BaseException:
    """Each kind of executor has exceptions of its own for a lost worker or a lost connection."""
    if os.environ.get("MAPKIT_TRACEBACK"):
        return error
    cause = textwrap.shorten(f"{type(error).__name__} {error}", 120, placeholder=" ...")
    message = f"its worker was killed or could not run it, perhaps for lack of memory ({cause}); run it again"
    return MapError("worker_died", message)
