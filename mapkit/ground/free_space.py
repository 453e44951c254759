"""Exactly where one unit can stand.

The plane is cut at every obstacle edge, grown by the unit's box, so each cell is wholly free or wholly
blocked. Free cells side by side form a *run*; runs that share an edge form a *region*. A unit moves between
pixels that share an edge, which is the game's rule that it needs its full width or its full height.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from mapkit.game import WALK_PX, Box, Pixel, UnitType
from mapkit.ground.grids import Ints, Mask, all_in_window, expand_ranges, overlapping


class Runs(NamedTuple):
    """Free rectangles in reading order, both ends included, with their span in the flattened cell grid."""

    left: Ints
    top: Ints
    right: Ints
    bottom: Ints
    start: Ints
    stop: Ints


class FreeSpace:
    """The centre pixels within `window` at which `unit` overlaps no unwalkable cell and none of `boxes`.

    Cell `[j, i]` of `free` covers x from `xs[i]` up to `xs[i + 1]`, and y likewise.
    """

    def __init__(self, walkable: Mask, boxes: Sequence[Box] | Ints, unit: UnitType, window: Box) -> None:
        self.walkable = walkable
        self.unit = unit
        self.window = window
        grown = np.asarray(boxes, dtype=np.int64).reshape(-1, 4)
        grown = grown + np.array([-unit.right, -unit.down, unit.left, unit.up])
        #: The centres that each box in the window rules out, as rows of left, top, right, bottom.
        self.ruled_out: Ints = grown[overlapping(grown, window)]
        lefts, tops, rights, bottoms = self.ruled_out.T
        self.xs = _cuts(window.left, window.right, unit.left, unit.right, lefts, rights)
        self.ys = _cuts(window.top, window.bottom, unit.up, unit.down, tops, bottoms)
        self.free = self._clear_of_terrain()
        columns = np.searchsorted(self.xs, [lefts, rights + 1]).tolist()
        rows = np.searchsorted(self.ys, [tops, bottoms + 1]).tolist()
        for left, right, top, bottom in zip(*columns, *rows, strict=True):
            self.free[top:bottom, left:right] = False

    def _clear_of_terrain(self) -> Mask:
        unit, (rows, columns) = self.unit, self.walkable.shape
        x0, x1 = (self.xs[:-1] - unit.left) // WALK_PX, (self.xs[:-1] + unit.right) // WALK_PX
        y0, y1 = (self.ys[:-1] - unit.up) // WALK_PX, (self.ys[:-1] + unit.down) // WALK_PX
        left, top, right, bottom = int(x0[0]), int(y0[0]), int(x1[-1]) + 1, int(y1[-1]) + 1
        patch = np.zeros((bottom - top, right - left), dtype=bool)
        inside = self.walkable[max(top, 0) : min(bottom, rows), max(left, 0) : min(right, columns)]
        patch[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
        # Depending on its position, the box covers `wide` columns of cells or one more, and rows likewise. So
        # it is clear if a window of that size is clear at both its first and its last cell.
        wide, tall = -(-unit.width // WALK_PX), -(-unit.height // WALK_PX)
        # numpy copies whole rows far faster than it picks columns, so x is handled in the transposed grid.
        fits = np.ascontiguousarray(all_in_window(patch, wide, tall).T)
        across = fits.take(x0 - left, axis=0) & fits.take(x1 - left - wide + 1, axis=0)
        across = np.ascontiguousarray(across.T)
        return across.take(y0 - top, axis=0) & across.take(y1 - top - tall + 1, axis=0)

    @property
    def _stride(self) -> int:
        return len(self.xs)

    @cached_property
    def runs(self) -> Runs:
        start, stop = _find_runs(self.free)
        row, column = np.divmod(start, self._stride)
        right = self.xs[column + stop - start] - 1
        return Runs(self.xs[column], self.ys[row], right, self.ys[row + 1] - 1, start, stop)

    def runs_beside(self, rows_down: int) -> tuple[Ints, Ints]:
        """Per run, the range of runs that it shares an edge with in the row above (-1) or below (1)."""
        return _runs_met(self.runs.start, self.runs.stop, rows_down * self._stride)

    @cached_property
    def regions(self) -> Ints:
        """Per run, a number shared by all the runs that the unit can walk between."""
        return _join_runs(*self.runs_beside(1))

    @property
    def region_sizes(self) -> Ints:
        """Per region, the number of pixels on which the unit's centre can be."""
        left, top, right, bottom = self.runs[:4]
        return np.bincount(self.regions, (right - left + 1) * (bottom - top + 1))

    def run_at(self, px: Pixel) -> int | None:
        if not self.window.contains(px):
            return None
        row, column = self.ys.searchsorted(px.y, "right") - 1, self.xs.searchsorted(px.x, "right") - 1
        if not self.free[row, column]:
            return None
        return int(self.runs.start.searchsorted(row * self._stride + column, "right")) - 1

    def fits(self, px: Pixel) -> bool:
        return self.run_at(px) is not None

    def region_at(self, px: Pixel) -> int | None:
        run = self.run_at(px)
        return None if run is None else int(self.regions[run])

    def runs_in(self, box: Box) -> Ints:
        """The runs that have a centre pixel in `box`."""
        runs = self.runs
        first, last = runs.bottom.searchsorted(box.top), runs.top.searchsorted(box.bottom, "right")
        rows = slice(first, last)
        return first + np.flatnonzero((runs.left[rows] <= box.right) & (runs.right[rows] >= box.left))

    def regions_in(self, box: Box) -> set[int]:
        return set(self.regions[self.runs_in(box)].tolist())

    def regions_beside(self, box: Box, slack_px: int = 1) -> set[int]:
        """The regions from which the unit gets within `slack_px` of overlapping `box`."""
        return self.regions_in(self.unit.centers_hitting(box).grown(slack_px))

    def runs_near_edge(self, margin_px: int = 0) -> Ints:
        """The runs at the window's edge. A unit may walk on from them to places outside it."""
        runs, core = self.runs, self.window.grown(-margin_px)
        rows, columns = self.walkable.shape
        # Nothing lies beyond the map's own edge.
        near = (runs.left <= core.left) & (self.window.left > 0)
        near |= (runs.top <= core.top) & (self.window.top > 0)
        near |= (runs.right >= core.right) & (self.window.right < columns * WALK_PX - 1)
        near |= (runs.bottom >= core.bottom) & (self.window.bottom < rows * WALK_PX - 1)
        return np.flatnonzero(near)

    def regions_near_edge(self) -> set[int]:
        return set(self.regions[self.runs_near_edge()].tolist())

    def nearest(self, px: Pixel, among: Mask | Ints | None = None) -> Pixel | None:
        """The free pixel nearest to `px`, in any run or in the chosen ones; the first of equals."""
        if among is None and self.fits(px):
            return px
        chosen = slice(None) if among is None else among
        x = np.clip(px.x, self.runs.left[chosen], self.runs.right[chosen])
        y = np.clip(px.y, self.runs.top[chosen], self.runs.bottom[chosen])
        if not len(x):
            return None
        best = np.argmin((x - px.x) ** 2 + (y - px.y) ** 2)
        return Pixel(int(x[best]), int(y[best]))

    def cells_of(self, x: Ints, y: Ints) -> tuple[Ints, Ints]:
        """The `[row, column]` in `free` of pixels within the window."""
        return self.row_by_y[y - self.window.top], self.column_by_x[x - self.window.left]

    def free_at(self, x: Ints, y: Ints) -> Mask:
        """`fits` for arrays of pixels within the window."""
        row, column = self.row_by_y.take(y - self.window.top), self.column_by_x.take(x - self.window.left)
        return np.asarray(self.free.take(row * self.free.shape[1] + column))

    @cached_property
    def column_by_x(self) -> Ints:
        return np.repeat(np.arange(len(self.xs) - 1, dtype=np.int32), np.diff(self.xs))

    @cached_property
    def row_by_y(self) -> Ints:
        return np.repeat(np.arange(len(self.ys) - 1, dtype=np.int32), np.diff(self.ys))

    def runs_at(self, x: Ints, y: Ints) -> Ints:
        """`run_at` for arrays of pixels within the window, with -1 where the unit cannot stand."""
        row, column = self.ys.searchsorted(y, "right") - 1, self.xs.searchsorted(x, "right") - 1
        run = self.runs.start.searchsorted(row * self._stride + column, "right") - 1
        return np.where(self.free[row, column], run, -1)

    def regions_at(self, x: Ints, y: Ints) -> Ints:
        """`region_at` for arrays of pixels within the window, with -1 where the unit cannot stand."""
        return np.append(self.regions, -1)[self.runs_at(x, y)]


