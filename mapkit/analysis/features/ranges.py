"""Ground from which an enemy shoots without walking in: ledges over naturals, and the rims of mains."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mapkit.analysis.features.measures import base_regions
from mapkit.analysis.features.model import CliffableNatural, ExposedMain
from mapkit.analysis.model import Base, Start
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.analysis.symmetry import Symmetry
from mapkit.game import COMMAND_CENTER, DRAGOON, TILE_PX, WALK_PX, Box, Pixel, Tile, game_distance, unit_type
from mapkit.ground import FreeSpace, Ints, Mask, Terrain

TANK = unit_type("sieged_tank")
TANK_RANGE_PX, TANK_MIN_RANGE_PX = 384, 64
# A ledge needs room to aim a drop at. Many cliffs have tiny walkable spots on which a tank would just fit.
LEAST_LEDGE_TILES = 4
# A distant ledge from which a tank reaches only the last patch of a line does not stop the mining.
FEWEST_PATCHES_HIT = 2
# The longest range of a unit that just walks up and shoots: a dragoon with its upgrade.
DRAGOON_RANGE_PX = 192
# The footprints of two barracks. Many mains have a smaller corner in range, which a player simply avoids.
FEWEST_EXPOSED_TILES = 24
# Places for the dragoon are tried this far apart. Every tile's centre is on the same lattice.
_SPOT_STEP_PX = TILE_PX // 2
# From the centre of a dragoon to that of a tile which it touches, and to that of the farthest which it hits.
_TOUCHING_PX = (DRAGOON.width + TILE_PX) // 2
_DRAGOON_REACH_PX = _TOUCHING_PX + DRAGOON_RANGE_PX


def cliffable_naturals(analysis: MapAnalysis) -> Iterator[CliffableNatural]:
    naturals = [
        (start, analysis.bases[start.natural]) for start in analysis.starts if start.natural is not None
    ]
    if not naturals:
        return
    space = analysis.ground.free_space(TANK)
    regions, room = base_regions(analysis, space), space.region_sizes / TILE_PX**2
    # Ground with a base on it is somebody's home or an island, not a ledge.
    is_ledge = room >= LEAST_LEDGE_TILES
    is_ledge[[region for region in regions if region is not None]] = False
    for start, natural in naturals:
        if not natural.minerals:
            continue
        spots, on = _spots(space, Box.around(n.box for n in natural.minerals).grown(TANK_RANGE_PX + TILE_PX))
        above = _levels(analysis.terrain, spots) > _levels(analysis.terrain, np.array([natural.px]))
        for ledge in np.unique(on[above & is_ledge[on]]):
            if found := _best_drop(start, natural, spots[above & (on == ledge)], round(room[ledge])):
                yield found


def _best_drop(start: Start, natural: Base, spots: Ints, ledge_tiles: int) -> CliffableNatural | None:
    """The spot that reaches the most patches; of equals, the one nearest to them."""
    patches = len(natural.minerals)
    gaps = _gaps(spots, [*(n.box for n in natural.resources), COMMAND_CENTER.box_at(natural.px)])
    hits = (gaps >= TANK_MIN_RANGE_PX) & (gaps <= TANK_RANGE_PX)
    best = np.lexsort((gaps[:, :patches].sum(axis=1), -hits[:, :patches].sum(axis=1)))[0]
    if hits[best, :patches].sum() < FEWEST_PATCHES_HIT:
        return None
    return CliffableNatural(
        px=Pixel(*spots[best].tolist()),
        start_tile=start.tile,
        base=natural.id,
        minerals=tuple(compress(natural.minerals, hits[best])),
        geysers=tuple(compress(natural.geysers, hits[best, patches:])),
        reaches_depot=bool(hits[best, -1]),
        ledge_tiles=ledge_tiles,
    )


def exposed_mains(analysis: MapAnalysis, symmetry: Symmetry) -> Iterator[ExposedMain]:
    starts = analysis.starts
    if len(starts) < 2:
        return
    # A tank stands in for the dragoon. It has the same size, but its box lines up with the walk grid on both
    # sides, so that mirrored mains get mirrored answers.
    regions = base_regions(analysis, analysis.ground.free_space(TANK))
    found = {}
    for start in starts:
        rivals = [regions[other.base] for other in starts if other != start]
        if exposure := _exposure(analysis, start, [region for region in rivals if region is not None]):
            found[start.tile] = exposure
    # Symmetric starts are judged by their average, so that a few tiles cannot give them different answers.
    for twins in symmetry.twins:
        exposed = [found[tile] for tile in twins if tile in found]
        if sum(len(exposure.tiles) for exposure in exposed) >= FEWEST_EXPOSED_TILES * len(twins):
            yield from exposed


def _exposure(analysis: MapAnalysis, start: Start, rival_regions: list[int]) -> ExposedMain | None:
    in_main = np.isin(analysis.partition.area_by_tile, start.main_areas)
    tiles = np.argwhere(in_main & analysis.terrain.buildable & ~analysis.ground.occupied)[:, ::-1]
    if not len(tiles):
        return None
    centers = tiles * TILE_PX + TILE_PX // 2
    window = Box(*centers.min(axis=0).tolist(), *centers.max(axis=0).tolist()).grown(_DRAGOON_REACH_PX)
    spots, regions = _spots(analysis.ground.free_space(TANK), window, _SPOT_STEP_PX)
    areas = analysis.partition.area_by_cell[spots[:, 1] // WALK_PX, spots[:, 0] // WALK_PX]
    outside = np.isin(regions, rival_regions) & ~np.isin(areas, [-1, *start.main_areas, *start.front_areas])
    for choke in start.main_chokes:
        # Every main can be shot into through its entrance, so spots in range of that are left out.
        for px in (analysis.chokes[choke].px, *analysis.chokes[choke].ends_px):
            outside &= ~_dragoon_hits(*(spots - px).T)
    spots = spots[outside]
    tile_levels, spot_levels = _levels(analysis.terrain, centers), _levels(analysis.terrain, spots)
    exposed, hit_count = np.zeros(len(tiles), dtype=bool), np.zeros(len(spots), dtype=np.int64)
    for level in np.unique(tile_levels):
        # A ground unit cannot see higher ground, so it shoots only at its own level or below.
        targets, seeing = tile_levels == level, spot_levels >= level
        exposed[targets] = _count_in_range(centers[targets], spots[seeing], window) > 0
        hit_count[seeing] += _count_in_range(spots[seeing], centers[targets & exposed], window)
    if not exposed.any():
        return None
    return ExposedMain(
        px=Pixel(*spots[hit_count.argmax()].tolist()),
        start_tile=start.tile,
        range_px=DRAGOON_RANGE_PX,
        tiles=tuple(Tile(*tile) for tile in tiles[exposed].tolist()),
    )


def _dragoon_hits(dx: Ints, dy: Ints) -> Mask:
    """Whether a dragoon hits a tile whose centre is `(dx, dy)` from its own."""
    gap_x, gap_y = (np.maximum(np.abs(offset) - _TOUCHING_PX, 0) for offset in (dx, dy))
    return np.asarray(game_distance(gap_x, gap_y) <= DRAGOON_RANGE_PX)


def _count_in_range(points: Ints, others: Ints, window: Box) -> Ints:
    """For each point, how many of `others` are in a dragoon's range. All are lattice points in `window`."""
    steps = _DRAGOON_REACH_PX // _SPOT_STEP_PX
    offsets = np.arange(-steps, steps + 1) * _SPOT_STEP_PX
    in_range = _dragoon_hits(offsets, offsets[:, None])
    corner = np.array(window[:2])
    columns, rows = (window[2:] - corner) // _SPOT_STEP_PX + len(offsets)
    present = np.zeros((rows, columns), dtype=bool)
    x, y = (others - corner).T // _SPOT_STEP_PX + steps
    present[y, x] = True
    x, y = (points - corner).T // _SPOT_STEP_PX
    around = sliding_window_view(present, in_range.shape)[y, x]
    return np.asarray((around & in_range).sum(axis=(1, 2), dtype=np.int16))


def _spots(space: FreeSpace, window: Box, step_px: int = WALK_PX) -> tuple[Ints, Ints]:
    """The lattice points where the unit can stand, as rows of x, y, and their regions."""
    left, top, right, bottom = window.clipped(space.window)
    y, x = np.mgrid[top + -top % step_px : bottom + 1 : step_px, left + -left % step_px : right + 1 : step_px]
    regions = space.regions_at(x, y)
    return np.column_stack([x[regions >= 0], y[regions >= 0]]), regions[regions >= 0]


def _levels(terrain: Terrain, points: Ints) -> Ints:
    return np.asarray(terrain.height[points[:, 1] // TILE_PX, points[:, 0] // TILE_PX] // 2, dtype=np.int8)


def _gaps(spots: Ints, boxes: Sequence[Box]) -> Ints:
    """The game's distance from a tank at each spot (rows) to each box (columns)."""
    touching = np.array([TANK.centers_hitting(box) for box in boxes])
    apart = np.maximum(touching[:, :2] - spots[:, None], spots[:, None] - touching[:, 2:]) - 1
    return np.asarray(game_distance(np.maximum(apart[..., 0], 0), np.maximum(apart[..., 1], 0)))
