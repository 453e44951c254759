"""A scenario (CHK), as the game loads it for a melee match."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mapkit.errors import MapError, Notice
from mapkit.formats import limits, placed
from mapkit.formats.sections import Sections, overlaid, split_sections
from mapkit.formats.text import name_and_description
from mapkit.formats.tile_tables import TILESETS
from mapkit.game import Neutral, Pixel, StartMarker, Tile

_REQUIRED = (b"DIM ", b"ERA ", b"OWNR", b"MTXM")
_OBJECTS = (b"UNIT", b"THG2")
_SPRP_BYTES = 4


@dataclass(frozen=True, eq=False)
class Scenario:
    """`tile_ids` is read-only and indexed `[y, x]`.

    `start_markers` are those that a player can be dealt, by slot. `start_by_slot` has the markers of unused
    slots too, as BWAPI's `getStartLocations()` does.
    """

    name: str
    description: str
    size_tiles: tuple[int, int]
    tileset: str
    tile_ids: NDArray[np.uint16]
    start_markers: tuple[StartMarker, ...]
    start_by_slot: Mapping[int, Tile]
    neutrals: tuple[Neutral, ...]
    warnings: tuple[Notice, ...]
    #: The sprite number and position of each tree, sign or other picture that has no effect on the game.
    doodads: tuple[tuple[int, Pixel], ...] = ()

    @property
    def start_tiles(self) -> tuple[Tile, ...]:
        """The tiles of `start_markers`, sorted and each once."""
        return tuple(sorted({marker.tile for marker in self.start_markers}))


def read_scenario(data: bytes, *, bare: bool = False) -> Scenario:
    """`bare` says that the data is a file of its own, which may be anything or may have lost its end."""
    limits.check(len(data), limits.SCENARIO_BYTES, "bytes in the scenario")
    sections, unfinished = split_sections(data)
    for tag in _REQUIRED:
        if tag not in sections:
            raise limits.cut_short(f"the scenario has no {tag.decode().strip()} section")
    doubts = _signs_of_a_cut(sections, unfinished) if bare else ()
    size = width, height = struct.unpack("<HH", overlaid(sections[b"DIM "], 4))
    check_size(width, height)
    tile_ids = np.frombuffer(overlaid(sections[b"MTXM"], 2 * width * height), "<u2").reshape(height, width)
    name, description = name_and_description(sections)
    objects, slots = placed.placed_objects(sections), overlaid(sections[b"OWNR"], placed.PLAYER_SLOTS)
    neutrals, neutral_warnings = placed.melee_neutrals(objects, slots, size)
    start_by_slot = placed.starts_by_slot(objects)
    markers, warnings = placed.markers_on_map(placed.dealt_markers(start_by_slot, slots, sections), size)
    return Scenario(
        name=name,
        description=description,
        size_tiles=size,
        tileset=TILESETS[overlaid(sections[b"ERA "], 1)[0] & 7],
        tile_ids=tile_ids,
        start_markers=markers,
        start_by_slot=start_by_slot,
        neutrals=neutrals,
        warnings=warnings + neutral_warnings + doubts,
        doodads=placed.doodads(sections),
    )


def _signs_of_a_cut(sections: Sections, unfinished: bytes | None) -> tuple[Notice, ...]:
    """Refuse or warn of a bare scenario that may have lost its end, which no archive is there to rule out.

    A last section that claims more bytes than there are proves nothing, since map protectors write those on
    purpose. But editors write SPRP after the terrain and the objects, so a file that also lacks that was cut.
    """
    if unfinished and max(map(len, sections.get(b"SPRP", [])), default=0) < _SPRP_BYTES:
        raise limits.cut_short("the scenario ends within a section, and has no whole SPRP section")
    doubtful = [tag for tag in (*_REQUIRED, *_OBJECTS) if tag == unfinished or tag not in sections]
    doubtful += [] if b"SPRP" in sections else [b"SPRP"]
    if not doubtful:
        return ()
    tag = doubtful[0].decode().strip()
    return (
        Notice("maybe_truncated", f"the file may be cut short: its {tag} section is missing or incomplete"),
    )


def check_size(width: int, height: int) -> None:
    """Refuse a size in tiles that no map has."""
    if min(width, height) <= 0:
        raise limits.damaged(f"the map claims to be {width}x{height} tiles")
    if max(width, height) > limits.SIDE_TILES:
        side = limits.SIDE_TILES
        message = f"too large: the map claims to be {width}x{height} tiles, where the limit is {side}x{side}"
        raise MapError("too_large", message)
