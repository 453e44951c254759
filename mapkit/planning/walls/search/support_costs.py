"""Where players put what stands behind a wall. The site with the lowest cost is tried first."""

from collections.abc import Sequence

import numpy as np

from mapkit.game import TILE_PX, WALK_PX, Box, Unit, UnitType, types
from mapkit.ground import Floats, Ints, Mask
from mapkit.planning.placement import distances
from mapkit.planning.walls.target import Target

#: A pylon stands out of melee reach and leaves room for a cannon before it.
SUPPORT_DEPTH_PX = 80
SUPPORT_PER_TILE_FROM_MIDDLE = 0.25
#: Beside a plug, a building narrows the army's way out.
SUPPORT_IN_THE_DOORWAY, DEFENSE_IN_THE_DOORWAY, DOORWAY_PX = 1, 2, 2 * TILE_PX
SUPPORT_CROWDS_THE_EXPANSION, DEFENSE_CROWDS_THE_EXPANSION = 1.25, 0.625
#: Within a tile of the wall, melee units can hit a cannon through a gap.
CANNON_EXPOSED = 2
#: For what belongs to a front wall, the main is the wrong place however near it is as the crow flies.
UP_IN_THE_MAIN = 10
#: From the middle of the wall, as players place their first one.
DEFENSE_DEPTH_TILES = dict(zip(types("cannon bunker sunken"), (3.8, 2.5, 3), strict=True))
#: Attackers gather at the way in far more than at the rest of the wall.
COVERS_PLUG, COVERS_GATE, COVERS_BUILDING = 4.0, 3.0, 1.0
#: Covering something a second time is worth this share of the first.
COVERED_AGAIN = 0.6


def support_cost(
    target: Target, kind: UnitType, x: Ints, y: Ints, front: Sequence[Box], plugs: Sequence[Unit]
) -> Floats:
    """Behind the wall's middle, and off the way through it. `front` are the boxes that enemies meet."""
    middle = Box.around(front).center
    cost = np.abs(distances(kind, x, y, front).min(axis=0) - SUPPORT_DEPTH_PX)
    cost = (cost + SUPPORT_PER_TILE_FROM_MIDDLE * np.hypot(x - middle.x, y - middle.y)) / TILE_PX
    if target.expansions:
        areas = target.analysis.partition.area_by_cell[y // WALK_PX, x // WALK_PX]
        cost += UP_IN_THE_MAIN * np.isin(areas, target.owner.main_areas)
    cost += SUPPORT_CROWDS_THE_EXPANSION * target.crowds_an_expansion(kind, x, y)
    return np.asarray(cost + SUPPORT_IN_THE_DOORWAY * _in_the_doorway(kind, x, y, plugs))


def defense_cost(
    target: Target,
    kind: UnitType,
    x: Ints,
    y: Ints,
    links: Sequence[Box],
    plugs: Sequence[Unit],
    worth: Floats,
) -> Floats:
    """`worth` is that of what each site covers. Players trade some of it for standing further back."""
    middle = Box.around(links or [plug.box for plug in plugs]).center
    depth = np.hypot(x - middle.x, y - middle.y) / TILE_PX
    exposed = distances(kind, x, y, [*links, *(plug.box for plug in plugs)]).min(axis=0) < TILE_PX
    cost = np.abs(depth - DEFENSE_DEPTH_TILES[kind]) + CANNON_EXPOSED * exposed * kind.needs_power - worth
    cost += DEFENSE_CROWDS_THE_EXPANSION * target.crowds_an_expansion(kind, x, y)
    return np.asarray(cost + DEFENSE_IN_THE_DOORWAY * _in_the_doorway(kind, x, y, plugs))


def _in_the_doorway(kind: UnitType, x: Ints, y: Ints, plugs: Sequence[Unit]) -> Mask:
    return np.asarray((distances(kind, x, y, [plug.box for plug in plugs]) < DOORWAY_PX).any(axis=0))
