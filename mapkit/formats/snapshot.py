"""A snapshot: the JSON in which a bot records what BWAPI shows of a map at frame 0."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapkit.errors import MapError, Notice
from mapkit.formats import limits
from mapkit.formats.placed import DOORS, PLAYER_SLOTS, START_MARKER, markers_on_map, numbered
from mapkit.formats.scenario import Scenario, check_size
from mapkit.formats.text import clean_text
from mapkit.formats.user_json import JSON_BYTES, Entry, read_document
from mapkit.game import WALKS_PER_TILE, Neutral, StartMarker, Tile

_VERSION = 1
_OWN_KEY = re.compile(rb'"snapshot"\s*:', re.IGNORECASE)
_UNKNOWNS = Notice(
    "snapshot",
    "a snapshot does not show ramps, creep, which starts are observers', or which neutrals are damaged,"
    " burrowed, lifted, invincible or will vanish; the map file gives surer answers, above all for zerg and"
    " for walls that rely on neutrals",
)
_UNSURE_DOORS = Notice(
    "disabled_neutrals",
    "a snapshot does not show which doors are disabled, so none is counted on to block a way",
)


class SnapshotGrids(NamedTuple):
    """BWAPI's answers, indexed `[y, x]`: `walkable` per walk cell, and the others per tile."""

    walkable: NDArray[np.bool_]
    buildable: NDArray[np.bool_]
    height: NDArray[np.uint8]


class Snapshot(NamedTuple):
    """`hash` is the `mapHash()` that the bot saw.

    `content` stands in for a scenario's bytes when it is hashed. It is the same however the JSON is laid out,
    and in whatever order it lists starts and neutrals.
    """

    scenario: Scenario
    grids: SnapshotGrids
    hash: str | None
    content: bytes


def is_snapshot(data: bytes) -> bool:
    """Whether the data has a snapshot's own key, even if it is not valid JSON. UTF-16 adds zero bytes."""
    return bool(_OWN_KEY.search(data[:JSON_BYTES].replace(b"\0", b"")))


def read_snapshot(data: bytes) -> Snapshot:
    document = read_document(data)
    if (version := document["snapshot"].integer()) != _VERSION:
        raise MapError("bad_entry", f"snapshot: this mapkit reads version {_VERSION}, not {version}")
    size = width, height = document["size_tiles"].point()
    check_size(width, height)
    grids = SnapshotGrids(
        _grid(document["walkable"], width * WALKS_PER_TILE, height * WALKS_PER_TILE, highest=1) > 0,
        _grid(document["buildable"], width, height, highest=1) > 0,
        _grid(document["height"], width, height, highest=5),
    )
    starts = sorted(Tile(*entry.point()) for entry in document["start_tiles"].items(PLAYER_SLOTS))
    markers, warnings = markers_on_map([StartMarker(tile) for tile in starts], size)
    neutrals = _neutrals(document["neutrals"], size)
    if any(neutral.disabled for neutral in neutrals):
        warnings += (_UNSURE_DOORS,)
    scenario = Scenario(
        name=clean_text(_optional_text(document, "name").encode(errors="replace")[: limits.TEXT_BYTES]),
        description="",
        size_tiles=size,
        tileset="unknown",
        tile_ids=np.broadcast_to(np.uint16(0), (height, width)),
        start_markers=markers,
        start_by_slot=dict(enumerate(starts)),
        neutrals=neutrals,
        warnings=(_UNKNOWNS, *warnings),
    )
    # When BWAPI cannot open the map file, `mapHash()` gives a message in place of a hash.
    map_hash = re.fullmatch("[0-9a-f]{40}", _optional_text(document, "hash").lower())
    numbers = [*size, len(starts), *(number for tile in starts for number in tile)]
    numbers += [number for neutral in neutrals for number in (neutral.type.id, *neutral.px, neutral.amount)]
    content = b"".join(array.tobytes() for array in (np.array(numbers, "<i8"), *grids))
    return Snapshot(scenario, grids, map_hash[0] if map_hash else None, content)


def _optional_text(document: Entry, key: str) -> str:
    entry = document.get(key)
    return entry.text() if entry else ""


def _grid(entry: Entry, width: int, height: int, *, highest: int) -> NDArray[np.uint8]:
    rows = entry.items()
    if len(rows) != height:
        entry.fail(f"expected {height} rows for this size_tiles, found {len(rows)}")
    digits = re.compile(f"[0-{highest}]{{{width}}}")
    for row in rows:
        if not digits.fullmatch(row.text()):
            row.fail(f"expected {width} digits from 0 to {highest}")
    text = "".join(row.text() for row in rows)
    return np.frombuffer(text.encode(), np.uint8).reshape(height, width) - np.uint8(ord("0"))


def _neutrals(entries: Entry, size_tiles: tuple[int, int]) -> tuple[Neutral, ...]:
    """As from a scenario, critters are left out."""
    neutrals = []
    for entry in entries.items(limits.NEUTRALS):
        kind = entry.own_type()
        if kind.is_critter or kind.id == START_MARKER:
            continue
        amount = entry["amount"].integer() if kind.is_resource else 0
        if amount < 0:
            entry["amount"].fail(f"expected a number from 0 up, found {amount}")
        neutrals.append(Neutral(0, kind, entry["px"].pixel(size_tiles), amount, disabled=kind.id in DOORS))
    return numbered(neutrals)
