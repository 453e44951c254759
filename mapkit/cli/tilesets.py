"""`mapkit tilesets`: see, import or download the tile tables and the art."""

from collections.abc import Sequence
from pathlib import Path

import click

import mapkit
from mapkit import report
from mapkit.cli.options import chosen_indent, indent_option
from mapkit.cli.outputs import emit, say
from mapkit.errors import Notice
from mapkit.version import __version__


@click.group()
def tilesets() -> None:
    """Get the tile tables, which say where units can walk and build, and the art.

    They are Blizzard's data and do not come with mapkit. Get them once:

    \b
    mapkit tilesets download --art
    """


@tilesets.command()
@click.option(
    "--tilesets", "explicit", type=click.Path(path_type=Path), help="Look here first, as map commands would."
)
@click.option("--map", "map_path", type=click.Path(path_type=Path), help="Also look in the folders above it.")
@indent_option
def status(explicit: Path | None, map_path: Path | None, indent: int | None) -> None:
    """Print where each tileset's tables and art are found, as JSON.

    \b
    mapkit tilesets status | jq .complete
    """
    _report(indent, explicit=explicit, map_path=map_path)


@tilesets.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@indent_option
def import_(path: Path, indent: int | None) -> None:
    """Copy the tables and art from PATH into mapkit's data folder.

    PATH is a StarCraft 1.16.1 folder, one of its .mpq files, or a folder of files unpacked from those.

    \b
    mapkit tilesets import "C:\\Program Files (x86)\\StarCraft"
    """
    _report(indent, *mapkit.tilesets.store.import_files(path))


@tilesets.command()
@click.option(
    "--art", is_flag=True, help="Fetch the art for pictures (about 35 MB), and tables that are missing."
)
@click.option("--base-url", metavar="URL", help="A mirror to fetch from. The same checksums apply.")
@indent_option
def download(art: bool, base_url: str | None, indent: int | None) -> None:
    """Fetch a public copy of the tables (2.4 MB) into mapkit's data folder.

    They are Remastered's, which serve classic maps too. Nothing else in mapkit uses the network.

    \b
    mapkit tilesets download --art
    """
    warnings = mapkit.tilesets.download.download(art, base_url, say)
    _report(indent, mapkit.formats.TILESETS, warnings)


def _report(
    indent: int | None, installed: Sequence[str] = (), warnings: Sequence[Notice] = (), **places: Path | None
) -> None:
    """All three commands end by printing what map commands will now find."""
    folder = str(mapkit.tilesets.data_folder())
    if installed:
        say(f"Installed {len(installed)} tileset(s) in {folder}")
    statuses, more_warnings = mapkit.tilesets.table_status(**places)
    warnings = [*warnings, *more_warnings]
    for warning in warnings:
        say(f"warning: {warning.message}")
    complete = all(entry.origin for entry in statuses), all(entry.art for entry in statuses)
    found = report.tilesets.Report(1, __version__, warnings, folder, list(installed), *complete, statuses)
    emit(report.dumps(report.encode.to_json(found), chosen_indent(indent)))
