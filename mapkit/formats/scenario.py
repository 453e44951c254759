"""A scenario (CHK), as the game loads it for a melee match."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mapkit.errors import MapError, Notice
from mapkit.formats import limits
from mapkit.formats.placed import read_placed
from mapkit.formats.sections import Sections, overlaid, split_sections
from mapkit.formats.text import name_and_description
from mapkit.formats.tile_tables import TILESETS
from mapkit.game import Neutral, Tile

_REQUIRED = (b"DIM ", b"ERA ", b"OWNR", b"MTXM")
# Every editor writes these, so a file without one was cut off between two sections.
_REQUIRED_IF_BARE = (b"UNIT", b"THG2", b"SPRP")


@dataclass(frozen=True, eq=False)
class Scenario:
    """`tile_ids` is read-only and indexed `[y, x]`. `start_tiles` are those that a player can be dealt."""

    name: str
    description: str
    size_tiles: tuple[int, int]
    tileset: str
    tile_ids: NDArray[np.uint16]
    start_tiles: tuple[Tile, ...]
    neutrals: tuple[Neutral, ...]
    warnings: tuple[Notice, ...]


def read_scenario(data: bytes, *, bare: bool = False) -> Scenario:
    """`bare` says that the data is a file of its own, which may be anything or may have lost its end."""
    limits.check(len(data), limits.SCENARIO_BYTES, "bytes in the scenario")
    sections = split_sections(data, bare=bare)
    for tag in _REQUIRED + (_REQUIRED_IF_BARE if bare else ()):
        if tag not in sections:
            raise limits.cut_short(f"the scenario has no {tag.decode().strip()} section")
    width, height = _size_tiles(sections)
    tile_ids = np.frombuffer(overlaid(sections[b"MTXM"], 2 * width * height), "<u2").reshape(height, width)
    name, description = name_and_description(sections)
    placed = read_placed(sections, (width, height))
    return Scenario(
        name=name,
        description=description,
        size_tiles=(width, height),
        tileset=TILESETS[overlaid(sections[b"ERA "], 1)[0] & 7],
        tile_ids=tile_ids,
        start_tiles=placed.start_tiles,
        neutrals=placed.neutrals,
        warnings=placed.warnings,
    )


def _size_tiles(sections: Sections) -> tuple[int, int]:
    width, height = struct.unpack("<HH", overlaid(sections[b"DIM "], 4))
    if min(width, height) == 0:
        raise limits.damaged(f"the map claims to be {width}x{height} tiles")
    if max(width, height) > limits.SIDE_TILES:
        side = limits.SIDE_TILES
        message = f"too large: the map claims to be {width}x{height} tiles, where the limit is {side}x{side}"
        raise MapError("too_large", message)
    return width, height
