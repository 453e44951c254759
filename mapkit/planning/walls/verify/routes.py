"""Routes through a wall: the owner's way out, and an enemy's way in."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from mapkit.analysis import Base, chokes_crossed
from mapkit.game import SCV, TILE_PX, Box, Pixel, UnitType
from mapkit.ground import Floats, FreeSpace, Ground, Ints, Mask, Router, overlapping
from mapkit.planning.walls.location import WallLocation
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.reachability import Reachability, cells_along
from mapkit.planning.walls.verify.window import Flood, Window, runs_beside

#: In play, large units missed an opening nearer than this to their usual route in under 1% of walls, one up
#: to twice as far in 3%, and one further still in half of them.
OFF_ROUTE_PX = 150
# The waypoints before and after an opening are looked for on these circles round it. The first is clear of
# the wall's buildings, yet near enough for the game to search the way there pixel by pixel.
_WAYPOINT_RADII_PX = (96, 128, 64, 48, 160)
_DIRECTIONS = 24
# A waypoint should have this much room round it, so that a unit that stops a little off still sees the next.
_ROOM_PX = 12

Route = tuple[Pixel, ...]


def usual_routes(location: WallLocation, base: Base) -> list[Route]:
    """A worker's routes from `base` to the other starts without the wall, shortest first."""
    distances = location.analysis.distances
    rivals = sorted(location.rivals, key=lambda rival: distances.between(base.id, rival.id) or 0)
    routes = filter(None, (distances.waypoints_px(base.id, rival.id) for rival in rivals))
    return [route for route in routes if not chokes_crossed(route, location.open_chokes)]


def distance_to_route(points: Ints, route: Sequence[Pixel]) -> Floats:
    starts = np.array(route, dtype=np.float64)
    legs = np.diff(starts, axis=0, append=starts[-1:])
    offsets = points[:, None] - starts
    along = np.clip((offsets * legs).sum(axis=2) / np.maximum((legs * legs).sum(axis=1), 1), 0, 1)
    return np.asarray(np.linalg.norm(offsets - along[..., None] * legs, axis=2).min(axis=1))


def ways_out(
    reachability: Reachability,
    shut: Flood,
    opened: Flood,
    is_behind: Callable[[Pixel], bool],
    doors: Sequence[Pixel],
) -> list[tuple[Pixel, Route]]:
    """Each of `doors` that the floods' unit can leave by, with waypoints from inside to outside.

    The waypoints are straight ahead of the door on both sides, with room round them, and each in sight of the
    next. Only if no door allows that does a way have bends.
    """
    space = opened.space
    angles = np.arange(_DIRECTIONS) * 2 * math.pi / _DIRECTIONS
    headings = np.tile(np.column_stack([np.cos(angles), np.sin(angles)]), (len(_WAYPOINT_RADII_PX), 1))
    circle = np.repeat(np.arange(len(_WAYPOINT_RADII_PX)), _DIRECTIONS)
    around = np.rint(headings * np.array(_WAYPOINT_RADII_PX)[circle, None]).astype(np.intp)
    corners = np.array([(x, y) for x in (-1, 1) for y in (-1, 1)]) * _ROOM_PX
    straight, bent = [], []
    for door in doors:
        if (middle := space.nearest(door)) is None:
            continue
        points = around + middle
        is_inner, is_outer = _sides(reachability, shut, is_behind, points)
        cramped = (~_free(space, points[:, None] + corners)).sum(axis=1)
        lines = np.rint(middle + around[:, None] * np.linspace(0, 1, max(_WAYPOINT_RADII_PX))[:, None])
        in_sight = _free(space, lines.astype(np.intp)).all(axis=1)
        before, after = np.flatnonzero(is_inner & in_sight), np.flatnonzero(is_outer & in_sight)
        if len(before) and len(after):
            cost = cramped + circle / 2
            bend = headings[before] @ headings[after].T
            off_center = [-(headings[side] @ headings[side].mean(axis=0)) for side in (before, after)]
            total = (cost[before] + 4 * off_center[0])[:, None] + cost[after] + 4 * off_center[1] + 2 * bend
            first, last = np.unravel_index(total.argmin(), total.shape)
            ends = [Pixel(*points[index].tolist()) for index in (before[first], after[last])]
            straight.append((middle, (ends[0], middle, ends[1])))
        elif is_inner.any() and is_outer.any():
            ends = [
                Pixel(*points[np.where(side, cramped, 9).argmin()].tolist()) for side in (is_inner, is_outer)
            ]
            bent.append(ends)
    routes = () if straight else filter(None, (_shortest(space, *ends) for ends in bent))
    return straight or [(doors[distance_to_route(np.array(doors), way).argmin()], way) for way in routes][:1]


