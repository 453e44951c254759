"""The obstacles that are there already, as the unit to be stopped meets them.

Obstacles that the unit cannot pass between form one *group*. A wall is a loop of groups and buildings with
the owner's bases on one side and the enemy on the other. Both its ends often touch one cliff, so sides are
told by rays: from each of those points a ray runs to the right, and a loop encloses the point exactly when it
crosses the ray an odd number of times. A *parity* has one bit per point, relative to the first enemy.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mapkit.game import Box, Pixel
from mapkit.ground import FreeSpace, Ints, clipped, connected, facing, overlapping, spans

# Boxes are compared with the obstacles round them this many at a time, which bounds the memory.
_BOXES_PER_BATCH = 512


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
        self.unit, blocked = space.unit, space.blocked
        x, y = np.array([*held, *enemies[1:], *enemies[:1]]).T
        bits = len(x) - (not enemy_beyond)
        #: How many parities there are, and that of a loop which parts every protected base from every enemy.
        self.parities, self.goal = 1 << bits, (1 << len(held)) - 1
        flips = [1 << bit if bit < bits else self.parities - 1 for bit in range(len(x))]
        # Each ray runs along the top of a row, so that it lies between two runs and cuts through none.
        y = space.rows.ys[space.rows.by_y[y - space.window.top]]
        self._rays = list(zip(x.tolist(), y.tolist(), flips, strict=True))

        # Cutting the groups at the height of each ray gives *pieces*, within which no path crosses a ray.
        (upper, lower), (left, top, right, bottom) = blocked.touching, blocked.runs
        is_cut = (top.take(lower)[:, None] == y).any(axis=1)
        piece = connected(len(left), upper[~is_cut], lower[~is_cut])
        upper, lower = upper[is_cut], lower[is_cut]
        joined = _join_pieces(piece[upper], piece[lower], self.crossings(left[lower], top[upper], top[lower]))

        near = blocked.runs_in(window)
        pieces = np.unique(piece[near]).tolist()
        numbers: dict[int, int] = {}
        group, parity = np.zeros((2, len(piece)), dtype=np.intp)
        for each in pieces:
            group[each] = numbers.setdefault(joined.get(each, (each, 0))[0], len(numbers))
        self.count = len(numbers)
        core = window.grown(-1)
        is_outer = (left < core.left) | (top < core.top) | (right > core.right) | (bottom > core.bottom)
        outer = set(group[piece[near[is_outer[near]]]].tolist())
        #: The groups that leave the window and come back in another piece. A loop round a base includes one.
        self.roots = sorted(outer.intersection(np.flatnonzero(np.bincount(group[pieces]) > 1).tolist()))

        boxes = clipped(space.ruled_out[overlapping(space.ruled_out, window)], window)
        for height in set(y.tolist()):
            boxes = _cut_at(boxes, height)
        order = np.argsort(own := piece[space.runs_of(boxes)], kind="stable")
        #: The centres that each obstacle rules out within the window, piece by piece.
        self.boxes: Ints = boxes[order]
        self._piece = own[order]
        parity[list(joined)] = [turn for _, turn in joined.values()]
        #: Each box's group, and the parity of a path through that group from its first piece to the box.
        self.group, self.parity = group[self._piece], parity[self._piece]

    def crossings(self, x: Ints, from_y: Ints | int, to_y: Ints) -> Ints:
        """The parity of each path straight up or down. A level path crosses no ray."""
        parity = np.zeros(len(x), dtype=np.int8)
        for ray_x, ray_y, flip in self._rays:
            if np.count_nonzero(passes := (from_y < ray_y) != (to_y < ray_y)):
                parity ^= (passes & (x >= ray_x)) * np.int8(flip)
        return parity

    def touched_by(self, boxes: Ints, extra: tuple[int, int]) -> tuple[Ints, Ints, Ints]:
        """The index, group and parity of each contact of `boxes`, reaching `extra` pixels further.

        The parity is that of a path from the middle of the box's top: up or down to the piece that it
        touches, then level, and on through the group to its first piece.
        """
        reaches = (boxes + np.array([-1, -1, 1, 1]) * (np.array(extra * 2) + 1)).T.astype(np.int16, order="C")
        found = [np.zeros((2, 0), dtype=np.intp)]
        for first in range(0, len(boxes), _BOXES_PER_BATCH):
            left, top, right, bottom = batch = reaches[:, first : first + _BOXES_PER_BATCH]
            near = np.flatnonzero(
                overlapping(self.boxes, Box(*batch[:2].min(axis=1), *batch[2:].max(axis=1)))
            )
            x0, y0, x1, y1 = self.boxes[near].T.astype(np.int16)[..., None]
            pieces = np.unique(self._piece[near], return_index=True)[1]
            hits = (left <= x1) & (right >= x0) & (top <= y1) & (bottom >= y0)
            piece, index = np.divmod(np.flatnonzero(np.logical_or.reduceat(hits, pieces)), len(left))
            found.append(np.array([first + index, near[pieces[piece]]]))
        index, other = np.concatenate(found, axis=1)
        left, top, right, _ = boxes[index].T
        parity = self.parity[other] ^ self.crossings((left + right) // 2, top, self.boxes[other, 1])
        return index, self.group[other], parity

    def meeting(self, one: int, other: int, parity: int, extra: tuple[int, int]) -> list[Pixel]:
        """The middles of the gaps between two groups that are at most `extra` too large, narrowest first."""
        ones, others = (np.flatnonzero(self.group == group) for group in (one, other))
        across, down = spans(self.boxes[ones, None], self.boxes[others])
        near = np.nonzero((across <= extra[0]) & (down <= extra[1]))
        order = np.argsort(np.maximum(across, down)[near], kind="stable")
        ones, others = ones[near[0][order]], others[near[1][order]]
        middles = np.add(*facing(self.boxes[ones], self.boxes[others])) // 2
        turn = self.crossings(middles[:, 0], self.boxes[ones, 1], self.boxes[others, 1])
        return list(
            map(Pixel._make, middles[self.parity[ones] ^ self.parity[others] ^ turn == parity].tolist())
        )

    def boxes_seen_from(self, origin: Pixel, group: int, parity: int) -> Ints:
        """The boxes of a group that a contact from `origin` with this parity may touch.

        Both banks of a ramp are often one group, and only the parity tells them apart.
        """
        left, top, right, _ = self.boxes.T
        nearest = np.minimum(np.maximum(left, origin.x), right)
        is_part = (self.group == group) & (self.parity ^ self.crossings(nearest, origin.y, top) == parity)
        return self.boxes.compress(is_part, axis=0)


def _cut_at(boxes: Ints, y: int) -> Ints:
    """The same pixels, with every box that spans the top of row `y` cut in two there."""
    spans_it = (boxes[:, 1] < y) & (y <= boxes[:, 3])
    upper, lower = boxes.copy(), boxes[spans_it]
    upper[spans_it, 3], lower[:, 1] = y - 1, y
    return np.concatenate([upper, lower])


def _join_pieces(ones: Ints, others: Ints, parities: Ints) -> dict[int, tuple[int, int]]:
    """For each piece that touches another, the first piece of its group and the parity from there."""
    links = defaultdict(list)
    for one, other, parity in zip(ones.tolist(), others.tolist(), parities.tolist(), strict=True):
        links[one].append((other, parity))
        links[other].append((one, parity))
    joined: dict[int, tuple[int, int]] = {}
    for first in sorted(links):
        pending = [(first, 0)]
        for piece, parity in pending:
            if piece not in joined:
                joined[piece] = first, parity
                pending += [(other, parity ^ turn) for other, turn in links[piece]]
    return joined
