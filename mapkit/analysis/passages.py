"""Which units get through each choke, now and once its neutrals are cleared."""

from dataclasses import dataclass

from mapkit.analysis.clearing import minerals_in
from mapkit.analysis.crossing import THROUGH_PX, Surroundings, at_choke
from mapkit.analysis.model import Choke
from mapkit.analysis.survey import Survey
from mapkit.game.geometry import WALK_PX, Box, Pixel
from mapkit.game.objects import Neutral
from mapkit.game.units import ULTRALISK, UnitType
from mapkit.ground.ground import Ground

# Nothing needs checking where a square that reaches this far from a point of the cut is empty.
_ROOMY_PX = 40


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
    surroundings = Surroundings(survey.ground)
    return tuple(_passage(survey, surroundings, choke) for choke in survey.chokes)


def _passage(survey: Survey, surroundings: Surroundings, choke: Choke) -> Passage:
    if not choke.blocked_by and _is_roomy(survey.ground, choke):
        return Passage(choke.id, ULTRALISK, ULTRALISK, (), 0)
    crossing = at_choke(survey, choke)
    ground = surroundings.of(crossing.window)
    now = crossing.largest(ground)
    later = now if now == ULTRALISK or not ground.neutrals else crossing.largest(ground.cleared())
    to_clear = () if later is None or later == now else crossing.to_clear(ground, later) or ()
    return Passage(choke.id, now, later, to_clear, minerals_in(to_clear))


def _is_roomy(ground: Ground, choke: Choke) -> bool:
    (x0, y0), (x1, y1) = choke.ends_px
    boxes, terrain = ground.obstacles, ground.terrain
    for quarter in (2, 1, 3):
        spot = Pixel(x0 + (x1 - x0) * quarter // 4, y0 + (y1 - y0) * quarter // 4)
        square = Box.at(spot).grown(_ROOMY_PX)
        if square.clipped(terrain.bounds) == square and terrain.walkable[square.cells(WALK_PX)].all():
            near = square.grown(THROUGH_PX)
            return not ((boxes[:, :2] <= near[2:]) & (boxes[:, 2:] >= near[:2])).all(axis=1).any()
    return False
