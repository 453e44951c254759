"""`mapkit threat`."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

import click

import mapkit
from mapkit.cli.inputs import Inputs, json_input
from mapkit.cli.options import ANY_PATH, POINT, UNIT, ListType, Output, one_map, output_options
from mapkit.cli.runner import run
from mapkit.game import UnitType
from mapkit.report import Answer

_MOST_LEVELS = 32


def _amount(text: str) -> float:
    """Not click.FloatRange, which lets "nan" and "inf" through."""
    with suppress(ValueError):
        if 0 <= (amount := float(text)) < math.inf:
            return amount
    raise click.BadParameter(f"{text!r} is not a number from 0 up")


def _levels(text: str) -> tuple[float, ...]:
    if len(words := text.replace(",", " ").split()) > _MOST_LEVELS:
        raise click.BadParameter(f"name at most {_MOST_LEVELS} levels")
    return tuple(map(_amount, words))


@click.command(context_settings={"show_default": True})
@one_map
@click.argument("file", type=ANY_PATH)
@click.option("--unit", type=UNIT, help="The unit under threat.  [default: marine]")
@click.option("--air", is_flag=True, help="Short for --unit mutalisk.")
@click.option(
    "--seconds", type=_amount, metavar="S", default="0", help="Let each enemy close in this long first."
)
@click.option("--levels", type=ListType("A,B", _levels), default="0", help="The contours' damage per second.")
@click.option("--from", "start", type=POINT, help="A pixel to find the nearest safe spot from.")
@click.option("--to", "end", type=POINT, help="A pixel to find a route to, starting at --from.")
@click.option(
    "--caution", type=_amount, metavar="PX", default="32", help="The detour that one hit point is worth."
)
@output_options
def threat(
    inputs: Inputs, file: str, unit: UnitType | None, air: bool, seconds: float, output: Output, **asked: Any
) -> None:
    """Map the damage that enemy units can do.

    FILE, or - for standard input, lists them with their centres in pixels:

    \b
    {"units": [{"type": "sieged_tank", "px": [1800, 2000]},
               {"type": "dragoon", "px": [1900, 2100], "range_upgrade": true}]}

    \b
    mapkit threat arena.scx enemies.json --from 300,400 --to 3000,3600 --png heat.png
    """
    if asked["end"] and not asked["start"]:
        raise click.UsageError("--to needs --from")
    if air and unit and not unit.flies:
        raise click.UsageError(f"--air contradicts --unit, since {unit.name} does not fly")
    if asked["start"] and unit and unit.is_building:
        raise click.UsageError(f"--from needs a --unit that moves, which {unit.name} does not")

    def answer(m: mapkit.Map) -> Answer:
        with json_input(file) as data:
            enemies = mapkit.formats.read_enemies(data, m.size_tiles)
        found = m.threat(enemies, unit=unit or ("mutalisk" if air else "marine"), seconds=seconds)
        return m.answer(found, **asked)

    run(inputs, output, answer)
