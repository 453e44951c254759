"""Whether a wall can be built in its order, and a better order if it cannot."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mapkit.game import TILE_PX, Box, Building
from mapkit.ground import Flood, Ground, Window, larva_ground, placement_fault
from mapkit.planning.placement import may_come_next
from mapkit.planning.walls.verify.reachability import Reachability

# A bound on the search for a better order. Four buildings have 64 steps in all their orders.
_MOST_STEPS = 64
# How far from some buildings a worker is trusted to stray in finding its way round them.
_STEPS_ROUND_PX = 2 * TILE_PX


class Step(NamedTuple):
    """What may go wrong in placing one building after some others."""

    #: No worker from home can walk to the site, even with every building lifted that can be.
    out_of_reach: bool
    #: The builder of the building before may end on a side from which it does not get to the site.
    cut_off: bool
    #: One of those two would be true unless a building is lifted.
    needs_lift: bool


class Construction:
    """Building a wall on `ground`, which has the owner's depots."""

    def __init__(self, reachability: Reachability, window: Window, ground: Ground) -> None:
        self.reachability, self.window, self.ground = reachability, window, ground
        self._rules = reachability.target.rules
        target = reachability.target
        # The builder may use the exits that are left unwalled, so they are not shut here.
        unshut = replace(target, left_open=())
        self._walks = Reachability(unshut, reachability.works) if target.left_open else reachability

    def step(self, built: Sequence[Building], building: Building, *, alone: bool = False) -> Step:
        """With `alone`, no builder is left over from the building before."""
        if building.type.is_addon or self._is_standing(building):
            return Step(False, False, False)
        # A drone becomes its building. An SCV or a probe may end on any side of what it has made.
        last = next((earlier for earlier in reversed(built) if not earlier.type.is_addon), None)
        if alone or self._rules.race == "zerg":
            last = None
        flood, home = self._flood(built), self.reachability.home(self.ground.adding(built))
        builders = [(Box.at(px),) for px in flood.spots_beside(last.box)] if last else []
        # A builder walks to the middle of its site, unless a geyser is there.
        site = (building.box if building.type.is_gas_building else Box.at(building.px),)

        def troubles(flood: Flood) -> tuple[bool, bool]:
            is_cut_off = not all(flood.joins(builder, site) for builder in builders)
            is_cut_off = is_cut_off or bool(last and _shuts_a_passage(flood, built, last, building))
            return not flood.joins(home, site), is_cut_off

        if not any(with_gate_down := troubles(flood)):
            return Step(False, False, False)
        with_gate_up = troubles(self._flood([earlier for earlier in built if not earlier.type.lifts]))
        return Step(*with_gate_up, needs_lift=with_gate_up != with_gate_down)

    def meets_larvae(self, built: Sequence[Building], building: Building) -> bool:
        """Whether larvae may lie on the site. They stay on their side when a building turns new ones away."""
        hatcheries = [
            (max(position - len(self.ground.buildings) + 1, 0), hatchery)
            for position, hatchery in enumerate((*self.ground.buildings, *built))
            if hatchery.type.is_depot and hatchery.type.race == "zerg" and hatchery.tile != building.tile
            if max(hatchery.box.gap(building.box)) < 2 * TILE_PX
        ]
        for first, hatchery in hatcheries:
            for count in range(first, len(built) + 1):
                zone = larva_ground(self.ground.adding(built[:count]), hatchery)
                if zone and zone.overlaps(building.box):
                    return True
        return False

    def best_order(self, buildings: Sequence[Building], first: int = 0) -> tuple[Building, ...] | None:
        """The legal order with the fewest faults that is most like the one given, or None if there is none.

        The `first` buildings stand already, and keep their places.
        """
        # Larvae of the hatcheries that already stand are there whatever the order.
        unavoidable = {building for building in buildings if self.meets_larvae(buildings[:first], building)}
        best = None if buildings[first:] else tuple(buildings)
        fewest, steps_left = 2 * len(buildings) + 1, _MOST_STEPS
        # A depth-first stack. Each try is what has been built, the next building, and the faults so far.
        tries = [(tuple(buildings[:first]), building, 0) for building in reversed(buildings[first:])]
        while tries and steps_left:
            built, building, faults = tries.pop()
            pending = [other for other in buildings if other not in built]
            if faults >= fewest or not may_come_next(building, built, pending):
                continue
            if placement_fault(self.ground.adding(built), building):
                continue
            steps_left -= 1
            step = self.step(built, building, alone=len(built) == first)
            faults += step.cut_off + (building not in unavoidable and self.meets_larvae(built, building))
            if not step.out_of_reach and faults < fewest:
                built += (building,)
                tries += [(built, other, faults) for other in reversed(pending) if other != building]
                if len(pending) == 1:
                    best, fewest = built, faults
        return best

    def _is_standing(self, building: Building) -> bool:
        return building.type.is_depot and any(depot.tile == building.tile for depot in self.ground.buildings)

    def _flood(self, built: Sequence[Building]) -> Flood:
        ground = self.ground.adding(sorted(built, key=lambda building: building.tile))
        return self._walks.flood(ground, self._rules.worker, self.window)


def _shuts_a_passage(flood: Flood, built: Sequence[Building], last: Building, following: Building) -> bool:
    """Whether the builder of `last` may be left on a side from which only a detour leads to the next site.

    The game plans a long walk as if there were no buildings, and steps round them only as it meets them. A
    builder behind a shut passage therefore stalls there, even if another exit is still open.
    """
    near = [last.box]
    for box in near:
        near += [b.box for b in built if b.box not in near and max(b.box.gap(box)) < _STEPS_ROUND_PX]
    sides = flood.sides_of(last.box, Box.around(near).grown(_STEPS_ROUND_PX), following.box)
    return len(sides) > 1 and not all(sides)
