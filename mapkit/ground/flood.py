"""Exact answers to "can this unit walk from here to there?" that flood only a small window round a wall.

A question floods the window, and follows the links that a stored flood beyond it makes between its regions.
Storing one for every size of unit would be slow, so two stand-ins are tried first. If a unit smaller than any
real one cannot get through, the answer is no. If one larger than any can, it is yes. Only when they disagree
is the map flooded for the unit itself.
"""

from __future__ import annotations

import math
from functools import cached_property
from itertools import product

from mapkit.game import Box, Pixel, UnitType
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import NO_BOXES, Ints, overlapping
from mapkit.ground.hops import find_hops, linked
from mapkit.ground.reach import Goals, centers_at, regions_at_goals
from mapkit.ground.window import LARGEST, LARGEST_PX, SMALLEST, SMALLEST_PX, Beyond, Link, Window


class Flood:
    """Where one unit can walk among `obstacles`, on the whole map.

    With `hopping`, it also jumps corners. Its centre stays out of the boxes `shut`, which are in the window.
    """

    def __init__(
        self, window: Window, obstacles: Ints, unit: UnitType, *, hopping: bool = False, shut: Ints = NO_BOXES
    ) -> None:
        self.window, self.obstacles, self.unit, self._shut = window, obstacles, unit, shut
        self.space = FreeSpace(window.terrain, obstacles, unit, window.box, shut)
        self._hopper = unit if hopping and unit.hop_px else None
        self._hops = [hop.regions for hop in find_hops(self.space)] if hopping else []
        self._shape = unit.box_at(Pixel(0, 0))
        self._links: dict[Beyond, list[Link]] = {}
        self._found: dict[Goals, set[int]] = {}

    def nearest(self, px: Pixel, reach_px: int) -> Pixel | None:
        """The nearest pixel where the unit can stand, at most `reach_px` away in x and in y."""
        if self.space.region_at(px) is not None:
            return px
        near = Box.at(px).grown(reach_px).clipped(self.window.bounds)
        space = self.space if near.clipped(self.window.box) == near else self._within(near)
        return space.nearest(px, space.runs_in(near))

    def _within(self, box: Box) -> FreeSpace:
        return FreeSpace(
            self.window.terrain, self.obstacles, self.unit, box, self._shut[overlapping(self._shut, box)]
        )

    def spots_beside(self, box: Box) -> list[Pixel]:
        """For each region of the window in which the unit can touch `box`, any one of its pixels."""
        space, centers = self.space, centers_at(box, self.unit)
        runs = space.runs_in(centers)
        one_each = dict(zip(space.regions.take(runs).tolist(), runs.tolist(), strict=True)).values()
        return [Pixel(space.runs.left.item(run), space.runs.top.item(run)) for run in one_each]

    def sides_of(self, box: Box, within: Box, other: Box) -> list[bool]:
        """For each region beside `box`, when only ground `within` counts, whether it touches `other`."""
        if not within.overlaps(self.window.box):
            return []
        space = self._within(within.clipped(self.window.box))
        return [side in space.regions_beside(other) for side in space.regions_beside(box)]

    def joins(self, starts: Goals, ends: Goals) -> bool:
        """Whether the unit can walk from one of `starts` to one of `ends`."""
        if not linked(self._regions_of(starts), self._hops).isdisjoint(self._regions_of(ends)):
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

    def _joined(self, beyond: Beyond, starts: Goals, ends: Goals) -> bool:
        reached = linked(self._nodes(beyond, starts), self._links_with(beyond))
        return not reached.isdisjoint(self._nodes(beyond, ends))

    def _links_with(self, beyond: Beyond) -> list[Link]:
        if beyond not in self._links:
            pairs = [
                (inner, outer) for stretch, outer in beyond.rim for inner in self.space.regions_in(stretch)
            ]
            self._links[beyond] = pairs + self._hop_links(beyond)
        return self._links[beyond]

    def _hop_links(self, beyond: Beyond) -> list[Link]:
        """Hops, and links for the regions that come near enough to the rim to hop over it."""
        if not self._hopper:
            return []
        near, runs = self.space.runs_near_edge(math.ceil(self.unit.hop_px)), self.space.runs
        links = [*self._hops, *beyond.hops]
        for x, y in product((runs.left, runs.right), (runs.top, runs.bottom)):
            outer = beyond.space.regions_at(x[near], y[near])
            inner = self.space.regions[near]
            links += zip(inner[outer >= 0].tolist(), (~outer[outer >= 0]).tolist(), strict=True)
        return list(dict.fromkeys(links))

    def _nodes(self, beyond: Beyond, goals: Goals) -> set[int]:
        # Whoever is larger, the unit or its stand-in, decides which centres count as touching a goal: the
        # large stand-in does not fit at the centres from which the unit itself would touch it.
        toucher = beyond.space.unit if beyond.space.unit.width > self.unit.width else self.unit
        return self._regions_of(goals) | beyond.regions_of(goals, toucher)

    def _regions_of(self, goals: Goals) -> set[int]:
        if goals not in self._found:
            self._found[goals] = regions_at_goals(self.space, goals, self.unit)
        return self._found[goals]
