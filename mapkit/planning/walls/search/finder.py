"""From chains to walls that work, for one site and one window round its chokes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mapkit.game import TILE_PX, ZERGLING, Box, Building, Pixel, UnitType, is_source
from mapkit.ground import FreeSpace, all_in_window, is_powered, open_sites, site_centers
from mapkit.planning.placement import is_legal, usual_order
from mapkit.planning.walls.location import WallLocation
from mapkit.planning.walls.rank import set_cost, site_cost
from mapkit.planning.walls.request import Request
from mapkit.planning.walls.search.building_sets import BuildingSet
from mapkit.planning.walls.search.chains import Budget, ChainSearch, SearchState, Step
from mapkit.planning.walls.search.contacts import Candidates, Contacts
from mapkit.planning.walls.search.obstacles import ObstacleGroups
from mapkit.planning.walls.search.plugs import place_plugs
from mapkit.planning.walls.search.support import Draft, SupportPlacer
from mapkit.planning.walls.verify import Reachability, walkable_order

# What trying a chain out costs in steps of the search: so many, and more for the free space that it looks at.
STEPS_PER_LOOK, CELLS_PER_STEP = 100, 3000
# A building reaches at most this far from its centre, and a plug this far beyond a building.
_OVERHANG_TILES = 5
_MOST_ENEMY_RAYS = 2


class Finder:
    """Searches among buildings whose centres are within `window_tiles` of a choke."""

    def __init__(self, location: WallLocation, request: Request, space: FreeSpace, window_tiles: int) -> None:
        self.location, self.request, self.space = location, request, space
        self.windows = location.around_chokes(window_tiles)
        works = (
            Box.around(self.windows)
            .grown(_OVERHANG_TILES * TILE_PX)
            .clipped(location.analysis.terrain.bounds)
        )
        self.reachability = Reachability(location, works)
        self._searches: dict[tuple[UnitType, ...], ChainSearch] = {}
        self.reserved = location.analysis.kept_clear.copy()
        for tile in request.avoid:
            self.reserved[tile.y, tile.x] = True

    @cached_property
    def placer(self) -> SupportPlacer:
        rules = self.location.rules
        # Where even the bare terrain keeps large units in, a wall need only let out what could leave before.
        sizes = (rules.large_unit, rules.worker, ZERGLING)
        leaver = next(
            (unit for unit in sizes if self.reachability.from_home(self.location.settled, unit).open),
            ZERGLING,
        )
        return SupportPlacer(self.reachability, self.reserved, leaver)

    @cached_property
    def _held_px(self) -> list[Pixel]:
        return [px for base in self.location.held if (px := self.space.nearest(base.px))]

    @cached_property
    def _groups(self) -> ObstacleGroups | None:
        """Enemies that can meet without coming past the chokes share one ray, that of the furthest."""
        location, space = self.location, self.space
        regions = {space.region_at(px) for px in self._held_px}
        enemies: list[Pixel] = []
        covered: set[int | None] = set()
        for rival in sorted(
            location.rivals, key=lambda base: -self.reachability.works.distance(Box.at(base.px))
        ):
            px = space.nearest(rival.px)
            if px and {space.region_at(px)} == regions and rival.area not in covered:
                enemies.append(px)
                covered |= location.outside_from(rival)
        return (
            ObstacleGroups(space, self._held_px, enemies[:_MOST_ENEMY_RAYS], self.reachability.works)
            if enemies
            else None
        )

    def drafts(
        self,
        pool: Sequence[UnitType],
        building_sets: Sequence[BuildingSet],
        budget: Budget,
        wanted: Callable[[list[Building]], bool],
    ) -> Iterator[Draft]:
        """The walls made of one of `mixes`, best first, among those whose links are `wanted`."""
        if self._groups is None:
            return
        kinds = tuple(dict.fromkeys(kind for kind in pool if not kind.is_addon))
        if kinds not in self._searches:
            self._searches[kinds] = self._new_search(self._groups, kinds)
        search = self._searches[kinds]
        states = []
        for building_set in building_sets:
            on_creep = self.location.rules.race == "zerg" and not any(map(is_source, building_set.buildings))
            state = SearchState(tuple(map(building_set.links.count, kinds)), building_set.gaps, on_creep)
            states.append((set_cost(building_set.links, building_set.support, len(building_set.gaps)), state))
        seen = set()
        contacts = search.contacts
        for index, chain in search.chains(states, budget):
            nodes = sorted(step.node for step in chain if step.node < contacts.placements)
            if (key := (index, *nodes)) not in seen:
                seen.add(key)
                links, cells_before = list(map(contacts.building, nodes)), self.reachability.cells_seen
                if wanted(links) and (
                    draft := self._realise(contacts, chain, links, building_sets[index], budget)
                ):
                    yield draft
                budget.spend((self.reachability.cells_seen - cells_before) // CELLS_PER_STEP)

    def _realise(
        self,
        contacts: Contacts,
        chain: list[Step],
        links: list[Building],
        building_set: BuildingSet,
        budget: Budget,
    ) -> Draft | None:
        """The cheap tests come first."""
        location, against = self.location, self.request.against
        budget.spend(4)
        if not any(map(is_source, building_set.support)):
            pylons = [link.px for link in links if is_source(link.type)]
            for x, y in (link.px for link in links if link.type.needs_power):
                if not any(is_powered(x - pylon.x, y - pylon.y) for pylon in pylons):
                    return None
            if any(link.type.needs_creep for link in links):
                budget.spend(STEPS_PER_LOOK // 5)
                if not is_legal(location.settled, usual_order(location.rules, links)):
                    return None
        budget.spend(STEPS_PER_LOOK * (1 + sum(gap.plugs for gap in building_set.gaps)))
        plugs = place_plugs(contacts, chain, location.settled.adding(links))
        if plugs is None:
            return None
        inside = self.reachability.inside(
            location.analysis.ground.adding([*links, *plugs]), against, hopping=True
        )
        if inside.open:
            return None
        gates: list[Building | None] = [
            link for link in usual_order(location.rules, links) if link.type.lifts
        ]
        settled = location.with_depots(self.reachability.sheltered(inside))
        drafts = (Draft(tuple(links), tuple(plugs), gate, inside, settled) for gate in gates or [None])
        draft = next(filter(self.placer.can_leave, drafts), None)
        if draft is None:
            return None
        budget.spend(STEPS_PER_LOOK * len(building_set.support))
        return self.placer.support(draft, building_set.support)

    def in_walkable_order(self, draft: Draft) -> Draft | None:
        order = walkable_order(self.reachability, draft.settled, draft.buildings)
        return None if order is None else replace(draft, buildings=tuple(order))

    def _new_search(self, groups: ObstacleGroups, kinds: tuple[UnitType, ...]) -> ChainSearch:
        candidates = [self._candidates(kind) for kind in kinds]
        creep = self.location.settled.creep
        on_creep = [
            (all_in_window(creep, *kind.size_tiles) | (not kind.needs_creep))[sites]
            for kind, sites, _ in candidates
        ]
        contacts = Contacts(groups, candidates, self.request.defaults.plug)
        return ChainSearch(contacts, np.concatenate([np.zeros(0, dtype=bool), *on_creep]))

    def _candidates(self, kind: UnitType) -> Candidates:
        ground = self.location.settled
        sites = open_sites(ground, kind, self.reserved)
        if kind.needs_creep:
            sites &= all_in_window(ground.terrain.takes_creep | ground.creep, *kind.size_tiles)
        across, down = site_centers(ground, kind)
        near = np.zeros_like(sites)
        for left, top, right, bottom in self.windows:
            near |= ((across >= left) & (across <= right)) & ((down >= top) & (down <= bottom))
        row, column = np.nonzero(sites & near)
        x, y = across[0, column], down[row, 0]
        # Ground that the unit can never set foot on needs no wall.
        regions = self.space.regions_at(x, y)
        walked = (regions < 0) | (regions == self.space.region_at(self._held_px[0]))
        cost = np.full(sites.shape, np.inf)
        cost[row[walked], column[walked]] = site_cost(self.location, x[walked], y[walked])
        return Candidates(kind, cost < np.inf, cost)
