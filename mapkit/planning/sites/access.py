"""Checks, on exact free space, that new buildings cut no unit off from the places that it must reach."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from mapkit.game import LARVA, TILE_PX, TRAINS, UNIT_TYPES, WALK_PX, Box, Building, Pixel, Tile, UnitType
from mapkit.ground import FreeSpace, Ground, Ints, Mask, Reach, Terrain, spawn_px


def home_reach(
    ground: Ground, unit: UnitType, window: Box, depot: Building, boxes: Ints | None = None
) -> Reach:
    """Where `unit` can walk from the resource depot within `window`, with further `boxes` in its way.

    Only the largest region beside the depot counts. Any other is a pocket between it and the minerals.
    """
    obstacles = ground.obstacles if boxes is None else np.concatenate([ground.obstacles, boxes])
    space = FreeSpace(ground.terrain, obstacles, unit, window.clipped(ground.terrain.bounds))
    beside = sorted(space.regions_beside(depot.box, TILE_PX))
    if len(beside) > 1:
        beside = [beside[int(space.region_sizes[beside].argmax())]]
    return Reach(space, set(beside))


class Access:
    """What one unit can reach from the depot on `ground`, and must still reach once more is built.

    That is every way out of `window`, the ground beside each of the `targets`, and each box of `new_units`.
    Boxes are rows of left, top, right, bottom.
    """

    def __init__(
        self, ground: Ground, unit: UnitType, window: Box, depot: Building, targets: Ints, new_units: Ints
    ) -> None:
        self._ground, self._unit, self._depot = ground, unit, depot
        self.reach = home_reach(ground, unit, window, depot)
        space = self.reach.space
        runs = np.column_stack(space.runs)[space.runs_near_edge()]
        at_top_or_left = (runs[:, :2] <= space.window[:2]).any(axis=1, keepdims=True)
        points = np.concatenate(
            [np.where(at_top_or_left, runs[:, :2], runs[:, 2:]), self._centers(new_units)]
        )
        self._points = points[self.reach.holds_each(*points.T)]
        self._targets = targets[_touches_each(self.reach, targets)]

    def _centers(self, new_units: Ints) -> Ints:
        return np.asarray(new_units[:, :2] + (self._unit.left, self._unit.up))

    def allows(self, boxes: Ints, targets: Ints, new_units: Ints) -> bool:
        """Whether, with `boxes` built, the unit reaches all that it did and these further places too."""
        if not self.reach.regions:
            return True
        reach = home_reach(self._ground, self._unit, self.reach.space.window, self._depot, boxes)
        points = np.concatenate([self._points, self._centers(new_units)])
        targets = np.concatenate([self._targets, targets])
        return bool(reach.holds_each(*points.T).all() and _touches_each(reach, targets).all())


def _touches_each(reach: Reach, boxes: Ints) -> Mask:
    if not (len(boxes) and reach.regions):
        return np.zeros(len(boxes), dtype=bool)
    space, unit = reach.space, reach.space.unit
    reached = space.regions == min(reach.regions)
    left, top, right, bottom = (side[reached].astype(np.int16) for side in space.runs)
    beside = boxes + np.array(unit.centers_hitting(Box(-1, -1, 1, 1)))
    x0, y0, x1, y1 = beside.T[..., None].astype(np.int16)
    return np.asarray(((left <= x1) & (right >= x0) & (top <= y1) & (bottom >= y0)).any(axis=1))


def boxes_along(waypoints: Sequence[Pixel], unit: UnitType) -> list[Box]:
    """Boxes that cover the ground which `unit` crosses as it walks straight from waypoint to waypoint."""
    legs = (np.linspace(*leg, math.ceil(math.dist(*leg) / WALK_PX) + 1) for leg in pairwise(waypoints))
    return [unit.box_at(Pixel(round(x), round(y))).grown(WALK_PX) for leg in legs for x, y in leg.tolist()]


def largest_trained(producer: UnitType) -> UnitType | None:
    return max(TRAINS.get(producer, ()), key=lambda unit: unit.width * unit.height, default=None)


def new_unit_box(producer: Building, large: UnitType) -> Box | None:
    """The box below a producer that must stay free for its units. None if it trains no ground unit.

    The game puts a new unit on the first free spot of a fixed search. If `large` fits here, that first spot
    is free, so no other building can change where the unit appears.
    """
    if (offset := _first_spot(producer.type.id)) is None:
        return None
    site = producer.footprint
    return large.box_at(Pixel(site.left + offset.x + large.left, site.top + offset.y + large.up))


@cache
def _first_spot(producer_id: int) -> Pixel | None:
    """Where the largest new unit's box begins below its producer, from the producer's top-left corner."""
    producer = Building(UNIT_TYPES[producer_id], Tile(8, 8))
    if (unit := largest_trained(producer.type)) is None:
        return None
    px = spawn_px(Ground(Terrain.flat(20, 20), buildings=(producer,)), producer, unit)
    assert px is not None
    box, site = unit.box_at(px), producer.footprint
    # What hatches from a larva is centred on it.
    left = px.x - TILE_PX // 2 if unit == LARVA else box.left
    return Pixel(left - site.left, max(box.top, site.bottom + 1) - site.top)
