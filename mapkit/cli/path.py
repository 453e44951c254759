"""`mapkit path`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import POINT, UNIT, Output, Point, one_map, output_options
from mapkit.cli.runner import Answer, pictures, run

if TYPE_CHECKING:
    from mapkit.game import UnitType
    from mapkit.map import Map


# A negative point looks like an option; let it through, to be told that it is off the map.
@click.command(context_settings={"ignore_unknown_options": True})
@one_map
@click.argument("start", metavar="X,Y", type=POINT)
@click.argument("end", metavar="X,Y", type=POINT)
@click.option("--unit", type=UNIT, default="scv", show_default=True, help="Whose box has to fit.")
@click.option("--cleared", is_flag=True, help="Treat all that can be mined out or destroyed as gone.")
@output_options
def path(inputs: Inputs, start: Point, end: Point, unit: UnitType, cleared: bool, output: Output) -> None:
    """Find a unit's shortest route between two pixels.

    Each point snaps to the nearest place where the unit can stand. If there is no route, the answer names
    the fewest neutrals whose removal opens one.

    \b
    mapkit path arena.scx 320,240 3800,3760 --unit dragoon
    """
    if unit.is_building:
        raise click.BadParameter(f"{unit.name} does not walk; try zergling or dragoon", param_hint="--unit")
    from mapkit.report.path import report

    def answer(game_map: Map) -> Answer:
        route = game_map.path(start, end, unit, cleared=cleared)
        return Answer(report(route), lambda: pictures().draw_path(game_map, route))

    run(inputs, output, answer)
