"""Measure and recolour a grid of labels by its runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapkit.ground import Ints


class LabelRuns:
    """A grid of labels from 0 up, held as its runs of equal cells within a row.

    A map has some thirty cells to a run, so this is far quicker than another pass over the whole grid.

    >>> runs = LabelRuns(np.array([[0, 1, 1], [2, 2, 1]]))
    >>> runs.sizes.tolist(), [side.tolist() for side in runs.bounds()]
    ([1, 3, 2], [[0, 1, 0], [0, 0, 1], [0, 2, 1], [0, 1, 1]])
    >>> runs.painted(np.array([7, 8, 9])).tolist()
    [[7, 8, 8], [9, 9, 8]]
    """

    def __init__(self, labels: Ints) -> None:
        self._shape = labels.shape
        flat, first = labels.ravel(), np.ones(labels.size, dtype=bool)
        np.not_equal(flat[1:], flat[:-1], out=first[1:])
        first[:: labels.shape[1]] = True
        self._starts = np.flatnonzero(first)
        self._lengths = np.diff(self._starts, append=labels.size)
        self._labels = flat[self._starts].astype(np.intp)
        #: The number of cells with each label.
        self.sizes: Ints = np.bincount(self._labels, self._lengths).astype(np.intp)

    def bounds(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Each label's left, top, right and bottom cell."""
        row, column = np.divmod(self._starts, self._shape[1])
        left, top = np.full((2, len(self.sizes)), max(self._shape))
        right, bottom = np.zeros((2, len(self.sizes)), dtype=np.intp)
        np.minimum.at(left, self._labels, column)
        np.minimum.at(top, self._labels, row)
        np.maximum.at(right, self._labels, column + self._lengths - 1)
        np.maximum.at(bottom, self._labels, row)
        return left, top, right, bottom

    def painted(self, values: NDArray[Any]) -> NDArray[Any]:
        """The grid with `values[label]` in each cell."""
        return values[self._labels].repeat(self._lengths).reshape(self._shape)
