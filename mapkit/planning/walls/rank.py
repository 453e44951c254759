"""Every preference between walls. A cost is in tiles of distance from the choke, and the lowest wins."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapkit.game import TILE_PX, UnitType, tech_depth, types
from mapkit.ground import Floats, Ints
from mapkit.planning.walls.location import WallLocation

# Standing below the ground that is held is as bad as standing this many tiles further from the choke.
LOW_GROUND = 4
# A tile further from the depot than the choke is counts this much extra: it is more ground to defend.
BEYOND_CHOKE = 0.5
PER_MINERAL, PER_GAS, PER_TECH_STEP, PER_GAP = 0.03, 0.06, 3, 6
# Losing the pylon stops the cannons, while a forge, a gateway or a hatchery is there to be hit.
IN_THE_WALL = dict(zip(types("pylon forge gateway hatchery"), (6, -8, -8, -8), strict=True))


class Flaws(NamedTuple):
    """What a player would hold against a wall, the worst first. Equally small walls are compared by these."""

    opens_with_gas: bool
    producers_spawning_outside: int
    addons_without_room: int


def set_cost(links: Sequence[UnitType], support: Sequence[UnitType], gaps: int) -> float:
    """The cost of these buildings and plugged gaps, wherever they stand."""
    price = sum(
        kind.cost.minerals * PER_MINERAL + kind.cost.gas * PER_GAS + tech_depth(kind) * PER_TECH_STEP
        for kind in (*links, *support)
    )
    return price + sum(IN_THE_WALL.get(kind, 0) for kind in links) + PER_GAP * gaps


def site_cost(location: WallLocation, x: Ints, y: Ints) -> Floats:
    """The cost of a building with its centre at each of these pixels."""
    points, away = np.column_stack([x, y]), []
    for start, end in np.array([choke.ends_px for choke in location.chokes]):
        along = np.clip((points - start) @ (end - start) / max(((end - start) ** 2).sum(), 1), 0, 1)
        away.append(np.hypot(*(points - start - along[:, None] * (end - start)).T))
    depot, levels = location.held[-1].px, location.analysis.terrain.height // 2
    low = levels[y // TILE_PX, x // TILE_PX] < levels[depot.tile.y, depot.tile.x]
    mouth_px = min(math.dist(depot, choke.px) for choke in location.chokes)
    beyond = np.maximum(np.hypot(x - depot.x, y - depot.y) - mouth_px, 0)
    return np.asarray((np.min(away, axis=0) + BEYOND_CHOKE * beyond) / TILE_PX + LOW_GROUND * low)
