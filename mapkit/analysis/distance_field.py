"""A worker's walking distance from a few points to every walk cell.

scikit-image's `MCP_Geometric` is faster, but it steps in eight directions only, which makes its distances
4.5% too long. These agree with the distances between bases and with `Map.path`.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mapkit.game import SCV, WALK_PX, Box, Pixel
from mapkit.ground import Floats, Ground, Ints, Mask, Router

_HALF_CELL = WALK_PX // 2
# A worker's centre cannot get to the cells along a wall, but its box touches those within this many cells.
_TOUCH_CELLS = 2.9


def distance_fields(ground: Ground, sources: Sequence[Pixel]) -> NDArray[np.float32]:
    """Pixels from each source, indexed `[source, y, x]`; infinite where a worker cannot get.

    The router gives true lengths at its nodes, and every cell has a node nearby. Only the short rest of the
    way is measured in steps across the grid, so the error of eight directions stays small.
    """
    walkable = ground.terrain.walkable
    fields = np.full((len(sources), *walkable.shape), np.inf, dtype=np.float32)
    space = ground.free_space(SCV)
    spots = {index: spot for index, px in enumerate(sources) if (spot := space.nearest(px))}
    if not spots:
        return fields
    y, x = (np.arange(side) * WALK_PX + _HALF_CELL for side in walkable.shape)
    free = space.free[np.ix_(*space.cells_of(x, y))]
    router = Router(space, list(spots.values()))
    steps = _steps(free)
    node, cell, link_px = _node_links(router, free)
    gap, (near_y, near_x) = ndimage.distance_transform_edt(~free, return_indices=True)
    touched = walkable & (gap <= _TOUCH_CELLS) & free.any()
    for box in ground.obstacles.tolist():
        cells = Box(*box).cells(WALK_PX)
        touched[cells] = free[cells]
    for index, lengths in zip(spots, map(router.lengths_from, range(len(spots))), strict=True):
        seeds = np.full(free.size, np.inf)
        np.minimum.at(seeds, cell, lengths[node] + link_px)
        spread = _spread(steps, seeds).reshape(free.shape)
        fields[index][touched] = (spread[near_y, near_x] + gap * WALK_PX)[touched]
    return fields


def _steps(free: Mask) -> csr_array:
    """A graph that links each free cell to its free neighbours.

    Every obstacle keeps a worker's centre out of more than one cell's width, so none lies between two
    neighbours.
    """
    rows, columns = free.shape
    fenced = np.pad(free, 1)

    def beside(down: int, across: int) -> Mask:
        return fenced[1 + down : 1 + down + rows, 1 + across : 1 + across + columns]

    ways = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
    linked = np.stack([free & beside(*way) & beside(way[0], 0) & beside(0, way[1]) for way in ways], axis=-1)
    cell, way = np.nonzero(linked.reshape(free.size, -1))
    offsets = np.array([down * columns + across for down, across in ways])
    lengths = np.array([math.hypot(*way) * WALK_PX for way in ways])
    pointers = np.concatenate([[0], np.cumsum(linked.sum(axis=-1))])
    return csr_array((lengths[way], cell + offsets[way], pointers), shape=(free.size, free.size))


def _node_links(router: Router, free: Mask) -> tuple[Ints, Ints, Floats]:
    """The straight links from each router node to the four cells round it, as node, cell and length."""
    node = np.repeat(np.arange(len(router.nodes)), 4)
    corners = np.tile([[0, 0], [1, 0], [0, 1], [1, 1]], (len(router.nodes), 1))
    cells = ((router.nodes[node] - _HALF_CELL) // WALK_PX + corners).clip(0, np.array(free.shape[::-1]) - 1)
    starts, ends = router.nodes[node], cells * WALK_PX + _HALF_CELL
    kept = free[cells[:, 1], cells[:, 0]] & router.in_sight(starts, ends)
    return node[kept], (cells @ [1, free.shape[1]])[kept], np.hypot(*(ends - starts)[kept].T)


def _spread(steps: csr_array, seeds: Floats) -> Floats:
    """For each cell, the least over all cells of their value in `seeds` plus the walk from there.

    One run of Dijkstra's algorithm finds it, from an extra node that links to every cell with a finite seed.
    """
    seeded, count = np.flatnonzero(np.isfinite(seeds)), len(seeds)
    lengths = np.append(steps.data, seeds[seeded])
    targets = np.append(steps.indices, seeded).astype(np.int32)
    pointers = np.append(steps.indptr, len(targets)).astype(np.int32)
    graph = csr_array((lengths, targets, pointers), shape=(count + 1, count + 1))
    return np.asarray(dijkstra(graph, indices=[count], min_only=True)[:-1])
