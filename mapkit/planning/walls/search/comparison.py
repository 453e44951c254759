"""Finds the wall with the lowest cost among many, while doing the costly work for only a few.

A candidate's cost is learnt in steps, each dearer than the last: its chain, its plugs, the side on which
its units appear, and then its support and its faults. Costs grow from step to step, so the cheapest candidate
so far always takes the next step, and the first that is finished and still the cheapest is the best.

Taken to the end, that would try every chain whenever some fault cannot be avoided. So each piece of work done
adds a little to the cost of the candidates that still wait for such work. The search for a way to avoid a
large fault is then long, and for a small fault short.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count, takewhile

import numpy as np

from mapkit.game import ZERGLING, Building, Pixel, Unit, UnitType, attack, is_source
from mapkit.ground import is_powered
from mapkit.planning.placement import usual_order
from mapkit.planning.walls.rank import set_cost, slack_cost
from mapkit.planning.walls.search.budget import OutOfWorkError
from mapkit.planning.walls.search.building_sets import BuildingSet
from mapkit.planning.walls.search.finder import Chain, Finder
from mapkit.planning.walls.search.plugs import place_plugs
from mapkit.planning.walls.search.support import SupportPlacer
from mapkit.planning.walls.verify import WallEvaluation, addons_to_come

# The cost that is added to waiting candidates for each such piece of work done so far.
_PER_PLUGGING, _PER_SIDE, _PER_EVALUATION = 0.7, 0.6, 2.5
# Chains are cheap and many, so what is added to a set grows only with the square root of their number.
_PER_CHAIN = 0.8
# What each piece of work is charged to the budget.
_CHAIN_STEPS, _GAP_STEPS, _SIDE_STEPS, _GATE_STEPS, _EVALUATION_STEPS = 6, 80, 40, 80, 150
# A site seldom costs less than this. Counting it for each building puts off making the tables for a set of
# buildings that is unlikely to win.
_USUAL_SITE_COST = 1.0


@dataclass(order=True, slots=True)
class _Listing:
    """The chains of one set that are still to come."""

    priority: float
    ticket: int
    cost: float = field(compare=False)
    buildings: BuildingSet = field(compare=False)
    chains: Iterator[tuple[float, Chain | None]] = field(compare=False)
    listed: int = field(compare=False, default=0)


@dataclass(order=True, slots=True)
class _Candidate:
    """`priority` is `cost` and an estimate of the faults, until `wall` is known."""

    priority: float
    ticket: int
    cost: float = field(compare=False)
    chain: Chain = field(compare=False)
    support: Sequence[UnitType] = field(compare=False)
    #: Where its producers' units appear, until it is known on which side that is.
    spawns: Sequence[tuple[Building, Pixel | None]] = field(compare=False)
    plugs: Sequence[Unit] = field(compare=False, default=())
    wall: WallEvaluation | None = field(compare=False, default=None)
    #: Set from the evaluation until the buildings have been put in order.
    placer: SupportPlacer | None = field(compare=False, default=None)


class Comparison:
    """Compares the chains of some building sets whose links are `wanted`."""

    def __init__(
        self,
        finder: Finder,
        sets: Sequence[BuildingSet],
        wanted: Callable[[Sequence[Building]], bool],
    ) -> None:
        self._finder, self._wanted = finder, wanted
        steps = min(finder.budget.per_tier, finder.budget.left)
        # No new chains are sought below the first mark. Those found already may use a little more work.
        self._list_until = finder.budget.left - steps
        self._work_until = self._list_until - finder.budget.per_tier // 4
        self._tickets = count()
        self._listings = sorted(map(self._listing, sets))
        #: Those that wait for their plugs, those that wait for their evaluation, and those that have had it.
        self._queues: tuple[list[_Candidate], ...] = ([], [], [])
        self._plugging_extra = self._evaluation_extra = 0.0
        self._dropped_a_set = False
        #: By the number of links, the pixels at which units have appeared outside the walls tried so far.
        self._seen_outside: dict[int, set[Pixel | None]] = defaultdict(set)

    @property
    def gave_up(self) -> bool:
        """Once `walls` has ended: whether the bound on work left some candidates untried."""
        return bool(self._dropped_a_set or self._listings or any(self._queues))

    def _listing(self, buildings: BuildingSet) -> _Listing:
        finder, (links, plugs, support, _, pool) = self._finder, buildings
        chains, cost = finder.chains(buildings), set_cost(pool, plugs, links, support)
        if finder.request.keep and not links and not plugs and finder.is_closed:
            chains = iter([(0.0, Chain((), (), None))])
        return _Listing(cost + _USUAL_SITE_COST * len(links), next(self._tickets), cost, buildings, chains)

    def walls(self) -> Iterator[WallEvaluation]:
        """Walls that hold and let their owner out, best first."""
        unplugged, unevaluated, finished = self._queues
        budget = self._finder.budget
        while True:
            can_work = budget.left > self._work_until
            priorities = [
                finished[0].priority if finished else math.inf,
                unevaluated[0].priority + self._evaluation_extra if unevaluated and can_work else math.inf,
                unplugged[0].priority + self._plugging_extra if unplugged and can_work else math.inf,
                self._listings[0].priority if self._listings and budget.left > self._list_until else math.inf,
            ]
            if min(priorities) == math.inf:
                return
            match priorities.index(min(priorities)):
                case 0:
                    best = heappop(finished)
                    if best.placer:
                        self._put_in_order(best)
                    elif best.wall:
                        yield best.wall
                case 1:
                    best = heappop(unevaluated)
                    (self._find_sides if best.spawns else self._evaluate)(best)
                case 2:
                    self._plug(heappop(unplugged))
                case 3:
                    self._list_one(heappop(self._listings))

    def _list_one(self, listing: _Listing) -> None:
        self._finder.budget.floor = self._list_until
        try:
            found = next(listing.chains, None)
        except OutOfWorkError:
            found, self._dropped_a_set = None, True
        if found is None:
            return
        (site_cost, chain), finder = found, self._finder
        cost, support = listing.cost + site_cost, listing.buildings.support
        if chain and self._wanted(chain.links) and self._has_sources(chain.links, support):
            finder.budget.spend(_CHAIN_STEPS)
            listing.listed += 1
            gaps = sum(bool(step.link.plugs) for step in chain.steps)
            total = cost + finder.ranking.shape_cost(chain.links, gaps)
            spawns = finder.ranking.first_spawns(chain.links)
            priority = total + finder.ranking.likely_spawn_cost(spawns)
            candidate = _Candidate(priority, next(self._tickets), total, chain, support, spawns)
            heappush(self._queues[not gaps], candidate)
        listing.priority = cost + _PER_CHAIN * math.sqrt(listing.listed)
        heappush(self._listings, listing)

    def _has_sources(self, links: Sequence[Building], support: Sequence[UnitType]) -> bool:
        """Whether the links have power and creep, unless a building behind them is yet to bring that."""
        finder = self._finder
        if any(map(is_source, support)):
            return True
        buildings = [*finder.request.keep, *links]
        pylons = [building.px for building in buildings if is_source(building.type)]
        for x, y in (building.px for building in buildings if building.type.needs_power):
            if not any(is_powered(x - pylon.x, y - pylon.y) for pylon in pylons):
                return False
        return True

    def _plug(self, candidate: _Candidate) -> None:
        finder, (links, steps, contacts) = self._finder, candidate.chain
        assert contacts is not None
        finder.budget.spend(_GAP_STEPS * sum(bool(step.link.plugs) for step in steps))
        plugs = place_plugs(contacts, steps, finder.ground.adding(links))
        if plugs and finder.is_within(*np.array([plug.px for plug in plugs.units]).T).all():
            self._plugging_extra += _PER_PLUGGING
            more = slack_cost(plugs.slack_px)
            cost, priority = candidate.cost + more, candidate.priority + more
            heappush(self._queues[1], replace(candidate, cost=cost, priority=priority, plugs=plugs.units))

    def _find_sides(self, candidate: _Candidate) -> None:
        """Replace the guess at which side its units appear on. That takes one flood, an evaluation many."""
        finder, request = self._finder, self._finder.request
        spots = {px for _, px in candidate.spawns}
        # A spot that is outside one wall is seldom inside another of as many buildings.
        outside = self._seen_outside[len(candidate.chain.links)]
        if not spots <= outside:
            finder.budget.spend(_SIDE_STEPS)
            self._evaluation_extra += _PER_SIDE
            buildings = (*request.keep, *usual_order(request.rules, candidate.chain.links))
            wall = WallEvaluation(finder.reachability, request.against, buildings, candidate.plugs, None)
            if not wall.holds:
                return
            outside |= {px for px in spots if px is None or not wall.is_behind(px)}
        more = sum(finder.ranking.spawn_weight(link.type) for link, px in candidate.spawns if px in outside)
        heappush(self._queues[1], replace(candidate, priority=candidate.cost + more, spawns=()))

    def _evaluate(self, candidate: _Candidate) -> None:
        finder = self._finder
        finder.budget.spend(_GATE_STEPS)
        if (wall := self._with_gate(candidate.chain.links, candidate.plugs)) is None:
            return
        finder.budget.spend(_EVALUATION_STEPS)
        placer = SupportPlacer(finder, wall)
        if (buildings := placer.with_support(wall.buildings, candidate.support)) is None:
            return
        wall = placer.evaluated(buildings)
        if (cost := candidate.cost + finder.ranking.standing_cost(wall)) < math.inf:
            self._evaluation_extra += _PER_EVALUATION
            heappush(self._queues[2], replace(candidate, priority=cost, wall=wall, placer=placer))

    def _put_in_order(self, candidate: _Candidate) -> None:
        """Find the order to build in and add the defences, which only a likely winner is worth."""
        finder, wall, placer = self._finder, candidate.wall, candidate.placer
        assert wall is not None and placer is not None
        request, kept = finder.request, {building.tile for building in finder.request.keep}
        finder.budget.spend(_EVALUATION_STEPS * (1 + 2 * request.defenses))
        standing = sum(1 for _ in takewhile(lambda building: building.tile in kept, wall.buildings))
        if (wall := wall.in_best_order(standing)) is None:
            return
        cost = candidate.priority
        if missing := max(request.defenses - sum(b.role == "defense" for b in wall.buildings), 0):
            wall = placer.evaluated(placer.with_defenses(wall.buildings, missing), standing)
            cost = candidate.cost + finder.ranking.standing_cost(wall)
        cramped = sum(not placer.has_room(wall.buildings, addon) for addon in addons_to_come(wall.buildings))
        if (cost := cost + finder.ranking.building_cost(wall, cramped)) < math.inf:
            heappush(self._queues[2], replace(candidate, priority=cost, wall=wall, placer=None))

    def _with_gate(self, links: Sequence[Building], plugs: Sequence[Unit]) -> WallEvaluation | None:
        """The wall with a gate that lets the army out the usual way, or None if it will not do."""
        finder, request = self._finder, self._finder.request
        buildings = (*self._kept_in_their_roles(links, plugs), *usual_order(request.rules, links))
        lifters = [b for b in usual_order(request.rules, buildings) if b.type.lifts and b.role == "wall"]
        gates: list[Building | None] = [*lifters] or [None]
        walls = [
            WallEvaluation(finder.reachability, request.against, buildings, plugs, gate) for gate in gates
        ]
        if not walls[0].holds:
            return None
        if not finder.place.shelters and any(b.area not in finder.location.areas for b in walls[0].protected):
            return None
        usable = (wall for wall in walls if wall.can_leave(finder.leaver))
        if len(walls) > 1 and len(finder.location.chokes) > 1:
            return min(usable, key=WallEvaluation.is_off_route, default=None)
        return next(usable, None)

    def _kept_in_their_roles(self, links: Sequence[Building], plugs: Sequence[Unit]) -> Iterator[Building]:
        """A kept building is part of the wall if the wall would leak without it."""
        finder, keep = self._finder, self._finder.request.keep
        for building in keep:
            others = (other for other in keep if other != building)
            ground = finder.location.analysis.ground.adding([*others, *links, *plugs])
            if finder.reachability.leaks(ground, finder.request.against):
                yield building
            else:
                yield replace(building, role="defense" if attack(building.type, ZERGLING) else "support")
