"""Walking distances over a grid, for when every cell needs one. `router` gives exact ones."""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mapkit.ground.grids import Floats, Mask

_WAYS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])


def grid_walks(free: Mask, starts: Mask | Floats, *, diagonals: bool = True) -> Floats:
    """The walk in cells from each layer of `starts` to every `free` cell; infinite where there is no way.

    `starts` is indexed `[layer, y, x]`. It marks the cells to start from, or gives the length walked so far
    at each. A diagonal step cuts no corner. Walks are up to 8.3% longer than a straight line with
    `diagonals`, and up to 42% without.

    >>> free = np.array([[1, 1, 0], [1, 1, 1]], dtype=bool)
    >>> grid_walks(free, np.array([[[1, 0, 0], [0, 0, 0]]], dtype=bool)).round(1).tolist()
    [[[0.0, 1.0, inf], [1.0, 1.4, 2.4]]]
    """
    so_far = (np.where(starts, 0, math.inf) if starts.dtype == bool else starts)[:, free]
    count, ways = so_far.shape[1], _WAYS if diagonals else _WAYS[:4]
    number = np.full((free.shape[0] + 2, free.shape[1] + 2), -1, dtype=np.int32)
    number[1:-1, 1:-1][free] = np.arange(count)
    beside = number.take(np.flatnonzero(number >= 0)[:, None] + ways @ (number.shape[1], 1))
    linked = beside >= 0
    if diagonals:
        linked[:, 4:] &= linked[:, [0, 2, 0, 2]] & linked[:, [1, 1, 3, 3]]
    # Each layer is one more node, with a link to each of its cells.
    seeded = np.isfinite(so_far)
    lengths = np.append(np.broadcast_to(np.hypot(*ways.T), linked.shape)[linked], so_far[seeded])
    heads = np.append(beside[linked], np.nonzero(seeded)[1]).astype(np.int32)
    pointers = np.cumsum(np.concatenate([[0], linked.sum(axis=1), seeded.sum(axis=1)]), dtype=np.int32)
    graph = csr_array((lengths, heads, pointers), shape=(count + len(starts),) * 2)
    walks = np.full(starts.shape, math.inf)
    walks[:, free] = dijkstra(graph, indices=count + np.arange(len(starts)))[:, :count]
    return walks
