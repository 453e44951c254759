"""The terrain grids of a map."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.game import TILE_PX, WALKS_PER_TILE, Box
from mapkit.ground.grids import label_components, upscale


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

    @property
    def bounds(self) -> Box:
        width, height = self.size_tiles
        return Box(0, 0, width * TILE_PX - 1, height * TILE_PX - 1)

    @cached_property
    def landmass(self) -> NDArray[np.int32]:
        """Per walk cell, a number shared by the cells that terrain alone connects; 0 where unwalkable."""
        return np.asarray(label_components(self.walkable)[0], dtype=np.int32)
