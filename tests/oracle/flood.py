"""Where a unit can walk: a raster of its legal centre pixels, flooded over four neighbours.

Every pixel is tested and labelled. That is done one square of the map at a time, only so that the
squares which a wall does not touch are labelled once for all the walls of a map.
"""

import math
from collections import defaultdict, namedtuple
from functools import lru_cache, reduce
from heapq import heappop, heappush
from itertools import product
from operator import and_

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from mapkit.game.units import unit_type

SQUARE = 256
#: The longest single step, in pixels, of each unit that is known to hop corners. The vulture is upgraded.
HOP_PX = {7: 5.8, 41: 5.8, 64: 5.8, 63: 5.8, 68: 5.8, 67: 4.2, 2: 11.3}
_HOP_MARGIN = 13
_FOUR_NEIGHBOURS = ndimage.generate_binary_structure(2, 1)
# Units with the same box share their squares.
_Extents = namedtuple("_Extents", "left up right down")


def _extents(kind):
    return _Extents(kind.left, kind.up, kind.right, kind.down)


@lru_cache(maxsize=64)
def _on_walkable_ground(floor, extents):
    """For each pixel of the map, whether a box centred there is on walkable ground. Rows are packed bits."""
    left, up, right, down = extents
    # Probes at most 8 px apart, from one edge of the box to the other, meet every walk cell under it.
    # The padding is the ground beyond the map's edge, which is unwalkable.
    ground = np.pad(floor.walkable.repeat(8, axis=1), ((0, 0), (left, right)))
    across = [ground[:, x : x + floor.width_px] for x in (*range(0, left + right, 8), left + right)]
    rows = np.pad(np.packbits(reduce(and_, across), axis=1).repeat(8, axis=0), ((up, down), (0, 0)))
    return reduce(and_, [rows[y : y + floor.height_px] for y in (*range(0, up + down, 8), up + down)])


