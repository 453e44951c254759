"""The shortest route between two points for one unit, or what stands in its way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mapkit.analysis.clearing import Clearing, minerals_in
from mapkit.analysis.distances import chokes_crossed
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.errors import MapError, Notice
from mapkit.game import Neutral, Pixel, UnitType
from mapkit.ground import FreeSpace, Ground, Router


@dataclass(frozen=True, slots=True)
class Route:
    """A route, or the reason why there is none."""

    unit: UnitType  #: Whose box has to fit.
    start_px: Pixel  #: The nearest place to the start asked for where the unit can stand.
    end_px: Pixel  #: The same for the end.
    waypoints_px: tuple[Pixel, ...] = ()  #: The route's corners, from start to end.
    chokes: tuple[int, ...] = ()  #: The ids of the chokes crossed, in order.
    #: If the way is blocked, the fewest neutrals whose removal opens it, every one of a stack listed.
    blocked_by: tuple[Neutral, ...] = ()
    reason: Notice | None = None  #: Without a route: `blocked`, `unreachable` or `no_room`.

    @property
    def found(self) -> bool:
        """Whether there is a route."""
        return self.reason is None

    @property
    def length_px(self) -> int | None:
        """The route's length; None without one."""
        return walked_px(self.waypoints_px) if self.found else None

    @property
    def minerals_to_mine(self) -> int:
        """What `blocked_by` hold."""
        return minerals_in(self.blocked_by)


def walked_px(waypoints: Sequence[Pixel]) -> int:
    return round(sum(math.dist(*leg) for leg in pairwise(waypoints)))


def shortest_way(space: FreeSpace, start: Pixel, end: Pixel) -> list[Pixel] | None:
    """The waypoints between two free pixels, both included."""
    if space.region_at(start) != space.region_at(end):
        return None
    router = Router(space, [start, end])
    way = router.route(0, 1)
    return way and router.straightened(way)


def find_path(
    analysis: MapAnalysis, start: Pixel, end: Pixel, unit: UnitType, *, cleared: bool = False
) -> Route:
    bounds = analysis.terrain.bounds
    for point in (start, end):
        if not bounds.contains(point):
            extent = f"0,0 to {bounds.right},{bounds.bottom}"
            raise MapError(
                "off_map", f"{point.x},{point.y} is outside the map, whose pixels run from {extent}"
            )
    if unit.is_building:
        raise MapError(
            "not_a_unit", f"{unit.name} does not walk; name a unit such as zergling, scv or dragoon"
        )
    if unit.flies:
        return Route(unit, start, end, (start, end))
    ground = analysis.opening_ground.cleared() if cleared else analysis.opening_ground
    space = ground.free_space(unit)
    first, last = space.nearest(start), space.nearest(end)
    if first is None or last is None:
        return Route(unit, start, end, reason=Notice("no_room", f"{unit.name} fits nowhere on this map"))
    if way := shortest_way(space, first, last):
        return Route(unit, first, last, tuple(way), chokes_crossed(way, analysis.chokes))
    if blockers := () if cleared else _fewest_blockers(ground, space, first, last):
        message = f"neutrals are in the way; removing {len(blockers)} opens a route"
        return Route(unit, first, last, blocked_by=blockers, reason=Notice("blocked", message))
    message = f"{unit.name} cannot walk there, whatever is mined out or destroyed"
    return Route(unit, first, last, reason=Notice("unreachable", message))


def _fewest_blockers(ground: Ground, space: FreeSpace, start: Pixel, end: Pixel) -> tuple[Neutral, ...]:
    cleared = ground.cleared().free_space(space.unit)
    if cleared.region_at(start) != cleared.region_at(end):
        return ()
    return Clearing(space, cleared, ground.neutrals).fewest(np.array([start]), np.array([end])) or ()
