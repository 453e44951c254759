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
        """`holds` for arrays of pixels, which may lie outside the space."""
        left, top, right, bottom = self.space.window
        held = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        held[held] = np.isin(self.space.regions_at(x[held], y[held]), list(self.regions))
        return np.asarray(held)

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


def runs_at_goals(space: FreeSpace, goals: Iterable[Box], unit: UnitType) -> Ints:
    """The runs of `space` with a centre from which `unit` touches, or stands on, one of `goals`."""
    points, runs = [], [np.zeros(0, dtype=np.intp)]
    for box in goals:
        if box.left == box.right:
            points += [box[:2]] * box.overlaps(space.window)
        elif (centers := unit.centers_hitting(box).grown(1)).overlaps(space.window):
            runs.append(space.runs_in(centers))
    if points:
        runs.append(space.runs_at(*np.array(points).T))
    found = np.concatenate(runs)
    return found[found >= 0]


def regions_at_goals(space: FreeSpace, goals: Iterable[Box], unit: UnitType) -> set[int]:
    return set(space.regions[runs_at_goals(space, goals, unit)].tolist())
