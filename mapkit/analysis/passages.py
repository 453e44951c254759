"""Which units get through each choke, now and once its neutrals are cleared."""

from dataclasses import dataclass

from mapkit.analysis.clearing import minerals_in
from mapkit.analysis.crossing import THROUGH_PX, at_choke
from mapkit.analysis.model import Choke
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import ULTRALISK, WALK_PX, Box, Neutral, Pixel, UnitType
from mapkit.ground import Ground, overlapping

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


def find_passages(analysis: MapAnalysis) -> tuple[Passage, ...]:
    return tuple(_passage(analysis, choke) for choke in analysis.chokes)


def _passage(analysis: MapAnalysis, choke: Choke) -> Passage:
    if not choke.blocked_by and _is_roomy(analysis.ground, choke):
        return Passage(choke.id, ULTRALISK, ULTRALISK, (), 0)
    crossing = at_choke(analysis, choke)
    ground = analysis.ground.near(crossing.window)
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
            return not overlapping(boxes, square.grown(THROUGH_PX)).any()
    return False
