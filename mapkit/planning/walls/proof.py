"""Who can get in and out. Nothing here knows of chains: it sees only boxes and exact free space.

A wall is never proved with the owner's depots as obstacles, so it holds whether or not they stand.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapkit.analysis.model import Base
from mapkit.errors import Notice
from mapkit.game.geometry import TILE_PX, Box, Pixel
from mapkit.game.units import ULTRALISK, UnitType
from mapkit.ground.astar import find_way
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Ints
from mapkit.ground.ground import Ground
from mapkit.ground.hops import find_hops, with_hops
from mapkit.planning.walls.site import Site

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


class Siege:
    """Questions about one site, for buildings and plugs that all lie within `works`.

    Most are settled in a zone round the base: by ground that is enclosed within it, or that reaches a point
    known to lead to an enemy. Whatever is left is settled on the whole map.
    """

    def __init__(self, site: Site, works: Box) -> None:
        self.site, self.works = site, works
        self._zone = Box.around([site.extent.grown(2 * TILE_PX), works.grown(3 * TILE_PX)])
        self._rivals = [site.depot(base).box for base in site.rivals]

    def inside(self, ground: Ground, unit: UnitType, *, hopping: bool = False) -> Reach:
        """Where a unit can get to from the held bases' depots and mineral lines."""
        return self._reach(ground, unit, self._hearts, hopping)

    def from_home(self, ground: Ground, unit: UnitType) -> Reach:
        """Where a unit can get to from the innermost held base."""
        return self._reach(ground, unit, [self.site.depot(self.site.held[0]).box], hopping=False)

    def way_in(self, ground: Ground, unit: UnitType) -> list[Pixel] | None:
        """The proof: an A* search of the whole map, from the held bases to every other start."""
        return self._way(ground, unit, self._hearts)

    def way_out(self, ground: Ground, unit: UnitType) -> list[Pixel] | None:
        return self._way(ground, unit, [self.site.depot(self.site.held[0]).box])

    def _way(self, ground: Ground, unit: UnitType, homes: list[Box]) -> list[Pixel] | None:
        space = ground.free_space(unit)
        return find_way(space, _spots_beside(space, homes), _spots_beside(space, self._rivals))

    @cached_property
    def _hearts(self) -> list[Box]:
        return [box for base in self.site.held for box in self.heart_of(base)]

    def heart_of(self, base: Base) -> list[Box]:
        """The depot, and the middle of each mining lane."""
        x, y = base.px
        middles = {Pixel((x + other.px.x) // 2, (y + other.px.y) // 2) for other in base.resources}
        return [self.site.depot(base).box, *map(Box.at, sorted(middles))]

    def _reach(self, ground: Ground, unit: UnitType, homes: Sequence[Box], hopping: bool) -> Reach:
        for zone in (self._zone, None):
            space = ground.free_space(unit, zone)
            regions = _regions_beside(space, homes)
            if hopping:
                regions = with_hops(regions, find_hops(space))
            if not regions.isdisjoint(_regions_beside(space, self._rivals)):
                return Reach(space, regions, open=True)
            if zone is None or regions.isdisjoint(space.regions_near_edge(math.ceil(unit.hop_px))):
                break
            if unit.fits_within(ULTRALISK) and not regions.isdisjoint(self._regions_outside(space)):
                return Reach(space, regions, open=True)
        return Reach(space, regions, open=False)

    def _regions_outside(self, space: FreeSpace) -> list[int]:
        x, y = self._outposts
        unit = space.unit
        return list(space.regions_at(x - ULTRALISK.left + unit.left, y - ULTRALISK.up + unit.up).tolist())

    @cached_property
    def _outposts(self) -> tuple[Ints, Ints]:
        """Points in the zone from which the largest unit walks to an enemy without entering the works."""
        ground, site = self.site.settled, self.site
        depots = [site.depot(base).box for base in site.survey.bases if not base.start]
        boxes = np.concatenate([ground.obstacles, np.array([self.works, *depots])])
        space = FreeSpace(ground.terrain.walkable, boxes, ULTRALISK, ground.terrain.bounds)
        zone = self._zone.clipped(ground.terrain.bounds).grown(-TILE_PX)
        runs = space.runs_in(zone)
        runs = runs[np.isin(space.regions[runs], list(_regions_beside(space, self._rivals)))][::3]
        return np.maximum(space.runs.left[runs], zone.left), np.maximum(space.runs.top[runs], zone.top)


def _runs_beside(space: FreeSpace, boxes: Iterable[Box]) -> Ints:
    """The runs from which the unit touches one of `boxes`, or, for a box of one pixel, stands on it."""
    runs = [np.zeros(0, dtype=np.intp)]
    for box in boxes:
        reach = box if box.left == box.right else space.unit.centers_hitting(box).grown(1)
        if reach.overlaps(space.window):
            runs.append(space.runs_in(reach))
    return np.concatenate(runs)


def _regions_beside(space: FreeSpace, boxes: Iterable[Box]) -> set[int]:
    return set(space.regions[_runs_beside(space, boxes)].tolist())


def _spots_beside(space: FreeSpace, boxes: Iterable[Box]) -> list[Pixel]:
    """For each box, a pixel beside it in each region that reaches it."""
    spots = []
    for box in boxes:
        runs = _runs_beside(space, [box])
        regions = space.regions[runs]
        spots += [
            space.nearest(box.center, runs[regions == region]) for region in sorted(set(regions.tolist()))
        ]
    return [spot for spot in spots if spot is not None]
