"""Where tile tables and art are looked for, in which order, and what a map of each tileset would get."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from mapkit.errors import MapError, Notice
from mapkit.formats import TILESETS, TileTables
from mapkit.tilesets.sources import Source

_IMPORT = "`mapkit tilesets import FOLDER` on StarCraft 1.16.1 (Remastered's storage cannot be read)"
HOW_TO_GET_TABLES = f"run `mapkit tilesets download`, or {_IMPORT}"
HOW_TO_GET_ART = f"run `mapkit tilesets download --art`, or {_IMPORT}"

Origin = Literal["option", "environment", "data_folder", "above_map", "install"]


def find_tables(tileset: str, *, explicit: Path | None, map_path: Path | None) -> TileTables | None:
    """The tables from the first place that has this tileset."""
    for _, source in places(explicit=explicit, map_path=map_path):
        if found := source.tables(tileset):
            return found[0]
    return None


def places(*, explicit: Path | None, map_path: Path | None) -> Iterator[tuple[Origin, Source]]:
    """Every place to look in, best first. Each is opened only when it is reached."""
    if explicit is not None:
        yield "option", named_source(explicit, "--tilesets")
    if variable := os.environ.get("MAPKIT_TILESETS"):
        yield "environment", named_source(Path(variable), "MAPKIT_TILESETS")
    yield "data_folder", Source.at(data_folder())
    # Not resolve(): a map pack that is linked into a game folder still lies below that folder.
    above = Path(os.path.abspath(map_path)).parents if map_path else ()  # noqa: PTH100
    yield from (("above_map", source) for source in map(Source.at, above) if source.archives)
    yield from (("install", source) for source in map(Source.at, install_folders()) if source.archives)


def named_source(path: Path, named_by: str) -> Source:
    """The tables or art at a path that the user named.

    A path without any is an error: to go on searching after a typo could answer from the wrong tables.
    """
    path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        raise MapError("tilesets_not_found", f"{named_by} names {path}, which does not exist")
    source = Source.at(path)
    if source.has_a_tileset():
        return source
    if source.is_remastered:
        cause = (
            "is StarCraft: Remastered, whose storage mapkit cannot read; run `mapkit tilesets download --art`"
            f' instead, and then `mapkit guide "{path}" --out-dir guide` finds the maps and replays there'
        )
    else:
        cause = (
            "has no tile tables: expected pairs such as jungle.cv5 and jungle.vf4, or StarCraft 1.16.1's "
            "StarDat.mpq; `mapkit tilesets download` needs neither"
        )
    raise MapError("tilesets_not_found", f"{named_by} names {path}, which {cause}")


def data_folder() -> Path:
    """Where imported and downloaded files are kept. MAPKIT_DATA_DIR moves it, on every system."""
    if variable := os.environ.get("MAPKIT_DATA_DIR"):
        return Path(os.path.expanduser(variable), "tilesets")  # noqa: PTH111
    from platformdirs import user_data_path

    return user_data_path("mapkit", appauthor=False) / "tilesets"


def install_folders() -> list[Path]:
    """Where StarCraft is usually installed, natively or under Wine."""
    if os.name == "nt":
        roots = [
            Path(os.environ[name]) for name in ("PROGRAMFILES(X86)", "PROGRAMFILES") if name in os.environ
        ]
        roots.append(Path(os.environ.get("SYSTEMDRIVE", "C:") + "\\"))
    else:
        drive = Path(os.environ.get("WINEPREFIX") or os.path.expanduser("~/.wine")) / "drive_c"  # noqa: PTH111
        roots = [drive / "Program Files (x86)", drive / "Program Files", drive, Path("/Applications")]
    return [root / name for root in roots for name in ("StarCraft", "Starcraft")]


@dataclass(frozen=True, slots=True)
class TilesetStatus:
    """Where one tileset's files are. None means not found."""

    tileset: str  #: Its name.
    origin: Origin | None = None  #: The kind of place that has its tables.
    path: str | None = None  #: That place.
    tile_tables: str | None = None  #: The tables' digest, as in a map's header.
    groups: int | None = None  #: How many tile groups they have.
    art: str | None = None  #: Where the terrain's art is.


def table_status(
    *, explicit: Path | None = None, map_path: Path | None = None
) -> tuple[list[TilesetStatus], list[Notice]]:
    """One entry per tileset, and a warning for whatever is missing or damaged."""
    searched = list(places(explicit=explicit, map_path=map_path))
    statuses, warnings = [], []
    for tileset in TILESETS:
        status = TilesetStatus(tileset)
        try:
            for origin, source in searched:
                if not status.origin and (found := source.tables(tileset)):
                    status = TilesetStatus(
                        tileset, origin, str(source.path), found[0].digest, len(found[0].flags)
                    )
            art = next((str(source.path) for _, source in searched if source.has_art(tileset)), None)
            status = replace(status, art=art)
        except MapError as error:
            warnings.append(Notice(error.code, error.message))
        statuses.append(status)
    if missing := [status.tileset for status in statuses if status.origin is None]:
        which = "" if len(missing) == len(TILESETS) else f" for {', '.join(missing)}"
        warnings.append(Notice("tilesets_not_found", f"no tile tables{which}; {HOW_TO_GET_TABLES}"))
    return statuses, warnings
