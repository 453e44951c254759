"""Chooses a site for each wanted building, and adds the pylons and creep colonies that they need.

The buildings that are hardest to fit get their sites first, whatever the build order.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mapkit.game import PYLON, TILE_PX, Box, Building, Tile, UnitType, prerequisites
from mapkit.ground import (
    Floats,
    Ints,
    Mask,
    addon_room,
    all_in_window,
    is_powered,
    open_sites,
    within_creep_reach,
)
from mapkit.planning.layout.access import spawn_offset
from mapkit.planning.layout.blocks import best_block
from mapkit.planning.layout.build_grid import BuildGrid
from mapkit.planning.layout.build_list import CREEP_COLONY, POOL, Step, needs_site, range_px, role_of
from mapkit.planning.placement import best_first, distances

_ROLES = ("defense", "production", "tech", "supply", "support")
# A block larger than this would need a lane through it.
_MOST_IN_BLOCK = 10
# A small or ragged main has many sites that would each shut a unit in. After this many in a row it counts as
# full, which bounds the time spent.
_MOST_REFUSALS = 10
# Costs are in tiles of walking. A site is cheaper by this much if it...
_IN_LINE = 1.0  # shares a row or column with an earlier building, which only breaks ties on open ground
_POWERED = 3.0  # needs no new pylon
_AT_EDGE = 8.0  # has only cliff round it: supply and tech go to the rim, and leave the middle to production
_COVERED = 40.0  # lets a defence reach one more mineral field, which outweighs any walk within a main
# The cost of a defence standing among the workers. It is less than `_COVERED` because, where the minerals
# lie against the map's edge, that is the only place from which the last fields can be reached.
_AMONG_WORKERS = 8.0
# The best site for a creep colony may block a lane, so the next few are tried as well.
_COLONIES_TRIED = 4


def find_sites(
    grid: BuildGrid, to_build: Sequence[UnitType], *, cover: bool, basics_first: bool
) -> list[Step]:
    """The types in `to_build`, each with a site if it fits. Those of one block can be built in this order.

    `cover` adds static defence until it reaches every mineral field. `basics_first` is for a small main: one
    of each type gets a site, in build order, before any block does.
    """
    steps: list[list[Step]] = [[kind] for kind in to_build]
    groups: dict[tuple[int, ...], list[int]] = {}
    for index, kind in enumerate(to_build):
        if needs_site(kind):
            basic = basics_first and to_build.index(kind) == index
            groups.setdefault((-1, index) if basic else _group(kind), []).append(index)
    missing: set[UnitType] = set()
    for key, indices in sorted(groups.items()):
        indices = [index for index in indices if missing.isdisjoint(prerequisites(to_build[index]))]
        if not indices:
            continue
        placer = _GroupPlacer(grid, [to_build[index] for index in indices])
        placer.run()
        if cover and placer.role == "defense" and key[0] >= 0:
            placer.cover_the_rest()
        for index, building in zip(indices, placer.placed, strict=False):
            steps[index] = [building]
        steps[indices[-1]] += placer.placed[len(indices) :]
        if key[0] < 0 and not placer.placed and all(b.type != placer.kind for b in grid.base.buildings):
            missing.add(placer.kind)
    return [step for some in steps for step in some]


def _group(kind: UnitType) -> tuple[int, ...]:
    """A sort key that is equal for types that can share a block. Lower keys get their sites first."""
    role, (width, height) = role_of(kind), _extent(kind)
    alone = kind.id if role == "defense" or kind.is_depot else 0
    # The pool comes before any hatchery, so it must stand on the first creep; the rest may use theirs.
    turn = 0 if role == "defense" or kind == POOL else 1 if height > 2 else 2
    return turn, _ROLES.index(role), -width, alone


def _extent(kind: UnitType) -> tuple[int, int]:
    """The width and height in tiles, with room for an addon if the type takes one."""
    width, height = kind.size_tiles
    return width + 2 * len(addon_room(Building(kind, Tile(0, 0)))), height


class _GroupPlacer:
    """Finds sites for one group of types, a block at a time, and collects the buildings in `placed`."""

    def __init__(self, grid: BuildGrid, kinds: list[UnitType]) -> None:
        self.grid, self.kinds, self.role = grid, kinds, role_of(kinds[0])
        # Which type goes on which site is settled last, so every site must suit the most demanding type.
        self.kind = max(
            kinds, key=lambda kind: (bool(spawn_offset(kind, grid.large)), kind.width * kind.height)
        )
        left, up, right, down = map(max, zip(*((k.left, k.up, k.right, k.down) for k in kinds), strict=True))
        self.largest = replace(self.kind, left=left, up=up, right=right, down=down)
        self.asked = len(kinds)
        self.placed: list[Building] = []
        self.refused = np.zeros_like(grid.reserved_tiles)

    def run(self) -> None:
        grid = self.grid
        for cramped in (False, True):
            refusals = 0
            while len(self.placed) < len(self.kinds) and refusals < _MOST_REFUSALS:
                avoid = np.zeros_like(grid.lanes) if cramped else grid.lanes.copy()
                if self.role != "defense" and not cramped:
                    avoid |= grid.behind_minerals
                if tiles := self._next_block(avoid, alone=refusals >= _MOST_REFUSALS // 2):
                    refusals = 0 if self._build(tiles, avoid) else refusals + 1
                elif not (cramped and self._lacks_creep() and _add_creep_colony(grid, self.kind, avoid)):
                    break

    def _lacks_creep(self) -> bool:
        """Whether to add a creep colony for the next building. Extra defences are not worth one."""
        return self.kind.needs_creep and len(self.placed) < self.asked

    def cover_the_rest(self) -> None:
        """Add defences of this type for as long as one would reach a field that none does."""
        while self.placed and len(self.placed) == len(self.kinds):
            self.refused |= ~self._reaching([field for field in self._fields if not self._covers(field)])
            self.kinds.append(self.kind)
            self.run()

    def _reaching(self, fields: Sequence[Box]) -> Mask:
        """The sites from which a defence reaches any of `fields`."""
        row, column = np.nonzero(~self.grid.reserved_tiles)
        reaching = np.zeros_like(self.refused)
        if fields:
            away = distances(self.kind, *self._centers(row, column), fields)
            reaching[row, column] = away.min(axis=0) <= range_px(self.kind)
        return reaching

    def _centers(self, row: Ints, column: Ints) -> tuple[Ints, Ints]:
        first = self.kind.center_at(Tile(0, 0))
        return column * TILE_PX + first.x, row * TILE_PX + first.y

    @property
    def _fields(self) -> list[Box]:
        home = self.grid.base.home
        return [field.box for field in home.minerals or home.geysers] or [self.grid.base.depot.box]

    def _next_block(self, avoid: Mask, *, alone: bool) -> list[Tile]:
        kind, (width, height) = self.kind, _extent(self.kind)
        row, column = np.nonzero(self.grid.sites(kind, avoid, powered=False) & ~self.refused)
        cost = np.full(avoid.shape, np.inf)
        cost[row, column] = self._cost(row, column)
        if kind.needs_power:
            cost -= _POWERED * self.grid.sites(kind, avoid)
        if alone or self.role == "defense":
            return best_block(cost, (1, 1), 1)
        most = min(len(self.kinds) - len(self.placed), _MOST_IN_BLOCK)
        # Each row of producers has a lane below it, where their units appear.
        return best_block(cost, (width, height + (self.role == "production")), most)

    def _cost(self, row: Ints, column: Ints) -> Floats:
        grid, (width, height) = self.grid, _extent(self.kind)
        if self.role == "defense":
            return self._cost_as_defense(row, column)
        middle = (row + height // 2, column + width // 2)
        # Ground that is reached only through a slot between tiles counts as far off.
        home, way_out = (np.minimum(steps[middle], 99) for steps in (grid.from_home, grid.from_exit))
        earlier = [grid.base.depot, *grid.buildings]
        in_line = np.isin(row, [b.tile.y for b in earlier]) * 1.0 + np.isin(
            column, [b.tile.x for b in earlier]
        )
        if self.kind.spreads_creep:
            cost = home + way_out / 2
        elif self.role == "production":
            cost = way_out + home / 4
        else:
            cost = home - way_out / 3 - _AT_EDGE * grid.edges[middle]
        return np.asarray(cost - _IN_LINE * in_line)

    def _cost_as_defense(self, row: Ints, column: Ints) -> Floats:
        """Lower for sites that reach more uncovered fields, are near them, and far from other defences."""
        kind, fields, (x, y) = self.kind, self._fields, self._centers(row, column)
        away = distances(kind, x, y, fields)
        worth = np.array([0.05 if self._covers(field) else 1.0 for field in fields])
        cost = away.mean(axis=0) / TILE_PX - _COVERED * (worth @ (away <= range_px(kind)))
        crowding = _AMONG_WORKERS if len(self.placed) + 1 == len(self.kinds) else _COVERED * len(fields)
        cost += crowding * ~all_in_window(~self.grid.worker_traffic, *kind.size_tiles)[row, column]
        if others := [b.box for b in self.grid.buildings if role_of(b.type) == "defense"]:
            cost -= np.minimum(distances(kind, x, y, others).min(axis=0) / TILE_PX, 6) / 2
        return np.asarray(cost)

    def _covers(self, field: Box) -> bool:
        alike = (building for building in self.grid.buildings if building.type == self.kind)
        return any(field.game_distance(building.box) <= range_px(self.kind) for building in alike)

    def _build(self, tiles: list[Tile], avoid: Mask) -> bool:
        """Build on all of `tiles`, or on the first few if all would cut a unit off. False if none works."""
        for count in sorted({len(tiles), max(len(tiles) - 1, 1), (len(tiles) + 1) // 2, 1}, reverse=True):
            block, pylons = _find_power(
                self.grid, [Building(self.kind, tile) for tile in tiles[:count]], avoid
            )
            if block and (order := self.grid.add(block, pylons, self.largest)):
                kinds = self.kinds[len(self.placed) :]
                self.placed += (
                    replace(building, type=kind, role=self.role)
                    for building, kind in zip(order, kinds, strict=False)
                )
                if self.role != "defense" and self.kind != POOL:
                    self.grid.keep_lane_around([*block, *pylons])
                return True
        self.refused[tiles[0].y, tiles[0].x] = True
        return False


def _find_power(
    grid: BuildGrid, block: Sequence[Building], avoid: Mask
) -> tuple[list[Building], list[Building]]:
    """The buildings of `block` that can be powered, and the new pylons that this takes."""
    standing = [building for building in grid.with_sources.buildings if building.type == PYLON]
    unpowered = [b for b in block if b.type.needs_power and not any(_powers(pylon, b) for pylon in standing)]
    pylons: list[Building] = []
    taken = avoid.copy()
    for building in block:
        below = TILE_PX if spawn_offset(building.type, grid.large) else 0
        taken[building.footprint._replace(bottom=building.footprint.bottom + below).cells(TILE_PX)] = True
    while unpowered:
        row, column = np.nonzero(grid.sites(PYLON, taken))
        x, y = (column + 1) * TILE_PX, (row + 1) * TILE_PX
        served = np.sum([is_powered(b.px.x - x, b.px.y - y) for b in unpowered], axis=0)
        if not served.any():
            break
        away = distances(PYLON, x, y, [building.footprint for building in block]).min(axis=0) / TILE_PX
        in_line = np.isin(row, [b.tile.y for b in block]) | np.isin(column, [b.tile.x for b in block])
        cost = np.where(served, away - 4 * served - in_line, np.inf)
        pylons.append(next(best_first(PYLON, x, y, cost, "support")))
        taken[pylons[-1].footprint.cells(TILE_PX)] = True
        unpowered = [building for building in unpowered if not _powers(pylons[-1], building)]
    return [building for building in block if building not in unpowered], pylons


def _powers(pylon: Building, building: Building) -> bool:
    return bool(is_powered(building.px.x - pylon.px.x, building.px.y - pylon.px.y))


def _add_creep_colony(grid: BuildGrid, kind: UnitType, avoid: Mask) -> bool:
    """Add the creep colony whose creep gives `kind` the most new sites. False if none gives it any."""
    ground = grid.with_sources
    off_creep = open_sites(ground, kind, grid.reserved_tiles | avoid) & ~all_in_window(
        ground.creep, *kind.size_tiles
    )
    off_creep &= all_in_window(ground.terrain.takes_creep, *kind.size_tiles)
    row, column = np.nonzero(grid.sites(CREEP_COLONY, avoid))
    x, y = (column + 1) * TILE_PX, (row + 1) * TILE_PX
    center, (down, across) = kind.center_at(Tile(0, 0)), np.nonzero(off_creep)
    dx = np.abs(across[:, None] * TILE_PX + center.x - x) + center.x - TILE_PX // 2
    dy = np.abs(down[:, None] * TILE_PX + center.y - y) + center.y - TILE_PX // 2
    opened = within_creep_reach(dx, dy).sum(axis=0)
    options = best_first(CREEP_COLONY, x, y, np.where(opened, -opened, np.inf), "support")
    return any(grid.add([colony]) for colony, _ in zip(options, range(_COLONIES_TRIED), strict=False))
