"""`mapkit layout`."""

from typing import Any

import click

from mapkit import planning
from mapkit.cli.inputs import Inputs
from mapkit.cli.options import (
    BUILDINGS,
    Output,
    art_output_options,
    as_usage_error,
    cleared_option,
    map_inputs,
    race_option,
    start_option,
)
from mapkit.cli.runner import run
from mapkit.cli.wall import at_option, vs_option
from mapkit.game import Race


@click.command()
@map_inputs
@race_option
@vs_option
@at_option
@start_option
@click.option(
    "--buildings", type=BUILDINGS, help="What to build, such as gateway:8,forge.  [default: a late-game base]"
)
@click.option(
    "--wall/--no-wall", default=True, help="Plan the base round a wall, or without one.  [default: wall]"
)
@cleared_option
@art_output_options
def layout(inputs: Inputs, output: Output, race: Race, **options: Any) -> None:
    """Plan a whole main in build order, round its wall.

    MAPS are maps, scenarios, replays, folders of them, or - for standard input. The wall, prerequisites,
    pylons and creep colonies are added to --buildings. What does not fit is listed under "unplaced".

    \b
    mapkit layout arena.scx --race terran --png base.png
    mapkit layout arena.scx --race terran --vs zerg
    mapkit layout arena.scx --race protoss --buildings gateway:8,forge --table
    """
    with as_usage_error():
        planning.layout.check_buildings(race, options["buildings"] or ())
    if not options["wall"] and (options["at"] is not None or options["vs"]):
        raise click.UsageError("--at and --vs choose the wall, so they do not go with --no-wall")
    run(inputs, output, lambda m: m.answer(m.layouts(race, **options)))
