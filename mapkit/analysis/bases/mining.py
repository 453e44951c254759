"""Mining trips, and the lanes that they run along."""

from collections.abc import Sequence

import numpy as np

from mapkit.analysis.model import Base
from mapkit.game import COMMAND_CENTER, TILE_PX, WALK_PX, Box, Building, Neutral, Tile
from mapkit.ground import Floats, Ints, Mask, Terrain, as_rows, line_cells

_DEPOT_BOX = np.array(Building(COMMAND_CENTER, Tile(0, 0)).box)
# A resource is at most about 12 tiles from its depot, so steps of this share skip no tile.
_SLIDES = np.linspace(0, 1, 25)[:, None, None]
_ALONG_TRIP = np.linspace(0.08, 0.92, 8)


def boxes_of(neutrals: Sequence[Neutral]) -> Ints:
    return as_rows(neutral.box for neutral in neutrals)


def trips_px(tiles: Ints, resources: Ints) -> Floats:
    """The box-to-box distance from a depot at each of `tiles` (rows of x, y) to each resource box."""
    x, y = tiles[:, :1] * TILE_PX, tiles[:, 1:] * TILE_PX
    left, top, right, bottom = resources.T
    across = np.maximum(np.maximum(left - _DEPOT_BOX[2] - x, x + _DEPOT_BOX[0] - right) - 1, 0)
    down = np.maximum(np.maximum(top - _DEPOT_BOX[3] - y, y + _DEPOT_BOX[1] - bottom) - 1, 0)
    return np.asarray(np.sqrt(across * across + down * down))


def trips_are_clear(ground: Mask, tiles: Ints, resources: Ints) -> Mask:
    """Whether no cliff or water lies across the straight trip from each depot to each resource."""
    depots = tiles[:, None, [0, 1, 0, 1]] * TILE_PX + _DEPOT_BOX
    middle = (resources[:, :2] + resources[:, 2:]) // 2
    start = np.minimum(np.maximum(middle, depots[..., :2]), depots[..., 2:])
    end = np.minimum(np.maximum(start, resources[:, :2]), resources[:, 2:])
    points = ((start[..., None] + (end - start)[..., None] * _ALONG_TRIP) / WALK_PX).astype(np.intp)
    on_ground = ground.take(points[..., 1, :] * ground.shape[1] + points[..., 0, :], mode="clip")
    # One sample may clip the corner of a cliff that workers simply step round.
    return np.asarray(on_ground.sum(axis=-1) >= len(_ALONG_TRIP) - 1)


def kept_clear(bases: Sequence[Base], shape: tuple[int, ...]) -> Mask:
    """The tiles that no plan builds on: every depot site, and the straight lane from it to each resource."""
    tiles = np.zeros(shape, dtype=bool)
    for base in bases:
        tiles[COMMAND_CENTER.footprint_at(base.tile).cells(TILE_PX)] = True
        for end in {resource.px.tile for resource in base.resources}:
            tiles[line_cells(base.px.tile, end)] = True
    return tiles


def mineral_line(terrain: Terrain, base: Base, resources: Sequence[Neutral]) -> tuple[Tile, ...]:
    """The walkable tiles that workers cross between the resource depot and `resources`, row by row."""
    if not resources:
        return ()
    site = COMMAND_CENTER.footprint_at(base.tile)
    rows, columns = Box.around([site, *(n.box for n in resources)]).clipped(terrain.bounds).cells(TILE_PX)
    y, x = (np.arange(axis.start, axis.stop) * TILE_PX + TILE_PX // 2 for axis in (rows, columns))
    # Slide a box from the middle of the depot to each resource, and take the tile centres that it covers.
    slid = np.array(site.grown(-TILE_PX // 2)) * (1 - _SLIDES) + as_rows({n.box for n in resources}) * _SLIDES
    left, top, right, bottom = slid.reshape(-1, 4).T[..., None]
    line = np.zeros_like(terrain.buildable)
    line[rows, columns] = ((top <= y) & (y <= bottom)).T @ ((left <= x) & (x <= right))
    line[rows, columns] &= terrain.walkable[np.ix_(y // WALK_PX, x // WALK_PX)]
    for box in (site, *(resource.footprint for resource in base.resources)):
        line[box.cells(TILE_PX)] = False
    return tuple(Tile(across, down) for down, across in np.argwhere(line).tolist())
