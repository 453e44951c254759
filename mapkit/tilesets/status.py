"""Which tables a map of each tileset would get."""

from dataclasses import dataclass
from pathlib import Path

from mapkit.errors import MapError, Notice
from mapkit.formats import TILESETS
from mapkit.tilesets.search import HOW_TO_GET_TABLES, Origin, Place, places


@dataclass(frozen=True, slots=True)
class TilesetStatus:
    """All but the name are None for a tileset with no usable tables."""

    tileset: str
    origin: Origin | None = None
    path: str | None = None
    tile_tables: str | None = None
    groups: int | None = None


def survey(
    *, explicit: Path | None = None, map_path: Path | None = None
) -> tuple[list[TilesetStatus], list[Notice]]:
    """One entry per tileset, and a warning for whatever is missing or damaged."""
    searched = list(places(explicit=explicit, map_path=map_path))
    statuses, warnings = [], []
    for tileset in TILESETS:
        try:
            statuses.append(_status(tileset, searched))
        except MapError as error:
            statuses.append(TilesetStatus(tileset))
            warnings.append(Notice(error.code, error.message))
    if missing := [status.tileset for status in statuses if status.origin is None]:
        which = "" if len(missing) == len(TILESETS) else f" for {', '.join(missing)}"
        warnings.append(Notice("tilesets_not_found", f"no tile tables{which}; {HOW_TO_GET_TABLES}"))
    return statuses, warnings


def _status(tileset: str, searched: list[Place]) -> TilesetStatus:
    for origin, source in searched:
        if files := source.read(tileset):
            return TilesetStatus(
                tileset, origin, str(source.path), files.tables.digest, len(files.tables.flags)
            )
    return TilesetStatus(tileset)
