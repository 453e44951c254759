"""Offering the download to somebody at a terminal whose command lacks tile tables or art."""

import os
import sys
from contextlib import suppress

import click

from mapkit.cli.inputs import Inputs
from mapkit.cli.outputs import is_terminal, say
from mapkit.errors import MapError
from mapkit.files import atomic_write


def offer_download(inputs: Inputs) -> None:
    """A "no" to the art is remembered, since pictures can do without it. A "no" to the tables is not."""
    if not (is_terminal(sys.stdin) and is_terminal(sys.stderr)):
        return
    from mapkit.tilesets import data_folder, download

    ctx = click.get_current_context()
    declined = data_folder().with_name("art-declined")
    draws = ctx.info_name in ("guide", "view") or (ctx.params.get("png") and "schematic" in ctx.params)
    wants_art = bool(
        ctx.params.get("art") or (draws and not ctx.params.get("schematic") and not declined.exists())
    )
    # A pipe can be read only once, and the command needs it.
    file = next((file for file in inputs.files if os.path.isfile(file.path)), None)  # noqa: PTH113
    try:
        game_map = inputs.load(file) if file else None
    except MapError:
        return  # The command reports it.
    if game_map is None or game_map.facts.art is None or not game_map.facts.art.needs_download(wants_art):
        return
    lacking = ["tile tables (2.4 MB)"] * (not game_map.has_terrain) + ["art (about 35 MB)"] * wants_art
    question = f"mapkit needs Blizzard's {' and '.join(lacking)} for this map. Download a public copy?"
    if click.confirm(question, default=True, err=True):
        try:
            for warning in download.download(wants_art, None, say):
                say(f"warning: {warning.message}")
        except MapError as error:
            say(f"warning: {error.message}")
    elif wants_art and game_map.has_terrain:
        with suppress(MapError), atomic_write(declined):
            say("mapkit will not ask again; `mapkit tilesets download --art` gets the art")
