"""Waypoints spread over the ground, and the zone of walk cells that belongs to each.

A zone lies within one area, and a worker can walk nearly straight from any of its cells to its waypoint.
Zones also extend under the neutrals that can be removed, which shows what their removal would connect.
"""

import math
from collections.abc import Set
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra

from mapkit.game import SCV, WALK_PX
from mapkit.ground import Floats, Ground, Ints, Mask, connected, grid_steps, grow, step_graph

# Open ground gets a waypoint in each square of this side. The distance table grows with the square of their
# number, so on a large map the side grows until about `_MOST_SQUARES` cover the ground.
_SPACING_CELLS = 24
_MOST_SQUARES = 600
# Ground gets a waypoint of its own if obstacles lengthen the walk to the nearest one by more than this share
# of the spacing, as they do behind a mineral line or round the tip of a cliff.
_BEND_SHARE = 0.15
# That ground must cover at least this share of a square, so that a nook in a cliff gets none.
_NOOK_SHARE = 0.04


@dataclass(frozen=True, eq=False)
class Zones:
    """Grids are per walk cell, and describe a worker that stands on the cell's centre.

    `zone` is the index of the cell's waypoint, or -1 where the worker does not fit whatever is cleared.
    `walk_px` is the walk to that waypoint. `cover` is an index into `covers`, the sets of ids of the
    removable neutrals that are in the worker's way; set 0 is empty.
    """

    waypoints_px: Ints
    spacing_px: int
    zone: Ints
    walk_px: Floats
    cover: Ints
    covers: list[frozenset[int]]

    def at_waypoints(self, grid: Ints) -> Ints:
        x, y = self.waypoints_px.T // WALK_PX
        return np.asarray(grid[y, x])


