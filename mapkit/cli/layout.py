"""`mapkit layout`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import BUILDINGS, Output, Point, map_inputs, output_options, race_option, start_option
from mapkit.cli.runner import run
from mapkit.errors import MapError
from mapkit.report import answer_for

if TYPE_CHECKING:
    from mapkit.game import Race, UnitType


@click.command()
@map_inputs
@race_option
@start_option
@click.option(
    "--buildings", type=BUILDINGS, help="What to build, such as gateway:8,forge.  [default: a late-game base]"
)
@output_options
def layout(
    inputs: Inputs, output: Output, race: Race, start: Point | None, buildings: tuple[UnitType, ...] | None
) -> None:
    """Plan a whole main in build order, round its wall.

    MAPS are maps, scenarios, replays, folders of them, or - for standard input. The wall, prerequisites,
    pylons and creep colonies are added to --buildings. What does not fit is listed under "unplaced".

    \b
    mapkit layout arena.scx --race terran --png base.png
    mapkit layout arena.scx --race protoss --buildings gateway:8,forge --table
    """
    from mapkit.planning.layout import check_buildings

    try:
        check_buildings(race, buildings or ())
    except MapError as error:
        raise click.UsageError(error.message) from None

    run(inputs, output, lambda m: answer_for(m, m.layouts(race, start=start, buildings=buildings)))
