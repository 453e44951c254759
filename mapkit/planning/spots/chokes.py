"""A narrow choke's mouths and length, and where units stand to block it.

A row of units is sought between the obstacles at the two ends of the choke, and then proved on exact free
space with each unit shrunk by the slack.
"""

import math

import numpy as np
from scipy import ndimage

from mapkit.analysis import Choke, MapAnalysis
from mapkit.game import TILE_PX, USUAL_SLACK_PX, WALK_PX, Box, Pixel, Unit, UnitType, types
from mapkit.ground import FreeSpace, Ground, Ints, from_lines, grid_walks, spans, with_hops
from mapkit.planning.rows import find_row
from mapkit.planning.spots.model import ChokeBlock, ChokeSpots

#: Five zealots span about this much against zerglings.
NARROW_PX = 160
MOST_UNITS = 5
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


def find_choke_spots(analysis: MapAnalysis, slack_px: int = USUAL_SLACK_PX) -> tuple[ChokeSpots, ...]:
    of_starts = {choke for start in analysis.starts for choke in start.main_chokes + start.front_chokes}
    narrow = [choke for choke in analysis.chokes if choke.width_px <= NARROW_PX]
    narrow = sorted(narrow, key=lambda choke: (choke.id not in of_starts, choke.width_px))[:MOST_CHOKES]
    return tuple(_spots(analysis, choke, slack_px) for choke in sorted(narrow, key=lambda choke: choke.id))


def _spots(analysis: MapAnalysis, choke: Choke, slack_px: int) -> ChokeSpots:
    mouths = _mouths(analysis, choke)
    length_px = round(sum(math.dist(mouth, choke.px) for mouth in mouths))
    if choke.blocked_by:
        return ChokeSpots(choke.id, length_px, mouths, ())
    blocker = _Blocker(analysis, choke)
    blocks = (
        ChokeBlock(unit, against, blocker.row(unit, against, slack_px), slack_px) for unit, against in _PAIRS
    )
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
    free = np.isin(area_by_cell, choke.areas) & (away <= _MOUTH_SEARCH_PX)
    nearest = away <= away[free].min(initial=np.inf) + WALK_PX
    walk = grid_walks(free, np.where(nearest, away / WALK_PX, np.inf)[None])[0] * WALK_PX

    def mouth(area: int) -> Pixel:
        side = (area_by_cell == area) & (walk <= _MOUTH_SEARCH_PX)
        if not side.any():
            return choke.px
        wide = side & (width_px >= min(wanted_px, width_px[side].max()))
        nearest = np.where(wide, walk, np.inf).argmin()
        return Pixel(int(x.flat[nearest]), int(y.flat[nearest]))

    return mouth(choke.areas[0]), mouth(choke.areas[1])


class _Blocker:
    """Finds and proves rows of units across one choke."""

    def __init__(self, analysis: MapAnalysis, choke: Choke) -> None:
        self.choke, self.line = choke, Box.around(map(Box.at, choke.ends_px))
        self.window = self.line.grown(_PROOF_PX).clipped(analysis.terrain.bounds)
        self.ground = analysis.ground.near(self.window)
        cells = self.window.grown(-WALK_PX).cells(WALK_PX)
        x, y = _cell_centers(cells)
        far = from_lines([choke.ends_px], x.ravel(), y.ravel()).reshape(x.shape) >= _SIDE_PX
        sides = (far & (analysis.partition.area_by_cell[cells] == area) for area in choke.areas)
        self.sides = [(x[side], y[side]) for side in sides]
        self._ends = {against: self._find_ends(against) for against in {against for _, against in _PAIRS}}

    def row(self, unit: UnitType, against: UnitType, slack_px: int) -> tuple[Pixel, ...]:
        """The centres of the fewest `unit`s found to stop `against`; empty if there is no such row."""
        if not (ends := self._ends[against]):
            return ()
        room = self._space(unit, _STAND_PX)
        # Some units hop over a corner where two boxes barely close the way, which takes more slack.
        for more_px in sorted({0, math.ceil(against.hop_px / 2), math.ceil(against.hop_px)}):
            if (row := find_row(room, ends, against, MOST_UNITS, slack_px + more_px)) is None:
                break
            shrunk = (Unit(unit.shrunk(slack_px), placed.px) for placed in row.units)
            if self._joined(self.ground.adding(shrunk), against) is False:
                return tuple(placed.px for placed in row.units)
        return ()

    def _space(self, unit: UnitType, margin_px: int) -> FreeSpace:
        """Not cut to the map, whose edge must show as an obstacle."""
        return FreeSpace(self.ground.terrain, self.ground.obstacles, unit, self.line.grown(margin_px))

    def _joined(self, ground: Ground, unit: UnitType) -> bool | None:
        """Whether `unit` can get from one side to the other. None if it fits nowhere on some side."""
        space = ground.free_space(unit, self.window)
        here, there = (set(space.regions_at(x, y).tolist()) - {-1} for x, y in self.sides)
        return not with_hops(space, here).isdisjoint(there) if here and there else None

    def _find_ends(self, against: UnitType) -> list[Ints]:
        """The obstacle at each end of the choke. There are none if `against` cannot pass anyway."""
        space = self._space(against, _STAND_PX + TILE_PX)
        if not len(boxes := space.ruled_out):
            return []
        parts = space.blocked.regions[space.runs_of(boxes)]
        points = (np.array(Box.at(end)) for end in self.choke.ends_px)
        one, other = (parts[np.hypot(*np.maximum(spans(boxes, px), -1) + 1).argmin()] for px in points)
        is_open = one != other and self._joined(self.ground, against)
        return [boxes[parts == one], boxes[parts == other]] if is_open else []
