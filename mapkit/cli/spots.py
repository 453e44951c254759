"""`mapkit spots`."""

from __future__ import annotations

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import RACE, Output, map_inputs, output_options
from mapkit.cli.runner import run
from mapkit.game import Race


@click.command()
@map_inputs
@click.option(
    "--race",
    type=RACE,
    help="Draw this race's building slots in each main, instead of the whole map.",
)
@output_options
def spots(inputs: Inputs, output: Output, race: Race | None) -> None:
    """Find the places that bots otherwise type in by hand.

    These are mineral lines, defence sites, choke blocks, scouting orders, proxy sites, overlord spots and
    building slots. MAPS are maps, scenarios, replays, folders of them, or - for standard input.

    \b
    mapkit spots arena.scx --table --png spots.png
    mapkit spots arena.scx --race protoss --png slots.png
    """
    run(inputs, output, lambda game_map: game_map.answer("spots", race=race))
