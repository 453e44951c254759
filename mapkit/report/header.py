"""The header that every document starts with, and the error line that takes a document's place."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from mapkit.errors import MapError, Notice
from mapkit.report.encode import to_json
from mapkit.report.text import printable
from mapkit.version import __version__

if TYPE_CHECKING:
    from mapkit.map import Map


@dataclass(frozen=True, slots=True)
class MapHeader:
    """Which map a document is about."""

    name: str  #: The scenario's title.
    file: str  #: The file's name, or "-" for standard input.
    #: The file's SHA-1, as BWAPI's `mapHash()` gives it; None for a scenario or a replay.
    hash: str | None
    chk_hash: str  #: The scenario's SHA-1.
    size_tiles: tuple[int, int]  #: Width and height.
    tileset: str  #: A name such as "jungle"; "unknown" for a snapshot.
    tile_tables: str | None  #: A digest of the tile tables used; None without any.
    fingerprint: str | None  #: The same for all copies of a map that play alike; None without the terrain.

    @classmethod
    def of(cls, m: Map) -> MapHeader:
        return cls(m.name, m.file, m.hash, m.chk_hash, m.size_tiles, m.tileset, m.tile_tables, m.fingerprint)


@dataclass(frozen=True, slots=True)
class Header:
    format: Literal[1]  #: While it is 1, keys and codes may be added, but none changes its meaning.
    mapkit: str  #: The version that wrote this.
    map: MapHeader  #: Which map this is about.
    warnings: tuple[Notice, ...]  #: Why the answer may be off.


@dataclass(frozen=True, slots=True)
class Failure:
    """An input that could not be answered."""

    format: Literal[1]
    file: str  #: Its name.
    path: str  #: Where it was looked for.
    error: Notice  #: The cause.


def failure(path: str, error: MapError) -> dict[str, Any]:
    return dict(to_json(Failure(1, Path(path).name or path, path, Notice(error.code, error.message))))


def document(about: Map | MapHeader, warnings: Iterable[Notice], *reports: object) -> dict[str, Any]:
    """The header followed by the reports' fields, as JSON values."""
    header = Header(
        1, __version__, about if isinstance(about, MapHeader) else MapHeader.of(about), (*warnings,)
    )
    return {key: value for record in (header, *reports) for key, value in to_json(record).items()}


def title(game_map: Map) -> str:
    return printable(f"{game_map.name or 'Untitled'} ({game_map.file}), {size_and_tileset(game_map)}")


def size_and_tileset(game_map: Map) -> str:
    """A snapshot does not say what its tileset is."""
    width, height = game_map.size_tiles
    return f"{width}x{height} {'snapshot' if game_map.tileset == 'unknown' else game_map.tileset}"
