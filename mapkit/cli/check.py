"""`mapkit check`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from mapkit.cli.inputs import Inputs, json_input
from mapkit.cli.options import ANY_PATH, UNIT, Output, one_map, output_options
from mapkit.cli.runner import Answer, pictures, run

if TYPE_CHECKING:
    from mapkit.game import UnitType
    from mapkit.map import Map


@click.command()
@one_map
@click.argument("file", type=ANY_PATH)
@click.option("--against", type=UNIT, help="Judge against this unit, whatever FILE says.")
@output_options
def check(inputs: Inputs, file: str, against: UnitType | None, output: Output) -> None:
    """Judge any set of buildings as a wall.

    FILE, or - for standard input, is what `mapkit wall` printed, or is written like this:

    \b
    {"walls": [{"start_tile": [8, 10], "buildings": [
        {"type": "barracks", "tile": [24, 20]}]}]}

    \b
    mapkit check arena.scx plan.json --png leak.png
    """
    from mapkit.formats import read_wall_plans
    from mapkit.report.wall import Report

    if against and (against.is_building or not against.collides):
        raise click.BadParameter(f"{against.name} is not a unit that walks", param_hint="--against")

    def answer(m: Map) -> Answer:
        with json_input(file) as data:
            plans, warnings = read_wall_plans(data, m.chk_hash, m.size_tiles, m.start_tiles)
        walls = tuple(m.check(replace(plan, against=against or plan.against)) for plan in plans)
        return Answer(Report(walls), lambda: pictures().draw_walls(m, walls), warnings)

    run(inputs, output, answer)
