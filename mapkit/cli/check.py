"""`mapkit check`."""

from __future__ import annotations

import click

import mapkit
from mapkit.cli.inputs import Inputs, json_input
from mapkit.cli.options import ANY_PATH, UNITS, Output, art_output_options, cleared_option, one_map
from mapkit.cli.runner import run
from mapkit.cli.wall import slack_option
from mapkit.game import UnitType
from mapkit.report import Answer


@click.command()
@one_map
@click.argument("file", type=ANY_PATH)
@click.option("--against", type=UNITS, help="Judge against these units, whatever FILE says.")
@slack_option
@cleared_option
@art_output_options
def check(
    inputs: Inputs, file: str, against: tuple[UnitType, ...] | None, cleared: bool, slack: int, output: Output
) -> None:
    """Judge any set of buildings as a wall.

    FILE, or - for standard input, is what `mapkit wall` printed, or is written like this:

    \b
    {"walls": [{"start_tile": [8, 10], "buildings": [
        {"type": "barracks", "tile": [24, 20]}]}]}

    \b
    mapkit check arena.scx plan.json --png leak.png
    """
    for unit in against or ():
        if unit.is_building or not unit.collides:
            raise click.BadParameter(f"{unit.name} is not a unit that walks", param_hint="--against")

    def answer(m: mapkit.Map) -> Answer:
        with json_input(file) as data:
            plans, warnings = mapkit.formats.read_wall_plans(data, m.chk_hash, m.size_tiles, m.start_tiles)
        walls = tuple(m.check(plan, against=against, cleared=cleared, slack=slack) for plan in plans)
        return m.answer(walls).with_warnings(warnings)

    run(inputs, output, answer)
