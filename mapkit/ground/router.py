"""Shortest routes at any angle.

A shortest route bends only at obstacle corners. Corners in sight of each other are joined, but only over a
short range, which keeps the graph small; a lattice of stepping stones carries routes across open ground.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from mapkit.game import Pixel
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Floats, Ints, Mask, pairs_within

#: The spacing of the lattice, and the longest link between two nodes.
STONE_SPACING_PX, LINK_RANGE_PX = 80, 256
_SIGHT_LINES_PER_BATCH = 1024
# A line needs no exact test if the squares of this size round it hold no obstacle.
_SQUARE_PX = 16
# A link leads only into a dent in a cliff if it would hit an obstacle this far past the corner at its end.
_NOOK_PX = 16
# Links are shortened until about this many pairs of nodes are left to test.
_MOST_PAIRS = 1_500_000


class Router:
    """Routes among `points`, which must be free pixels of `space`.

    If they all lie `in_the_open`, as depots do, the links that only lead into dents in an obstacle are left
    out. `graph` holds the length of each link between two `nodes`, which begin with the points.
    """

    def __init__(self, space: FreeSpace, points: Sequence[Pixel], *, in_the_open: bool = False) -> None:
        self.space = space
        self._run_end = space.painted((space.runs.right - space.window.left).astype(np.int16), -1)
        self._edges = space.rows.ys - space.window.top - 0.5
        self._obstacle_counts = _obstacle_counts(space)
        self._count = len(points)
        given = np.array(points, dtype=np.int64).reshape(-1, 2)
        corners, corner_slopes = _corners(space)
        nodes = np.concatenate([given, _stepping_stones(space), corners])
        slopes = np.concatenate([np.zeros(len(nodes) - len(corners), dtype=np.int32), corner_slopes])
        regions = space.regions_at(nodes[:, 0], nodes[:, 1])
        useful = np.isin(regions, regions[: self._count])
        self.nodes: Ints = nodes[useful].astype(np.int32)
        regions = regions[: self._count]
        # The more nodes, the shorter the links, which bounds the work. If that leaves points apart that are
        # in one region, as in a maze too narrow for the lattice, try again with longer links.
        area_px = (len(space.rows.by_y) - 1) * (len(space.column_by_x) - 1)
        longest = math.sqrt(2 * _MOST_PAIRS * area_px / math.pi) / max(len(self.nodes), 1)
        for doubling in range(4):
            link_range_px = min(LINK_RANGE_PX, longest) * 2**doubling
            self.graph = self._links(slopes[useful], link_range_px, skip_nooks=in_the_open and not doubling)
            parts = connected_components(self.graph, connection="strong")[1][: self._count]
            if len(set(parts.tolist())) == len(set(regions.tolist())):
                break
        self._trees: dict[int, tuple[Floats, Ints]] = {}

    def _tree(self, start: int) -> tuple[Floats, Ints]:
        if start not in self._trees:
            lengths, previous = dijkstra(self.graph, directed=True, indices=[start], return_predecessors=True)
            self._trees[start] = lengths[0], previous[0]
        return self._trees[start]

    def lengths_from(self, start: int) -> Floats:
        """From one of the points to each of `nodes`, which begin with the points; infinite for no way."""
        return self._tree(start)[0]

    def lengths_to(self, start: int, ends: Ints) -> Floats:
        """From one of the points to free pixels in the open, as rows of x, y, by way of a node near each."""
        across, down = ends[:, :1] - self.nodes[:, 0], ends[:, 1:] - self.nodes[:, 1]
        end, node = near = np.nonzero(np.maximum(abs(across), abs(down)) <= STONE_SPACING_PX)
        walks = self.lengths_from(start)[node] + np.hypot(across[near], down[near])
        lengths = np.full(len(ends), np.inf)
        np.minimum.at(lengths, end, np.where(self.in_sight(self.nodes[node], ends[end]), walks, np.inf))
        return lengths

    @property
    def lengths(self) -> Floats:
        """The table of lengths between the points."""
        return np.array([self.lengths_from(start)[: self._count] for start in range(self._count)])

    def route(self, start: int, end: int) -> list[Pixel] | None:
        """The waypoints from one of the points to another, both included."""
        lengths, previous = self._tree(start)
        if not np.isfinite(lengths[end]):
            return None
        steps = [end]
        while steps[-1] != start:
            steps.append(int(previous[steps[-1]]))
        return [Pixel(x, y) for x, y in self.nodes[steps[::-1]].tolist()]

    def straightened(self, route: list[Pixel]) -> list[Pixel]:
        """The route without the waypoints that a straight walk can skip."""
        points, kept = np.array(route), [0]
        while kept[-1] < len(route) - 1:
            ahead = points[kept[-1] + 1 :]
            visible = self.in_sight(np.broadcast_to(points[kept[-1]], ahead.shape), ahead)
            kept.append(kept[-1] + 1 + int(np.flatnonzero(visible).max(initial=0)))
        return [route[index] for index in kept]

    def in_sight(self, starts: Ints, ends: Ints) -> Mask:
        """Whether the unit can walk straight from each start to its end, both given as rows of x, y."""
        visible = self._in_the_open(starts, ends)
        doubtful = np.flatnonzero(~visible)
        for first in range(0, len(doubtful), _SIGHT_LINES_PER_BATCH):
            batch = doubtful[first : first + _SIGHT_LINES_PER_BATCH]
            visible[batch] = ~self._blocked_lines(starts.take(batch, axis=0), ends.take(batch, axis=0))
        return visible

    def _in_the_open(self, starts: Ints, ends: Ints) -> Mask:
        """Whether the box round each line touches only squares without any obstacle."""
        counts, window = self._obstacle_counts, self.space.window
        (x0, y0), (x1, y1) = starts.T, ends.T
        left, right = ((x - window.left) // _SQUARE_PX for x in (np.minimum(x0, x1), np.maximum(x0, x1)))
        top, bottom = (
            (y - window.top) // _SQUARE_PX * len(counts[0]) for y in (np.minimum(y0, y1), np.maximum(y0, y1))
        )
        right, bottom = right + 1, bottom + len(counts[0])
        return np.asarray(
            counts.take(bottom + right) + counts.take(top + left)
            == counts.take(top + right) + counts.take(bottom + left)
        )

    def _blocked_lines(self, starts: Ints, ends: Ints) -> Mask:
        """A line is clear when, in every row of cells that it crosses, it stays within one run."""
        space, window = self.space, self.space.window
        (x0, y0), (x1, y1) = (starts - window[:2]).T, (ends - window[:2]).T
        first, last = space.rows.by_y[np.minimum(y0, y1)], space.rows.by_y[np.maximum(y0, y1)]
        # Each line is cut at its ends and at the edges between the rows that it crosses.
        cuts = last - first + 2
        stops = np.cumsum(cuts)
        edge = np.arange(stops[-1]) + np.repeat(first - stops + cuts, cuts)
        slope = (x1 - x0) / np.where(y0 == y1, 1, y1 - y0)
        at = self._edges.take(edge) * np.repeat(slope, cuts)
        at += np.repeat(x0 - y0 * slope + 0.5, cuts)
        x = at.astype(np.int32)
        x[stops - cuts], x[stops - 1] = np.where(y0 <= y1, x0, x1), np.where(y0 <= y1, x1, x0)
        cell = edge[:-1] * (len(space.xs) - 1) + space.column_by_x.take(np.minimum(x[:-1], x[1:]))
        blocked = self._run_end.take(cell, mode="clip") < np.maximum(x[:-1], x[1:])
        blocked[stops[:-1] - 1] = False
        return np.logical_or.reduceat(blocked, stops - cuts)

    def _passing_on(self, slopes: Ints, tails: Ints, heads: Ints) -> tuple[Ints, Ints]:
        """Drop the long links whose continuation runs into an obstacle just past the corner at their head."""
        (x, y), window = self.nodes.T.astype(np.float32, order="C"), self.space.window
        at_corner = np.flatnonzero(slopes.take(heads))
        tail, head = tails.take(at_corner), heads.take(at_corner)
        dx, dy = x.take(head) - x.take(tail), y.take(head) - y.take(tail)
        length = np.maximum(np.sqrt(dx * dx + dy * dy), 1)
        on_x = np.clip(x.take(head) + dx * (_NOOK_PX / length) + 0.5, window.left, window.right).astype(
            np.intp
        )
        on_y = np.clip(y.take(head) + dy * (_NOOK_PX / length) + 0.5, window.top, window.bottom).astype(
            np.intp
        )
        kept = np.ones(len(heads), dtype=bool)
        kept[at_corner] = self.space.free_at(on_x, on_y) | (length < STONE_SPACING_PX)
        return tails[kept], heads[kept]

    def _links(self, slopes: Ints, link_range_px: float, *, skip_nooks: bool) -> csr_array:
        nodes = self.nodes
        x, y = nodes[:, 0].copy(), nodes[:, 1].copy()
        one, other = pairs_within(nodes, link_range_px)
        slant = (x[other] - x[one]) * (y[other] - y[one])
        # A shortest route grazes a corner; it never heads into it.
        grazing = np.flatnonzero((slant * slopes[one] <= 0) & (slant * slopes[other] <= 0))
        one, other = one[grazing], other[grazing]
        if skip_nooks:
            one, other = self._passing_on(slopes, *self._passing_on(slopes, one, other)[::-1])
        halfway = self.space.free_at((x[one] + x[other]) >> 1, (y[one] + y[other]) >> 1)
        one, other = one[halfway], other[halfway]
        visible = self.in_sight(nodes.take(one, axis=0), nodes.take(other, axis=0))
        one, other = one[visible], other[visible]
        length = np.hypot(x[other] - x[one], y[other] - y[one]) + 1e-9
        both_ways = (
            np.concatenate([one, other], dtype=np.int32),
            np.concatenate([other, one], dtype=np.int32),
        )
        return csr_array((np.tile(length, 2), both_ways), shape=(len(nodes), len(nodes)))


def _obstacle_counts(space: FreeSpace) -> Ints:
    """A summed-area table of the window's squares that are not wholly free."""
    clear = space.free
    for cells in (space.rows.by_y[:-1], space.column_by_x[:-1]):
        first = cells[::_SQUARE_PX]
        last = cells[np.minimum(np.arange(len(first)) * _SQUARE_PX + _SQUARE_PX, len(cells)) - 1]
        squares = clear[first]
        for step in range(1, int((last - first).max()) + 1):
            squares &= clear[np.minimum(first + step, last)]
        clear = squares.T.copy()
    return np.pad((~clear).cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32), ((1, 0), (1, 0)))


