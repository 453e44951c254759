"""Bases: cluster the resources, and give each cluster the legal depot site with the shortest mining trips."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from mapkit.analysis.areas import AreaMask
from mapkit.analysis.bases.mining import boxes_of, trips_are_clear, trips_px
from mapkit.game import COMMAND_CENTER, TILE_PX, WALK_PX, Box, Building, Neutral, Pixel, Tile, unit_type
from mapkit.ground import (
    DEPOT_DISTANCE_PX,
    Floats,
    Ground,
    Ints,
    Mask,
    in_the_way,
    open_sites,
    pairs_within,
    sites_overlapping,
)

# Nobody mines a patch further than this from the depot's box.
MINING_RANGE_PX = 8 * TILE_PX
# Centres of neighbouring patches in one mineral line are no further apart than this.
LINE_GAP_PX = 112
CLUSTER_GAP_PX = 6 * TILE_PX
FEWEST_PATCHES, FULL_LINE = 3, 5
# A base must repay its depot, which costs 400, a few times over.
LEAST_WORTH = 1500
# One trip takes 8, so such a patch is only ever there to be in the way.
TOKEN_AMOUNT = 8
# A patch with under this share of its neighbours' amount is out of place among them.
POOR_SHARE = 0.4
# A site that needs clearing wins only if the best free site's trips are this much longer.
WORTH_CLEARING = 1.1
# Leaving a patch out of reach is as bad as a trip of this length.
_UNMINED_PX = 1.5 * MINING_RANGE_PX
# A geyser nearer than this to another base is a spare of that base, not a reason to expand.
LONE_GEYSER_PX = 16 * TILE_PX
_CANDIDATES = 24
# The depot that creep does not hinder: a site under a neutral colony's creep is still a site.
_DEPOT = unit_type("hatchery")


@dataclass(frozen=True, slots=True)
class ResourceCluster:
    """A depot site with its resources."""

    tile: Tile
    start: bool
    resources: tuple[Neutral, ...]
    blocked_by: tuple[Neutral, ...]


def playable_starts(start_tiles: Sequence[Tile], neutrals: Sequence[Neutral]) -> tuple[Tile, ...]:
    """The starts with something to mine; the others are observers'. If none has anything, all count."""
    resources = boxes_of([neutral for neutral in neutrals if neutral.type.is_resource])
    tiles = np.array(start_tiles, dtype=np.int64).reshape(-1, 2)
    can_mine = (trips_px(tiles, resources) <= MINING_RANGE_PX).any(axis=1)
    chosen = [
        tile for tile, mines in zip(start_tiles, np.ravel(can_mine), strict=True) if mines
    ] or start_tiles
    return tuple(dict.fromkeys(chosen))


def find_clusters(ground: Ground, floor: AreaMask, start_tiles: Sequence[Tile]) -> list[ResourceCluster]:
    """The starts in the order given, then the other bases in reading order."""
    prospector = _Prospector(ground, floor)
    claims = prospector.claim_starts(start_tiles)
    others = []
    pending = prospector.clusters(np.flatnonzero(prospector.unclaimed & prospector.is_mineral))
    while pending:
        cluster = pending.pop()
        if claim := prospector.claim_cluster(cluster[prospector.unclaimed[cluster]]):
            others.append(claim)
            pending += prospector.clusters(cluster[prospector.unclaimed[cluster]])
    for geyser in np.flatnonzero(~prospector.is_mineral & ~prospector.in_barrier):
        if prospector.unclaimed[geyser] and (claim := prospector.claim_geyser(int(geyser))):
            others.append(claim)
    return claims + sorted(others, key=lambda claim: (claim.tile.y, claim.tile.x))


