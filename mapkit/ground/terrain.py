"""The terrain grids of a map, made from its tile ids and the tile tables, or from a snapshot."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.formats import SnapshotGrids, TileTables
from mapkit.game import TILE_PX, WALK_PX, WALKS_PER_TILE, Box
from mapkit.ground.grids import Ints, clipped, label_components, overlapping, upscale

_CREEP, _UNBUILDABLE = 0x40, 0x80
_WALKABLE, _MIDDLE, _HIGH, _BLOCKS_VIEW, _RAMP = 1, 2, 4, 8, 16
_CELLS = WALKS_PER_TILE**2
_CELLS_FOR_HEIGHT = 12
_CORNER_TILES = 5
# Further than any window reaches past the map's edge.
_FAR_PX = 1 << 14
# The floods round one wall or base ask for the same few boxes again and again.
_BOXES_KEPT = 64


@dataclass(frozen=True, eq=False)
class Terrain:
    """Read-only grids indexed `[y, x]`. `walkable` and `ramp` are per walk cell, the rest per tile.

    `buildable` is the strict meaning that the engine and every BWAPI accept. `height` is BWAPI's 0 to 5.
    `takes_creep` is where creep can spread, `creep` where the tiles carry it for good, and `unknown`
    where the tile tables lack the tile.
    """

    walkable: NDArray[np.bool_]
    ramp: NDArray[np.bool_]
    buildable: NDArray[np.bool_]
    height: NDArray[np.uint8]
    takes_creep: NDArray[np.bool_]
    creep: NDArray[np.bool_]
    unknown: NDArray[np.bool_]

    def __post_init__(self) -> None:
        for grid in vars(self).values():
            grid.setflags(write=False)

    @classmethod
    def flat(cls, width: int, height: int) -> Terrain:
        """Open low ground, but for the bottom row, which the game closes on every map."""
        tiles = np.ones((height, width), dtype=bool)
        tiles[-1] = False
        cells, nowhere = upscale(tiles, WALKS_PER_TILE), np.zeros_like(tiles)
        return cls(cells, np.zeros_like(cells), tiles, nowhere.astype(np.uint8), tiles, nowhere, nowhere)

    @property
    def size_tiles(self) -> tuple[int, int]:
        rows, columns = self.buildable.shape
        return columns, rows

    @cached_property
    def bounds(self) -> Box:
        width, height = self.size_tiles
        return Box(0, 0, width * TILE_PX - 1, height * TILE_PX - 1)

    @cached_property
    def landmass(self) -> NDArray[np.int32]:
        """Per walk cell, a number shared by the cells that terrain alone connects; 0 where unwalkable."""
        labels = np.asarray(label_components(self.walkable)[0], dtype=np.int32)
        labels.setflags(write=False)
        return labels

    def strips_in(self, box: Box) -> Ints:
        """The unwalkable ground within `box`: strips a walk cell tall, and what is off the map."""
        if box not in self._strips_by_box:
            if len(self._strips_by_box) >= _BOXES_KEPT:
                self._strips_by_box.clear()
            self._strips_by_box[box] = clipped(self._strips[overlapping(self._strips, box).nonzero()[0]], box)
        return self._strips_by_box[box]

    @cached_property
    def _strips_by_box(self) -> dict[Box, Ints]:
        return {}

    @cached_property
    def _strips(self) -> Ints:
        row, column = np.nonzero(np.diff(self.walkable, axis=1, prepend=True, append=True))
        strips = np.column_stack([column[::2], row[::2], column[1::2], row[::2] + 1]) * WALK_PX - (0, 0, 1, 1)
        # What is off the map is four large boxes, each of which ends at one of its edges.
        edges = np.tile(self.bounds.grown(_FAR_PX), (4, 1))
        edges[range(4), [2, 3, 0, 1]] = self.bounds.grown(1)
        return np.asfortranarray(np.concatenate([strips, edges]))


def decode_terrain(tile_ids: NDArray[np.uint16], tables: TileTables) -> Terrain:
    flags, megatiles, unknown = tables.look_up(tile_ids)
    edge = _bottom_edge(*tile_ids.shape)

    # Counting per megatile and then looking each tile up is quicker, since a map repeats its megatiles.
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
    # Each row of a tile's four cells is viewed as one 32-bit word, which makes the transpose cheaper.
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
        unknown=unknown,
    )


def snapshot_terrain(grids: SnapshotGrids) -> Terrain:
    """A snapshot shows neither ramp marks nor permanent creep, so the terrain has none.

    The two BWAPIs call different tiles buildable, but agree on those whose walk cells are all walkable.
    """
    rows, columns = grids.buildable.shape
    inside = ~_bottom_edge(rows, columns)
    walkable = grids.walkable & upscale(inside, WALKS_PER_TILE)
    allowed = grids.buildable & inside
    buildable = allowed & walkable.reshape(rows, WALKS_PER_TILE, columns, WALKS_PER_TILE).all(axis=(1, 3))
    takes_creep = buildable.copy()
    takes_creep[:-1] &= allowed[1:]
    nowhere = np.zeros_like(buildable)
    return Terrain(walkable, np.zeros_like(walkable), buildable, grids.height, takes_creep, nowhere, nowhere)


def _bottom_edge(rows: int, columns: int) -> NDArray[np.bool_]:
    """The tiles that the game always closes, whatever they show."""
    edge = np.zeros((rows, columns), dtype=bool)
    edge[-1] = True
    edge[-2:, :_CORNER_TILES] = True
    edge[-2:, -_CORNER_TILES:] = True
    return edge
