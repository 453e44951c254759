"""Analysing a whole map pack into a folder that a bot can read.

Start with `analyze` below. A `job` is the work on one map, and `named` plans its named walls and layouts.
`schedule` hands the maps to the workers and collects the results. `folder` keeps the files, each with its
`checksum`, and their index.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any

import mapkit
from mapkit import arguments
from mapkit.batch.checksum import with_checksum
from mapkit.batch.folder import OutFolder
from mapkit.batch.job import Job
from mapkit.batch.named import Named, make_named
from mapkit.batch.schedule import Outcome, Source, Task, run_jobs
from mapkit.report import analyze as documents


def analyze(
    maps: Iterable[str | os.PathLike[str]],
    out_dir: str | os.PathLike[str],
    *,
    parts: Iterable[str] = documents.DEFAULT_PARTS,
    tilesets: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[Outcome], object] | None = None,
    walls: Mapping[str, Mapping[str, Any]] | None = None,
    layouts: Mapping[str, Mapping[str, Any]] | None = None,
    afresh: bool = False,
) -> list[Outcome]:
    """Write `<chk_hash>.json` for each map file, and `index.json`. What is up to date is skipped.

    Without an `executor` the work is done in this process. Its workers need mapkit but no shared disk, since
    all reading and writing happens here. `jobs` is how many maps it can take at once; the default is the
    number of cores here. A map that fails does not raise: see its `Outcome`, which `progress` is also given.

    `walls` and `layouts` do what `--config` does. Each maps names to the arguments of the `Map` method of the
    same name, as in `walls={"ffe": {"race": "protoss", "defenses": 2}}`.

    A file keeps the parts and names that earlier runs gave it, unless `afresh` is set.
    """
    if isinstance(maps, str | bytes) or not isinstance(maps, Iterable):
        arguments.refuse("maps", "a list of paths", maps)
    at_once = arguments.whole(jobs or os.cpu_count() or 1, "jobs")
    if at_once < 1:
        arguments.refuse("jobs", "1 or more", jobs)
    if executor is not None and not hasattr(executor, "submit"):
        arguments.refuse("executor", "a concurrent.futures.Executor", executor)
    if progress is not None and not callable(progress):
        arguments.refuse("progress", "a function", progress)
    named = make_named(walls, layouts)
    job = Job().adding([*arguments.each(parts, lambda part, _: str(part), "parts"), *named], named)

    def source(path: str | os.PathLike[str]) -> Source:
        arguments.path(path, "each of maps")
        return os.fspath(path), partial(mapkit.load, path, tilesets=tilesets)

    submit = executor.submit if executor else None
    outcomes = []
    with OutFolder(arguments.path(out_dir, "out_dir"), arguments.flag(afresh, "afresh")) as folder:
        for outcome, _ in run_jobs(map(source, maps), job, folder, submit, at_once):
            outcomes.append(outcome)
            if progress:
                progress(outcome)
    return outcomes
