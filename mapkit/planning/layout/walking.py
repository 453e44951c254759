"""Rough walking distances and roads within a base, counted in whole tiles."""

import numpy as np
from scipy import ndimage

from mapkit.ground import Floats, Mask, all_in_window, grow

# The ground this near the main's exit stays empty, so that an army can gather and a ramp does not jam.
_RALLY_TILES = 3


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


def share_blocked(inside: Mask) -> Floats:
    """Per tile, the share of the tiles within two that are not `inside`: cliffs, or other areas."""
    return np.asarray(ndimage.correlate(~inside * 1, np.ones((5, 5), int), mode="constant", cval=1) / 25)
