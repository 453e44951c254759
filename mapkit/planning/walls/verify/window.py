"""Exact answers to "can this unit walk from here to there?" that flood only a small window round a wall.

The walls tried at one location differ only inside that window. The rest of the map is therefore flooded once,
with the window's middle left out, and remembered as which pixels of the window's rim are joined to each other
and to the bases. A question floods the window and follows those links.

Flooding the rest of the map for every size of unit would still be slow, so two stand-ins are tried first. If
a unit smaller than any real one cannot get through, the answer is no. If one larger than any can, it is yes.
Only when they disagree is the map flooded for the unit itself.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np

from mapkit.game import TILE_PX, ZERGLING, Box, Pixel, UnitType
from mapkit.ground import FreeSpace, Ints, Mask, Terrain, find_hops, label_components

#: Boxes to touch. A box of one pixel is a point to stand on.
Targets = tuple[Box, ...]
#: Two regions that are joined. Those in the window are numbered from 1 up, those beyond it from -1 down.
Link = tuple[int, int]

# The two floods overlap by more than the longest hop, so that every hop lies wholly within one of them.
_OVERLAP_PX = 16
# How far the stand-ins reach from their centres. These sizes give one cell of free space per walk cell.
_SMALLEST_PX, _LARGEST_PX = 4, 20
# Floods of the whole map that are kept per map, about a megabyte each.
_FLOODS_KEPT = 24
_WIDENING_TILES = 4
_ORIGIN = Pixel(0, 0)
_SMALLEST, _LARGEST = Box.at(_ORIGIN).grown(_SMALLEST_PX), Box.at(_ORIGIN).grown(_LARGEST_PX)


class _Beyond:
    """The whole map for a unit of one size, without the middle of a window."""

    def __init__(self, walkable: Mask, window: Window, shape: Box, hopper: UnitType | None, boxes: bytes):
        left, up, right, down = map(abs, shape)
        unit = replace(hopper or ZERGLING, left=left, up=up, right=right, down=down)
        middle = np.array([window.middle]) + np.array([right, down, -left, -up])
        obstacles = np.concatenate([np.frombuffer(boxes, dtype=np.int64).reshape(-1, 4), middle])
        self.space = FreeSpace(walkable, obstacles, unit, window.bounds)
        self.rim = self.space.regions_at(*window.rim)
        self.hops = [(~hop.regions[0], ~hop.regions[1]) for hop in find_hops(self.space)] if hopper else []
        self._found: dict[tuple[Box, Targets], set[int]] = {}

    def regions_of(self, targets: Targets, unit: UnitType) -> set[int]:
        key = unit.box_at(_ORIGIN), targets
        if key not in self._found:
            self._found[key] = {~region for region in regions_beside(self.space, targets, unit)}
        return self._found[key]


_beyond_by_terrain: WeakKeyDictionary[Terrain, Callable[..., _Beyond]] = WeakKeyDictionary()


class Window:
    """A box of whole tiles on a map. Answers do not depend on where it lies; only their cost does.

    Nor do they depend on the `usual` obstacles, which are those that most questions have outside it.
    """

    def __init__(self, terrain: Terrain, box: Box, usual: Ints) -> None:
        self.walkable, self.bounds, self._usual = terrain.walkable, terrain.bounds, usual
        self.box = box = box.clipped(self.bounds)
        # Where the window meets the map's edge there is no rim, so the middle has no limit on that side.
        at_edge, outwards = np.array(box) == self.bounds, np.array([-1, -1, 1, 1])
        self._limits = np.array(box) + outwards * np.where(at_edge, 8 * TILE_PX, -_OVERLAP_PX)
        self.middle = Box(*self._limits.tolist()).clipped(self.bounds)
        if terrain not in _beyond_by_terrain:
            _beyond_by_terrain[terrain] = lru_cache(_FLOODS_KEPT)(partial(_Beyond, terrain.walkable))
        self._beyond = _beyond_by_terrain[terrain]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Window) and other.box == self.box

    def __hash__(self) -> int:
        return hash(self.box)

    @cached_property
    def rim(self) -> tuple[Ints, Ints]:
        """The x and y of the window's outermost pixels."""
        left, top, right, bottom = self.box
        across, down = np.arange(left, right + 1), np.arange(top, bottom + 1)
        x = [across, across, np.full_like(down, left), np.full_like(down, right)]
        y = [np.full_like(across, top), np.full_like(across, bottom), down, down]
        return np.concatenate(x), np.concatenate(y)

    def beyond(self, shape: Box, boxes: Ints, hopper: UnitType | None = None) -> _Beyond:
        return self._beyond(self, shape, hopper, boxes.astype(np.int64).tobytes())

    @cached_property
    def smallest_on_bare_terrain(self) -> _Beyond:
        return self.beyond(_SMALLEST, self._usual[:0])

    def at_least(self, outer: Ints) -> Ints:
        """Obstacles that include `outer`: the usual ones if they do, since their floods are most shared."""
        usual = self._usual_outer
        return usual if np.array_equal(usual[: len(outer)], outer) else outer

    @cached_property
    def _usual_outer(self) -> Ints:
        return self.outer_boxes(self._usual, _LARGEST_PX)

    def outer_boxes(self, boxes: Ints, reach_px: int) -> Ints:
        """Those of `boxes` that can be in the way of a unit whose centre is outside the window's middle."""
        is_outer = (boxes[:, :2] < self._limits[:2] + reach_px) | (boxes[:, 2:] > self._limits[2:] - reach_px)
        return boxes.compress(is_outer[:, 0] | is_outer[:, 1], axis=0)


