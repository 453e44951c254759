"""The terrain under every picture: lighter with height, lit from the top left."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from mapkit.game import TILE_PX, WALK_PX, WALKS_PER_TILE, Box
from mapkit.ground import Floats, Terrain, upscale
from mapkit.report.pictures import style
from mapkit.report.pictures.style import Key

# From this many picture pixels per tile, walk cells stay crisp and the tile grid shows.
CLOSE_UP_TILE_SIZE = 28
_MARGIN_PX = 4 * TILE_PX
_CLIFF_REACH_CELLS = 11
_HATCH_PERIOD, _HATCH_WIDTH = 12, 3
_UNBUILDABLE_SHADE = 0.88
_EDGE_SHADE = 130


def terrain_keys(terrain: Terrain, window: Box) -> list[Key]:
    """The legend for the kinds of ground that occur in `window`."""
    cells, tiles = window.cells(WALK_PX), window.cells(TILE_PX)
    walkable = terrain.walkable[cells]
    levels = upscale(terrain.height >> 1, WALKS_PER_TILE)[cells][walkable]
    names = ("low ground", "middle ground", "high ground")
    keys = [Key(names[level], style.LEVELS[level]) for level in np.unique(levels).tolist()]
    if (terrain.ramp[cells] & walkable).any():
        keys.append(Key("ramp", style.RAMP))
    keys += [Key("unbuildable", style.LEVELS[0], "hatch"), Key("unwalkable", style.UNWALKABLE)]
    if len(np.unique(levels)) > 1:
        keys.insert(-1, Key("cliff", style.CLIFF))
    if terrain.unknown[tiles].any():
        keys.append(Key("unknown tiles", style.UNKNOWN))
    return keys


def paint_terrain(terrain: Terrain, window: Box, size: tuple[int, int]) -> Image.Image:
    """The terrain in `window`, stretched to `size`."""
    # Shading looks beyond the window, so that a close-up agrees with the whole map.
    tiles = window.grown(_MARGIN_PX).cells(TILE_PX)
    left, top = tiles[1].start * TILE_PX, tiles[0].start * TILE_PX
    edges = (window.left - left, window.top - top, window.right + 1 - left, window.bottom + 1 - top)
    crop = (edges[0] / WALK_PX, edges[1] / WALK_PX, edges[2] / WALK_PX, edges[3] / WALK_PX)
    tile_size = size[0] * TILE_PX / (edges[2] - edges[0])
    close = tile_size >= CLOSE_UP_TILE_SIZE
    method = Image.Resampling.NEAREST if close else Image.Resampling.BILINEAR

    def stretched(grid: NDArray[np.uint8]) -> Image.Image:
        return Image.fromarray(grid).resize(size, method, crop)

    cells = tuple(slice(span.start * WALKS_PER_TILE, span.stop * WALKS_PER_TILE) for span in tiles)
    walkable = terrain.walkable[cells]
    level = upscale(terrain.height[tiles] >> 1, WALKS_PER_TILE)
    rough = walkable & ~upscale(terrain.buildable[tiles], WALKS_PER_TILE)
    colors = _colors(walkable, terrain.ramp[cells], level)
    colors[rough] *= _UNBUILDABLE_SHADE
    colors[upscale(terrain.unknown[tiles], WALKS_PER_TILE)] = style.UNKNOWN
    image = stretched(colors.clip(0, 255).astype(np.uint8))

    shade = np.asarray(stretched(rough * np.uint8(34))) * _hatching(*size)
    # A thin dark edge shows exactly where the walkable ground ends.
    ground = np.asarray(stretched(walkable * np.uint8(255))) > 127
    shade[:-2][ground[:-2] != ground[2:]] = shade[:, :-2][ground[:, :-2] != ground[:, 2:]] = _EDGE_SHADE
    if close:
        for axis, start, view in ((0, window.left, shade.T), (1, window.top, shade)):
            lines = np.arange(-start % TILE_PX, edges[axis + 2] - edges[axis], TILE_PX) * tile_size / TILE_PX
            view[np.minimum(lines.round().astype(int), size[axis] - 1)] = 48
    image.paste(style.PAPER, mask=Image.fromarray(shade))
    return image


def _colors(walkable: NDArray[np.bool_], ramp: NDArray[np.bool_], level: NDArray[np.uint8]) -> Floats:
    colors = np.array(style.LEVELS, dtype=np.float32)[level]
    colors[ramp] += (np.array(style.RAMP) - colors[ramp]) * 0.7

    # Unwalkable ground is a cliff where it parts two levels, and water or space elsewhere.
    reach = 2 * _CLIFF_REACH_CELLS + 1
    highest = ndimage.maximum_filter(np.where(walkable, level, 0), reach)
    lowest = ndimage.minimum_filter(np.where(walkable, level, 3), reach)
    rocky = ndimage.gaussian_filter((highest > lowest).astype(np.float32), 3)
    shore = ndimage.gaussian_filter(walkable.astype(np.float32), 3)
    deep, rock = np.array(style.UNWALKABLE), np.array(style.CLIFF)
    solid = ~walkable
    colors[solid] = (deep + (rock - deep) * rocky[solid, None]) * (1 + 0.5 * shore[solid, None])

    relief = ndimage.gaussian_filter(level.astype(np.float32), 3) + 0.5 * shore
    down, across = np.gradient(relief)
    light = 1 + (down + across).clip(-0.2, 0.2) * np.where(walkable, 0.9, 1.8)
    return np.asarray(colors * light[..., None], dtype=np.float32)


def _hatching(width: int, height: int) -> NDArray[np.bool_]:
    diagonals = np.arange(width + height - 1) % _HATCH_PERIOD < _HATCH_WIDTH
    return np.lib.stride_tricks.sliding_window_view(diagonals, width)
