"""Which units get through each choke, now and once its neutrals are cleared."""

from dataclasses import dataclass

import numpy as np

from mapkit.analysis.clearing import Clearing, minerals_in
from mapkit.analysis.model import Choke
from mapkit.analysis.survey import Survey
from mapkit.game.geometry import TILE_PX, WALK_PX, Box, Pixel
from mapkit.game.objects import Neutral
from mapkit.game.units import ULTRALISK, ZERGLING, UnitType, unit_type
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Ints, line_cells
from mapkit.ground.ground import Ground

# A unit has passed a choke once it is this far beyond the choke and its blockers.
THROUGH_PX = 4 * TILE_PX
# Nothing needs checking where a square that reaches this far from a point of the cut is empty.
_ROOMY_PX = 40
_SIZE_NAMES = (
    "ultralisk dragoon defiler dark_templar high_templar scv firebat hydralisk zealot marine ghost zergling"
)
#: One unit for each size of box that players train, the largest area first.
SIZES = tuple(map(unit_type, _SIZE_NAMES.split()))
_SLIMMEST = (ZERGLING, unit_type("ghost"))


@dataclass(frozen=True, slots=True)
class Passage:
    """What gets through a choke; None if nothing does. Of units with equal boxes, one stands for all.

    `to_clear` are the fewest neutrals whose removal lets `largest_unit_cleared` through, every one of a
    stack listed, and `minerals_to_mine` is what they hold.
    """

    choke: int
    largest_unit: UnitType | None
    largest_unit_cleared: UnitType | None
    to_clear: tuple[Neutral, ...]
    minerals_to_mine: int


def find_passages(survey: Survey) -> tuple[Passage, ...]:
    cleared = survey.ground.cleared()
    return tuple(_passage(survey, cleared, choke) for choke in survey.chokes)


def _passage(survey: Survey, cleared: Ground, choke: Choke) -> Passage:
    if not choke.blocked_by and _is_roomy(survey.ground, choke):
        return Passage(choke.id, ULTRALISK, ULTRALISK, (), 0)
    crossing = Crossing(survey, choke)
    now = crossing.largest(survey.ground)
    later = now if now == ULTRALISK else crossing.largest(cleared)
    to_clear = () if later is None or later == now else crossing.to_clear(later) or ()
    return Passage(choke.id, now, later, to_clear, minerals_in(to_clear))


def _is_roomy(ground: Ground, choke: Choke) -> bool:
    (x0, y0), (x1, y1) = choke.ends_px
    for quarter in (2, 1, 3):
        square = Box.at(Pixel(x0 + (x1 - x0) * quarter // 4, y0 + (y1 - y0) * quarter // 4)).grown(_ROOMY_PX)
        if (
            square.clipped(ground.terrain.bounds) == square
            and ground.terrain.walkable[square.cells(WALK_PX)].all()
        ):
            near = square.grown(THROUGH_PX)
            return (
                not ((ground.obstacles[:, :2] <= near[2:]) & (ground.obstacles[:, 2:] >= near[:2]))
                .all(1)
                .any()
            )
    return False


class Crossing:
    """The ground round one choke, with the other chokes shut so that no unit goes round by them."""

    def __init__(self, survey: Survey, choke: Choke) -> None:
        self._ground = survey.ground
        around = Box.around([*map(Box.at, choke.ends_px), *(neutral.box for neutral in choke.blocked_by)])
        self.window = around.grown(THROUGH_PX).clipped(survey.terrain.bounds)
        #: Rows of x, y: where a unit counts as being in either of the choke's areas.
        self.sides = [self._side(survey, area) for area in choke.areas]
        others = {other for area in choke.areas for other in survey.partition.areas[area].chokes} - {choke.id}
        lines = [np.column_stack(line_cells(*survey.chokes[other].ends_px)[::-1]) for other in sorted(others)]
        self._shut = self._within(np.concatenate([np.empty((0, 2), dtype=np.int64), *lines]))

    def _within(self, points: Ints) -> Ints:
        return points[((points >= self.window[:2]) & (points <= self.window[2:])).all(axis=1)]

    def _side(self, survey: Survey, area: int) -> Ints:
        """The window's border within the area, and the area's middle in case it ends before the border."""
        left, top, right, bottom = self.window
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        points = [np.column_stack(line_cells(corners[i - 1], corners[i])[::-1]) for i in range(4)]
        middle = np.mgrid[-2:3, -2:3].reshape(2, -1).T * WALK_PX + survey.partition.areas[area].px
        found = self._within(np.concatenate([*points, middle]))
        return np.asarray(
            found[survey.partition.area_by_cell[found[:, 1] // WALK_PX, found[:, 0] // WALK_PX] == area]
        )

    def space(self, ground: Ground, unit: UnitType) -> FreeSpace:
        space = ground.free_space(unit, self.window)
        space.free[space.cells_of(self._shut[:, 0], self._shut[:, 1])] = False
        return space

    def passes(self, ground: Ground, unit: UnitType) -> bool:
        space = self.space(ground, unit)
        one, other = (set(space.regions_at(side[:, 0], side[:, 1]).tolist()) for side in self.sides)
        return bool((one & other) - {-1})

    def largest(self, ground: Ground) -> UnitType | None:
        if self.passes(ground, ULTRALISK):
            return ULTRALISK
        if not any(self.passes(ground, unit) for unit in _SLIMMEST):
            return None
        return next(unit for unit in SIZES[1:] if self.passes(ground, unit))

    def to_clear(self, unit: UnitType) -> tuple[Neutral, ...] | None:
        """The fewest neutrals whose removal lets `unit` through, or None if none would."""
        near = self.window.grown(THROUGH_PX + TILE_PX)
        ground = Ground(self._ground.terrain, tuple(n for n in self._ground.neutrals if near.contains(n.px)))
        clearing = Clearing(self.space(ground, unit), self.space(ground.cleared(), unit), ground.neutrals)
        return clearing.fewest(*self.sides)
