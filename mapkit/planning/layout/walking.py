"""Rough walking distances, roads and workers' routes within a base, in whole tiles."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from mapkit.analysis import Base, MapAnalysis
from mapkit.game import COMMAND_CENTER, TILE_PX, WALK_PX, Box, Neutral, Tile
from mapkit.ground import Floats, Mask, all_in_window, as_rows, grow

# The ground this near the main's exit stays empty, so that an army can gather and a ramp does not jam.
_RALLY_TILES = 3
# A resource is at most about 12 tiles from its depot, so steps of this share skip no tile.
_ALONG_TRIP = np.linspace(0, 1, 25)[:, None, None]


def steps_from(walkable: Mask, sources: Mask) -> Floats:
    """Tiles to walk from `sources`, along the axes; infinite where there is no way."""
    steps = np.full(walkable.shape, np.inf)
    for window in ndimage.find_objects((walkable | sources).astype(np.int8)):
        front, left, count = sources[window], walkable[window].copy(), 0
        while front.any():
            steps[window][front] = count
            left &= ~front
            front, count = grow(front) & left, count + 1
    return steps


def road_to_exit(walkable: Mask, from_home: Floats, from_exit: Floats) -> Mask:
    """The rally ground at the exit, and a road to it from the depot, two tiles wide with few bends."""
    road, rally = np.zeros_like(walkable), from_exit < _RALLY_TILES
    wide = all_in_window(walkable, 2, 2)
    steps = np.pad(steps_from(wide, wide & grow(rally)), 1, constant_values=np.inf)
    starts = np.where(np.pad(from_home <= 1, 1), steps, np.inf)
    y, x = divmod(int(starts.argmin()), steps.shape[1])
    headings = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    for left in range(int(steps[y, x]) if np.isfinite(starts[y, x]) else 0, 0, -1):
        road[y - 1 : y + 1, x - 1 : x + 1] = True
        # The sort is stable, so the road keeps its heading for as long as that leads to the exit.
        headings.sort(key=lambda heading: bool(steps[y + heading[0], x + heading[1]] >= left))
        y, x = y + headings[0][0], x + headings[0][1]
    return road | rally


def mineral_line(analysis: MapAnalysis, base: Base, resources: Sequence[Neutral]) -> tuple[Tile, ...]:
    """The walkable tiles that workers cross between the resource depot and `resources`, row by row."""
    if not resources:
        return ()
    site = COMMAND_CENTER.footprint_at(base.tile)
    boxes = as_rows({resource.box for resource in resources})
    window = Box.around([site, *(resource.box for resource in resources)]).clipped(analysis.terrain.bounds)
    rows, columns = window.cells(TILE_PX)
    y, x = (np.arange(axis.start, axis.stop) * TILE_PX + TILE_PX // 2 for axis in (rows, columns))
    # Slide a box from the middle of the depot to each resource, and take the tile centres that it covers.
    slid = np.array(site.grown(-TILE_PX // 2)) * (1 - _ALONG_TRIP) + boxes * _ALONG_TRIP
    left, top, right, bottom = slid.reshape(-1, 4).T[..., None]
    line = ((top <= y) & (y <= bottom)).T @ ((left <= x) & (x <= right))
    line &= analysis.terrain.walkable[np.ix_(y // WALK_PX, x // WALK_PX)]
    taken = np.zeros_like(analysis.terrain.buildable)
    for box in (site, *(resource.footprint for resource in base.resources)):
        taken[box.cells(TILE_PX)] = True
    line &= ~taken[rows, columns]
    return tuple(
        Tile(columns.start + across, rows.start + down) for down, across in np.argwhere(line).tolist()
    )


def share_blocked(inside: Mask) -> Floats:
    """Per tile, the share of the tiles within two that are not `inside`: cliffs, or other areas."""
    return np.asarray(ndimage.correlate(~inside * 1, np.ones((5, 5), int), mode="constant", cval=1) / 25)
