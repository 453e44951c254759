"""What `mapkit analyze` prints and stores: the other commands' reports in one document, and an index."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from mapkit.errors import MapError, suggest

Status = Literal["written", "up_to_date", "duplicate", "failed"]
Part = Literal["info", "terrain", "bases", "chokes", "features", "walls", "layouts", "spots", "runtime"]
PARTS: tuple[Part, ...] = get_args(Part)
DEFAULT_PARTS: tuple[Part, ...] = ("info", "bases", "chokes", "features", "walls", "spots", "runtime")
_NEEDS = {"spots": ("info", "bases", "chokes"), "runtime": ("info", "bases", "chokes", "spots")}


@dataclass(frozen=True, slots=True)
class Contents:
    """A map's document, or with `--out-dir` the receipt for its file."""

    parts: tuple[Part, ...]  #: Each adds the keys that its command prints.
    build: str  #: A digest of the code and the request, which tells a later run whether a file is up to date.


@dataclass(frozen=True, slots=True)
class Checksum:
    #: The last key: the CRC-32 of the bytes before it, without white space or a byte order mark.
    crc32: str


@dataclass(frozen=True, slots=True)
class Receipt:
    """With `--out-dir`, standard output gets this in place of the parts' keys."""

    status: Status  #: In a receipt, what became of the input. A duplicate shares an earlier input's file.
    out_file: str  #: In a receipt, the path of the map's file.


@dataclass(frozen=True, slots=True)
class IndexedMap:
    """One input. Copies of a scenario have an entry each, and share a file."""

    name: str  #: The scenario's title.
    file: str  #: The input's name.
    hash: str | None  #: The input's SHA-1; None for a scenario or a replay.
    chk_hash: str  #: The scenario's SHA-1, which names its file.
    fingerprint: str | None  #: What a bot recognises the map by.
    snapshot: bool  #: Whether the input was a bot's snapshot.
    parts: tuple[Part, ...]  #: The parts that a rerun keeps; empty until a map of 0.1 or 0.2 is run again.
    names: tuple[str, ...]  #: The requests of `named` that a rerun keeps, each in the form "walls.NAME".


@dataclass(frozen=True, slots=True)
class Index:
    """The index.json of a folder."""

    format: Literal[1]
    mapkit: str
    files: dict[str, str]  #: The name of a map's file, by its `hash`, `chk_hash` and `fingerprint`.
    maps: tuple[IndexedMap, ...]  #: Every input of this and earlier runs whose file still exists.
    #: Under "walls" and "layouts", the options of each name that a config gave. A rerun plans them again.
    named: dict[str, dict[str, dict[str, Any]]]


def ordered_parts(names: Iterable[str]) -> tuple[Part, ...]:
    """Each part once and in the usual order, so that equal requests give equal files."""
    wanted = set(names)
    for name in sorted(wanted.difference(PARTS)):
        raise MapError("unknown_part", f"no part {name!r} among {', '.join(PARTS)}; {suggest(name, PARTS)}")
    return tuple(part for part in PARTS if part in wanted)


def with_needed_parts(names: Iterable[str]) -> tuple[Part, ...]:
    """The parts named, and those whose ids they refer to."""
    parts = ordered_parts(names)
    return ordered_parts([*parts, *(needed for part in parts for needed in _NEEDS.get(part, ()))])
