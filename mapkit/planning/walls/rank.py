"""Every preference between walls, in the order in which they decide.

1. `places`: where to look. A wall at an earlier place beats any wall at a later one.
2. `tier`: what must never be traded away at one place, such as a plug in the tight style.
3. The costs of `Ranking`, which are added up, and of which the lowest total wins. The unit is one building
   standing one tile further from the choke. The weights follow what players build: see docs/walls.md.

To add a preference, give it a named weight here and a term in the method that has the facts it needs.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from mapkit.analysis import Choke
from mapkit.game import TILE_PX, TRAINS, WALK_PX, Box, Building, Pixel, Unit, UnitType, tech_depth, types
from mapkit.ground import Floats, Ground, Ints, Mask, addon_room, spawn_px
from mapkit.planning.placement import distances
from mapkit.planning.walls.location import WallLocation
from mapkit.planning.walls.request import Request
from mapkit.planning.walls.verify import WallEvaluation

#: How far from the choke a building's centre may be, in tiles. The last is for chokes with no building
#: ground near them, such as long bridges.
AT_THE_CHOKE, NEAR_THE_CHOKE, FAR_FROM_THE_CHOKE = 7, 14, 22
#: A ramp's choke lies at its narrowest, which can be some way from the building ground at its top.
AT_A_RAMP = 8

# What the wall is made of.
PER_BUILDING, PER_MINERAL, PER_GAS, PER_TECH_STEP = 3, 0.03, 0.06, 3
PER_PLUG, PER_GAP = 16, 1
#: By pool: the opening's buildings, one more of the same, and then buildings that come minutes later.
LATER_POOL = (0, 1, 31, 83)
#: Losing the pylon stops the cannons, while the others are built to take the hits.
IN_THE_WALL = dict(zip(types("pylon forge gateway hatchery den"), (1, -10, -10, -12, -12), strict=True))

# Where each building stands.
BEYOND_THE_CHOKE = 0.5  # More for each tile outside, which is more ground to defend.
LOW_GROUND = 8
CROWDS_THE_EXPANSION, EXPANSION_ROOM_PX = 5, 2 * TILE_PX

# The shape of the whole.
PER_TILE_OF_DEPTH = 1
OFF_CENTRE, CENTRED_PX = 6, 2 * TILE_PX
SPLIT_BETWEEN_EXITS = 12
#: Once for the whole wall, so that even a short one below a ramp loses to one with a factory above it.
BELOW_THE_RAMP = 35

# What goes wrong in play.
OPENS_WITH_GAS = 80
BUILDER_CUT_OFF = 30
#: Marines are worth a third depot, but not a factory. Players do not mind where their zealots appear.
SPAWNS_OUTSIDE = dict(zip(types("barracks factory gateway hatchery"), (28, 4, 0, 1), strict=True))
#: In the opening style, where plugs are weighed too, no unit's side is worth a plug.
MOST_FOR_SPAWNS_IN_OPENING = PER_PLUG - 1
ANY_SPAWN_OUTSIDE = 1
_DOUBTFUL_SPAWN_SHARE = 0.15
(_FACTORY,) = types("factory")
POCKET = 100
#: The game's pathfinder may miss a way out that is far off its usual route, or that has no pixel to spare.
OFF_ROUTE, TIGHT_FIT = 20, 8
BY_A_SIDE_EXIT_PX = 600
LARVAE_IN_THE_WAY = 30
NO_ADDON_ROOM = 3
FEW_DEFENSES, NO_DEFENSE = 8, 16
PER_PIXEL_OF_SLACK, ENOUGH_SLACK_PX = 1, 4

# Behind the wall. A pylon stands out of melee reach and leaves room for a cannon before it.
SUPPORT_DEPTH_PX = 80
SUPPORT_PER_TILE_FROM_MIDDLE = 0.25
#: Beside a plug, a building narrows the army's way out.
SUPPORT_IN_THE_DOORWAY, DEFENSE_IN_THE_DOORWAY, DOORWAY_PX = 1, 2, 2 * TILE_PX
SUPPORT_CROWDS_THE_EXPANSION, DEFENSE_CROWDS_THE_EXPANSION = 1.25, 0.625
#: Within a tile of the wall, melee units can hit a cannon through a gap.
CANNON_EXPOSED = 2
#: For what belongs to a front wall, the main is the wrong place however near it is as the crow flies.
UP_IN_THE_MAIN = 10
#: From the middle of the wall, as players place their first one.
DEFENSE_DEPTH_TILES = dict(zip(types("cannon bunker sunken"), (3.8, 2.5, 3), strict=True))
#: Attackers gather at the way in far more than at the rest of the wall.
COVERS_PLUG, COVERS_GATE, COVERS_BUILDING = 4.0, 3.0, 1.0
#: Covering something a second time is worth this share of the first.
COVERED_AGAIN = 0.6


class Place(NamedTuple):
    """Buildings within `tiles` of the chokes. `shelters` allows a further base behind the wall.

    `exits` are those that it closes: all, the main one with any that lie right beside it, or that one alone.
    """

    tiles: int
    shelters: bool = False
    exits: Literal["all", "main", "one"] = "all"


class Tier(NamedTuple):
    """At one place, a wall of a lower tier wins whatever its cost. Tiers compare field by field.

    A request fills in only the fields that it never trades away, and leaves the rest to the costs.
    """

    #: Plugs with no building are hardly a wall, so they come last.
    plugs_alone: bool = False
    plugs: int = 0
    #: 0 for the opening's buildings, and more for each later addition to them.
    pool: int = 0
    buildings: float = 0


def tier(request: Request, pool: int, plugs: int, links: int, buildings: int) -> Tier:
    plugs_alone = not links and not request.keep
    if request.own_pool:
        return Tier(plugs=plugs, buildings=math.inf if plugs_alone else buildings)
    return Tier(plugs_alone, plugs=plugs) if request.style == "tight" else Tier(plugs_alone, pool=pool)


#: A place to search, and a test for the tiers that are good enough there. A place can come up again later,
#: with a milder test.
Attempt = tuple[Place, Callable[[Tier], bool]]


def places(request: Request, location: WallLocation) -> Iterator[Attempt]:
    """Where to look for a wall, best first."""
    is_ramp = any(choke.high_area is not None for choke in location.chokes)
    reaches = (AT_A_RAMP if is_ramp else AT_THE_CHOKE, NEAR_THE_CHOKE)
    near = _near_the_chokes(request, reaches)
    far = [(Place(FAR_FROM_THE_CHOKE, shelters), _any_tier) for shelters in (False, True)]
    partial = [
        (place._replace(exits=exits), test) for exits in _fewer_exits(location) for place, test in near
    ]
    if request.at != "front" or request.own_pool:
        attempts = near + far + partial
    elif _is_opening_front(request) and _are_apart(location):
        # Players wall the main exit with their opening, and do not wait minutes to close a far one as well.
        early = [(Place(tiles), test) for test in (_is_best, _is_early) for tiles in reaches]
        main_exit = [(Place(tiles, exits=partial[0][0].exits), _is_best) for tiles in reaches]
        attempts = early + main_exit + near + partial + far
    else:
        attempts = near + partial + far
    limit = FAR_FROM_THE_CHOKE if request.within is None else request.within
    return ((place._replace(tiles=min(place.tiles, limit)), test) for place, test in attempts)


def _near_the_chokes(request: Request, reaches: Sequence[int]) -> list[Attempt]:
    if request.own_pool:
        return [(Place(NEAR_THE_CHOKE), _any_tier)]
    # Needing no plug, or no later building, is worth standing a few tiles further from the choke.
    return [(Place(tiles), test) for test in (_is_best, _has_buildings, _any_tier) for tiles in reaches]


def _is_opening_front(request: Request) -> bool:
    return request.at == "front" and request.style == "opening" and not request.own_pool


def _is_best(tier: Tier) -> bool:
    return tier == Tier()


def _is_early(tier: Tier) -> bool:
    """In the opening style: with at most one more building of the opening's kinds."""
    return tier <= Tier(pool=1)


