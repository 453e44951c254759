"""A map's fingerprint, which a bot can compute from BWAPI at frame 0. docs/reading.md gives the recipe.

It uses only what every BWAPI reports alike, whoever starts where. The C++ and Java readers compute the same,
and data folders are indexed by it, so the recipe must not change.
"""

import struct
import zlib
from collections.abc import Iterable

import numpy as np

from mapkit.game import COMMAND_CENTER, GEYSER, NEUTRAL_PLAYER, WALKS_PER_TILE, Neutral, Pixel, Tile
from mapkit.ground.terrain import Terrain

_MAP_REVEALER, _MINERAL, _START_MARKER = 101, 176, 214
# Half the width and height of each resource, and of the largest building. The last stands for every other
# type, so that a reader needs no table of unit sizes.
_RESOURCE_HALVES_PX = {_MINERAL: (32, 16), GEYSER.id: (64, 32)}
_BUILDING_HALVES_PX = (112, 64)
_DEPOT_HALVES_PX = (64, 48)
# A start counts only with a resource this near, so that most observers' markers change nothing.
_START_RESOURCE_PX = 320


def fingerprint(terrain: Terrain, neutrals: Iterable[Neutral], start_tiles: Iterable[Tile]) -> str:
    """Eight hex digits for the terrain and eight for the objects. `start_tiles` are those of every slot."""
    starts = {COMMAND_CENTER.center_at(tile) for tile in start_tiles}
    return f"{zlib.crc32(_terrain_bytes(terrain)):08x}{zlib.crc32(_object_bytes(neutrals, starts)):08x}"


def _terrain_bytes(terrain: Terrain) -> bytes:
    width, height = terrain.size_tiles
    cells = terrain.walkable.reshape(height, WALKS_PER_TILE, width, WALKS_PER_TILE).swapaxes(1, 2)
    walk_bits = np.packbits(cells.reshape(height, width, -1), axis=-1, bitorder="little")
    tiles = np.dstack([walk_bits, terrain.height + 8 * terrain.buildable])
    return struct.pack("<2H", width, height) + tiles.astype(np.uint8).tobytes()


def _object_bytes(neutrals: Iterable[Neutral], starts: set[Pixel]) -> bytes:
    records = []
    # BWAPI's static units are the neutral player's. A bot learns of any other resource only by scouting it.
    for neutral in (neutral for neutral in neutrals if neutral.owner == NEUTRAL_PLAYER):
        # BWAPI gives all three kinds of mineral field the same type.
        type_id = _MINERAL if neutral.type.is_mineral else neutral.type.id
        if type_id != _MAP_REVEALER and not any(_may_be_on(start, type_id, neutral.px) for start in starts):
            # The retail game keeps only 16 bits of an amount.
            amount = neutral.amount & 0xFFFF if type_id in _RESOURCE_HALVES_PX else 0
            records.append((type_id, *neutral.px, amount))
    resources = [(x, y) for type_id, x, y, _ in records if type_id in _RESOURCE_HALVES_PX]
    for start in starts:
        if any(max(abs(x - start.x), abs(y - start.y)) <= _START_RESOURCE_PX for x, y in resources):
            records.append((_START_MARKER, start.x & 0xFFFF, start.y & 0xFFFF, 0))
    return b"".join(struct.pack("<4H", *record) for record in sorted(records))


def _may_be_on(start: Pixel, type_id: int, px: Pixel) -> bool:
    """Whether a neutral may be destroyed when somebody starts here, so that a bot would not see it."""
    across, down = _RESOURCE_HALVES_PX.get(type_id, _BUILDING_HALVES_PX)
    return (
        abs(px.x - start.x) < _DEPOT_HALVES_PX[0] + across
        and abs(px.y - start.y) < _DEPOT_HALVES_PX[1] + down
    )
