"""Why one wall beats another: `Rank` is the sort key, and the weights below make up its last term.

The unit of cost is one building standing one tile further from the choke. The weights follow what players
build. To add a preference, name its weight here and add it in the method that has the facts it needs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mapkit.analysis import Choke
from mapkit.game import TILE_PX, TRAINS, WALK_PX, Box, Building, Pixel, UnitType, tech_depth, types
from mapkit.ground import Floats, Ints
from mapkit.planning.walls.building_sets import BuildingSet
from mapkit.planning.walls.matchups import Pool
from mapkit.planning.walls.request import MOST_BUILDINGS, WallRequest
from mapkit.planning.walls.target import Target
from mapkit.planning.walls.verify import WallEvaluation


class Rank(NamedTuple):
    """The lower rank wins. Terms are compared in order, so no later one can make up for an earlier one."""

    #: It closes all of a front's exits, but takes late buildings or over two plugs, and has a fault even so.
    #: Players wall the main exit instead.
    asks_too_much: bool = False
    exits_left_open: int = 0
    #: The wall opens once its own minerals are mined out.
    leans_on_minerals: bool = False
    #: Standing up to 22 tiles off, perhaps with another base behind the wall.
    is_far: bool = False
    #: Plugs with no building are hardly a wall.
    plugs_alone: bool = False
    #: The number of plugs, but only in the tight style. In the opening style they are part of the cost.
    plugs: int = 0
    #: It fails in most games: the builder is cut off, larvae are in the way, the army misses the way out, or
    #: the wall parts the main from the expansion.
    has_a_fault: bool = False
    #: In the opening style, the index of the first pool that has its buildings. If the caller named the pool,
    #: their number, with plugs alone counted as more than any.
    buildings: int = 0
    #: In the opening style, three or more. Players seldom have that many units to spare.
    needs_many_plugs: bool = False
    #: One of its pieces is a neutral with under 1,000 minerals or hit points, which an enemy soon removes.
    has_a_weak_neutral: bool = False
    #: Standing up to 14 tiles from the choke, rather than 7.
    is_further: bool = False
    cost: float = 0

    def plus(self, cost: float) -> "Rank":
        return Rank._make((*self[:-1], self.cost + cost))


#: How far from the choke a building's centre may be. A ramp's choke lies at its narrowest, which can be some
#: way from the building ground at its top.
NEAR_TILES, NEAR_A_RAMP_TILES, FURTHER_TILES, FAR_TILES = 7, 8, 14, 22

# What the wall is made of.
PER_BUILDING, PER_MINERAL, PER_GAS, PER_TECH_STEP = 3, 0.03, 0.06, 3
PER_PLUG, PER_GAP = 20, 1
#: By pool, for the tight style. One more depot is cheap. A factory costs a little more than marines appearing
#: outside, and with an academy too, more than standing below the ramp.
LATER_POOL = (0, 1, 31, 83)
#: Losing a pylon or a defence costs more than the building, while the others are built to take the hits.
IN_THE_WALL = dict(
    zip(types("pylon cannon sunken forge gateway hatchery den"), (1, 2, 2, -10, -10, -12, -12), strict=True)
)
#: For a neutral as a piece, if it has this many minerals or hit points. A stronger one costs less.
REMOVABLE_PIECE, WEAK_NEUTRAL = 10, 1000

# Where each building stands.
BEYOND_THE_CHOKE = 0.5  # More for each tile outside, which is more ground to defend.
LOW_GROUND = 8
CROWDS_THE_EXPANSION = 5

# The shape of the whole.
PER_TILE_OF_DEPTH = 1
OFF_CENTRE, CENTRED_PX = 6, 2 * TILE_PX
SPLIT_BETWEEN_EXITS = 12
SHELTERS_A_FURTHER_BASE = 100
#: Once for the whole wall, so that even a short one below a ramp loses to one with a factory above it.
BELOW_THE_RAMP = 35
#: Where a main lies below its ramp, the top is the better place too, but not worth marines appearing outside.
IN_A_LOW_MAIN = 6

# What goes wrong in play.
#: Marines inside are worth a third depot in the tight style, and one plug in the opening style, but not two.
SPAWNS_OUTSIDE = dict(zip(types("barracks factory gateway hatchery"), (28, 4, 1, 2), strict=True))
#: For a unit of a kept building that the wall shuts into a pocket, or one that was asked to appear inside.
LOST_UNIT = 100
#: The game's pathfinder may miss a way out that has no pixel to spare.
TIGHT_FIT = 8
#: Both also set `Rank.has_a_fault`.
MISSES_THE_WAY_OUT, STALLS = 20, 30
NO_ADDON_ROOM = 3
FEW_DEFENSES, NO_DEFENSE = 8, 16


(_FACTORY,) = types("factory")


class Zone(NamedTuple):
    """Where to look: among the buildings within `tiles` of the target's lines, or else in `only_in`."""

    target: Target
    tiles: int
    leans_on_minerals: bool = False
    only_in: tuple[Box, ...] = ()

    @property
    def may_shelter(self) -> bool:
        """Whether a further base may end up behind the wall."""
        return self.tiles > FURTHER_TILES


