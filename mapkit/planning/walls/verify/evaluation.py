"""How well a wall works for its owner: the way out, where its units appear, and whether it can be built."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mapkit.game import LARVA, TILE_PX, ZERGLING, Box, Building, Pixel, UnitType
from mapkit.ground import FreeSpace, Ground
from mapkit.planning.walls.model import Spawn, WayIn
from mapkit.planning.walls.verify.order import Construction, Step
from mapkit.planning.walls.verify.proof import WallProof
from mapkit.planning.walls.verify.routes import (
    OFF_ROUTE_PX,
    Route,
    WayOut,
    distance_to_route,
    onward,
    ways_out,
)
from mapkit.planning.walls.verify.sides import find_spawns, spot_inside
from mapkit.planning.walls.verify.sizes import those_that_fit

# Two exits are at least this far apart, so a route that comes nearer to a way out goes through that one.
_ANOTHER_EXIT_PX = 100


@dataclass(frozen=True, eq=False)
class WallEvaluation(WallProof):
    """The facts of a wall's proof, and those that concern its owner, which are just as lazy."""

    #: The building that lifts to let the owner out.
    gate: Building | None = None
    #: So many of the buildings stand already, and nobody has to build them.
    first: int = 0

    def with_buildings(self, buildings: Sequence[Building]) -> WallEvaluation:
        """This wall if nothing changes, so that what is known of it is kept."""
        return self if tuple(buildings) == self.buildings else replace(self, buildings=tuple(buildings))

    # Getting out

    @cached_property
    def _settled(self) -> Ground:
        return self.target.with_depots(self.protected)

    @cached_property
    def _built(self) -> Ground:
        return self._settled.adding(self.standing.values())

    @cached_property
    def _shut(self) -> Ground:
        return self._built.adding(self.plugs)

    @cached_property
    def opened(self) -> Ground:
        """The ground as the owner's army finds it: depots standing, the gate lifted and the plugs aside."""
        return self._settled.adding(building for building in self.standing.values() if building != self.gate)

    def can_leave(self, unit: UnitType) -> bool:
        return self.reachability.lets_out(self.opened, unit, self.window)

    @cached_property
    def is_tight_fit(self) -> bool:
        """Whether the large unit leaves with under 4 px to spare, which the pathfinder may not manage."""
        unit = self.target.rules.large_unit
        return self.can_leave(unit) and not self.can_leave(unit.shrunk(-2))

    @cached_property
    def lets_out(self) -> tuple[UnitType, ...]:
        """The units that can leave once the wall is opened, unless they are born where they cannot."""
        home, attackers = self.reachability.at_home, self.reachability.attackers
        lost = {
            spawn.type
            for spawn in self.pocketed
            if spawn.px
            and not self.flood(self.opened, spawn.type).joins((Box.at(spawn.px),), home + attackers)
        }
        return tuple(unit for unit in those_that_fit(self.can_leave) if unit not in lost)

    @cached_property
    def walled_in(self) -> bool:
        """Whether the race's large unit could leave before the wall was built, and no longer can."""
        large = self.target.rules.large_unit
        return not self.can_leave(large) and self.reachability.lets_out(self._settled, large, self.window)

    @cached_property
    def _doors(self) -> list[Pixel]:
        """The middle of the gate and of each row of plugs. A row beside the gate is part of the same door."""
        if self.gate is None:
            return [row.center for row in self._rows]
        beside = self.gate.box.grown(TILE_PX)
        return [self.gate.px, *(row.center for row in self._rows if not row.overlaps(beside))]

    @cached_property
    def _ways_out(self) -> list[WayOut]:
        """The gate and the plugged openings that the large unit can leave by, or failing that a worker."""
        rules = self.target.rules
        for unit in (rules.large_unit, rules.worker) if self._doors and self.holds else ():
            shut, opened = (self.flood(ground, unit) for ground in (self._shut, self.opened))
            if ways := ways_out(self.reachability, shut, opened, self.is_behind, self._doors):
                return ways
        return []

    @cached_property
    def _off_route(self) -> list[list[float]]:
        """For each of the usual routes, its distance from each way out."""
        doors = [way.door for way in self._ways_out]
        routes = self.target.usual_routes if doors else []
        return [distance_to_route(doors, route).tolist() for route in routes]

    @property
    def off_route_px(self) -> int:
        """How far the nearest way out is from the route without a wall, for the start that it suits least."""
        return round(max(map(min, self._off_route), default=0))

    def is_off_route(self, by_px: int = OFF_ROUTE_PX) -> bool:
        """Whether `off_route_px` is at least `by_px`.

        Every route crosses a choke, so if all doors are near all the chokes' ends, no route need be found.
        """
        ends = [end for choke in self.target.lines for end in choke.ends_px]
        if ends and all(math.dist(door, end) + TILE_PX < by_px for door in self._doors for end in ends):
            return False
        return self.off_route_px >= by_px

    @cached_property
    def _way_out(self) -> WayOut | None:
        """The way out that is nearest to the usual routes."""
        if len(self._ways_out) > 1 and self._off_route:
            return self._ways_out[int(np.sum(self._off_route, axis=0).argmin())]
        return self._ways_out[0] if self._ways_out else None

    @cached_property
    def onward_px(self) -> Route:
        """The waypoints that keep a unit from turning back through the base to another exit."""
        way, target = self._way_out, self.target
        if way is None or len(target.lines) < 2 or not self.is_off_route(_ANOTHER_EXIT_PX):
            return ()
        rules, obstacles = target.rules, self.reachability.obstacles(self._shut)
        unit = rules.large_unit if self.can_leave(rules.large_unit) else rules.worker
        return onward(target, FreeSpace(self.window.terrain, obstacles, unit, self.window.bounds), way)

    @property
    def way_out_px(self) -> Route:
        return self._way_out.waypoints + self.onward_px if self._way_out else ()

    def with_rally(self, spawn: Spawn) -> Spawn:
        """For a unit that appears outside: where to rally it, and the least that it takes to let it in."""
        if not self.holds or spawn not in self.spawns_outside:
            return spawn
        unit = ZERGLING if spawn.type == LARVA else spawn.type
        gets_in: WayIn | None = None
        if unit in self.walks_in:
            gets_in = "walking"
        elif unit in self.lets_out:
            by_plugs = self.gate is None or (
                self.plugs and self.reachability.lets_out(self._built, unit, self.window)
            )
            gets_in = "plugs_aside" if by_plugs else "gate_lifted"
        rally = self.way_out_px[0] if self.way_out_px else self.spot_inside(self.buildings[spawn.building])
        return replace(spawn, rally_px=rally, gets_in=gets_in)

    @property
    def has_awkward_way_out(self) -> bool:
        """Whether the way out is a tight fit and has a bend too."""
        return self._way_out is not None and not self._way_out.is_straight and self.is_tight_fit

    # Trained units

    @cached_property
    def spawns(self) -> tuple[Spawn, ...]:
        held = [base.tile for base in self.target.protect]
        producers = {i: b for i, b in self.standing.items() if not (b.type.is_depot and b.tile in held)}
        return tuple(find_spawns(self, self._built, producers))

    @property
    def spawns_outside(self) -> tuple[Spawn, ...]:
        return tuple(spawn for spawn in self.spawns if not spawn.inside and spawn not in self.pocketed)

    @property
    def pocketed(self) -> tuple[Spawn, ...]:
        """The units that are born into a pocket, or for which the game finds no room."""
        return tuple(spawn for spawn in self.spawns if spawn.trapped or spawn.px is None)

    # Building it

    @cached_property
    def _construction(self) -> Construction:
        return Construction(self.reachability, self.window, self.target.settled)

    def _built_before(self, index: int) -> list[Building]:
        return [building for earlier, building in self.standing.items() if earlier < index]

    @cached_property
    def _to_build(self) -> dict[int, Building]:
        return {index: building for index, building in self.standing.items() if index >= self.first}

    @cached_property
    def steps(self) -> list[Step]:
        """For each building, whether a builder gets to it."""
        return [
            self._construction.step(self._built_before(index), building, alone=index == self.first)
            if index in self._to_build
            else Step(False, False, False)
            for index, building in enumerate(self.buildings)
        ]

    @property
    def builder_cut_off(self) -> tuple[int, ...]:
        """The buildings that the builder of the one before may be unable to reach, even with the gate up."""
        return tuple(index for index, step in enumerate(self.steps) if step.cut_off)

    @cached_property
    def larvae_in_the_way(self) -> tuple[int, ...]:
        """The buildings that have to go where a hatchery keeps its larvae by then."""
        meets_larvae = self._construction.meets_larvae
        return tuple(
            i for i, building in self._to_build.items() if meets_larvae(self._built_before(i), building)
        )

    def in_best_order(self, first: int) -> WallEvaluation | None:
        """The same wall in the order with the fewest faults, or None if it cannot be built in any.

        The `first` buildings stand already, and keep their places.
        """
        order = self._construction.best_order(self.buildings, first)
        wall = replace(self, first=first) if first else self
        return None if order is None else wall.with_buildings(order)

    def spot_inside(self, building: Building) -> Pixel | None:
        return spot_inside(self, self._shut, building)
