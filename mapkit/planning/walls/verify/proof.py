"""Whom a set of buildings and plugs keeps out, and where it lets them in."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mapkit.analysis import Base
from mapkit.game import GROUND_UNITS, TILE_PX, WALKS_PER_TILE, Box, Building, Neutral, Pixel, Unit, UnitType
from mapkit.ground import Flood, Ground, find_hops, upscale
from mapkit.planning.walls.model import Leak, Plug
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.openings import find_openings
from mapkit.planning.walls.verify.plugs import MOST_SLACK_PX, rows_of, slack_px
from mapkit.planning.walls.verify.reachability import Inside, Reachability
from mapkit.planning.walls.verify.required_neutrals import required_neutrals
from mapkit.planning.walls.verify.routes import (
    distance_to_route,
    way_in,
)
from mapkit.planning.walls.verify.sizes import those_that_fit, those_that_hop


class WallProof:
    """The facts that concern the enemy. Each is worked out when first asked for, so a verdict alone is cheap.

    `lifted` are the indices of the buildings that are in the air. Every fact takes the location's
    `open_chokes` to be shut.
    """

    def __init__(
        self,
        reachability: Reachability,
        against: UnitType,
        buildings: Sequence[Building],
        plugs: Sequence[Unit],
        lifted: Collection[int],
    ) -> None:
        self.reachability, self.location, self.against = reachability, reachability.location, against
        self.buildings, self.plugs = tuple(buildings), tuple(plugs)
        self.standing = {index: building for index, building in enumerate(buildings) if index not in lifted}
        self.window = reachability.window([*self.standing.values(), *plugs])
        self.bare = self.location.analysis.ground
        self.unplugged = self.bare.adding(self.standing.values())
        self.closed = self.unplugged.adding(plugs)

    def leaks(self, ground: Ground) -> bool:
        return self.reachability.leaks(ground, self.against, self.window)

    @cached_property
    def holds(self) -> bool:
        return not self.leaks(self.closed)

    @cached_property
    def inside(self) -> Inside:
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

    def is_behind(self, px: Pixel) -> bool:
        """Whether a point is on the base's side. Without a wall that holds, the chokes divide the sides."""
        if not self.holds:
            return self.location.analysis.partition.area_at(px, TILE_PX) in self.location.areas
        spot = self._attacker.nearest(px, TILE_PX)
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
    def _rows(self) -> list[Box]:
        """A box round each row of plugs."""
        return rows_of(self.plugs, self.against)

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
