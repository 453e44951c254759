"""Whom a set of buildings and plugs keeps out, and where it lets them in."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mapkit.analysis import Base
from mapkit.game import GROUND_UNITS, TILE_PX, WALKS_PER_TILE, Box, Building, Neutral, Pixel, Unit, UnitType
from mapkit.ground import Flood, Goals, Ground, Window, find_hops, upscale
from mapkit.planning.walls.model import Leak, Plug, most_slack_px
from mapkit.planning.walls.target import Target
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.openings import find_openings
from mapkit.planning.walls.verify.plugs import rows_of, shrunk
from mapkit.planning.walls.verify.reachability import Inside, Reachability
from mapkit.planning.walls.verify.required_neutrals import required_neutrals
from mapkit.planning.walls.verify.routes import distance_to_route, way_in
from mapkit.planning.walls.verify.sizes import those_that_fit, those_that_hop


@dataclass(frozen=True, eq=False)
class WallProof:
    """The facts that concern the enemy. Each is worked out when first asked for, so a verdict alone is cheap.

    Every fact takes the chokes that the target leaves open to be shut.
    """

    reachability: Reachability
    against: UnitType
    buildings: tuple[Building, ...]
    plugs: tuple[Unit, ...]
    #: How far off their pixels all plugs should be allowed to be.
    slack: int
    #: The indices of the buildings that are in the air.
    lifted: tuple[int, ...] = ()

    @property
    def target(self) -> Target:
        return self.reachability.target

    @cached_property
    def standing(self) -> dict[int, Building]:
        """The buildings that count. A protected base's own depot does only if it is given the role "wall"."""
        depots = list(map(self.target.depot, self.target.protect))
        return {i: b for i, b in enumerate(self.buildings) if i not in self.lifted and b not in depots}

    @cached_property
    def window(self) -> Window:
        return self.reachability.window([*self.standing.values(), *self.plugs])

    @property
    def bare(self) -> Ground:
        return self.target.analysis.ground

    @cached_property
    def unplugged(self) -> Ground:
        return self.bare.adding(self.standing.values())

    @cached_property
    def closed(self) -> Ground:
        return self.unplugged.adding(self.plugs)

    def flood(self, ground: Ground, unit: UnitType) -> Flood:
        return self.reachability.flood(ground, unit, self.window)

    def leaks(self, ground: Ground) -> bool:
        return self.reachability.leaks(ground, self.against, self.window)

    @cached_property
    def _goals(self) -> Goals:
        return self.reachability.goals(self.closed)

    @cached_property
    def holds(self) -> bool:
        """With the plugs on their very pixels, and the map as it begins."""
        return self._needs_no_neutrals or not self.leaks(self.closed)

    @cached_property
    def inside(self) -> Inside:
        """The ground that `against` reaches from the protected bases."""
        return self.reachability.inside(self.closed, self.against)

    @cached_property
    def is_proved(self) -> bool:
        """Whether it `holds`, and a second flood, of the whole base and with no window, agrees."""
        return self.holds and not self.inside.open

    # Slack, and how long it lasts

    def _built_on(self, ground: Ground, slack_px: int) -> Ground:
        return ground.adding([*self.standing.values(), *shrunk(self.plugs, slack_px)])

    @cached_property
    def _without_neutrals(self) -> Ground:
        return self._built_on(Ground(self.bare.terrain), self.slack)

    @cached_property
    def _needs_no_neutrals(self) -> bool:
        """Most walls hold with the slack and no neutral at all. Then one flood settles many questions."""
        return not self.leaks(self._without_neutrals)

    def holds_on(self, ground: Ground, slack_px: int) -> bool:
        """Whether it holds with the neutrals of `ground` and with this slack, which is at most `slack`."""
        return self._needs_no_neutrals or not self.leaks(self._built_on(ground, slack_px))

    @cached_property
    def has_slack(self) -> bool:
        """Whether it also holds with every plug off by `slack`."""
        is_provable = all(self.slack <= most_slack_px(plug.type) for plug in self.plugs)
        return self.holds and is_provable and self.holds_on(self.bare, self.slack)

    @property
    def _slack_held(self) -> int:
        """A checked wall may lack the slack. Questions about its neutrals are then asked without any."""
        return self.slack if self.has_slack else 0

    @cached_property
    def holds_with_gas(self) -> bool:
        return self.holds and self.holds_on(self.target.with_gas_taken, self._slack_held)

    @cached_property
    def late_game(self) -> Ground:
        """The bare ground with the gas taken, and every protected base mined out."""
        further = [patch for base in self.protected[len(self.target.protect) :] for patch in base.minerals]
        return self.target.late_game.without(further) if further else self.target.late_game

    @cached_property
    def lasts(self) -> bool:
        return self.holds and (self._needs_no_neutrals or self.holds_on(self.late_game, self._slack_held))

    @property
    def leans_on_minerals(self) -> bool:
        return self.holds_with_gas and not self.lasts

    @cached_property
    def relies_on(self) -> tuple[Neutral, ...]:
        if not self.holds or self._needs_no_neutrals:
            return ()
        # Of two mineral lines that block one corridor, the wall should count on the one that is not its own.
        ground = self.bare.without(self.target.minerals) if self.lasts else self.bare
        return required_neutrals(
            self._built_on(ground, self._slack_held), self.target.analysis.chokes, self.leaks
        )

    @property
    def neutral_pieces(self) -> list[Neutral]:
        """Those of `relies_on` that can be removed, and that a building or a plug seals against."""
        if self._needs_no_neutrals:
            return []
        sides = self.against.width, self.against.height
        pieces = [box.grown(*sides) for box in (*self.closed.building_boxes, *self._rows)]
        beside = [n for n in self.bare.neutrals if n.removable and any(map(n.box.overlaps, pieces))]
        return [neutral for neutral in beside if neutral in self.relies_on]

    @property
    def _latest_held(self) -> Ground:
        """The bare ground at the latest time of the game at which the wall still holds."""
        return (
            self.late_game if self.lasts else self.target.with_gas_taken if self.holds_with_gas else self.bare
        )

    @cached_property
    def _latest_unplugged(self) -> Ground:
        return self._latest_held.adding(self.standing.values())

    @cached_property
    def plugs_with_slack(self) -> tuple[Plug, ...]:
        """The slack is what the wall keeps for as long as it holds."""
        most = min((most_slack_px(plug.type) for plug in self.plugs), default=0)
        slack = self._slack_held
        more = range(slack + 1, most + 1) if self.holds else ()
        slack += bisect(more, False, key=lambda px: self.leaks(self._built_on(self._latest_held, px)))
        return tuple(Plug(plug.type, plug.px, slack) for plug in self.plugs)

    # Who gets in

    def holds_on_unknown_ground(self) -> bool:
        """Whether the wall still holds if every tile that the tables lack turns out to be walkable."""
        terrain = self.closed.terrain
        if not terrain.unknown.any():
            return True
        worst = replace(terrain, walkable=terrain.walkable | upscale(terrain.unknown, WALKS_PER_TILE))
        return not self.reachability.inside(replace(self.closed, terrain=worst), self.against).open

    @cached_property
    def needs_plugs(self) -> bool:
        """Now, or once the gas is taken or the minerals are gone."""
        return bool(self.plugs) and self.leaks(self._latest_unplugged)

    @cached_property
    def protected(self) -> list[Base]:
        """The target's bases, and any others behind a wall that holds."""
        target = self.target
        others = tuple(target.depot(base).box for base in self.reachability.other_bases)
        if self.holds and self._attacker.joins(others, self._goals):
            return self.reachability.sheltered(self.inside)
        return list(target.protect)

    @property
    def shelters_a_further_base(self) -> bool:
        return any(b not in self.target.protect and b.area not in self.target.areas for b in self.protected)

    @property
    def parts_its_bases(self) -> bool:
        """Whether it is really two walls, with the enemy's ground between the main and the expansion."""
        first, *others = self.reachability.depots
        return not all(self._attacker.joins((first,), (depot,)) for depot in others)

    def is_elsewhere(self, links: Sequence[Building]) -> bool:
        """Whether it fails to close the very chokes that were asked for, though it holds.

        It may stand at another choke. Or it may enclose only the base, so that enemies still walk through the
        chokes to those that are left open.
        """
        target, pieces = self.target, [link.px for link in links] + [plug.px for plug in self.plugs]
        if not (target.not_at and pieces):
            return False
        free = (px for px in target.inside_open_exits if self._attacker.nearest(px, TILE_PX))
        return target.is_nearer_to_another_choke(pieces) or not all(map(self.is_behind, free))

    @cached_property
    def _attacker(self) -> Flood:
        ground = self._without_neutrals if self._needs_no_neutrals else self.closed
        return self.reachability.flood(ground, self.against, self.window, hopping=True)

    def is_behind(self, px: Pixel) -> bool:
        """Whether a point is on the base's side. Without a wall that holds, the chokes divide the sides."""
        if not self.holds:
            return self.target.analysis.partition.area_at(px, TILE_PX) in self.target.areas
        spot = self._attacker.nearest(px, TILE_PX)
        return spot is not None and self._attacker.joins((Box.at(spot),), self._goals)

    @cached_property
    def walks_in(self) -> tuple[UnitType, ...]:
        goals, attackers = self._goals, self.reachability.attackers
        return those_that_fit(
            lambda unit: self.flood(self.closed, unit).joins(goals, attackers),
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

    # Where it is open

    @cached_property
    def _rows(self) -> list[Box]:
        """A box round each row of plugs."""
        return rows_of(self.plugs, self.against)

    @cached_property
    def slots(self) -> list[Slot] | None:
        """The openings with the plugs aside, widest first; None if they cannot be told.

        They are those of the late game, since minerals may hide a gap that a plug is there to close.
        """
        if self.holds and not self.needs_plugs:
            return []
        return find_openings(self.reachability, self.window, self._latest_unplugged, self.against, self._rows)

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
        flood = self.flood(self.closed, self.against)
        if not flood.joins(self._goals, self.reachability.attackers):
            corners = [
                hop.px for hop in find_hops(self.inside.space) if hop.regions[0] in self.inside.regions
            ]
            boxes = [building.box for building in self.standing.values()]
            hop = min(corners, key=lambda px: min(map(Box.at(px).distance, boxes), default=0), default=None)
            return hop and Leak(self.against, hop, (hop,))
        route = way_in(self.reachability, self.closed, self.against, self.leaking_slots)
        places = [slot.px for slot in self.leaking_slots[:1]]
        places += [choke.px for choke in self.target.lines] or route[-1:]
        if route and not self.leaking_slots:
            places = [places[distance_to_route(places, route).argmin()]]
        return Leak(self.against, places[0], route) if places else None
