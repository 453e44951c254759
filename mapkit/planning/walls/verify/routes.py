"""Routes through a wall: the owner's way out, and an enemy's way in."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mapkit.analysis import chokes_crossed
from mapkit.game import Box, Pixel, UnitType
from mapkit.ground import (
    Floats,
    Flood,
    FreeSpace,
    Ground,
    Ints,
    Mask,
    Router,
    barriers,
    centers_at,
    from_lines,
)
from mapkit.planning.walls.target import Target
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.reachability import Reachability

#: In play, large units missed a way out that was under 300 px from their usual route at a few walls in a
#: hundred, and one further off at half of them.
OFF_ROUTE_PX = 300
# The waypoints before and after an opening are looked for on these circles round it. The first is clear of
# the wall's buildings, yet near enough for the game to search the way there pixel by pixel.
_RADII_PX = (96, 128, 64, 48, 160)
_CIRCLE, _ANGLE = np.divmod(np.arange(24 * len(_RADII_PX)), 24)
_HEADINGS = np.column_stack([np.cos(_ANGLE * math.tau / 24), np.sin(_ANGLE * math.tau / 24)])
_AROUND = np.rint(_HEADINGS * np.array(_RADII_PX)[_CIRCLE, None]).astype(np.intp)
_SIGHT_LINES = np.rint(_AROUND[:, None] * np.linspace(0, 1, max(_RADII_PX))[:, None]).astype(np.intp)
# A waypoint should have room at these offsets, so that a unit that stops a little off still sees the next.
_ROOM = np.array([(x, y) for x in (-12, 12) for y in (-12, 12)])
# The game stops a unit as soon as it touches a building that its waypoint touches too. A way with bends
# therefore keeps the first of these distances from everything that it can.
_CLEARANCES_PX = (8, 2)
# The longest walk between two waypoints that lead on from a wall.
_LEG_PX = 300

Route = tuple[Pixel, ...]


class WayOut(NamedTuple):
    """The middle of a gate or an opening, and waypoints through it from inside to outside."""

    door: Pixel
    waypoints: Route
    is_straight: bool


def distance_to_route(points: Sequence[Pixel], route: Sequence[Pixel]) -> Floats:
    return np.asarray(from_lines([*pairwise((*route, route[-1]))], *np.array(points).T).min(axis=0))


def ways_out(
    reachability: Reachability,
    shut: Flood,
    opened: Flood,
    is_behind: Callable[[Pixel], bool],
    doors: Sequence[Pixel],
) -> list[WayOut]:
    """Each of `doors` that a unit can leave by. `shut` and `opened` are for that unit, before and after.

    The waypoints before and after a door are straight ahead of it, have room round them and are in sight of
    it. Only if no door allows that is there one way with bends.
    """
    space, straight, bent = opened.space, [], []
    for door in filter(None, map(space.nearest, doors)):
        points = _AROUND + door
        # A wall may also part its own side in two, and then only the part with the door counts.
        by_the_door = _regions(space, points) == space.region_at(door)
        inner, outer = (side & by_the_door for side in _sides(reachability, shut, is_behind, points))
        cramped = (_regions(space, points[:, None] + _ROOM) < 0).sum(axis=1)
        in_sight = inner | outer
        in_sight[in_sight] = (_regions(space, door + _SIGHT_LINES[in_sight]) >= 0).all(axis=1)
        if pair := _best_pair(np.flatnonzero(inner & in_sight), np.flatnonzero(outer & in_sight), cramped):
            before, after = (Pixel(*points[index].tolist()) for index in pair)
            straight.append(WayOut(door, (before, door, after), True))
        elif inner.any() and outer.any():
            ends = [Pixel(*points[side][cramped[side].argmin()].tolist()) for side in (inner, outer)]
            bent.append((door, ends))
    if straight:
        return straight
    ways = [WayOut(door, route, False) for door, ends in bent if (route := _clear_route(opened, *ends))]
    # A door that is too narrow also gets a route, round by another door.
    return sorted(ways, key=lambda way: float(distance_to_route([way.door], way.waypoints)[0]))[:1]


def _clear_route(flood: Flood, start: Pixel, end: Pixel) -> Route | None:
    """A short walk within the window whose corners touch nothing, or else the shortest walk."""
    window = flood.window
    for clearance_px in _CLEARANCES_PX:
        space = FreeSpace(window.terrain, flood.obstacles, flood.unit.shrunk(-clearance_px), window.box)
        if space.fits(start) and (route := _shortest(space, start, end)):
            return route
    return _shortest(flood.space, start, end)


def onward(target: Target, space: FreeSpace, way: WayOut) -> Route:
    """More waypoints for a way out by another exit than the usual one. `space` has the wall shut.

    The game plans as if there were no buildings, so from just outside it would send the unit back through the
    base to the usual exit. These lead on until the way round the outside is the shorter one.
    """
    start, routes = way.waypoints[-1], target.usual_routes
    ends = [space.nearest(route[-1]) or start for route in routes]
    router = Router(space, [start, *ends])
    furthest_px, chosen = 0.0, [start]
    for index, usual in enumerate(routes, 1):
        if (route := router.route(0, index)) is None:
            continue
        crossed = (target.analysis.chokes[choke].px for choke in chokes_crossed(usual, target.lines))
        usual_exit = next(crossed, usual[0])
        joined = min(range(len(usual)), key=lambda at: math.dist(usual[at], usual_exit))
        through_base_px = _walked([start, usual_exit, *usual[joined + 1 :]])[-1]
        # Each step along the route shortens the way round, and lengthens the way back by as much.
        if (needed_px := (_walked(route)[-1] - through_base_px) / 2) > furthest_px:
            furthest_px, chosen = needed_px, router.straightened(route)
    walked = _walked(chosen)
    last_px = min(furthest_px + _LEG_PX, walked[-1])
    marks = np.union1d(walked[walked < last_px], np.linspace(0, last_px, math.ceil(last_px / _LEG_PX) + 1))
    points = (space.nearest(Pixel(*point)) for point in _points_at(chosen, marks[1:]).tolist())
    return tuple(dict.fromkeys(filter(None, points)))


def _walked(route: Sequence[Pixel]) -> Floats:
    """The length of a route up to each of its points."""
    return np.cumsum([0.0, *(math.dist(*leg) for leg in pairwise(route))])


def _points_at(route: Sequence[Pixel], lengths_px: Floats) -> Ints:
    walked = _walked(route)
    return np.rint([np.interp(lengths_px, walked, axis) for axis in np.array(route).T]).astype(np.intp).T


def _best_pair(before: Ints, after: Ints, cramped: Ints) -> tuple[int, int] | None:
    """Of the points that a door sees on each side, two that are roomy, central in its view and opposite."""
    if not (len(before) and len(after)):
        return None
    costs = [
        cramped[side] + _CIRCLE[side] / 2 - 4 * _HEADINGS[side] @ _HEADINGS[side].mean(axis=0)
        for side in (before, after)
    ]
    total = costs[0][:, None] + costs[1] + 2 * _HEADINGS[before] @ _HEADINGS[after].T
    first, last = np.unravel_index(total.argmin(), total.shape)
    return int(before[first]), int(after[last])


def _sides(
    reachability: Reachability, shut: Flood, is_behind: Callable[[Pixel], bool], points: Ints
) -> tuple[Mask, Mask]:
    """Which points lead home and which to an enemy, for a unit that finds the wall shut."""
    regions = _regions(shut.space, points)
    inner, outer = np.zeros((2, len(points)), dtype=bool)
    for region in set(regions.tolist()) - {-1}:
        here = np.flatnonzero(regions == region)
        spot = (Box.at(Pixel(*points[here[0]].tolist())),)
        inner[here], outer[here] = (
            shut.joins(spot, ends) for ends in (reachability.at_home, reachability.attackers)
        )
    # A unit that is smaller than the one that the wall stops may get to both from anywhere.
    for index in np.flatnonzero(inner & outer):
        (outer if is_behind(Pixel(*points[index].tolist())) else inner)[index] = False
    return inner, outer


def _regions(space: FreeSpace, points: Ints) -> Ints:
    return space.regions_at(points[..., 0], points[..., 1])


def _shortest(space: FreeSpace, *stops: Pixel) -> Route | None:
    """The shortest walk through `stops` in their order."""
    if len({space.region_at(stop) for stop in stops}) > 1:
        return None
    router, route = Router(space, stops), list(stops[:1])
    for index in range(len(stops) - 1):
        if (leg := router.route(index, index + 1)) is None:
            return None
        route += router.straightened(leg)[1:]
    return tuple(route)


def way_in(reachability: Reachability, ground: Ground, unit: UnitType, openings: Sequence[Slot]) -> Route:
    """A route from another start to a protected base, by the first of `openings` if it can. Empty if none."""
    obstacles = reachability.obstacles(ground)
    choices: list[tuple[Ints, Pixel | None]] = [(obstacles, None)]
    if openings:
        others_shut = np.concatenate([obstacles, barriers(slot.ends for slot in openings[1:])])
        choices.insert(0, (others_shut, openings[0].px))
    for boxes, door in choices:
        whole = FreeSpace(ground.terrain, boxes, unit, ground.terrain.bounds)
        via = [px for px in [door and whole.nearest(door)] if px]
        if route := _across_the_map(reachability, ground, whole, via):
            return route
    return ()


def _across_the_map(reachability: Reachability, ground: Ground, space: FreeSpace, via: list[Pixel]) -> Route:
    starts = [(rival, space.runs_in(centers_at(rival, space.unit))) for rival in reachability.attackers]
    for goal in reachability.goals(ground):
        ends = space.runs_in(centers_at(goal, space.unit))
        for rival, runs in sorted(starts, key=lambda start: start[0].distance(goal)):
            for region in np.intersect1d(space.regions[runs], space.regions[ends]):
                start = space.nearest(rival.center, runs[space.regions[runs] == region])
                end = space.nearest(goal.center, ends[space.regions[ends] == region])
                if start and end and (route := _shortest(space, start, *via, end)):
                    return route
    return ()
