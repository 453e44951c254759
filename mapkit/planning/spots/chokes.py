"""A narrow choke's mouths and length, and where units stand to block it.

The obstacle at each end of the choke rules out a set of pixels for the attacker's centre, and each blocking
unit rules out a rectangle. The choke is shut when a chain of touching rectangles joins the two obstacles.
Such a chain is searched for on a raster of pixels, and then proved with exact free space.
"""

import math

import numpy as np
from scipy import ndimage

from mapkit.analysis import Choke, MapAnalysis
from mapkit.game import TILE_PX, WALK_PX, Box, Pixel, Unit, UnitType, types
from mapkit.ground import Ground, Ints, Mask, find_hops, label_components, with_hops
from mapkit.planning.layout import steps_from
from mapkit.planning.spots.model import ChokeBlock, ChokeSpots

#: Four zealots span about this much against zerglings.
NARROW_PX = 160
MOST_UNITS = 4
#: Bounds the time on a maze. The starts' own chokes come first, then the narrowest.
MOST_CHOKES = 128
# The blocking unit, and the one that it stops. Workers of all races have the same box.
_PAIRS = [
    types(pair)
    for pair in (
        "marine zergling",
        "scv zergling",
        "scv zealot",
        "zealot zergling",
        "zealot probe",
        "zergling zergling",
        "zergling probe",
    )
]
# Units stand within this distance of the choke's line. On a diagonal ramp the shortest row is not on it.
_STAND_PX = 48
# The proof covers the ground this far from the line. What lies beyond `_SIDE_PX` counts as past the units.
_PROOF_PX, _SIDE_PX = 5 * TILE_PX, 3 * TILE_PX
# A mouth is where the passage is half as wide again as the choke. The least gain keeps the ragged edge of a
# very narrow passage from counting as its end.
_MOUTH_FACTOR, _LEAST_GAIN_PX = 1.5, 40
# Long enough for a bridge. A longer passage has its mouth put at its widest point within this distance.
_MOUTH_SEARCH_PX = 10 * TILE_PX


def find_choke_spots(analysis: MapAnalysis) -> tuple[ChokeSpots, ...]:
    of_starts = {choke for start in analysis.starts for choke in start.main_chokes + start.front_chokes}
    narrow = [choke for choke in analysis.chokes if choke.width_px <= NARROW_PX]
    narrow = sorted(narrow, key=lambda choke: (choke.id not in of_starts, choke.width_px))[:MOST_CHOKES]
    return tuple(_spots(analysis, choke) for choke in sorted(narrow, key=lambda choke: choke.id))


def _spots(analysis: MapAnalysis, choke: Choke) -> ChokeSpots:
    mouths = _mouths(analysis, choke)
    length_px = round(sum(math.dist(mouth, choke.px) for mouth in mouths))
    if choke.blocked_by:
        return ChokeSpots(choke.id, length_px, mouths, ())
    blocker = _Blocker(analysis, choke)
    blocks = (ChokeBlock(unit, against, blocker.row(unit, against)) for unit, against in _PAIRS)
    return ChokeSpots(choke.id, length_px, mouths, tuple(block for block in blocks if block.px))


def _cell_centers(cells: tuple[slice, slice]) -> tuple[Ints, Ints]:
    y, x = np.mgrid[cells] * WALK_PX + WALK_PX // 2
    return x, y


def _mouths(analysis: MapAnalysis, choke: Choke) -> tuple[Pixel, Pixel]:
    wanted_px = max(_MOUTH_FACTOR * choke.width_px, choke.width_px + _LEAST_GAIN_PX)
    window = Box.at(choke.px).grown(_MOUTH_SEARCH_PX + round(wanted_px)).clipped(analysis.terrain.bounds)
    cells = window.cells(WALK_PX)
    area_by_cell, (x, y) = analysis.partition.area_by_cell[cells], _cell_centers(cells)
    width_px = (2 * ndimage.distance_transform_edt(np.pad(area_by_cell >= 0, 1))[1:-1, 1:-1] - 1) * WALK_PX
    away = np.hypot(x - choke.px.x, y - choke.px.y)

    def mouth(area: int) -> Pixel:
        within = area_by_cell == area
        steps = steps_from(within, within & (away <= away[within].min(initial=np.inf) + WALK_PX))
        # Steps along the axes overstate a diagonal, but they tell a point beyond a cliff from a near one.
        walk = np.maximum(away, steps * WALK_PX / math.sqrt(2))
        side = walk <= _MOUTH_SEARCH_PX
        if not side.any():
            return choke.px
        wide = side & (width_px >= min(wanted_px, width_px[side].max()))
        nearest = np.where(wide, walk, np.inf).argmin()
        return Pixel(int(x.flat[nearest]), int(y.flat[nearest]))

    return mouth(choke.areas[0]), mouth(choke.areas[1])