def _sides(
    reachability: Reachability, shut: Flood, is_behind: Callable[[Pixel], bool], points: Ints
) -> tuple[Mask, Mask]:
    """Which points lead home and which to an enemy, for a unit that finds the wall shut."""
    regions = shut.regions_at(*_clipped(shut.space, points)) * _free(shut.space, points)
    inner, outer = np.zeros((2, len(points)), dtype=bool)
    for region in set(regions.tolist()) - {0}:
        here = np.flatnonzero(regions == region)
        spot = (Box.at(Pixel(*points[here[0]].tolist())),)
        inner[here], outer[here] = (
            shut.joins(spot, ends) for ends in (reachability.depots, reachability.rivals)
        )
    # A unit that is smaller than the one that the wall stops may get to both from anywhere.
    for index in np.flatnonzero(inner & outer):
        (outer if is_behind(Pixel(*points[index].tolist())) else inner)[index] = False
    return inner, outer


def _clipped(space: FreeSpace, points: Ints) -> tuple[Ints, Ints]:
    """The x and y of the pixels of the window that are nearest to `points`."""
    left, top, right, bottom = space.window
    return points[..., 0].clip(left, right), points[..., 1].clip(top, bottom)


def _free(space: FreeSpace, points: Ints) -> Mask:
    x, y = _clipped(space, points)
    return np.asarray(space.free_at(x, y) & (x == points[..., 0]) & (y == points[..., 1]))


def _shortest(space: FreeSpace, start: Pixel, end: Pixel) -> Route | None:
    if space.region_at(start) != space.region_at(end):
        return None
    router = Router(space, [start, end])
    route = router.route(0, 1)
    return None if route is None else tuple(router.straightened(route))


def way_in(
    reachability: Reachability, window: Window, ground: Ground, unit: UnitType, openings: Sequence[Slot]
) -> Route:
    """A route from another start to a held base, by the first of `openings` if it can. Empty if none."""
    obstacles = reachability.obstacles(ground)
    choices = [np.concatenate([obstacles, cells_along(slot.ends for slot in openings[1:])]), obstacles]
    for boxes in choices[len(openings) < 2 :]:
        near = FreeSpace(ground.terrain.walkable, boxes, unit, window.box)
        if route := next(_detours(reachability.location, ground, near), None):
            return route
        whole = FreeSpace(ground.terrain.walkable, boxes, unit, ground.terrain.bounds)
        if route := _across_the_map(reachability, ground, whole):
            return route
    return ()


def _detours(location: WallLocation, ground: Ground, space: FreeSpace) -> Iterator[Route]:
    """The workers' usual routes with the part within `space` found anew, to save searching the whole map."""
    unit = space.unit
    shift = np.array([unit.left - SCV.left, unit.up - SCV.up])
    for base in location.held if unit.fits_within(SCV) else ():
        for usual in usual_routes(location, base):
            corners = np.array(usual[::-1]) + shift
            walked = np.concatenate([[0], np.cumsum([math.dist(*leg) for leg in pairwise(usual[::-1])])])
            marks = np.union1d(walked, np.arange(0, walked[-1], TILE_PX // 4))
            steps = np.rint([np.interp(marks, walked, axis) for axis in corners.T]).astype(np.intp).T
            within = np.flatnonzero(_free(space, steps))
            if not len(within):
                continue
            first, last = within[0], within[-1]
            elsewhere = np.tile(np.concatenate([steps[:first], steps[last + 1 :]]), 2)
            things = (*ground.buildings, *ground.units)
            if any(overlapping(elsewhere, unit.centers_hitting(thing.box)).any() for thing in things):
                continue
            if middle := _shortest(space, Pixel(*steps[first].tolist()), Pixel(*steps[last].tolist())):
                before, after = corners[walked < marks[first]], corners[walked > marks[last]]
                yield (*map(Pixel._make, before.tolist()), *middle, *map(Pixel._make, after.tolist()))


def _across_the_map(reachability: Reachability, ground: Ground, space: FreeSpace) -> Route:
    starts = [(rival, runs_beside(space, [rival], space.unit)) for rival in reachability.rivals]
    for target in reachability.targets(ground):
        ends = runs_beside(space, [target], space.unit)
        for rival, runs in sorted(starts, key=lambda start: start[0].distance(target)):
            for region in np.intersect1d(space.regions[runs], space.regions[ends]):
                start = space.nearest(rival.center, runs[space.regions[runs] == region])
                end = space.nearest(target.center, ends[space.regions[ends] == region])
                if start and end and (route := _shortest(space, start, end)):
                    return route
    return ()
