"""`mapkit tilesets`: see, import or download the tile tables."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from mapkit.errors import Notice
from mapkit.version import __version__

_indent_option = click.option(
    "--indent",
    type=click.IntRange(0, 16),
    metavar="N",
    help="Pretty-print with N spaces; 0 gives one line.  [default: 2 on a terminal, else 0]",
)


@click.group()
def tilesets() -> None:
    """Get the tile tables, which say where units can walk and build.

    They are Blizzard's data and do not come with mapkit. Get them once:

    \b
    mapkit tilesets download
    """


@tilesets.command()
@click.option(
    "--tilesets", "explicit", type=click.Path(path_type=Path), help="Look here first, as map commands would."
)
@click.option("--map", "map_path", type=click.Path(path_type=Path), help="Also look in the folders above it.")
@_indent_option
def status(explicit: Path | None, map_path: Path | None, indent: int | None) -> None:
    """Print where each tileset's tables are found, as JSON.

    \b
    mapkit tilesets status | jq .complete
    """
    _report(indent, explicit=explicit, map_path=map_path)


@tilesets.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@_indent_option
def import_(path: Path, indent: int | None) -> None:
    """Copy the tables from PATH into mapkit's data folder.

    PATH is a StarCraft 1.16.1 folder, one of its .mpq files, or a folder of .cv5 and .vf4 files.

    \b
    mapkit tilesets import "C:\\Program Files (x86)\\StarCraft"
    """
    from mapkit.tilesets import store

    installed, warnings = store.import_tables(path)
    _report(indent, installed=installed, warnings=warnings)


@tilesets.command()
@click.option("--base-url", metavar="URL", help="A mirror to fetch from. The same checksums apply.")
@_indent_option
def download(base_url: str | None, indent: int | None) -> None:
    """Fetch a public copy of the tables (2.4 MB) into mapkit's data folder.

    They are Remastered's, which serve classic maps too. No other command uses the network.

    \b
    mapkit tilesets download
    """
    from mapkit.formats import TILESETS
    from mapkit.tilesets import download as public_copy

    base_url = public_copy.BASE_URL if base_url is None else base_url
    _say(f"{public_copy.OWNERSHIP}\nFetching from {base_url}")
    public_copy.download_tables(base_url, _say)
    _report(indent, installed=TILESETS)


def _say(line: str) -> None:
    click.echo(line, err=True)


def _report(
    indent: int | None,
    *,
    explicit: Path | None = None,
    map_path: Path | None = None,
    installed: Sequence[str] = (),
    warnings: Sequence[Notice] = (),
) -> None:
    """All three commands end by printing what map commands will now find."""
    from mapkit.tilesets import data_folder, table_status

    if installed:
        _say(f"Installed {len(installed)} tileset(s) in {data_folder()}")
    statuses, more_warnings = table_status(explicit=explicit, map_path=map_path)
    warnings = [*warnings, *more_warnings]
    for warning in warnings:
        _say(f"warning: {warning.message}")
    document = {
        "format": 1,
        "mapkit": __version__,
        "warnings": [asdict(warning) for warning in warnings],
        "data_folder": str(data_folder()),
        "installed": list(installed),
        "complete": all(entry.origin for entry in statuses),
        "tilesets": [asdict(entry) for entry in statuses],
    }
    if indent is None and sys.stdout.isatty():
        indent = 2
    click.echo(json.dumps(document, indent=indent or None))
