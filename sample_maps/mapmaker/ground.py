"""Kinds of ground, and the made-up tile tables that describe a map painted with them."""

from __future__ import annotations

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The low five bits are the vf4's own. The last two are kept per walk cell here and end up in the cv5.
_WALKABLE, _MIDDLE, _HIGH, _RAMP, _CREEP, _UNBUILDABLE = 1, 2, 4, 16, 0x40, 0x80
_VF4_BITS = 0x1F


class Ground(NamedTuple):
    """What to paint. `level` is 0 for low, 1 for middle and 2 for high ground."""

    level: int = 0
    walkable: bool = True
    buildable: bool = True
    ramp: bool = False
    creep: bool = False

    def at(self, level: int) -> Ground:
        """The same ground on another level, as in `ROUGH.at(2)`."""
        return self._replace(level=level)

    @property
    def bits(self) -> int:
        return (
            (0, _MIDDLE, _HIGH)[self.level]
            | _WALKABLE * self.walkable
            | _RAMP * self.ramp
            | _CREEP * self.creep
            | _UNBUILDABLE * (not (self.buildable and self.walkable))
        )


LOW, MIDDLE, HIGH = Ground(0), Ground(1), Ground(2)
ROUGH = Ground(buildable=False)
RAMP = Ground(buildable=False, ramp=True)
WATER = Ground(walkable=False, buildable=False)
CLIFF = WATER.at(1)


def walkable(cells: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return cells & _WALKABLE != 0


def buildable(cells: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """One unbuildable walk cell spoils its whole tile."""
    return (_by_tile(cells) & _UNBUILDABLE == 0).all(axis=2)


def _by_tile(cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
    rows, columns = cells.shape[0] // 4, cells.shape[1] // 4
    return cells.reshape(rows, 4, columns, 4).swapaxes(1, 2).reshape(rows, columns, 16)


class Tiling(NamedTuple):
    tile_ids: NDArray[np.uint16]
    cv5: bytes
    vf4: bytes


def make_tiles(cells: NDArray[np.uint8]) -> Tiling:
    """Give every distinct tile an id, and write the tables that explain those ids."""
    tiles = _by_tile(cells)
    flags = np.bitwise_or.reduce(tiles, axis=2) & (_UNBUILDABLE | _CREEP)
    described = np.dstack([flags, tiles & _VF4_BITS]).tobytes()
    keys = [described[start : start + 17] for start in range(0, len(described), 17)]

    # Group 0 and megatile 0 stay empty, as they are in the game.
    groups: list[tuple[int, list[int]]] = [(0, [])]
    vf4 = bytearray(32)
    ids: dict[bytes, int] = {}
    for key in sorted(set(keys)):
        group_flags, megatiles = groups[-1]
        if len(groups) == 1 or group_flags != key[0] or len(megatiles) == 16:
            megatiles = []
            groups.append((key[0], megatiles))
        ids[key] = (len(groups) - 1) * 16 + len(megatiles)
        megatiles.append(len(vf4) // 32)
        vf4 += struct.pack("<16H", *key[1:])
    if len(groups) > 2048:
        raise ValueError(f"{len(ids)} distinct tiles do not fit in the 2048 groups that a tile id can name")

    cv5 = b"".join(
        struct.pack("<2xH16x16H", group_flags, *megatiles, *[0] * (16 - len(megatiles)))
        for group_flags, megatiles in groups
    )
    return Tiling(np.array([ids[key] for key in keys], np.uint16).reshape(flags.shape), cv5, bytes(vf4))
