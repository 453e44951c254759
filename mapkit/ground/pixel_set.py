"""A set of pixels held as runs, which costs as much as its outline and not as its area.

A window is cut into rows, within which the set does not change from top to bottom. A *run* is an unbroken
part of one row, and runs that touch form a *region*. For sorting and searching, the rows are laid end to end
on one line, with a spare pixel after each so that no run continues into the next.
"""

from bisect import bisect
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mapkit.game import Box, Pixel
from mapkit.ground.grids import Ints, Mask, connected, expand_ranges


class Rows:
    """`window` cut into rows. `is_cut` is true at the top of each row, and just below the last."""

    def __init__(self, window: Box, is_cut: Mask) -> None:
        self.window = window
        #: The length that each row has on the line.
        self.stride = window.right - window.left + 2
        #: Row `j` covers y from `ys[j]` up to `ys[j + 1]`. `by_y[y - window.top]` is the row of a pixel.
        self.ys, self.by_y = is_cut.nonzero()[0] + window.top, is_cut.cumsum() - 1
        #: Where each row ends on the line.
        self.ends = np.arange(self.stride, self.stride * len(self.ys), self.stride)


class Runs(NamedTuple):
    """Rectangles in reading order, both ends included."""

    left: Ints
    top: Ints
    right: Ints
    bottom: Ints


class PixelSet:
    """The pixels of `rows` that lie in no stretch of the line from `out_from` up to `out_to`.

    With `corners`, runs also touch where only their corners meet.
    """

    def __init__(self, rows: Rows, out_from: Ints, out_to: Ints, *, corners: bool = False) -> None:
        self.rows, self.window, self._corners = rows, rows.window, corners
        starts = np.concatenate([out_from, rows.ends - 1])
        stops = np.concatenate([[0], out_to, rows.ends[:-1]])
        # Once both are sorted, nothing is covered from a stop up to the start that has the same index.
        starts.sort()
        stops.sort()
        gaps = (stops < starts).nonzero()[0]
        #: Where each run starts and stops on the line.
        self.start, self.stop = stops.take(gaps), starts.take(gaps)

    @cached_property
    def runs(self) -> Runs:
        row, ys = self.start // self.rows.stride, self.rows.ys
        before = row * self.rows.stride - self.window.left
        return Runs(self.start - before, ys.take(row), self.stop - before - 1, ys[1:].take(row) - 1)

    @cached_property
    def touching(self) -> tuple[Ints, Ints]:
        """Every two runs that touch, the upper one first."""
        first = self.stop.searchsorted(self.start + (self.rows.stride - self._corners), "right")
        return expand_ranges(first, self.start.searchsorted(self.stop + (self.rows.stride + self._corners)))

    @cached_property
    def regions(self) -> Ints:
        """Per run, the number of its region, which is the index of that region's first run."""
        return connected(len(self.start), *self.touching)

    @property
    def region_sizes(self) -> Ints:
        """By a region's number, how many pixels it has."""
        left, top, right, bottom = self.runs
        return np.bincount(self.regions, (right - left + 1) * (bottom - top + 1))

    def region_at(self, px: tuple[int, int]) -> int | None:
        (x, y), (left, top, right, bottom) = px, self.window
        if not (left <= x <= right and top <= y <= bottom):
            return None
        at = self.rows.by_y.item(y - top) * self.rows.stride + x - left
        run = bisect(self.stop.data, at)
        return self.regions.item(run) if run < len(self.start) and self.start.item(run) <= at else None

    def runs_at(self, x: Ints, y: Ints) -> Ints:
        """The run at each of these pixels, or -1. They may lie outside the window."""
        left, top, right, _ = self.window
        at = self.rows.by_y.take(y - top, mode="clip") * self.rows.stride + (x - left)
        run = self.start.searchsorted(at, "right") - 1
        is_in_run = at < np.concatenate([self.stop, [0]]).take(run)
        return np.where(is_in_run & (x >= left) & (x <= right) & (y >= top), run, -1)

    def regions_at(self, x: Ints, y: Ints) -> Ints:
        """The region at each of these pixels, or -1."""
        return np.concatenate([self.regions, [-1]]).take(self.runs_at(x, y))

    def runs_in(self, box: Box) -> Ints:
        """The runs that have a pixel in `box`."""
        left, top, right, bottom = self.runs
        first, last = bisect(bottom.data, box.top - 1), bisect(top.data, box.bottom)
        return first + ((left[first:last] <= box.right) & (right[first:last] >= box.left)).nonzero()[0]

    def regions_in(self, box: Box) -> set[int]:
        return set(self.regions.take(self.runs_in(box)).tolist())

    def nearest(self, px: Pixel, among: Mask | Ints | None = None) -> Pixel | None:
        """The pixel nearest to `px`, in any run or in the chosen ones; the first of equals."""
        if among is None and len(self.runs_in(Box.at(px))):
            return px
        left, top, right, bottom = self.runs if among is None else (side[among] for side in self.runs)
        x, y = np.minimum(np.maximum(left, px.x), right), np.minimum(np.maximum(top, px.y), bottom)
        if not len(x):
            return None
        best = ((x - px.x) ** 2 + (y - px.y) ** 2).argmin()
        return Pixel(x.item(best), y.item(best))
