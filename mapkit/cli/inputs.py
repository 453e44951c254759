"""Input files: expanding folders and wildcards into maps, and reading JSON files and standard input."""

from __future__ import annotations

import glob
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click

import mapkit
from mapkit.errors import MapError
from mapkit.files import read_limited

STDIN = "-"
MAP_SUFFIXES = (".scx", ".scm", ".chk", ".rep", ".snapshot.json")
_EMPTY_FOLDER = f"the folder has no {', '.join(MAP_SUFFIXES)} files"


def named_paths() -> list[tuple[str, str]]:
    """Every path on this command line, with the option or argument that named it. `ANY_PATH` adds to it."""
    paths: list[tuple[str, str]] = click.get_current_context().meta.setdefault("mapkit.paths", [])
    return paths


class InputFile(NamedTuple):
    """A map to read. With an `error`, it is a folder or a wildcard that yielded no map."""

    path: str
    error: MapError | None = None


@dataclass(frozen=True, slots=True)
class Inputs:
    """`plural` says that what was typed could have meant several maps, even if it came to one."""

    files: tuple[InputFile, ...]
    plural: bool
    tilesets: str | None
    schematic: bool

    @classmethod
    def expand(cls, names: Sequence[str], tilesets: str | None, schematic: bool) -> Inputs:
        files = tuple(file for name in names for file in _expand(name))
        return cls(files, len(files) > 1 or files[0].path != names[0], tilesets, schematic)

    def load(self, file: InputFile) -> mapkit.Map:
        if file.error:
            raise file.error
        source = read_input(STDIN, mapkit.formats.limits.FILE_BYTES) if file.path == STDIN else file.path
        return mapkit.load(source, tilesets=self.tilesets, schematic=self.schematic)


# These use os.path because it answers False for a name that the system rejects, where pathlib raises.
def _expand(name: str) -> list[InputFile]:
    if name == STDIN:
        return [InputFile(name)]
    if os.path.isdir(name):  # noqa: PTH112
        return _maps_below(name) or [InputFile(name, MapError("no_maps", _EMPTY_FOLDER))]
    if os.path.lexists(name) or not {"*", "?"} & set(name):
        return [InputFile(name)]
    # Windows shells leave wildcards to the program too. Brackets are common in map names, so match as text.
    # Map packs mix .scm and .SCM, so a file's name matches in either case on every system.
    folder, file = os.path.split(name.replace("[", "[[]"))
    file = re.sub("[a-zA-Z]", lambda letter: f"[{letter[0]}{letter[0].swapcase()}]", file)
    found: list[InputFile] = []
    for match in sorted(glob.glob(os.path.join(folder, file)), key=_order):  # noqa: PTH118, PTH207
        found += _maps_below(match) if os.path.isdir(match) else [InputFile(match)]  # noqa: PTH112
    return found or [InputFile(name, MapError("no_maps", "no file matches"))]


def _maps_below(folder: str) -> list[InputFile]:
    found: list[InputFile] = []

    def unreadable(error: OSError) -> None:
        found.append(InputFile(error.filename, MapError("unreadable", f"cannot be read: {error.strerror}")))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        # Hidden files include the "._name.scx" that macOS leaves beside each map.
        folders[:] = [name for name in folders if not name.startswith(".")]
        maps = [name for name in names if name.lower().endswith(MAP_SUFFIXES) and not name.startswith(".")]
        found += [InputFile(str(Path(parent, name))) for name in maps]
    return sorted(found, key=lambda file: _order(file.path))


def _order(path: str) -> tuple[tuple[str, ...], str]:
    """A sort key that orders paths the same way on every system."""
    return Path(path.casefold()).parts, path


class FileError(MapError):
    """An error in a file other than the map."""

    def __init__(self, path: str, cause: MapError) -> None:
        super().__init__(cause.code, cause.message)
        self.path = path


@contextmanager
def json_input(path: str) -> Iterator[bytes]:
    """The bytes of a JSON file, or of `-`. A `MapError` in the block is blamed on it and not on the map."""
    try:
        yield read_input(path, mapkit.formats.JSON_BYTES)
    except MapError as error:
        raise FileError(path, error) from None


def read_input(path: str, limit: int) -> bytes:
    """At most `limit` + 1 bytes of a file, or of `-`."""
    if path != STDIN:
        return read_limited(Path(path), limit)
    if sys.stdin is None:
        raise MapError("unreadable", "standard input is closed")
    return sys.stdin.buffer.read(limit + 1)
