"""Walking distances over a grid, for when every cell needs one. `router` gives exact ones."""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mapkit.ground.grids import Floats, Ints, Mask

# Down and across: first the four straight steps, then the diagonals.
_WAYS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)])
_LENGTHS = np.hypot(*_WAYS.T)


def grid_steps(free: Mask, *, diagonals: bool = True, kind: Ints | None = None) -> Ints:
    """Number the `free` cells in reading order, and give their neighbours, a row per direction.

    The first two directions are right and down. A step that cannot be taken leads to its own cell. No step
    cuts a corner, or leads to a cell of another `kind`.
    """
    stride, own = free.shape[1] + 2, np.arange(np.count_nonzero(free), dtype=np.int32)
    number = np.full((free.shape[0] + 2, stride), -1, dtype=np.int32)
    number[1:-1, 1:-1][free] = own
    beside = number.take(np.flatnonzero(number >= 0) + _WAYS[: 8 if diagonals else 4] @ [[stride], [1]])
    linked = beside >= 0
    if kind is not None:
        linked &= kind[free].take(beside) == kind[free]
    if diagonals:
        linked[4:] &= linked[:4] & linked[[1, 2, 3, 0]]
    return np.where(linked, beside, own)


def step_graph(steps: Ints, so_far: Floats | None = None) -> csr_array:
    """`grid_steps` with their lengths. Each row of `so_far` adds a node that is this far from each cell."""
    ways, count = steps.shape
    so_far = np.zeros((0, count)) if so_far is None else so_far
    layer, seeded = np.nonzero(so_far < math.inf)
    lengths = np.concatenate([np.tile(_LENGTHS[:ways], count), so_far[layer, seeded]])
    heads = np.concatenate([steps.T.ravel(), seeded], dtype=np.int32)
    further = layer.searchsorted(np.arange(len(so_far) + 1)) + steps.size
    pointers = np.concatenate([np.arange(0, steps.size, ways), further], dtype=np.int32)
    return csr_array((lengths, heads, pointers), shape=(count + len(so_far),) * 2)


def grid_walks(free: Mask, starts: Mask | Floats, *, diagonals: bool = True) -> Floats:
    """The walk in cells from each layer of `starts` to every `free` cell; infinite where there is no way.

    `starts` is indexed `[layer, y, x]`. It marks the cells to start from, or gives the length walked so far
    at each. Walks are up to 8.3% longer than a straight line with `diagonals`, and up to 42% without.

    >>> free = np.array([[1, 1, 0], [1, 1, 1]], dtype=bool)
    >>> grid_walks(free, np.array([[[1, 0, 0], [0, 0, 0]]], dtype=bool)).round(1).tolist()
    [[[0.0, 1.0, inf], [1.0, 1.4, 2.4]]]
    """
    so_far = (np.where(starts, 0, math.inf) if starts.dtype == bool else starts)[:, free].astype(float)
    graph, count = step_graph(grid_steps(free, diagonals=diagonals), so_far), so_far.shape[1]
    walks = np.full(starts.shape, math.inf)
    walks[:, free] = dijkstra(graph, indices=count + np.arange(len(starts)))[:, :count]
    return walks
