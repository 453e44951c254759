"""`mapkit terrain`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import mapkit
from mapkit import report
from mapkit.cli.inputs import Inputs
from mapkit.cli.options import ANY_PATH, Output, map_inputs, output_options
from mapkit.cli.outputs import Guard, Target, save_picture, say
from mapkit.cli.runner import run
from mapkit.errors import MapError
from mapkit.report import Answer

_LARGEST_SIZE = 512


def _size(value: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,3})(?:[x,](\d{1,3}))?", value.strip().lower())
    size = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not all(0 < side <= _LARGEST_SIZE for side in size):
        raise click.BadParameter(
            f"{value!r} is not a size of up to {_LARGEST_SIZE} tiles, such as 128 or 128x96"
        )
    return size


@click.command()
@map_inputs
@click.option("--art", type=ANY_PATH, help="Also write the whole map in the game's art, as a full-size PNG.")
@click.option("--npz", type=ANY_PATH, help="Also write named numpy arrays, for learning.")
@click.option(
    "--resolution",
    type=click.Choice(["tile", "walk"], case_sensitive=False),
    default="tile",
    help="Their cells: 32 px or 8 px.  [default: tile]",
)
@click.option("--scale", "scaled", is_flag=True, help="Scale their values to 0..1.")
@click.option("--size", type=_size, metavar="N|WxH", help="Pad them to this many tiles.")
@click.option(
    "--orientation",
    type=click.IntRange(0, 7),
    default=0,
    metavar="N",
    help="Turn them clockwise N times; 4 to 7 mirror first.",
)
@click.option("--all-orientations", is_flag=True, help="Stack all eight along a first axis.")
@output_options
def terrain(
    inputs: Inputs, art: str | None, npz: str | None, all_orientations: bool, output: Output, **shape: Any
) -> None:
    """Print the walkable, buildable and height grids.

    MAPS are maps, replays, snapshots, folders of them, or - for standard input. For several, --npz takes a
    folder, which gets a file per map, or with --size a .npz file, which gets them stacked as one batch.

    \b
    mapkit terrain arena.scx | jq -r '.buildable[]'
    mapkit terrain maps/ --npz batch.npz --size 128 --scale
    """
    size = shape["size"]
    _check_usage(npz, size, all_orientations)
    is_batch = npz is not None and size is not None and inputs.plural and npz.lower().endswith(".npz")
    hint = ", or --size to stack them in one file"
    target = None if npz is None or is_batch else Target("--npz", npz, ".npz", inputs, hint)
    if npz is not None and is_batch:
        Guard("--npz", inputs).check(Path(npz))
    art_target = None if art is None else Target("--art", art, ".png", inputs)
    batch: list[dict[str, Any]] = []

    def answer(game_map: mapkit.Map) -> Answer:
        if art_target:
            save_picture(report.pictures.draw_art(game_map.facts), art_target.path_for(game_map.file))
            if game_map.facts.art and (problem := game_map.facts.art.problem):
                say(f"warning: {problem}")
        if npz is not None:
            planes = _all_orientations(game_map, shape) if all_orientations else game_map.planes(**shape)
            if target:
                report.terrain.save_npz(target.path_for(game_map.file), planes)
            else:
                batch.append({"chk_hash": game_map.chk_hash, **planes})
        return game_map.answer("terrain")

    def finish() -> None:
        if npz is not None and batch:
            report.terrain.save_npz(npz, report.terrain.stacked(batch))

    run(inputs, output, answer, finish)


def _check_usage(npz: str | None, size: tuple[int, int] | None, all_orientations: bool) -> None:
    ctx = click.get_current_context()
    names = ("resolution", "scaled", "size", "orientation", "all_orientations")
    typed = [name for name in names if ctx.get_parameter_source(name) is not ParameterSource.DEFAULT]
    if typed and npz is None:
        flag = next(param.opts[0] for param in ctx.command.params if param.name == typed[0])
        raise click.UsageError(f"{flag} shapes the arrays, so it needs --npz")
    if all_orientations and "orientation" in typed:
        raise click.UsageError("give --orientation or --all-orientations, not both")
    if all_orientations and size and size[0] != size[1]:
        raise click.UsageError("--all-orientations needs a square --size")


def _all_orientations(game_map: mapkit.Map, shape: dict[str, Any]) -> dict[str, Any]:
    width, height = shape["size"] or game_map.size_tiles
    if width != height:
        message = f"the turns of a {width}x{height} map differ in shape; add --size {max(width, height)}"
        raise MapError("size_too_small", message)
    turns: list[dict[str, Any]] = [shape | {"orientation": turn} for turn in range(8)]
    return report.terrain.stacked([game_map.planes(**turn) for turn in turns])
