"""How far creep spreads."""

from collections.abc import Sequence

import numpy as np

from mapkit.game import TILE_PX, Box, Building, Neutral
from mapkit.ground.grids import Ints, Mask, label_components
from mapkit.ground.terrain import Terrain

REACH_X_PX, REACH_Y_PX = 320, 200


def spread_creep(terrain: Terrain, neutrals: Sequence[Neutral], buildings: Sequence[Building]) -> Mask:
    """The creep once it has filled the sources' ellipses, with time to do so after each building.

    Creep grows from tile to touching tile, so it jumps no unbuildable strip and goes round what stands there.
    """
    creep = terrain.creep.copy()
    standing = [neutral for neutral in neutrals if neutral.type.is_building]
    things: list[Neutral | Building] = [*standing, *buildings]
    if not any(thing.type.spreads_creep or thing.type.needs_creep for thing in things):
        return creep
    vacant, in_reach = terrain.takes_creep.copy(), np.zeros_like(creep)

    def stand(thing: Neutral | Building) -> None:
        footprint = thing.footprint.cells(TILE_PX)
        vacant[footprint] = False
        creep[footprint] |= thing.type.spreads_creep or thing.type.needs_creep
        if thing.type.spreads_creep:
            cells = Box.at(thing.px).grown(REACH_X_PX, REACH_Y_PX).clipped(terrain.bounds).cells(TILE_PX)
            y, x = (np.arange(axis.start, axis.stop) * TILE_PX + TILE_PX // 2 for axis in cells)
            in_reach[cells] |= within_creep_reach(x - thing.px.x, y[:, None] - thing.px.y)

    stages: list[Sequence[Neutral | Building]] = [standing, *([building] for building in buildings)]
    for stage in stages:
        for thing in stage:
            stand(thing)
        if any(thing.type.spreads_creep or thing.type.needs_creep for thing in stage) and in_reach.any():
            patches, count = label_components(creep | (in_reach & vacant), diagonals=True)
            has_creep = np.zeros(count + 1, dtype=bool)
            has_creep[patches[creep]] = True
            creep |= has_creep.take(patches)
    return creep


def within_creep_reach(dx: Ints | int, dy: Ints | int) -> Mask:
    """Whether a tile whose centre is `(dx, dy)` from a source's lies in its ellipse."""
    return np.asarray((dx * REACH_Y_PX) ** 2 + (dy * REACH_X_PX) ** 2 <= (REACH_X_PX * REACH_Y_PX) ** 2)
