"""How far creep spreads."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from mapkit.game.geometry import TILE_PX, Box, Pixel
from mapkit.game.objects import Building, Neutral
from mapkit.ground.grids import Mask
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
            allowed = _in_reach(thing.px, cells) & vacant[cells]
            creep[cells] = ndimage.binary_propagation(creep[cells], np.ones((3, 3), dtype=bool), allowed)
    return creep


def _in_reach(source: Pixel, cells: tuple[slice, slice]) -> Mask:
    y, x = (np.arange(axis.start, axis.stop) * TILE_PX + TILE_PX // 2 for axis in cells)
    across, down = (x - source.x) * REACH_Y_PX, (y[:, None] - source.y) * REACH_X_PX
    return np.asarray(across**2 + down**2 <= (REACH_X_PX * REACH_Y_PX) ** 2)
