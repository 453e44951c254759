"""The ground that a unit can walk to within one box of the map. `flood` answers for the whole map."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mapkit.game import TILE_PX, WALK_PX, Box, Pixel, UnitType
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Ints, Mask, line_cells

#: Boxes that a unit is to touch. A box of one pixel is a point that it is to stand on.
Goals = tuple[Box, ...]


@dataclass(frozen=True, eq=False)
class Reach:
    """Those `regions` of `space` that a unit can walk to."""

    space: FreeSpace
    regions: set[int]

    def holds(self, px: Pixel) -> bool:
        return self.space.region_at(px) in self.regions

    def holds_each(self, x: Ints, y: Ints) -> Mask:
        is_reached = np.zeros(len(self.space.regions) + 1, dtype=bool)
        is_reached[list(self.regions)] = True
        return is_reached.take(self.space.regions_at(x, y))

    def surrounds(self, px: Pixel) -> bool:
        """Like `holds`, for a point where this unit may not quite fit."""
        near = self.space.nearest(px, self.space.runs_in(Box.at(px).grown(TILE_PX // 2)))
        return near is not None and self.holds(near)

    def touches(self, box: Box) -> bool:
        return not self.regions.isdisjoint(self.space.regions_beside(box))


def barriers(lines: Iterable[tuple[Pixel, Pixel]]) -> Ints:
    """The boxes of the walk cells on each line. As obstacles, they let no unit cross it."""
    corners = [np.zeros((0, 2), dtype=np.int64)]
    for ends in lines:
        rows, columns = line_cells(*((x // WALK_PX, y // WALK_PX) for x, y in ends))
        corners.append(np.column_stack([columns, rows]) * WALK_PX)
    cells = np.concatenate(corners)
    return np.hstack([cells, cells + WALK_PX - 1])


def centers_at(goal: Box, unit: UnitType) -> Box:
    """The centres from which `unit` touches, or stands on, a goal."""
    return goal if goal.left == goal.right else unit.centers_hitting(goal).grown(1)


def regions_at_goals(space: FreeSpace, goals: Iterable[Box], unit: UnitType) -> set[int]:
    found: set[int] = set()
    for goal in goals:
        if goal.left != goal.right:
            centers = centers_at(goal, unit)
            found.update(space.regions_in(centers) if centers.overlaps(space.window) else ())
        elif (region := space.region_at(goal[:2])) is not None:
            found.add(region)
    return found
