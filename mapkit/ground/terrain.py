"""The terrain grids of a map."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mapkit.game.geometry import TILE_PX, Box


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

    @property
    def size_tiles(self) -> tuple[int, int]:
        rows, columns = self.buildable.shape
        return columns, rows

    @property
    def bounds(self) -> Box:
        width, height = self.size_tiles
        return Box(0, 0, width * TILE_PX - 1, height * TILE_PX - 1)
