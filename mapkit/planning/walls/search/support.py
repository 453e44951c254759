"""What stands behind a wall: power, creep, addons and the buildings that it does not need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from mapkit.game import TILE_PX, TRAINS, Box, Building, Unit, UnitType, is_source
from mapkit.ground import (
    Ground,
    Ints,
    Mask,
    addon_tile,
    is_powered,
    legal_sites,
    placement_fault,
    site_centers,
    spawn_px,
    within_creep_reach,
)
from mapkit.planning.placement import best_first, distances, is_legal, usual_order
from mapkit.planning.walls.verify import Reach, Reachability

# Far enough behind the wall to be out of melee reach and leave room for a defence, and no further.
DEPTH_PX = 80
_SITES_TRIED = 6


@dataclass(frozen=True, eq=False)
class Draft:
    """A wall that holds: its buildings in build order, its plugs, its gate, and the ground behind it.

    `settled` has every depot behind the wall standing, as it will once the owner has expanded.
    """

    buildings: tuple[Building, ...]
    plugs: tuple[Unit, ...]
    gate: Building | None
    inside: Reach
    settled: Ground

    @property
    def links(self) -> list[Building]:
        return [building for building in self.buildings if building.role == "wall"]

    @property
    def front(self) -> list[Box]:
        """The boxes that the enemy meets."""
        return [link.box for link in self.links] + [plug.box for plug in self.plugs]

    def adding(self, building: Building) -> "Draft":
        return replace(self, buildings=(*self.buildings, building))


class SupportPlacer:
    """Places buildings behind the walls of one site, off `reserved` tiles, leaving `leaver` a way out."""

    def __init__(self, reachability: Reachability, reserved: Mask, leaver: UnitType) -> None:
        self.reachability, self.reserved, self.leaver = reachability, reserved, leaver
        self.rules, self.ground = reachability.location.rules, reachability.location.settled

    def can_leave(self, draft: Draft) -> bool:
        standing = (building for building in draft.buildings if building != draft.gate)
        return self.reachability.from_home(draft.settled.adding(standing), self.leaver).open

    def support(self, draft: Draft, kinds: Sequence[UnitType]) -> Draft | None:
        """The draft with one of each of `kinds` added, all in a legal order; None if that cannot be done."""
        kinds = sorted(kinds, key=lambda kind: not is_source(kind))
        if not kinds:
            order = tuple(usual_order(self.rules, draft.buildings))
            return replace(draft, buildings=order) if is_legal(self.ground, order) else None
        kind, rest = kinds[0], kinds[1:]
        for building in islice(
            self.supports(draft, kind, last_source=kind not in rest), _SITES_TRIED // len(kinds) + 1
        ):
            if self.can_leave(extended := draft.adding(building)) and (done := self.support(extended, rest)):
                return done
        return None

    def supports(self, draft: Draft, kind: UnitType, last_source: bool) -> Iterator[Building]:
        if kind.is_addon:
            parents = (b for b in draft.buildings if b.type == kind.requires[0] and b != draft.gate)
            addons = (Building(kind, addon_tile(parent), "support") for parent in parents)
            yield from (addon for addon in addons if self.has_room(draft, addon))
            return
        x, y = self.sites(draft, kind)
        cost = np.abs(distances(kind, x, y, draft.front).min(axis=0) - DEPTH_PX)
        cost += np.hypot(*(np.array([x, y]).T - Box.around(draft.front).center).T) / 4
        if is_source(kind):
            served = self._served(draft, kind, x, y)
            cost += np.where(served.all(axis=0) | (not last_source), 0, np.inf) - 1000 * served.sum(axis=0)
        yield from best_first(kind, x, y, cost, "support")

    def _served(self, draft: Draft, source: UnitType, x: Ints, y: Ints) -> Mask:
        """For each building still without power or creep, which of the sites would give it that."""
        rows = []
        sources = [building for building in draft.buildings if is_source(building.type)]
        creep = self.ground.adding(sources).creep
        for building in draft.buildings:
            px = building.px
            if building.type.needs_power and not any(
                is_powered(px.x - s.px.x, px.y - s.px.y) for s in sources
            ):
                rows.append(is_powered(px.x - x, px.y - y))
            if building.type.needs_creep:
                bare = np.argwhere(~creep[building.footprint.cells(TILE_PX)])[:, ::-1] + building.tile
                centers = bare * TILE_PX + TILE_PX // 2
                rows.append(
                    np.asarray(within_creep_reach(centers[:, :1] - x, centers[:, 1:] - y).all(axis=0))
                )
        return np.array(rows, dtype=bool).reshape(len(rows), len(x))

    def has_room(self, draft: Draft, building: Building) -> bool:
        if placement_fault(self.ground.adding(draft.buildings), building):
            return False
        on_plug = any(plug.box.overlaps(building.box) for plug in draft.plugs)
        return not on_plug and not self.reserved[building.footprint.cells(TILE_PX)].any()

    def sites(self, draft: Draft, kind: UnitType) -> tuple[Ints, Ints]:
        """The centres of the legal sites that lie wholly behind the wall."""
        taken = self.reserved.copy()
        for plug in draft.plugs:
            taken[plug.box.grown(8).cells(TILE_PX)] = True
        ground = self.ground.adding(usual_order(self.rules, draft.buildings))
        row, column = np.nonzero(legal_sites(ground, kind, taken))
        across, down = site_centers(ground, kind)
        x, y = across[0, column], down[row, 0]
        limit = self.reachability.works.clipped(draft.inside.space.window).grown(
            -kind.width // 2 - 16, -kind.height // 2 - 16
        )
        within = (x >= limit.left) & (x <= limit.right) & (y >= limit.top) & (y <= limit.bottom)
        x, y = x[within], y[within]
        support = np.isin(draft.inside.space.regions_at(x, y), list(draft.inside.regions))
        return x[support], y[support]

    def spawns_astray(self, draft: Draft) -> int:
        """How many producers' usual units would appear outside, or shut in between buildings."""
        ground = draft.settled.adding([*draft.buildings, *draft.plugs])
        astray = 0
        for producer in (building for building in draft.buildings if building.type in TRAINS):
            unit = TRAINS[producer.type][0]
            px = spawn_px(ground, producer, unit)
            astray += px is None or not draft.inside.surrounds(px)
        return astray
