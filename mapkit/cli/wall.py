"""`mapkit wall`."""

from __future__ import annotations

from typing import Any

import click

from mapkit import planning
from mapkit.cli.inputs import Inputs
from mapkit.cli.options import (
    BUILDINGS,
    POINT,
    RACE,
    UNIT,
    UNITS,
    Output,
    art_output_options,
    as_usage_error,
    avoid_option,
    cleared_option,
    map_inputs,
    race_option,
    start_option,
)
from mapkit.cli.runner import run
from mapkit.game import MOST_SLACK_PX, USUAL_SLACK_PX, Building, Race, Tile


def _checked(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    """Refuse a wrong `--at` or `--base` before any map is read."""
    with as_usage_error(click.BadParameter):
        if value is not None:
            planning.walls.wall_request("terran", **{str(param.name): value})
    return value


def _kept(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[Building, ...]:
    kept = []
    for value in values:
        name, at, tile = str(value).partition("@")
        if not at:
            raise click.BadParameter(f"{value!r} is not a type and its top-left tile, such as barracks@21,29")
        kept.append(Building(UNIT.convert(name.strip(), param, ctx), Tile(*POINT.convert(tile, param, ctx))))
    return tuple(kept)


at_option = click.option(
    "--at",
    callback=_checked,
    metavar="main|front|CHOKE[,CHOKE]",
    help="What to close; natural means front, and `mapkit chokes` has the ids.  [default: by match-up]",
)
slack_option = click.option(
    "--slack",
    type=click.IntRange(0, MOST_SLACK_PX),
    default=USUAL_SLACK_PX,
    show_default=True,
    metavar="PX",
    help="How far off their pixels all plugs may stand.",
)
vs_option = click.option(
    "--vs", type=RACE, help="The enemy's race, which sets the other defaults as players do."
)


@click.command()
@map_inputs
@race_option
@vs_option
@at_option
@click.option(
    "--base",
    callback=_checked,
    metavar="ID|X,Y|all",
    help="Close every exit of this base instead; all means those that are no main, natural or island.",
)
@start_option
@click.option(
    "--style",
    type=click.Choice(["opening", "tight"], case_sensitive=False),
    help="opening takes another plug before a later building; tight, the reverse.  [default: by match-up]",
)
@click.option("--against", type=UNITS, help="The units to keep out.  [default: by match-up]")
@click.option("--buildings", type=BUILDINGS, help="The pool to draw on, such as barracks,depot,depot.")
@click.option("--plug", type=UNIT, help="The unit that stands in an opening.  [default: by match-up]")
@click.option(
    "--max-plugs",
    type=click.IntRange(min=0),
    default=3,
    show_default=True,
    metavar="N",
    help="How many units may stand in the opening.",
)
@slack_option
@click.option(
    "--within", type=click.IntRange(min=0), metavar="TILES", help="Place nothing further from the choke."
)
@click.option(
    "--keep",
    multiple=True,
    callback=_kept,
    metavar="TYPE@X,Y",
    help="A building that stands already, by its top-left tile. Repeatable.",
)
@click.option(
    "--spawn",
    type=click.Choice(["inside", "any"], case_sensitive=False),
    help="inside demands that trained units appear inside; any only prefers it.  [default: any]",
)
@click.option(
    "--defenses",
    type=click.IntRange(min=0),
    metavar="N",
    help="Add cannons, sunkens or bunkers.  [default: 0, but a bunker at a front against protoss]",
)
@click.option(
    "--alternatives", type=click.IntRange(min=0), default=0, metavar="N", help="Also give different walls."
)
@avoid_option
@cleared_option
@art_output_options
def wall(inputs: Inputs, output: Output, race: Race, **request: Any) -> None:
    """Plan a wall for each start, and prove it tight.

    MAPS are maps, scenarios, replays, folders of them, or - for standard input. Finding that there is no
    wall is an answer too: the status is "none", with a reason, and the exit code 0.

    \b
    mapkit wall arena.scx --race terran --png wall.png
    mapkit wall arena.scx --race protoss --vs zerg --defenses 2 --table
    mapkit wall arena.scx --race zerg --base all --png walls/
    mapkit wall arena.scx --race terran --keep barracks@21,29
    """
    with as_usage_error():
        planning.walls.wall_request(race, **request)
    run(inputs, output, lambda game_map: game_map.answer(game_map.walls(race, **request)))
