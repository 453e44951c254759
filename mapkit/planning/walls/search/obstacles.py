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
from mapkit.ground import FreeSpace, Ints, clipped, connected, overlapping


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

        # The groups are cut into pieces at the height of each ray. Within a piece, no way crosses one.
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

        #: The centres that each obstacle rules out within the window.
        self.boxes: Ints = clipped(space.ruled_out[overlapping(space.ruled_out, window)], window)
        parity[list(joined)] = [turn for _, turn in joined.values()]
        own = piece[space.runs_of(self.boxes)]
        #: Each one's group, and the parity of a way through that group from its first piece to the box's top.
        self.group, self.parity = group[own], parity[own]

    def crossings(self, x: Ints, from_y: Ints | int, to_y: Ints) -> Ints:
        """The parity of each way straight up or down. A level way crosses no ray."""
        parity = np.zeros(len(x), dtype=np.int8)
        for ray_x, ray_y, flip in self._rays:
            if np.any(passes := (from_y < ray_y) != (to_y < ray_y)):
                parity ^= (passes & (x >= ray_x)) * np.int8(flip)
        return parity

    def part(self, group: int, parity: int, origin: Pixel) -> Ints:
        """The boxes of a group by way of which it has this parity from `origin`."""
        left, top, right, _ = self.boxes.T
        nearest = np.minimum(np.maximum(left, origin.x), right)
        is_part = (self.group == group) & (self.parity ^ self.crossings(nearest, origin.y, top) == parity)
        return self.boxes.compress(is_part, axis=0)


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
