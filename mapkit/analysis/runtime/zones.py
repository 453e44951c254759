"""Waypoints spread over the ground, and the zone of walk cells that belongs to each.

A zone lies within one area, and a worker can walk nearly straight from any of its cells to its waypoint.
Zones also extend under the neutrals that can be removed, which shows what their removal would connect.
"""

import math
from collections.abc import Set
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mapkit.game import SCV, WALK_PX
from mapkit.ground import Floats, Ground, Ints, Mask, connected, grow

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
        self.y, self.x = np.nonzero(free)
        number = np.full(free.shape, -1, dtype=np.int32)
        number[free] = np.arange(len(self.x))
        kind = np.where(cover > 0, cover, -1 - area.astype(np.int32))
        across = free[:, :-1] & free[:, 1:] & (kind[:, :-1] == kind[:, 1:])
        down = free[:-1] & free[1:] & (kind[:-1] == kind[1:])
        square = across[:-1] & across[1:] & down[:, :-1]
        self._one = np.concatenate([number[:, :-1][across], number[:-1][down]])
        self._other = np.concatenate([number[:, 1:][across], number[1:][down]])
        upper = np.concatenate([number[:-1, :-1][square], number[:-1, 1:][square]])
        lower = np.concatenate([number[1:, 1:][square], number[1:, :-1][square]])
        outer, self._inner = _steps_under_neutrals(number, cover, covers)
        tails = np.concatenate([upper, lower, self._one, self._other, outer])
        heads = np.concatenate([lower, upper, self._other, self._one, self._inner])
        lengths = np.ones(len(tails))
        lengths[: 2 * len(upper)] = math.sqrt(2)
        self._steps = csr_array((lengths, (tails, heads)), shape=(len(self.x),) * 2)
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
        dx, dy = abs(self.x - self.x[self._source]), abs(self.y - self.y[self._source])
        unhindered = np.maximum(dx, dy) + (math.sqrt(2) - 1) * np.minimum(dx, dy)
        return np.sqrt(dx * dx + dy * dy), self._walk - unhindered

    def middles(self, chosen: Mask, spacing: int, least_cells: float) -> Ints:
        """The middle cell of each large enough part that a lattice cuts the chosen cells into."""
        square = self.y // spacing * (self.x.max(initial=0) + 1) + self.x // spacing
        parts = self._components(np.where(chosen, square, -1))
        return self._middles(parts, chosen & (np.bincount(parts)[parts] >= least_cells))

    def middles_of_unreached(self) -> Ints:
        """The fewest further waypoints from which every remaining cell is reached."""
        parts = self._components(np.where(np.isfinite(self._walk), -1, 0))
        return self._middles(parts, np.isinf(self._walk) & ~np.isin(parts, parts[self._inner]))

    def _components(self, group: Ints) -> Ints:
        """Label the cells that are connected within one group. Those of group -1 stay single."""
        joined = (group[self._one] == group[self._other]) & (group[self._one] >= 0)
        return connected(len(group), self._one[joined], self._other[joined])

    def _middles(self, parts: Ints, chosen: Mask) -> Ints:
        cells = np.flatnonzero(chosen)
        part, x, y = parts[cells], self.x[cells], self.y[cells]
        size = np.bincount(part)[part]
        off_center = np.hypot(x - np.bincount(part, x)[part] / size, y - np.bincount(part, y)[part] / size)
        order = np.argsort(off_center, kind="stable")
        return cells[order[np.unique(part[order], return_index=True)[1]]]


def _steps_under_neutrals(number: Ints, cover: Ints, covers: list[frozenset[int]]) -> tuple[Ints, Ints]:
    """The pairs of adjacent cells in which the second lies under all the first one's neutrals and more."""
    one, other = differing_neighbors(np.where(number >= 0, cover, -1))
    tails, heads = np.append(one, other), np.append(other, one)
    pairs = zip(cover.take(tails).tolist(), cover.take(heads).tolist(), strict=True)
    deeper = np.array([covers[tail] < covers[head] for tail, head in pairs], dtype=bool)
    return number.take(tails[deeper]), number.take(heads[deeper])


def differing_neighbors(labels: Ints) -> tuple[Ints, Ints]:
    """The flat indices of every two cells that share an edge and have different labels, neither negative.

    >>> [side.tolist() for side in differing_neighbors(np.array([[0, 1], [0, -1]]))]
    [[0], [1]]
    """
    cell, valid = np.arange(labels.size).reshape(labels.shape), labels >= 0
    across = (labels[:, :-1] != labels[:, 1:]) & valid[:, :-1] & valid[:, 1:]
    down = (labels[:-1] != labels[1:]) & valid[:-1] & valid[1:]
    return np.append(cell[:, :-1][across], cell[:-1][down]), np.append(cell[:, 1:][across], cell[1:][down])
