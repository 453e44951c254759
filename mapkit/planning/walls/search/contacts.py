"""Every legal placement near the chokes, and which placements and groups seal against each other."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mapkit.game import DRAGOON, TILE_PX, Building, Tile, UnitType
from mapkit.ground import Floats, Ints, Mask
from mapkit.planning.walls.search.budget import Budget
from mapkit.planning.walls.search.obstacles import ObstacleGroups

# One step of work takes about as long as trying this many places for a neighbour.
_OFFSETS_PER_STEP = 500
# And as long as comparing this many pairs of boxes.
_PAIRS_PER_STEP = 30_000


class Link(NamedTuple):
    """A kind of contact: sealed as it is, or by `plugs` units. `wide` asks that a dragoon fit through it."""

    plugs: int
    wide: bool


TIGHT = Link(0, False)
#: How many pixels wider and taller than a sealed gap another may be.
Extra = tuple[int, int]


class Edges(NamedTuple):
    """The contacts of node `n` are entries `first[n]` to `first[n + 1]` of the other arrays."""

    first: Ints
    to: Ints
    parity: Ints

    def of(self, node: int) -> tuple[Ints, Ints]:
        span = slice(self.first[node], self.first[node + 1])
        return self.to[span], self.parity[span]


class Sites(NamedTuple):
    """The top-left tiles where one type may stand, as rows of x, y, and the ranking cost of each."""

    type: UnitType
    tiles: Ints
    cost: Floats


class Contacts:
    """A graph whose nodes are the placements, type by type, and then the groups."""

    def __init__(
        self, groups: ObstacleGroups, sites: Sequence[Sites], plug: UnitType, slack_px: int, budget: Budget
    ) -> None:
        self.groups, self.unit, self.plug = groups, groups.unit, plug
        self._slack_px = slack_px
        self.types = [each.type for each in sites]
        spots = [each.tiles for each in sites]
        self.tiles: Ints = np.concatenate([np.zeros((0, 2), dtype=np.intp), *spots])
        self.placements = len(self.tiles)
        self.nodes = self.placements + groups.count
        ends = np.cumsum([0, *map(len, spots)]).tolist()
        #: The nodes of each type.
        self.spans = [slice(start, stop) for start, stop in pairwise(ends)]
        self.type_of = np.repeat(np.arange(len(spots)), np.diff(ends))
        self.cost: Floats = np.concatenate([[], *(c.cost for c in sites)])
        shapes = [self.unit.centers_hitting(Building(kind, Tile(0, 0)).box) for kind in self.types]
        #: The centres that each placement denies the unit.
        self.grown: Ints = (
            np.array(shapes, dtype=np.intp).reshape(-1, 4)[self.type_of] + np.tile(self.tiles, 2) * TILE_PX
        )
        self.budget = budget
        self._buildings: dict[int, Building] = {}
        self._edges: dict[Link, Edges] = {}
        self._edges_to_groups: dict[Link, Edges] = {}
        self._with_groups: dict[Extra, Mask] = {}

    def building(self, node: int) -> Building:
        if node not in self._buildings:
            self._buildings[node] = Building(self.types[self.type_of[node]], Tile(*self.tiles[node].tolist()))
        return self._buildings[node]

    def edges(self, link: Link) -> Edges:
        if link not in self._edges:
            between = self._between_placements(*self._limits(link), self.unit.hop_px if link == TIGHT else 0)
            columns = zip(self._of_groups(link), between, strict=True)
            self._edges[link] = self._as_edges(*(np.concatenate(column) for column in columns))
        return self._edges[link]

    def edges_to_groups(self, link: Link) -> Edges:
        """Those of `edges` that end at a group, which are few."""
        if link not in self._edges_to_groups:
            source, to, parity = self._of_groups(link)
            chosen = to >= self.placements
            self._edges_to_groups[link] = self._as_edges(source[chosen], to[chosen], parity[chosen])
        return self._edges_to_groups[link]

    def _as_edges(self, source: Ints, to: Ints, parity: Ints) -> Edges:
        order = np.argsort(source, kind="stable")
        first = np.searchsorted(source.take(order), np.arange(self.nodes + 1))
        return Edges(first, to.take(order), parity.take(order))

    def _of_groups(self, link: Link) -> tuple[Ints, Ints, Ints]:
        """The source, end and parity of each such contact that has a group at either end."""
        at_most, more_than = self._limits(link)
        chosen = self._touching_groups(at_most)
        for extra in more_than:
            chosen = chosen & ~self._touching_groups(extra)
        node, group, parity = np.unravel_index(np.flatnonzero(chosen), chosen.shape)
        group += self.placements
        # Two groups have their contact in both directions already.
        back = node < self.placements
        return np.append(node, group[back]), np.append(group, node[back]), np.append(parity, parity[back])

    def reach(self, plugs: int) -> Extra:
        """How much wider or taller than a sealed gap this many plugs can close, with the slack."""
        plug, unit = self.plug.shrunk(self._slack_px), self.unit
        return plugs * (plug.width + unit.width - 1), plugs * (plug.height + unit.height - 1)

    def _limits(self, link: Link) -> tuple[Extra, tuple[Extra, ...]]:
        """The largest gap that is a contact of this kind, and the gaps that it must be larger than."""
        if link == TIGHT:
            return (0, 0), ()
        passer = DRAGOON if link.wide else self.plug
        across, down = passer.width - self.unit.width, passer.height - self.unit.height
        if not link.plugs:
            # An opening that needs no plug, because the unit to be stopped is larger than a dragoon.
            return (0, 0), ((min(across, 0), min(down, 0)),)
        shut, fewer = (max(across, 0), max(down, 0)), self.reach(link.plugs - 1)
        is_implied = fewer[0] >= shut[0] and fewer[1] >= shut[1]
        return self.reach(link.plugs), (fewer,) if is_implied else (shut, fewer)

    def _touching_groups(self, extra: Extra) -> Mask:
        """By node, group and parity, whether there is a contact with a gap at most `extra` too large."""
        if extra not in self._with_groups:
            groups = self.groups
            size = self.nodes * groups.count * groups.parities
            pairs = (self.placements + len(groups.boxes)) * len(groups.boxes)
            self.budget.spend_or_stop(8 + (size + pairs) // _PAIRS_PER_STEP)
            touching = np.zeros((self.nodes, groups.count, groups.parities), dtype=bool)
            touching[groups.touched_by(self.grown, extra)] = True
            if any(extra):
                box, group, parity = groups.touched_by(groups.boxes, extra)
                touching[self.placements + groups.group[box], group, parity ^ groups.parity[box]] = True
                np.fill_diagonal(touching[self.placements :, :, 0], False)
            self._with_groups[extra] = touching
        return self._with_groups[extra]

    def _between_placements(
        self, at_most: Extra, more_than: tuple[Extra, ...], hop_px: float
    ) -> tuple[Ints, Ints, Ints]:
        """Each contact between two placements, in both directions and in order of the first."""
        ones, others = [np.zeros(0, dtype=np.intp)], [np.zeros(0, dtype=np.intp)]
        if self.placements:
            margin = _reach_tiles(self.unit, at_most)
            corner = self.tiles.min(axis=0) - margin
            width, height = self.tiles.max(axis=0) - corner + margin + 1
            cell = (self.tiles[:, 1] - corner[1]) * width + self.tiles[:, 0] - corner[0]
            node_at = np.full((len(self.types), width * height), -1)
            node_at[self.type_of, cell] = np.arange(self.placements)
            for kind, span in zip(self.types, self.spans, strict=True):
                offsets = (
                    _offsets(kind, other, self.unit, at_most, more_than, hop_px) for other in self.types
                )
                steps = np.concatenate([(i * height + dy) * width + dx for i, (dx, dy) in enumerate(offsets)])
                self.budget.spend_or_stop(5 + (span.stop - span.start) * len(steps) // _OFFSETS_PER_STEP)
                found = node_at.take(cell[span, None] + steps)
                there = np.flatnonzero(found >= 0)
                ones.append(span.start + there // max(len(steps), 1))
                others.append(found.take(there))
        one, other = np.concatenate(ones), np.concatenate(others)
        # A contact's parity is that of a path between the tops of the two boxes, at the x where they meet.
        left, top, right, _ = self.grown.T.astype(np.int16)
        meet = np.maximum(left.take(one), left.take(other)) + np.minimum(right.take(one), right.take(other))
        return one, other, self.groups.crossings(meet // 2, top.take(one), top.take(other))


def _reach_tiles(unit: UnitType, extra: Extra) -> int:
    """No two buildings with such a gap between them have top-left tiles further apart than this."""
    return 6 + max(unit.width + extra[0], unit.height + extra[1]) // TILE_PX


@cache
def _offsets(
    one: UnitType,
    other: UnitType,
    unit: UnitType,
    at_most: Extra,
    more_than: tuple[Extra, ...],
    hop_px: float,
) -> tuple[Ints, Ints]:
    """The tile offsets of `other` from `one` that leave `unit` such a gap, and no corner that it can hop."""
    here, there, reach = Building(one, Tile(0, 0)), Building(other, Tile(0, 0)), _reach_tiles(unit, at_most)
    dx, dy = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)

    def gaps(a: Sequence[int], b: Sequence[int]) -> list[Ints]:
        shifts = dx * TILE_PX, dy * TILE_PX
        return [np.maximum(b[i] + shifts[i] - a[i + 2], a[i] - b[i + 2] - shifts[i]) - 1 for i in (0, 1)]

    (gap_x, gap_y), (clear_x, clear_y) = gaps(here.box, there.box), gaps(here.footprint, there.footprint)
    short_x, short_y = unit.width - gap_x, unit.height - gap_y
    chosen = (short_x + at_most[0] > 0) & (short_y + at_most[1] > 0) & ((clear_x >= 0) | (clear_y >= 0))
    for across, down in more_than:
        chosen &= (short_x + across <= 0) | (short_y + down <= 0)
    if hop_px:
        chosen &= short_x**2 + short_y**2 > math.floor(hop_px**2)
    return dx[chosen], dy[chosen]
