"""Damage per second as an exact function of where a unit's centre is.

An enemy reaches a box with cut corners, which crosses any row of pixels in one span or a few. Along a row,
the damage is a running sum over the ends of those spans, so the work grows with the rows asked about and not
with the area.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mapkit.game import Box, Enemy, Unit, UnitType, attack, game_distance
from mapkit.ground import Floats, Ints, expand_ranges

# Damage is summed in whole millionths, so that it returns to exactly zero beyond the last span.
_PARTS = 1_000_000
# Bounds the memory that thousands of enemies take.
_ROWS_PER_BATCH = 256


class Outline(NamedTuple):
    """The edge of the offsets that are within one range, as entries sorted by their offset `down`.

    Going outwards along that row, `across` is the last offset before the edge. `sign` is 1 where the row
    leaves the range there, and -1 where it enters it again.
    """

    down: Ints
    across: Ints
    sign: Ints


@lru_cache(maxsize=64)
def outline(range_px: int) -> Outline:
    """The outline of `game_distance(across, down) <= range_px`, for offsets from 0 up.

    The game's distance falls by up to 2% where its formula switches, at a slope of 1 in 4, so a row can leave
    the range and enter it again. Bisection finds one edge in each row, and any others lie close to that.
    """
    down = np.arange(range_px + 1, dtype=np.int32)
    edge = np.zeros_like(down)
    for bit in reversed(range(range_px.bit_length())):
        further = edge + (1 << bit)
        edge = np.where(game_distance(further, down) <= range_px, further, edge)
    margin = range_px // 40 + 4
    across = (edge[:, None] + np.arange(-margin, margin + 1, dtype=np.int32)).clip(min=0)
    inside = (game_distance(across, down[:, None]) <= range_px).astype(np.int8)
    signs = inside[:, :-1] - inside[:, 1:]
    row, column = np.nonzero(signs)
    return Outline(row, across[row, column], signs[row, column])


class _Zone(NamedTuple):
    """`weight` is added where the game's distance from the unit's centre to `core` is within `range_px`."""

    core: Box
    range_px: int
    weight: int


def _zones(enemy: Unit, unit: UnitType, seconds: float, farthest_px: int) -> Iterator[_Zone]:
    """An enemy's range and, with a negative weight, its minimum range."""
    shot = attack(enemy.type, unit, range_upgrade=isinstance(enemy, Enemy) and enemy.range_upgrade)
    if shot is None:
        return
    weight = round(shot.dps * _PARTS)
    if shot.square:
        yield _Zone(Box.at(enemy.px).grown(shot.range_px), 0, weight)
        return
    # The centres at which the two boxes overlap or touch, and so are 0 apart.
    core = unit.centers_hitting(enemy.box).grown(1)
    moved = round(min(shot.speed_px_per_second * seconds, farthest_px))
    if shot.range_px + moved >= farthest_px:
        yield _Zone(core.grown(farthest_px), 0, weight)
    else:
        yield _Zone(core, shot.range_px + moved, weight)
    if shot.min_range_px > moved:
        yield _Zone(core, shot.min_range_px - moved - 1, -weight)


@dataclass(frozen=True, eq=False)
class Field:
    """The enemies' zones, as arrays with one entry per zone.

    `outlines` holds the outline of every range in use, one after another. A zone's begins at its
    `first_down`.
    """

    cores: Ints
    ranges_px: Ints
    weights: Ints
    first_down: Ints
    outlines: Outline
    width: int
    height: int

    @classmethod
    def of(cls, enemies: Iterable[Unit], unit: UnitType, seconds: float, bounds: Box) -> Field:
        width, height = bounds.right + 1, bounds.bottom + 1
        zones = (zone for enemy in enemies for zone in _zones(enemy, unit, seconds, width + height))
        table = np.array([(*core, *rest) for core, *rest in zones], dtype=np.int64).reshape(-1, 6)
        distinct = np.union1d(table[:, 4], [0])
        firsts = np.cumsum(distinct + 1) - (distinct + 1)
        parts = zip(map(outline, distinct.tolist()), firsts, strict=True)
        shifted = (part._replace(down=part.down + first) for part, first in parts)
        outlines = Outline(*map(np.concatenate, zip(*shifted, strict=True)))
        first_down = firsts[distinct.searchsorted(table[:, 4])]
        return cls(table[:, :4], table[:, 4], table[:, 5], first_down, outlines, width, height)

    def transposed(self) -> Field:
        """The field with x and y swapped, whose rows are this one's columns."""
        return replace(self, cores=self.cores[:, [1, 0, 3, 2]], width=self.height, height=self.width)

    def rows(self, ys: Ints) -> Rows:
        """The damage along the pixel rows `ys`, which must ascend."""
        firsts = range(0, len(ys), _ROWS_PER_BATCH)
        places, sums = zip(*(self._steps(ys[i : i + _ROWS_PER_BATCH], i) for i in firsts), strict=True)
        return Rows(np.concatenate([[-1], *places]), np.concatenate([[0], *sums]) / _PARTS, self.width + 1)

    def _steps(self, ys: Ints, first_row: int) -> tuple[Ints, Ints]:
        left, top, right, bottom = self.cores.T
        reach, outlines = self.ranges_px, self.outlines
        zone, row = expand_ranges(ys.searchsorted(top - reach), ys.searchsorted(bottom + reach, "right"))
        down = np.maximum(top[zone] - ys[row], ys[row] - bottom[zone]).clip(min=0)
        down += self.first_down[zone]
        pair, entry = expand_ranges(
            outlines.down.searchsorted(down), outlines.down.searchsorted(down, "right")
        )
        zone, row, across = zone[pair], row[pair], outlines.across[entry]
        weights = self.weights[zone] * outlines.sign[entry]
        ends = np.stack([left[zone] - across, right[zone] + across + 1]).clip(0, self.width)
        places = (ends + (first_row + row) * (self.width + 1)).ravel()
        order = np.argsort(places)
        sums = np.cumsum(np.concatenate([weights, -weights])[order])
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