def _has_buildings(tier: Tier) -> bool:
    return not tier.plugs_alone


def _any_tier(tier: Tier) -> bool:
    return True


def _are_apart(location: WallLocation) -> bool:
    """Whether some exit lies far from the main one."""
    return len(location.chokes) > 1 and bool(location.main_exit(with_neighbours=True).open_chokes)


def _fewer_exits(location: WallLocation) -> Iterator[Literal["main", "one"]]:
    if len(location.chokes) > 1:
        if 1 < len(location.main_exit(with_neighbours=True).chokes) < len(location.chokes):
            yield "main"
        yield "one"


def has_grave_fault(wall: WallEvaluation) -> bool:
    """Whether it fails in most games, so that a wall from a later tier is better if it does not."""
    stalls = bool(wall.builder_cut_off or wall.larvae_in_the_way)
    return stalls or not wall.holds_with_gas or wall.is_off_route() or wall.has_awkward_way_out


def may_replace(
    request: Request, wall: WallEvaluation, found_at: tuple[Place, Tier], later: tuple[Place, Tier]
) -> bool:
    """Whether to pass over `wall`, which has a grave fault, for one from a later place and tier.

    That one has to be near the chokes, have buildings, and in the tight style need no more plugs. Only an
    opening's front may leave a side exit open instead, and only if `wall` sends the army out by one, where
    the pathfinder turns it back. A main or a tight wall is there to close every way in.
    """
    (place, tier), (later_place, later_tier) = found_at, later
    same_plugs = (later_tier.plugs_alone, later_tier.plugs) == (tier.plugs_alone, tier.plugs)
    if later_place.tiles > NEAR_THE_CHOKE or not same_plugs:
        return False
    return later_place.exits == place.exits or (
        _is_opening_front(request) and wall.is_off_route(BY_A_SIDE_EXIT_PX)
    )