class _Blocker:
    """Finds and proves rows of units across one choke."""

    def __init__(self, analysis: MapAnalysis, choke: Choke) -> None:
        line, bounds = Box.around(map(Box.at, choke.ends_px)), analysis.terrain.bounds
        self.choke, self.window = choke, line.grown(_PROOF_PX).clipped(bounds)
        self.ground = analysis.ground.near(self.window)
        # Not clipped, so that the map's edge shows as an obstacle.
        self.raster = line.grown(_STAND_PX + TILE_PX)
        self.y, self.x = np.mgrid[self.raster.cells(1)]
        self.raster = Box(self.x.min(), self.y.min(), self.x.max(), self.y.max())
        self.near_line = self._from_line(self.x, self.y) <= _STAND_PX
        cells = self.window.cells(WALK_PX)
        x, y = _cell_centers(cells)
        far = (self._from_line(x, y) >= _SIDE_PX) & _within(self.window, x, y)
        areas = analysis.partition.area_by_cell[cells]
        self.sides = [(x[far & (areas == area)], y[far & (areas == area)]) for area in choke.areas]
        self._free: dict[UnitType, Mask] = {}
        self._end_obstacles: dict[UnitType, tuple[Mask, Mask] | None] = {}

    def _from_line(self, x: Ints, y: Ints) -> Ints:
        (x0, y0), (x1, y1) = self.choke.ends_px
        dx, dy = x1 - x0, y1 - y0
        along = np.clip(((x - x0) * dx + (y - y0) * dy) / max(dx * dx + dy * dy, 1), 0, 1)
        return np.asarray(np.hypot(x - x0 - along * dx, y - y0 - along * dy), dtype=np.int32)

    def row(self, unit: UnitType, against: UnitType) -> tuple[Pixel, ...]:
        """The centres of the fewest `unit`s found to stop `against`; empty if there is no such row."""
        if against not in self._end_obstacles:
            self._end_obstacles[against] = self._find_end_obstacles(against)
        if (obstacles := self._end_obstacles[against]) is None:
            return ()
        # Some units hop over a corner where two rectangles barely touch, so those may have to overlap.
        for overlap_px in sorted({0, math.ceil(against.hop_px)}):
            row = self._chain(unit, against, obstacles, overlap_px)
            if row and self._joined(self.ground.adding(Unit(unit, px) for px in row), against) is False:
                return row
        return ()

    def _joined(self, ground: Ground, unit: UnitType) -> bool | None:
        """Whether `unit` can get from one side to the other. None if it fits nowhere on some side."""
        space = ground.free_space(unit, self.window)
        here, there = (set(np.unique(space.regions_at(x, y)).tolist()) - {-1} for x, y in self.sides)
        return not with_hops(here, find_hops(space)).isdisjoint(there) if here and there else None

    def _standing_room(self, unit: UnitType) -> Mask:
        if unit not in self._free:
            space = self.ground.free_space(unit, self.raster)
            free = self._free[unit] = np.zeros(self.x.shape, dtype=bool)
            free[: len(space.row_by_y), : len(space.column_by_x)] = space.free[space.row_by_y][
                :, space.column_by_x
            ]
        return self._free[unit]

    def _find_end_obstacles(self, against: UnitType) -> tuple[Mask, Mask] | None:
        """The pixels ruled out for `against` at each end of the choke; None if it cannot pass anyway."""
        if not self._joined(self.ground, against):
            return None
        parts = label_components(~self._standing_room(against), diagonals=True)[0]
        one, other = (
            parts.flat[np.where(parts, np.hypot(self.x - end.x, self.y - end.y), np.inf).argmin()]
            for end in self.choke.ends_px
        )
        return None if one == other else (parts == one, parts == other)

    def _chain(
        self, unit: UnitType, against: UnitType, obstacles: tuple[Mask, Mask], overlap_px: int
    ) -> tuple[Pixel, ...]:
        stands = self._standing_room(unit) & self.near_line
        # The attacker's centres that a unit at the origin rules out, and the pixels that touch those.
        ruled_out = against.centers_hitting(unit.box_at(Pixel(0, 0))).grown(1 - overlap_px)
        first, last = (stands & _any_within(obstacle, ruled_out) for obstacle in obstacles)
        step = Box(0, 0, 0, 0).grown(
            unit.width + against.width - 1 - overlap_px, unit.height + against.height - 1 - overlap_px
        )
        # Where the first, second, ... unit of a chain from the first obstacle can stand.
        layers = [first]
        while not (layers[-1] & last).any():
            if len(layers) == MOST_UNITS:
                return ()
            layers.append(stands & _any_within(layers[-1], step))
        row: list[Pixel] = []
        allowed = last
        for layer in reversed(layers):
            for px in row:
                allowed = allowed & ~_within(unit.centers_hitting(unit.box_at(px)), self.x, self.y)
            if (spot := self._deepest(layer & allowed)) is None:
                return ()
            row.append(spot)
            allowed = _within(Box.at(spot).grown(step.right, step.bottom), self.x, self.y)
        return tuple(row)

    def _deepest(self, options: Mask) -> Pixel | None:
        """The option with most room for error. Of equals, the one nearest to the choke's centre."""
        if not options.any():
            return None
        [crop] = ndimage.find_objects(options.view(np.uint8))
        depth = ndimage.distance_transform_cdt(np.pad(options[crop], 1))[1:-1, 1:-1]
        x, y = (axis[crop][depth == depth.max()] for axis in (self.x, self.y))
        nearest = np.hypot(x - self.choke.px.x, y - self.choke.px.y).argmin()
        return Pixel(int(x[nearest]), int(y[nearest]))


def _within(box: Box, x: Ints, y: Ints) -> Mask:
    return (x >= box.left) & (x <= box.right) & (y >= box.top) & (y <= box.bottom)


def _any_within(mask: Mask, offsets: Box) -> Mask:
    """Whether `mask` is true anywhere in the box of `offsets` round each pixel.

    >>> _any_within(np.array([[0, 0, 0, 1, 0, 0]], dtype=bool), Box(-1, 0, 2, 0)).astype(int).tolist()
    [[0, 1, 1, 1, 1, 0]]
    """
    size = (offsets.bottom - offsets.top + 1, offsets.right - offsets.left + 1)
    origin = (-offsets.top - size[0] // 2, -offsets.left - size[1] // 2)
    return np.asarray(ndimage.maximum_filter(mask, size, mode="constant", origin=origin))
