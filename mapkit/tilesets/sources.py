"""Reading the game's files from one place: loose files, a game folder, or one archive."""

from __future__ import annotations

import csv
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mapkit.errors import MapError
from mapkit.formats import (
    TILESETS,
    Archive,
    TileArt,
    TileTables,
    file_names,
    find_archive,
    limits,
    member_name,
    read_tile_art,
    read_tile_tables,
)

#: When several of these hold a file, the game uses the first.
GAME_ARCHIVES = ("patch_rt.mpq", "broodat.mpq", "stardat.mpq")

#: Contents by name. A tileset's files are named like `jungle.cv5`, and sprites like `unit/zerg/drone.grp`.
Files = dict[str, bytes]


class GameFile(NamedTuple):
    """A file of a public copy. A sprite has the ids of the unit types and the doodads that it shows."""

    path: str
    checksum: str
    unit_types: str = ""
    sprites: str = ""

    @property
    def name(self) -> str:
        return self.path.lower().removeprefix("tileset/")


@cache
def listed_files(kind: str) -> tuple[GameFile, ...]:
    """The files that make up the "tables" or the "art"."""
    with Path(__file__).with_name(f"{kind}.csv").open(encoding="ascii") as file:
        return tuple(GameFile(**row) for row in csv.DictReader(file))


@dataclass(frozen=True, slots=True)
class Source:
    """A place with the game's files. Loose ones, by lower-case name, come before those in its archives."""

    path: Path
    loose: dict[str, Path]
    archives: tuple[Path | Archive, ...]

    @classmethod
    def at(cls, path: Path) -> Source:
        """A place that is missing or cannot be listed is simply empty."""
        if path.suffix.lower() in (".cv5", ".vf4") and os.path.isfile(path):  # noqa: PTH113 - pathlib can raise
            path = path.parent
        if os.path.isfile(path):  # noqa: PTH113
            return cls(path, {}, (path,))
        entries = _entries(path)
        below = _entries(entries["tileset"]) if "tileset" in entries else {}
        return cls(path, below | entries, tuple(entries[name] for name in GAME_ARCHIVES if name in entries))

    @property
    def is_remastered(self) -> bool:
        """Whether it is an installation of StarCraft: Remastered, whose storage mapkit cannot read."""
        return ".build.info" in self.loose or (
            "data" in self.loose and "data" in _entries(self.loose["data"])
        )

    def tables(self, tileset: str) -> tuple[TileTables, Files] | None:
        """None if the place lacks this tileset; an error if it has it but damaged."""
        with self._naming(f"{tileset} tile tables"):
            files = self._all_of(file_names(tileset))
            return (read_tile_tables(*files.values()), files) if files else None

    def art(self, tileset: str) -> tuple[TileArt, Files] | None:
        """The terrain's art, as for `tables`."""
        with self._naming(f"{tileset} art"):
            for index in ("vx4ex", "vx4"):
                if files := self._all_of([f"{tileset}.{suffix}" for suffix in (index, "vr4", "wpe")]):
                    return read_tile_art(*files.values(), extended=index == "vx4ex"), files
            return None

    def has_art(self, tileset: str) -> bool:
        """Loose files are checked whole. An archive would take seconds, so only its palette is looked for."""
        with self._naming(f"{tileset} art"):
            in_archive = bool(self._members([f"{tileset}.wpe"]))
        return in_archive or self.art(tileset) is not None

    def sprites(self, names: Sequence[str]) -> Files:
        """Those of the sprites that the place has."""
        with self._naming("sprites"):
            found = {name: _read_loose(path) for name in names if (path := self._loose_sprite(name))}
            return found | self._members([name for name in names if name not in found])

    def has_a_tileset(self) -> bool:
        """Whether it has the tables or the art of any tileset."""
        sets = [*map(file_names, TILESETS), *([f"{name}.vr4", f"{name}.wpe"] for name in TILESETS)]
        with self._naming("tile tables"):
            return any(map(self._all_of, sets))

    def _all_of(self, names: Sequence[str]) -> Files:
        """Files that belong together, in the order of `names`, or nothing."""
        if all(name in self.loose for name in names):
            return {name: _read_loose(self.loose[name]) for name in names}
        found = self._members(names)
        return {name: found[name] for name in names} if len(found) == len(names) else {}

    def _loose_sprite(self, name: str) -> Path | None:
        # Unpacked from the game's archives, the folder `unit` lies beside the folder `tileset`.
        path: Path | None = self.path if "unit" in self.loose else self.path.absolute().parent
        for part in name.split("/"):
            path = path and _entries(path).get(part)
        return path

    def _members(self, names: Sequence[str]) -> Files:
        found: Files = {}
        for place in self.archives:
            if wanted := [name for name in names if name not in found]:
                with _opened(place) as archive:
                    for name in wanted:
                        if archive and (data := archive.read(member_name(name), limits.GAME_FILE_BYTES)):
                            found[name] = data
        return found

    @contextmanager
    def _naming(self, what: str) -> Iterator[None]:
        """Name the files in any error raised inside, so that it is not taken for a fault in the map."""
        try:
            yield
        except (MapError, OSError) as error:
            raise MapError("bad_tilesets", f"cannot use the {what} in {self.path}: {error}") from None


def _entries(folder: Path) -> dict[str, Path]:
    try:
        return {entry.name.lower(): entry for entry in sorted(folder.iterdir())}
    except (OSError, ValueError):
        return {}


def _read_loose(path: Path) -> bytes:
    size = path.stat().st_size
    limits.check(size, limits.GAME_FILE_BYTES, f"bytes in {path.name}")
    with path.open("rb") as file:
        return file.read(size)


@contextmanager
def _opened(place: Path | Archive) -> Iterator[Archive | None]:
    if isinstance(place, Archive):
        yield place
    elif not place.stat().st_size:
        yield None
    else:
        # The game's archives run to hundreds of megabytes, of which a few sectors are needed.
        with place.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            yield find_archive(data)