def _corners(space: FreeSpace) -> tuple[Ints, Ints]:
    """The free pixel diagonally off each jutting corner, and the sign of dx * dy from it to that corner."""
    runs, points, slopes = space.runs, [], []
    for down, y in ((-1, runs.top), (1, runs.bottom)):
        run, other = space.touching[::down]
        for across, side in ((-1, runs.left), (1, runs.right)):
            juts = (side[run] - side[other]) * across > 0
            points.append(np.column_stack([side[other[juts]], y[run[juts]]]))
            slopes.append(np.full(np.count_nonzero(juts), across * down, dtype=np.int32))
    return np.concatenate(points), np.concatenate(slopes)


def _stepping_stones(space: FreeSpace) -> Ints:
    """Free lattice points, and a point wherever a lattice line crosses a passage between two of them."""
    window, half = space.window, STONE_SPACING_PX // 2
    xs = np.arange(window.left + half, window.right + 1, STONE_SPACING_PX)
    ys = np.arange(window.top + half, window.bottom + 1, STONE_SPACING_PX)
    rows, columns = space.cells_of(xs, ys)
    j, i = np.nonzero(space.free[np.ix_(rows, columns)])
    j_level, x_level = _middles_off_lattice(space.free[rows], space.xs, xs)
    i_upright, y_upright = _middles_off_lattice(space.free[:, columns].T, space.rows.ys, ys)
    x, y = np.concatenate([xs[i], x_level, xs[i_upright]]), np.concatenate([ys[j], ys[j_level], y_upright])
    return np.column_stack([x, y])


def _middles_off_lattice(lines: Mask, cuts: Ints, lattice: Ints) -> tuple[Ints, Ints]:
    """The line and the middle of each free stretch of `lines` that holds no lattice point."""
    line, cell = np.nonzero(np.diff(lines, axis=1, prepend=False, append=False))
    start, stop = cuts[cell[::2]], cuts[cell[1::2]]
    missed = lattice.searchsorted(start) == lattice.searchsorted(stop)
    return line[::2][missed], (start + stop - 1)[missed] // 2
