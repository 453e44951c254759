"""`mapkit replay`."""

from __future__ import annotations

import re
from dataclasses import replace

import click

import mapkit
from mapkit import report
from mapkit.cli.inputs import Inputs
from mapkit.cli.options import Output, art_output_options, cleared_option, map_inputs
from mapkit.cli.runner import run
from mapkit.report import Answer

_MAPS_ONLY = (".scx", ".scm", ".chk", ".snapshot.json")


def _seconds(ctx: click.Context, param: click.Parameter, value: str) -> int:
    match = re.fullmatch(r"(?:(\d{1,2}):(?=[0-5]\d:))?(\d{1,4}):([0-5]\d)", value.strip())
    if not match:
        raise click.BadParameter(f"{value!r} is not minutes and seconds, such as 4:30")
    hours, minutes, seconds = (int(part or 0) for part in match.groups())
    return 3600 * hours + 60 * minutes + seconds


@click.command()
@map_inputs
@click.option(
    "--until",
    default="5:00",
    show_default=True,
    callback=_seconds,
    metavar="M:SS",
    help="The moment of the game to report.",
)
@cleared_option
@art_output_options
def replay(inputs: Inputs, until: int, cleared: bool, output: Output) -> None:
    """List what each player built, and judge their walls.

    MAPS are replays, folders of them, or - for standard input. A replay holds orders and not their outcomes,
    so a building that was cancelled or destroyed may still be listed. --table and --png show mapkit's own
    wall beside each player's.

    \b
    mapkit replay game.rep --until 4:30 --png walls.png
    """

    def answer(loaded: mapkit.Map) -> Answer:
        game_map = loaded.cleared if cleared else loaded
        game = report.replay.required(game_map.replay)
        compares = output.table or output.png is not None
        found = report.replay.report(game, until, game_map.walls if compares else None)
        return Answer(
            found,
            lambda: report.pictures.draw_replay(game_map.facts, found.until_frame, found.compared()),
            game_map.warnings + game.warnings,
        )

    run(_without_maps_from_folders(inputs), output, answer)


def _without_maps_from_folders(inputs: Inputs) -> Inputs:
    """The game keeps its replays among its maps. A map that was named by itself still gets its error."""
    named = click.get_current_context().params["maps"]
    files = tuple(f for f in inputs.files if f.path in named or not f.path.lower().endswith(_MAPS_ONLY))
    return replace(inputs, files=files or inputs.files)
