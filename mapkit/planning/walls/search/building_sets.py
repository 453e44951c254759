"""Which combinations of buildings and plugged gaps are worth trying, and in what order."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, groupby, product
from typing import NamedTuple

from mapkit.game import DRAGOON, PYLON, UnitType
from mapkit.planning.walls.request import Request
from mapkit.planning.walls.search.contacts import Link

MOST_GAPS = 3


class BuildingSet(NamedTuple):
    """The buildings in the chain, its plugged gaps, and the buildings that stand behind it."""

    links: tuple[UnitType, ...]
    gaps: tuple[Link, ...]
    support: tuple[UnitType, ...]

    @property
    def buildings(self) -> tuple[UnitType, ...]:
        return self.links + self.support


def tiers(request: Request, pool: Sequence[UnitType], plugs: int) -> Iterator[list[BuildingSet]]:
    """The mixes with exactly `plugs` plugs, grouped by their number of buildings, fewest first."""
    building_sets = [
        BuildingSet(links, gaps, support)
        for links in _subsets([kind for kind in pool if not kind.is_addon])
        for gaps in _gap_choices(request.against, plugs)
        if _owner_can_leave(request, links, gaps)
        for support in _supports(request, pool, links)
    ]

    # Plugs alone are hardly a wall, so they come last.
    def size(building_set: BuildingSet) -> float:
        return len(building_set.buildings) if building_set.links else math.inf

    for _, tier in groupby(sorted(building_sets, key=size), key=size):
        yield list(tier)


def _subsets(pool: Sequence[UnitType]) -> Iterator[tuple[UnitType, ...]]:
    stock = Counter(pool)
    for taken in product(*(range(most + 1) for most in stock.values())):
        yield tuple(kind for kind, number in zip(stock, taken, strict=True) for _ in range(number))


def _gap_choices(against: UnitType, plugs: int) -> Iterator[tuple[Link, ...]]:
    if not plugs:
        yield ()
        if not against.fits_within(DRAGOON):
            yield (Link(0, True),)
        return
    kinds = [Link(1, False), *(Link(number, True) for number in range(1, plugs + 1))]
    for number in range(1, MOST_GAPS + 1):
        yield from (
            g for g in combinations_with_replacement(kinds, number) if sum(x.plugs for x in g) == plugs
        )


def _owner_can_leave(request: Request, links: tuple[UnitType, ...], gaps: tuple[Link, ...]) -> bool:
    has_gate = any(kind.lifts for kind in links)
    if request.pool is None and links and any(kind.lifts for kind in request.defaults.pools[0]):
        # The first pool's lifter is the gate that players expect, and a prerequisite of the rest.
        return any(kind.lifts and kind in request.defaults.pools[0] for kind in links)
    return has_gate or any(gap.wide for gap in gaps)


def _supports(
    request: Request, pool: Sequence[UnitType], links: tuple[UnitType, ...]
) -> Iterator[tuple[UnitType, ...]]:
    """What may have to stand behind the chain: power, creep, addons, and what players always build."""
    spare = Counter(pool) - Counter(links)
    always = request.defaults.always_at_front if request.pool is None and request.at == "front" else ()
    fixed = tuple(kind for kind in always if kind not in links)
    parents = Counter(links)
    for addon in (kind for kind in pool if kind.is_addon):
        if parents[addon.requires[0]]:
            parents[addon.requires[0]] -= 1
            fixed += (addon,)
    needs_power = any(kind.needs_power for kind in links + fixed)
    if not needs_power or PYLON in links:
        yield fixed
    if needs_power:
        yield from ((PYLON,) * number + fixed for number in range(1, min(spare[PYLON], 2) + 1))
    if any(kind.needs_creep for kind in links):
        yield from ((kind, *fixed) for kind in spare if kind.spreads_creep)
