"""Stand-ins for the places where users keep tile tables."""

import json

from click.testing import CliRunner

from formats.crafted import table_files
from mapkit.cli.tilesets import tilesets
from mapkit.formats import TILESETS
from mapmaker import write_mpq

MADE_UP = {name.title(): data for tileset in TILESETS for name, data in table_files(tileset).items()}


def loose(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


def game(folder, files, archive="StarDat.mpq"):
    return loose(folder, {archive: write_mpq({f"tileset\\{name}": data for name, data in files.items()})})


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run(*arguments):
    """The JSON and the standard error of a `mapkit tilesets` command. A MapError is raised."""
    result = CliRunner().invoke(tilesets, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout), result.stderr
