"""Fills a build area with blocks of buildings, and the pylons or creep colonies that they need."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mapkit.game import (
    PYLON,
    TILE_PX,
    TRAINS,
    Box,
    Building,
    Role,
    Tile,
    UnitType,
    is_source,
    prerequisites,
    unit_type,
)
from mapkit.ground import (
    Floats,
    Mask,
    all_in_window,
    grid_walks,
    grow,
    is_powered,
    within_creep_reach,
)
from mapkit.planning.placement import best_first
from mapkit.planning.sites.access import new_unit_box
from mapkit.planning.sites.blocks import best_block
from mapkit.planning.sites.build_area import BuildArea, wall_boxes

CREEP_COLONY = unit_type("creep_colony")
# Where the first creep is scarce, as in a narrow main, a colony that adds little is not worth its own tiles.
_LEAST_NEW_CREEP_TILES = 12
# A block larger than this would need a lane through it.
_MOST_IN_BLOCK = 8
# Costs are in tiles of walking. Ground that is reached only through a gap between tiles counts as this far.
_FAR_TILES = 99
# What it is worth to have only cliff around. Supply and tech leave the middle to production.
_AT_EDGE = 8.0
# What it is worth to need no new pylon or creep colony. Zerg would sooner walk than build a colony.
_POWERED, _ON_CREEP = 3.0, 20.0
# With its lanes and the corners that are left over, a building takes about this many times its own tiles.
_ROOM_PER_TILE = 2.3
# In a cramped base many sites would each shut a unit in. This bounds the time spent on replacing them.
_MOST_ROUNDS = 6
# Roads end this near to an exit.
_RALLY_TILES = 3


class Group(NamedTuple):
    """Buildings that stand together in blocks. `addon` keeps room for one beside each."""

    kind: UnitType
    role: Role
    addon: bool = False


def stand_in(kinds: Collection[UnitType]) -> UnitType:
    """A type for sites that any of `kinds` may take. They have one size, and its box holds each of theirs."""
    # Its other fields come from the most demanding type: the factory, or else any producer.
    like = max(kinds, key=lambda k: (k == unit_type("factory"), k in TRAINS, not k.is_depot, k.needs_power))
    left, up, right, down = map(max, zip(*((k.left, k.up, k.right, k.down) for k in kinds), strict=True))
    return replace(like, left=left, up=up, right=right, down=down)


class Packer:
    """Builds on the tiles of `area` that lie in the map's areas `area_ids`, and keeps roads to their exits.

    With `in_order`, the buildings will go up in a chosen order, so one may need a hatchery's creep or a
    defence's pylon. Otherwise only the packer's own pylons and colonies count. A `cramped` packer keeps no
    roads and no margin round the resources, but only what the area itself needs to shut nothing in.
    """

    def __init__(
        self, area: BuildArea, area_ids: Collection[int], *, in_order: bool = False, cramped: bool = False
    ) -> None:
        self.area, self._in_order = area, in_order
        self._creep_of: dict[Building, Mask] = {}
        analysis, walkable = area.analysis, grow(area.reached)
        chokes = (c for c in analysis.chokes if (c.areas[0] in area_ids) != (c.areas[1] in area_ids))
        exits = [area.under([Box.at(choke.px).grown(TILE_PX)]) for choke in chokes if not choke.blocked_by]
        for wall in area.walls:
            if (wall.start_tile, wall.at) == (area.base.tile, "main"):
                exits.append(area.under(box.grown(TILE_PX) for box in wall_boxes(wall)))
        exits = [tiles for tiles in exits if (tiles & walkable).any()]
        beside_depot = area.beside_depot
        walks = np.minimum(
            grid_walks(walkable, np.array([beside_depot, *exits]), diagonals=False), _FAR_TILES
        )
        self._from_home, self._from_exit = walks[0], walks[1:].min(axis=0) if exits else walks[0]
        self._keeps_roads = bool(exits) and not cramped
        self._edges = _share_around(~(area.reached | area.ground.occupied[area.cells]), 5)

        self._off_line = ~analysis.mineral_lines[area.cells]
        beside_mining = beside_depot | area.under(r.footprint.grown(TILE_PX) for r in area.base.resources)
        self.allowed = np.isin(analysis.partition.area_by_tile[area.cells], list(area_ids))
        self.allowed &= self._off_line if cramped else self._off_line & ~beside_mining
        if self._keeps_roads:
            self._keep_roads(area.reached, beside_depot, walks[1:])

    def _keep_roads(self, walkable: Mask, start: Mask, from_exits: Floats) -> None:
        """Keep a road from `start` to each exit, two tiles wide and with few bends."""
        wide = all_in_window(walkable, 2, 2)
        for steps in grid_walks(wide, from_exits <= _RALLY_TILES, diagonals=False):
            y, x = divmod(int(np.where(start, steps, np.inf).argmin()), steps.shape[1])
            headings = [(0, 1), (1, 0), (0, -1), (-1, 0)]
            # The last row and column are never wide, so an index of -1 finds no way either.
            for left in range(int(steps[y, x]) if start[y, x] and steps[y, x] < np.inf else -1, -1, -1):
                self.allowed[y : y + 2, x : x + 2] = False
                # The sort is stable, so the road keeps its heading for as long as that leads to the exit.
                headings.sort(key=lambda heading: bool(steps[y + heading[0], x + heading[1]] >= left))
                y, x = y + headings[0][0], x + headings[0][1]

    @property
    def sources(self) -> list[Building]:
        """The pylons, creep colonies and hatcheries that other buildings may depend on."""
        own = (b for b in self.area.buildings if self._in_order or b.role == "support")
        return [building for building in own if is_source(building.type) and not prerequisites(building.type)]

    def sources_for(self, building: Building) -> tuple[int, ...] | None:
        """The indices of the sources that serve `building`: empty if it needs none, None if it lacks one."""
        tiles = building.footprint.cells(TILE_PX)
        if building.type.needs_power:
            x, y = np.array([source.px for source in self.sources], dtype=int).reshape(-1, 2).T
            serves = is_powered(building.px.x - x, building.px.y - y)
        elif building.type.needs_creep and not self.area.ground.creep[tiles].all():
            serves = np.array([self._creep(source)[tiles].all() for source in self.sources])
        else:
            return ()
        return tuple(np.flatnonzero(serves).tolist()) or None

    def _creep(self, source: Building) -> Mask:
        if source not in self._creep_of:
            self._creep_of[source] = self.area.ground.adding([source]).creep
        return self._creep_of[source]

    def build(self, top_up: Callable[[], None]) -> None:
        """Call `top_up` to add buildings, and prove them. If some fail, call it again to replace them."""
        area = self.area
        for _ in range(_MOST_ROUNDS):
            top_up()
            if area.prove():
                return
            lost = [building for building in area.buildings if self._lacks_source(building)]
            area.remove(lost)

    def _lacks_source(self, building: Building) -> bool:
        if building.role == "defense" and building.type.needs_power and not self._in_order:
            return not self.area.placed(PYLON, "defense")
        return self.sources_for(building) is None

    def fill_all(self, counts: Mapping[Group, int]) -> None:
        """`fill` each group. Where room is short, each first gets its share, so that none takes it all."""
        needed = sum(count * math.prod(group.kind.size_tiles) for group, count in counts.items())
        room = np.count_nonzero(self.area.free & self.allowed) / max(_ROOM_PER_TILE * needed, 1)
        for share in (min(room, 1), 1):
            for group, count in counts.items():
                self.fill(group, math.ceil(share * count))

    def fill(self, group: Group, count: int) -> None:
        """Add buildings, a block at a time, until the group has `count` of them or no site is left."""
        area, kind = self.area, group.kind
        # Each row of producers has a lane below it, where their units appear.
        lane = bool(new_unit_box(Building(kind, Tile(0, 0)), area.large))
        pitch = (kind.size_tiles[0] + 2 * group.addon, kind.size_tiles[1] + lane)
        while (missing := count - len(self.area.placed(*group))) > 0:
            cost = np.where(area.sites(kind, self.allowed, addon=group.addon), self._cost(group), np.inf)
            if not (tiles := best_block(cost, pitch, min(missing, _MOST_IN_BLOCK))):
                return
            block = [Building(kind, Tile(x + area.origin.x, y + area.origin.y), group.role) for x, y in tiles]
            block = [building for building in block if area.add(building, addon=group.addon)]
            while unpowered := [b for b in block if kind.needs_power and self.sources_for(b) is None]:
                if not self._add_pylon(unpowered):
                    area.remove(unpowered)
                    block = [building for building in block if building not in unpowered]
            if block and group.role == "production" and self._keeps_roads:
                around = area.under(part.footprint.grown(TILE_PX) for part in area.with_addons(block))
                self.allowed &= ~around
                self._keep_roads(area.open & self._off_line, around, self._from_exit[None])

    def _cost(self, group: Group) -> Floats:
        """The cost of each top-left tile for a building of this group."""
        area, kind, (width, height) = self.area, group.kind, group.kind.size_tiles
        if group.role != "production":
            cost = self._from_home - self._from_exit / 3 - _AT_EDGE * self._edges
        elif kind.spreads_creep:
            cost = self._from_home + self._from_exit / 2
        else:
            cost = self._from_exit + self._from_home / 2
        cost = np.roll(cost, (-(height // 2), -(width // 2)), axis=(0, 1))
        if kind.needs_power and self.sources:
            (x, y), pylons = area.centers(kind, area.free), np.array([pylon.px for pylon in self.sources])
            cost[area.free] -= _POWERED * is_powered(x - pylons[:, :1], y - pylons[:, 1:]).any(axis=0)
        elif kind.needs_creep:
            creeps = [area.ground.creep, *map(self._creep, self.sources)]
            on_creep = np.array([all_in_window(creep[area.cells], width, height) for creep in creeps])
            cost = np.where(on_creep.any(axis=0), cost - _ON_CREEP * on_creep[0], np.inf)
        return np.asarray(cost)

    def _add_pylon(self, buildings: list[Building]) -> bool:
        """Add the pylon that powers the most of `buildings`. False if none powers any."""
        sites, at = self.area.sites(PYLON, self.allowed), np.array([building.px for building in buildings])
        x, y = self.area.centers(PYLON, sites)
        served = is_powered(at[:, :1] - x, at[:, 1:] - y).sum(axis=0)
        # Of equals, take one that is tucked against other buildings or a cliff.
        cost = np.where(served, -served - _share_around(~self.area.open, 4)[sites], np.inf)
        return any(map(self.area.add, best_first(PYLON, x, y, cost, "support")))

    def add_colonies(self, count: int) -> None:
        """Bring the creep colonies up to `count`, each where it spreads creep over most free tiles."""
        area, first_creep = self.area, self.area.ground.creep[self.area.cells]
        while len(area.placed(CREEP_COLONY, "support")) < count:
            creep = np.any(
                [first_creep, *(self._creep(source)[area.cells] for source in self.sources)], axis=0
            )
            sites = area.sites(CREEP_COLONY, self.allowed & (creep if self._in_order else first_creep))
            x, y = area.centers(CREEP_COLONY, sites)
            down, across = np.nonzero(area.free & self.allowed & ~creep)
            first = area.origin.center
            gained = within_creep_reach(
                first.x + TILE_PX * across[:, None] - x, first.y + TILE_PX * down[:, None] - y
            ).sum(axis=0)
            cost = np.where(gained >= _LEAST_NEW_CREEP_TILES, -gained, np.inf)
            if not any(map(area.add, best_first(CREEP_COLONY, x, y, cost, "support"))):
                return


def _share_around(tiles: Mask, side: int) -> Floats:
    """Per tile, the share of `tiles` in a square round it. An even square lies round the 2x2 site there."""
    counts = ndimage.correlate(
        tiles * 1, np.ones((side, side), int), mode="constant", cval=1, origin=side % 2 - 1
    )
    return np.asarray(counts / side**2)
