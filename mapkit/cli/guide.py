"""`mapkit guide`."""

from __future__ import annotations

import os
from concurrent.futures import Future, as_completed
from dataclasses import replace
from itertools import product
from pathlib import Path

import click

from mapkit.cli.inputs import STDIN, Inputs, at_home
from mapkit.cli.options import ANY_PATH, RACE, map_inputs, schematic_option
from mapkit.cli.outputs import say
from mapkit.cli.runner import say_error
from mapkit.errors import as_map_error
from mapkit.game import RACES, Race


@click.command()
@map_inputs
@click.option("--out-dir", type=ANY_PATH, required=True, metavar="DIR", help="Write the site here.")
@click.option("--race", type=RACE, help="Only this race's walls.")
@click.option("--vs", type=RACE, help="Only the walls against this race.")
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: all cores]"
)
@schematic_option
def guide(
    inputs: Inputs, out_dir: str, race: Race | None, vs: Race | None, jobs: int | None, schematic: bool
) -> None:
    """Write a wall guide for players, to open in a browser.

    MAPS are maps, replays or folders of them. A second run redoes only what has changed.

    \b
    mapkit guide maps/ --out-dir guide
    mapkit guide arena.scx --race protoss --vs zerg --out-dir guide
    """
    from mapkit.batch import WorkerPool
    from mapkit.guide import Page, Site, make_page, page_key

    matchups = list(product([race] if race else RACES, [vs] if vs else RACES))
    inputs, site = replace(inputs, schematic=schematic), Site(Path(at_home(out_dir)))
    tasks: dict[Future[Page], tuple[str, Path, str]] = {}
    seen, failures, art_problem = set(), 0, None
    with WorkerPool(min(jobs or os.cpu_count() or 1, len(inputs.files))) as pool:
        for file in inputs.files:
            try:
                game_map = inputs.load(file)
                if game_map.chk_hash in seen:  # Many replays have the same map.
                    continue
                seen.add(game_map.chk_hash)
                is_named = file.path != STDIN and not file.path.lower().endswith(".rep")
                folder = site.folder_for(Path(file.path).stem if is_named else game_map.name)
                if not site.is_current(folder, key := page_key(game_map, matchups)):
                    tasks[pool.submit(make_page, game_map, matchups)] = file.path, folder, key
            except Exception as error:
                failures += 1
                say_error(file.path, as_map_error(error))
        current, total = len(seen) - len(tasks), len(tasks)
        say(f"Planning the walls of {total} map(s); {current} up to date")
        for number, task in enumerate(as_completed(tasks), 1):
            path, folder, key = tasks.pop(task)
            try:
                site.write(folder, key, page := task.result())
                art_problem = art_problem or page.art_problem
                say(f"[{number}/{total}] {path}")
            except Exception as error:
                failures += 1
                say_error(path, as_map_error(error))
            site.write_index()
    site.write_index()
    if art_problem:
        say(f"note: drawn in coloured blocks: {art_problem}")
    if site.index.exists():
        say(f"Open {site.index} in a browser")
    if failures:
        raise click.exceptions.Exit(1)
