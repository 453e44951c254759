"""Choosing a site for each wanted building. The hardest to fit go first, whatever the build order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mapkit.game import TILE_PX, Box, Building, Tile, UnitType, prerequisites
from mapkit.ground import Floats, Ints, Mask, addon_room, all_in_window
from mapkit.planning.layout.blocks import best_block
from mapkit.planning.layout.build_grid import BuildGrid
from mapkit.planning.layout.kinds import POOL, Step, doorstep, needs_site, range_px, role_of
from mapkit.planning.layout.sources import power, spread_creep_for
from mapkit.planning.placement import distances

_ROLES = ("defense", "production", "tech", "supply", "support")
# A block larger than this would need a lane through it.
_MOST_IN_BLOCK = 10
# So many refused sites in a row mean that the base is full.
_MOST_REFUSALS = 10
# In tiles of walking: what it is worth to line up with an earlier building, to have power already, to
# stand against a cliff, and to cover one more mineral field.
_IN_LINE, _POWERED, _AT_EDGE, _COVERED = 1.0, 3.0, 8.0, 40.0
# Less than the worth of a field, so that the last defence crowds the workers if it then covers more.
_IN_BUSTLE = 8.0


def find_sites(
    grid: BuildGrid, to_build: Sequence[UnitType], *, cover: bool, basics_first: bool
) -> list[Step]:
    """`wishes` with a site for each that fits. Those of one block can be built in the order given.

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
        if key[0] < 0 and not placer.placed and all(b.type != placer.model for b in grid.perimeter.buildings):
            missing.add(placer.model)
    return [step for some in steps for step in some]


def _group(kind: UnitType) -> tuple[int, ...]:
    """Buildings with the same needs share blocks."""
    role, (width, height) = role_of(kind), _extent(kind)
    alone = kind.id if role == "defense" or kind.is_depot else 0
    # The pool comes before any hatchery, so it must stand on the first creep; the rest may use theirs.
    turn = 0 if role == "defense" or kind == POOL else 1 if height > 2 else 2
    return turn, _ROLES.index(role), -width, alone


def _extent(kind: UnitType) -> tuple[int, int]:
    """In tiles, with its addon."""
    width, height = kind.size_tiles
    return width + 2 * len(addon_room(Building(kind, Tile(0, 0)))), height


class _GroupPlacer:
    """Places one group, block by block."""

    def __init__(self, grid: BuildGrid, kinds: list[UnitType]) -> None:
        self.grid, self.kinds, self.role = grid, kinds, role_of(kinds[0])
        # Until the order is known every site holds this one, which asks the most of it.
        self.model = max(kinds, key=lambda kind: (bool(doorstep(kind, grid.large)), kind.width * kind.height))
        left, up, right, down = map(max, zip(*((k.left, k.up, k.right, k.down) for k in kinds), strict=True))
        self.bulk = replace(self.model, left=left, up=up, right=right, down=down)
        self.asked = len(kinds)
        self.placed: list[Building] = []
        self.refused = np.zeros_like(grid.barred)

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
                elif not (cramped and self._lacks_creep() and spread_creep_for(grid, self.model, avoid)):
                    break

    def _lacks_creep(self) -> bool:
        """A defence that was not asked for is not worth a creep colony of its own."""
        return self.model.needs_creep and len(self.placed) < self.asked

    def cover_the_rest(self) -> None:
        """Add defences of this type for as long as one would reach a field that none does."""
        while self.placed and len(self.placed) == len(self.kinds):
            self.refused |= ~self._reaching([field for field in self._fields if not self._covers(field)])
            self.kinds.append(self.model)
            self.run()

    def _reaching(self, fields: Sequence[Box]) -> Mask:
        """The sites from which a defence reaches any of `fields`."""
        row, column = np.nonzero(~self.grid.barred)
        reaching = np.zeros_like(self.refused)
        if fields:
            away = distances(self.model, *self._centers(row, column), fields)
            reaching[row, column] = away.min(axis=0) <= range_px(self.model)
        return reaching

    def _centers(self, row: Ints, column: Ints) -> tuple[Ints, Ints]:
        first = self.model.center_at(Tile(0, 0))
        return column * TILE_PX + first.x, row * TILE_PX + first.y

    @property
    def _fields(self) -> list[Box]:
        home = self.grid.perimeter.home
        return [field.box for field in home.minerals or home.geysers] or [self.grid.perimeter.depot.box]

    def _next_block(self, avoid: Mask, *, alone: bool) -> list[Tile]:
        kind, (width, height) = self.model, _extent(self.model)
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
        grid, (width, height) = self.grid, _extent(self.model)
        if self.role == "defense":
            return self._cost_as_defense(row, column)
        middle = (row + height // 2, column + width // 2)
        # Ground that is reached only through a slot between tiles counts as far off.
        home, way_out = (np.minimum(steps[middle], 99) for steps in (grid.from_home, grid.from_exit))
        earlier = [grid.perimeter.depot, *grid.buildings]
        in_line = np.isin(row, [b.tile.y for b in earlier]) * 1.0 + np.isin(
            column, [b.tile.x for b in earlier]
        )
        if self.model.spreads_creep:
            cost = home + way_out / 2
        elif self.role == "production":
            cost = way_out + home / 4
        else:
            cost = home - way_out / 3 - _AT_EDGE * grid.edges[middle]
        return np.asarray(cost - _IN_LINE * in_line)

    def _cost_as_defense(self, row: Ints, column: Ints) -> Floats:
        """Cover all the mineral fields from close by, each defence from another side."""
        kind, fields, (x, y) = self.model, self._fields, self._centers(row, column)
        away = distances(kind, x, y, fields)
        worth = np.array([0.05 if self._covers(field) else 1.0 for field in fields])
        cost = away.mean(axis=0) / TILE_PX - _COVERED * (worth @ (away <= range_px(kind)))
        crowding = _IN_BUSTLE if len(self.placed) + 1 == len(self.kinds) else _COVERED * len(fields)
        cost += crowding * ~all_in_window(~self.grid.bustle, *kind.size_tiles)[row, column]
        if others := [b.box for b in self.grid.buildings if role_of(b.type) == "defense"]:
            cost -= np.minimum(distances(kind, x, y, others).min(axis=0) / TILE_PX, 6) / 2
        return np.asarray(cost)

    def _covers(self, field: Box) -> bool:
        alike = (building for building in self.grid.buildings if building.type == self.model)
        return any(field.distance(building.box) <= range_px(self.model) for building in alike)

    def _build(self, tiles: list[Tile], avoid: Mask) -> bool:
        """Build on as many of the first of `tiles` as close no way."""
        for count in sorted({len(tiles), max(len(tiles) - 1, 1), (len(tiles) + 1) // 2, 1}, reverse=True):
            block, pylons = power(self.grid, [Building(self.model, tile) for tile in tiles[:count]], avoid)
            if block and (order := self.grid.add(block, pylons, self.bulk)):
                kinds = self.kinds[len(self.placed) :]
                self.placed += (
                    replace(building, type=kind, role=self.role)
                    for building, kind in zip(order, kinds, strict=False)
                )
                if self.role != "defense" and self.model != POOL:
                    self.grid.fence([*block, *pylons])
                return True
        self.refused[tiles[0].y, tiles[0].x] = True
        return False
