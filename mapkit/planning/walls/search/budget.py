"""Bounds on the search's work, counted in steps rather than time so that results repeat."""

import math

from mapkit.planning.walls.location import WallLocation
from mapkit.planning.walls.request import Request

#: For one wall, and for one tier at one place. A step takes about 20 microseconds.
STEPS_PER_WALL, STEPS_PER_TIER = 48_000, 18_000
#: A caller who names the buildings is promised the smallest wall, and gets so many times the work.
OWN_POOL_FACTOR = 4
# With more starts than this each gets less, so that the work on a whole map is bounded too.
_STARTS_AT_FULL_WORK = 4
# A step takes longer on a larger map, since some floods cover all of it.
_SIDE_AT_FULL_WORK_TILES = 128
# Chokes that are wider than this share of `span_px` are not searched: walls seldom run corner to corner.
_HOPELESS_SPAN = 0.85
# Several exits that are together wider than this share get less work, as the main one can be walled instead.
_LIKELY_SPAN = 0.5


class OutOfWorkError(Exception):
    """Stops the making of a table part way, since one table can cost more than a whole search may."""


class Budget:
    """Tables are made only while more than `floor` steps are `left`. One tier may take `per_tier`."""

    def __init__(self, steps: int, per_tier: int) -> None:
        self.left, self.per_tier, self.floor = steps, per_tier, 0

    def spend(self, steps: int) -> None:
        self.left -= steps

    def spend_or_stop(self, steps: int) -> None:
        """Pay for work that is about to be done, or raise `OutOfWorkError` if it costs too much."""
        if self.left - steps < self.floor:
            raise OutOfWorkError
        self.left -= steps


def span_px(request: Request) -> int:
    """How far the largest pool and all the plugs would reach if they stood corner to corner."""
    kinds = [*request.pools[-1], *(kept.type for kept in request.keep), *[request.plug] * request.max_plugs]
    unit = request.against
    return round(sum(math.hypot(kind.width + unit.width, kind.height + unit.height) for kind in kinds))


def budget_for(request: Request, location: WallLocation, share: float = 1) -> Budget:
    """`share` of the usual work on a wall at this location."""
    share *= min(_STARTS_AT_FULL_WORK / len(location.analysis.start_tiles), 1)
    share *= min(math.sqrt(_SIDE_AT_FULL_WORK_TILES / max(location.analysis.terrain.size_tiles)), 1)
    if request.own_pool:
        return Budget(int(STEPS_PER_WALL * OWN_POOL_FACTOR * share), STEPS_PER_TIER * OWN_POOL_FACTOR)
    width = location.width_px / span_px(request)
    if width >= _HOPELESS_SPAN:
        share = 0
    elif len(location.chokes) > 1:
        share *= min((_HOPELESS_SPAN - width) / (_HOPELESS_SPAN - _LIKELY_SPAN), 1)
    return Budget(int(STEPS_PER_WALL * share), STEPS_PER_TIER)
