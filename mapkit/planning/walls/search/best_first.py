"""Finds the wall with the best `Rank`, while doing the costly work for only a few candidates.

All work waits in one queue, under the best rank that it could still lead to. A set of buildings in a zone
starts with the rank of those buildings alone. When its turn comes it lists one more chain, which joins the
queue with its sites and its shape counted. When the chain's turn comes, it is completed into a wall and
proved. A rank only gets worse as more is learnt, so the search ends when nothing in the queue can beat the
best wall so far, or when every zone has spent its share of the budget.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from mapkit.game import TILE_PX, Building, Tile
from mapkit.planning.walls.building_sets import BuildingSet
from mapkit.planning.walls.rank import Rank, Zone, set_rank, zone_rank
from mapkit.planning.walls.request import WallRequest
from mapkit.planning.walls.search.budget import Budget, OutOfWorkError
from mapkit.planning.walls.search.candidate import Candidate
from mapkit.planning.walls.search.finder import Finder
from mapkit.planning.walls.verify import WallEvaluation

# Chains come in the order of their sites' cost alone. This many are listed ahead to find the best shapes.
_LOOK_AHEAD = 24
# A set of buildings may have thousands of chains with one fault, and a zone may have no wall at all. So that
# the others get their turn, each is dropped once it has used this share of the steps.
_SHARE_PER_SET, _SHARE_PER_ZONE = 0.04, 0.24
# Once there is a wall, a zone gets at most this many more steps to find a better one.
_STEPS_TO_LOWER_THE_COST, _STEPS_TO_MEND_A_FAULT = 2000, 12_000
# An alternative reuses the tables that were made for the first wall, and so needs less work.
_SHARE_PER_ALTERNATIVE = 0.16
_CHAIN_STEPS = 6

#: A piece of work. It yields the best rank that it could lead to, and takes a step each time it is resumed.
Task = Iterator[Rank]


class Found(NamedTuple):
    """A proved wall. `after_giving_up` says that one with fewer plugs or buildings may have been missed."""

    rank: Rank
    zone: Zone
    wall: WallEvaluation
    after_giving_up: bool


class Search:
    """Tries each of `sets` in each of `zones`."""

    def __init__(
        self, request: WallRequest, zones: Sequence[Zone], sets: Sequence[BuildingSet], budget: Budget
    ) -> None:
        self._request, self._zones, self._sets, self._budget = request, zones, sets, budget
        self._finders: dict[Zone, Finder] = {}
        self._taken: list[set[Tile]] = []
        self._tickets = count()
        self._queue: list[tuple[Rank, int, Zone, Task]] = []
        self._best: Found | None = None
        self._first_seen_in: dict[object, Zone] = {}
        self._dropped: list[Rank] = []
        #: Whether a wall was refused because it might leak on tiles that the tile tables lack.
        self.met_unknown_ground = False

    @property
    def gave_up(self) -> bool:
        """Whether the budget left some candidates untried."""
        return bool(self._dropped)

    def walls(self) -> Iterator[Found]:
        """The best wall, then the best that is really different from it, and so on."""
        steps = self._budget.steps
        while found := self._find_best():
            yield found
            self._budget.steps = int(steps * _SHARE_PER_ALTERNATIVE)
            kept = {building.tile for building in self._request.keep}
            self._taken.append(
                _tiles([b for b in found.wall.buildings if b.role == "wall" and b.tile not in kept])
            )

    def _find_best(self) -> Found | None:
        self._best, self._first_seen_in, self._dropped = None, {}, []
        share = max(_SHARE_PER_ZONE, 1 / max(len(self._zones), 1))
        left = dict.fromkeys(self._zones, int(self._budget.steps * share))
        for zone in self._zones:
            self._wait(zone, zone_rank(zone), self._open(zone))
        best = None
        while self._queue and self._could_win(self._queue[0][0]):
            _, _, zone, task = heappop(self._queue)
            self._budget.left = left[zone]
            if later := next(task, None):
                self._wait(zone, later, task)
            left[zone] = self._budget.left
            if self._best is not best and (best := self._best):
                steps = _STEPS_TO_MEND_A_FAULT if self._best.rank.has_a_fault else _STEPS_TO_LOWER_THE_COST
                left = {zone: min(each, steps) for zone, each in left.items()}
        # The waiting tasks refer back to this search, and would keep its tables in memory long after it ends.
        self._queue.clear()
        return self._best

    def _wait(self, zone: Zone, rank: Rank, task: Task) -> None:
        heappush(self._queue, (rank, next(self._tickets), zone, task))

    def _could_win(self, rank: Rank) -> bool:
        return self._best is None or rank < self._best.rank

    def _open(self, zone: Zone) -> Task:
        for buildings in self._sets:
            rank = set_rank(zone, self._request, buildings)
            self._wait(zone, rank, self._list_chains(rank, zone, buildings))
        yield from ()

    def _list_chains(self, rank: Rank, zone: Zone, buildings: BuildingSet) -> Task:
        """Sketch this set's candidates, cheapest first, and queue those that hold."""
        budget, on_sketches = self._budget, 0
        try:
            self._require_work()
            for later, candidate in self._candidates(rank, zone, buildings):
                yield later
                self._require_work(on_sketches)
                if candidate:
                    left = budget.left
                    if candidate.sketch(self._could_win):
                        self._wait(zone, candidate.rank, self._complete(zone, candidate))
                    on_sketches += left - budget.left + _CHAIN_STEPS
        except OutOfWorkError:
            self._dropped.append(rank)

    def _require_work(self, spent_on_set: int = 0) -> None:
        if self._budget.left <= 0 or spent_on_set > self._budget.steps * _SHARE_PER_SET:
            raise OutOfWorkError

    def _candidates(
        self, rank: Rank, zone: Zone, buildings: BuildingSet
    ) -> Iterator[tuple[Rank, Candidate | None]]:
        """The candidates with their ranks. A rank without one is a bound on those that are still to come."""
        if zone not in self._finders:
            self._finders[zone] = Finder(zone, self._request, self._budget)
        finder = self._finders[zone]
        ahead: list[tuple[Rank, int, Candidate]] = []
        for site_cost, chain in finder.chains(buildings):
            bound = rank.plus(site_cost)
            if chain and self._is_new(zone, chain.links, buildings):
                self._budget.spend(_CHAIN_STEPS)
                candidate = Candidate(finder, chain, buildings.support, bound)
                heappush(ahead, (candidate.rank, next(self._tickets), candidate))
            while ahead and (ahead[0][0] <= bound or len(ahead) > _LOOK_AHEAD):
                yield heappop(ahead)[::2]
            yield bound, None
        yield from (entry[::2] for entry in sorted(ahead))

    def _is_new(self, zone: Zone, links: Sequence[Building], buildings: BuildingSet) -> bool:
        """Whether no smaller zone had this chain, and a third of its tiles are not an earlier wall's."""
        key = zone.target, zone.leans_on_minerals, buildings, tuple(links) or zone
        if self._first_seen_in.setdefault(key, zone) != zone:
            return False
        tiles = _tiles(links) if self._taken else set()
        return all(3 * len(tiles - earlier) >= max(len(tiles), 1) for earlier in self._taken)

    def _complete(self, zone: Zone, candidate: Candidate) -> Task:
        budget = self._budget
        # Candidates that were sketched before the budget ran out may overdraw it a little.
        if budget.left < -budget.steps * _SHARE_PER_SET:
            self._dropped.append(candidate.rank)
        elif wall := candidate.complete(self._could_win):
            if not wall.holds_on_unknown_ground():
                self.met_unknown_ground = True
            elif wall.is_proved:
                rank = candidate.rank
                self._best = Found(rank, zone, wall, any(other[:-1] < rank[:-1] for other in self._dropped))
        yield from ()


def _tiles(buildings: Sequence[Building]) -> set[Tile]:
    boxes = (building.footprint for building in buildings)
    return {
        Tile(x // TILE_PX, y // TILE_PX)
        for box in boxes
        for x in range(box.left, box.right, TILE_PX)
        for y in range(box.top, box.bottom, TILE_PX)
    }
