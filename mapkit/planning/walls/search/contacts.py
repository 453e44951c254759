"""Every legal placement near the chokes, and which placements and groups seal against each other."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mapkit.game import DRAGOON, TILE_PX, Building, Pixel, Tile, UnitType
from mapkit.ground import Floats, Ints, Mask
from mapkit.planning.walls.search.obstacles import ObstacleGroups


class Link(NamedTuple):
    """A kind of contact: sealed as it is, or by `plugs` units. A dragoon fits through a `wide` one."""

    plugs: int
    wide: bool


TIGHT = Link(0, False)


class Edges(NamedTuple):
    """The contacts of node `n` are entries `first[n]` to `first[n + 1]` of the other arrays."""

    first: Ints
    to: Ints
    parity: Ints


class Candidates(NamedTuple):
    """The top-left tiles where one type may stand, and the ranking cost of placing it at each."""

    type: UnitType
    sites: Mask
    cost: Floats


class Contacts:
    """A graph whose nodes are the placements, type by type, and then the groups."""

    def __init__(self, groups: ObstacleGroups, candidates: Sequence[Candidates], plug: UnitType) -> None:
        self.groups, self.unit, self.plug = groups, groups.space.unit, plug
        self.types = [candidate.type for candidate in candidates]
        spots = [np.argwhere(candidate.sites)[:, ::-1] for candidate in candidates]
        self.tiles: Ints = np.concatenate([np.zeros((0, 2), dtype=np.intp), *spots])
        self.placements = len(self.tiles)
        self.nodes = self.placements + groups.count
        ends = np.cumsum([0, *map(len, spots)]).tolist()
        #: The nodes of each type.
        self.spans = [slice(start, stop) for start, stop in pairwise(ends)]
        self.type_of = np.repeat(np.arange(len(spots)), np.diff(ends))
        self.cost: Floats = np.concatenate([[], *(c.cost[c.sites] for c in candidates)])
        shapes = [self.unit.centers_hitting(Building(kind, Tile(0, 0)).box) for kind in self.types]
        #: The centres that each placement denies the unit.
        self.grown: Ints = (
            np.array(shapes, dtype=np.intp).reshape(-1, 4)[self.type_of] + np.tile(self.tiles, 2) * TILE_PX
        )
        #: How many contacts have been listed, for callers that bound their work.
        self.listed = 0
        self._edges: dict[Link, Edges] = {}
        self._within: dict[tuple[tuple[int, int], bool], tuple[Ints, Ints]] = {}

    def building(self, node: int) -> Building:
        return Building(self.types[self.type_of[node]], Tile(*self.tiles[node].tolist()))

    def edges(self, link: Link) -> Edges:
        if link not in self._edges:
            keys = self._keys(link)
            pair, parity = np.divmod(keys, self.groups.parities)
            source, to = np.divmod(pair, self.nodes)
            first = np.searchsorted(source, np.arange(self.nodes + 1))
            self._edges[link] = Edges(first, to.astype(np.int32), parity.astype(np.int8))
        return self._edges[link]

    def reach(self, plugs: int) -> tuple[int, int]:
        """How much wider or taller than a sealed gap one may be for this many plugs to close it."""
        return plugs * (self.plug.width + self.unit.width - 1), plugs * (
            self.plug.height + self.unit.height - 1
        )

    def _keys(self, link: Link) -> Ints:
        def shut_to(kind: UnitType) -> tuple[int, int]:
            return max(kind.width - self.unit.width, 0), max(kind.height - self.unit.height, 0)

        def within(extra: tuple[int, int]) -> Ints:
            return self._contacts(extra)[0]

        if link == TIGHT:
            return self._contacts((0, 0), hopping=True)[0]
        if not link.plugs:
            # An opening that needs no plug, because the unit to be stopped is larger than a dragoon.
            smaller = min(DRAGOON.width - self.unit.width, 0), min(DRAGOON.height - self.unit.height, 0)
            return _except(within((0, 0)), within(smaller))
        keys = _except(within(self.reach(link.plugs)), within(self.reach(link.plugs - 1)))
        if link.wide:
            return _except(keys, within(shut_to(DRAGOON)))
        return _except(
            np.intersect1d(keys, within(shut_to(DRAGOON)), assume_unique=True), within(shut_to(self.plug))
        )

    def _contacts(self, extra: tuple[int, int], *, hopping: bool = False) -> tuple[Ints, Ints]:
        """Sorted keys of the contacts whose gap is at most `extra` too large; and where two groups meet."""
        hopping = hopping and bool(self.unit.hop_px)
        if (extra, hopping) not in self._within:
            index, group, parity = self.groups.touched_by(self.grown, extra)
            parts = [(index, group + self.placements, parity), self._between_placements(extra, hopping)]
            at = np.zeros((0, 2), dtype=np.intp)
            if min(extra) > 0:
                boxes, own_group, own_parity = self.groups.shore()
                index, group, parity = self.groups.touched_by(boxes, extra)
                own_group, parity = own_group[index], parity ^ own_parity[index]
                apart = (own_group != group) | (parity != 0)
                parts.append(
                    (own_group[apart] + self.placements, group[apart] + self.placements, parity[apart])
                )
                at = np.column_stack([self._key(*parts[-1]), boxes[index[apart], :2]])
            one, other, parity = (np.concatenate(column) for column in zip(*parts, strict=True))
            keys = np.sort(np.concatenate([self._key(one, other, parity), self._key(other, one, parity)]))
            self.listed += len(keys)
            self._within[extra, hopping] = keys[np.diff(keys, prepend=-1) > 0], at
        return self._within[extra, hopping]

    def _key(self, one: Ints | int, other: Ints | int, parity: Ints | int) -> Ints:
        return np.asarray(
            (np.asarray(one, dtype=np.int64) * self.nodes + other) * self.groups.parities + parity
        )

    def where_groups_meet(self, one: int, other: int, parity: int, link: Link) -> list[Pixel]:
        """Points on the shores of two group nodes that are within the link's reach of each other."""
        at = self._contacts(self.reach(link.plugs))[1]
        keys = [self._key(one, other, parity), self._key(other, one, parity)]
        return [Pixel(x, y) for x, y in at[np.isin(at[:, 0], keys), 1:].tolist()]

    def _between_placements(self, extra: tuple[int, int], hopping: bool) -> tuple[Ints, Ints, Ints]:
        ones, others = [np.zeros(0, dtype=np.intp)], [np.zeros(0, dtype=np.intp)]
        if self.placements:
            margin = 6 + max(extra) // TILE_PX
            corner = self.tiles.min(axis=0) - margin
            width, height = self.tiles.max(axis=0) - corner + margin + 1
            cell = (self.tiles[:, 1] - corner[1]) * width + self.tiles[:, 0] - corner[0]
            node_at = np.full((len(self.types), width * height), -1)
            node_at[self.type_of, cell] = np.arange(self.placements)
            gap = (self.unit.width + extra[0], self.unit.height + extra[1])
            for i, span in enumerate(self.spans):
                for j in range(i + 1):
                    dx, dy = _offsets(self.types[i], self.types[j], gap, self.unit.hop_px * hopping)
                    found = node_at[j].take(cell[span, None] + (dy * width + dx))
                    ones.append(np.nonzero(found >= 0)[0] + span.start)
                    others.append(found[found >= 0])
        one, other = np.concatenate(ones), np.concatenate(others)
        # From one centre level to where the boxes meet, up or down, and level again to the other centre.
        x, y = ((self.grown[:, :2] + self.grown[:, 2:]) // 2).T
        meet = np.minimum(np.maximum(x[one], self.grown[other, 0]), self.grown[one, 2] + 1)
        meet = np.maximum(np.minimum(meet, self.grown[other, 2]), self.grown[one, 0] - 1)
        crossings = self.groups.crossings
        at_center = crossings(x, y)
        return (
            one,
            other,
            at_center[one] ^ crossings(meet, y[one]) ^ crossings(meet, y[other]) ^ at_center[other],
        )


def _except(keys: Ints, unwanted: Ints) -> Ints:
    """Both are sorted."""
    return np.asarray(keys[np.append(unwanted, -1)[np.searchsorted(unwanted, keys)] != keys])


@cache
def _offsets(one: UnitType, other: UnitType, too_wide: tuple[int, int], hop_px: float) -> tuple[Ints, Ints]:
    """The tile offsets of `other` from `one` with a gap under `too_wide` both ways and no corner to hop."""
    here, reach = Building(one, Tile(0, 0)), 6 + max(too_wide) // TILE_PX
    dx, dy = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    there = Building(other, Tile(0, 0))

    def gaps(a: Sequence[int], b: Sequence[int]) -> list[Ints]:
        shifts = dx * TILE_PX, dy * TILE_PX
        return [np.maximum(b[i] + shifts[i] - a[i + 2], a[i] - b[i + 2] - shifts[i]) - 1 for i in (0, 1)]

    (gap_x, gap_y), (clear_x, clear_y) = gaps(here.box, there.box), gaps(here.footprint, there.footprint)
    short_x, short_y = too_wide[0] - gap_x, too_wide[1] - gap_y
    sealed = (short_x > 0) & (short_y > 0) & (short_x**2 + short_y**2 > math.floor(hop_px**2))
    chosen = sealed & ((clear_x >= 0) | (clear_y >= 0))
    return dx[chosen], dy[chosen]
