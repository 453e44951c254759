"""Chains of contacts that close a loop round the held bases, best first.

A *recipe* says how many of each building and each kind of plugged gap a chain uses. For every part of a recipe,
a table holds the cheapest way to finish from each placement with exactly that part. The tables ignore only that
buildings cannot overlap, so placing recursively by them meets few dead ends, and an empty table proves that no
chain exists.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from mapkit.ground.grids import Floats, Mask, expand_ranges
from mapkit.planning.walls.contacts import TIGHT, Contacts, Link

# One step of placing costs about as much as following this many contacts in a table.
CONTACTS_PER_STEP = 600


class Budget:
    """A bound on work, counted in steps rather than time so that results repeat."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps


class Recipe(NamedTuple):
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
    rest: Recipe


class ChainSearch:
    """`on_creep` marks the placements that need no new creep."""

    def __init__(self, contacts: Contacts, on_creep: Mask) -> None:
        self.contacts = contacts
        self._off_creep = np.where(on_creep, 0, np.inf)
        touched = np.diff(contacts.edges(TIGHT).first) > 0
        outer = [contacts.placements + bank for bank in contacts.banks.outer]
        self._roots = [root for root in outer if touched[root]] or outer
        self._shape = (len(self._roots), contacts.banks.parities, contacts.nodes)
        self._tables: dict[Recipe, tuple[Floats, Floats]] = {}
        self._neighbours: dict[int, set[tuple[int, int]]] = {}
        self._options: dict[tuple[int, int, int, Recipe], list[_Option]] = {}
        sizes = np.array([kind.size_tiles for kind in contacts.types], dtype=np.intp).reshape(-1, 2)
        self._footprints = np.hstack([contacts.tiles, contacts.tiles + sizes[contacts.type_of]]).tolist()
        self._cost: list[float] = contacts.cost.tolist() + [0.0] * contacts.banks.count
        self.budget = Budget(0)

    def chains(
        self, recipes: Sequence[tuple[float, Recipe]], budget: Budget
    ) -> Iterator[tuple[int, list[Step]]]:
        """The recipe's index and the steps of each chain, cheapest first, until `budget` runs out.

        Each recipe comes with a cost of its own. A chain starts and ends at the same bank.
        """
        self.budget, ticket = budget, count()
        heap: list[tuple[float, int, int, int, float, list[Step], list[_Option], int]] = []

        def offer(
            index: int, root: int, spent: float, path: list[Step], options: list[_Option], at: int
        ) -> None:
            if at < len(options):
                total = round(spent + options[at].to_finish, 3)
                heappush(heap, (total, -next(ticket), index, root, spent, path, options, at))

        for index, (cost, recipe) in enumerate(recipes):
            if budget.left <= 0:
                return
            finish = self._table(recipe)[0]
            for root, node in enumerate(self._roots):
                if finish[root, 0, node] < np.inf:
                    first = Step(node, TIGHT, 0)
                    offer(index, root, cost, [first], self._next(root, first, recipe), 0)
        while heap and budget.left > 0:
            budget.spend(1)
            _, _, index, root, spent, path, options, at = heappop(heap)
            offer(index, root, spent, path, options, at + 1)
            _, step, rest = options[at]
            if not self._may_follow(path, step, root):
                continue
            if (step.node, step.parity) != (path[0].node, self.contacts.banks.goal):
                offer(
                    index, root, spent + self._cost[step.node], [*path, step], self._next(root, step, rest), 0
                )
            elif not any(rest.counts) and not rest.gaps:
                yield index, [*path, step]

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

    def _next(self, root: int, step: Step, recipe: Recipe) -> list[_Option]:
        """The steps from which the loop can still be closed with what is left, cheapest first."""
        key = (root, step.node, step.parity, recipe)
        if key not in self._options:
            self.budget.spend(3)
            options = []
            for link, rest in [(TIGHT, recipe), *_without_a_gap(recipe)]:
                first, to, parity = self.contacts.edges(link)
                span = slice(first[step.node], first[step.node + 1])
                nodes, parities = to[span], parity[span] ^ step.parity
                costs = self._table(rest)[1][root, parities, nodes]
                viable = np.flatnonzero(costs < np.inf)
                rests = dict(_without_a_building(rest))
                for cost, node, turn in zip(
                    *(a[viable].tolist() for a in (costs, nodes, parities)), strict=True
                ):
                    after = rests[self.contacts.type_of[node]] if node < self.contacts.placements else rest
                    options.append(_Option(cost, Step(node, link, turn), after))
            self._options[key] = sorted(options)
        return self._options[key]

    def _table(self, recipe: Recipe) -> tuple[Floats, Floats]:
        """By root, parity and node: the cost to finish from a node, and the cost to place it and then finish."""
        if recipe in self._tables:
            return self._tables[recipe]
        contacts, banks = self.contacts, slice(self.contacts.placements, None)
        leave, enter = np.full((2, *self._shape), np.inf, dtype=np.float32)
        for kind, rest in _without_a_building(recipe):
            span = contacts.spans[kind]
            extra = contacts.cost[span] + (self._off_creep[span] if recipe.on_creep else 0)
            enter[..., span] = self._table(rest)[0][..., span] + extra
        for link, rest in _without_a_gap(recipe):
            self._relax(leave, self._table(rest)[1], link)
        if not any(recipe.counts) and not recipe.gaps:
            leave[range(len(self._roots)), contacts.banks.goal, self._roots] = 0
        self._relax(leave, enter, TIGHT)
        at_banks = np.full_like(enter, np.inf)
        enter[..., banks] = at_banks[..., banks] = leave[..., banks]
        self._relax(leave, at_banks, TIGHT)
        self._tables[recipe] = leave, enter
        return leave, enter

    def _relax(self, leave: Floats, enter: Floats, link: Link) -> None:
        """Lower each node's cost to that of the cheapest one that it can reach by `link`."""
        first, to, parity = self.contacts.edges(link)
        states = np.flatnonzero(enter < np.inf)
        layer, node = np.divmod(states, self.contacts.nodes)
        owner, edge = expand_ranges(first[node], first[node + 1])
        self.budget.spend(3 + (len(edge) + enter.size // 8) // CONTACTS_PER_STEP)
        targets = (layer[owner] ^ parity[edge]) * self.contacts.nodes + to[edge]
        np.minimum.at(leave.reshape(-1), targets, enter.reshape(-1)[states][owner])


def _without_a_building(recipe: Recipe) -> Iterator[tuple[int, Recipe]]:
    counts, gaps, on_creep = recipe
    for kind, left in enumerate(counts):
        if left:
            yield kind, Recipe((*counts[:kind], left - 1, *counts[kind + 1 :]), gaps, on_creep)


def _without_a_gap(recipe: Recipe) -> Iterator[tuple[Link, Recipe]]:
    counts, gaps, on_creep = recipe
    for link in dict.fromkeys(gaps):
        at = gaps.index(link)
        yield link, Recipe(counts, gaps[:at] + gaps[at + 1 :], on_creep)
