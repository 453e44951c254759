"""Checks, on exact free space, that new buildings cut no unit off from the places it must reach.

A building only ever takes ground away, so a route that is open in the finished base is open at every step.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from mapkit.analysis import Choke
from mapkit.game import LARVA, TILE_PX, TRAINS, WALK_PX, Box, Building, Pixel, Tile, UnitType
from mapkit.ground import FreeSpace, Ground, Ints, Mask, Reach, Terrain, barriers, spawn_px


def home_reach(
    ground: Ground, unit: UnitType, window: Box, depot: Building, shut: Sequence[Choke] = ()
) -> Reach:
    """Where `unit` can walk from the resource depot, within `window` and without crossing the `shut` chokes.

    Only the largest region beside the depot counts. Any other is a pocket between it and the minerals.
    """
    boxes = np.concatenate([ground.obstacles, barriers(choke.ends_px for choke in shut)])
    space = FreeSpace(ground.terrain.walkable, boxes, unit, window.clipped(ground.terrain.bounds))
    beside = sorted(space.regions_beside(depot.box, TILE_PX))
    if len(beside) > 1:
        runs = space.runs
        sizes = np.bincount(space.regions, (runs.right - runs.left + 1) * (runs.bottom - runs.top + 1))
        beside = [beside[int(sizes[beside].argmax())]]
    return Reach(space, set(beside))


def holds_each(reach: Reach, x: Ints, y: Ints) -> Mask:
    """`Reach.holds` for arrays of pixels, which may lie outside the window."""
    left, top, right, bottom = reach.space.window
    within = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
    held = np.zeros_like(within)
    held[within] = np.isin(reach.space.regions_at(x[within], y[within]), list(reach.regions))
    return held


@dataclass(frozen=True, eq=False)
class Access:
    """The places that one type of unit must always be able to reach.

    It must be able to walk between all the `points`, and from them up to each box in `targets`. `reach` is
    where it can walk on `ground` now.
    """

    ground: Ground
    reach: Reach
    points: tuple[Pixel, ...]
    targets: tuple[Box, ...] = ()

    @classmethod
    def from_depot(cls, ground: Ground, unit: UnitType, works: Box, depot: Building) -> Access:
        """Require a route from `depot` to every exit from `works`, the box that new buildings will lie in."""
        reach = home_reach(ground, unit, works.grown(3 * TILE_PX), depot)
        space = reach.space
        beside_depot = space.nearest(
            Pixel(depot.px.x, depot.box.bottom), np.isin(space.regions, list(reach.regions))
        )
        if beside_depot is None:
            return cls(ground, reach, ())
        outside = FreeSpace(space.walkable, np.vstack([ground.obstacles, works]), unit, space.window)
        runs = (int(np.argmax(outside.regions == region)) for region in sorted(outside.regions_near_edge()))
        exits = (Pixel(int(outside.runs.left[run]), int(outside.runs.top[run])) for run in runs)
        return cls(ground, reach, (beside_depot,)).requiring(exits)

    def requiring(self, points: Iterable[Pixel] = (), targets: Iterable[Box] = ()) -> Access:
        """Also require those of `points` and `targets` that the unit can reach now."""
        return replace(
            self,
            points=(*self.points, *filter(self.reach.holds, points)),
            targets=(*self.targets, *filter(self.reach.touches, targets)),
        )

    def after(self, buildings: Sequence[Building], points: Sequence[Pixel] = ()) -> Access | None:
        """The access once `buildings` stand, with `points` required too. None if any place is cut off."""
        ground, every = self.ground.adding(buildings), (*self.points, *points)
        space = ground.free_space(self.reach.space.unit, self.reach.space.window)
        home = space.region_at(self.points[0]) if self.points else None
        if home is None:
            return None
        reach = Reach(space, {home})
        if all(map(reach.holds, every)) and all(map(reach.touches, self.targets)):
            return Access(ground, reach, every, self.targets)
        return None


def boxes_along(waypoints: Sequence[Pixel], unit: UnitType) -> list[Box]:
    """Boxes that cover the ground which `unit` crosses as it walks straight from waypoint to waypoint."""
    legs = (np.linspace(*leg, math.ceil(math.dist(*leg) / WALK_PX) + 1) for leg in pairwise(waypoints))
    return [unit.box_at(Pixel(round(x), round(y))).grown(WALK_PX) for leg in legs for x, y in leg.tolist()]


def largest_trained(producer: UnitType) -> UnitType | None:
    return max(TRAINS.get(producer, ()), key=lambda unit: unit.width * unit.height, default=None)


@cache
def spawn_offset(producer: UnitType, large: UnitType) -> Pixel | None:
    """The point that must stay free for the producer's units, from the top-left corner of its footprint.

    The game puts a new unit on the first free spot of a fixed search. If `large` fits at this point, that
    first spot is free, so no other building can change where the unit appears. None if no ground unit is
    trained there.
    """
    unit = largest_trained(producer)
    if unit is None:
        return None
    building = Building(producer, Tile(8, 8))
    px = spawn_px(Ground(Terrain.flat(20, 20), buildings=(building,)), building, unit)
    assert px is not None
    if unit == LARVA:
        x, y = px.x, building.box.bottom + 1 + large.up
    else:
        x, y = aligned_center(unit, px, large)
    return Pixel(x - building.footprint.left, y - building.footprint.top)


def aligned_center(unit: UnitType, px: Pixel, large: UnitType) -> Pixel:
    """The centre at which the box of `large` has the same top-left corner as that of `unit` at `px`."""
    return Pixel(px.x - unit.left + large.left, px.y - unit.up + large.up)