def find_zones(ground: Ground, nearest_area: Ints, blockers: Set[int]) -> Zones:
    """`blockers` are the ids of the neutrals that close passages.

    Waypoints are put right beside them, so that a route which opens later needs no detour to reach one.
    """
    space = ground.cleared().free_space(SCV)
    y, x = (np.arange(side) * WALK_PX + WALK_PX // 2 for side in nearest_area.shape)
    free = space.free_on_lattice(x, y)
    cover, covers = _find_covers(ground, free.shape)
    grid = _Grid(free, cover, covers, nearest_area)
    spacing = max(_SPACING_CELLS, math.ceil(math.sqrt(len(grid.x) / _MOST_SQUARES)))

    standing = cover[free] == 0
    blocked = np.array([not blockers.isdisjoint(ids) for ids in covers])[cover] & free
    beside_blockers = grid.middles(standing & grow(blocked)[free], spacing // 2, 1)
    grid.add(np.union1d(grid.middles(standing, spacing, spacing**2 / 3), beside_blockers))
    for _ in range(2):
        straight, bend = grid.straight_and_bend()
        badly_served = standing & ((bend > _BEND_SHARE * spacing) | (straight > spacing))
        grid.add(grid.middles(badly_served, spacing, _NOOK_SHARE * spacing**2))
    grid.add(grid.middles_of_unreached())

    zone, walk_px = np.full(free.shape, -1), np.zeros(free.shape)
    zone[free], walk_px[free] = grid.zones(), np.add(*grid.straight_and_bend()) * WALK_PX
    waypoints_px = np.column_stack([x[grid.x[grid.waypoints]], y[grid.y[grid.waypoints]]])
    return Zones(waypoints_px, spacing * WALK_PX, zone, walk_px, cover, covers)


def _find_covers(ground: Ground, shape: tuple[int, ...]) -> tuple[Ints, list[frozenset[int]]]:
    cover = np.zeros(shape, dtype=np.int32)
    covers: list[frozenset[int]] = [frozenset()]
    for neutral in ground.neutrals:
        if neutral.blocks and neutral.removable:
            left, top, right, bottom = (side - WALK_PX // 2 for side in SCV.centers_hitting(neutral.box))
            rows, columns = (
                slice(max(math.ceil(low / WALK_PX), 0), high // WALK_PX + 1)
                for low, high in ((top, bottom), (left, right))
            )
            before, index = np.unique(cover[rows, columns], return_inverse=True)
            cover[rows, columns] = len(covers) + index
            covers += [covers[old] | {neutral.id} for old in before.tolist()]
    return cover, covers


class _Grid:
    """The free cells, numbered in reading order, and the steps by which a zone may grow.

    A step never changes area on open ground, and never leaves a neutral's cover. So once the neutrals over
    a cell have gone, the whole walk from that cell to its waypoint is open.
    """

    def __init__(self, free: Mask, cover: Ints, covers: list[frozenset[int]], area: Ints) -> None:
        self.y, self.x = np.array(np.nonzero(free), dtype=np.int32)
        steps = grid_steps(free, kind=np.where(cover > 0, cover, -1 - area.astype(np.int32)))
        self._right_and_down = steps[:2].copy()
        way, outer, self._inner = _steps_under_neutrals(free, cover, covers)
        steps[way, outer] = self._inner
        self._steps = step_graph(steps)
        self.waypoints: Ints = np.zeros(0, dtype=np.int64)
        # For each cell, the walk from its nearest waypoint, and that waypoint's cell.
        self._walk, self._source = np.full(len(self.x), np.inf), np.zeros(len(self.x), dtype=np.int32)

    def add(self, cells: Ints) -> None:
        """Put waypoints on these cells."""
        self.waypoints = np.append(self.waypoints, cells)
        reached = np.isfinite(self._walk)
        # On ground that has waypoints, a new one wins no cell that is further off than the longest walk.
        longest = self._walk.max(initial=0, where=reached)
        for group, limit in ((cells[reached[cells]], longest), (cells[~reached[cells]], np.inf)):
            if len(group):
                walk, _, source = dijkstra(
                    self._steps, indices=group, limit=limit, min_only=True, return_predecessors=True
                )
                nearer = walk < self._walk
                self._walk[nearer], self._source[nearer] = walk[nearer], source[nearer]

    def zones(self) -> Ints:
        """For each cell, the index of its nearest waypoint."""
        index = np.full(len(self.x), -1)
        index[self.waypoints] = np.arange(len(self.waypoints))
        return index[self._source]

    def straight_and_bend(self) -> tuple[Floats, Floats]:
        """For each cell, the straight distance to its waypoint and what obstacles add, both in cells."""
        dx, dy = abs(self.x - self.x.take(self._source)), abs(self.y - self.y.take(self._source))
        unhindered = np.maximum(dx, dy) + (math.sqrt(2) - 1) * np.minimum(dx, dy)
        return np.sqrt(dx * dx + dy * dy), self._walk - unhindered

    def middles(self, chosen: Mask, spacing: int, least_cells: float) -> Ints:
        """The middle cell of each large enough part that a lattice cuts the chosen cells into."""
        cells, parts = self._parts(chosen, spacing)
        is_large = np.bincount(parts)[parts] >= least_cells
        return self._middles(cells[is_large], parts[is_large])

    def middles_of_unreached(self) -> Ints:
        """The fewest further waypoints from which every remaining cell is reached."""
        cells, parts = self._parts(np.isinf(self._walk), 1 << 16)
        is_outermost = ~np.isin(parts, parts[np.isin(cells, self._inner)])
        return self._middles(cells[is_outermost], parts[is_outermost])

    def _parts(self, chosen: Mask, spacing: int) -> tuple[Ints, Ints]:
        """The chosen cells, and a number shared by those that are joined within one lattice square."""
        cells = np.flatnonzero(chosen)
        index = np.full(len(chosen), -1)
        index[cells] = np.arange(len(cells))
        beside = index.take(self._right_and_down.take(cells, axis=1))
        is_within = np.array([self.x.take(cells) + 1, self.y.take(cells) + 1]) % spacing > 0
        links = np.flatnonzero((beside >= 0) & is_within)
        return cells, connected(len(cells), links % max(len(cells), 1), beside.take(links))

    def _middles(self, cells: Ints, part: Ints) -> Ints:
        x, y, size = self.x.take(cells), self.y.take(cells), np.bincount(part).take(part)
        off_center = sum((at - np.bincount(part, at).take(part) / size) ** 2 for at in (x, y))
        least = np.full(part.max(initial=0) + 1, np.inf)
        np.minimum.at(least, part, off_center)
        nearest = np.flatnonzero(off_center == least.take(part))
        return cells[nearest[np.unique(part[nearest], return_index=True)[1]]]


def _steps_under_neutrals(free: Mask, cover: Ints, covers: list[frozenset[int]]) -> Ints:
    """The way, start and end of each step to a cell that lies under all the same neutrals and more."""
    steps, own = grid_steps(free, diagonals=False), cover[free]
    way, tails = np.nonzero(own.take(steps) != own)
    pairs = zip(own[tails].tolist(), own[steps[way, tails]].tolist(), strict=True)
    is_deeper = [covers[tail] < covers[head] for tail, head in pairs]
    return np.array([way, tails, steps[way, tails]]).compress(is_deeper, axis=1)
