"""The fewest neutrals whose removal lets a unit through.

The ground that would be free once cleared is cut into *faces*: connected pieces on which the unit overlaps
the same stacks. A route costs the stacks over all the faces that it crosses.
"""

from collections.abc import Iterable
from heapq import heappop, heappush

import numpy as np
from scipy.sparse import csr_array

from mapkit.game import Box, Neutral
from mapkit.ground import FreeSpace, Ints, connected, expand_ranges

# The exact problem is NP-hard, so only this many different sets of stacks are followed through each face.
_SETS_PER_FACE = 4


def minerals_in(neutrals: Iterable[Neutral]) -> int:
    return sum(neutral.amount for neutral in neutrals if neutral.type.is_mineral)


class Clearing:
    """`standing` and `cleared` are one unit's free space in one window, with and without `neutrals`.

    `stacks` groups the removable neutrals that share a box. `over` gives the indices of the stacks over each
    face, and `beside` says which faces touch.
    """

    def __init__(self, standing: FreeSpace, cleared: FreeSpace, neutrals: Iterable[Neutral]) -> None:
        self._space = standing
        stacks: dict[Box, list[Neutral]] = {}
        for neutral in neutrals:
            if neutral.blocks and neutral.removable:
                stacks.setdefault(standing.unit.centers_hitting(neutral.box), []).append(neutral)
        boxes = [box for box in stacks if box.overlaps(standing.window)]
        self.stacks = [stacks[box] for box in boxes]
        spans = [self._cells(box.clipped(standing.window)) for box in boxes]
        # Each stack adds a random key to the cells that it covers, so equal sums mean equal sets of stacks.
        # A last column of zeros keeps a run of cells from continuing into the next row.
        marks = np.ones((len(standing.rows.ys) - 1, len(standing.xs)), dtype=np.int64)
        for span, key in zip(spans, np.random.default_rng(0).integers(1, 2**48, len(spans)), strict=True):
            marks[span] += key
        marks[:, :-1] *= cleared.free_on_lattice(standing.xs[:-1], standing.rows.ys[:-1])
        marks[:, -1] = 0
        self._faces, self.beside = _find_faces(marks)
        self.over: dict[int, set[int]] = {}
        for stack, span in enumerate(spans):
            for face in np.unique(self._faces[span]).tolist():
                self.over.setdefault(face, set()).add(stack)

    def _cells(self, box: Box) -> tuple[slice, slice]:
        rows, columns = self._space.cells_of(np.array(box[::2]), np.array(box[1::2]))
        return slice(rows[0], rows[1] + 1), slice(columns[0], columns[1] + 1)

    def faces_at(self, points: Ints) -> set[int]:
        return set(self._faces[self._space.cells_of(points[:, 0], points[:, 1])].tolist()) - {-1}

    def fewest(self, starts: Ints, goals: Ints) -> tuple[Neutral, ...] | None:
        """What to remove to join any start to any goal (rows of x, y); of equals, the least to mine."""
        goal_faces = self.faces_at(goals)
        costs = [(len(stack), minerals_in(stack)) for stack in self.stacks]
        frontier: list[tuple[int, int, int, tuple[int, ...]]] = []
        followed: dict[int, list[set[int]]] = {}

        def enter(face: int, count: int, minerals: int, removed: set[int]) -> None:
            if len(followed.get(face, ())) < _SETS_PER_FACE:
                more = self.over.get(face, set()) - removed
                count += sum(costs[stack][0] for stack in more)
                minerals += sum(costs[stack][1] for stack in more)
                heappush(frontier, (count, minerals, face, tuple(sorted(removed | more))))

        for face in self.faces_at(starts):
            enter(face, 0, 0, set())
        while frontier:
            count, minerals, face, stacks = heappop(frontier)
            if face in goal_faces:
                return tuple(sorted((n for stack in stacks for n in self.stacks[stack]), key=lambda n: n.id))
            removed, earlier = set(stacks), followed.setdefault(face, [])
            if len(earlier) < _SETS_PER_FACE and not any(other <= removed for other in earlier):
                earlier.append(removed)
                pointers = self.beside.indptr
                for other in self.beside.indices[pointers[face] : pointers[face + 1]].tolist():
                    enter(other, count, minerals, removed)
        return None


def _find_faces(marks: Ints) -> tuple[Ints, csr_array]:
    """Label the connected cells with equal marks, -1 where the mark is 0; and say which labels touch."""
    flat, stride = marks.ravel(), marks.shape[1]
    start = np.flatnonzero(np.concatenate([[True], flat[1:] != flat[:-1]]))
    stop, mark = np.append(start[1:], len(flat)), flat[start]
    run, below = expand_ranges(stop.searchsorted(start + stride, "right"), start.searchsorted(stop + stride))
    in_row = np.arange(len(start) - 1)
    one, other = np.concatenate([run, in_row]), np.concatenate([below, in_row + 1])
    free = (mark[one] != 0) & (mark[other] != 0)
    same = free & (mark[one] == mark[other])
    faces = connected(len(start), one[same], other[same])
    one, other = faces[one[free & ~same]], faces[other[free & ~same]]
    both_ways = (np.concatenate([one, other]), np.concatenate([other, one]))
    beside = csr_array((np.ones(2 * len(one)), both_ways), shape=(len(start),) * 2)
    return np.where(mark != 0, faces, -1).repeat(stop - start).reshape(marks.shape), beside
