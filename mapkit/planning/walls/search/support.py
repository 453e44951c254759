"""What stands behind a wall: pylons, creep, addons, the opening's other buildings, and static defence."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from operator import le

import numpy as np

from mapkit.game import PYLON, TILE_PX, ZERGLING, Box, Building, UnitType, attack, is_source
from mapkit.ground import (
    Floats,
    Ground,
    Ints,
    Mask,
    addon_tile,
    all_in_window,
    is_powered,
    overlapping,
    placement_fault,
    within_creep_reach,
)
from mapkit.planning.placement import best_first, distances, is_legal, unpowered, usual_order
from mapkit.planning.walls.search import support_costs as costs
from mapkit.planning.walls.search.finder import Finder
from mapkit.planning.walls.verify import WallEvaluation

_SUPPORT_SITES_TRIED, _DEFENSE_SITES_TRIED = 6, 12
# Sites overlap one another, so it takes this many to be sure of room for two buildings.
_ROOMY_SITES = 24

Buildings = tuple[Building, ...]


class SupportPlacer:
    """Adds buildings behind `wall`, which must hold, so that the owner's army can still leave."""

    def __init__(self, finder: Finder, wall: WallEvaluation) -> None:
        self._finder, self._wall, self._rules = finder, wall, finder.target.rules
        self._links = [building.box for building in wall.buildings if building.role == "wall"]
        #: The boxes that the enemy meets.
        self._front = self._links + [plug.box for plug in wall.plugs]

    def with_support(self, buildings: Buildings, kinds: Sequence[UnitType]) -> Buildings | None:
        """`buildings` and one of each of `kinds`, all in a legal order; None if that cannot be done."""
        if not kinds:
            return next(filter(partial(is_legal, self._finder.bare), self._orders(buildings)), None)
        kind, *rest = sorted(kinds, key=lambda kind: not is_source(kind))
        options = self._supports(buildings, kind, rest)
        for building in islice(options, _SUPPORT_SITES_TRIED // len(kinds) + 1):
            if self._can_leave(more := (*buildings, building)) and (done := self.with_support(more, rest)):
                return done
        return None

    def with_defenses(self, buildings: Buildings, number: int) -> Buildings:
        """`buildings` and up to `number` defences, best first, with a pylon if they run out of power."""
        wall, kind = self._wall, self._rules.defense
        links = (building for building in wall.buildings if building.role == "wall")
        worth = [costs.COVERS_GATE if link == wall.gate else costs.COVERS_BUILDING for link in links]
        weights = np.array(worth + [costs.COVERS_PLUG] * len(wall.plugs))
        for _ in range(number):
            found = self._first_harmless(buildings, self._defenses(buildings, weights))
            if found is None and kind.needs_power:
                powered = self._first_harmless(buildings, self._supports(buildings, PYLON, [kind]))
                found = powered and self._first_harmless(powered, self._defenses(powered, weights))
            if not found:
                break
            buildings = found
            covered = self._cover(*np.array([buildings[-1].px]).T)[:, 0] > 0
            weights = weights * np.where(covered, costs.COVERED_AGAIN, 1)
        return buildings

    def has_room(self, buildings: Buildings, building: Building) -> bool:
        if placement_fault(self._finder.bare.adding(buildings), building):
            return False
        on_plug = any(plug.box.overlaps(building.box) for plug in self._wall.plugs)
        return not on_plug and not self._finder.reserved[building.footprint.cells(TILE_PX)].any()

    def _orders(self, buildings: Buildings) -> Iterator[Buildings]:
        """What is kept comes first, unless it lacks the power or the creep that a new building brings."""
        kept = len(self._finder.request.keep)
        standing = usual_order(self._rules, buildings[:kept])
        new = usual_order(self._rules, buildings[kept:], sources_first=False)
        yield (*standing, *new)
        yield (*standing, *_sources_when_needed(self._finder.bare.adding(standing), new))
        yield (*standing, *usual_order(self._rules, new))
        yield tuple(usual_order(self._rules, buildings))

    def _can_leave(self, buildings: Buildings) -> bool:
        standing = (building for building in buildings if building != self._wall.gate)
        return self._finder.lets_out(self._settled.adding(standing))

    @cached_property
    def _settled(self) -> Ground:
        return self._finder.target.with_depots(self._wall.protected)

    def _supports(
        self, buildings: Buildings, kind: UnitType, to_come: Sequence[UnitType]
    ) -> Iterator[Building]:
        if kind.is_addon:
            parents = (b for b in buildings if b.type == kind.requires[0] and b != self._wall.gate)
            addons = (Building(kind, addon_tile(parent), "support") for parent in parents)
            return (addon for addon in addons if self.has_room(buildings, addon))
        x, y = self._sites(buildings, kind)
        cost = costs.support_cost(self._finder.target, kind, x, y, self._front, self._wall.plugs)
        if is_source(kind):
            served = self._served(buildings, x, y)
            cost += np.where(served.all(axis=0) | (kind in to_come), 0, np.inf) - 1000 * served.sum(axis=0)
        for later in (later for later in to_come if kind == PYLON and later.needs_power):
            # On cramped ground, the best site for a pylon may leave no room for what it is to power.
            later_x, later_y = self._sites(buildings, later, powered=False)
            room = is_powered(later_x[:, None] - x, later_y[:, None] - y).sum(axis=0)
            cost += 100 * (room < _ROOMY_SITES)
        return best_first(kind, x, y, cost, "support")

    def _served(self, buildings: Buildings, x: Ints, y: Ints) -> Mask:
        """For each building still without power or creep, whether a source at each site would serve it."""
        rows = [is_powered(px.x - x, px.y - y) for px in unpowered(buildings)]
        ground = self._finder.bare.adding(building for building in buildings if is_source(building.type))
        for building in (building for building in buildings if building.type.needs_creep):
            bare = np.argwhere(~ground.creep[building.footprint.cells(TILE_PX)])[:, ::-1] + building.tile
            centers = bare * TILE_PX + TILE_PX // 2
            rows.append(np.asarray(within_creep_reach(centers[:, :1] - x, centers[:, 1:] - y).all(axis=0)))
        return np.array(rows, dtype=bool).reshape(len(rows), len(x))

    def _sites(self, buildings: Buildings, kind: UnitType, *, powered: bool = True) -> tuple[Ints, Ints]:
        """The centres of the legal sites that lie behind the wall."""
        x, y = self._finder.sites(kind)
        width, height = (side * TILE_PX // 2 for side in kind.size_tiles)
        footprints = np.array([x - width, y - height, x + width - 1, y + height - 1]).T
        free = np.ones(len(x), dtype=bool)
        for box in (*(b.footprint for b in buildings), *(plug.box.grown(8) for plug in self._wall.plugs)):
            free &= ~overlapping(footprints, box)
        if kind.needs_power and powered:
            pylons = [building.px for building in buildings if building.type == PYLON]
            free &= np.any([is_powered(x - pylon.x, y - pylon.y) for pylon in pylons], axis=0)
        if kind.needs_creep:
            creep = self._finder.bare.adding(usual_order(self._rules, buildings)).creep
            free &= all_in_window(creep, *kind.size_tiles)[(y - height) // TILE_PX, (x - width) // TILE_PX]
        x, y = x[free], y[free]
        behind = self._wall.inside.holds_each(x, y)
        return x[behind], y[behind]

    def _cover(self, x: Ints, y: Ints) -> Floats:
        """For each box of the front (rows) and each site: 1 if a defence there hits its attackers.

        They stand on the far side of what they attack, so reaching only the box itself counts half.
        """
        kind = self._rules.defense
        shot = attack(kind, ZERGLING)
        assert shot is not None
        away = distances(kind, x, y, self._front)
        depths = np.array([[min(box.right - box.left, box.bottom - box.top) + 16] for box in self._front])
        return np.asarray((away <= shot.range_px) * 0.5 + (away + depths <= shot.range_px) * 0.5)

    def _defenses(self, buildings: Buildings, weights: Floats) -> Iterator[Building]:
        kind = self._rules.defense
        x, y = self._sites(buildings, kind)
        cover = self._cover(x, y)
        cost = costs.defense_cost(
            self._finder.target, kind, x, y, self._links, self._wall.plugs, weights @ cover
        )
        return best_first(kind, x, y, np.where(cover.any(axis=0), cost, np.inf), "defense")

    def _first_harmless(self, buildings: Buildings, options: Iterator[Building]) -> Buildings | None:
        """With the first option that a builder reaches, and that does no harm to where units appear."""
        reachability, ground = self._wall.reachability, self._settled.adding(buildings)
        builder, home = reachability.flood(ground, self._rules.worker), reachability.home(ground)
        before = _harms(self._wall.with_buildings(buildings))
        for building in islice(options, _DEFENSE_SITES_TRIED):
            more = (*buildings, building)
            is_usable = builder.joins(home, (Box.at(building.px),)) and self._can_leave(more)
            if is_usable and all(map(le, _harms(self._wall.with_buildings(more)), before)):
                return more
        return None


def _harms(wall: WallEvaluation) -> tuple[int, ...]:
    """The counts that a defence must not raise. The last is of large units that are born but cannot leave."""
    large, enemy = wall.target.rules.large_unit, wall.reachability.attackers
    spots = [(Box.at(spawn.px),) for spawn in wall.spawns if spawn.px and spawn.type == large]
    shut_in = sum(not wall.flood(wall.opened, large).joins(spot, enemy) for spot in spots)
    return len(wall.spawns_outside), len(wall.pocketed), len(wall.larvae_in_the_way), shut_in


def _sources_when_needed(ground: Ground, buildings: Sequence[Building]) -> list[Building]:
    """The same order, but with each source of power or creep just before the first building that needs it."""
    sources = [building for building in buildings if is_source(building.type)]
    order: list[Building] = []
    for building in buildings:
        if building not in sources:
            if placement_fault(ground.adding(order), building):
                order += [s for s in sources if not placement_fault(ground.adding([*order, s]), building)][:1]
            order.append(building)
    return [*order, *(source for source in sources if source not in order)]
