"""The connected pieces of a mask, worked out on its runs.

A map's grids have far fewer runs than cells, so this is quicker than `ndimage.label`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from mapkit.ground.grids import Ints, Mask, expand_ranges


def find_runs(mask: Mask) -> tuple[Ints, Ints]:
    """Where each run starts and stops in the flattened mask, with a blank column added to end every row."""
    rows, columns = mask.shape
    flat = np.zeros(rows * (columns + 1) + 1, dtype=bool)
    flat[1:].reshape(rows, columns + 1)[:, :columns] = mask
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    return changes[::2], changes[1::2]


def runs_met(start: Ints, stop: Ints, shift: int, slack: int = 0) -> tuple[Ints, Ints]:
    """Per run, the range of runs that it overlaps once moved by `shift` cells and lengthened by `slack`."""
    return stop.searchsorted(start + (shift - slack), "right"), start.searchsorted(stop + (shift + slack))


def join_runs(first: Ints, last: Ints) -> Ints:
    """A number per run, shared by those that are joined. Run i touches `range(first[i], last[i])`."""
    touched = expand_ranges(first, last)[1].astype(np.int32)
    pointers = np.concatenate([[0], np.cumsum(last - first)]).astype(np.int32)
    graph = csr_array((np.ones(len(touched)), touched, pointers), shape=(len(first), len(first)))
    return np.asarray(connected_components(graph, connection="weak")[1])


class Pieces:
    """Pieces are numbered from 1 in reading order. Number 0, the background, has no size and no bounds.

    >>> pieces = Pieces(np.array([[0, 1, 1], [1, 0, 0]], dtype=bool))
    >>> pieces.labels().tolist(), pieces.sizes.tolist()
    ([[0, 1, 1], [2, 0, 0]], [0, 2, 1])
    """

    def __init__(self, mask: Mask, *, diagonals: bool = False) -> None:
        self._shape, stride = mask.shape, mask.shape[1] + 1
        start, stop = find_runs(mask)
        self._piece = join_runs(*runs_met(start, stop, stride, slack=diagonals)) + 1
        self._row, self._left = np.divmod(start, stride)
        self._length = stop - start
        self.sizes: Ints = np.bincount(self._piece, self._length, minlength=1).astype(np.intp)

    def bounds(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Each piece's left, top, right and bottom cell."""
        left, top = np.full((2, len(self.sizes)), max(self._shape))
        right, bottom = np.zeros((2, len(self.sizes)), dtype=np.intp)
        np.minimum.at(left, self._piece, self._left)
        np.minimum.at(top, self._piece, self._row)
        np.maximum.at(right, self._piece, self._left + self._length - 1)
        np.maximum.at(bottom, self._piece, self._row)
        return left, top, right, bottom

    def painted(self, values: NDArray[Any]) -> NDArray[Any]:
        """The grid with `values[number]` in the cells of each piece."""
        rows, columns = self._shape
        start = self._row * columns + self._left
        edges = np.column_stack([start, start + self._length]).ravel()
        numbers = np.zeros(len(edges) + 1, dtype=np.intp)
        numbers[1::2] = self._piece
        return values[numbers].repeat(np.diff(edges, prepend=0, append=rows * columns)).reshape(rows, columns)

    def labels(self) -> Ints:
        return self.painted(np.arange(len(self.sizes), dtype=np.int32))
