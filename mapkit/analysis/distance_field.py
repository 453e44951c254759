"""A worker's walking distance from a few points to every walk cell.

scikit-image's `MCP_Geometric` is faster, but it steps in eight directions only, which makes its distances
4.5% too long. These agree with the distances between bases and with `Map.path`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mapkit.game import SCV, WALK_PX, Box, Pixel
from mapkit.ground import Floats, Ground, Ints, Mask, Router, grid_walks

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
    free = space.free_on_lattice(x, y)
    router = Router(space, list(spots.values()))
    node, cell, link_px = _node_links(router, free)
    gap, (near_y, near_x) = ndimage.distance_transform_edt(~free, return_indices=True)
    touched = walkable & (gap <= _TOUCH_CELLS) & free.any()
    for box in ground.obstacles.tolist():
        cells = Box(*box).cells(WALK_PX)
        touched[cells] = free[cells]
    seeds = np.full((len(spots), free.size), np.inf)
    for index, layer in enumerate(seeds):
        np.minimum.at(layer, cell, (router.lengths_from(index)[node] + link_px) / WALK_PX)
    # No obstacle lies between two free cells, since each keeps a worker's centre out of a wider strip.
    for index, walks in zip(spots, grid_walks(free, seeds.reshape(-1, *free.shape)), strict=True):
        fields[index][touched] = (walks[near_y, near_x] + gap)[touched] * WALK_PX
    return fields


def _node_links(router: Router, free: Mask) -> tuple[Ints, Ints, Floats]:
    """The straight links from each router node to the four cells round it, as node, cell and length."""
    node = np.repeat(np.arange(len(router.nodes)), 4)
    corners = np.tile([[0, 0], [1, 0], [0, 1], [1, 1]], (len(router.nodes), 1))
    cells = ((router.nodes[node] - _HALF_CELL) // WALK_PX + corners).clip(0, np.array(free.shape[::-1]) - 1)
    starts, ends = router.nodes[node], cells * WALK_PX + _HALF_CELL
    kept = free[cells[:, 1], cells[:, 0]] & router.in_sight(starts, ends)
    return node[kept], (cells @ [1, free.shape[1]])[kept], np.hypot(*(ends - starts)[kept].T)
