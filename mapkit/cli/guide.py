"""`mapkit guide`."""

from collections.abc import Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path

import click

import mapkit
from mapkit.cli.inputs import STDIN, Inputs
from mapkit.cli.options import ANY_PATH, RACE, cores, jobs_option, map_inputs, schematic_option
from mapkit.cli.outputs import say
from mapkit.cli.runner import say_error
from mapkit.errors import as_map_error
from mapkit.game import RACES, Race
from mapkit.processes import local_workers


@click.command()
@map_inputs
@click.option("--out-dir", type=ANY_PATH, required=True, metavar="DIR", help="Write the site here.")
@click.option("--race", type=RACE, help="Only this race's walls.")
@click.option("--vs", type=RACE, help="Only the walls against this race.")
@jobs_option
@schematic_option
def guide(inputs: Inputs, out_dir: str, race: Race | None, vs: Race | None, jobs: int | None) -> None:
    """Write a wall guide for players, to open in a browser.

    MAPS are maps, replays or folders of them. A second run redoes only what has changed.

    \b
    mapkit guide maps/ --out-dir guide
    mapkit guide arena.scx --race protoss --vs zerg --out-dir guide
    """
    matchups = list(product([race] if race else RACES, [vs] if vs else RACES))
    site = mapkit.guide.Site(Path(out_dir))
    seen, to_do, failed, art_problem = set(), [], [], None

    @contextmanager
    def reporting(path: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            failed.append(path)
            say_error(path, as_map_error(error))

    for file in inputs.files:
        with reporting(file.path):
            game_map = inputs.load(file)
            if game_map.chk_hash not in seen:  # Many replays have the same map.
                seen.add(game_map.chk_hash)
                is_named = file.path != STDIN and not file.path.lower().endswith(".rep")
                title = Path(file.path).stem if is_named else game_map.name
                folder = site.folder_for(title, mapkit.guide.about_map(game_map))
                if not site.is_current(folder, key := mapkit.guide.page_key(game_map, matchups)):
                    to_do.append((game_map, file.path, folder, key))
    say(f"{len(to_do)} map(s) to do, {len(seen) - len(to_do)} up to date")
    with local_workers(max(min(jobs or cores(), len(to_do)), 1)) as submit:
        tasks = {
            submit(partial(mapkit.guide.make_page, matchups=matchups), each[0]): each[1:] for each in to_do
        }
        for number, task in enumerate(as_completed(tasks), 1):
            path, folder, key = tasks.pop(task)
            with reporting(path):
                site.write(folder, key, page := task.result())
                site.write_index()
                art_problem = art_problem or page.art_problem
                say(f"[{number}/{len(to_do)}] {path}")
    site.write_index()
    if art_problem:
        say(f"note: drawn in coloured blocks: {art_problem}")
    if site.index.exists():
        say(f"Open {site.index} in a browser")
    if failed:
        raise click.exceptions.Exit(1)
