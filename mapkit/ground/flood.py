"""Exact answers to "can this unit walk from here to there?" that flood only a small window round a wall.

A question floods the window, and follows the links that a stored flood beyond it makes between its regions.
Storing one for every size of unit would be slow, so two stand-ins are tried first. If a unit smaller than any
real one cannot get through, the answer is no. If one larger than any can, it is yes. Only when they disagree
is the map flooded for the unit itself.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from mapkit.game import Box, Pixel, UnitType
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Ints, label_components
from mapkit.ground.hops import find_hops
from mapkit.ground.reach import Goals
from mapkit.ground.window import LARGEST, LARGEST_PX, SMALLEST, SMALLEST_PX, Beyond, Link, Window


class Flood:
    """Where one unit can walk among `obstacles`, on the whole map. With `hopping`, it also jumps corners."""

    def __init__(self, window: Window, obstacles: Ints, unit: UnitType, *, hopping: bool = False) -> None:
        self.window, self.obstacles, self.unit = window, obstacles, unit
        self.space = FreeSpace(window.walkable, obstacles, unit, window.box)
        self._hopper = unit if hopping and unit.hop_px else None
        self._shape = unit.box_at(Pixel(0, 0))
        self._links: dict[Beyond, list[Link]] = {}
        self._found: dict[Goals, set[int]] = {}

    @cached_property
    def regions(self) -> Ints:
        """The region of each cell of `space`, or 0 where it is blocked.

        In a grid this small, labelling the cells takes half the time of `space.regions`.
        """
        return label_components(self.space.free)[0]

    def regions_at(self, x: Ints, y: Ints) -> Ints:
        """The regions at pixels within the window."""
        return self.regions[self.space.cells_of(x, y)]

    def nearest(self, px: Pixel, reach_px: int) -> Pixel | None:
        """The nearest pixel where the unit can stand, at most `reach_px` away in x and in y."""
        near = Box.at(px).grown(reach_px).clipped(self.window.bounds)
        if near.clipped(self.window.box) != near:
            return FreeSpace(self.window.walkable, self.obstacles, self.unit, near).nearest(px)
        space, (rows, columns) = self.space, self._cells(near)
        x, y = (
            np.clip(at, cuts[cells], cuts[1:][cells] - 1)
            for at, cuts, cells in ((px.x, space.xs, columns), (px.y, space.ys, rows))
        )
        away = np.where(space.free[rows, columns], (x - px.x) ** 2 + (y[:, None] - px.y) ** 2, np.inf)
        row, column = divmod(int(away.argmin()), len(x))
        return Pixel(int(x[column]), int(y[row])) if away[row, column] < np.inf else None

    def spots_beside(self, box: Box) -> list[Pixel]:
        """A pixel in each region of the window from which the unit touches `box`."""
        rows, columns = self._cells(self.unit.centers_hitting(box).grown(1))
        near = self.regions[rows, columns]
        regions, first = np.unique(near, return_index=True)
        row, column = np.divmod(first[regions > 0], max(near.shape[1], 1))
        return list(map(Pixel, self.space.xs[columns][column].tolist(), self.space.ys[rows][row].tolist()))

    def sides_of(self, box: Box, within: Box, other: Box) -> list[bool]:
        """For each region beside `box`, when only ground `within` counts, whether it touches `other`."""
        regions, cells = np.zeros_like(self.regions), self._cells(within)
        if not regions[cells].size:
            return []
        regions[cells] = label_components(self.space.free[cells])[0]
        sides, others = (
            set(regions[self._cells(self.unit.centers_hitting(goal).grown(1))].ravel().tolist()) - {0}
            for goal in (box, other)
        )
        return [side in others for side in sorted(sides)]

    def joins(self, starts: Goals, ends: Goals) -> bool:
        """Whether the unit can walk from one of `starts` to one of `ends`."""
        if not _spread(self._regions_of(starts), self._hops).isdisjoint(self._regions_of(ends)):
            return True
        extents = [abs(side) for side in self._shape]
        # A corner that this unit can hop is wide enough for a unit that is one hop narrower and shorter to
        # walk through. The small stand-in's "no" counts only if it is at least that much smaller.
        has_smaller = min(extents) - math.ceil(self.unit.hop_px / 2) >= SMALLEST_PX
        # The floods that the most questions share come first.
        if has_smaller and not self._joined(self.window.smallest_on_bare_terrain, starts, ends):
            return False
        if max(extents) <= LARGEST_PX and self._joined(self._largest, starts, ends):
            return True
        if has_smaller and not self._joined(self.window.beyond(SMALLEST, self._outer), starts, ends):
            return False
        return self._joined(self._exact, starts, ends)

    def graph(self, *groups: Goals) -> tuple[list[Link], list[set[int]]]:
        """The links between all regions of the map, and the regions of each group of goals."""
        return self._links_with(self._exact), [self._nodes(self._exact, goals) for goals in groups]

    @cached_property
    def _largest(self) -> Beyond:
        return self.window.beyond(LARGEST, self.window.at_least(self._outer))

    @cached_property
    def _outer(self) -> Ints:
        return self.window.outer_boxes(self.obstacles, max(LARGEST_PX, *map(abs, self._shape)))

    @cached_property
    def _exact(self) -> Beyond:
        return self.window.beyond(self._shape, self._outer, self._hopper)

    @cached_property
    def _region_by_run(self) -> Ints:
        return self.regions_at(self.space.runs.left, self.space.runs.top)

    @cached_property
    def _hops(self) -> list[Link]:
        if not self._hopper:
            return []
        ours = dict(zip(self.space.regions.tolist(), self._region_by_run.tolist(), strict=True))
        return [(ours[hop.regions[0]], ours[hop.regions[1]]) for hop in find_hops(self.space)]

    @cached_property
    def _rim(self) -> Ints:
        """The region at each pixel of `window.rim`."""
        regions, across, down = self.regions, self.space.column_by_x, self.space.row_by_y
        sides = (regions[0], across), (regions[-1], across), (regions[:, 0], down), (regions[:, -1], down)
        return np.concatenate([side.take(cells) for side, cells in sides])

    def _joined(self, beyond: Beyond, starts: Goals, ends: Goals) -> bool:
        reached = _spread(self._nodes(beyond, starts), self._links_with(beyond))
        return not reached.isdisjoint(self._nodes(beyond, ends))

    def _links_with(self, beyond: Beyond) -> list[Link]:
        if beyond not in self._links:
            inner, outer = self._rim, beyond.rim
            fresh = (inner > 0) & (outer >= 0)
            fresh[1:] &= (inner[1:] != inner[:-1]) | (outer[1:] != outer[:-1])
            pairs = zip(inner[fresh].tolist(), (~outer[fresh]).tolist(), strict=True)
            self._links[beyond] = [*dict.fromkeys(pairs), *self._hop_links(beyond)]
        return self._links[beyond]

    def _hop_links(self, beyond: Beyond) -> list[Link]:
        """Hops, and links for the regions that come near enough to the rim to hop over it."""
        if not self._hopper:
            return []
        near, runs = self.space.runs_near_edge(math.ceil(self.unit.hop_px)), self.space.runs
        links = [*self._hops, *beyond.hops]
        for x, y in product((runs.left, runs.right), (runs.top, runs.bottom)):
            outer = beyond.space.regions_at(x[near], y[near])
            links += zip(
                self._region_by_run[near][outer >= 0].tolist(), (~outer[outer >= 0]).tolist(), strict=True
            )
        return list(dict.fromkeys(links))

    def _nodes(self, beyond: Beyond, goals: Goals) -> set[int]:
        # Whoever is larger, the unit or its stand-in, decides which centres count as touching a goal: the
        # large stand-in does not fit at the centres from which the unit itself would touch it.
        toucher = max(self.unit, beyond.space.unit, key=lambda unit: unit.width)
        return self._regions_of(goals) | beyond.regions_of(goals, toucher)

    def _regions_of(self, goals: Goals) -> set[int]:
        if goals not in self._found:
            found: set[int] = set()
            for box in goals:
                centers = box if box.left == box.right else self.unit.centers_hitting(box).grown(1)
                if centers.overlaps(self.window.box):
                    found.update(self.regions[self._cells(centers)].ravel().tolist())
            self._found[goals] = found - {0}
        return self._found[goals]

    def _cells(self, centers: Box) -> tuple[slice, slice]:
        """The cells of `space` that have a pixel in `centers`."""
        if not centers.overlaps(self.window.box):
            return slice(0, 0), slice(0, 0)
        (left, top, right, bottom), window = centers.clipped(self.window.box), self.window.box
        across, down = self.space.column_by_x, self.space.row_by_y
        return (
            slice(down[top - window.top], down[bottom - window.top] + 1),
            slice(across[left - window.left], across[right - window.left] + 1),
        )


def _spread(regions: set[int], links: Sequence[Link]) -> set[int]:
    """The regions given, and all that any number of links lead to."""
    reached = set(regions)
    while crossing := [link for link in links if (link[0] in reached) != (link[1] in reached)]:
        reached.update(*crossing)
    return reached
