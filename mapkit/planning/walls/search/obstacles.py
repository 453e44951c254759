"""The obstacles that are there already, as the unit to be stopped meets them.

Obstacles that the unit cannot pass between form one *group*. A wall is a loop of groups and buildings with
the owner's bases on one side and the enemy on the other. Both its ends often touch one cliff, so sides are
told by rays: from each of those points a ray runs straight up, and a loop encloses the point exactly when it
crosses the ray an odd number of times. A *parity* has one bit per point, relative to the first enemy.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mapkit.game import Box, Pixel
from mapkit.ground import FreeSpace, Ints, Mask, label_components

_NONE = np.zeros(0, dtype=np.intp)


class Piece(NamedTuple):
    """The part of a group within the window and between two rays.

    `parity` is that of a way through the group from its first cell to here. `counts` is a summed-area table
    of the piece's cells, which begin at `row` and `column`.
    """

    group: int
    parity: int
    x: int
    row: int
    column: int
    counts: Ints
    cells: Mask

    def within(self, left: Ints, top: Ints, right: Ints, bottom: Ints) -> Mask:
        """Whether the piece has a cell in each range of cells."""
        (rows, columns), counts = self.cells.shape, self.counts
        y0, y1 = (np.minimum(np.maximum(y - self.row, 0), rows) for y in (top, bottom))
        x0, x1 = (np.minimum(np.maximum(x - self.column, 0), columns) for x in (left, right))
        return np.asarray(counts[y1, x1] + counts[y0, x0] > counts[y0, x1] + counts[y1, x0])


class ObstacleGroups:
    """The groups within `window`, joined up as far as `space` reaches.

    The points must be free pixels of `space`. `enemy_beyond` says that an enemy also comes from outside the
    space. No loop can enclose that one, so it needs no ray, and parities are then relative to it.
    """

    def __init__(
        self,
        space: FreeSpace,
        held: Sequence[Pixel],
        enemies: Sequence[Pixel],
        window: Box,
        *,
        enemy_beyond: bool,
    ) -> None:
        self.space = space
        self._meetings: dict[tuple[int, int], tuple[Ints, tuple[Ints, Ints, Ints, Ints]]] = {}
        points = np.array([*held, *enemies[1:], *enemies[:1]])
        bits = len(points) - (not enemy_beyond)
        #: How many parities there are, and that of a loop which parts every protected base from every enemy.
        self.parities, self.goal = 1 << bits, (1 << len(held)) - 1
        rows, columns = space.cells_of(points[:, 0], points[:, 1])
        flips = [1 << bit if bit < bits else self.parities - 1 for bit in range(len(points))]
        self._rays = list(zip(space.xs[columns].tolist(), space.ys[rows].tolist(), flips, strict=True))
        edges = sorted({0, *columns.tolist(), space.free.shape[1]})
        labels, count = _label_strips(space.free, edges)
        owner, parity = self._join_strips(labels, count, edges[1:-1])
        (top, bottom), (left, right) = space.cells_of(np.array(window[::2]), np.array(window[1::2]))
        across = np.arange(left, right + 1)
        crop = labels[top : bottom + 1].take(across + np.searchsorted(edges[1:-1], across, "right"), axis=1)
        numbers: dict[int, int] = {}
        self.pieces: list[Piece] = []
        for label, cells in enumerate(ndimage.find_objects(crop), start=1):
            if cells is not None:
                mask = crop[cells] == label
                counts = np.zeros((mask.shape[0] + 1, mask.shape[1] + 1), dtype=np.int32)
                np.cumsum(mask.cumsum(axis=1, dtype=np.int32), axis=0, out=counts[1:, 1:])
                row, column = top + cells[0].start, left + cells[1].start
                group = numbers.setdefault(owner[label], len(numbers))
                self.pieces.append(
                    Piece(group, parity[label], int(space.xs[column]), row, column, counts, mask)
                )
        self.count = len(numbers)
        # A ray that misses the window is crossed by nothing in it.
        self._rays = [
            (x, y, flip) for x, y, flip in self._rays if window.left < x <= window.right and y > window.top
        ]
        rim = np.unique(np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]]))
        outer = {numbers[owner[label]] for label in rim.tolist() if label}
        #: The groups that leave the window and come back across a ray. A loop round a base includes one.
        self.roots = sorted(g for g in outer if sum(piece.group == g for piece in self.pieces) > 1)

    @property
    def has_rays(self) -> bool:
        return bool(self._rays)

    def crossings(self, x: Ints | int, y: Ints | int) -> Ints:
        """The parity of a level line from the map's left edge to each point."""
        parity = np.zeros(np.broadcast(x, y).shape, dtype=np.int8)
        for ray_x, ray_y, flip in self._rays:
            parity ^= (np.greater_equal(x, ray_x) & np.less(y, ray_y)) * np.int8(flip)
        return parity

    def _join_strips(self, labels: Ints, count: int, seams: list[int]) -> tuple[list[int], list[int]]:
        """Per label, its group and its parity from that group's first label."""
        links: list[list[tuple[int, int]]] = [[] for _ in range(count + 1)]
        xs, ys = self.space.xs, self.space.ys[:-1]
        for spacers, column in enumerate(seams):
            flips = self.crossings(int(xs[column]), ys) ^ self.crossings(int(xs[column]) - 1, ys)
            west, east = labels[:, column + spacers - 1], labels[:, column + spacers + 1]
            for one, other in ((west, east), (west[:-1], east[1:]), (west[1:], east[:-1])):
                both = np.flatnonzero((one > 0) & (other > 0))
                for a, b, flip in set(zip(*(v[both].tolist() for v in (one, other, flips)), strict=True)):
                    links[a].append((b, flip))
                    links[b].append((a, flip))
        owner, parity = [0] * (count + 1), [0] * (count + 1)
        for first in range(1, count + 1):
            pending = [] if owner[first] else [first]
            owner[first] = owner[first] or first
            while pending:
                label = pending.pop()
                for linked, flip in links[label]:
                    if not owner[linked]:
                        owner[linked], parity[linked] = first, parity[label] ^ flip
                        pending.append(linked)
        return owner, parity

    def touched_by(self, grown: Ints, extra: tuple[int, int]) -> tuple[Ints, Ints, Ints]:
        """The index, group and parity of each contact of the `grown` boxes, reaching `extra` pixels further.

        The parity is that of a way from the box's centre to the group's first cell.
        """
        if not len(grown):
            return _NONE, _NONE, _NONE
        reach = np.array(extra) + 1
        left, top, right, bottom = self._cells([*(grown[:, :2] - reach).T, *(grown[:, 2:] + reach).T])
        hits = []
        for piece in self.pieces:
            rows, columns = piece.cells.shape
            across = (right > piece.column) & (left < piece.column + columns)
            near = np.flatnonzero(across & (bottom > piece.row) & (top < piece.row + rows))
            hits.append(
                near[piece.within(left[near], top[near], right[near], bottom[near])] if len(near) else near
            )
        index = np.concatenate([np.zeros(0, dtype=np.intp), *hits])
        facts = np.array([piece[:3] for piece in self.pieces], dtype=np.intp).reshape(-1, 3)
        group, parity, x = np.repeat(facts, [len(hit) for hit in hits], axis=0).T
        center_x, center_y = ((grown[index, :2] + grown[index, 2:]) // 2).T
        return index, group, parity ^ self.crossings(center_x, center_y) ^ self.crossings(x, center_y)

    def part_touched(self, group: int, parity: int, origin: Pixel, boxes: Sequence[Ints]) -> Mask:
        """Which `boxes` (left, top, right, bottom) overlap a group where it has this parity from `origin`."""
        left, top, right, bottom = cells = self._cells(boxes)
        touched, at_origin = np.zeros(np.broadcast(left, top).shape, dtype=bool), self.crossings(*origin)
        for piece in (piece for piece in self.pieces if piece.group == group):
            rows, columns = piece.cells.shape
            is_near = right.max() > piece.column and left.min() < piece.column + columns
            is_near = is_near and bottom.max() > piece.row and top.min() < piece.row + rows
            if is_near and parity ^ piece.parity == at_origin ^ self.crossings(piece.x, origin.y):
                touched |= piece.within(*cells)
        return touched

    def _cells(self, boxes: Sequence[Ints]) -> tuple[Ints, Ints, Ints, Ints]:
        """The cells under boxes of pixels; right and bottom are one past the last."""
        limit = self.space.window
        x0, y0, x1, y1 = (
            np.minimum(np.maximum(side, limit[i % 2]), limit[2 + i % 2]) for i, side in enumerate(boxes)
        )
        (top, left), (bottom, right) = self.space.cells_of(x0, y0), self.space.cells_of(x1, y1)
        return left, top, right + 1, bottom + 1

    def meeting(self, extra: tuple[int, int]) -> tuple[Ints, Ints, Ints, Ints]:
        """Groups with a gap at most `extra` too large between them: both, the parity, and a pixel there."""
        if not any(extra):
            return _NONE, _NONE, _NONE, _NONE.reshape(0, 2)
        if extra not in self._meetings:
            # If a wider gap has been asked about, only the corners found then need to be tried again.
            wider = (rows for (x, y), (rows, _) in self._meetings.items() if x >= extra[0] and y >= extra[1])
            boxes, own_group, own_parity = self._shore
            rows = min(wider, key=len, default=np.arange(len(boxes)))
            index, group, parity = self.touched_by(boxes[rows], extra)
            index = rows[index]
            parity = parity ^ own_parity[index]
            apart = (own_group[index] != group) | (parity != 0)
            index = index[apart]
            self._meetings[extra] = (
                np.unique(index),
                (own_group[index], group[apart], parity[apart], boxes[index, :2]),
            )
        return self._meetings[extra][1]

    @cached_property
    def _shore(self) -> tuple[Ints, Ints, Ints]:
        """The groups' jutting corners as one-cell boxes, with the group and parity of each."""
        space, found = self.space, [np.zeros((6, 0), dtype=np.intp)]
        for piece in self.pieces:
            free = np.pad(~piece.cells, 1, constant_values=True)
            juts = piece.cells & (free[:-2, 1:-1] | free[2:, 1:-1]) & (free[1:-1, :-2] | free[1:-1, 2:])
            row, column = np.nonzero(juts)
            row, column = row + piece.row, column + piece.column
            sides = space.xs[column], space.ys[row], space.xs[column + 1] - 1, space.ys[row + 1] - 1
            found.append(np.stack(np.broadcast_arrays(*sides, piece.group, piece.parity)))
        table = np.concatenate(found, axis=1)
        return table[:4].T, table[4], table[5]


def _label_strips(free: Mask, edges: list[int]) -> tuple[Ints, int]:
    """Label the obstacles, corner contacts included, with an empty column put in along each ray."""
    spaced = np.zeros((free.shape[0], free.shape[1] + len(edges) - 2), dtype=bool)
    for spacers, (start, stop) in enumerate(pairwise(edges)):
        np.logical_not(free[:, start:stop], out=spaced[:, start + spacers : stop + spacers])
    return label_components(spaced, diagonals=True)
