"""`mapkit replay`."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

import click

import mapkit
from mapkit import report
from mapkit.cli.inputs import Inputs
from mapkit.cli.options import Output, art_output_options, cleared_option, map_inputs
from mapkit.cli.outputs import emit
from mapkit.cli.runner import run
from mapkit.report import Answer

_MAPS_ONLY = (".scx", ".scm", ".chk", ".snapshot.json")
# An analysed map takes some tens of megabytes.
_MAPS_KEPT = 12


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
    callback=_seconds,
    metavar="M:SS",
    help="The moment to report. [default: 5:00, and for each review the moment its wall was complete]",
)
@click.option("--player", metavar="NAME", help="Only this player, and only the games that have them.")
@cleared_option
@art_output_options
def replay(inputs: Inputs, until: int, player: str | None, cleared: bool, output: Output) -> None:
    """Review each player's wall, and list what they built.

    MAPS are replays, folders of them, or - for standard input. --table gives a sentence for each player, and
    totals over several games. --png shows the wall, its plugs, the leak and the fix.

    \b
    mapkit replay replays/ --player Bisu --table
    """
    is_default = (
        click.get_current_context().get_parameter_source("until") is click.core.ParameterSource.DEFAULT
    )
    totals, names = report.replay.Totals(), Counter[str]()
    latest: dict[tuple[str, str | None], mapkit.Map] = {}

    def answer(loaded: mapkit.Map) -> Answer | None:
        # Games on one map share its analysis, and with that mapkit's own walls.
        key = loaded.chk_hash, loaded.tile_tables
        loaded.analysis = latest.pop(key, loaded).analysis
        latest[key] = loaded
        if len(latest) > _MAPS_KEPT:
            del latest[next(iter(latest))]
        game_map = loaded.cleared if cleared else loaded
        game = report.replay.required(game_map.replay)
        names.update(other.name for other in game.players(0, walls=False))
        found = report.replay.report(game, until, None if is_default else until, player)
        if player is not None and not found.players:
            return None
        totals.add(game_map.facts.header, found.players)
        return Answer(
            found,
            lambda: report.pictures.draw_replay(game_map.facts, game, found.players, game_map.check),
            game_map.warnings + game.warnings,
        )

    def finish() -> None:
        if player is not None and names and not totals.games:
            known = ", ".join(name for name, _ in names.most_common(8))
            raise click.ClickException(
                report.printable(f"no game has a player {player!r}; they have {known}")
            )
        if output.table and inputs.plural and totals.games:
            emit(totals.table())

    run(_without_maps_from_folders(inputs), output, answer, finish)


def _without_maps_from_folders(inputs: Inputs) -> Inputs:
    """The game keeps its replays among its maps. A map that was named by itself still gets its error."""
    named = click.get_current_context().params["maps"]
    files = tuple(f for f in inputs.files if f.path in named or not f.path.lower().endswith(_MAPS_ONLY))
    return replace(inputs, files=files or inputs.files)