def milder_request(request: Request) -> Request | None:
    """What to ask for next if the wall for `request` needs plugs, in the hope of one that needs fewer.

    Marines appearing inside are worth a plug to whoever demands it, but a factory's units are not.
    """
    if _FACTORY not in request.spawn_inside or _FACTORY not in request.pools[-1] or request.style != "tight":
        return None
    return replace(request, spawn_inside=request.spawn_inside - {_FACTORY})


def set_cost(pool: int, plugs: int, links: Sequence[UnitType], support: Sequence[UnitType]) -> float:
    """The cost of using these buildings and plugs, wherever they stand."""
    price = sum(
        PER_BUILDING
        + kind.cost.minerals * PER_MINERAL
        + kind.cost.gas * PER_GAS
        + tech_depth(kind) * PER_TECH_STEP
        for kind in (*links, *support)
    )
    return price + sum(IN_THE_WALL.get(kind, 0) for kind in links) + LATER_POOL[pool] + PER_PLUG * plugs


def slack_cost(slack_px: int) -> float:
    return PER_PIXEL_OF_SLACK * max(ENOUGH_SLACK_PX - slack_px, 0)


class Ranking:
    """The costs that depend on the place. None is negative, so a part of a total is a lower bound on it."""

    def __init__(self, location: WallLocation, request: Request, ground: Ground) -> None:
        self.location, self.request, self._ground = location, request, ground
        self._high_levels = [self._high_level(choke) for choke in location.chokes]
        self._expansions = [location.depot(base) for base in location.held if not base.start]

    def site_cost(self, kind: UnitType, x: Ints, y: Ints) -> Floats:
        """The cost of a building of the wall with its centre at each of these pixels."""
        location, away = self.location, self.location.from_each_choke(x, y)
        analysis, nearest = location.analysis, away.argmin(axis=0)
        outside = ~np.isin(analysis.partition.area_by_cell[y // WALK_PX, x // WALK_PX], list(location.areas))
        low = analysis.terrain.height[y // TILE_PX, x // TILE_PX] // 2 < np.take(self._high_levels, nearest)
        tiles = away.min(axis=0) / TILE_PX * (1 + BEYOND_THE_CHOKE * outside)
        return np.asarray(tiles + LOW_GROUND * low + CROWDS_THE_EXPANSION * self._crowds(kind, x, y))

    def _high_level(self, choke: Choke) -> int:
        """A front is held from its own side, and a main's ramp from the top, whichever side that is."""
        own = [area for area in choke.areas if area in self.location.areas]
        areas = own if own and (self.request.at == "front" or choke.high_area is None) else choke.areas
        return max(self.location.analysis.areas[area].height for area in areas) // 2

    def _crowds(self, kind: UnitType, x: Ints, y: Ints) -> Mask:
        """Whether each site is on the ground round an expansion, which its workers and new units need."""
        width, height = (side * TILE_PX // 2 for side in kind.size_tiles)
        crowded = np.zeros(len(x), dtype=bool)
        for depot in self._expansions:
            for room in (depot.footprint.grown(EXPANSION_ROOM_PX), *(a.footprint for a in addon_room(depot))):
                left, top, right, bottom = room.grown(width, height)
                crowded |= (x > left) & (x <= right) & (y > top) & (y <= bottom)
        return crowded

    def shape_cost(self, links: Sequence[Building], gaps: int) -> float:
        """Players build straight across the choke and on its middle, and keep their buildings together."""
        chokes, cost = self.location.chokes, float(PER_GAP * gaps)
        height = self.location.analysis.terrain.height
        parts: dict[int, list[Building]] = {}
        for link in links:
            parts.setdefault(
                min(range(len(chokes)), key=lambda i: math.dist(chokes[i].px, link.px)), []
            ).append(link)
        for index, part in parts.items():
            choke, points = chokes[index], [link.px for link in part]
            if choke.high_area is None:
                depths = [_from_line(px, choke.ends_px) for px in points]
                middle = [sum(axis) / len(points) for axis in zip(*points, strict=True)]
                cost += PER_TILE_OF_DEPTH * (max(depths) - min(depths)) / TILE_PX
                if len(chokes) == 1:
                    cost += OFF_CENTRE * max(math.dist(middle, choke.px) - CENTRED_PX, 0) / TILE_PX
            elif any(height[px.tile.y, px.tile.x] // 2 < self._high_levels[index] for px in points):
                cost += BELOW_THE_RAMP
        split = sum(any(link.type in self.request.always for link in part) for part in parts.values()) > 1
        return cost + SPLIT_BETWEEN_EXITS * split

    def first_spawns(self, links: Sequence[Building]) -> list[tuple[Building, Pixel | None]]:
        """Where the usual unit of each producer appears, for those producers whose units matter."""
        producers = [link for link in links if self.spawn_weight(link.type) > ANY_SPAWN_OUTSIDE]
        ground = self._ground.adding(links) if producers else self._ground
        return [(producer, spawn_px(ground, producer, TRAINS[producer.type][0])) for producer in producers]

    def likely_spawn_cost(self, spawns: Sequence[tuple[Building, Pixel | None]]) -> float:
        """A guess at that part of `standing_cost`, cheap enough for every candidate.

        A unit that appears further out than its producer, as seen from the choke, may well still be inside.
        It counts for only a small share, which has the likelier candidates tried first.
        """
        return sum(
            _DOUBTFUL_SPAWN_SHARE * self.spawn_weight(producer.type)
            for producer, px in spawns
            if px is None or self._depth_inside(px) < self._depth_inside(producer.px)
        )

    def spawn_weight(self, producer: UnitType) -> float:
        """The cost of this producer's usual unit appearing outside."""
        if producer in self.request.spawn_inside:
            return POCKET
        weight = SPAWNS_OUTSIDE.get(producer, 0)
        return min(weight, MOST_FOR_SPAWNS_IN_OPENING) if self.request.style == "opening" else weight

    def _depth_inside(self, px: Pixel) -> float:
        away = min(
            math.dist(px, choke.px) if choke.high_area is not None else abs(_from_line(px, choke.ends_px))
            for choke in self.location.chokes
        )
        area = self.location.analysis.partition.area_by_cell[px.y // WALK_PX, px.x // WALK_PX]
        return away if area in self.location.areas else -away

    def standing_cost(self, wall: WallEvaluation) -> float:
        """The cost of what goes wrong once the wall stands; infinite for one that must not be offered."""
        request, kept = self.request, {building.tile for building in self.request.keep}
        trapping = {wall.buildings[spawn.building].tile for spawn in wall.pocketed}
        outside = [(wall.buildings[spawn.building].type, spawn.type) for spawn in wall.spawns_outside]
        if trapping - kept or any(producer in request.spawn_inside for producer, _ in outside):
            return math.inf
        usual_units_outside = (producer for producer, unit in outside if unit == TRAINS[producer][0])
        return (
            OPENS_WITH_GAS * (not wall.holds_with_gas)
            + sum(map(self.spawn_weight, usual_units_outside))
            + ANY_SPAWN_OUTSIDE * bool(outside)
            + POCKET * bool(trapping)
            + OFF_ROUTE * wall.is_off_route()
            + TIGHT_FIT * wall.is_tight_fit
        )

    def building_cost(self, wall: WallEvaluation, addons_without_room: int) -> float:
        """The cost of what goes wrong in building the wall in its order, and what belongs behind it."""
        defenses = sum(building.role == "defense" for building in wall.buildings)
        too_few = defenses < self.request.defenses
        return (
            BUILDER_CUT_OFF * bool(wall.builder_cut_off)
            + LARVAE_IN_THE_WAY * bool(wall.larvae_in_the_way)
            + NO_ADDON_ROOM * addons_without_room
            + (FEW_DEFENSES if defenses else NO_DEFENSE) * too_few
        )

    def support_cost(
        self, kind: UnitType, x: Ints, y: Ints, front: Sequence[Box], plugs: Sequence[Unit]
    ) -> Floats:
        """Behind the wall's middle, and off the way through it. `front` are the boxes that enemies meet."""
        middle = Box.around(front).center
        cost = np.abs(distances(kind, x, y, front).min(axis=0) - SUPPORT_DEPTH_PX)
        cost = (cost + SUPPORT_PER_TILE_FROM_MIDDLE * np.hypot(x - middle.x, y - middle.y)) / TILE_PX
        if self._expansions:
            areas = self.location.analysis.partition.area_by_cell[y // WALK_PX, x // WALK_PX]
            cost += UP_IN_THE_MAIN * np.isin(areas, self.location.start.main_areas)
        cost += SUPPORT_CROWDS_THE_EXPANSION * self._crowds(kind, x, y)
        return np.asarray(cost + SUPPORT_IN_THE_DOORWAY * _in_the_doorway(kind, x, y, plugs))

    def defense_cost(
        self, kind: UnitType, x: Ints, y: Ints, links: Sequence[Box], plugs: Sequence[Unit], worth: Floats
    ) -> Floats:
        """`worth` is that of what each site covers. Players trade some of it for standing further back."""
        middle = Box.around(links or [plug.box for plug in plugs]).center
        depth = np.hypot(x - middle.x, y - middle.y) / TILE_PX
        exposed = distances(kind, x, y, [*links, *(plug.box for plug in plugs)]).min(axis=0) < TILE_PX
        cost = np.abs(depth - DEFENSE_DEPTH_TILES[kind]) + CANNON_EXPOSED * exposed * kind.needs_power - worth
        cost += DEFENSE_CROWDS_THE_EXPANSION * self._crowds(kind, x, y)
        return np.asarray(cost + DEFENSE_IN_THE_DOORWAY * _in_the_doorway(kind, x, y, plugs))


def _in_the_doorway(kind: UnitType, x: Ints, y: Ints, plugs: Sequence[Unit]) -> Mask:
    if not plugs:
        return np.zeros(len(x), dtype=bool)
    return np.asarray(distances(kind, x, y, [plug.box for plug in plugs]).min(axis=0) < DOORWAY_PX)


def _from_line(px: Pixel, ends: tuple[Pixel, Pixel]) -> float:
    """The distance from the line through `ends`, negative on one side of it."""
    (x0, y0), (x1, y1) = ends
    return ((px.x - x0) * (y1 - y0) - (px.y - y0) * (x1 - x0)) / max(math.hypot(x1 - x0, y1 - y0), 1)
