"""Chains of contacts that close a loop round the held bases, best first.

A *state* says how many of each building and each kind of plugged gap a chain uses. For every part of a
state, a table holds the cheapest way to finish from each placement with exactly that part. The tables ignore
only that buildings cannot overlap, so placing recursively by them meets few dead ends, and an empty table
proves that no chain exists.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from mapkit.ground import Floats, Ints, Mask, expand_ranges
from mapkit.planning.walls.search.contacts import TIGHT, Contacts, Link

# One step of placing costs about as much as following this many contacts in a table.
CONTACTS_PER_STEP = 600
# Or as listing this many in the first place.
CONTACTS_LISTED_PER_STEP = 100


class Budget:
    """A bound on work, counted in steps rather than time so that results repeat."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps


class SearchState(NamedTuple):
    """`counts` follows the contacts' types. `on_creep` keeps buildings that need creep to where it is now."""

    counts: tuple[int, ...]
    gaps: tuple[Link, ...]
    on_creep: bool


class Step(NamedTuple):
    """A node, the link that led to it, and the parity of the chain so far."""

    node: int
    link: Link
    parity: int


class _Option(NamedTuple):
    to_finish: float
    step: Step
    rest: SearchState


class _Costs(NamedTuple):
    """The finite costs of a table. A state numbers a root, a parity and a node, and `states` is sorted."""

    states: Ints
    costs: Floats

    def at(self, states: Ints) -> Floats:
        if not len(self.states):
            return np.full(len(states), np.inf)
        found = np.minimum(self.states.searchsorted(states), len(self.states) - 1)
        return np.where(self.states[found] == states, self.costs[found], np.inf)


class _Table(NamedTuple):
    """The cost to finish from a node that is placed already, and to place one and then finish."""

    leaving: _Costs
    entering: _Costs


