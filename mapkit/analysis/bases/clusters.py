"""Bases: cluster the resources, and give each cluster the legal depot site with the shortest mining trips."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapkit.analysis.areas import AreaMask
from mapkit.analysis.bases.mining import boxes_of, trips_are_clear, trips_px
from mapkit.analysis.bases.pockets import is_across, is_in_pocket
from mapkit.game import COMMAND_CENTER, TILE_PX, WALK_PX, Box, Building, Neutral, Tile, unit_type
from mapkit.ground import (
    DEPOT_DISTANCE_PX,
    Floats,
    Ground,
    Ints,
    Mask,
    connected,
    in_the_way,
    open_sites,
    pairs_within,
    sites_overlapping,
)

# Nobody mines a patch further than this from the depot's box.
MINING_RANGE_PX = 8 * TILE_PX
# Centres of neighbouring patches in one mineral line are no further apart than this. A patch beyond it is
# loose, like those that map makers put on a depot site or in a path.
LINE_GAP_PX = 112
# A rich patch or two by the wayside is no base.
FEWEST_PATCHES = 3
# Old maps split a base's minerals into two groups. A group under this size looks for its other half.
FULL_LINE = 5
# A row of small patches that closes a path is no base. A base must repay its 400 minerals a few times over.
LEAST_WORTH = 1500
# A worker carries 8, so a patch that holds no more is only there to be in the way.
TOKEN_AMOUNT = 8
# Blockers hold anything from 0 to 249, so no fixed amount marks one. A loose patch is taken for a blocker if
# it holds under this share of what the line's patches do.
POOR_SHARE = 0.4
# A patch out of reach counts as a trip this long, so that a site between two groups beats one next to either.
_UNMINED_PX = 1.5 * MINING_RANGE_PX
# A straight mineral line is as quick to mine from behind. If the best site is in a pocket there, a site on
# the open side wins with trips up to this many times as long.
OPEN_SIDE_FACTOR = 1.3
_CANDIDATES = 8
# The depot that creep does not hinder: a site under a neutral colony's creep is still a site.
_DEPOT = unit_type("hatchery")


@dataclass(frozen=True, slots=True)
class ResourceCluster:
    """A depot site with its resources."""

    tile: Tile
    start: bool
    resources: tuple[Neutral, ...]
    blocked_by: tuple[Neutral, ...]


def find_clusters(ground: Ground, mask: AreaMask, start_tiles: Sequence[Tile]) -> list[ResourceCluster]:
    """The starts in the order given, then the other bases in reading order."""
    resources = _Resources(ground, mask)
    starts = resources.claim_starts(start_tiles)
    others = []
    pending = resources.clusters(np.flatnonzero(resources.is_mineral & resources.unclaimed))
    while pending:
        cluster = pending.pop()
        if base := resources.claim_cluster(cluster[resources.unclaimed[cluster]]):
            others.append(base)
            pending += resources.clusters(cluster[resources.unclaimed[cluster]])
    for geyser in np.flatnonzero(~resources.is_mineral & ~resources.in_barrier):
        if resources.unclaimed[geyser] and (base := resources.claim_geyser(int(geyser))):
            others.append(base)
    return starts + sorted(others, key=lambda base: (base.tile.y, base.tile.x))


class _Resources:
    """The map's resources, and which of them no base has claimed yet. Patches on one spot form one stack."""

    def __init__(self, ground: Ground, mask: AreaMask) -> None:
        self.ground, self.smooth = ground, mask.smooth
        stacks: dict[Box, list[Neutral]] = {}
        for neutral in ground.neutrals:
            if (neutral.type.is_mineral or neutral.type.is_geyser) and not neutral.temporary:
                stacks.setdefault(neutral.box, []).append(neutral)
        self.stacks = list(stacks.values())
        self.boxes = boxes_of([stack[0] for stack in self.stacks])
        self.centers = (self.boxes[:, :2] + self.boxes[:, 2:] + 1) // 2
        self.is_mineral = np.array([stack[0].type.is_mineral for stack in self.stacks], dtype=bool)
        self.amounts = np.array([max(n.amount for n in stack) for stack in self.stacks], dtype=np.int64)
        barring = {neutral.id for barrier in mask.barriers for neutral in barrier.neutrals}
        self.in_barrier = np.array([stack[0].id in barring for stack in self.stacks], dtype=bool)
        # An empty geyser still yields gas.
        self.unclaimed = (self.amounts > TOKEN_AMOUNT) | ~self.is_mineral
        self.loose = self._loose_patches()
        fixed = [n for n in ground.neutrals if not n.removable]
        fixed += [stack[0] for stack, loose in zip(self.stacks, self.loose, strict=True) if not loose]
        self.sites_once_cleared = open_sites(Ground(ground.terrain, tuple(fixed)), _DEPOT)
        counted = {(neutral.type.id, neutral.px) for neutral in fixed}
        others = tuple(n for n in ground.neutrals if not n.temporary and (n.type.id, n.px) not in counted)
        self.sites_now = self.sites_once_cleared & open_sites(Ground(ground.terrain, others), _DEPOT)

    def _loose_patches(self) -> Mask:
        """The patches that belong to no mineral line, and so may be there to block a site or a path."""
        loose = self.is_mineral.copy()
        for line in self.clusters(np.flatnonzero(self.is_mineral & self.unclaimed)):
            loose[line] = len(line) < 2 or self.amounts[line].sum() < LEAST_WORTH
        return loose

    def clusters(self, stacks: Ints) -> list[Ints]:
        """Chains of stacks no more than `LINE_GAP_PX` apart with no cliff between them, the longest last."""
        if len(stacks) < 2:
            return list(stacks[:, None])
        centers = self.centers[stacks]
        one, other = pairs_within(centers, LINE_GAP_PX)
        along = np.linspace(0.3, 0.7, 5)[:, None, None]
        x, y = ((centers[one] + (centers[other] - centers[one]) * along) // WALK_PX).astype(np.intp).T
        touching = np.abs(centers[one] - centers[other]).max(axis=1, initial=0) <= 2 * TILE_PX
        joined = self.smooth[y, x].all(axis=1) | touching
        labels = connected(len(stacks), one[joined], other[joined])
        return sorted((stacks[labels == label] for label in np.unique(labels)), key=len)

    def claim_starts(self, start_tiles: Sequence[Tile]) -> list[ResourceCluster]:
        if not start_tiles:
            return []
        tiles = np.array(start_tiles)
        trips = trips_px(tiles, self.boxes)
        starts = []
        for index, tile in enumerate(start_tiles):
            near = np.flatnonzero((trips.argmin(axis=0) == index) & self.unclaimed)
            starts.append(self._claim(tile, self._mined_from(tile, near, start=True), start=True))
        return starts

    def claim_cluster(self, cluster: Ints) -> ResourceCluster | None:
        """Place a depot for one mineral line and claim what it mines, or return None if that is no base."""
        if self.loose[cluster].all():
            return None
        reach = Box(*self.boxes[cluster, :2].min(axis=0), *self.boxes[cluster, 2:].max(axis=0))
        reach = reach.grown(2 * MINING_RANGE_PX)
        near = (self.centers >= reach[:2]).all(axis=1) & (self.centers <= reach[2:]).all(axis=1)
        near_stacks = np.flatnonzero(near & self.unclaimed)
        line = cluster[~self.loose[cluster]]
        wanted = np.union1d(line, near_stacks[~self.is_mineral[near_stacks]])
        if len(line) < FULL_LINE:
            # Too few for a base of their own, they may be half of a line that is split in two.
            halves = (
                half
                for half in self.clusters(near_stacks[self.is_mineral[near_stacks]])
                if len(half) < FULL_LINE
            )
            wanted = np.union1d(wanted, np.concatenate([line, *(half[~self.loose[half]] for half in halves)]))
        tile = self._best_site(line, wanted)
        if tile is None:
            return None
        mined = self._mined_from(tile, near_stacks)
        settled = np.array_equal(mined, wanted) or not len(mined)
        if not settled and (better := self._best_site(mined, mined)):
            tile, mined = better, self._mined_from(better, near_stacks)
        patches = mined[self.is_mineral[mined]]
        enough = len(patches) >= FEWEST_PATCHES or len(patches) < len(mined)
        if (
            not enough
            or self.amounts[mined].sum() < LEAST_WORTH
            or set(mined.tolist()).isdisjoint(cluster.tolist())
        ):
            return None
        return self._claim(tile, mined, start=False)

    def claim_geyser(self, geyser: int) -> ResourceCluster | None:
        """Make a base of a geyser that no other base mines, with the patch or two that may lie beside it."""
        away = np.hypot(*(self.centers - self.centers[geyser]).T)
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
        best = self._shortest(tiles, trips, total, wanted)
        if self.is_mineral[core].any():
            patches = self.centers[core[self.is_mineral[core]]]
            depots = tiles * TILE_PX + COMMAND_CENTER.center_at(Tile(0, 0))
            good = np.flatnonzero(total <= OPEN_SIDE_FACTOR * total[best])
            across = good[is_across(depots[good], depots[best], patches)]
            if len(across) and is_in_pocket(self.smooth, depots[best], patches):
                other = across[self._shortest(tiles[across], trips[across], total[across], wanted)]
                minable = trips_are_clear(self.smooth, tiles[[other]], self.boxes[core]).all()
                if minable and not is_in_pocket(self.smooth, depots[other], patches):
                    best = other
        return Tile(*tiles[best].tolist())

    def _shortest(self, tiles: Ints, trips: Floats, total: Floats, wanted: Ints) -> int:
        """The index of the lowest `total` once trips across cliffs count as out of reach.

        Of equals, a site that needs no clearing wins.
        """
        # Looking for cliffs is costly and can only raise a site's total, so stop once no other site can win.
        total, order, checked = total.copy(), np.argsort(total, kind="stable"), 0
        while checked < len(order) and (not checked or total[order[checked]] < total[order[:checked]].min()):
            batch = order[checked : checked + _CANDIDATES]
            cut_off = ~trips_are_clear(self.smooth, tiles[batch], self.boxes[wanted])
            total[batch] += ((_UNMINED_PX - trips[batch]) * cut_off).sum(axis=1)
            checked += len(batch)
        x, y = tiles[order[:checked]].T
        return int(order[np.lexsort((~self.sites_now[y, x], total[order[:checked]]))[0]])

    def _mined_from(self, tile: Tile, stacks: Ints, *, start: bool = False) -> Ints:
        """Those of `stacks` that a depot at `tile` would mine, leaving out the blockers among them."""
        site = np.array([tile])
        trips = trips_px(site, self.boxes[stacks])[0]
        stacks, trips = stacks[trips <= MINING_RANGE_PX], trips[trips <= MINING_RANGE_PX]
        minable = trips_are_clear(self.smooth, site, self.boxes[stacks])[0]
        if (patches := stacks[minable & self.is_mineral[stacks]]).size:
            poor = self.amounts[stacks] < POOR_SHARE * np.sort(self.amounts[patches])[len(patches) // 2]
            # A start's depot may be any distance from its minerals, and on money maps it touches them.
            too_near = (trips < 2 * TILE_PX) & (not start)
            minable &= ~(self.loose[stacks] & (poor | too_near))
        return np.asarray(stacks[minable])

    def _claim(self, tile: Tile, mined: Ints, *, start: bool) -> ResourceCluster:
        depot = Building(COMMAND_CENTER, tile)
        blocked_by = (
            []
            if start
            else in_the_way(depot, self.ground.near(depot.footprint.grown(DEPOT_DISTANCE_PX)).neutrals)
        )
        resources = [
            neutral for stack in mined for neutral in self.stacks[stack] if neutral not in blocked_by
        ]
        self.unclaimed[mined] = False
        taken = sites_overlapping(COMMAND_CENTER.footprint_at(Tile(0, 0)), depot.footprint.grown(4 * TILE_PX))
        self.sites_once_cleared[taken] = False
        return ResourceCluster(tile, start, tuple(sorted(resources, key=lambda n: n.id)), tuple(blocked_by))
