"""Analysing a whole map pack into a folder that a bot can read."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from mapkit.batch.folder import OutFolder
from mapkit.batch.job import Job, Outcome
from mapkit.batch.schedule import Source, run_jobs
from mapkit.report.analyze import DEFAULT_PARTS, ordered_parts

__all__ = ["Outcome", "analyze"]


def analyze(
    maps: Iterable[str | os.PathLike[str]],
    out_dir: str | os.PathLike[str],
    *,
    parts: Iterable[str] = DEFAULT_PARTS,
    tilesets: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[Outcome], object] | None = None,
) -> list[Outcome]:
    """Write `<chk_hash>.json` for each map file, and `index.json`. What is up to date is skipped.

    Without an `executor` the work is done in this process. Its workers need mapkit but no shared disk, since
    all reading and writing happens here. `jobs` is how many maps it can take at once; the default is the
    number of cores here. A map that fails does not raise: see its `Outcome`, which `progress` is also given.
    """
    from mapkit.map import load

    if isinstance(maps, str | os.PathLike):
        raise TypeError("maps must be a list of paths, not one path")
    job = Job(ordered_parts(parts))
    sources = (Source(os.fspath(path), partial(load, path, tilesets=tilesets)) for path in maps)
    outcomes = []
    with OutFolder(Path(out_dir), job) as folder:
        for outcome, _ in run_jobs(sources, job, folder, executor, jobs or os.cpu_count() or 1):
            outcomes.append(outcome)
            if progress:
                progress(outcome)
    return outcomes
