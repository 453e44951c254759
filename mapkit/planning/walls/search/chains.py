"""Chains of contacts that close a loop round the protected bases, cheapest first.

A `SearchState` says how many buildings of each type and how many plugs a chain has yet to use. For each state
a table holds the cheapest way to close the loop from each node with exactly those. The tables ignore only
that buildings cannot overlap, so following them meets few dead ends, and an empty table proves that no chain
exists.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from mapkit.game import DRAGOON
from mapkit.ground import Floats, Ints, Mask, expand_ranges
from mapkit.planning.walls.search.contacts import TIGHT, Contacts, Link

# One step of work takes about as long as following this many contacts in a table.
CONTACTS_PER_STEP = 500


class SearchState(NamedTuple):
    """`counts` follows the contacts' types. `needs_exit` asks for a gap that the owner's army fits through.

    `on_creep` keeps the buildings that need creep to where it is now.
    """

    counts: tuple[int, ...]
    plugs: int
    needs_exit: bool
    on_creep: bool


class Step(NamedTuple):
    """A node, the link that led to it, and the parity of the chain so far."""

    node: int
    link: Link
    parity: int


#: The cost to close the loop by way of a step; that step's node, link and parity; and the state after it.
_Option = tuple[float, int, Link, int, SearchState]


class _Costs(NamedTuple):
    """The entries of a table from which the loop can be closed. See `ChainSearch._key` for the keys."""

    keys: Ints
    costs: Floats


_NO_COSTS = _Costs(np.zeros(0, dtype=np.int32), np.zeros(0, dtype=np.float32))


class ChainSearch:
    """`on_creep` marks the placements that need no new creep."""

    def __init__(self, contacts: Contacts, on_creep: Mask) -> None:
        self.contacts, self.budget = contacts, contacts.budget
        self._on_creep = on_creep
        self._roots = [contacts.placements + group for group in contacts.groups.roots]
        self._scratch = np.full(self._key(len(self._roots), 0, 0), np.inf, dtype=np.float32)
        self._entering_tables: dict[SearchState, _Costs] = {}
        self._leaving_tables: dict[SearchState, _Costs] = {}
        self._dictionaries: dict[SearchState, tuple[dict[int, float], dict[int, SearchState]]] = {}
        self._neighbours: dict[tuple[int, Link], set[tuple[int, int]]] = {}
        self._options: dict[tuple[int, int, int, SearchState], list[_Option]] = {}
        sizes = np.array([kind.size_tiles for kind in contacts.types], dtype=np.intp).reshape(-1, 2)
        self._footprints = np.hstack([contacts.tiles, contacts.tiles + sizes[contacts.type_of]]).tolist()
        self._type_of: list[int] = contacts.type_of.tolist() + [-1] * contacts.groups.count
        self._cost: list[float] = contacts.cost.tolist() + [0.0] * contacts.groups.count

    def chains(self, state: SearchState) -> Iterator[tuple[float, list[Step] | None]]:
        """The cost and the steps of each chain that uses exactly `state`. It starts and ends at one group.

        Now and then the steps are None, and the cost is only a lower bound on the chains to come. A caller
        can then turn to other work, rather than wait for a chain that may never come.
        """
        ticket = count()
        heap: list[tuple[float, int, int, float, list[Step], list[_Option], int]] = []

        def offer(root: int, spent: float, path: list[Step], options: list[_Option], at: int) -> None:
            if at < len(options):
                heappush(
                    heap, (round(spent + options[at][0], 3), -next(ticket), root, spent, path, options, at)
                )

        for root, node in enumerate(self._roots):
            first = Step(node, TIGHT, 0)
            offer(root, 0, [first], self._next(root, first, state), 0)
        for tries in count():
            if not heap:
                return
            if not tries % 64:
                yield heap[0][0], None
            self.budget.spend(1)
            total, _, root, spent, path, options, at = heappop(heap)
            offer(root, spent, path, options, at + 1)
            _, node, link, parity, rest = options[at]
            step = Step(node, link, parity)
            if not self._may_follow(path, step, root):
                continue
            if (node, parity) != (path[0].node, self.contacts.groups.goal):
                offer(root, spent + self._cost[node], [*path, step], self._next(root, step, rest), 0)
            elif _is_used_up(rest):
                yield total, [*path, step]

    def _key(self, root: int, parity: int, node: int) -> int:
        """One number for being at `node` with this parity, on a loop that began at the root of that index."""
        return (root * self.contacts.groups.parities + parity) * self.contacts.nodes + node

    def _may_follow(self, path: list[Step], step: Step, root: int) -> bool:
        """Nothing overlaps, and the new node seals against no earlier one, which would make some needless."""
        # A loop through an earlier root was found from there.
        if step.node in self._roots[:root]:
            return False
        if step.node < self.contacts.placements:
            left, top, right, bottom = self._footprints[step.node]
            for earlier in path:
                if earlier.node < self.contacts.placements:
                    other = self._footprints[earlier.node]
                    if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                        return False
        sealed = self._neighbours_of(step.node, TIGHT)
        for earlier in path if step.link.plugs else path[:-1]:
            turn = earlier.parity ^ step.parity
            if (earlier.node, turn) in sealed or (earlier.node == step.node and not turn):
                return False
        return True

    def _neighbours_of(self, node: int, link: Link) -> set[tuple[int, int]]:
        """The nodes that `node` has such a contact with, and the parity of each contact."""
        if (node, link) not in self._neighbours:
            first, to, parity = self.contacts.edges(link)
            span = slice(first[node], first[node + 1])
            self._neighbours[node, link] = set(zip(to[span].tolist(), parity[span].tolist(), strict=True))
        return self._neighbours[node, link]

    def _next(self, root: int, step: Step, state: SearchState) -> list[_Option]:
        """The steps from which the loop can still be closed with what is left, cheapest first."""
        key = (root, step.node, step.parity, state)
        if key not in self._options:
            options: list[_Option] = []
            first_key, nodes, type_of = self._key(root, 0, 0), self.contacts.nodes, self._type_of
            for link, rest in [(TIGHT, state), *self._after_a_gap(state)]:
                self.budget.spend(1)
                costs, after = self._look_up(rest)
                for node, turn in self._neighbours_of(step.node, link) if costs else ():
                    parity = turn ^ step.parity
                    if (cost := costs.get(first_key + parity * nodes + node)) is not None:
                        options.append((cost, node, link, parity, after[type_of[node]]))
            self._options[key] = sorted(options)
        return self._options[key]

    def _look_up(self, state: SearchState) -> tuple[dict[int, float], dict[int, SearchState]]:
        """The cost of entering by key, and the state after entering by the node's type, -1 for a group.

        A node has few neighbours, for which dictionaries are quicker than arrays.
        """
        if state not in self._dictionaries:
            keys, costs = self._entering(state)
            self.budget.spend(len(keys) // 200)
            after = dict(_after_a_building(state)) | {-1: state}
            self._dictionaries[state] = dict(zip(keys.tolist(), costs.tolist(), strict=True)), after
        return self._dictionaries[state]

    def _after_a_gap(self, state: SearchState) -> Iterator[tuple[Link, SearchState]]:
        counts, plugs, needs_exit, on_creep = state
        needs_no_plug = not self.contacts.unit.fits_within(DRAGOON)
        if needs_exit and needs_no_plug:
            yield Link(0, True), SearchState(counts, plugs, False, on_creep)
        if plugs and (not needs_exit or plugs > 1 or needs_no_plug):
            yield Link(1, False), SearchState(counts, plugs - 1, needs_exit, on_creep)
        for used in range(1 if needs_exit else 2, plugs + 1):
            yield Link(used, True), SearchState(counts, plugs - used, False, on_creep)

    def _leaving(self, state: SearchState) -> _Costs:
        """The cost to close the loop with `state` from each node that is placed already."""
        if state not in self._leaving_tables:
            moves = [(TIGHT, state), *self._after_a_gap(state)]
            offers = [self._relaxed(self._entering(rest), link) for link, rest in moves]
            self._leaving_tables[state] = self._cheapest(offers)
        return self._leaving_tables[state]

    def _entering(self, state: SearchState) -> _Costs:
        """The cost to step on to each node, placing it if it is a building, and then close the loop."""
        if state not in self._entering_tables:
            if _is_used_up(state):
                goals = [self._key(i, self.contacts.groups.goal, node) for i, node in enumerate(self._roots)]
                offers = [_Costs(np.array(goals, dtype=np.intp), np.zeros(len(goals), dtype=np.float32))]
            else:
                # Groups are free to enter, and touch no other group, so a building or a gap comes next.
                placing = _joined([self._placing(kind, rest) for kind, rest in _after_a_building(state)])
                offers = [placing, self._relaxed(placing, TIGHT, to_groups=True)]
                for link, rest in self._after_a_gap(state):
                    offers.append(self._relaxed(self._entering(rest), link, to_groups=True))
            self._entering_tables[state] = self._cheapest(offers)
        return self._entering_tables[state]

    def _placing(self, kind: int, rest: SearchState) -> _Costs:
        """The cost to place each building of a type and then finish with `rest`."""
        keys, costs = self._leaving(rest)
        node, span = keys % self.contacts.nodes, self.contacts.spans[kind]
        chosen = np.flatnonzero((node >= span.start) & (node < span.stop))
        if rest.on_creep:
            chosen = chosen[self._on_creep[node[chosen]]]
        return _Costs(keys[chosen], (costs[chosen] + self.contacts.cost[node[chosen]]).astype(np.float32))

    def _relaxed(self, entering: _Costs, link: Link, *, to_groups: bool = False) -> _Costs:
        """The same costs, offered to every key that is one `link` away. Unsorted, and with repeats."""
        if not len(entering.keys):
            return entering
        first, to, parity = (self.contacts.edges_to_groups if to_groups else self.contacts.edges)(link)
        layer, node = np.divmod(entering.keys, self.contacts.nodes)
        starts, stops = first[node], first[node + 1]
        self.budget.spend_or_stop(3 + int((stops - starts).sum()) // CONTACTS_PER_STEP)
        owner, edge = expand_ranges(starts, stops)
        return _Costs((layer[owner] ^ parity[edge]) * self.contacts.nodes + to[edge], entering.costs[owner])

    def _cheapest(self, offers: list[_Costs]) -> _Costs:
        offers = [offer for offer in offers if len(offer.keys)]
        if not offers:
            return _NO_COSTS
        self.budget.spend(2)
        for keys, costs in offers:
            np.minimum.at(self._scratch, keys, costs)
        found = np.flatnonzero(self._scratch < np.inf)
        cheapest = _Costs(found.astype(np.int32), self._scratch[found])
        self._scratch[found] = np.inf
        return cheapest


def _joined(parts: list[_Costs]) -> _Costs:
    return _Costs(*map(np.concatenate, zip(_NO_COSTS, *parts, strict=True)))


def _is_used_up(state: SearchState) -> bool:
    return not (any(state.counts) or state.plugs or state.needs_exit)


def _after_a_building(state: SearchState) -> Iterator[tuple[int, SearchState]]:
    counts, *rest = state
    for kind, left in enumerate(counts):
        if left:
            yield kind, SearchState._make([(*counts[:kind], left - 1, *counts[kind + 1 :]), *rest])
