"""Plans one start's wall: goes through the places and tiers of `rank`, and reports the first wall proved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import MapError, Notice
from mapkit.game import DRAGOON, TILE_PX, Building, Tile, unit_type
from mapkit.ground import placement_fault
from mapkit.planning.placement import usual_order
from mapkit.planning.walls.location import WallLocation, find_location, unreachable
from mapkit.planning.walls.model import Wall
from mapkit.planning.walls.rank import (
    FAR_FROM_THE_CHOKE,
    NEAR_THE_CHOKE,
    Place,
    Tier,
    has_grave_fault,
    may_replace,
    milder_request,
    places,
)
from mapkit.planning.walls.request import MOST_PLUGS, Request
from mapkit.planning.walls.search import Budget, BuildingSet, Comparison, Finder, budget_for, tiers
from mapkit.planning.walls.upgrade import find_upgrade
from mapkit.planning.walls.verify import UNKNOWN_TERRAIN, WallEvaluation

# The further shares of a wall's work for leaving some exits open, for a very wide front that only the whole
# pool can close, and for each try at `closest`.
_PARTIAL_SHARE, _FAR_SHARE, _CLOSEST_SHARE = 0.4, 1.25, 0.12
# Plugs alone come last and are quick to try, so they get their turn even when the work has run out.
_STEPS_FOR_PLUGS_ALONE = 600


def starts_to_wall(
    analysis: MapAnalysis, starts: Sequence[Start], keep: Sequence[Building]
) -> Sequence[Start]:
    """Buildings to keep belong to one start, so with any only the nearest of `starts` gets a wall."""

    def distance(start: Start) -> float:
        chokes = (analysis.chokes[choke].px for choke in start.main_chokes + start.front_chokes)
        points = [analysis.bases[start.base].px, *chokes]
        return sum(min(math.dist(building.px, px) for px in points) for building in keep)

    return sorted(starts, key=distance)[:1] if keep else starts


def plan_wall(analysis: MapAnalysis, start: Start, request: Request) -> Wall:
    location = find_location(analysis, request.rules, start, request.at, request.choke)
    chokes: tuple[int, ...] = () if request.choke is None else (request.choke,)
    if isinstance(location, WallLocation):
        chokes = tuple(choke.id for choke in location.chokes)
    blank = Wall(start.tile, request.rules.race, request.at, chokes, request.against, "none")
    blank = replace(blank, vs=request.vs, style=request.style, assumed_gone=analysis.assumed_gone)
    if reason := _reason_not_to_search(analysis, start, location, request):
        return replace(blank, reason=reason)
    assert isinstance(location, WallLocation)
    request = replace(request, keep=_standing(location, request.keep))
    planner = _Planner(location, request, blank)
    wall = planner.best()
    plugs = len(wall.plugs) if wall else request.max_plugs + 1
    if plugs and (milder := milder_request(request)):
        other = _Planner(location, replace(milder, max_plugs=plugs - 1), blank).best()
        if other and not (wall and other.open_chokes):
            return other
    return wall or planner.failure()


def _reason_not_to_search(
    analysis: MapAnalysis, start: Start, location: WallLocation | Notice, request: Request
) -> Notice | None:
    unknown = analysis.terrain.unknown
    if isinstance(location, WallLocation) and location.chokes:
        doubtful = any(unknown[box.cells(TILE_PX)].any() for box in location.around_chokes(NEAR_THE_CHOKE))
    else:
        doubtful = bool(unknown.any())
    if doubtful:
        return UNKNOWN_TERRAIN
    if reason := unreachable(analysis, start, request.against):
        return UNKNOWN_TERRAIN if unknown.any() else reason
    if isinstance(location, Notice):
        return location
    return (
        None
        if location.chokes
        else Notice("no_choke", "no choke lies between this base and the other starts")
    )


def _standing(location: WallLocation, keep: Sequence[Building]) -> tuple[Building, ...]:
    """`keep`, checked, and without the depots of the protected bases, which every wall allows for anyway."""
    ground = location.settled
    depots = {depot.tile for depot in ground.buildings}
    kept = tuple(building for building in keep if not (building.type.is_depot and building.tile in depots))
    for building in usual_order(location.rules, kept):
        # The rest of the wall may yet bring the power or the creep.
        if (fault := placement_fault(ground, building)) and fault.code not in ("no_power", "no_creep"):
            x, y = building.tile
            raise MapError("cannot_stand", f"the {building.type.name} to keep at {x},{y}: {fault.message}")
        ground = ground.adding([building])
    return kept


class _Found(NamedTuple):
    finder: Finder
    tier: Tier
    wall: WallEvaluation
    after_giving_up: bool


class _Planner:
    """Finds walls for one location, each really different from those before."""

    def __init__(self, location: WallLocation, request: Request, blank: Wall, share: float = 1) -> None:
        self.location, self.request, self.blank = location, request, blank
        self._share = share
        self._searches: dict[tuple[str, bool], tuple[WallLocation, Budget]] = {}
        self._gave_up = self._met_unknown = False
        self._finders: dict[Place, Finder] = {}
        self._taken: list[set[Tile]] = []

    def best(self) -> Wall | None:
        """The best wall, with the alternatives that were asked for."""
        walls = list(islice(self.walls(), 1 + self.request.alternatives))
        return replace(walls[0], alternatives=tuple(walls[1:])) if walls else None

    def walls(self, fewest_plugs: int = 0) -> Iterator[Wall]:
        """The walls, best first. Those with a grave fault come after all that may replace them."""
        waiting: _Found | None = None
        for place, tier, sets in self._attempts(fewest_plugs):
            if waiting and not may_replace(
                self.request, waiting.wall, (waiting.finder.place, waiting.tier), (place, tier)
            ):
                continue
            while found := self._best_of(place, tier, sets):
                if not self.request.own_pool and has_grave_fault(found.wall):
                    waiting = waiting or found
                    budget = found.finder.budget
                    budget.left = min(budget.left, budget.per_tier // 2)
                    break
                waiting = None
                yield self._reported(found)
        if waiting:
            yield self._reported(waiting)
            for attempt in self._attempts(fewest_plugs):
                yield from map(self._reported, iter(partial(self._best_of, *attempt), None))

    def _attempts(self, fewest_plugs: int) -> Iterator[tuple[Place, Tier, list[BuildingSet]]]:
        by_tier, tried = tiers(self.request, range(fewest_plugs, self.request.max_plugs + 1)), set()
        for place, will_do in places(self.request, self.location):
            for tier, sets in by_tier.items():
                if (place, tier) not in tried and will_do(tier):
                    tried.add((place, tier))
                    yield place, tier, sets

    def _best_of(self, place: Place, tier: Tier, sets: Sequence[BuildingSet]) -> _Found | None:
        location, budget = self._search_at(place)
        if place in self._finders and not any(found.links for found in sets):
            budget.left = max(budget.left, _STEPS_FOR_PLUGS_ALONE)
        if budget.left <= 0:
            self._gave_up = True
            return None
        if place not in self._finders:
            if place.tiles > NEAR_THE_CHOKE:
                self._finders.clear()  # Their tables are large, and the search seldom goes back to them.
            self._finders[place] = Finder(location, self.request, place, budget)
        finder = self._finders[place]
        comparison = Comparison(finder, sets, self._is_different)
        for wall in comparison.walls():
            if not wall.holds_on_unknown_ground():
                self._met_unknown = True
            elif wall.is_proved:
                return _Found(finder, tier, wall, self._gave_up)
        self._gave_up |= comparison.gave_up
        return None

    def _search_at(self, place: Place) -> tuple[WallLocation, Budget]:
        """The last resorts have work of their own, since they are needed when the rest has been used up.

        For several exits that is to leave some open. For a front with one, it is to look far from the choke.
        """
        request, location, share = self.request, self.location, self._share
        is_far = place.tiles > NEAR_THE_CHOKE and not place.shelters
        is_far_front = is_far and request.at == "front" and len(location.chokes) == 1 and not request.own_pool
        key = place.exits, is_far_front
        if key not in self._searches:
            if place.exits != "all":
                location = location.main_exit(with_neighbours=place.exits == "main")
                share *= _PARTIAL_SHARE
            budget = budget_for(request, location, share * _FAR_SHARE if is_far_front else share)
            if is_far_front:
                budget.per_tier = budget.left
            self._searches[key] = location, budget
        return self._searches[key]

    def _new_links(self, buildings: Sequence[Building]) -> list[Building]:
        kept = {building.tile for building in self.request.keep}
        return [building for building in buildings if building.role == "wall" and building.tile not in kept]

    def _is_different(self, links: Sequence[Building]) -> bool:
        """At least a third of its ground is new, so that what blocks one wall may well spare the next."""
        tiles = _tiles(links) if self._taken else set()
        return all(3 * len(tiles - earlier) >= max(len(tiles), 1) for earlier in self._taken)

    def _reported(self, found: _Found) -> Wall:
        """The wall with all its facts. The next one has to differ from it, and gets work of its own."""
        request, (finder, _, evaluation, after_giving_up) = self.request, found
        self._taken.append(_tiles(self._new_links(evaluation.buildings)))
        finder.budget.left = max(finder.budget.left, 2 * finder.budget.per_tier)
        chokes = tuple(choke.id for choke in finder.location.chokes)
        open_chokes = tuple(choke.id for choke in finder.location.open_chokes)
        wall = evaluation.fill_in(replace(self.blank, chokes=chokes, open_chokes=open_chokes))
        caveats = list(wall.caveats)
        if (placed := sum(b.role == "defense" for b in wall.buildings)) < request.defenses:
            message = f"only {placed} of {request.defenses} defences fit where they would cover the wall"
            caveats.append(Notice("few_defenses", message))
        if after_giving_up:
            caveats.append(Notice("may_not_be_smallest", "the search for a smaller wall hit its work limit"))
        upgrade = find_upgrade(finder, evaluation) if request.find_upgrade else None
        return replace(wall, caveats=tuple(caveats), upgrade=upgrade)

    def failure(self) -> Wall:
        request = self.request
        if self._met_unknown:
            return replace(self.blank, reason=UNKNOWN_TERRAIN)
        names = ", ".join(kind.short_name for kind in request.pools[-1]) or "no buildings"
        tiles = FAR_FROM_THE_CHOKE if request.within is None else min(request.within, FAR_FROM_THE_CHOKE)
        message = (
            f"{'gave up looking for a' if self._gave_up else 'there is no'} wall from {names}"
            f" with up to {_plugs(request.max_plugs)}"
            f"{' and units appearing inside' if request.spawn_inside else ''}"
            f" within {tiles} tiles of the chokes,"
            f" which are {self.location.width_px} px wide in all"
        )
        closest = self._closest() if request.find_closest else None
        if closest:
            message += (
                f"; the closest is a wall with {_plugs(len(closest.plugs))} against {closest.against.name}"
            )
        reason = Notice("gave_up" if self._gave_up else "exhausted", message)
        return replace(self.blank, reason=reason, closest=closest)

    def _closest(self) -> Wall | None:
        """A wall with more plugs, or else one against a larger unit."""
        request = replace(self.request, defenses=0, find_upgrade=False)
        larger = (unit for unit in (unit_type("zealot"), DRAGOON) if not unit.fits_within(request.against))
        for easier, fewest_plugs in (
            (replace(request, max_plugs=MOST_PLUGS), request.max_plugs + 1),
            *((replace(request, against=unit), 0) for unit in larger),
        ):
            planner = _Planner(
                self.location, easier, replace(self.blank, against=easier.against), _CLOSEST_SHARE
            )
            if (wall := next(planner.walls(fewest_plugs), None)) and not wall.open_chokes:
                return wall
        return None


def _plugs(count: int) -> str:
    return "1 plug" if count == 1 else f"{count} plugs"


def _tiles(buildings: Sequence[Building]) -> set[Tile]:
    return {
        Tile(building.tile.x + x, building.tile.y + y)
        for building in buildings
        for x in range(building.type.size_tiles[0])
        for y in range(building.type.size_tiles[1])
    }
