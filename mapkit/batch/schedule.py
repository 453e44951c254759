"""Doing a `Job` on many maps. An executor gets a few at a time, so memory does not grow with their number."""

from __future__ import annotations

import os
import textwrap
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import mapkit
from mapkit import report
from mapkit.batch import requests
from mapkit.batch.folder import OutFolder
from mapkit.errors import MapError, Notice, as_map_error
from mapkit.game import RACES
from mapkit.report import analyze, dumps, header
from mapkit.version import code_digest

if TYPE_CHECKING:
    from pathlib import Path

    from PIL.Image import Image

    from mapkit.map import Map

# Maps handed out per worker: one that it is analysing, and the next.
_SUBMITTED = 2
# Results per worker that may wait behind a slow map, since outcomes are reported in input order.
_UNREPORTED = 8
# Windows delivers Ctrl-C only between waits.
_POLL_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of the input at `path`. A duplicate shares the file of an earlier input's scenario."""

    path: str
    status: analyze.Status
    out_file: Path | None = None
    warnings: tuple[Notice, ...] = ()
    error: MapError | None = None


class Product(NamedTuple):
    """What a worker sends back for one map."""

    text: str
    warnings: tuple[Notice, ...]
    picture: Image | None


@dataclass(frozen=True, slots=True)
class Job:
    """The work to do on each map. It is sent to the workers."""

    parts: tuple[analyze.Part, ...]
    indent: int = 0
    table: bool = False
    draw: bool = False
    named: tuple[requests.Request, ...] = ()

    def build(self) -> str:
        """What a document depends on besides its map, its parts and its indent."""
        return f"{code_digest()}-{requests.digest(self.named)}" if self.named else code_digest()

    def do(self, game_map: Map) -> Product:
        """Raises only `MapError`, so that any other exception from an executor is the executor's own."""
        try:
            return self._product(game_map)
        except Exception as error:
            raise as_map_error(error) from None

    def _product(self, game_map: Map) -> Product:
        named, skipped = requests.answer(game_map, self.named)
        walls = [each.wall for each in named["walls"].walls] if "walls" in named else None
        reports = {part: named.get(part) or _report(game_map, part, walls) for part in self.parts}
        warnings = (
            *(game_map.warnings if analyze.needs_analysis(self.parts) else game_map.file_warnings),
            *skipped,
        )
        if self.table:
            text = (
                "\n\n".join(
                    [header.title(game_map.facts.header), *(part.table() for part in reports.values())]
                )
                + "\n"
            )
        else:
            contents = analyze.Contents(self.parts, self.build())
            text = dumps(
                header.document(game_map.facts.header, warnings, contents, *reports.values()), self.indent
            )
        picture = None
        if self.draw:
            from mapkit.report.pictures import draw_analysis

            if walls is None:
                walls = reports["walls"].walls if "walls" in reports else []
            picture = draw_analysis(game_map.facts, walls)
        return Product(text, warnings, picture)


def _report(game_map: Map, part: analyze.Part, walls: list[mapkit.Wall] | None) -> Any:
    """`walls` are those that a config asked for in place of the default ones."""
    if part == "walls":
        return report.wall.Report(game_map.default_walls)
    if part == "layouts":
        return report.layout.Report(tuple(layout for race in RACES for layout in game_map.layouts(race)))
    if part == "runtime":
        return report.runtime.report(game_map.analysis, game_map.passages)
    if part == "spots" and walls is not None:
        return report.spots.Report(game_map.spots_around(walls))
    return game_map.answer(part).report


class Source(NamedTuple):
    path: str
    load: Callable[[], Map]


@dataclass(slots=True)
class Task:
    """One input. `about` is set once it is read, and `product` only if it was analysed in this run."""

    path: str
    about: header.MapHeader | None = None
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
            about = task.about = game_map.facts.header
            if not game_map.has_terrain and analyze.needs_terrain(self._job.parts):
                # This raises. Failing here lets a later copy of the scenario, with tables, be analysed.
                _ = game_map.terrain
            if self._folder:
                _refuse_to_replace(source.path, self._folder.file_of(about.chk_hash))
                if (first := self._firsts.setdefault(about.chk_hash, task)) is not task:
                    task.repeats = first
                    return task
                if not self._job.draw and (warnings := self._folder.stored_warnings(about)) is not None:
                    self._succeed(task, "up_to_date", warnings)
                    return task
            if self._executor:
                with _blaming_the_executor():
                    self.running[self._executor.submit(self._job.do, game_map)] = task
            else:
                self._finish(task, partial(self._job.do, game_map))
        except Exception as error:
            self._fail(task, error)
        return task

    def collect(self, timeout: float) -> None:
        wait(self.running, timeout, FIRST_COMPLETED)
        for future in [future for future in self.running if future.done()]:
            self._finish(self.running.pop(future), partial(_result, future))

    def outcome_of(self, task: Task) -> Outcome | None:
        """The task's outcome, or None while it is unfinished. All earlier tasks must have theirs."""
        if first := task.repeats and task.repeats.outcome:
            if first.error:
                return replace(first, path=task.path)
            self._succeed(task, "duplicate", first.warnings)
        return task.outcome

    def _finish(self, task: Task, result: Callable[[], Product]) -> None:
        try:
            task.product = result()
            if self._folder and task.about:
                self._folder.store(task.about, task.product.text)
            self._succeed(task, "written", task.product.warnings)
        except Exception as error:
            self._fail(task, error)

    def _succeed(self, task: Task, status: analyze.Status, warnings: tuple[Notice, ...]) -> None:
        out_file = None
        if self._folder and task.about:
            self._folder.list_in_index(task.about)
            out_file = self._folder.file_of(task.about.chk_hash)
        task.outcome = Outcome(task.path, status, out_file, warnings)

    def _fail(self, task: Task, error: Exception) -> None:
        cause = as_map_error(error)
        # A new error, because the traceback of the old one would keep the whole map alive.
        task.outcome = Outcome(task.path, "failed", error=MapError(cause.code, cause.message))


def _refuse_to_replace(input_path: str, out_file: Path) -> None:
    with suppress(OSError):
        if out_file.samefile(input_path):
            raise MapError("unwritable", f"its analysis would overwrite it at {out_file}; rename it")


def _result(future: Future[Product]) -> Product:
    with _blaming_the_executor():
        return future.result()


@contextmanager
def _blaming_the_executor() -> Iterator[None]:
    """Each kind of executor has exceptions of its own for a lost worker or a lost connection."""
    try:
        yield
    except MapError:
        raise
    except Exception as error:
        if os.environ.get("MAPKIT_TRACEBACK"):
            raise
        cause = textwrap.shorten(f"{type(error).__name__} {error}", 120, placeholder=" ...")
        message = (
            f"its worker was killed or could not run it, perhaps for lack of memory ({cause}); run it again"
        )
        raise MapError("worker_died", message) from None
