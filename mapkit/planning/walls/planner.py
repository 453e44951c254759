"""Choosing the wall to report: which pools and plugs to try, in what order, and when to stop."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import Notice
from mapkit.game import DRAGOON, TILE_PX, Building, UnitType, unit_type
from mapkit.planning.walls.location import WallLocation, find_location, unreachable
from mapkit.planning.walls.model import Wall
from mapkit.planning.walls.rank import Flaws
from mapkit.planning.walls.request import MOST_PLUGS, Request
from mapkit.planning.walls.search import Budget, BuildingSet, Draft, Finder, add_defenses, tiers
from mapkit.planning.walls.verify import UNKNOWN_TERRAIN, WallEvaluation, addons_to_come

#: How far from a choke buildings may stand, in tiles: at first, and if that gives nothing.
WINDOWS_TILES = (14, 22)
#: Bounds on work, in steps of the search: for one request, and for one number of buildings and plugs.
STEPS_PER_REQUEST, STEPS_PER_TIER = 240_000, 30_000
# So many equally small walls are compared for where their units appear.
_COMPARED = 30


class _Tier(NamedTuple):
    finder: Finder
    pool: tuple[UnitType, ...]
    plugs: int
    building_sets: list[BuildingSet]


def plan_wall(analysis: MapAnalysis, start: Start, request: Request) -> Wall:
    location = find_location(analysis, request.rules, start, request.at, request.choke)
    chokes = tuple(choke.id for choke in location.chokes) if isinstance(location, WallLocation) else ()
    blank = Wall(start.tile, request.rules.race, request.at, chokes, request.against, "none")
    if reason := _reason_not_to_search(analysis, start, location, request):
        return replace(blank, reason=reason)
    assert isinstance(location, WallLocation)
    planner = _Planner(location, request, blank)
    walls = planner.walls(1 + request.alternatives)
    return replace(walls[0], alternatives=tuple(walls[1:])) if walls else planner.failure()


def _reason_not_to_search(
    analysis: MapAnalysis, start: Start, location: WallLocation | Notice, request: Request
) -> Notice | None:
    unknown = analysis.terrain.unknown
    if isinstance(location, WallLocation) and location.chokes:
        doubtful = any(unknown[box.cells(TILE_PX)].any() for box in location.around_chokes(WINDOWS_TILES[0]))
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


class _Planner:
    """Hands out walls for one site, each really different from those before."""

    def __init__(
        self,
        location: WallLocation,
        request: Request,
        blank: Wall,
        steps: int = STEPS_PER_REQUEST,
        fewest_plugs: int = 0,
    ) -> None:
        self.location, self.request, self.blank = location, request, blank
        self.budget = Budget(steps)
        self.gave_up = self.met_unknown = False
        self._taken: list[set[tuple[int, int]]] = []
        self._pending = self._tiers(fewest_plugs)
        self._tier = next(self._pending, None)

    def _tiers(self, fewest_plugs: int) -> Iterator[_Tier]:
        """A wider pool comes before more plugs, and more plugs before a wider window."""
        request, space = self.request, self.location.analysis.ground.free_space(self.request.against)
        for window_tiles in WINDOWS_TILES:
            finder = Finder(self.location, request, space, window_tiles)
            for plugs in range(fewest_plugs, request.max_plugs + 1):
                tried: set[BuildingSet] = set()
                for pool in request.defaults.pools if request.pool is None else (request.pool,):
                    for building_sets in tiers(request, pool, plugs):
                        self.budget.spend(len(building_sets))
                        if fresh := [
                            building_set
                            for building_set in building_sets
                            if _sorted(building_set) not in tried
                        ]:
                            tried.update(map(_sorted, fresh))
                            yield _Tier(finder, pool, plugs, fresh)

    def walls(self, number: int) -> list[Wall]:
        """Up to `number` walls. The search's tables are large, so they are let go at once."""
        found = list(islice(iter(self._next_wall, None), number))
        self._tier, self._pending = None, iter(())
        return found

    def _next_wall(self) -> Wall | None:
        """Return a wall that leaks once the gas is taken only if no other needs as few plugs."""
        reserve: tuple[_Tier, Wall] | None = None
        while self._tier is not None and not (reserve and self._tier.plugs != reserve[0].plugs):
            if self.budget.left <= 0:
                self.gave_up = True
                break
            if wall := self._best_of(self._tier):
                if wall.holds_with_gas or self.request.pool is not None:
                    return self._hand_out(wall)
                reserve = reserve or (self._tier, wall)
            self._tier = next(self._pending, None)
        return self._hand_out(reserve[1]) if reserve else None

    def _hand_out(self, wall: Wall) -> Wall:
        self._taken.append(_tiles([b for b in wall.buildings if b.role == "wall"]))
        self.budget.left = max(self.budget.left, 2 * STEPS_PER_TIER)
        return wall

    def _best_of(self, tier: _Tier) -> Wall | None:
        finder, budget = tier.finder, Budget(STEPS_PER_TIER)
        ranked: list[tuple[tuple[int, ...], int, Draft]] = []
        wall = None
        drafts = finder.drafts(tier.pool, tier.building_sets, budget, self._is_different)
        while wall is None:
            ranked.clear()
            for draft in islice(drafts, _COMPARED):
                ranked.append((self._flaws(finder, draft), len(ranked), draft))
                if not any(ranked[-1][0]):
                    break
            if not ranked:
                self.gave_up |= budget.left <= 0
                break
            wall = next(filter(None, (self._proved(finder, draft) for *_, draft in sorted(ranked))), None)
        self.budget.spend(STEPS_PER_TIER - budget.left)
        return wall

    def _is_different(self, links: list[Building]) -> bool:
        """At least a third of its ground is new, so that what blocks one wall may well spare the next."""
        tiles = _tiles(links)
        return all(3 * len(tiles - earlier) >= max(len(tiles), 1) for earlier in self._taken)

    def _flaws(self, finder: Finder, draft: Draft) -> Flaws:
        """What a player would hold against the wall, the worst first."""
        location = self.location
        near_gas = any(
            n.type.is_geyser and any(max(n.box.gap(box)) < 2 * TILE_PX for box in draft.front)
            for n in location.analysis.ground.neutrals
        )
        ground = location.analysis.ground.adding([*draft.buildings, *draft.plugs])
        opens = (
            near_gas
            and finder.reachability.inside(
                location.with_gas_taken(ground), self.request.against, hopping=True
            ).open
        )
        cramped = sum(not finder.placer.has_room(draft, addon) for addon in addons_to_come(draft.buildings))
        return Flaws(opens, finder.placer.spawns_astray(draft), cramped)

    def _proved(self, finder: Finder, draft: Draft) -> Wall | None:
        ordered = finder.in_walkable_order(draft)
        if ordered is None:
            return None
        draft = add_defenses(finder.placer, ordered, self.request.defenses)
        evaluation = WallEvaluation(
            finder.reachability, self.request.against, draft.buildings, draft.plugs, draft.gate
        )
        if evaluation.way_in is not None or evaluation.way_out(finder.placer.leaver) is None:
            return None
        if not evaluation.holds_on_unknown_ground():
            self.met_unknown = True
            return None
        wall, caveats = evaluation.fill_in(self.blank), []
        if wall.status == "open":
            return None
        if (placed := sum(b.role == "defense" for b in draft.buildings)) < self.request.defenses:
            message = f"only {placed} of {self.request.defenses} defences fit where they would cover the wall"
            caveats.append(Notice("few_defenses", message))
        if self.gave_up:
            caveats.append(Notice("may_not_be_smallest", "the search for a smaller wall hit its work limit"))
        return replace(wall, caveats=(*wall.caveats, *caveats))

    def failure(self) -> Wall:
        request = self.request
        if self.met_unknown:
            return replace(self.blank, reason=UNKNOWN_TERRAIN)
        pool = request.defaults.pools[-1] if request.pool is None else request.pool
        names = ", ".join(kind.short_name for kind in pool) or "no buildings"
        message = (
            f"{'gave up looking for a' if self.gave_up else 'there is no'} wall from {names}"
            f" with up to {_plugs(request.max_plugs)} within {WINDOWS_TILES[-1]} tiles of the chokes,"
            f" which are {sum(choke.width_px for choke in self.location.chokes)} px wide in all"
        )
        closest = self._closest() if request.find_closest else None
        if closest:
            message += (
                f"; the closest is a wall with {_plugs(len(closest.plugs))} against {closest.against.name}"
            )
        reason = Notice("gave_up" if self.gave_up else "exhausted", message)
        return replace(self.blank, reason=reason, closest=closest)

    def _closest(self) -> Wall | None:
        """A wall with more plugs, or else one against a larger unit."""
        request = replace(self.request, defenses=0)
        larger = (unit for unit in (unit_type("zealot"), DRAGOON) if not unit.fits_within(request.against))
        for easier, fewest_plugs in (
            (replace(request, max_plugs=MOST_PLUGS), request.max_plugs + 1),
            *((replace(request, against=unit), 0) for unit in larger),
        ):
            blank = replace(self.blank, against=easier.against)
            if walls := _Planner(self.location, easier, blank, STEPS_PER_TIER, fewest_plugs).walls(1):
                return walls[0]
        return None


def _plugs(count: int) -> str:
    return "1 plug" if count == 1 else f"{count} plugs"


def _sorted(building_set: BuildingSet) -> BuildingSet:
    return building_set._replace(links=tuple(sorted(building_set.links, key=lambda kind: kind.id)))


def _tiles(buildings: list[Building]) -> set[tuple[int, int]]:
    return {
        (building.tile.x + x, building.tile.y + y)
        for building in buildings
        for x in range(building.type.size_tiles[0])
        for y in range(building.type.size_tiles[1])
    }
