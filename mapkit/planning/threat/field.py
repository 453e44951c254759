"""Damage per second as an exact function of where a unit's centre is.

An enemy reaches a box with rounded corners, which cuts any row of pixels in one span. Along a row, the damage
is a running sum over the ends of those spans, so the work grows with the rows asked about and not the area.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mapkit.game import Box, Unit, UnitType, attack
from mapkit.ground import Floats, Ints, expand_ranges

# Damage is summed in whole millionths, so that it returns to exactly zero beyond the last span.
_PARTS = 1_000_000
_FARTHEST_PX = 1 << 15
# Bounds the memory that thousands of enemies take.
_ROWS_PER_BATCH = 256


@dataclass(frozen=True, eq=False)
class Field:
    """Zones, each of which adds its weight where the squared distance to its core is within its limit.

    A zone's core is the box of centres at which the unit touches the enemy. A minimum range is a second zone
    with a negative weight.
    """

    cores: Ints
    limits: Ints
    weights: Ints
    width: int
    height: int

    @classmethod
    def of(cls, enemies: Iterable[Unit], unit: UnitType, seconds: float, bounds: Box) -> Field:
        zones = []
        for enemy in enemies:
            if (shot := attack(enemy.type, unit)) is None:
                continue
            moved = round(min(shot.speed_px_per_second * seconds, _FARTHEST_PX))
            # Boxes that only touch are already 0 apart.
            core, weight = unit.centers_hitting(enemy.box).grown(1), round(shot.dps * _PARTS)
            zones.append((*core, (shot.range_px + moved) ** 2, weight))
            if shot.min_range_px > moved:
                zones.append((*core, (shot.min_range_px - moved) ** 2 - 1, -weight))
        table = np.array(zones, dtype=np.int64).reshape(-1, 6)
        return cls(table[:, :4], table[:, 4], table[:, 5], bounds.right + 1, bounds.bottom + 1)

    def transposed(self) -> Field:
        """The field with x and y swapped, whose rows are this one's columns."""
        return Field(self.cores[:, [1, 0, 3, 2]], self.limits, self.weights, self.height, self.width)

    def rows(self, ys: Ints) -> Rows:
        """The damage along the pixel rows `ys`, which must ascend."""
        firsts = range(0, len(ys), _ROWS_PER_BATCH)
        places, sums = zip(*(self._steps(ys[i : i + _ROWS_PER_BATCH], i) for i in firsts), strict=True)
        return Rows(np.concatenate([[-1], *places]), np.concatenate([[0], *sums]) / _PARTS, self.width + 1)

    def _steps(self, ys: Ints, first_row: int) -> tuple[Ints, Ints]:
        left, top, right, bottom = self.cores.T
        reach = np.sqrt(self.limits).astype(np.int64)
        zone, row = expand_ranges(ys.searchsorted(top - reach), ys.searchsorted(bottom + reach, "right"))
        down = np.maximum(top[zone] - ys[row], ys[row] - bottom[zone]).clip(min=0)
        across = np.sqrt(self.limits[zone] - down * down).astype(np.int64)
        ends = np.stack([left[zone] - across, right[zone] + across + 1]).clip(0, self.width)
        places = (ends + (first_row + row) * (self.width + 1)).ravel()
        order = np.argsort(places)
        sums = np.cumsum(np.concatenate([self.weights[zone], -self.weights[zone]])[order])
        # Where several spans end at once, only the sum after the last of them is real.
        last = np.diff(places[order], append=np.iinfo(np.int64).max) > 0
        return places[order][last], sums[last]

    def grid(self, xs: Ints, ys: Ints) -> Floats:
        """The damage at every pair, indexed `[y, x]`."""
        return self.rows(ys).at(np.arange(len(ys))[:, None], xs)

    def at(self, x: Ints, y: Ints) -> Floats:
        ys, row = np.unique(y, return_inverse=True)
        return self.rows(ys).at(row, x)


@dataclass(frozen=True, eq=False)
class Rows:
    """Pixel rows laid end to end, `stride` apart. `dps[i]` holds from `places[i]` up to the next place."""

    places: Ints
    dps: Floats
    stride: int

    def at(self, row: Ints, x: Ints) -> Floats:
        return self.dps[self.places.searchsorted(row * self.stride + x, "right") - 1]

    def safe_either_side(self, row: Ints, x: Ints) -> tuple[Ints, Ints]:
        """The nearest safe x at or left of each point, and at or right; either may be off the map."""
        safe, origin = np.flatnonzero(self.dps == 0), row * self.stride
        starts = np.append(self.places[safe], np.iinfo(np.int32).max)
        stops = np.append(self.places, np.iinfo(np.int32).max)[safe + 1]
        span = starts.searchsorted(origin + x, "right") - 1
        left = np.minimum(stops[span] - 1 - origin, x)
        return left, np.where(left == x, x, starts[span + 1] - origin)
