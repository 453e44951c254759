"""`mapkit analyze`."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import mapkit
from mapkit import report
from mapkit.cli.inputs import Inputs
from mapkit.cli.options import ANY_PATH, ListType, Output, cores, jobs_option, map_inputs, output_options
from mapkit.cli.outputs import Gallery, emit, is_terminal, say
from mapkit.cli.runner import say_error, show_warnings
from mapkit.processes import Submit, dask_workers, local_workers
from mapkit.report import analyze as documents
from mapkit.report import dumps

if TYPE_CHECKING:
    from mapkit.batch import Job, Outcome, Task


def _parts(text: str) -> tuple[documents.Part, ...]:
    groups = {"all": documents.PARTS, "default": documents.DEFAULT_PARTS}
    words = text.lower().replace(",", " ").split()
    return documents.ordered_parts(part for word in words for part in groups.get(word, [word]))


@click.command()
@map_inputs
@click.option("--out-dir", type=ANY_PATH, metavar="DIR", help="Write CHK_HASH.json files and an index here.")
@click.option(
    "--include",
    type=ListType("PARTS", _parts),
    default="default",
    help=f"Only these of {', '.join(documents.PARTS)}; or all, or default."
    f"  [default: {','.join(documents.DEFAULT_PARTS)}]",
)
@click.option("--exclude", type=ListType("PARTS", _parts), default="", help="Leave these parts out.")
@jobs_option
@click.option("--config", type=ANY_PATH, metavar="FILE", help="A TOML file of named walls and layouts.")
@click.option("--afresh", is_flag=True, help="Drop the parts and names that only earlier runs asked for.")
@click.option("--scheduler", metavar="ADDRESS", help="Do the work on the Dask cluster with this scheduler.")
@output_options
def analyze(
    inputs: Inputs,
    out_dir: str | None,
    include: tuple[documents.Part, ...],
    exclude: tuple[documents.Part, ...],
    jobs: int | None,
    config: str | None,
    afresh: bool,
    scheduler: str | None,
    output: Output,
) -> None:
    """Work out everything for a map pack.

    MAPS are maps, replays, snapshots, folders of them, or - for standard input. Walls are planned for each
    race at the main and the front, unless --config names others. With --out-dir, a second run skips what is
    up to date, repairs what is damaged, and keeps each file's parts and named walls.

    \b
    mapkit analyze maps/ --out-dir bwapi-data/AI/mapkit
    mapkit analyze arena.scx --include bases,layouts
    mapkit analyze maps/ --config bot.toml --out-dir data
    """
    from mapkit.cli.config import read_config  # It needs numpy.

    if out_dir is not None and output.table:
        raise click.UsageError("--table prints and --out-dir writes JSON; choose one")
    named = {} if config is None else read_config(config)
    # The default indent depends on whether output is a terminal, and stored files must not.
    indent = output.indent if out_dir is None else click.get_current_context().params["indent"] or 0
    job = mapkit.batch.Job(excluded=exclude, indent=indent, table=output.table, draw=output.png is not None)
    job = job.adding([*(include or documents.DEFAULT_PARTS), *named], named)
    if not job.parts:
        raise click.UsageError("--exclude leaves no part to work out")
    gallery = None if output.png is None else Gallery(output.png, inputs)
    sources = ((file.path, partial(inputs.load, file)) for file in inputs.files)
    # With --out-dir, the lines are only for a program that reads them.
    prints = out_dir is None or not (sys.stdout is None or is_terminal(sys.stdout))
    # The bar and the lines would garble each other on one terminal.
    has_bar = is_terminal(sys.stderr) and not (prints and is_terminal(sys.stdout))
    done: list[tuple[Outcome, Job]] = []
    with ExitStack() as stack:
        stack.callback(_summarize, done, job, len(inputs.files), out_dir)
        folder = stack.enter_context(mapkit.batch.OutFolder(Path(out_dir), afresh)) if out_dir else None
        submit, jobs = stack.enter_context(_workers(jobs, scheduler, len(inputs.files)))
        bar = stack.enter_context(
            click.progressbar(length=len(inputs.files), show_pos=True, file=sys.stderr, hidden=not has_bar)
        )
        for outcome, task in mapkit.batch.run_jobs(sources, job, folder, submit, jobs):
            done.append((outcome, task.job))
            if gallery and task.product and task.product.picture:
                gallery.add(outcome.path, task.product.picture)
            if prints and (line := _line(outcome, task, output)):
                emit(line)
            bar.update(1)
        if gallery:
            gallery.finish()
    if any(outcome.error for outcome, _ in done):
        raise click.exceptions.Exit(1)


@contextmanager
def _workers(jobs: int | None, scheduler: str | None, maps: int) -> Iterator[tuple[Submit | None, int]]:
    """Where to do the work, None being this process, and how many maps it takes at once."""
    if scheduler is not None:
        if not scheduler.strip():
            raise click.BadParameter("the address is empty", param_hint="--scheduler")
        with dask_workers(scheduler) as (submit, threads):
            if not threads:
                say(f"warning: the cluster at {scheduler} has no workers yet; waiting for one")
            yield submit, jobs or threads or cores()
    elif (size := min(jobs or cores(), maps)) > 1:
        with local_workers(size) as submit:
            yield submit, size
    else:
        yield None, 1


def _line(outcome: Outcome, task: Task, output: Output) -> str | None:
    if outcome.error:
        failure = report.header.failure(outcome.path, outcome.error)
        return None if output.table else dumps(failure, output.indent)
    if outcome.out_file and task.about:
        contents = documents.Contents(task.job.parts, task.job.build())
        receipt = documents.Receipt(outcome.status, str(outcome.out_file))
        return dumps(report.header.document(task.about, outcome.warnings, contents, receipt), output.indent)
    return task.product.text if task.product else None


def _summarize(done: Sequence[tuple[Outcome, Job]], asked: Job, total: int, out_dir: str | None) -> None:
    """Print the warnings and errors last, so that those of a long run do not scroll out of sight."""
    for outcome, _ in done:
        show_warnings(outcome.path, outcome.warnings)
    for outcome, _ in done:
        if outcome.error:
            say_error(outcome.path, outcome.error)
    if kept := {name for outcome, job in done if not outcome.error for name in job.names()} - asked.names():
        say(f"kept from earlier runs: {', '.join(sorted(kept))}; --afresh drops them")
    if out_dir is not None and done:
        counts = Counter(outcome.status.replace("_", " ") for outcome, _ in done)
        counts["not reached"] = total - len(done)
        say(f"{out_dir}: " + ", ".join(f"{count} {status}" for status, count in counts.items() if count))
