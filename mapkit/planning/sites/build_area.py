"""The ground round one base as it fills with buildings.

A building only takes ground away. So if every route is open with all the buildings standing, then it is open
with any of them, built in any order.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from mapkit.analysis import Base, MapAnalysis, Start
from mapkit.game import (
    COMMAND_CENTER,
    TILE_PX,
    WALKS_PER_TILE,
    Box,
    Building,
    RaceRules,
    Role,
    Tile,
    UnitType,
)
from mapkit.ground import (
    Ground,
    Ints,
    Mask,
    addon_room,
    all_in_window,
    as_rows,
    grow,
    label_components,
    open_sites,
    placement_fault,
)
from mapkit.planning.sites.access import Access, boxes_along, new_unit_box
from mapkit.planning.walls import Wall

# How far from its resource depot a main is built up. On an open map, the main's area may be most of the map.
_MAIN_TILES = 36
# A neutral colony this far away can still spread creep into the area.
_CREEP_MARGIN_PX = 11 * TILE_PX
# The ground this near a choke stays empty, so that an army can gather and a ramp does not jam.
_CHOKE_CLEAR_PX = 3 * TILE_PX
# A building may cut off a nook of this many tiles, but no room that others could use.
_MOST_LOST_TILES = 16


def main_box(analysis: MapAnalysis, start: Start) -> Box:
    """The box within which a start's main is built up."""
    site = COMMAND_CENTER.footprint_at(start.tile)
    boxes = [analysis.partition.bounds[area] for area in start.main_areas]
    return Box.around([site, *boxes]).clipped(site.grown(_MAIN_TILES * TILE_PX))


def open_tiles(ground: Ground, window: Box) -> Mask:
    """Per tile of `window`, whether it is walkable all over, with no part of any obstacle on it."""
    rows, columns = window.cells(TILE_PX)
    cells = ground.terrain.walkable[WALKS_PER_TILE * rows.start :, WALKS_PER_TILE * columns.start :]
    cells = cells[
        : WALKS_PER_TILE * (rows.stop - rows.start), : WALKS_PER_TILE * (columns.stop - columns.start)
    ]
    tiles = all_in_window(cells, WALKS_PER_TILE, WALKS_PER_TILE)[::WALKS_PER_TILE, ::WALKS_PER_TILE]
    return tiles & ~_under(map(Box._make, ground.obstacles.tolist()), window, tiles.shape)


def wall_boxes(wall: Wall) -> list[Box]:
    """The boxes of a wall's buildings and plugs, but for the hatchery of the base that it protects."""
    pieces = [building.box for building in wall.buildings if building.tile not in wall.protects_tiles]
    return pieces + [plug.box for plug in (*wall.plugs, *(wall.plugs_once_mined_out or ()))]


def _under(boxes: Iterable[Box], window: Box, shape: tuple[int, ...]) -> Mask:
    tiles = np.zeros(shape, dtype=bool)
    x, y = window.left // TILE_PX * TILE_PX, window.top // TILE_PX * TILE_PX
    for left, top, right, bottom in boxes:
        tiles[Box(left - x, top - y, right - x, bottom - y).cells(TILE_PX)] = True
    return tiles


