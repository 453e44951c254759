"""`mapkit wall`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.options import (
    BUILDINGS,
    UNIT,
    Output,
    avoid_option,
    map_inputs,
    output_options,
    race_option,
    start_option,
)
from mapkit.cli.runner import Answer, run
from mapkit.errors import MapError
from mapkit.report import answer_for

if TYPE_CHECKING:
    from mapkit.game import Race
    from mapkit.map import Map

_WRONG_ON_ANY_MAP = ("not_a_ground_unit", "out_of_range", "wrong_building")


def _place(ctx: click.Context, param: click.Parameter, value: str | None) -> str | int | None:
    if value is None:
        return None
    word = value.strip().lower()
    if word.isdecimal() and len(word) < 10:
        return int(word)
    if word not in ("main", "front", "natural"):
        raise click.BadParameter(f"{value!r} is not main, front, natural or an id from `mapkit chokes`")
    return "front" if word == "natural" else word


@click.command()
@map_inputs
@race_option
@click.option(
    "--at",
    callback=_place,
    metavar="main|front|CHOKE_ID",
    help="What to close; natural means front.  [default: main for terran, else front]",
)
@start_option
@click.option("--against", type=UNIT, help="The unit to keep out.  [default: zealot for zerg, else zergling]")
@click.option("--buildings", type=BUILDINGS, help="The pool to draw on, such as barracks,depot,depot.")
@click.option(
    "--max-plugs",
    type=click.IntRange(min=0),
    default=3,
    show_default=True,
    metavar="N",
    help="How many units may stand in the opening.",
)
@click.option(
    "--defenses", type=click.IntRange(min=0), default=0, metavar="N", help="Add cannons, sunkens or bunkers."
)
@click.option(
    "--alternatives", type=click.IntRange(min=0), default=0, metavar="N", help="Also give different walls."
)
@avoid_option
@output_options
def wall(inputs: Inputs, output: Output, race: Race, **request: Any) -> None:
    """Plan a wall for each start, and prove it tight.

    MAPS are maps, scenarios, replays, folders of them, or - for standard input. Finding that there is no
    wall is an answer too: the status is "none", with a reason, and the exit code 0.

    \b
    mapkit wall arena.scx --race terran --png wall.png
    mapkit wall arena.scx --race protoss --defenses 2 --table
    """

    def answer(game_map: Map) -> Answer:
        try:
            walls = game_map.walls(race, **request)
        except MapError as error:
            if error.code in _WRONG_ON_ANY_MAP:
                raise click.UsageError(error.message) from None
            raise
        return answer_for(game_map, walls)

    run(inputs, output, answer)