def zones(target: Target, request: WallRequest) -> list[Zone]:
    """Near the chokes, further off, and with some exits left open. `Rank` puts them in order."""
    near = NEAR_A_RAMP_TILES if any(choke.high_area is not None for choke in target.lines) else NEAR_TILES
    found = []
    for each in (target, *target.partial_targets()):
        # A caller who names the buildings is promised the smallest wall, and not the nearest.
        found += [Zone(each, FURTHER_TILES if request.own_pool else near), Zone(each, FURTHER_TILES)]
        found += [Zone(each, FAR_TILES)] if each is target else []
        found += [Zone(each, FURTHER_TILES, leans_on_minerals=True)] if request.lasting else []
    limit = FAR_TILES if request.within is None else request.within
    return list(dict.fromkeys(zone._replace(tiles=min(zone.tiles, limit)) for zone in found))


def zone_rank(zone: Zone) -> Rank:
    """The best rank that a wall in this zone can have."""
    return Rank(
        is_far=zone.tiles > FURTHER_TILES,
        exits_left_open=len(zone.target.left_open),
        leans_on_minerals=zone.leans_on_minerals,
        is_further=zone.tiles > NEAR_A_RAMP_TILES,
    )


def set_rank(zone: Zone, request: WallRequest, buildings: BuildingSet) -> Rank:
    """The rank of a wall of these buildings and plugs in this zone, before it is known where they stand."""
    rank = zone_rank(zone)
    links, plugs, support, _, pool = buildings
    cost = _price(links, support) + LATER_POOL[pool] + PER_PLUG * plugs
    plugs_alone = not links and not request.keep
    if request.own_pool:
        # The caller is promised the fewest plugs, even if they stand alone, and then the fewest buildings.
        count = MOST_BUILDINGS + 1 if plugs_alone else len(links) + len(support)
        return rank._replace(plugs=plugs, buildings=count, cost=cost)
    if request.style == "tight":
        return rank._replace(plugs_alone=plugs_alone, plugs=plugs, cost=cost)
    return rank._replace(plugs_alone=plugs_alone, buildings=pool, needs_many_plugs=plugs > 2, cost=cost)


@lru_cache(maxsize=1024)
def _price(links: Pool, support: Pool) -> float:
    return sum(IN_THE_WALL.get(kind, 0) for kind in links) + sum(
        PER_BUILDING
        + kind.cost.minerals * PER_MINERAL
        + kind.cost.gas * PER_GAS
        + tech_depth(kind) * PER_TECH_STEP
        for kind in (*links, *support)
    )


