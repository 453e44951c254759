"""Analysing a whole map pack into a folder that a bot can read.

Start with `analyze` below. `schedule` hands the maps to an executor and collects the results, `folder` keeps
the files and their index, `requests` plans named walls and layouts, and `workers` has the executors that the
command line uses.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial

from mapkit import arguments
from mapkit.batch.folder import OutFolder
from mapkit.batch.requests import Named, make_requests
from mapkit.batch.schedule import Job, Outcome, Source, Task, run_jobs
from mapkit.batch.workers import WorkerPool, dask_executor
from mapkit.errors import MapError
from mapkit.report import analyze as documents

__all__ = [
    "Job",
    "OutFolder",
    "Outcome",
    "Source",
    "Task",
    "WorkerPool",
    "analyze",
    "dask_executor",
    "make_requests",
    "run_jobs",
]


class _NotAList(MapError, TypeError):
    """Callers may catch either."""


def analyze(
    maps: Iterable[str | os.PathLike[str]],
    out_dir: str | os.PathLike[str],
    *,
    parts: Iterable[str] = documents.DEFAULT_PARTS,
    tilesets: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[Outcome], object] | None = None,
    walls: Named | None = None,
    layouts: Named | None = None,
) -> list[Outcome]:
    """Write `<chk_hash>.json` for each map file, and `index.json`. What is up to date is skipped.

    Without an `executor` the work is done in this process. Its workers need mapkit but no shared disk, since
    all reading and writing happens here. `jobs` is how many maps it can take at once; the default is the
    number of cores here. A map that fails does not raise: see its `Outcome`, which `progress` is also given.

    `walls` and `layouts` do what `--config` does. Each maps names to the arguments of the `Map` method of the
    same name, as in `walls={"ffe": {"race": "protoss", "defenses": 2}}`.
    """
    from mapkit.map import load

    if isinstance(maps, str | bytes) or not isinstance(maps, Iterable):
        raise _NotAList("bad_argument", "maps must be a list of paths, not one path")
    at_once = arguments.whole(jobs or os.cpu_count() or 1, "jobs")
    if at_once < 1:
        arguments.refuse("jobs", "1 or more", jobs)
    if executor is not None and not hasattr(executor, "submit"):
        arguments.refuse("executor", "a concurrent.futures.Executor", executor)
    if progress is not None and not callable(progress):
        arguments.refuse("progress", "a function", progress)
    named = make_requests(walls, layouts)
    wanted = [*arguments.each(parts, lambda part, _: str(part), "parts"), *(each.part for each in named)]
    job = Job(documents.with_needed_parts(wanted), named=named)

    def source(path: str | os.PathLike[str]) -> Source:
        arguments.path(path, "each of maps")
        return Source(os.fspath(path), partial(load, path, tilesets=tilesets))

    outcomes = []
    with OutFolder(arguments.path(out_dir, "out_dir"), job) as folder:
        for outcome, _ in run_jobs(map(source, maps), job, folder, executor, at_once):
            outcomes.append(outcome)
            if progress:
                progress(outcome)
    return outcomes