class ChainSearch:
    """`on_creep` marks the placements that need no new creep."""

    def __init__(self, contacts: Contacts, on_creep: Mask) -> None:
        self.contacts = contacts
        self._on_creep = on_creep
        self._roots = [contacts.placements + group for group in contacts.groups.outer]
        self._root_states = np.array(
            [self._state(i, 0, node) for i, node in enumerate(self._roots)], dtype=np.intp
        )
        self._scratch = np.full(self._state(len(self._roots), 0, 0), np.inf, dtype=np.float32)
        self._tables: dict[SearchState, _Table] = {}
        self._neighbours: dict[int, set[tuple[int, int]]] = {}
        self._options: dict[tuple[int, int, int, SearchState], list[_Option]] = {}
        sizes = np.array([kind.size_tiles for kind in contacts.types], dtype=np.intp).reshape(-1, 2)
        self._footprints = np.hstack([contacts.tiles, contacts.tiles + sizes[contacts.type_of]]).tolist()
        self._cost: list[float] = contacts.cost.tolist() + [0.0] * contacts.groups.count
        self.budget = Budget(0)

    def chains(
        self, states: Sequence[tuple[float, SearchState]], budget: Budget
    ) -> Iterator[tuple[int, list[Step]]]:
        """The state's index and the steps of each chain, cheapest first, until `budget` runs out.

        Each state comes with a cost of its own. A chain starts and ends at the same group.
        """
        self.budget, ticket = budget, count()
        heap: list[tuple[float, int, int, int, float, list[Step], list[_Option], int]] = []

        def offer(
            index: int, root: int, spent: float, path: list[Step], options: list[_Option], at: int
        ) -> None:
            if at < len(options):
                total = round(spent + options[at].to_finish, 3)
                heappush(heap, (total, -next(ticket), index, root, spent, path, options, at))

        for index, (cost, state) in enumerate(states):
            if budget.left <= 0:
                return
            for root in np.flatnonzero(self._table(state).leaving.at(self._root_states) < np.inf).tolist():
                first = Step(self._roots[root], TIGHT, 0)
                offer(index, root, cost, [first], self._next(root, first, state), 0)
        while heap and budget.left > 0:
            budget.spend(1)
            _, _, index, root, spent, path, options, at = heappop(heap)
            offer(index, root, spent, path, options, at + 1)
            _, step, rest = options[at]
            if not self._may_follow(path, step, root):
                continue
            if (step.node, step.parity) != (path[0].node, self.contacts.groups.goal):
                offer(
                    index, root, spent + self._cost[step.node], [*path, step], self._next(root, step, rest), 0
                )
            elif not any(rest.counts) and not rest.gaps:
                yield index, [*path, step]

    def _state(self, root: int, parity: int, node: int) -> int:
        return (root * self.contacts.groups.parities + parity) * self.contacts.nodes + node

    def _may_follow(self, path: list[Step], step: Step, root: int) -> bool:
        """Nothing overlaps, and the new node seals against no earlier one, which would make some needless."""
        # A loop through an earlier root was found from there.
        if step.node in self._roots[:root]:
            return False
        sealed = self._sealed_against(step.node)
        for earlier in path if step.link.plugs else path[:-1]:
            turn = earlier.parity ^ step.parity
            if (earlier.node, turn) in sealed or (earlier.node == step.node and not turn):
                return False
        if step.node < self.contacts.placements:
            left, top, right, bottom = self._footprints[step.node]
            for earlier in path:
                if earlier.node < self.contacts.placements:
                    other = self._footprints[earlier.node]
                    if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                        return False
        return True

    def _sealed_against(self, node: int) -> set[tuple[int, int]]:
        if node not in self._neighbours:
            first, to, parity = self.contacts.edges(TIGHT)
            span = slice(first[node], first[node + 1])
            self._neighbours[node] = set(zip(to[span].tolist(), parity[span].tolist(), strict=True))
        return self._neighbours[node]

    def _next(self, root: int, step: Step, state: SearchState) -> list[_Option]:
        """The steps from which the loop can still be closed with what is left, cheapest first."""
        key = (root, step.node, step.parity, state)
        if key not in self._options:
            self.budget.spend(3)
            options = []
            for link, rest in [(TIGHT, state), *_without_a_gap(state)]:
                first, to, parity = self.contacts.edges(link)
                span = slice(first[step.node], first[step.node + 1])
                nodes, parities = to[span], parity[span] ^ step.parity
                costs = self._table(rest).entering.at(
                    self._state(root, 0, 0) + parities.astype(np.intp) * self.contacts.nodes + nodes
                )
                viable = np.flatnonzero(costs < np.inf)
                rests = dict(_without_a_building(rest))
                for cost, node, turn in zip(
                    *(a[viable].tolist() for a in (costs, nodes, parities)), strict=True
                ):
                    after = rests[self.contacts.type_of[node]] if node < self.contacts.placements else rest
                    options.append(_Option(cost, Step(node, link, turn), after))
            self._options[key] = sorted(options)
        return self._options[key]

    def _table(self, state: SearchState) -> _Table:
        if state not in self._tables:
            placing = [self._placing(kind, rest) for kind, rest in _without_a_building(state)]
            offers = [self._relaxed(self._table(rest).entering, link) for link, rest in _without_a_gap(state)]
            offers += [self._relaxed(costs, TIGHT) for costs in placing]
            if not offers:
                goals = self._root_states + self._state(0, self.contacts.groups.goal, 0)
                offers = [_Costs(goals, np.zeros(len(goals), dtype=np.float32))]
            # Groups are free to enter, and never touch each other, so one more round settles them.
            states, costs = leaving = self._cheapest(offers)
            is_group = states % self.contacts.nodes >= self.contacts.placements
            at_groups = _Costs(states[is_group], costs[is_group])
            leaving = self._cheapest([leaving, self._relaxed(at_groups, TIGHT)])
            self._tables[state] = _Table(leaving, self._cheapest([*placing, at_groups]))
        return self._tables[state]

    def _placing(self, kind: int, rest: SearchState) -> _Costs:
        """The cost to place each building of a type and then finish with `rest`."""
        states, costs = self._table(rest).leaving
        node, span = states % self.contacts.nodes, self.contacts.spans[kind]
        chosen = np.flatnonzero((node >= span.start) & (node < span.stop))
        if rest.on_creep:
            chosen = chosen[self._on_creep[node[chosen]]]
        return _Costs(states[chosen], (costs[chosen] + self.contacts.cost[node[chosen]]).astype(np.float32))

    def _relaxed(self, entering: _Costs, link: Link) -> _Costs:
        """The same costs, offered to every state that is one `link` away. Unsorted, and with repeats."""
        if not len(entering.states):
            return entering
        listed = self.contacts.listed
        first, to, parity = self.contacts.edges(link)
        self.budget.spend((self.contacts.listed - listed) // CONTACTS_LISTED_PER_STEP)
        layer, node = np.divmod(entering.states, self.contacts.nodes)
        owner, edge = expand_ranges(first[node], first[node + 1])
        self.budget.spend(3 + len(edge) // CONTACTS_PER_STEP)
        return _Costs((layer[owner] ^ parity[edge]) * self.contacts.nodes + to[edge], entering.costs[owner])

    def _cheapest(self, offers: list[_Costs]) -> _Costs:
        self.budget.spend(3)
        for states, costs in offers:
            np.minimum.at(self._scratch, states, costs)
        found = np.flatnonzero(self._scratch < np.inf)
        cheapest = _Costs(found.astype(np.int32), self._scratch[found])
        self._scratch[found] = np.inf
        return cheapest


def _without_a_building(state: SearchState) -> Iterator[tuple[int, SearchState]]:
    counts, gaps, on_creep = state
    for kind, left in enumerate(counts):
        if left:
            yield kind, SearchState((*counts[:kind], left - 1, *counts[kind + 1 :]), gaps, on_creep)


def _without_a_gap(state: SearchState) -> Iterator[tuple[Link, SearchState]]:
    counts, gaps, on_creep = state
    for link in dict.fromkeys(gaps):
        at = gaps.index(link)
        yield link, SearchState(counts, gaps[:at] + gaps[at + 1 :], on_creep)
