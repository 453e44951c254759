"""Reading tile tables from one place: loose files, a game folder, or one archive."""

from __future__ import annotations

import mmap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mapkit.errors import MapError
from mapkit.formats import (
    TILESETS,
    TileTables,
    file_names,
    find_archive,
    limits,
    member_name,
    read_tile_tables,
)

#: When several of these hold a table, the game uses the first.
GAME_ARCHIVES = ("patch_rt.mpq", "broodat.mpq", "stardat.mpq")


@dataclass(frozen=True, slots=True)
class TableFiles:
    """The bytes of a tileset's two files, and what they mean."""

    cv5: bytes
    vf4: bytes
    tables: TileTables


@dataclass(frozen=True, slots=True)
class Source:
    """The table files in a place, by lower-case name, and its archives. Loose files come first."""

    path: Path
    loose: dict[str, Path]
    archives: tuple[Path, ...]

    @classmethod
    def at(cls, path: Path) -> Source:
        """A place that is missing or cannot be listed is simply empty."""
        if path.suffix.lower() in (".cv5", ".vf4") and is_file(path):
            path = path.parent
        if is_file(path):
            return cls(path, {}, (path,))
        entries = _entries(path)
        below = _entries(entries["tileset"]) if "tileset" in entries else {}
        loose = {
            name: folder[name]
            for folder in (below, entries)
            for tileset in TILESETS
            if all(name in folder for name in file_names(tileset))
            for name in file_names(tileset)
        }
        return cls(path, loose, tuple(entries[name] for name in GAME_ARCHIVES if name in entries))

    def read(self, tileset: str) -> TableFiles | None:
        """None if the place lacks this tileset; an error if it has it but damaged."""
        names = file_names(tileset)
        with _naming(self.path, tileset):
            if names[0] in self.loose:
                found = {name: _read_loose(self.loose[name]) for name in names}
            else:
                found = _read_members(self.archives, names)
            if len(found) < len(names):
                return None
            cv5, vf4 = (found[name] for name in names)
            return TableFiles(cv5, vf4, read_tile_tables(cv5, vf4))

    def has_tables(self) -> bool:
        return bool(self.loose) or any(self.read(tileset) for tileset in TILESETS)


def is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _entries(folder: Path) -> dict[str, Path]:
    try:
        return {entry.name.lower(): entry for entry in sorted(folder.iterdir())}
    except (OSError, ValueError):
        return {}


@contextmanager
def _naming(path: Path, tileset: str) -> Iterator[None]:
    """Name the tables in any error raised inside, so that it is not taken for a fault in the map."""
    try:
        yield
    except (MapError, OSError) as error:
        raise MapError("bad_tilesets", f"cannot use the {tileset} tile tables in {path}: {error}") from None


def _read_loose(path: Path) -> bytes:
    size = path.stat().st_size
    limits.check(size, limits.TILE_TABLE_BYTES, f"bytes in {path.name}")
    with path.open("rb") as file:
        return file.read(size)


def _read_members(archives: Sequence[Path], names: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for path in archives:
        wanted = [name for name in names if name not in found]
        if not wanted or not path.stat().st_size:
            continue
        # The game's archives run to hundreds of megabytes, of which a few sectors are needed.
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            archive = find_archive(data)
            for name in wanted:
                if archive and (member := archive.read(member_name(name), limits.TILE_TABLE_BYTES)):
                    found[name] = member
    return found
