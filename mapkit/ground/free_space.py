"""Exactly where one unit can stand.

Each obstacle, grown by the unit's box, rules out some pixels for its centre. A unit moves between free pixels
that share an edge, which is the game's rule that it needs its full width or its full height.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapkit.game import WALK_PX, Box, Pixel, UnitType
from mapkit.ground.grids import NO_BOXES, Ints, Mask, expand_ranges, overlapping
from mapkit.ground.pixel_set import PixelSet, Rows
from mapkit.ground.terrain import Terrain


class FreeSpace(PixelSet):
    """The centres within `window` at which `unit` overlaps no unwalkable cell and none of `boxes`.

    Nor may its centre lie in one of the boxes `shut`. It can walk between any two pixels of one region.
    """

    def __init__(self, terrain: Terrain, boxes: Ints, unit: UnitType, window: Box, shut: Ints = NO_BOXES):
        self.terrain, self.unit = terrain, unit
        left, top, right, bottom = window
        near = Box(left - unit.left, top - unit.up, right + unit.right, bottom + unit.down)
        boxes = boxes.compress(overlapping(boxes, near), axis=0)
        #: The centres that each obstacle in the window rules out: first `boxes`, then the terrain's strips.
        self.ruled_out: Ints = np.concatenate([boxes, terrain.strips_in(near)])
        self.ruled_out += np.array([-unit.right, -unit.down, unit.left, unit.up])
        self.ruled_out_by_boxes = self.ruled_out[: len(boxes)]
        x0, y0, x1, y1 = (np.concatenate([self.ruled_out, shut]) if len(shut) else self.ruled_out).T
        # From here on, sides count from the window's corner, and right and bottom are one past the box.
        self._sides_x = x0, x1 = np.maximum(x0 - left, 0), np.minimum(x1, right) - (left - 1)
        y0, y1 = np.maximum(y0 - top, 0), np.minimum(y1, bottom) - (top - 1)
        rows = Rows(window, _cuts(top, bottom, unit.up, unit.down, y0, y1))
        box, row = expand_ranges(rows.by_y.take(y0), rows.by_y.take(y1))
        row *= rows.stride
        super().__init__(rows, row + x0.take(box), row + x1.take(box))

    @cached_property
    def blocked(self) -> PixelSet:
        """The rest of the window. Obstacles that the unit cannot pass between are in one of its regions."""
        return PixelSet(self.rows, self.start, self.stop, corners=True)

    def runs_of(self, ruled_out: Ints) -> Ints:
        """For each of these obstacles, the run of `blocked` that has its first pixel within the window."""
        x, y = np.maximum(ruled_out[:, :2], self.window[:2]).T
        return self.blocked.runs_at(x, y)

    def fits(self, px: Pixel) -> bool:
        return len(self.runs_in(Box.at(px))) > 0

    def regions_beside(self, box: Box, slack_px: int = 1) -> set[int]:
        """The regions from which the unit gets within `slack_px` of overlapping `box`."""
        return self.regions_in(self.unit.centers_hitting(box).grown(slack_px))

    def runs_near_edge(self, margin_px: int = 0) -> Ints:
        """The runs at the window's edge. A unit may walk on from them to places outside it."""
        runs, core, bounds = self.runs, self.window.grown(-margin_px), self.terrain.bounds
        # Nothing lies beyond the map's own edge.
        near = (runs.left <= core.left) & (self.window.left > 0)
        near |= (runs.top <= core.top) & (self.window.top > 0)
        near |= (runs.right >= core.right) & (self.window.right < bounds.right)
        near |= (runs.bottom >= core.bottom) & (self.window.bottom < bounds.bottom)
        return np.flatnonzero(near)

    def regions_near_edge(self) -> set[int]:
        return set(self.regions[self.runs_near_edge()].tolist())

    # Cutting the rows into columns too gives a grid of cells, each wholly free or wholly blocked. That costs
    # more to make than the runs, but is quicker when very many pixels are looked up.

    @cached_property
    def xs(self) -> Ints:
        """Column `i` covers x from `xs[i]` up to `xs[i + 1]`."""
        left, _, right, _ = self.window
        return _cuts(left, right, self.unit.left, self.unit.right, *self._sides_x).nonzero()[0] + left

    @cached_property
    def column_by_x(self) -> Ints:
        """From the window's left to one past its right."""
        return np.arange(len(self.xs)).repeat(np.concatenate([self.xs[1:] - self.xs[:-1], [1]]))

    def painted(self, by_run: NDArray[Any], blocked: int) -> NDArray[Any]:
        """The grid of cells, with its run's value in each free one."""
        rows, columns = len(self.rows.ends), len(self.xs) - 1
        row, x = np.divmod(np.column_stack([self.start, self.stop]).ravel(), self.rows.stride)
        values = np.full(len(row) + 1, blocked, dtype=by_run.dtype)
        values[1::2] = by_run
        bounds = np.concatenate([[0], row * columns + self.column_by_x.take(x), [rows * columns]])
        return values.repeat(bounds[1:] - bounds[:-1]).reshape(rows, columns)

    @cached_property
    def free(self) -> Mask:
        return self.painted(np.ones(len(self.start), dtype=bool), False)

    def cells_of(self, x: Ints, y: Ints) -> tuple[Ints, Ints]:
        """The `[row, column]` of pixels within the window."""
        return self.rows.by_y.take(y - self.window.top), self.column_by_x.take(x - self.window.left)

    def free_at(self, x: Ints, y: Ints) -> Mask:
        """`fits` for arrays of pixels within the window."""
        row, column = self.cells_of(x, y)
        return np.asarray(self.free.take(row * self.free.shape[1] + column))

    def free_on_lattice(self, x: Ints, y: Ints) -> Mask:
        """`fits` for each of `y` (rows) with each of `x` (columns)."""
        row, column = self.cells_of(x, y)
        return self.free.take(column, axis=1).take(row, axis=0)


def _cuts(low: int, high: int, before: int, after: int, starts: Ints, stops: Ints) -> Mask:
    """Where, from `low` along one axis, the unit's box enters or leaves a walk cell or another box."""
    cut = np.zeros(high - low + 2, dtype=bool)
    cut[(before - low) % WALK_PX :: WALK_PX] = cut[(-after - low) % WALK_PX :: WALK_PX] = True
    cut[starts] = cut[stops] = cut[0] = cut[-1] = True
    return cut
