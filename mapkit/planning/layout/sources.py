"""The pylons and creep colonies that other buildings turn out to need."""

from collections.abc import Sequence

import numpy as np

from mapkit.game import PYLON, TILE_PX, Building, Tile, UnitType
from mapkit.ground import Mask, all_in_window, is_powered, open_sites, within_creep_reach
from mapkit.planning.layout.build_grid import BuildGrid
from mapkit.planning.layout.kinds import CREEP_COLONY, doorstep
from mapkit.planning.placement import best_first, distances

_COLONIES_TRIED = 4


def power(grid: BuildGrid, block: Sequence[Building], avoid: Mask) -> tuple[list[Building], list[Building]]:
    """Those of `block` that can have power, and the new pylons for them, which stand in line with them."""
    standing = [building for building in grid.fed.buildings if building.type == PYLON]
    dark = [b for b in block if b.type.needs_power and not any(_powers(pylon, b) for pylon in standing)]
    pylons: list[Building] = []
    taken = avoid.copy()
    for building in block:
        below = TILE_PX if doorstep(building.type, grid.large) else 0
        taken[building.footprint._replace(bottom=building.footprint.bottom + below).cells(TILE_PX)] = True
    while dark:
        row, column = np.nonzero(grid.sites(PYLON, taken))
        x, y = (column + 1) * TILE_PX, (row + 1) * TILE_PX
        served = np.sum([is_powered(b.px.x - x, b.px.y - y) for b in dark], axis=0)
        if not served.any():
            break
        away = distances(PYLON, x, y, [building.footprint for building in block]).min(axis=0) / TILE_PX
        in_line = np.isin(row, [b.tile.y for b in block]) | np.isin(column, [b.tile.x for b in block])
        cost = np.where(served, away - 4 * served - in_line, np.inf)
        pylons.append(next(best_first(PYLON, x, y, cost, "support")))
        taken[pylons[-1].footprint.cells(TILE_PX)] = True
        dark = [building for building in dark if not _powers(pylons[-1], building)]
    return [building for building in block if building not in dark], pylons


def _powers(pylon: Building, building: Building) -> bool:
    return bool(is_powered(building.px.x - pylon.px.x, building.px.y - pylon.px.y))


def spread_creep_for(grid: BuildGrid, kind: UnitType, avoid: Mask) -> bool:
    """Add the creep colony that opens the most new sites to `kind`, if any does."""
    ground = grid.fed
    bare = open_sites(ground, kind, grid.barred | avoid) & ~all_in_window(ground.creep, *kind.size_tiles)
    bare &= all_in_window(ground.terrain.takes_creep, *kind.size_tiles)
    row, column = np.nonzero(grid.sites(CREEP_COLONY, avoid))
    x, y = (column + 1) * TILE_PX, (row + 1) * TILE_PX
    center, (down, across) = kind.center_at(Tile(0, 0)), np.nonzero(bare)
    dx = np.abs(across[:, None] * TILE_PX + center.x - x) + center.x - TILE_PX // 2
    dy = np.abs(down[:, None] * TILE_PX + center.y - y) + center.y - TILE_PX // 2
    opened = within_creep_reach(dx, dy).sum(axis=0)
    options = best_first(CREEP_COLONY, x, y, np.where(opened, -opened, np.inf), "support")
    return any(grid.add([colony]) for colony, _ in zip(options, range(_COLONIES_TRIED), strict=False))
