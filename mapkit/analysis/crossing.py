"""Which units get from one side of a small window to the other, by exact free space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mapkit.analysis.areas import Partition
from mapkit.analysis.clearing import Clearing
from mapkit.analysis.model import Choke
from mapkit.game import TILE_PX, ULTRALISK, WALK_PX, ZERGLING, Box, Neutral, Pixel, UnitType, unit_type
from mapkit.ground import NO_BOXES, FreeSpace, Ground, Ints, line_cells, overlapping

# A unit has got through a place once it is this far beyond it.
THROUGH_PX = 4 * TILE_PX
_SIZE_NAMES = (
    "ultralisk dragoon defiler dark_templar high_templar scv firebat hydralisk zealot marine ghost zergling"
)
#: One unit for each size of box that players train, the largest area first.
SIZES = tuple(map(unit_type, _SIZE_NAMES.split()))
_SLIMMEST = (ZERGLING, unit_type("ghost"))


@dataclass(frozen=True, eq=False)
class Crossing:
    """A window with two sides, for asking which units can walk from one side to the other.

    `sides` hold pixels as rows of x, y, and a unit at any of them is on that side. No unit's centre may lie
    in the boxes `shut`.
    """

    window: Box
    sides: tuple[Ints, Ints]
    shut: Ints = field(default_factory=NO_BOXES.copy)

    def space(self, ground: Ground, unit: UnitType) -> FreeSpace:
        return FreeSpace(ground.terrain, ground.obstacles, unit, self.window, self.shut)

    def regions(self, space: FreeSpace) -> list[set[int]]:
        """The regions of `space` on each side."""
        return [set(space.regions_at(*side.T).tolist()) - {-1} for side in self.sides]

    def passes(self, ground: Ground, unit: UnitType) -> bool:
        one, other = self.regions(self.space(ground, unit))
        return not one.isdisjoint(other)

    def largest(self, ground: Ground, width_px: float = math.inf) -> UnitType | None:
        """The largest unit that passes, of those that fit a gap of `width_px` one way or the other."""
        fitting = [unit for unit in SIZES if min(unit.width, unit.height) <= width_px]
        if ULTRALISK in fitting and self.passes(ground, ULTRALISK):
            return ULTRALISK
        if not any(self.passes(ground, unit) for unit in _SLIMMEST if unit in fitting):
            return None
        return next(unit for unit in fitting if unit != ULTRALISK and self.passes(ground, unit))

    def to_clear(self, ground: Ground, unit: UnitType) -> tuple[Neutral, ...] | None:
        """The fewest neutrals whose removal lets `unit` through, or None if none would."""
        clearing = Clearing(self.space(ground, unit), self.space(ground.cleared(), unit), ground.neutrals)
        return clearing.fewest(*self.sides)

    def landings(self, space: FreeSpace, near: Pixel) -> tuple[Pixel, Pixel] | None:
        """On each side, the place nearest to `near` where a unit that cannot cross can stand."""
        one, other = (space.nearest(near, np.isin(space.regions, list(r))) for r in self.regions(space))
        return None if one is None or other is None else (one, other)


def window_round(ground: Ground, boxes: Sequence[Box]) -> Box:
    return Box.around(boxes).grown(THROUGH_PX).clipped(ground.terrain.bounds)


def at_choke(ground: Ground, partition: Partition, choke: Choke) -> Crossing:
    """From one of a choke's areas to the other, with their other chokes shut so that no unit goes round."""
    cut = Box.around(map(Box.at, choke.ends_px))
    # A field of neutrals may span the map and block many chokes; each looks only at its own part.
    blocked = Box.around([cut, *(neutral.box for neutral in choke.blocked_by)]).clipped(cut.grown(THROUGH_PX))
    window = window_round(ground, [blocked])
    border = _border(window)

    def side(area: int) -> Ints:
        # The area's middle counts too, in case it ends before the border.
        middle = np.mgrid[-2:3, -2:3].reshape(2, -1).T * WALK_PX + partition.areas[area].px
        points = np.concatenate([border, _within(window, middle)])
        x, y = points.T // WALK_PX
        return np.asarray(points[partition.area_by_cell[y, x] == area])

    others = {other for area in choke.areas for other in partition.areas[area].chokes} - {choke.id}
    lines = (np.tile(_line(*partition.chokes[other].ends_px), 2) for other in others)
    shut = np.concatenate([NO_BOXES, *lines])
    return Crossing(window, (side(choke.areas[0]), side(choke.areas[1])), shut[overlapping(shut, window)])


def sides_of(space: FreeSpace, neutrals: Sequence[Neutral]) -> list[Ints]:
    """The window's border, split by the regions that lead from it up to `neutrals`."""
    border = _border(space.window)
    regions = space.regions_at(*border.T)
    beside = {region for box in {n.box for n in neutrals} for region in space.regions_beside(box, TILE_PX)}
    return [border[regions == region] for region in sorted(beside.intersection(regions.tolist()))]


def _line(start: tuple[int, int], end: tuple[int, int]) -> Ints:
    return np.column_stack(line_cells(start, end)[::-1])


def _border(window: Box) -> Ints:
    left, top, right, bottom = window
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return np.concatenate([_line(corners[index - 1], corner) for index, corner in enumerate(corners)])


def _within(window: Box, points: Ints) -> Ints:
    return points[((points >= window[:2]) & (points <= window[2:])).all(axis=1)]
