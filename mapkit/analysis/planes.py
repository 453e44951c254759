"""A map as named arrays, for learning."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mapkit.analysis.areas import measure_clearance
from mapkit.analysis.distance_field import distance_fields
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.errors import MapError
from mapkit.game import COMMAND_CENTER, TILE_PX, WALK_PX, WALKS_PER_TILE
from mapkit.ground import upscale

Planes = dict[str, NDArray[Any]]

#: The layers of `start_distance` at a fixed size: one per player slot.
START_LAYERS = 8
#: What scaling maps to 1. These are the same for every map, so that values compare across maps.
FULL_SCALE = {"height": 5, "clearance": 1024, "minerals": 5000, "gas": 10000, "start_distance": 16384}
_PADDING = {"areas": -1, "start_distance": np.inf}


def make_planes(
    analysis: MapAnalysis,
    resolution: Literal["tile", "walk"],
    scaled: bool,
    size: tuple[int, int] | None,
    orientation: int,
) -> Planes:
    """New arrays indexed `[y, x]`: oriented, then padded right and below to `size` tiles, then scaled.

    Orientations 0 to 3 are quarter turns clockwise; 4 to 7 mirror left and right first.
    """
    _check(analysis, resolution, size, orientation)
    cell_px = TILE_PX if resolution == "tile" else WALK_PX
    planes = _terrain_planes(analysis, resolution) | _object_planes(analysis, cell_px)
    planes["mask"] = np.ones_like(planes["walkable"])
    planes = {name: _oriented(plane, orientation) for name, plane in planes.items()}
    starts = layers = len(analysis.start_tiles)
    if size is not None:
        layers, (columns, rows) = max(starts, START_LAYERS), (side * TILE_PX // cell_px for side in size)
        planes = {
            name: _padded(plane, (layers, rows, columns), _PADDING.get(name, 0))
            for name, plane in planes.items()
        }
    planes["start_mask"] = np.arange(layers) < starts
    if scaled:
        planes["areas"] = (planes["areas"] + 1) / max(len(analysis.partition.areas), 1)
        planes = {
            name: (plane / FULL_SCALE.get(name, 1)).clip(0, 1).astype(np.float32)
            for name, plane in planes.items()
        }
    return {name: np.array(plane, order="C") for name, plane in planes.items()}


def _check(analysis: MapAnalysis, resolution: str, size: tuple[int, int] | None, orientation: int) -> None:
    if resolution not in ("tile", "walk"):
        raise MapError("bad_argument", f"the resolution is 'tile' or 'walk', not {resolution!r}")
    if orientation not in range(8):
        raise MapError("bad_argument", f"the orientation is 0 to 7, not {orientation!r}")
    width, height = analysis.terrain.size_tiles[:: -1 if orientation % 2 else 1]
    if size is not None and (size[0] < width or size[1] < height):
        turned = ", once turned," if orientation % 2 else ""
        message = f"the map{turned} is {width}x{height} tiles and does not fit a size of {size[0]}x{size[1]}"
        raise MapError("size_too_small", message)


def _terrain_planes(analysis: MapAnalysis, resolution: str) -> Planes:
    terrain = analysis.terrain
    squared = measure_clearance(np.pad(terrain.walkable, 1)).squared[1:-1, 1:-1]
    clearance = (np.sqrt(squared) * WALK_PX).astype(np.float32)
    ramps = terrain.ramp & terrain.walkable
    distance = distance_fields(
        analysis.ground, [COMMAND_CENTER.center_at(tile) for tile in analysis.start_tiles]
    )
    if resolution == "walk":
        return {
            "walkable": terrain.walkable,
            "buildable": upscale(terrain.buildable, WALKS_PER_TILE),
            "height": upscale(terrain.height, WALKS_PER_TILE),
            "ramps": ramps,
            "clearance": clearance,
            "areas": analysis.partition.area_by_cell.astype(np.int16),
            "start_distance": distance,
        }
    return {
        "walkable": _by_tile(terrain.walkable).mean(axis=-1) >= 0.5,
        "buildable": terrain.buildable,
        "height": terrain.height,
        "ramps": _by_tile(ramps).any(axis=-1),
        "clearance": _by_tile(clearance).max(axis=-1),
        "areas": analysis.partition.area_by_tile.astype(np.int16),
        "start_distance": _by_tile(distance).min(axis=-1),
    }


def _object_planes(analysis: MapAnalysis, cell_px: int) -> Planes:
    shape = [side * TILE_PX // cell_px for side in analysis.terrain.buildable.shape]
    minerals, gas = np.zeros(shape, dtype=np.float32), np.zeros(shape, dtype=np.float32)
    neutrals, starts = np.zeros(shape, dtype=bool), np.zeros(shape, dtype=bool)
    for neutral in analysis.opening_ground.neutrals:
        if neutral.type.is_resource and not neutral.temporary:
            (minerals if neutral.type.is_mineral else gas)[neutral.footprint.cells(cell_px)] += neutral.amount
        if neutral.blocks:
            neutrals[neutral.box.cells(cell_px)] = True
    for tile in analysis.start_tiles:
        starts[COMMAND_CENTER.footprint_at(tile).cells(cell_px)] = True
    return {"minerals": minerals, "gas": gas, "neutrals": neutrals, "starts": starts}


def _by_tile(cells: NDArray[Any]) -> NDArray[Any]:
    """The grid with each tile's walk cells along a new last axis."""
    *layers, rows, columns = cells.shape
    rows, columns = rows // WALKS_PER_TILE, columns // WALKS_PER_TILE
    split = cells.reshape(*layers, rows, WALKS_PER_TILE, columns, WALKS_PER_TILE)
    return split.swapaxes(-3, -2).reshape(*layers, rows, columns, WALKS_PER_TILE**2)


def _oriented(plane: NDArray[Any], orientation: int) -> NDArray[Any]:
    """
    >>> [_oriented(np.array([[1, 2], [3, 4]]), orientation).tolist() for orientation in (1, 4)]
    [[[3, 1], [4, 2]], [[2, 1], [4, 3]]]
    """
    return np.rot90(plane[..., ::-1] if orientation >= 4 else plane, -orientation, axes=(-2, -1))


def _padded(plane: NDArray[Any], shape: tuple[int, int, int], value: float) -> NDArray[Any]:
    padded = np.full(shape[-plane.ndim :], value, dtype=plane.dtype)
    padded[tuple(slice(side) for side in plane.shape)] = plane
    return padded
