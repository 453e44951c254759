"""Which map an answer is about: the header of every document, and the error line that takes its place."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from mapkit.analysis import MapAnalysis
from mapkit.errors import MapError, Notice
from mapkit.game import Neutral
from mapkit.report.encode import to_json
from mapkit.report.text import printable
from mapkit.tilesets import ArtSearch
from mapkit.version import __version__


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


class MapFacts(NamedTuple):
    """The map under a picture. Each stage of `analysis` runs only if a picture asks for its result."""

    header: MapHeader
    neutrals: tuple[Neutral, ...]
    analysis: MapAnalysis
    art: ArtSearch | None = None  #: None keeps all pictures schematic.

    def without(self, gone: Collection[Neutral]) -> "MapFacts":
        return self._replace(neutrals=tuple(neutral for neutral in self.neutrals if neutral not in gone))

    def analysis_for(self, gone: Collection[Neutral]) -> MapAnalysis:
        """The analysis that a plan was made on, which its choke ids refer to, by what it takes to be gone."""
        return self.analysis if set(gone) == set(self.analysis.assumed_gone) else self.analysis.cleared


@dataclass(frozen=True, slots=True)
class Header:
    format: Literal[1]
    mapkit: str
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


def document(about: MapHeader, warnings: Iterable[Notice], *reports: object) -> dict[str, Any]:
    """The header followed by the reports' fields, as JSON values."""
    header = Header(1, __version__, about, tuple(warnings))
    return {key: value for record in (header, *reports) for key, value in to_json(record).items()}


def title(about: MapHeader) -> str:
    return printable(f"{about.name or 'Untitled'} ({about.file}), {size_and_tileset(about)}")


def size_and_tileset(about: MapHeader) -> str:
    """A snapshot does not say what its tileset is."""
    width, height = about.size_tiles
    return f"{width}x{height} {'snapshot' if about.tileset == 'unknown' else about.tileset}"
