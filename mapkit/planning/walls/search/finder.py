"""The search at one place: its obstacles, its building sites, and the chains that they allow."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mapkit.game import TILE_PX, ZERGLING, Box, Building, Pixel, Tile, UnitType, is_source
from mapkit.ground import FreeSpace, Ints, Mask, all_in_window, barriers, open_sites
from mapkit.planning.walls.location import WallLocation
from mapkit.planning.walls.rank import NEAR_THE_CHOKE, Place, Ranking
from mapkit.planning.walls.request import Request
from mapkit.planning.walls.search.budget import Budget
from mapkit.planning.walls.search.building_sets import BuildingSet
from mapkit.planning.walls.search.chains import ChainSearch, SearchState, Step
from mapkit.planning.walls.search.contacts import Candidates, Contacts
from mapkit.planning.walls.search.obstacles import ObstacleGroups
from mapkit.planning.walls.verify import Reachability

# A building reaches two tiles from its centre, and a row of plugs about three beyond that.
_OVERHANG_TILES = 5
# The next building of a wall has its centre at most this far from the one before.
_BESIDE_KEPT_TILES = 5
# Each ray doubles the search's tables. Without a ray for a base, a wrong loop is only refused later.
_MOST_RIVAL_RAYS, _MOST_BASE_RAYS = 2, 1
_CREEP_REACH_TILES = 12


class Chain(NamedTuple):
    """A loop of `contacts`, and the buildings in it."""

    links: tuple[Building, ...]
    steps: Sequence[Step]
    contacts: Contacts | None


class Finder:
    """Searches among the buildings whose centres are at `place`, or else within the boxes `only_in`."""

    def __init__(
        self,
        location: WallLocation,
        request: Request,
        place: Place,
        budget: Budget,
        only_in: Sequence[Box] = (),
    ) -> None:
        self.location, self.request, self.place, self.budget = location, request, place, budget
        bounds = location.analysis.terrain.bounds
        self._by_choke_px = -1 if only_in else place.tiles * TILE_PX
        by_kept = (
            kept.footprint.grown(_BESIDE_KEPT_TILES * TILE_PX)
            for kept in request.keep
            if location.from_each_choke(*np.array([kept.px]).T).min() <= NEAR_THE_CHOKE * TILE_PX
        )
        self._boxes = list(only_in or by_kept)
        windows = self._boxes if only_in else [*self._boxes, *location.around_chokes(place.tiles)]
        self._window = Box.around(windows).grown(_OVERHANG_TILES * TILE_PX).clipped(bounds)
        works = Box.around([self._window, *(kept.footprint for kept in request.keep)])
        self.reachability = Reachability(location, works)
        #: The ground on which the wall is built, and the same with what is kept of it.
        self.bare = location.settled.near(works.grown(_CREEP_REACH_TILES * TILE_PX))
        self.ground = self.bare.adding(request.keep)
        self.ranking = Ranking(location, request, self.ground)
        self.reserved = location.analysis.kept_clear.copy()
        for tile in request.avoid:
            self.reserved[tile.y, tile.x] = True
        self._sites: dict[UnitType, tuple[Ints, Ints]] = {}
        self._candidates: dict[UnitType, Candidates] = {}
        self._searches: dict[tuple[UnitType, ...], ChainSearch] = {}

    @cached_property
    def leaver(self) -> UnitType:
        """The unit that the wall must let out: the large one, unless that is shut in already."""
        rules = self.location.rules
        ground = self.location.settled.adding(kept for kept in self.request.keep if not kept.type.lifts)
        return next(
            (u for u in (rules.large_unit, rules.worker) if self.reachability.lets_out(ground, u)), ZERGLING
        )

    @cached_property
    def is_closed(self) -> bool:
        """Whether the buildings that are kept stop the enemy by themselves."""
        ground = self.location.analysis.ground.adding(self.request.keep)
        return not self.reachability.leaks(ground, self.request.against)

    def chains(self, buildings: BuildingSet) -> Iterator[tuple[float, Chain | None]]:
        """This set's chains with their sites' cost, cheapest first. For None, see `ChainSearch.chains`."""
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
        is_shut_in = bool(self.request.keep) and self.leaver != self.location.rules.large_unit
        needs_exit = buildings.needs_exit and not is_shut_in
        for cost, steps in search.chains(SearchState(counts, buildings.plugs, needs_exit, on_creep)):
            # Each loop is found once in either direction.
            nodes = frozenset(step.node for step in steps or ())
            if steps is None:
                yield cost, None
            elif nodes not in seen:
                seen.add(nodes)
                links = tuple(contacts.building(node) for node in sorted(nodes) if node < contacts.placements)
                yield cost, Chain(links, steps, contacts)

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
            allowed = self.is_within(x, y)
            self._sites[kind] = x[allowed], y[allowed]
        return self._sites[kind]

    def is_within(self, x: Ints, y: Ints) -> Mask:
        """Whether each point is as near to a choke as the request demands."""
        if self.request.within is None:
            return np.ones(len(x), dtype=bool)
        return np.asarray(self.location.from_each_choke(x, y).min(axis=0) <= self.request.within * TILE_PX)

    @cached_property
    def _space(self) -> FreeSpace:
        """A loop that shelters no further base stays close round the held areas, so that is all it takes."""
        location, terrain = self.location, self.location.analysis.terrain
        zone = Box.around([location.extent, self._window]).grown(2 * TILE_PX).clipped(terrain.bounds)
        boxes = [
            location.analysis.ground.adding(self.request.keep).obstacles,
            barriers(c.ends_px for c in location.open_chokes),
        ]
        window = terrain.bounds if self.place.shelters else zone
        return FreeSpace(terrain.walkable, np.concatenate(boxes), self.request.against, window)

    @cached_property
    def _groups(self) -> ObstacleGroups | None:
        location, space = self.location, self._space
        held = [px for base in location.held if (px := space.nearest(base.px))]
        regions = {space.region_at(px) for px in held}

        def spot(px: Pixel) -> Pixel | None:
            near = space.nearest(px) if space.window.contains(px) else None
            return near if near and {space.region_at(near)} == regions else None

        # Rivals that can walk to each other outside the chokes are on the same side of any wall, so one ray
        # serves them all. The furthest is chosen, since its ray is the least likely to cross the window.
        rivals: list[Pixel] = []
        covered: set[int | None] = set()
        for rival in sorted(location.rivals, key=lambda base: -self._window.distance(Box.at(base.px))):
            if rival.area not in covered and (px := spot(rival.px)):
                rivals.append(px)
                covered |= location.outside_from(rival)
        beyond = not all(space.window.contains(rival.px) for rival in location.rivals)
        if not held or not (rivals or beyond):
            return None
        others = [b for b in location.analysis.bases if not b.start and b.area not in location.areas]
        others.sort(key=lambda base: min(math.dist(base.px, choke.px) for choke in location.chokes))
        bases = [] if self.place.shelters else list(filter(None, (spot(base.px) for base in others)))
        enemies = rivals[:_MOST_RIVAL_RAYS] + bases[:_MOST_BASE_RAYS]
        self.budget.spend(space.free.size // 2000)
        return ObstacleGroups(space, held, enemies, self._window, enemy_beyond=beyond)

    def _new_search(self, groups: ObstacleGroups, kinds: tuple[UnitType, ...]) -> ChainSearch:
        for kind in set(kinds).difference(self._candidates):
            self._candidates[kind] = self._find_candidates(kind)
        candidates = [self._candidates[kind] for kind in kinds]
        on_creep = [np.zeros(0, dtype=bool)]
        for kind, tiles, _ in candidates:
            covered = all_in_window(self.ground.creep, *kind.size_tiles) if kind.needs_creep else None
            on_creep.append(
                np.ones(len(tiles), dtype=bool) if covered is None else covered[tuple(tiles.T[::-1])]
            )
        return ChainSearch(
            Contacts(groups, candidates, self.request.plug, self.budget), np.concatenate(on_creep)
        )

    def _find_candidates(self, kind: UnitType) -> Candidates:
        x, y = self.sites(kind)
        near = self.location.from_each_choke(x, y).min(axis=0) <= self._by_choke_px
        for left, top, right, bottom in self._boxes:
            near |= (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        x, y = x[near], y[near]
        tiles = (np.column_stack([x, y]) - kind.center_at(Tile(0, 0))) // TILE_PX
        return Candidates(kind, tiles, self.ranking.site_cost(kind, x, y))
