"""`mapkit view`."""

import threading
import webbrowser

import click

import mapkit
from mapkit.cli.inputs import STDIN, Inputs
from mapkit.cli.options import cleared_option, map_inputs
from mapkit.cli.outputs import emit, say
from mapkit.cli.runner import say_error
from mapkit.errors import MapError


@click.command()
@map_inputs
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on; 0 takes any that is free.  [default: 8642, or any if that is taken]",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@cleared_option
def view(inputs: Inputs, port: int | None, no_browser: bool, cleared: bool) -> None:
    """Look at a map and edit its walls in a browser.

    MAPS are maps, replays or folders of them. The page is served to this computer only, until Ctrl-C.

    \b
    mapkit view arena.scx
    """
    if any(file.path == STDIN for file in inputs.files):
        raise click.UsageError("this command needs a file, and cannot read standard input")
    for file in inputs.files:
        if file.error:
            say_error(file.path, file.error)
    maps = mapkit.view.OpenMaps(
        [file.path for file in inputs.files if not file.error], inputs.tilesets, cleared
    )
    if not maps.paths:
        raise click.exceptions.Exit(1)
    if len(maps.paths) == 1:
        # Among several files, a bad one shows its error on the page. A single bad file starts no server.
        try:
            with maps.using(0):
                pass
        except MapError as error:
            say_error(maps.paths[0], error)
            raise click.exceptions.Exit(1) from None

    def on_ready(address: str) -> None:
        emit(address)
        say("serving; Ctrl-C stops")
        if not no_browser:
            # A browser for the terminal does not return until it is closed, and needs the server meanwhile.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    mapkit.view.serve(maps, port, on_ready)
