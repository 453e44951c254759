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


_NO_COSTS = _Costs(np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.float32))


class ChainSearch:
    """`on_creep` marks the placements that need no new creep."""

    def __init__(self, contacts: Contacts, on_creep: Mask) -> None:
        self.contacts, self.budget = contacts, contacts.budget
        # By type, by whether it must be on creep, and by node: its cost, or infinity for any other node.
        self._prices = np.full((len(contacts.types), 2, contacts.nodes), np.inf, dtype=np.float32)
        prices = np.column_stack([contacts.cost, np.where(on_creep, contacts.cost, np.inf)])
        self._prices[contacts.type_of, :, np.arange(contacts.placements)] = prices
        self._roots = [contacts.placements + group for group in contacts.groups.roots]
        self._scratch = np.full(self._key(len(self._roots), 0, 0), np.inf, dtype=np.float32)
        self._entering_tables: dict[SearchState, _Costs] = {}
        self._leaving_tables: dict[SearchState, _Costs] = {}
        self._sealed: dict[int, set[tuple[int, int]]] = {}
        self._options: dict[tuple[int, int, int, SearchState], list[_Option]] = {}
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
        building, placements = self.contacts.building, self.contacts.placements
        if step.node < placements:
            site = building(step.node).footprint
            if any(site.overlaps(building(node).footprint) for node, _, _ in path if node < placements):
                return False
        if step.node not in self._sealed:
            to, turns = self.contacts.edges(TIGHT).of(step.node)
            self._sealed[step.node] = set(zip(to.tolist(), turns.tolist(), strict=True))
        sealed = self._sealed[step.node]
        for earlier in path if step.link.plugs else path[:-1]:
            turn = earlier.parity ^ step.parity
            if (earlier.node, turn) in sealed or (earlier.node == step.node and not turn):
                return False
        return True

    def _next(self, root: int, step: Step, state: SearchState) -> list[_Option]:
        """The steps from which the loop can still be closed with what is left, cheapest first."""
        key = (root, step.node, step.parity, state)
        if key not in self._options:
            options: list[_Option] = []
            for link, rest in [(TIGHT, state), *self._after_a_gap(state)]:
                self.budget.spend(1)
                keys, costs = self._entering(rest)
                if not len(keys):
                    continue
                to, turns = self.contacts.edges(link).of(step.node)
                parities = turns ^ np.intp(step.parity)
                wanted = self._key(root, 0, 0) + parities * self.contacts.nodes + to
                at = keys.searchsorted(wanted)
                found = (keys.take(at, mode="clip") == wanted).nonzero()[0]
                after = dict(_after_a_building(rest))
                columns = (each.take(found).tolist() for each in (costs.take(at, mode="clip"), to, parities))
                for cost, node, parity in zip(*columns, strict=True):
                    options.append((cost, node, link, parity, after.get(self._type_of[node], rest)))
            self._options[key] = sorted(options)
        return self._options[key]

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
        if not len(keys):
            return _NO_COSTS
        costs = costs + self._prices[kind, int(rest.on_creep)].take(keys % self.contacts.nodes)
        chosen = (costs < np.inf).nonzero()[0]
        return _Costs(keys.take(chosen), costs.take(chosen))

    def _relaxed(self, entering: _Costs, link: Link, *, to_groups: bool = False) -> _Costs:
        """The same costs, offered to every key that is one `link` away. Unsorted, and with repeats."""
        if not len(entering.keys):
            return entering
        first, to, parity = (self.contacts.edges_to_groups if to_groups else self.contacts.edges)(link)
        layer, node = np.divmod(entering.keys, self.contacts.nodes)
        starts, stops = first.take(node), first[1:].take(node)
        self.budget.spend_or_stop(3 + int(np.add.reduce(stops - starts)) // CONTACTS_PER_STEP)
        owner, edge = expand_ranges(starts, stops)
        keys = (layer.take(owner) ^ parity.take(edge)) * self.contacts.nodes + to.take(edge)
        return _Costs(keys, entering.costs.take(owner))

    def _cheapest(self, offers: list[_Costs]) -> _Costs:
        offers = [offer for offer in offers if len(offer.keys)]
        if not offers:
            return _NO_COSTS
        self.budget.spend(2)
        for keys, costs in offers:
            np.minimum.at(self._scratch, keys, costs)
        found = (self._scratch < np.inf).nonzero()[0]
        cheapest = _Costs(found, self._scratch.take(found))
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
