"""The lines at which the damage passes a level."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from skimage.measure import find_contours

from mapkit.game import TILE_PX, Pixel
from mapkit.ground import Floats, Ints, Mask
from mapkit.planning.threat.field import Field, Rows


@dataclass(frozen=True, slots=True)
class Contour:
    """A line clockwise round the ground with more damage. It is closed unless it meets the map's edge."""

    dps: float  #: The level of damage per second.
    points_px: tuple[Pixel, ...]  #: Each is the last pixel that takes no more than that.


def tile_centers(length_px: int) -> Ints:
    return np.arange(TILE_PX // 2, length_px, TILE_PX)


def trace_contours(field: Field, dps_by_tile: Floats, levels: Iterable[float]) -> tuple[Contour, ...]:
    """Trace between tile centres, then slide each point along its row or column to the exact pixel."""
    rows = field.rows(tile_centers(field.height))
    columns = field.transposed().rows(tile_centers(field.width))
    contours = []
    for level in levels:
        above = dps_by_tile > level
        if min(above.shape) < 2 or not (lines := find_contours(above, 0.5, "high", "low")):
            continue
        y, x = np.concatenate(lines).T
        points = np.column_stack([x, y]).astype(np.int64) * TILE_PX + TILE_PX // 2
        on_row = x % 1 > 0
        points[on_row, 0] = _last_pixel(rows, above, y[on_row], x[on_row], level)
        points[~on_row, 1] = _last_pixel(columns, above.T, x[~on_row], y[~on_row], level)
        for line in np.split(points, np.cumsum([len(line) for line in lines])[:-1]):
            contours.append(Contour(float(level), tuple(map(Pixel._make, line.tolist()))))
    return tuple(contours)


def _last_pixel(rows: Rows, above: Mask, tile_y: Floats, tile_x: Floats, level: float) -> Ints:
    """Bisect between the two tile centres either side of `tile_x`, of which just one is `above`."""
    row, column = tile_y.astype(np.int64), tile_x.astype(np.int64)
    falls = above[row, column]
    x, towards = (column + falls) * TILE_PX + TILE_PX // 2, np.where(falls, -1, 1)
    for step in (16, 8, 4, 2, 1):
        x += towards * step * (rows.at(row, x + towards * step) <= level)
    return x
