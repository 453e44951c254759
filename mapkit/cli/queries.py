"""The commands that ask a map one question."""

from typing import Any

import click

from mapkit import planning
from mapkit.cli.inputs import Inputs
from mapkit.cli.options import (
    BUILDINGS,
    POINT,
    RACE,
    UNIT,
    Output,
    Point,
    art_output_options,
    as_usage_error,
    avoid_option,
    cleared_option,
    map_inputs,
    one_map,
    output_options,
    race_option,
    start_option,
)
from mapkit.cli.runner import run
from mapkit.cli.wall import at_option, slack_option, vs_option
from mapkit.game import Race, UnitType


@click.command()
@map_inputs
@output_options
def info(inputs: Inputs, output: Output) -> None:
    """Print a map's name, hashes, starts and neutrals.

    MAPS are maps, replays, snapshots, folders of them, or - for standard input. Needs no tile tables.

    \b
    mapkit info maps/ | jq -r '.map | .hash + " " + .name'
    """
    run(inputs, output, lambda game_map: game_map.answer("info"))


@click.command()
@map_inputs
@avoid_option
@cleared_option
@output_options
def bases(inputs: Inputs, avoid: tuple[Point, ...], cleared: bool, output: Output) -> None:
    """Find the bases, naturals and distances.

    MAPS are maps, replays, snapshots, folders of them, or - for standard input.

    \b
    mapkit bases arena.scx | jq -c '.bases[].tile'
    """
    run(inputs, output, lambda m: (m.cleared if cleared else m).answer("bases", avoid=avoid))


@click.command()
@map_inputs
@cleared_option
@output_options
def chokes(inputs: Inputs, cleared: bool, output: Output) -> None:
    """Find the areas, chokes and ramps.

    MAPS are maps, replays, snapshots, folders of them, or - for standard input.

    \b
    mapkit chokes arena.scx | jq '.chokes[].width_px'
    """
    run(inputs, output, lambda m: (m.cleared if cleared else m).answer("chokes"))


# A negative point looks like an option. It is let through, so that the error says that it is off the map.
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
    run(inputs, output, lambda m: m.answer(m.path(start, end, unit, cleared=cleared)))


@click.command()
@map_inputs
@output_options
def features(inputs: Inputs, output: Output) -> None:
    """Find special features, symmetry and balance.

    Features are islands, back doors, narrow entrances, ledges over naturals and the like. MAPS are maps,
    scenarios, replays, folders of them, or - for standard input.

    \b
    mapkit features arena.scx | jq -c '.features[] | [.kind, .px]'
    """
    run(inputs, output, lambda m: m.answer("features"))


@click.command()
@map_inputs
@click.option("--race", type=RACE, help="Draw this race's building slots in each main, not the whole map.")
@slack_option
@output_options
def spots(inputs: Inputs, output: Output, race: Race | None, slack: int) -> None:
    """Find the places that bots otherwise type in by hand.

    These are mineral lines, defence sites, choke blocks, scouting orders, proxy sites, overlord spots and
    building slots. MAPS are maps, scenarios, replays, folders of them, or - for standard input.

    \b
    mapkit spots arena.scx --table --png spots.png
    mapkit spots arena.scx --race protoss --png slots.png
    """
    run(inputs, output, lambda game_map: game_map.answer("spots", race=race, slack=slack))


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
