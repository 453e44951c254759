"""How far creep spreads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mapkit.game import TILE_PX, Box, Building, Neutral, Pixel
from mapkit.ground.grids import Ints, Mask, label_components
from mapkit.ground.terrain import Terrain

REACH_X_PX, REACH_Y_PX = 320, 200


class Creep(NamedTuple):
    """The creep after some buildings, with what is needed to go on from there. The masks are per tile.

    `vacant` is where creep could grow, and `in_reach` what lies in the ellipse of some source.
    """

    tiles: Mask
    vacant: Mask
    in_reach: Mask

    @classmethod
    def at_start(cls, terrain: Terrain, neutrals: Iterable[Neutral]) -> Creep:
        bare = cls(terrain.creep, terrain.takes_creep, np.zeros_like(terrain.creep))
        return bare.after([neutral for neutral in neutrals if neutral.occupies_tiles])

    def after(self, placed: Sequence[Neutral | Building]) -> Creep:
        """The creep once these are placed together, and it has had time to fill the sources' ellipses.

        It grows from tile to touching tile, so it jumps no unbuildable strip and goes round what stands
        there.
        """
        creep = Creep(*(mask.copy() for mask in self))
        for thing in placed:
            creep.vacant[thing.footprint.cells(TILE_PX)] = False
        if zerg := [thing for thing in placed if thing.type.spreads_creep or thing.type.needs_creep]:
            for thing in zerg:
                creep.tiles[thing.footprint.cells(TILE_PX)] = True
                if thing.type.spreads_creep:
                    _add_ellipse(creep.in_reach, thing.px)
            _grow(creep.tiles, creep.in_reach & creep.vacant & ~creep.tiles)
        creep.tiles.setflags(write=False)
        return creep


def _add_ellipse(in_reach: Mask, source: Pixel) -> None:
    rows, columns = Box.at(source).grown(REACH_X_PX, REACH_Y_PX).cells(TILE_PX)
    y, x = (np.arange(side) * TILE_PX + TILE_PX // 2 for side in in_reach.shape)
    in_reach[rows, columns] |= within_creep_reach(x[columns] - source.x, y[rows, None] - source.y)


def _grow(tiles: Mask, room: Mask) -> None:
    """Add to `tiles` every tile of `room` that is connected to them through `room`."""
    rows, columns = np.flatnonzero(room.any(axis=1)), np.flatnonzero(room.any(axis=0))
    if len(rows):
        near = np.s_[max(rows[0] - 1, 0) : rows[-1] + 2, max(columns[0] - 1, 0) : columns[-1] + 2]
        patches, count = label_components(tiles[near] | room[near], diagonals=True)
        has_creep = np.zeros(count + 1, dtype=bool)
        has_creep[patches[tiles[near]]] = True
        tiles[near] |= has_creep.take(patches)


def within_creep_reach(dx: Ints | int, dy: Ints | int) -> Mask:
    """Whether a tile whose centre is `(dx, dy)` from a source's lies in its ellipse."""
    return np.asarray((dx * REACH_Y_PX) ** 2 + (dy * REACH_X_PX) ** 2 <= (REACH_X_PX * REACH_Y_PX) ** 2)
