"""What `mapkit analyze` prints and stores: the other commands' reports in one document, and an index."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from mapkit.errors import MapError, suggest

Status = Literal["written", "up_to_date", "duplicate", "failed"]
Part = Literal["info", "terrain", "bases", "chokes", "features", "walls", "layouts", "spots", "runtime"]
PARTS: tuple[Part, ...] = get_args(Part)
DEFAULT_PARTS: tuple[Part, ...] = ("info", "bases", "chokes", "features", "walls")
_NEEDS = {"spots": ("info", "bases", "chokes"), "runtime": ("info", "bases", "chokes", "spots")}


@dataclass(frozen=True, slots=True)
class Contents:
    """Each of `parts` adds the keys that its command prints.

    `build` is a digest of the code and the config that made the document. It tells a later run whether a
    stored file is up to date.
    """

    parts: tuple[Part, ...]
    build: str


@dataclass(frozen=True, slots=True)
class Receipt:
    """With `--out-dir`, standard output gets this in place of the parts' keys."""

    status: Status
    out_file: str


@dataclass(frozen=True, slots=True)
class IndexedMap:
    """One input. Copies of a scenario have an entry each, and share a file."""

    name: str
    file: str
    hash: str | None
    chk_hash: str
    fingerprint: str | None
    snapshot: bool


@dataclass(frozen=True, slots=True)
class Index:
    """`files` gives the name of a map's JSON file for its `hash`, `chk_hash` and `fingerprint`."""

    format: Literal[1]
    mapkit: str
    files: dict[str, str]
    maps: tuple[IndexedMap, ...]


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


def command_of(part: Part) -> str:
    return {"walls": "wall", "layouts": "layout"}.get(part, part)


def needs_terrain(parts: Iterable[Part]) -> bool:
    return not {"info", "bases"}.issuperset(parts)


def needs_analysis(parts: Iterable[Part]) -> bool:
    return not {"info", "terrain"}.issuperset(parts)
