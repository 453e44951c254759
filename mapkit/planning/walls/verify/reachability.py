"""Who can get in and out. This sees only boxes and exact free space, not how a wall was found.

A wall is never proved with the owner's depots as obstacles, so it holds whether or not they stand.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapkit.analysis import Base
from mapkit.errors import Notice
from mapkit.game import TILE_PX, ULTRALISK, Box, Pixel, UnitType
from mapkit.ground import FreeSpace, Ground, Ints, find_hops, find_way, with_hops
from mapkit.planning.walls.location import WallLocation

UNKNOWN_TERRAIN = Notice(
    "unknown_terrain",
    "the tile tables lack tiles here, so nothing can be proved; run `mapkit tilesets download`",
)


@dataclass(frozen=True, eq=False)
class Reach:
    """The regions of `space` that are joined to some bases, and whether they lead on to another start."""

    space: FreeSpace
    regions: set[int]
    open: bool

    def holds(self, px: Pixel) -> bool:
        return self.space.region_at(px) in self.regions

    def surrounds(self, px: Pixel) -> bool:
        """Like `holds`, for a point where this unit may not quite fit."""
        near = self.space.nearest(px, self.space.runs_in(Box.at(px).grown(TILE_PX // 2)))
        return near is not None and self.holds(near)

    def hop_near(self, boxes: Sequence[Box]) -> Pixel | None:
        """The corner within these regions that the unit can jump and that is nearest to one of `boxes`."""
        corners = (hop.px for hop in find_hops(self.space) if hop.regions[0] in self.regions)
        return min(corners, key=lambda px: min(map(Box.at(px).distance, boxes), default=0), default=None)

    def touches(self, box: Box) -> bool:
        return not self.regions.isdisjoint(self.space.regions_beside(box))


class Reachability:
    """Who can walk where at one wall location. All buildings and plugs must lie within `works`.

    A question is first tried in a zone round the base, which is enough if the unit is shut in there, or if it
    reaches a point that is known to lead to an enemy. Otherwise the whole map is flooded.
    """

    def __init__(self, location: WallLocation, works: Box) -> None:
        self.location, self.works = location, works
        self._zone = Box.around([location.extent.grown(2 * TILE_PX), works.grown(3 * TILE_PX)])
        self._rivals = [location.depot(base).footprint for base in location.rivals]
        #: How many cells of free space have been worked out, for callers that bound their work.
        self.cells_seen = 0

    def inside(self, ground: Ground, unit: UnitType, *, hopping: bool = False) -> Reach:
        """Where a unit can get to from the held bases' depots and mineral lines."""
        return self._reach(ground, unit, self._targets, hopping)

    def from_home(self, ground: Ground, unit: UnitType, *, whole_map: bool = False) -> Reach:
        """Where a unit can get to from the innermost held base.

        Without `whole_map`, ground that it reaches only by a detour outside the zone may be left out.
        """
        home = [self.location.depot(self.location.held[0]).box]
        return self._reach(ground, unit, home, hopping=False, whole_map=whole_map)

    def way_in(self, ground: Ground, unit: UnitType) -> list[Pixel] | None:
        """The proof: None if A* from the held bases runs out of ground, else a way to the outside."""
        return self._way(ground, unit, self._targets)

    def way_out(self, ground: Ground, unit: UnitType) -> list[Pixel] | None:
        return self._way(ground, unit, [self.location.depot(self.location.held[0]).box])

    def _way(self, ground: Ground, unit: UnitType, homes: list[Box]) -> list[Pixel] | None:
        space, homes = ground.free_space(unit, self._zone), _with_what_covers(homes, ground)
        starts, rivals, aim = (
            _spots_beside(space, homes),
            _runs_beside(space, self._rivals),
            self.works.center,
        )
        # Ground that reaches the zone's edge may have a way round, so the edge counts as a goal.
        way = find_way(space, starts, np.concatenate([rivals, space.runs_near_edge()]).tolist(), aim)
        if way is None:
            return None
        outside = dict(zip(*self._exits_in(space), strict=True))
        if outside and space.run_at(way[-1]) not in outside:
            way = find_way(space, starts, outside, aim)
        if way and (last := space.run_at(way[-1])) in outside:
            return [*way, Pixel(*outside[last])]
        space = ground.free_space(unit)
        goals = {space.run_at(spot): spot for rival in self._rivals for spot in _spots_beside(space, [rival])}
        way = find_way(space, _spots_beside(space, homes), (run for run in goals if run is not None), aim)
        return way and [*way, goals[space.run_at(way[-1])]]

    @cached_property
    def _targets(self) -> list[Box]:
        """What an enemy must not reach: each held depot, and the middle of each of its mining lanes."""
        middles = {
            Pixel((base.px.x + resource.px.x) // 2, (base.px.y + resource.px.y) // 2)
            for base in self.location.held
            for resource in base.resources
        }
        return [
            *(self.location.depot(base).box for base in self.location.held),
            *map(Box.at, sorted(middles)),
        ]

    def _reach(
        self, ground: Ground, unit: UnitType, homes: Sequence[Box], hopping: bool, whole_map: bool = False
    ) -> Reach:
        homes = _with_what_covers(homes, ground)
        for zone in (None,) if whole_map else (self._zone, None):
            space = ground.free_space(unit, zone)
            self.cells_seen += space.free.size
            regions = _regions_beside(space, homes)
            if hopping:
                regions = with_hops(regions, find_hops(space))
            if not regions.isdisjoint(_regions_beside(space, self._rivals)):
                return Reach(space, regions, open=True)
            at_edge = space.regions[space.runs_near_edge(math.ceil(unit.hop_px))]
            if regions.isdisjoint(at_edge.tolist()):
                break
            if not regions.isdisjoint(space.regions[self._exits_in(space)[0]].tolist()):
                return Reach(space, regions, open=True)
        return Reach(space, regions, open=False)

    def _exits_in(self, space: FreeSpace) -> tuple[list[int], list[list[int]]]:
        """Runs from which the unit is known to get to an enemy, and a pixel outside `works` in each."""
        unit = space.unit
        if not unit.fits_within(ULTRALISK):
            return [], []
        points = np.column_stack(self._exits) + np.array([unit.left - ULTRALISK.left, unit.up - ULTRALISK.up])
        runs = space.runs_at(*points.T)
        return runs[runs >= 0].tolist(), points[runs >= 0].tolist()

    def sheltered(self, inside: Reach) -> list[Base]:
        """The held bases, then the others whose depots lie wholly within a sealed `inside`."""
        location, space = self.location, inside.space
        others = (
            base
            for base in location.analysis.bases
            if base not in location.held and space.window.contains(base.px)
        )
        beside = (
            (base, space.regions_beside(location.depot(base).box)) for base in others if not inside.open
        )
        return [*location.held, *(base for base, regions in beside if regions and regions <= inside.regions)]

    @cached_property
    def _exits(self) -> tuple[Ints, Ints]:
        """Points in the zone from which the largest unit walks to an enemy without entering `works`."""
        ground, location = self.location.settled, self.location
        depots = [location.depot(base).box for base in location.analysis.bases if not base.start]
        boxes = np.concatenate([ground.obstacles, np.array([self.works, *depots])])
        space = FreeSpace(ground.terrain.walkable, boxes, ULTRALISK, ground.terrain.bounds)
        zone = self._zone.clipped(ground.terrain.bounds).grown(-TILE_PX)
        runs = space.runs_in(zone)
        runs = runs[np.isin(space.regions[runs], list(_regions_beside(space, self._rivals)))][::3]
        return np.maximum(space.runs.left[runs], zone.left), np.maximum(space.runs.top[runs], zone.top)


def _with_what_covers(homes: Sequence[Box], ground: Ground) -> list[Box]:
    """`homes`, and the box of any building on a depot's site, since that could hide the depot's own box."""
    depots = [home for home in homes if home.left < home.right]
    return [
        *homes,
        *(b.box for b in ground.buildings if any(b.box.contains(depot.center) for depot in depots)),
    ]


def _runs_beside(space: FreeSpace, boxes: Sequence[Box]) -> Ints:
    """The runs from which the unit touches one of `boxes`, or, for a box of one pixel, stands on it."""
    points = [box[:2] for box in boxes if box.left == box.right and box.overlaps(space.window)]
    runs = [space.runs_at(*np.array(points).T) if points else np.zeros(0, dtype=np.intp)]
    reaches = (space.unit.centers_hitting(box).grown(1) for box in boxes if box.left < box.right)
    runs += [space.runs_in(reach) for reach in reaches if reach.overlaps(space.window)]
    found = np.concatenate(runs)
    return found[found >= 0]


def _regions_beside(space: FreeSpace, boxes: Sequence[Box]) -> set[int]:
    return set(space.regions[_runs_beside(space, boxes)].tolist())


def _spots_beside(space: FreeSpace, boxes: Sequence[Box]) -> list[Pixel]:
    """A pixel in each run beside the boxes, as near as it can be to the first of them."""
    runs = np.unique(_runs_beside(space, boxes))
    x = np.clip(boxes[0].center.x, space.runs.left[runs], space.runs.right[runs])
    return list(map(Pixel, x.tolist(), space.runs.top[runs].tolist()))