class _Prospector:
    """The resources still to be shared out. A stack of patches on one spot counts as one *pile*."""

    def __init__(self, ground: Ground, floor: AreaMask) -> None:
        self.ground, self.floor = ground, floor.smooth
        piles: dict[Box, list[Neutral]] = {}
        for neutral in ground.neutrals:
            if (neutral.type.is_mineral or neutral.type.is_geyser) and not neutral.temporary:
                piles.setdefault(neutral.box, []).append(neutral)
        self.piles = list(piles.values())
        self.boxes = boxes_of([pile[0] for pile in self.piles])
        self.centers = (self.boxes[:, :2] + self.boxes[:, 2:] + 1) // 2
        self.is_mineral = np.array([pile[0].type.is_mineral for pile in self.piles], dtype=bool)
        self.amounts = np.array([max(n.amount for n in pile) for pile in self.piles], dtype=np.int64)
        barring = {neutral.id for barrier in floor.barriers for neutral in barrier.neutrals}
        self.in_barrier = np.array([pile[0].id in barring for pile in self.piles], dtype=bool)
        # An empty geyser still yields gas.
        self.unclaimed = (self.amounts > TOKEN_AMOUNT) | ~self.is_mineral
        self.stray = self._strays()
        self.depots: list[Pixel] = []
        fixed = [n for n in ground.neutrals if not n.removable]
        fixed += [pile[0] for pile, stray in zip(self.piles, self.stray, strict=True) if not stray]
        self.sites_once_cleared = open_sites(Ground(ground.terrain, tuple(fixed)), _DEPOT)
        lasting = tuple(neutral for neutral in ground.neutrals if not neutral.temporary)
        self.sites_now = open_sites(Ground(ground.terrain, lasting), _DEPOT)

    def _strays(self) -> Mask:
        """The patches that belong to no mineral line, and so may be there to block a site or a path."""
        stray = self.is_mineral.copy()
        for line in self._groups(np.flatnonzero(self.is_mineral & self.unclaimed), LINE_GAP_PX):
            stray[line] = len(line) < 2 or self.amounts[line].sum() < LEAST_WORTH
        return stray

    def _groups(self, piles: Ints, gap_px: int) -> list[Ints]:
        """Chains of piles no more than `gap_px` apart with no cliff between them."""
        if not len(piles):
            return []
        centers = self.centers[piles]
        one, other = pairs_within(centers, gap_px)
        along = np.linspace(0.3, 0.7, 5)[:, None, None]
        x, y = ((centers[one] + (centers[other] - centers[one]) * along) // WALK_PX).astype(np.intp).T
        touching = np.abs(centers[one] - centers[other]).max(axis=1, initial=0) <= 2 * TILE_PX
        joined = self.floor[y, x].all(axis=1) | touching
        links = csr_array((np.ones(joined.sum()), (one[joined], other[joined])), shape=(len(piles),) * 2)
        count, labels = connected_components(links, directed=False)
        order = np.argsort(labels, kind="stable")
        return np.split(piles[order], np.searchsorted(labels[order], np.arange(1, count)))

    def clusters(self, piles: Ints) -> list[Ints]:
        """The largest last."""
        return sorted(self._groups(piles, CLUSTER_GAP_PX), key=len)

    def claim_starts(self, start_tiles: Sequence[Tile]) -> list[ResourceCluster]:
        if not start_tiles:
            return []
        tiles = np.array(start_tiles)
        trips = trips_px(tiles, self.boxes)
        claims = []
        for index, tile in enumerate(start_tiles):
            near = np.flatnonzero((trips.argmin(axis=0) == index) & self.unclaimed)
            claims.append(self._claim(tile, self._mined_from(tile, near), start=True))
        return claims

    def claim_cluster(self, cluster: Ints) -> ResourceCluster | None:
        if self.stray[cluster].all():
            return None
        reach = Box(*self.boxes[cluster, :2].min(axis=0), *self.boxes[cluster, 2:].max(axis=0))
        reach = reach.grown(2 * MINING_RANGE_PX)
        near = (self.centers >= reach[:2]).all(axis=1) & (self.centers <= reach[2:]).all(axis=1)
        near_piles = np.flatnonzero(near & self.unclaimed)
        line = cluster[~self.stray[cluster]]
        wanted = np.union1d(line, near_piles[~self.is_mineral[near_piles]])
        if len(line) < FULL_LINE:
            # Too few for a base of their own, they may be half of a line that is split in two.
            halves = (
                half
                for half in self.clusters(near_piles[self.is_mineral[near_piles]])
                if len(half) < FULL_LINE
            )
            wanted = np.union1d(wanted, np.concatenate([line, *(half[~self.stray[half]] for half in halves)]))
        tile = self._best_site(line, wanted)
        if tile is None:
            return None
        mined = self._mined_from(tile, near_piles)
        settled = np.array_equal(mined, wanted) or not len(mined)
        if not settled and (better := self._best_site(mined, mined)):
            tile, mined = better, self._mined_from(better, near_piles)
        patches = mined[self.is_mineral[mined]]
        enough = len(patches) >= FEWEST_PATCHES or len(patches) < len(mined)
        if not enough or self.amounts[mined].sum() < LEAST_WORTH or not np.isin(mined, cluster).any():
            return None
        return self._claim(tile, mined, start=False)

    def claim_geyser(self, geyser: int) -> ResourceCluster | None:
        """A geyser far from any base, with the patch or two that may lie beside it."""
        away = np.hypot(*(self.centers - self.centers[geyser]).T)
        if any(math.dist(depot, self.centers[geyser]) < LONE_GEYSER_PX for depot in self.depots):
            return None
        worth_mining = ~self.in_barrier & (self.amounts >= POOR_SHARE * LEAST_WORTH)
        near = np.flatnonzero(self.unclaimed & worth_mining & (away <= 1.5 * MINING_RANGE_PX))
        tile = self._best_site(np.array([geyser]), near, may_clear=False) if geyser in near else None
        if tile is None:
            return None
        mined = self._mined_from(tile, near)
        if geyser not in mined or self.amounts[mined].sum() < LEAST_WORTH:
            return None
        return self._claim(tile, mined, start=False)

    def _best_site(self, core: Ints, wanted: Ints, *, may_clear: bool = True) -> Tile | None:
        """The site near `core` with the shortest trips to `wanted`; of equals, the most central."""
        bounds = Box(*self.boxes[core, :2].min(axis=0), *self.boxes[core, 2:].max(axis=0))
        window = sites_overlapping(COMMAND_CENTER.footprint_at(Tile(0, 0)), bounds.grown(MINING_RANGE_PX))
        sites = self.sites_once_cleared[window] & (self.sites_now[window] | may_clear)
        tiles = np.argwhere(sites)[:, ::-1] + (window[1].start, window[0].start)
        if not len(tiles):
            return None
        trips = trips_px(tiles, self.boxes[wanted])
        trips[trips > MINING_RANGE_PX] = _UNMINED_PX
        off_center = np.hypot(*(tiles * TILE_PX + COMMAND_CENTER.center_at(Tile(0, 0)) - bounds.center).T)
        total: Floats = trips.sum(axis=1) + off_center * 1e-4
        # Cliffs only ever add to a total, so few sites need the costly look for them.
        order, checked = np.argsort(total, kind="stable"), 0
        while checked < len(order) and (not checked or total[order[checked]] < total[order[:checked]].min()):
            batch = order[checked : checked + _CANDIDATES]
            cut_off = ~trips_are_clear(self.floor, tiles[batch], self.boxes[wanted])
            total[batch] += ((_UNMINED_PX - trips[batch]) * cut_off).sum(axis=1)
            checked += len(batch)
        order = order[:checked][np.argsort(total[order[:checked]], kind="stable")]
        free = order[self.sites_now[tiles[order, 1], tiles[order, 0]]]
        best = order[0]
        in_range = trips[best][trips[best] < _UNMINED_PX].sum()
        if len(free) and total[free[0]] - total[best] <= (WORTH_CLEARING - 1) * in_range:
            best = free[0]
        return Tile(*tiles[best].tolist())

    def _mined_from(self, tile: Tile, piles: Ints) -> Ints:
        """Those of `piles` that a depot at `tile` would mine, leaving out the blockers among them."""
        site = np.array([tile])
        trips = trips_px(site, self.boxes[piles])[0]
        piles, trips = piles[trips <= MINING_RANGE_PX], trips[trips <= MINING_RANGE_PX]
        minable = trips_are_clear(self.floor, site, self.boxes[piles])[0]
        if (patches := piles[minable & self.is_mineral[piles]]).size:
            poor = self.amounts[piles] < POOR_SHARE * np.sort(self.amounts[patches])[len(patches) // 2]
            minable &= ~(self.stray[piles] & (poor | (trips < 2 * TILE_PX)))
        return np.asarray(piles[minable])

    def _claim(self, tile: Tile, mined: Ints, *, start: bool) -> ResourceCluster:
        depot = Building(COMMAND_CENTER, tile)
        blocked_by = (
            []
            if start
            else in_the_way(depot, self.ground.near(depot.footprint.grown(DEPOT_DISTANCE_PX)).neutrals)
        )
        resources = [neutral for pile in mined for neutral in self.piles[pile] if neutral not in blocked_by]
        self.unclaimed[mined] = False
        self.depots.append(depot.px)
        taken = sites_overlapping(COMMAND_CENTER.footprint_at(Tile(0, 0)), depot.footprint.grown(4 * TILE_PX))
        self.sites_once_cleared[taken] = False
        return ResourceCluster(tile, start, tuple(sorted(resources, key=lambda n: n.id)), tuple(blocked_by))
