"""From tile ids and tile tables to the terrain grids."""

import numpy as np
from numpy.typing import NDArray

from mapkit.formats import TileTables
from mapkit.game import WALKS_PER_TILE
from mapkit.ground.terrain import Terrain

_CREEP, _UNBUILDABLE = 0x40, 0x80
_WALKABLE, _MIDDLE, _HIGH, _BLOCKS_VIEW, _RAMP = 1, 2, 4, 8, 16
_CELLS = WALKS_PER_TILE**2
_CELLS_FOR_HEIGHT = 12
_CORNER_TILES = 5


def decode_terrain(tile_ids: NDArray[np.uint16], tables: TileTables) -> Terrain:
    """A tile beyond the tables is read as tile 0, as in the game, and marked `unknown`.

    So is a tile of any other group with no content: Remastered has put new tiles into such groups.
    """
    groups = tile_ids >> 4 & 0x7FF
    beyond = groups >= len(tables.flags)
    groups = np.where(beyond, 0, groups)
    megatiles = tables.megatiles[groups, np.where(beyond, 0, tile_ids & 15)]
    flags = tables.flags[groups]
    # Flags count as content: space platforms have groups of empty space with no picture.
    is_blank = (tables.flags == 0) & ~tables.megatiles.any(axis=1)
    edge = _bottom_edge(*tile_ids.shape)

    # Counted once per megatile, of which there are fewer than tiles.
    def cells_with(bit: int) -> NDArray[np.uint8]:
        rows = np.ascontiguousarray(tables.cells & bit != 0).reshape(-1, _CELLS).view(np.uint64)
        counts = np.bitwise_count(rows[:, 0]) + np.bitwise_count(rows[:, 1])
        return np.asarray(counts[megatiles], np.uint8)

    walkable_cells, high_cells = cells_with(_WALKABLE), cells_with(_HIGH)
    is_middle = cells_with(_MIDDLE) + high_cells >= _CELLS_FOR_HEIGHT
    level = np.where(high_cells >= _CELLS_FOR_HEIGHT, 4, np.where(is_middle, 2, 0))
    allowed = (flags & _UNBUILDABLE == 0) & ~edge
    allowed_below = np.zeros_like(allowed)
    allowed_below[:-1] = allowed[1:]
    cells = tables.cells.astype(np.uint8).take(megatiles, axis=0)
    cells[edge] &= _RAMP
    # A tile's four cells in a row move as one word.
    walk_grid = np.ascontiguousarray(cells.view(np.uint32)[..., 0].transpose(0, 2, 1)).view(np.uint8)
    walk_grid = walk_grid.reshape(len(tile_ids) * WALKS_PER_TILE, -1)
    return Terrain(
        walkable=walk_grid & _WALKABLE != 0,
        ramp=walk_grid & _RAMP != 0,
        buildable=allowed & (walkable_cells == _CELLS),
        height=(level + (cells_with(_BLOCKS_VIEW) > 0)).astype(np.uint8),
        # The engine also builds on, and spreads creep over, tiles with no walkable cell at all.
        takes_creep=allowed & allowed_below & (walkable_cells % _CELLS == 0),
        creep=(flags & _CREEP != 0) & ~edge,
        unknown=beyond | ((groups != 0) & is_blank[groups]),
    )


def _bottom_edge(rows: int, columns: int) -> NDArray[np.bool_]:
    """The tiles that the game always closes, whatever they show."""
    edge = np.zeros((rows, columns), dtype=bool)
    edge[-1] = True
    edge[-2:, :_CORNER_TILES] = True
    edge[-2:, -_CORNER_TILES:] = True
    return edge
