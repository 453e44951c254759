"""A pool of building slots in a main, of which a bot may use any, in any order.

Slots are packed in blocks by whole tiles, which is quick. `BuildArea` then checks the packing on exact free
space, and any slot that fails is dropped.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from mapkit.analysis import MapAnalysis, Start
from mapkit.game import (
    PYLON,
    TILE_PX,
    TRAINS,
    UNIT_TYPES,
    Box,
    Building,
    Pixel,
    Race,
    Tile,
    UnitType,
    unit_type,
)
from mapkit.ground import Floats, Ints, Mask, addon_room, all_in_window, is_powered, within_creep_reach
from mapkit.planning.layout import CREEP_COLONY, best_block, main_box, spawn_offset
from mapkit.planning.spots.build_area import BuildArea, Commitments
from mapkit.planning.spots.model import Slot, SlotPool
from mapkit.planning.spots.packing import Packing

LARGE, MEDIUM, SMALL = (4, 3), (3, 2), (2, 2)


class _Quota(NamedTuple):
    """`needed` slots hold a late game. Once every size has those, each gets more, up to `most`."""

    size: tuple[int, int]
    needed: int
    most: int
    addon: bool = False


_QUOTAS: dict[Race, tuple[_Quota, ...]] = {
    "terran": (
        _Quota(LARGE, 4, 5, addon=True),
        _Quota(LARGE, 5, 9),
        _Quota(MEDIUM, 14, 26),
        _Quota(SMALL, 2, 6),
    ),
    "protoss": (_Quota(LARGE, 10, 14), _Quota(MEDIUM, 7, 10), _Quota(SMALL, 4, 8)),
    "zerg": (_Quota(MEDIUM, 6, 10), _Quota(SMALL, 3, 8), _Quota(LARGE, 3, 6)),
}
# Pylons are supply too, so protoss get this many sites for them even if fewer would power every slot.
_PYLONS = 16
# Where the first creep is scarce, as in a narrow main, a colony that adds little is not worth its own tiles.
_COLONIES, _LEAST_NEW_CREEP_TILES = 3, 12
# A main with fewer usable tiles than this cannot hold all that is needed. Each size then first gets its
# share, so that the large slots do not take all the room.
_ROOMY_TILES = 450
# A block larger than this would need a lane through it.
_MOST_IN_BLOCK = 8
# Costs are in tiles of walking. Medium and small slots go to the cliffs and leave the middle to production.
_AT_EDGE = 8.0
# A corner behind the mineral line or behind other blocks gets producers only when nothing else is left.
_OFF_ROAD = 40.0
# What it is worth to need no new pylon or creep colony. Zerg would sooner walk than build a colony.
_POWERED, _ON_CREEP = 3.0, 20.0


def find_slots(analysis: MapAnalysis, start: Start, commitments: Commitments) -> SlotPool:
    area = BuildArea(analysis, analysis.bases[start.base], main_box(analysis, start), commitments)
    pool = _Pool(area, Packing(analysis, start, area, commitments.mineral_lines))
    quotas = _QUOTAS[commitments.race]
    share = min(int(pool.packing.free.sum()) / _ROOMY_TILES, 1)
    if commitments.race == "zerg":
        pool.add_colonies()
    for quota in quotas:
        pool.fill(quota, math.ceil(quota.needed * share))
    for quota in quotas:
        pool.fill(quota, quota.needed)
    for quota in quotas:
        pool.fill(quota, quota.most)
    if commitments.race == "protoss":
        pool.add_spare_pylons()
    return pool.finished()


@cache
def _largest(race: Race, size: tuple[int, int]) -> UnitType:
    """A type whose box holds that of every building of the race that may stand in a slot of this size."""
    kinds = [k for k in UNIT_TYPES if k.race == race and k.size_tiles == size and not k.is_addon]
    # The rest of its fields come from the most demanding type: the factory, or else any producer.
    like = max(kinds, key=lambda kind: (kind == unit_type("factory"), kind in TRAINS, not kind.is_depot))
    left, up, right, down = map(max, zip(*((k.left, k.up, k.right, k.down) for k in kinds), strict=True))
    return replace(like, left=left, up=up, right=right, down=down)


def _new_unit(large: UnitType, building: Building) -> Box | None:
    """The box below the slot that `large` must be able to walk out of, if a producer may stand there."""
    offset, site = spawn_offset(UNIT_TYPES[building.type.id], large), building.footprint
    if offset is None:
        return None
    return large.box_at(Pixel(site.left + offset.x, max(site.top + offset.y, site.bottom + 1 + large.up)))


class _Pool:
    """The slots and sources of one race in one main, as they are chosen."""

    def __init__(self, area: BuildArea, packing: Packing) -> None:
        self.area, self.packing, self.race = area, packing, area.rules.race
        self.large = area.large_units[-1]
        self.slots: list[tuple[_Quota, Building]] = []
        self.sources: list[Building] = []
        self._creep_of: dict[Building, Mask] = {}
        self._sites = cache(self._find_sites)

    def _find_sites(self, kind: UnitType, addon: bool = False) -> Mask:
        """The sites of the empty main, with room for the addon and for new units. Cleared as they fail."""
        sites, at_origin = self.area.sites(kind), Building(kind, Tile(0, 0))
        for room in addon_room(at_origin) if addon else ():
            sites &= np.roll(self.area.sites(room.type), (-room.tile.y, -room.tile.x), axis=(0, 1))
        if box := _new_unit(self.large, at_origin):
            y, x = np.nonzero(sites)
            sites[y, x] = self.area.army_reaches(x * TILE_PX + box.left, y * TILE_PX + box.top)
        return sites

    def _free_sites(self, kind: UnitType, addon: bool = False) -> Mask:
        return self._sites(kind, addon) & self.packing.fits(
            _parts(Building(kind, Tile(0, 0)), addon), kind in TRAINS
        )

    def _place(self, building: Building, addon: bool = False) -> bool:
        """Add `building` if it shuts nothing in. A site that fails would fail later too, so it is dropped."""
        self._sites(building.type, addon)[building.tile.y, building.tile.x] = False
        return self.packing.add(_parts(building, addon), _new_unit(self.large, building))

    def fill(self, quota: _Quota, count: int) -> None:
        """Add slots, a block at a time, until the quota has `count` of them or no site is left."""
        kind = _largest(self.race, quota.size)
        # Each row of producers has a lane below it, where their units appear.
        pitch = (quota.size[0] + 2 * quota.addon, quota.size[1] + (kind in TRAINS))
        while (missing := count - sum(other == quota for other, _ in self.slots)) > 0:
            cost = np.where(self._free_sites(kind, quota.addon), self._cost(kind), np.inf)
            tiles = best_block(cost, pitch, min(missing, _MOST_IN_BLOCK))
            if not tiles:
                return
            block = []
            for building in (Building(kind, tile) for tile in tiles):
                if self._place(building, quota.addon):
                    block.append(building)
            if self.race == "protoss":
                block = self._power(block)
            self.slots += ((quota, building) for building in block)
            if block and quota.size == LARGE:
                self.packing.keep_way_out([part for b in block for part in _parts(b, quota.addon)])

    def _cost(self, kind: UnitType) -> Floats:
        """The cost of each top-left tile for a slot of this type."""
        packing, (width, height) = self.packing, kind.size_tiles
        if kind.size_tiles != LARGE:
            cost = packing.from_home - packing.from_exit / 3 - _AT_EDGE * packing.edges
        elif self.race == "zerg":
            cost = packing.from_home + packing.from_exit / 2
        else:
            cost = packing.from_exit + packing.from_home / 2
        if kind.size_tiles == LARGE:
            cost = cost + _OFF_ROAD * packing.far_from_roads()
        cost = np.roll(cost, (-(height // 2), -(width // 2)), axis=(0, 1))
        if self.race == "protoss":
            y, x = np.nonzero(self._sites(kind, False))
            cost[y, x] -= _POWERED * _powering(self.sources, kind, x, y).any(axis=0)
        elif self.race == "zerg" and kind.size_tiles != LARGE:
            on_creep = all_in_window(self.area.ground.creep, width, height)
            on_later_creep = [all_in_window(creep, width, height) for creep in self._creep_of.values()]
            cost = np.where(np.any([on_creep, *on_later_creep], axis=0), cost - _ON_CREEP * on_creep, np.inf)
        return cost

    def _power(self, block: list[Building]) -> list[Building]:
        """Add pylons for `block`. Returns those of it that have power; the others give their tiles back."""
        while unpowered := [building for building in block if not self._sources_for(building)]:
            y, x = np.nonzero(self._free_sites(PYLON))
            served = np.sum(
                [is_powered(b.px.x - (x + 1) * TILE_PX, b.px.y - (y + 1) * TILE_PX) for b in unpowered],
                axis=0,
            )
            if not served.any():
                self.packing.remove(unpowered)
                return [building for building in block if building not in unpowered]
            # Of the sites that power most, take one that is tucked against other buildings or a cliff.
            best = np.argmax(served + self.packing.snugness()[y, x] * (served > 0))
            self._add_source(Building(PYLON, Tile(int(x[best]), int(y[best]))))
        return block

    def _add_source(self, source: Building) -> None:
        if self._place(source):
            self.sources.append(source)
            if source.type.spreads_creep:
                self._creep_of[source] = self.area.ground.adding([source]).creep

    def add_spare_pylons(self) -> None:
        while len(self.sources) < _PYLONS and (sites := self._free_sites(PYLON)).any():
            cost = self.packing.from_home / 4 - _AT_EDGE * self.packing.snugness()
            [tile] = best_block(np.where(sites, cost, np.inf), (1, 1), 1)
            self._add_source(Building(PYLON, tile))

    def add_colonies(self) -> None:
        """Put colonies on the first creep, each where it would spread creep over most free tiles."""
        creep = self.area.ground.creep
        on_creep = all_in_window(creep, *CREEP_COLONY.size_tiles)
        while len(self.sources) < _COLONIES:
            y, x = np.nonzero(self._free_sites(CREEP_COLONY) & on_creep)
            down, across = np.nonzero(self.packing.free & ~np.any([creep, *self._creep_of.values()], axis=0))
            dx, dy = (
                (tiles[:, None] - sites) * TILE_PX - TILE_PX // 2 for tiles, sites in ((across, x), (down, y))
            )
            gained = within_creep_reach(dx, dy).sum(axis=0)
            if gained.max(initial=0) < _LEAST_NEW_CREEP_TILES:
                return
            self._add_source(Building(CREEP_COLONY, Tile(int(x[gained.argmax()]), int(y[gained.argmax()]))))

    def _sources_for(self, building: Building) -> tuple[int, ...] | None:
        """The indices of the sources that serve `building`: empty if it needs none, None if it lacks one."""
        tiles = building.footprint.cells(TILE_PX)
        if self.race == "protoss":
            serves = [bool(is_powered(building.px.x - p.px.x, building.px.y - p.px.y)) for p in self.sources]
        elif self.race == "terran" or building.type.is_depot or self.area.ground.creep[tiles].all():
            return ()
        else:
            serves = [bool(self._creep_of[colony][tiles].all()) for colony in self.sources]
        return tuple(np.flatnonzero(serves).tolist()) or None

    def _proved(self, slots: Sequence[tuple[_Quota, Building]]) -> list[tuple[_Quota, Building]]:
        """Those of `slots` that cut no unit off on exact free space. Bisection finds the few that do."""
        solid = [part for quota, building in slots for part in _parts(building, quota.addon)]
        if self.area.add(solid, [box for _, building in slots if (box := _new_unit(self.large, building))]):
            return list(slots)
        half = len(slots) // 2
        return self._proved(slots[:half]) + self._proved(slots[half:]) if half else []

    def finished(self) -> SlotPool:
        if not self.area.add(self.sources):
            self.sources = [source for source in self.sources if self.area.add([source])]
        by_size: dict[tuple[int, int], list[Slot]] = {LARGE: [], MEDIUM: [], SMALL: []}
        for quota, building in self._proved(self.slots):
            if (sources := self._sources_for(building)) is not None:
                by_size[quota.size].append(Slot(building.tile, sources, quota.addon))
        return SlotPool(
            self.race, tuple(source.tile for source in self.sources), *map(tuple, by_size.values())
        )


def _parts(building: Building, addon: bool) -> list[Building]:
    return [building, *addon_room(building)] if addon else [building]


def _powering(pylons: Sequence[Building], kind: UnitType, x: Ints, y: Ints) -> Mask:
    """Whether each pylon (rows) powers `kind` at each top-left tile (columns)."""
    first, at = kind.center_at(Tile(0, 0)), np.array([pylon.px for pylon in pylons], dtype=int).reshape(-1, 2)
    return is_powered(x * TILE_PX + first.x - at[:, :1], y * TILE_PX + first.y - at[:, 1:])
