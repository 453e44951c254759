"""The bound on the search's work, counted in steps rather than time so that results repeat."""

import math

from mapkit.planning.walls.request import WallRequest
from mapkit.planning.walls.target import Target

#: A step takes about 20 microseconds. Each zone gets about a quarter of these, and most walls have four.
STEPS_PER_WALL = 75_000
#: A caller who names the buildings is promised the smallest wall, and gets so many times the work.
OWN_POOL_FACTOR = 4
# With more starts than this each gets less, so that the work on a whole map is bounded too.
_STARTS_AT_FULL_WORK = 4
# A step takes longer on a larger map, since some floods cover all of it.
_SIDE_AT_FULL_WORK_TILES = 128
# Walls seldom run corner to corner, so they cover at most this share of that length.
_USABLE_SPAN = 0.85


class OutOfWorkError(Exception):
    """Stops the making of a table part way, since one table can cost more than a whole search may."""


class Budget:
    """How many `steps` the search for one wall may take, and how many are `left` for the zone in hand."""

    def __init__(self, steps: int) -> None:
        self.steps = self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps

    def spend_or_stop(self, steps: int) -> None:
        """Pay for work that is about to be done, or raise `OutOfWorkError` if it costs too much."""
        if steps > self.left:
            raise OutOfWorkError
        self.left -= steps


def budget_for(request: WallRequest, target: Target, share: float = 1) -> Budget:
    """`share` of the usual work on a wall on this map."""
    share *= min(_STARTS_AT_FULL_WORK / len(target.analysis.start_tiles), 1)
    share *= min(math.sqrt(_SIDE_AT_FULL_WORK_TILES / max(target.analysis.terrain.size_tiles)), 1)
    return Budget(int(STEPS_PER_WALL * share * (OWN_POOL_FACTOR if request.own_pool else 1)))


def span_px(request: WallRequest) -> float:
    """The most width that the largest pool and all the plugs can be expected to close."""
    kinds = [*request.pools[-1], *(kept.type for kept in request.keep), *[request.plug] * request.max_plugs]
    unit = request.attacker
    return _USABLE_SPAN * sum(
        math.hypot(kind.width + unit.width, kind.height + unit.height) for kind in kinds
    )
