"""One chain on its way to being a wall. Each step adds what it learns to the rank, and may end the try."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from mapkit.game import TRAINS, ZERGLING, Building, Unit, UnitType, attack
from mapkit.ground import spawn_px
from mapkit.planning.placement import usual_order
from mapkit.planning.walls.rank import Rank
from mapkit.planning.walls.search.finder import Chain, Finder
from mapkit.planning.walls.search.plugs import place_plugs
from mapkit.planning.walls.search.support import SupportPlacer
from mapkit.planning.walls.verify import WallEvaluation, addons_to_come, plugs_once_mined_out

# What each piece of work is charged to the budget.
_GAP_STEPS, _FLOOD_STEPS, _GATE_STEPS, _EVALUATION_STEPS = 40, 30, 80, 150

CouldWin = Callable[[Rank], bool]


class Candidate:
    """`support` is what is to stand behind the chain, and `rank` the best that the wall can still get."""

    def __init__(self, finder: Finder, chain: Chain, support: Sequence[UnitType], rank: Rank) -> None:
        self._finder, self._chain, self._support = finder, chain, support
        self._gaps = sum(bool(step.link.plugs) for step in chain.steps)
        self.rank = rank.plus(finder.costs.of_shape(chain.links, self._gaps))
        self._spawn_cost = 0.0

    def sketch(self, could_win: CouldWin) -> bool:
        """The cheap steps: place the plugs, flood once, and see on which side new units appear."""
        finder, request, links = self._finder, self._finder.request, self._chain.links
        ground = finder.ground.adding(links)
        finder.budget.spend(_GAP_STEPS * self._gaps + _FLOOD_STEPS)
        plugs = place_plugs(self._chain, ground, request.slack)
        if plugs is None or not finder.allows(links, plugs):
            return False
        buildings = (*request.keep, *usual_order(request.rules, links))
        self._wall = WallEvaluation(finder.reachability, request.attacker, buildings, plugs, request.slack)
        if not self._wall.holds_on(finder.counted_on, request.slack) or self._wall.is_elsewhere(links):
            return False
        for link in links:
            if cost := finder.costs.of_spawn_outside(link.type):
                px = spawn_px(ground.adding(plugs), link, TRAINS[link.type][0])
                self._spawn_cost += cost * (px is None or not self._wall.is_behind(px))
        self.rank = self.rank.plus(self._spawn_cost)
        return could_win(self.rank)

    def complete(self, could_win: CouldWin) -> WallEvaluation | None:
        """The costly steps: the gate, what stands behind the wall, the order to build in, and the faults."""
        finder, request, costs = self._finder, self._finder.request, self._finder.costs
        sketched = self.rank.plus(-self._spawn_cost)
        finder.budget.spend(_GATE_STEPS)
        if (wall := self._with_gate()) is None:
            return None
        finder.budget.spend(_EVALUATION_STEPS)
        placer = SupportPlacer(finder, wall)
        if (buildings := placer.with_support(wall.buildings, self._support)) is None:
            return None
        wall = wall.with_buildings(buildings)
        if not ((rank := costs.once_standing(sketched, wall)) and could_win(rank)):
            return None
        finder.budget.spend(_EVALUATION_STEPS * (1 + 2 * request.defenses))
        kept = {building.tile for building in request.keep}
        standing = len(list(takewhile(lambda building: building.tile in kept, buildings)))
        if (wall := wall.in_best_order(standing)) is None:
            return None
        if (missing := request.defenses - sum(b.role == "defense" for b in wall.buildings)) > 0:
            wall = wall.with_buildings(placer.with_defenses(wall.buildings, missing))
            # A defence comes last, unless the wall would by then have shut its builder out.
            wall = (wall.in_best_order(standing) if wall.builder_cut_off else None) or wall
            rank = costs.once_standing(sketched, wall)
        finder.budget.spend(_EVALUATION_STEPS * 4 * wall.leans_on_minerals)
        if rank is None or (request.lasting and plugs_once_mined_out(wall, request.plug) is None):
            return None
        cramped = sum(not placer.has_room(wall.buildings, addon) for addon in addons_to_come(wall.buildings))
        self.rank = costs.once_ordered(rank, wall, cramped)
        return wall if could_win(self.rank) else None

    def _with_gate(self) -> WallEvaluation | None:
        """The wall with a gate that lets the army out the usual way, or None if it will not do."""
        finder, request, wall = self._finder, self._finder.request, self._wall
        if wall.shelters_a_further_base and not (finder.zone.may_shelter and wall.lasts):
            return None
        kept = tuple(self._kept_in_their_roles(wall.plugs))
        wall = wall.with_buildings((*kept, *wall.buildings[len(kept) :]))
        lifters = [b for b in usual_order(request.rules, wall.buildings) if b.type.lifts and b.role == "wall"]
        walls = [replace(wall, gate=gate) for gate in lifters] or [wall]
        usable = (wall for wall in walls if finder.lets_out(wall.opened, wall.window))
        if len(walls) > 1 and len(finder.target.lines) > 1:
            return min(usable, key=WallEvaluation.is_off_route, default=None)
        return next(usable, None)

    def _kept_in_their_roles(self, plugs: Sequence[Unit]) -> Iterator[Building]:
        """A kept building is part of the wall if the wall would leak without it."""
        finder, keep = self._finder, self._finder.request.keep
        for building in keep:
            others = (other for other in keep if other != building)
            ground = finder.counted_on.adding([*others, *self._chain.links, *plugs])
            if finder.reachability.leaks(ground, finder.request.attacker):
                yield building
            else:
                yield replace(building, role="defense" if attack(building.type, ZERGLING) else "support")