class Flood:
    """Where one unit can walk among `obstacles`, on the whole map. With `hopping`, it also jumps corners."""

    def __init__(self, window: Window, obstacles: Ints, unit: UnitType, *, hopping: bool = False) -> None:
        self.window, self.obstacles, self.unit = window, obstacles, unit
        self.space = FreeSpace(window.walkable, obstacles, unit, window.box)
        self._hopper = unit if hopping and unit.hop_px else None
        self._shape = unit.box_at(_ORIGIN)
        self._links: dict[_Beyond, list[Link]] = {}
        self._found: dict[Targets, set[int]] = {}

    def among(self, obstacles: Ints) -> Flood:
        """The flood among other obstacles, which must be the same as these wherever they reach the window."""
        other = copy(self)
        other.obstacles = obstacles
        for stale in ("_outer", "_largest", "_exact"):
            vars(other).pop(stale, None)
        return other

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

    def joins(self, starts: Targets, ends: Targets) -> bool:
        """Whether the unit can walk from one of `starts` to one of `ends`."""
        if not _spread(self._regions_of(starts), self._hops).isdisjoint(self._regions_of(ends)):
            return True
        extents = [abs(side) for side in self._shape]
        # What hops can also be walked by a unit that is smaller by half the hop on every side.
        has_smaller = min(extents) - math.ceil(self.unit.hop_px / 2) >= _SMALLEST_PX
        # The floods that the most questions share come first.
        if has_smaller and not self._joined(self.window.smallest_on_bare_terrain, starts, ends):
            return False
        if max(extents) <= _LARGEST_PX and self._joined(self._largest, starts, ends):
            return True
        if has_smaller and not self._joined(self.window.beyond(_SMALLEST, self._outer), starts, ends):
            return False
        return self._joined(self._exact, starts, ends)

    def graph(self, *groups: Targets) -> tuple[list[Link], list[set[int]]]:
        """The links between all regions of the map, and the regions of each group of targets."""
        return self._links_with(self._exact), [self._nodes(self._exact, targets) for targets in groups]

    @cached_property
    def _largest(self) -> _Beyond:
        return self.window.beyond(_LARGEST, self.window.at_least(self._outer))

    @cached_property
    def _outer(self) -> Ints:
        return self.window.outer_boxes(self.obstacles, max(_LARGEST_PX, *map(abs, self._shape)))

    @cached_property
    def _exact(self) -> _Beyond:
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

    def _joined(self, beyond: _Beyond, starts: Targets, ends: Targets) -> bool:
        reached = _spread(self._nodes(beyond, starts), self._links_with(beyond))
        return not reached.isdisjoint(self._nodes(beyond, ends))

    def _links_with(self, beyond: _Beyond) -> list[Link]:
        if beyond not in self._links:
            inner, outer = self._rim, beyond.rim
            fresh = (inner > 0) & (outer >= 0)
            fresh[1:] &= (inner[1:] != inner[:-1]) | (outer[1:] != outer[:-1])
            pairs = zip(inner[fresh].tolist(), (~outer[fresh]).tolist(), strict=True)
            self._links[beyond] = [*dict.fromkeys(pairs), *self._hop_links(beyond)]
        return self._links[beyond]

    def _hop_links(self, beyond: _Beyond) -> list[Link]:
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

    def _nodes(self, beyond: _Beyond, targets: Targets) -> set[int]:
        # A large stand-in cannot come as close to a building as the unit can, so it uses its own box.
        toucher = max(self.unit, beyond.space.unit, key=lambda unit: unit.width)
        return self._regions_of(targets) | beyond.regions_of(targets, toucher)

    def _regions_of(self, targets: Targets) -> set[int]:
        if targets not in self._found:
            found: set[int] = set()
            for box in targets:
                centers = box if box.left == box.right else self.unit.centers_hitting(box).grown(1)
                if centers.overlaps(self.window.box):
                    found.update(self.regions[self._cells(centers)].ravel().tolist())
            self._found[targets] = found - {0}
        return self._found[targets]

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


def widened(fixed: Box, boxes: Sequence[Box]) -> Box:
    """`fixed` in whole tiles, with room for `boxes`. It grows in large steps, for similar walls to share."""
    step = _WIDENING_TILES * TILE_PX
    rows, columns = fixed.cells(TILE_PX)
    left, top, right, bottom = (
        side * TILE_PX for side in (columns.start, rows.start, columns.stop, rows.stop)
    )
    needed = Box.around([fixed, *(box.grown(3 * TILE_PX) for box in boxes)])
    return Box(
        left + (needed.left - left) // step * step,
        top + (needed.top - top) // step * step,
        right - (right - needed.right - 1) // step * step - 1,
        bottom - (bottom - needed.bottom - 1) // step * step - 1,
    )


def runs_beside(space: FreeSpace, targets: Iterable[Box], unit: UnitType) -> Ints:
    """The runs of `space` with a centre from which `unit` touches, or stands on, one of `targets`."""
    points, runs = [], [np.zeros(0, dtype=np.intp)]
    for box in targets:
        if box.left == box.right:
            points += [box[:2]] * box.overlaps(space.window)
        elif (centers := unit.centers_hitting(box).grown(1)).overlaps(space.window):
            runs.append(space.runs_in(centers))
    if points:
        runs.append(space.runs_at(*np.array(points).T))
    found = np.concatenate(runs)
    return found[found >= 0]


def regions_beside(space: FreeSpace, targets: Iterable[Box], unit: UnitType) -> set[int]:
    return set(space.regions[runs_beside(space, targets, unit)].tolist())


def _spread(regions: set[int], links: Sequence[Link]) -> set[int]:
    """The regions given, and all that any number of links lead to."""
    reached = set(regions)
    while crossing := [link for link in links if (link[0] in reached) != (link[1] in reached)]:
        reached.update(*crossing)
    return reached