def legal_centres(floor, boxes, kind, rect):
    """A [y, x] raster of `rect`: true where the unit's box is on walkable ground and hits no box."""
    left, top, right, bottom = rect
    legal = np.zeros((bottom - top + 1, right - left + 1), bool)
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(right + 1, floor.width_px), min(bottom + 1, floor.height_px)
    if x0 < x1 and y0 < y1:
        packed = _on_walkable_ground(floor, _extents(kind))[y0:y1, x0 // 8 : (x1 + 7) // 8]
        on_ground = np.unpackbits(packed, axis=1).view(bool)[:, x0 % 8 : x0 % 8 + x1 - x0]
        legal[y0 - top : y1 - top, x0 - left : x1 - left] = on_ground

    for box in boxes:
        x0, x1 = box[0] - kind.right - left, box[2] + kind.left - left
        y0, y1 = box[1] - kind.down - top, box[3] + kind.up - top
        legal[max(y0, 0) : max(y1 + 1, 0), max(x0, 0) : max(x1 + 1, 0)] = False
    return legal


def _square_rect(square, margin=0):
    left, top = SQUARE * square[0], SQUARE * square[1]
    return left - margin, top - margin, left + SQUARE - 1 + margin, top + SQUARE - 1 + margin


def _squares_under(left, top, right, bottom):
    return product(range(left // SQUARE, right // SQUARE + 1), range(top // SQUARE, bottom // SQUARE + 1))


def _without_repeats(raster):
    """The rows that differ from the one before, and for every row which of those it equals."""
    is_new = np.ones(len(raster), bool)
    is_new[1:] = (raster[1:] != raster[:-1]).any(axis=1)
    return raster[is_new], (is_new.cumsum() - 1).astype(np.uint8)


class _Square:
    """The connected parts of a raster, numbered from 1.

    A row or column that repeats the one before changes no connection, so it is neither labelled nor stored.
    """

    def __init__(self, legal):
        short, self._rows = _without_repeats(legal)
        small, self._columns = _without_repeats(short.T)
        labels, count = ndimage.label(small.T, _FOUR_NEIGHBOURS)
        self._labels = labels = labels.astype(np.min_scalar_type(count))
        sides = {(-1, 0): labels[:, 0], (1, 0): labels[:, -1], (0, -1): labels[0], (0, 1): labels[-1]}
        self.edge_labels = {side: set(edge.tolist()) for side, edge in sides.items()}
        self.edges = {
            side: edge.take(self._rows if side[0] else self._columns) for side, edge in sides.items()
        }

    def labels(self):
        return self._labels[self._rows][:, self._columns]

    def labels_within(self, left, top, right, bottom):
        """The parts with a pixel in this rectangle, which may reach beyond the square."""
        rows, columns = self._rows[max(top, 0) : bottom + 1], self._columns[max(left, 0) : right + 1]
        block = self._labels[int(rows[0]) : int(rows[-1]) + 1, int(columns[0]) : int(columns[-1]) + 1]
        return set(block.ravel().tolist()) - {0}


@lru_cache(maxsize=16384)
def _square(floor, boxes, extents, square):
    return _Square(legal_centres(floor, boxes, extents, _square_rect(square)))


@lru_cache(maxsize=65536)
def _met(ours, label, side, theirs):
    """The labels of `theirs` that touch `label` across that side of `ours`."""
    facing = theirs.edges[-side[0], -side[1]]
    return set(facing[ours.edges[side] == label].tolist()) - {0}


@lru_cache(maxsize=2048)
def _hops(floor, boxes, kind, square):
    """Pairs of legal pixels one step apart with no terrain between them, the first in this square.

    The nearest pixels of two regions are each blocked both sideways and lengthways, so only such nooks
    are paired.
    """
    rect = _square_rect(square, _HOP_MARGIN)
    legal, ground = legal_centres(floor, boxes, kind, rect), legal_centres(floor, (), kind, rect)
    hemmed_x, hemmed_y = ~(legal[1:-1, :-2] & legal[1:-1, 2:]), ~(legal[:-2, 1:-1] & legal[2:, 1:-1])
    nooks = np.argwhere(legal[1:-1, 1:-1] & hemmed_x & hemmed_y) + 1
    hops = []
    for pair in KDTree(nooks).query_pairs(HOP_PX[kind.id]):
        ends = nooks[list(pair)]
        (y0, x0), (y1, x1) = ends.min(axis=0), ends.max(axis=0)
        if ground[y0 : y1 + 1, x0 : x1 + 1].all():
            a, b = ((int(x) + rect[0], int(y) + rect[1]) for y, x in ends)
            hops += [(p, q) for p, q in ((a, b), (b, a)) if (p[0] // SQUARE, p[1] // SQUARE) == square]
    return hops


class Flood:
    """Everywhere a unit can get to from its legal centres within the `sources` rectangles.

    With `hops`, gliding units also cross corners that have no continuous route.
    """

    def __init__(self, world, unit, sources, hops=False):
        self.floor, self.kind = world.floor, unit_type(unit)
        self._extents = _extents(self.kind)
        self._hopping = hops and self.kind.id in HOP_PX
        near = defaultdict(list)
        margin = max(self.kind.width, self.kind.height) + _HOP_MARGIN
        for box in world.boxes:
            for square in _squares_under(box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin):
                near[square].append(box)
        self._boxes = {square: tuple(sorted(boxes)) for square, boxes in near.items()}

        # A patch is (square, label): one connected piece of one square.
        self._wet = {patch for rect in sources for patch in self._patches(rect)}
        self._pending = list(self._wet)

    def _spread(self, until=frozenset()):
        """Flood on, towards the patches asked about, and only until one of them is reached."""
        if not self._wet.isdisjoint(until):
            return
        goals = {square for square, _ in until}

        def ranked(patch):
            return min((math.dist(patch[0], goal) for goal in goals), default=0), patch

        queue = sorted(map(ranked, self._pending))
        while queue and self._wet.isdisjoint(until):
            for patch in set(self._next_to(*heappop(queue)[1])) - self._wet:
                self._wet.add(patch)
                heappush(queue, ranked(patch))
        self._pending = [patch for _, patch in queue]

    def reaches(self, *rects):
        """Whether the unit's centre can get into any of the rectangles."""
        goals = {patch for rect in rects for patch in self._patches(rect)}
        if goals:
            self._spread(until=goals)
        return not self._wet.isdisjoint(goals)

    def reaches_px(self, px):
        return self.reaches((*px, *px))

    def raster(self):
        """The whole flood as a [y, x] array of pixels, for pictures and cross-checks."""
        self._spread()
        wet = np.zeros((self.floor.height_px + SQUARE, self.floor.width_px + SQUARE), bool)
        for square, label in self._wet:
            left, top, right, bottom = _square_rect(square)
            wet[top : bottom + 1, left : right + 1] |= self._square(square).labels() == label
        return wet[:-SQUARE, :-SQUARE]

    def _square(self, square):
        return _square(self.floor, self._boxes.get(square, ()), self._extents, square)

    def _patches(self, rect):
        for square in _squares_under(*rect):
            x, y = SQUARE * square[0], SQUARE * square[1]
            labels = self._square(square).labels_within(rect[0] - x, rect[1] - y, rect[2] - x, rect[3] - y)
            yield from ((square, label) for label in labels)

    def _next_to(self, square, label):
        ours = self._square(square)
        for side, labels in ours.edge_labels.items():
            if label in labels:
                beyond = (square[0] + side[0], square[1] + side[1])
                yield from ((beyond, other) for other in _met(ours, label, side, self._square(beyond)))
        if self._hopping and square in self._boxes:
            for (x, y), landing in _hops(self.floor, self._boxes[square], self.kind, square):
                if (square, label) in self._patches((x, y, x, y)):
                    yield from self._patches((*landing, *landing))


def can_walk(world, unit, start_px, goal_px, hops=False):
    return Flood(world, unit, [(*start_px, *start_px)], hops).reaches_px(goal_px)