class Costs:
    """The costs that depend on the target. None is negative, so a part of a total is a lower bound on it."""

    def __init__(self, target: Target, request: WallRequest) -> None:
        self.target, self.request = target, request
        self._own_levels = [self._own_level(choke) for choke in target.lines]

    def of_sites(self, kind: UnitType, x: Ints, y: Ints) -> Floats:
        """The cost of a building of the wall with its centre at each of these pixels."""
        target, away = self.target, self.target.from_each_line(x, y)
        analysis, nearest = target.analysis, away.argmin(axis=0)
        outside = ~np.isin(analysis.partition.area_by_cell[y // WALK_PX, x // WALK_PX], list(target.areas))
        low = analysis.terrain.height[y // TILE_PX, x // TILE_PX] // 2 < np.take(self._own_levels, nearest)
        tiles = away.min(axis=0) / TILE_PX * (1 + BEYOND_THE_CHOKE * outside)
        crowds = target.crowds_an_expansion(kind, x, y)
        return np.asarray(tiles + LOW_GROUND * low + CROWDS_THE_EXPANSION * crowds)

    def _own_level(self, choke: Choke) -> int:
        own = [area for area in choke.areas if area in self.target.areas] or choke.areas
        return max(self.target.analysis.areas[area].height for area in own) // 2

    def of_shape(self, links: Sequence[Building], gaps: int) -> float:
        """Players build straight across the choke and on its middle, and keep their buildings together."""
        chokes, cost = self.target.lines, float(PER_GAP * gaps)
        height = self.target.analysis.terrain.height
        parts: dict[int, list[Building]] = defaultdict(list)
        for link in links:
            parts[min(range(len(chokes)), key=lambda i: math.dist(chokes[i].px, link.px))].append(link)
        for index, part in parts.items():
            choke, points = chokes[index], [link.px for link in part]
            lowest = min(height[px.tile.y, px.tile.x] for px in points) // 2
            if choke.high_area is None:
                depths = [_from_line(px, choke.ends_px) for px in points]
                middle = [sum(axis) / len(points) for axis in zip(*points, strict=True)]
                cost += PER_TILE_OF_DEPTH * (max(depths) - min(depths)) / TILE_PX
                if len(chokes) == 1:
                    cost += OFF_CENTRE * max(math.dist(middle, choke.px) - CENTRED_PX, 0) / TILE_PX
            elif lowest < self._own_levels[index]:
                cost += BELOW_THE_RAMP
            elif (
                not self.target.expansions
                and lowest < self.target.analysis.areas[choke.high_area].height // 2
            ):
                cost += IN_A_LOW_MAIN
        split = sum(any(link.type in self.request.always for link in part) for part in parts.values()) > 1
        return cost + SPLIT_BETWEEN_EXITS * split

    def of_spawn_outside(self, producer: UnitType) -> float:
        """The cost of this producer's usual unit appearing outside."""
        if self.request.spawn_inside and producer in TRAINS:
            return LOST_UNIT
        return SPAWNS_OUTSIDE.get(producer, 0)

    def once_standing(self, rank: Rank, wall: WallEvaluation) -> Rank | None:
        """`rank` with what goes wrong once the wall stands, or None for a wall that must not be offered."""
        request, kept = self.request, {building.tile for building in self.request.keep}
        trapping = {wall.buildings[spawn.building].tile for spawn in wall.pocketed}
        outside = [(wall.buildings[spawn.building].type, spawn.type) for spawn in wall.spawns_outside]
        # To somebody who demands units inside, marines are worth a plug, but a factory's units are not.
        let_off = {_FACTORY} if request.style == "tight" else set()
        if trapping - kept or (request.spawn_inside and {producer for producer, _ in outside} - let_off):
            return None
        strength = _weakest_neutral(wall)
        usual_units_outside = (producer for producer, unit in outside if unit == TRAINS[producer][0])
        cost = (
            sum(map(self.of_spawn_outside, usual_units_outside))
            + LOST_UNIT * bool(trapping)
            + TIGHT_FIT * wall.is_tight_fit
            + SHELTERS_A_FURTHER_BASE * wall.shelters_a_further_base
            + REMOVABLE_PIECE * 2 * WEAK_NEUTRAL / (WEAK_NEUTRAL + strength)
        )
        rank = rank._replace(has_a_weak_neutral=strength < WEAK_NEUTRAL)
        if not (wall.is_off_route() or wall.has_awkward_way_out or wall.parts_its_bases):
            return rank.plus(cost)
        return self._with_fault(rank.plus(cost + MISSES_THE_WAY_OUT))

    def _with_fault(self, rank: Rank) -> Rank:
        """A caller who names the buildings is promised the fewest of them, so then a fault is only a cost."""
        if self.request.own_pool:
            return rank
        is_dear = rank.needs_many_plugs or rank.buildings > 1
        has_choice = bool(self.target.expansions and any(self.target.partial_targets()))
        return rank._replace(has_a_fault=True, asks_too_much=is_dear and has_choice)

    def once_ordered(self, rank: Rank, wall: WallEvaluation, addons_without_room: int) -> Rank:
        """`rank` with what goes wrong in building the wall in its order, and what belongs behind it."""
        defenses = sum(building.role == "defense" for building in wall.buildings)
        cost = NO_ADDON_ROOM * addons_without_room
        cost += (FEW_DEFENSES if defenses else NO_DEFENSE) * (defenses < self.request.defenses)
        stalls = wall.builder_cut_off or wall.larvae_in_the_way
        return self._with_fault(rank.plus(cost + STALLS)) if stalls else rank.plus(cost)


def _weakest_neutral(wall: WallEvaluation) -> float:
    """Its minerals or hit points. Those stacked on one spot have to be removed one by one, so they add up."""
    strength: Counter[Box] = Counter()
    for neutral in wall.neutral_pieces:
        strength[neutral.box] += neutral.amount if neutral.type.is_mineral else neutral.hit_points
    return min(strength.values(), default=math.inf)


def _from_line(px: Pixel, ends: tuple[Pixel, Pixel]) -> float:
    """The distance from the line through `ends`, negative on one side of it."""
    (x0, y0), (x1, y1) = ends
    return ((px.x - x0) * (y1 - y0) - (px.y - y0) * (x1 - x0)) / max(math.hypot(x1 - x0, y1 - y0), 1)