def _cuts(low: int, high: int, before: int, after: int, starts: Ints, ends: Ints) -> Ints:
    """Where, along one axis, the unit's box enters or leaves a walk cell or another box."""
    cut = np.zeros(high - low + 2, dtype=bool)
    cut[(before - low) % WALK_PX :: WALK_PX] = True
    cut[(-after - low) % WALK_PX :: WALK_PX] = True
    cut[np.maximum(starts - low, 0)] = True
    cut[np.minimum(ends + 1, high + 1) - low] = True
    cut[[0, -1]] = True
    return np.flatnonzero(cut) + low


def _find_runs(mask: Mask) -> tuple[Ints, Ints]:
    """Where each run starts and stops in the flattened mask, with a blank column added to end every row."""
    rows, columns = mask.shape
    flat = np.zeros(rows * (columns + 1) + 1, dtype=bool)
    flat[1:].reshape(rows, columns + 1)[:, :columns] = mask
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    return changes[::2], changes[1::2]


def _runs_met(start: Ints, stop: Ints, shift: int) -> tuple[Ints, Ints]:
    """Per run, the range of runs that it overlaps once moved by `shift` cells."""
    return stop.searchsorted(start + shift, "right"), start.searchsorted(stop + shift)


def _join_runs(first: Ints, last: Ints) -> Ints:
    """A number per run, shared by those that are joined. Run i touches `range(first[i], last[i])`."""
    touched = expand_ranges(first, last)[1].astype(np.int32)
    pointers = np.concatenate([[0], np.cumsum(last - first)]).astype(np.int32)
    graph = csr_array((np.ones(len(touched)), touched, pointers), shape=(len(first), len(first)))
    return np.asarray(connected_components(graph, connection="weak")[1])
