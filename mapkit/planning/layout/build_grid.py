"""The ground of one main as it fills up: what is free, what is kept clear, and how far things are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from mapkit.analysis import mining_lanes
from mapkit.game import PYLON, TILE_PX, Box, Building, Pixel, Tile, UnitType
from mapkit.ground import (
    ADDON_OFFSET,
    Floats,
    Mask,
    addon_room,
    all_in_window,
    grow,
    legal_sites,
    open_sites,
    placement_fault,
)
from mapkit.planning.layout.kinds import CREEP_COLONY, covering, doorstep, range_px
from mapkit.planning.layout.perimeter import Perimeter
from mapkit.planning.layout.ways import Ways, holds_each

# Room for an army to gather inside the exit.
_MUSTER_TILES = 4


class BuildGrid:
    """Tile masks of the whole map. Nothing is built on `barred` tiles, and on `lanes` only if need be."""

    def __init__(self, perimeter: Perimeter) -> None:
        self.perimeter, self.large = perimeter, perimeter.large
        self.buildings: list[Building] = []
        #: The ground with only the sources that need no tech, so that the build order cannot go in a circle.
        self.fed = perimeter.built
        self._open_ways()
        analysis = perimeter.analysis
        self._floor = self._tiles_reached()
        in_main = np.isin(analysis.partition.area_by_tile, perimeter.start.main_areas)
        self.barred = analysis.kept_clear | ~(self._floor & in_main & self._under([perimeter.main]))
        self._bar_fixtures()
        self.from_home = _steps(self._floor, self._under([perimeter.depot.footprint], 1))
        self.from_exit = self._steps_from_exit()
        resources = [resource.footprint for resource in perimeter.home.resources]
        self.behind_minerals = self._under(resources, 1)
        #: Beside the mining lanes and the depot, where only static defence may stand.
        self.bustle = grow(mining_lanes([perimeter.home], self.barred.shape))
        self.bustle |= self._under([perimeter.depot.footprint], 1)
        self.lanes = self._road()
        rock = ~(self._floor | perimeter.built.occupied)
        #: Per tile, the share of the ground within two tiles that is cliff or lies outside.
        self.edges: Floats = ndimage.correlate(rock * 1, np.ones((5, 5), int), mode="constant", cval=1) / 25

    def _open_ways(self) -> None:
        perimeter = self.perimeter
        depot, worker = perimeter.depot, perimeter.rules.worker
        works = perimeter.main.grown(TILE_PX)
        room = [addon for addon in addon_room(depot) if not placement_fault(perimeter.built, addon)]
        spawns = [(unit, px) for _, unit, px, _ in perimeter.spawns if px]
        self._spawn_boxes = [unit.box_at(px) for unit, px in spawns]
        army = Ways.through(perimeter.opened.adding(room), self.large, works, depot)
        self.army = army.keeping(filter(None, (army.reach.space.nearest(px) for _, px in spawns)))
        doors = [resource.box for resource in perimeter.home.resources]
        doors += [b.box for b in perimeter.buildings] + [plug.box for plug in perimeter.wall.plugs]
        self.workers = Ways.through(perimeter.closed.adding(room), worker, works, depot).keeping(
            (covering(unit, px, worker) for unit, px in spawns), doors
        )

    def _tiles_reached(self) -> Mask:
        """The tiles whose centres a worker gets to with the wall shut."""
        floor = self._under([self.workers.reach.space.window])
        y, x = np.nonzero(floor)
        floor[y, x] = holds_each(self.workers.reach, x * TILE_PX + TILE_PX // 2, y * TILE_PX + TILE_PX // 2)
        return floor

    def _bar_fixtures(self) -> None:
        perimeter = self.perimeter
        site = perimeter.depot.footprint
        self.barred |= self._under([site._replace(bottom=site.bottom + TILE_PX)])
        self.barred |= self._under(self._spawn_boxes, 1)
        self.barred |= self._under(addon.footprint for addon in addon_room(perimeter.depot))
        # Two tiles keep a new building out of the search for where the wall's own producers put their units.
        self.barred |= self._under((building.footprint for building in perimeter.buildings), 2)
        self.barred |= self._under((plug.box for plug in perimeter.wall.plugs), 2)

    def _under(self, boxes: Iterable[Box], margin_tiles: int = 0) -> Mask:
        tiles = np.zeros_like(self.perimeter.analysis.terrain.buildable)
        for box in boxes:
            tiles[box.grown(margin_tiles * TILE_PX).cells(TILE_PX)] = True
        return tiles

    def _steps_from_exit(self) -> Floats:
        """From the gate or the main's chokes; on an island, from the depot."""
        perimeter = self.perimeter
        chokes = [Box.at(perimeter.analysis.chokes[choke].px) for choke in perimeter.start.main_chokes]
        gates = [thing.box for thing in (perimeter.gate, *perimeter.wall.plugs) if thing]
        for exits in (gates if perimeter.wall.at == "main" else [], chokes):
            for margin_tiles in (1, 3):
                if (sources := self._under(exits, margin_tiles) & grow(self._floor)).any():
                    return _steps(grow(self._floor), sources)
        return self.from_home

    def _road(self) -> Mask:
        """The muster ground, and a road to it from the depot, two tiles wide and with few bends."""
        road = np.zeros_like(self.barred)
        if self.from_exit is self.from_home:
            return road
        muster = self.from_exit < _MUSTER_TILES - 1
        wide = all_in_window(self._floor, 2, 2)
        steps = np.pad(_steps(wide, wide & grow(muster)), 1, constant_values=np.inf)
        starts = np.where(np.pad(self.from_home <= 1, 1), steps, np.inf)
        y, x = divmod(int(starts.argmin()), steps.shape[1])
        headings = [(0, 1), (1, 0), (0, -1), (-1, 0)]
        for left in range(int(steps[y, x]) if np.isfinite(starts[y, x]) else 0, 0, -1):
            road[y - 1 : y + 1, x - 1 : x + 1] = True
            headings.sort(key=lambda heading: bool(steps[y + heading[0], x + heading[1]] >= left))
            y, x = y + headings[0][0], x + headings[0][1]
        return road | muster

    def sites(self, kind: UnitType, avoid: Mask, *, powered: bool = True) -> Mask:
        """The top-left tiles where `kind` fits off `avoid`, with room for its addon and for its units."""
        reserved = self.barred | avoid
        if not range_px(kind):
            reserved |= self.bustle
        find = open_sites if kind.needs_power and not powered else legal_sites
        sites = find(self.fed, kind, reserved)
        for addon in addon_room(Building(kind, Tile(0, 0))):
            room = open_sites(self.fed, addon.type, reserved)
            sites &= np.roll(room, (-ADDON_OFFSET.y, -ADDON_OFFSET.x), axis=(0, 1))
        if step := doorstep(kind, self.large):
            y, x = np.nonzero(sites)
            sites[y, x] = holds_each(self.army.reach, x * TILE_PX + step.x, y * TILE_PX + step.y)
        if step and kind.spreads_creep:
            # Larvae gather below only if the ground there is free.
            free = self.fed.terrain.buildable & ~self.army.ground.occupied
            sites &= np.roll(all_in_window(free, kind.size_tiles[0], 1), -kind.size_tiles[1], axis=0)
        return sites

    def add(
        self, block: Sequence[Building], sources: Sequence[Building] = (), bulk: UnitType | None = None
    ) -> list[Building] | None:
        """Build `block` and its `sources` unless that closes a way. Returns `block` in an order that works.

        `bulk` has a box that holds whatever type may in the end stand on one of the block's sites.
        """
        new = [*sources, *block]
        solid = [*sources, *(replace(building, type=bulk or building.type) for building in block)]
        solid += (addon for building in block for addon in addon_room(building))
        steps = [(building.footprint, doorstep(building.type, self.large)) for building in block]
        spots = [Pixel(site.left + step.x, site.top + step.y) for site, step in steps if step]
        army = self.army.past(solid, spots)
        workers = army and self.workers.past(solid)
        if army is None or workers is None or not all(workers.reach.touches(b.box) for b in sources):
            return None
        doors = dict(zip(new, (building.box for building in solid), strict=False))
        order = _inside_out(block, [b for b in block if workers.reach.touches(doors[b])])
        if order is None:
            return None
        self.army, self.workers = army, workers.keeping(doors=doors.values())
        self.buildings += new
        self.barred |= self._under(building.footprint for building in solid)
        self.barred |= self._under(
            site._replace(top=site.bottom + 1, bottom=site.bottom + TILE_PX) for site, step in steps if step
        )
        feeding = [b for b in new if b.type in (PYLON, CREEP_COLONY) or b.type.is_depot]
        self.fed = self.fed.adding(feeding) if feeding else self.fed
        return order

    def fence(self, block: Iterable[Building]) -> None:
        """Keep a lane round a finished block."""
        solid = (part.footprint for building in block for part in (building, *addon_room(building)))
        self.lanes |= self._under(solid, 1)


def _steps(floor: Mask, sources: Mask) -> Floats:
    """Tiles to walk from `sources`, along the axes; infinite where there is no way."""
    steps = np.full(floor.shape, np.inf)
    for window in ndimage.find_objects((floor | sources).astype(np.int8)):
        front, left, count = sources[window], floor[window].copy(), 0
        while front.any():
            steps[window][front] = count
            left &= ~front
            front, count = grow(front) & left, count + 1
    return steps


def _inside_out(block: Sequence[Building], reached: Sequence[Building]) -> list[Building] | None:
    """The walled-in buildings first: their builder walks over the site of a neighbour that comes later."""
    order, pending = list(reached), [building for building in block if building not in reached]
    while pending:
        layer = [b for b in pending if any(_share_a_side(b.footprint, other.footprint) for other in order)]
        if not layer:
            return None
        order, pending = layer + order, [building for building in pending if building not in layer]
    return order


def _share_a_side(one: Box, other: Box) -> bool:
    gaps = one.gap(other)
    return max(gaps) == 0 and min(gaps) <= -2 * TILE_PX
