"""Spots from which sieged tanks, reavers or lurkers hold the main's and the front's chokes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from mapkit.analysis import Choke
from mapkit.game import TILE_PX, WALK_PX, ZERGLING, Box, Building, Pixel, Race, UnitType, attack, unit_type
from mapkit.ground import Ints, Mask, addon_room, barriers, grow
from mapkit.planning.layout.model import Position
from mapkit.planning.layout.walled_base import WalledBase
from mapkit.planning.placement import distances
from mapkit.planning.sites import boxes_along, home_reach

DEFENDERS: dict[Race, UnitType] = {
    "terran": unit_type("sieged_tank"),
    "protoss": unit_type("reaver"),
    "zerg": unit_type("lurker"),
}
#: A psionic storm is this wide and high, and no splash is wider.
STORM_PX = 96
PER_PLACE = 4
# Spots are tried this far apart, which still finds a ledge that is one tile and a half wide.
_GRID_PX = 16
# The preferred distance from the choke: well behind it, with range left for enemies on its far side.
_BEST_SHARE_OF_RANGE = 0.7


def find_positions(base: WalledBase, buildings: Sequence[Building]) -> tuple[Position, ...]:
    """`buildings` are those of the finished base, without the wall and the expansion."""
    start, chokes = base.start, base.analysis.chokes
    if not start.main_chokes and not start.front_chokes:
        return ()
    spots = _Spots(base, buildings)
    places: tuple[tuple[Literal["main", "front"], Sequence[int], Sequence[int]], ...] = (
        ("main", start.main_chokes, start.main_areas),
        ("front", start.front_chokes, start.front_areas),
    )
    found: list[Position] = []
    for at, ids, areas in places:
        ranked = [spots.ranked(chokes[choke], areas) for choke in ids]
        full = len(found) + max(PER_PLACE, len(ids))
        # The chokes take turns, so that none goes without.
        for choke, (x, y, high) in list(zip(ids, ranked, strict=True)) * PER_PLACE:
            apart = _apart(spots.unit, x, y, found)
            if apart.any() and len(found) < full:
                best = int(apart.argmax())
                found.append(
                    Position(at, choke, spots.unit, Pixel(int(x[best]), int(y[best])), bool(high[best]))
                )
    return tuple(found)


def _apart(unit: UnitType, x: Ints, y: Ints, others: Sequence[Position]) -> Mask:
    apart = np.ones(len(x), dtype=bool)
    for other in others:
        apart &= (abs(x - other.px.x) > unit.width + STORM_PX) | (
            abs(y - other.px.y) > unit.height + STORM_PX
        )
    return apart


class _Spots:
    """Where the defender can walk to in the finished base with the wall shut, and stand in nobody's way."""

    def __init__(self, base: WalledBase, buildings: Sequence[Building]) -> None:
        self.base, self.unit = base, DEFENDERS[base.rules.race]
        depot, window = base.depot, base.surroundings
        solid = [*buildings, *(addon for parent in (depot, *buildings) for addon in addon_room(parent))]
        left_open = barriers(base.analysis.chokes[choke].ends_px for choke in base.wall.open_chokes)
        self.reached = home_reach(base.wall_closed.adding(solid), self.unit, window, depot, left_open)
        self.busy = [thing.box.grown(TILE_PX) for thing in (depot, base.gate, *base.wall.plugs) if thing]
        for producer in (building for building in buildings if building.role == "production"):
            self.busy += (part.footprint.grown(TILE_PX // 2) for part in (producer, *addon_room(producer)))
        self.busy += boxes_along(base.wall.way_out_px, base.large)
        self.busy += (addon.box for expansion in base.expansion for addon in addon_room(expansion))
        self.busy += (unit.box for _, unit in base.spawns if unit)

    def ranked(self, choke: Choke, areas: Sequence[int]) -> tuple[Ints, Ints, Mask]:
        """The x and y of the spots in `areas` that hit `choke`, and whether each is on high ground.

        The highest come first.
        """
        analysis, unit = self.base.analysis, self.unit
        shot = attack(unit, ZERGLING)
        assert shot is not None
        rows, columns = Box.at(choke.px).grown(shot.range_px + TILE_PX).cells(_GRID_PX)
        y, x = (axis.ravel() * _GRID_PX for axis in np.mgrid[rows, columns])
        away = distances(unit, x, y, [Box.at(choke.px)])[0]
        # A pixel to spare at the far end, as the game measures to the pixel itself and not to its edge.
        kept = (away >= max(shot.min_range_px, TILE_PX)) & (away <= shot.range_px - 2)
        kept &= self.reached.holds_each(x, y)
        x, y, away = x[kept], y[kept], away[kept]
        cells, tiles = (y // WALK_PX, x // WALK_PX), (y // TILE_PX, x // TILE_PX)
        kept = np.isin(analysis.partition.area_by_cell[cells], areas) & ~analysis.terrain.ramp[cells]
        kept &= ~grow(analysis.kept_clear)[tiles] & (distances(unit, x, y, self.busy).min(axis=0) > 0)
        level = analysis.terrain.height[tiles].astype(int) // 2
        beyond = analysis.partition.areas[min(choke.areas, key=lambda area: area in areas)].height // 2
        order = np.lexsort((abs(away - _BEST_SHARE_OF_RANGE * shot.range_px), -level))
        order = order[kept[order]]
        return x[order], y[order], level[order] > beyond
