"""The search in one zone: its obstacles, its building sites, and the chains that they allow."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from mapkit.analysis import Encloser
from mapkit.game import TILE_PX, ZERGLING, Box, Building, Pixel, Tile, Unit, UnitType, is_source
from mapkit.ground import FreeSpace, Ground, Ints, Mask, Window, all_in_window, open_sites, overlapping
from mapkit.planning.placement import unpowered
from mapkit.planning.walls.building_sets import BuildingSet
from mapkit.planning.walls.rank import FURTHER_TILES, Costs, Zone
from mapkit.planning.walls.request import WallRequest
from mapkit.planning.walls.search.budget import Budget
from mapkit.planning.walls.search.chains import ChainSearch, SearchState, Step
from mapkit.planning.walls.search.contacts import Contacts, Sites
from mapkit.planning.walls.search.obstacles import ObstacleGroups
from mapkit.planning.walls.verify import Reachability

# A building reaches two tiles from its centre, and a row of plugs about three beyond that.
_OVERHANG_TILES = 5
# The next building of a wall has its centre at most this far from the one before.
_BESIDE_KEPT_TILES = 5
# A ray keeps the search to loops that leave its point outside, but doubles the tables. The proof refuses any
# loop that encloses a start or a base which got no ray.
_MOST_RIVAL_RAYS, _MOST_BASE_RAYS = 2, 1
_CREEP_REACH_TILES = 12


class Chain(NamedTuple):
    """A loop of `contacts`, and the buildings in it."""

    links: tuple[Building, ...]
    steps: Sequence[Step]
    contacts: Contacts | None


class Finder:
    """Lists the chains of one zone."""

    def __init__(self, zone: Zone, request: WallRequest, budget: Budget) -> None:
        self.zone, self.target, self.request, self.budget = zone, zone.target, request, budget
        target = zone.target
        by_kept = (
            kept.footprint.grown(_BESIDE_KEPT_TILES * TILE_PX)
            for kept in request.keep
            if target.from_each_line(*np.array([kept.px]).T).min() <= FURTHER_TILES * TILE_PX
        )
        self._boxes = list(zone.only_in or by_kept)
        windows = self._boxes if zone.only_in else [*self._boxes, *target.around_lines(zone.tiles)]
        self._window = (
            Box.around(windows).grown(_OVERHANG_TILES * TILE_PX).clipped(target.analysis.terrain.bounds)
        )
        works = Box.around([self._window, *(kept.footprint for kept in request.keep)])
        self.reachability = Reachability(target, works)
        #: The ground on which the wall is built, and the same with what is kept of it.
        self.bare = target.settled.near(works.grown(_CREEP_REACH_TILES * TILE_PX))
        self.ground = self.bare.adding(request.keep)
        #: The ground with only those obstacles that the wall may count on.
        self.counted_on = target.mid_game if zone.leans_on_minerals else target.late_game
        if not request.lasting:
            self.counted_on = target.analysis.ground
        self.costs = Costs(target, request)
        self.reserved = target.analysis.kept_clear.copy()
        for tile in request.avoid:
            self.reserved[tile.y, tile.x] = True
        self._sites: dict[UnitType, tuple[Ints, Ints]] = {}
        self._link_sites: dict[UnitType, Sites] = {}
        self._searches: dict[tuple[UnitType, ...], ChainSearch] = {}

    @cached_property
    def leaver(self) -> UnitType:
        """The unit that the wall must let out: the large one, unless that is shut in already."""
        rules = self.target.rules
        ground = self.target.settled.adding(kept for kept in self.request.keep if not kept.type.lifts)
        return next(
            (u for u in (rules.large_unit, rules.worker) if self.reachability.lets_out(ground, u)), ZERGLING
        )

    def lets_out(self, ground: Ground, window: Window | None = None) -> bool:
        """Whether the `leaver` gets out. The large unit is tried first, since that usually saves a flood."""
        can_leave = partial(self.reachability.lets_out, ground, window=window)
        return can_leave(self.target.rules.large_unit) or can_leave(self.leaver)

    def chains(self, buildings: BuildingSet) -> Iterator[tuple[float, Chain | None]]:
        """This set's chains with their sites' cost, cheapest first. For None, see `ChainSearch.chains`."""
        keep = self.request.keep
        if keep and not buildings.links and not buildings.plugs:
            yield 0, Chain((), (), None)
            return
        if self._groups is None:
            return
        kinds = tuple(dict.fromkeys(kind for kind in self.request.pools[buildings.pool] if not kind.is_addon))
        if kinds not in self._searches:
            self._searches[kinds] = self._new_search(self._groups, kinds)
        search, seen = self._searches[kinds], set()
        contacts = search.contacts
        on_creep = any(kind.needs_creep for kind in kinds) and not any(map(is_source, buildings.buildings))
        counts = tuple(map(buildings.links.count, kinds))
        # Kept buildings may have left no gap that the large unit fits through.
        is_shut_in = bool(keep) and self.leaver != self.target.rules.large_unit
        needs_exit = buildings.needs_exit and not is_shut_in
        for cost, steps in search.chains(SearchState(counts, buildings.plugs, needs_exit, on_creep)):
            # Each loop is found once in either direction.
            nodes = frozenset(step.node for step in steps or ())
            if steps is None:
                yield cost, None
            elif nodes not in seen:
                seen.add(nodes)
                links = tuple(contacts.building(node) for node in sorted(nodes) if node < contacts.placements)
                # A pylon behind the wall is placed later, to suit the chain.
                has_power = any(map(is_source, buildings.support)) or not unpowered([*keep, *links])
                yield cost, Chain(links, steps, contacts) if has_power else None

    def sites(self, kind: UnitType) -> tuple[Ints, Ints]:
        """The centres at which `kind` may stand, in the wall or behind it, given power and creep."""
        if kind not in self._sites:
            ground = self.ground
            sites = open_sites(ground, kind, self.reserved)
            if kind.needs_creep:
                sites &= all_in_window(ground.terrain.takes_creep | ground.creep, *kind.size_tiles)
            width, height = (side * TILE_PX // 2 for side in kind.size_tiles)
            left, top, right, bottom = self._window
            corners = Box(
                left + TILE_PX - 1, top + TILE_PX - 1, right + 1 - 2 * width, bottom + 1 - 2 * height
            )
            rows, columns = corners.cells(TILE_PX)
            row, column = np.nonzero(sites[rows, columns])
            x, y = (column + columns.start) * TILE_PX + width, (row + rows.start) * TILE_PX + height
            allowed = self._is_within(x, y)
            self._sites[kind] = x[allowed], y[allowed]
        return self._sites[kind]

    def allows(self, links: Sequence[Building], plugs: Sequence[Unit]) -> bool:
        """Plugs keep off the mining lanes. No piece seals against the line across a choke that stays open."""
        unit, (x, y) = self.request.attacker, np.array([u.px for u in plugs], dtype=int).reshape(-1, 2).T
        boxes = [link.box for link in links] + [plug.box for plug in plugs]
        leans = any(
            overlapping(self.target.shut_exits, b.grown(unit.width, unit.height)).any() for b in boxes
        )
        return not leans and bool((self._is_within(x, y) & ~self.reserved[y // TILE_PX, x // TILE_PX]).all())

    def _is_within(self, x: Ints, y: Ints) -> Mask:
        """Whether each point is as near to a choke as the request demands."""
        if self.request.within is None:
            return np.ones(len(x), dtype=bool)
        return np.asarray(self.target.from_each_line(x, y).min(axis=0) <= self.request.within * TILE_PX)

    @cached_property
    def _space(self) -> FreeSpace:
        """The attacker's free space: round the protected areas, or all of it if the wall may be far off."""
        target, terrain = self.target, self.target.analysis.terrain
        near = Box.around([target.extent, self._window]).grown(2 * TILE_PX).clipped(terrain.bounds)
        boxes = [self.counted_on.adding(self.request.keep).obstacles, target.shut_exits]
        window = terrain.bounds if self.zone.may_shelter else near
        return FreeSpace(terrain, np.concatenate(boxes), self.request.attacker, window)

    @cached_property
    def _groups(self) -> ObstacleGroups | None:
        target, space = self.target, self._space
        held = [px for base in target.protect if (px := space.nearest(base.px))]
        regions = {space.region_at(px) for px in held}

        def spot(px: Pixel) -> Pixel | None:
            near = space.nearest(px) if space.window.contains(px) else None
            return near if near and {space.region_at(near)} == regions else None

        # Attackers that can walk to each other outside the chokes are on one side of any wall, so one ray
        # serves them all. The furthest is chosen, since its ray is the least likely to cross the window.
        attackers: list[Pixel] = []
        encloser = Encloser(target.analysis.partition, target.attackers, target.protect[0])
        covered: set[int | None] = set()
        for rival in sorted(target.attackers, key=lambda base: -self._window.distance(Box.at(base.px))):
            if rival.area not in covered and (px := spot(rival.px)):
                attackers.append(px)
                covered |= encloser.spread([] if rival.area is None else [rival.area], target.areas)
        beyond = not all(space.window.contains(rival.px) for rival in target.attackers)
        if not held or not (attackers or beyond):
            return None
        others = [b for b in target.analysis.bases if not b.start and b.area not in target.areas]
        others.sort(key=lambda base: min(math.dist(base.px, choke.px) for choke in target.lines))
        bases = [] if self.zone.may_shelter else list(filter(None, (spot(base.px) for base in others)))
        enemies = attackers[:_MOST_RIVAL_RAYS] + bases[:_MOST_BASE_RAYS]
        self.budget.spend(len(space.start) // 100)
        return ObstacleGroups(space, held, enemies, self._window, enemy_beyond=beyond)

    def _new_search(self, groups: ObstacleGroups, kinds: tuple[UnitType, ...]) -> ChainSearch:
        for kind in set(kinds).difference(self._link_sites):
            self._link_sites[kind] = self._find_link_sites(kind)
        sites = [self._link_sites[kind] for kind in kinds]
        contacts = Contacts(groups, sites, self.request.plug, self.request.slack, self.budget)
        on_creep = np.ones(contacts.placements, dtype=bool)
        for (kind, tiles, _), span in zip(sites, contacts.spans, strict=True):
            if kind.needs_creep:
                on_creep[span] = all_in_window(self.ground.creep, *kind.size_tiles)[tuple(tiles.T[::-1])]
        return ChainSearch(contacts, on_creep)

    def _find_link_sites(self, kind: UnitType) -> Sites:
        x, y = self.sites(kind)
        near = self.target.from_each_line(x, y).min(axis=0) <= self.zone.tiles * TILE_PX
        near &= not self.zone.only_in
        for left, top, right, bottom in self._boxes:
            near |= (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        x, y = x[near], y[near]
        tiles = (np.column_stack([x, y]) - kind.center_at(Tile(0, 0))) // TILE_PX
        return Sites(kind, tiles, self.costs.of_sites(kind, x, y))