class BuildArea:
    """The sites within the box `works` for the owner of `base`, whose `large` units must get out.

    `large` lists the largest last. Any of `walls` may be built, and `standing` are the owner's other
    buildings. The ground under `new_units` stays within reach, as does that below every producer.

    Masks are per tile of `window`, and `cells` cuts them from a mask of the whole map. Workers can get to the
    `reached` tiles with any wall shut, and buildings may go on the `free` ones. The *walkway* is the `open`
    ground that is joined to the resource depot.
    """

    def __init__(
        self,
        analysis: MapAnalysis,
        base: Base,
        works: Box,
        rules: RaceRules,
        large: Sequence[UnitType],
        walls: Sequence[Wall] = (),
        standing: Sequence[Building] = (),
        new_units: Sequence[Box] = (),
    ) -> None:
        self.analysis, self.base, self.rules, self.large = analysis, base, rules, large[-1]
        self.depot = Building(rules.depot, base.tile)
        self.window = works.grown(2 * TILE_PX).clipped(analysis.terrain.bounds)
        self.cells = self.window.cells(TILE_PX)
        self.origin = Tile(self.cells[1].start, self.cells[0].start)
        #: With the resource depot and its creep, and nothing else of the owner's.
        self.ground = (
            analysis.ground.near(works.grown(_CREEP_MARGIN_PX)).without(base.blocked_by).adding([self.depot])
        )
        #: Each new building, and whether room is kept for its addon.
        self.buildings: dict[Building, bool] = {}
        self._proved: set[Building] = set()
        self._sites: dict[UnitType, Mask] = {}

        nearby = self.window.grown(2 * TILE_PX)
        self.walls = [wall for wall in walls if any(map(nearby.overlaps, wall_boxes(wall)))]
        standing = [building for building in standing if building.box.overlaps(nearby)]
        depots = [Building(rules.depot, other.tile) for other in analysis.bases if other.id != base.id]
        depots = [depot for depot in depots if depot.box.overlaps(nearby)]
        fewest = self.ground.adding([*standing, *_addons(self.ground, [self.depot])])
        fullest = fewest.adding([*depots, *_addons(self.ground.adding(depots), depots)])
        below = [*new_units, *self._new_units(fullest.buildings)]
        self._workers, self._army = self._accesses(fewest, fullest, large, as_rows(below))

        y, x = np.mgrid[self.cells] * TILE_PX + TILE_PX // 2
        self.reached: Mask = np.all([access.reach.holds_each(x, y) for access in self._workers], axis=0)
        self.open = self.reached & open_tiles(fullest, self.window)
        self._clear = self._kept_clear([self.depot, *depots], below)
        taken = self.under(building.footprint for building in fullest.buildings)
        self.free = self.reached & self.under([works]) & ~self._clear & ~taken
        self._clear |= analysis.mineral_lines[self.cells]
        # Per tile, the number of the building on it that must border on the walkway, counted from 1.
        self._numbers = np.zeros(self.free.shape, dtype=np.intp)
        self._boxes: list[Box] = []
        self._unit_boxes: list[Box] = []
        self.beside_depot = self.under([self.depot.footprint.grown(TILE_PX)])
        self._walkway = self._find_walkway(self.open)

    def _accesses(
        self, fewest: Ground, fullest: Ground, large: Sequence[UnitType], new_units: Ints
    ) -> tuple[list[Access], list[Access]]:
        """The workers' routes with each wall shut, and the large units' with it open.

        Each case keeps only the routes that are open in it, so that with the fewest buildings is one too.
        """
        shut = (
            [fewest, fullest]
            if not self.walls and len(fullest.buildings) > len(fewest.buildings)
            else [fewest]
        )
        opened = shut.copy()
        for wall in self.walls:
            shut.append(fullest.adding([*wall.buildings, *wall.plugs]))
            opened.append(fullest.adding(b for index, b in enumerate(wall.buildings) if index != wall.gate))
        boxes = [resource.box for resource in self.base.resources] + [b.box for b in fullest.buildings]
        targets = as_rows({*boxes, *(box for wall in self.walls for box in wall_boxes(wall))})
        where = self.window, self.depot
        return (
            [Access(ground, self.rules.worker, *where, targets, new_units) for ground in shut],
            [Access(ground, unit, *where, targets[:0], new_units) for unit in large for ground in opened],
        )

    def _kept_clear(self, depots: Sequence[Building], new_units: Sequence[Box]) -> Mask:
        boxes = [*new_units, *(_lane_below(depot) for depot in depots)]
        boxes += [
            Box.at(choke.px).grown(_CHOKE_CLEAR_PX)
            for choke in self.analysis.chokes
            if self.window.grown(_CHOKE_CLEAR_PX).contains(choke.px)
        ]
        for wall in self.walls:
            # A building within two tiles of a wall could change where the wall's producers put their units.
            boxes += [box.grown(2 * TILE_PX) for box in wall_boxes(wall)]
            boxes += boxes_along(wall.way_out_px, self.large)
            boxes += [building.footprint for building in wall.upgrade.buildings] if wall.upgrade else []
        return self.under(boxes) | self.analysis.kept_clear[self.cells] | self.analysis.gas_routes[self.cells]

    def _new_units(self, buildings: Iterable[Building]) -> list[Box]:
        return [box for building in buildings if (box := new_unit_box(building, self.large))]

    def under(self, boxes: Iterable[Box]) -> Mask:
        """The tiles that any of `boxes` touches."""
        return _under(boxes, self.window, self.analysis.kept_clear[self.cells].shape)

    def sites(self, kind: UnitType, allowed: Mask | None = None, *, addon: bool = False) -> Mask:
        """The top-left tiles where `kind` fits on free tiles that are `allowed`, given power or creep."""
        if kind not in self._sites:
            self._sites[kind] = self._first_sites(kind)
        sites = self._sites[kind] & all_in_window(
            self.free if allowed is None else self.free & allowed, *kind.size_tiles
        )
        at_origin, (width, height) = Building(kind, Tile(0, 0)), kind.size_tiles
        for room in addon_room(at_origin) if addon else ():
            sites &= np.roll(self.sites(room.type, allowed), (-room.tile.y, -room.tile.x), axis=(0, 1))
        if new_unit_box(at_origin, self.large):
            sites &= np.roll(all_in_window(self._walkway, width, 1), -height, axis=0)
        return sites

    def _first_sites(self, kind: UnitType) -> Mask:
        """The legal sites of the empty area from which new units could walk away."""
        sites = open_sites(self.ground, kind)[self.cells]
        if box := new_unit_box(Building(kind, self.origin), self.large):
            y, x = np.multiply(np.nonzero(sites), TILE_PX)
            sites[sites] = self._army[-1].reach.holds_each(
                x + box.left + self.large.left, y + box.top + self.large.up
            )
        if box and kind.spreads_creep:
            # Larvae gather below a hatchery only if its last row takes creep.
            width, height = kind.size_tiles
            sites &= np.roll(
                all_in_window(self.ground.terrain.takes_creep[self.cells], width, 1), 1 - height, axis=0
            )
        return sites

    def centers(self, kind: UnitType, sites: Mask) -> tuple[Ints, Ints]:
        """The x and y of the centre of `kind` on each of the top-left tiles `sites`."""
        (row, column), first = np.nonzero(sites), kind.center_at(self.origin)
        return column * TILE_PX + first.x, row * TILE_PX + first.y

    def _find_walkway(self, open_: Mask) -> Mask:
        width = math.ceil(self.large.width / TILE_PX)
        parts = label_components(all_in_window(open_, width, 1) if width > 1 else open_)[0]
        beside = dict.fromkeys(parts[self.beside_depot].tolist())
        walkway: Mask = max((parts == (part or -1) for part in beside), key=np.count_nonzero)
        if width > 1:
            walkway[:, 1:] |= walkway[:, :-1].copy()
        return walkway

    def add(self, building: Building, *, addon: bool = False, on_walkway: bool = True) -> bool:
        """Add a building, unless it would shut something in. Either way its site is not offered again.

        The test goes by whole tiles, and `prove` has the last word. Among the minerals whole tiles tell
        little, so if a building need not be `on_walkway`, it gets an exact test when it fails that one.
        """
        self._sites[building.type][building.tile.y - self.origin.y, building.tile.x - self.origin.x] = False
        parts = [building, *addon_room(building)] if addon else [building]
        tiles, units = self.under(part.footprint for part in parts), self._new_units([building])
        boxes = [part.box for part in parts]
        # A new dragoon sticks out of its lane by a pixel, which only the tallest buildings mind.
        clashes = (*product(units, self._boxes), *product(self._unit_boxes, boxes))
        if not self.free[tiles].all() or any(unit.overlaps(box) for unit, box in clashes):
            return False
        lane = self.under([_lane_below(building)] if units else [])
        walkway, numbers = self._find_walkway(self.open & ~tiles), self._numbers.copy()
        numbers[self.under([building.footprint]) if addon else tiles] = count = numbers.max() + 1
        bordering = np.bincount(numbers[grow(walkway)], minlength=count + 1) > 0
        lost = (self._walkway | lane) & ~(walkway | tiles)
        harmless = np.count_nonzero(lost) <= _MOST_LOST_TILES and not (self._clear | lane)[lost].any()
        if not (harmless and bordering[numbers].all()):
            if on_walkway:
                return False
            self.buildings[building] = addon
            self._bisect(self._workers[0], [b for b in self.buildings if b != building], [building])
            if building not in self.buildings:
                return False
            numbers *= bordering[numbers]
        self.buildings[building] = addon
        self._walkway, self._numbers = walkway, numbers
        self._boxes += boxes
        self._unit_boxes += units
        self._clear |= lane
        self.open &= ~tiles
        self.free &= ~(tiles | lane)
        return True

    def remove(self, buildings: Iterable[Building]) -> None:
        for building in buildings:
            parts = self.with_addons([building])
            del self.buildings[building]
            self._proved.discard(building)
            tiles = self.under(part.footprint for part in parts)
            self._boxes = [box for box in self._boxes if all(box != part.box for part in parts)]
            self._numbers[tiles] = 0
            self.open |= tiles
            self.free |= tiles
            self._walkway = self._find_walkway(self.open)

    def placed(self, kind: UnitType, role: Role, addon: bool = False) -> list[Building]:
        """The new buildings of this sort, in the order in which they were added."""
        return [b for b, room in self.buildings.items() if (b.role, room, b.type) == (role, addon, kind)]

    def with_addons(self, buildings: Sequence[Building]) -> list[Building]:
        return [*buildings, *(room for b in buildings if self.buildings[b] for room in addon_room(b))]

    @property
    def solid(self) -> list[Building]:
        """The new buildings, and the addons that have room kept."""
        return self.with_addons(list(self.buildings))

    def prove(self) -> bool:
        """Remove the new buildings that cut a unit off on exact free space. True if there were none."""
        count = len(self.buildings)
        for access in (*self._workers, *self._army):
            self._bisect(access, [*self._proved], [b for b in self.buildings if b not in self._proved])
        self._proved = set(self.buildings)
        return len(self.buildings) == count

    def _bisect(self, access: Access, kept: list[Building], fresh: list[Building]) -> None:
        """Add to `kept` those of `fresh` that `access` allows, and remove the rest. Earlier ones win."""
        every = kept + fresh
        boxes = as_rows(part.box for part in self.with_addons(every))
        # Workers must get to each building, and large units away from each producer.
        is_worker = access in self._workers
        new_units = as_rows([] if is_worker else self._new_units(every))
        if not fresh or access.allows(boxes, boxes[: len(every) * is_worker], new_units):
            kept += fresh
        elif len(fresh) == 1:
            self.remove(fresh)
        else:
            self._bisect(access, kept, fresh[: len(fresh) // 2])
            self._bisect(access, kept, fresh[len(fresh) // 2 :])


def _lane_below(building: Building) -> Box:
    left, _, right, bottom = building.footprint
    return Box(left, bottom + 1, right, bottom + TILE_PX)


def _addons(ground: Ground, depots: Sequence[Building]) -> list[Building]:
    return [addon for depot in depots for addon in addon_room(depot) if not placement_fault(ground, addon)]
