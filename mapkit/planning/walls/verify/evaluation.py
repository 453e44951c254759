"""What a set of buildings and plugs does, worked out from their boxes alone."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mapkit.analysis import Base
from mapkit.game import GROUND_UNITS, TILE_PX, WALKS_PER_TILE, Box, Building, Neutral, Pixel, Unit, UnitType
from mapkit.ground import Ground, find_hops, upscale
from mapkit.planning.walls.model import Leak, Plug, Spawn, Wall
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.openings import find_openings
from mapkit.planning.walls.verify.order import Construction, Step
from mapkit.planning.walls.verify.plugs import MOST_SLACK_PX, rows_of, slack_px
from mapkit.planning.walls.verify.reachability import Reach, Reachability
from mapkit.planning.walls.verify.required_neutrals import required_neutrals
from mapkit.planning.walls.verify.routes import (
    OFF_ROUTE_PX,
    Route,
    WayOut,
    distance_to_route,
    usual_routes,
    way_in,
    ways_out,
)
from mapkit.planning.walls.verify.sides import find_spawns
from mapkit.planning.walls.verify.sizes import those_that_fit, those_that_hop
from mapkit.planning.walls.verify.summary import summarise
from mapkit.planning.walls.verify.window import Flood


class WallEvaluation:
    """The facts about one wall. Each is worked out when first asked for, so a verdict alone is cheap.

    `buildings` are in build order, and `gate` is the one that lifts to let the owner out. `lifted` are the
    indices of those that are in the air, and the `first` few stand already, so that nobody has to build them.
    Every fact takes the location's `open_chokes` to be shut.
    """

    def __init__(
        self,
        reachability: Reachability,
        against: UnitType,
        buildings: Sequence[Building],
        plugs: Sequence[Unit],
        gate: Building | None,
        *,
        lifted: Collection[int] = (),
        first: int = 0,
    ) -> None:
        self.reachability, self.location, self.against = reachability, reachability.location, against
        self.buildings, self.plugs, self.gate, self.first = tuple(buildings), tuple(plugs), gate, first
        self.standing = {index: building for index, building in enumerate(buildings) if index not in lifted}
        self.window = reachability.window([*self.standing.values(), *plugs])
        self.bare = self.location.analysis.ground
        self.unplugged = self.bare.adding(self.standing.values())
        self.closed = self.unplugged.adding(plugs)

    def fill_in(self, blank: Wall) -> Wall:
        """`blank` with every fact that is reported, its status included."""
        return summarise(self, blank)

    # Keeping the enemy out

    def leaks(self, ground: Ground) -> bool:
        return self.reachability.leaks(ground, self.against, self.window)

    @cached_property
    def holds(self) -> bool:
        return not self.leaks(self.closed)

    @cached_property
    def inside(self) -> Reach:
        """The ground that `against` reaches from the held bases."""
        return self.reachability.inside(self.closed, self.against, hopping=True)

    @cached_property
    def is_proved(self) -> bool:
        """Whether it `holds`, and a second flood, of the whole base and with no window, agrees."""
        return self.holds and not self.inside.open

    @cached_property
    def _holds_without_neutrals(self) -> bool:
        """Most walls do, which settles all that could be asked about neutrals with one flood."""
        terrain_only = Ground(self.bare.terrain, (), self.closed.buildings, self.closed.units)
        return self.holds and not self.leaks(terrain_only)

    @cached_property
    def holds_with_gas(self) -> bool:
        return self._holds_without_neutrals or (
            self.holds and not self.leaks(self.location.with_gas_taken(self.closed))
        )

    def holds_on_unknown_ground(self) -> bool:
        """Whether the wall still holds if every tile that the tables lack turns out to be walkable."""
        terrain = self.closed.terrain
        if not terrain.unknown.any():
            return True
        worst = replace(terrain, walkable=terrain.walkable | upscale(terrain.unknown, WALKS_PER_TILE))
        return not self.reachability.inside(
            replace(self.closed, terrain=worst), self.against, hopping=True
        ).open

    @cached_property
    def needs_plugs(self) -> bool:
        return bool(self.plugs) and self.leaks(self.unplugged)

    @cached_property
    def protected(self) -> list[Base]:
        """The held bases, and any others behind a wall that holds."""
        location = self.location
        others = tuple(location.depot(base).box for base in self.reachability.other_bases)
        if self.holds and self._attacker.joins(others, self.reachability.targets(self.closed)):
            return self.reachability.sheltered(self.inside)
        return list(location.held)

    @cached_property
    def _attacker(self) -> Flood:
        return self.reachability.flood(self.closed, self.against, self.window, hopping=True)

    def _is_behind(self, px: Pixel) -> bool:
        """Whether a point is on the base's side. Without a wall that holds, the chokes divide the sides."""
        if not self.holds:
            return self.location.analysis.partition.area_at(px, TILE_PX) in self.location.areas
        spot = self._attacker.nearest(px, TILE_PX // 2)
        return spot is not None and self._attacker.joins(
            (Box.at(spot),), self.reachability.targets(self.closed)
        )

    @cached_property
    def walks_in(self) -> tuple[UnitType, ...]:
        targets, rivals = self.reachability.targets(self.closed), self.reachability.rivals
        return those_that_fit(
            lambda unit: self.reachability.flood(self.closed, unit, self.window).joins(targets, rivals),
            stopped=[self.against] * self.holds,
        )

    @cached_property
    def hops(self) -> tuple[UnitType, ...]:
        """The units that cannot walk in but can jump a corner."""
        stopped = [unit for unit in GROUND_UNITS if unit not in self.walks_in]
        return those_that_hop(lambda unit: self.reachability.leaks(self.closed, unit, self.window), stopped)

    @cached_property
    def opened_by(self) -> tuple[int, ...]:
        def leaks_without(lost: int) -> bool:
            others = (building for index, building in self.standing.items() if index != lost)
            return self.leaks(self.bare.adding([*others, *self.plugs]))

        links = (i for i, b in self.standing.items() if b.role == "wall" and not b.type.is_gas_building)
        return tuple(filter(leaks_without, links)) if self.holds else ()

    @cached_property
    def relies_on(self) -> tuple[Neutral, ...]:
        if not self.holds or self._holds_without_neutrals:
            return ()
        return required_neutrals(
            self.closed, self.inside.space.window, self.location.analysis.chokes, self.leaks
        )

    @cached_property
    def plugs_with_slack(self) -> tuple[Plug, ...]:
        def slack(index: int) -> int:
            others = self.unplugged.adding(self.plugs[:index] + self.plugs[index + 1 :])
            return slack_px(self.reachability, self.window, others, self.plugs[index], self.against)

        return tuple(Plug(p.type, p.px, slack(i) if self.holds else 0) for i, p in enumerate(self.plugs))

    @property
    def least_slack_px(self) -> int:
        return min((plug.slack_px for plug in self.plugs_with_slack), default=MOST_SLACK_PX)

    # Where it is open

    @cached_property
    def slots(self) -> list[Slot] | None:
        """The openings with the plugs aside, widest first; None if they cannot be told."""
        if self.holds and not self.needs_plugs:
            return []
        return find_openings(self.reachability, self.window, self.unplugged, self.against, self._rows)

    @cached_property
    def leaking_slots(self) -> list[Slot]:
        """The openings that remain with the plugs standing."""
        if self.holds or not self.plugs:
            return [] if self.holds else self.slots or []
        return find_openings(self.reachability, self.window, self.closed, self.against) or []

    @cached_property
    def leak(self) -> Leak | None:
        """A way in through the widest opening, or else over the corner that is nearest to a building."""
        if self.holds:
            return None
        flood = self.reachability.flood(self.closed, self.against, self.window)
        if not flood.joins(self.reachability.targets(self.closed), self.reachability.rivals):
            corners = [
                hop.px for hop in find_hops(self.inside.space) if hop.regions[0] in self.inside.regions
            ]
            boxes = [building.box for building in self.standing.values()]
            hop = min(corners, key=lambda px: min(map(Box.at(px).distance, boxes), default=0), default=None)
            return hop and Leak(self.against, hop, (hop,))
        route = way_in(self.reachability, self.window, self.closed, self.against, self.leaking_slots)
        places = [slot.px for slot in self.leaking_slots[:1]]
        places += [choke.px for choke in self.location.chokes] or route[-1:]
        if route and not self.leaking_slots:
            places = [places[distance_to_route(np.array(places), route).argmin()]]
        return Leak(self.against, places[0], route) if places else None

    # Working for its owner

    @cached_property
    def _settled(self) -> Ground:
        return self.location.with_depots(self.protected)

    @cached_property
    def opened(self) -> Ground:
        """The ground as the owner's army finds it: depots standing, the gate lifted and the plugs aside."""
        return self._settled.adding(building for building in self.standing.values() if building != self.gate)

    def can_leave(self, unit: UnitType) -> bool:
        return self.reachability.lets_out(self.opened, unit, self.window)

    @cached_property
    def is_tight_fit(self) -> bool:
        """Whether the large unit leaves with no pixel to spare, which the pathfinder may not manage."""
        unit = self.location.rules.large_unit
        return self.can_leave(unit) and not self.can_leave(replace(unit, left=unit.left + 1, up=unit.up + 1))

    @cached_property
    def lets_out(self) -> tuple[UnitType, ...]:
        """The units that can leave once the wall is opened, unless they are born where they cannot."""
        home, rivals = self.reachability.depots, self.reachability.rivals
        lost = {
            spawn.type
            for spawn in self.pocketed
            if spawn.px
            and not self.reachability.flood(self.opened, spawn.type, self.window).joins(
                (Box.at(spawn.px),), home + rivals
            )
        }
        return tuple(unit for unit in those_that_fit(self.can_leave) if unit not in lost)

    @cached_property
    def walled_in(self) -> bool:
        """Whether the race's large unit could leave before the wall was built, and no longer can."""
        large = self.location.rules.large_unit
        return not self.can_leave(large) and self.reachability.lets_out(self._settled, large, self.window)

    @cached_property
    def _doors(self) -> list[Pixel]:
        """The middle of the gate and of each row of plugs."""
        return [*([self.gate.px] if self.gate else []), *(row.center for row in self._rows)]

    @cached_property
    def _rows(self) -> list[Box]:
        return rows_of(self.plugs, self.against)

    @cached_property
    def _ways_out(self) -> list[WayOut]:
        """The gate and the plugged openings that the large unit can leave by, or failing that a worker."""
        built, rules = self._settled.adding([*self.standing.values(), *self.plugs]), self.location.rules
        for unit in (rules.large_unit, rules.worker) if self._doors and self.holds else ():
            shut, opened = (
                self.reachability.flood(ground, unit, self.window) for ground in (built, self.opened)
            )
            if ways := ways_out(self.reachability, shut, opened.space, self._is_behind, self._doors):
                return ways
        return []

    @cached_property
    def _off_route(self) -> list[list[float]]:
        """For the route to each other start, its distance from each way out."""
        doors = np.array([way.door for way in self._ways_out])
        routes = usual_routes(self.location, self.location.held[0]) if len(doors) else []
        return [distance_to_route(doors, route).tolist() for route in routes]

    @property
    def off_route_px(self) -> int:
        """How far the nearest way out is from the route without a wall, for the start that it suits least."""
        return round(max(map(min, self._off_route), default=0))

    def is_off_route(self, by_px: int = OFF_ROUTE_PX) -> bool:
        """Whether `off_route_px` is at least `by_px`.

        Every route crosses a choke, so if all doors are near all the chokes' ends, no route need be found.
        """
        ends = [end for choke in self.location.chokes for end in choke.ends_px]
        if ends and all(math.dist(door, end) + TILE_PX < by_px for door in self._doors for end in ends):
            return False
        return self.off_route_px >= by_px

    @property
    def way_out_px(self) -> Route:
        if len(self._ways_out) > 1 and self._off_route:
            return self._ways_out[int(np.sum(self._off_route, axis=0).argmin())].waypoints
        return self._ways_out[0].waypoints if self._ways_out else ()

    @cached_property
    def spawns(self) -> tuple[Spawn, ...]:
        held = [base.tile for base in self.location.held]
        producers = {i: b for i, b in self.standing.items() if not (b.type.is_depot and b.tile in held)}
        built = self._settled.adding(self.standing.values())
        return tuple(
            find_spawns(self.reachability, self.window, built, self.plugs, producers, self._is_behind)
        )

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
        return Construction(self.reachability, self.window, self.location.settled)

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

    def in_best_order(self, first: int = 0) -> WallEvaluation | None:
        """The same wall in the order with the fewest faults, or None if it cannot be built in any.

        The `first` buildings stand already, and keep their places.
        """
        first = max(first, self.first)
        order = self._construction.best_order(self.buildings, first)
        if order is None:
            return None
        if order == self.buildings and first == self.first:
            return self
        other = WallEvaluation(self.reachability, self.against, order, self.plugs, self.gate, first=first)
        # These do not depend on the order, and so need not be worked out again.
        shared = ("_construction", "holds", "holds_with_gas", "inside", "plugs_with_slack", "_ways_out")
        vars(other).update({name: fact for name, fact in vars(self).items() if name in shared})
        return other
