"""How far creep spreads."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from mapkit.game.geometry import TILE_PX, Box
from mapkit.game.objects import Building, Neutral
from mapkit.ground.grids import Ints, Mask
from mapkit.ground.terrain import Terrain

REACH_X_PX, REACH_Y_PX = 320, 200


def spread_creep(terrain: Terrain, neutrals: Sequence[Neutral], buildings: Sequence[Building]) -> Mask:
    """The creep after each source in turn has filled its ellipse.

    Creep grows from tile to touching tile, so it jumps no unbuildable strip and goes round what stands there.
    """
    creep = terrain.creep.copy()
    standing = [neutral for neutral in neutrals if neutral.type.is_building]
    things: list[Neutral | Building] = [*standing, *buildings]
    zerg = [thing for thing in things if thing.type.spreads_creep or thing.type.needs_creep]
    if not zerg:
        return creep
    vacant = terrain.takes_creep.copy()
    for neutral in standing:
        vacant[neutral.footprint.cells(TILE_PX)] = False
    for thing in things:
        footprint = thing.footprint.cells(TILE_PX)
        vacant[footprint] = False
        creep[footprint] |= thing.type.spreads_creep or thing.type.needs_creep
        if thing.type.spreads_creep:
            window = Box.at(thing.px).grown(REACH_X_PX + TILE_PX, REACH_Y_PX + TILE_PX)
            cells = window.clipped(terrain.bounds).cells(TILE_PX)
            y, x = (np.arange(axis.start, axis.stop) * TILE_PX + TILE_PX // 2 for axis in cells)
            allowed = within_creep_reach(x - thing.px.x, y[:, None] - thing.px.y) & vacant[cells]
            creep[cells] = ndimage.binary_propagation(creep[cells], np.ones((3, 3), dtype=bool), allowed)
    return creep


def within_creep_reach(dx: Ints | int, dy: Ints | int) -> Mask:
    """Whether a tile whose centre is `(dx, dy)` from a source's lies in its ellipse."""
    return np.asarray((dx * REACH_Y_PX) ** 2 + (dy * REACH_X_PX) ** 2 <= (REACH_X_PX * REACH_Y_PX) ** 2)
