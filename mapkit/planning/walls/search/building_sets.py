"""Which buildings of a pool can make a wall together, in the chain and behind it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, product
from typing import NamedTuple

from mapkit.game import DRAGOON, PYLON, UnitType
from mapkit.planning.walls.matchups import Pool
from mapkit.planning.walls.rank import Tier, tier
from mapkit.planning.walls.request import Request


class BuildingSet(NamedTuple):
    """The `links` of a chain, its plugs, and the `support` behind it, all but what the request keeps.

    `needs_exit` says that nothing lifts, so that the owner has to leave through a gap.
    """

    links: Pool
    plugs: int
    support: Pool
    needs_exit: bool
    #: The index of the first of the request's pools that has these buildings.
    pool: int

    @property
    def buildings(self) -> Pool:
        return self.links + self.support


def tiers(request: Request, plug_counts: Iterable[int]) -> dict[Tier, list[BuildingSet]]:
    """Every set with one of these numbers of plugs, grouped by `rank.tier`, the best tier first."""

    def key(found: BuildingSet) -> Tier:
        return tier(request, found.pool, found.plugs, len(found.links), len(found.buildings))

    unplugged: dict[tuple[Pool, Pool], BuildingSet] = {}
    for pool in range(len(request.pools)):
        for found in _sets(request, pool):
            unplugged.setdefault((found.links, found.support), found)
    # Without a gate or a plug, the owner can leave only if the enemy is larger than the owner's own units.
    fewest_for_exit = request.against.fits_within(DRAGOON)
    every = (
        found._replace(plugs=plugs)
        for plugs in plug_counts
        for found in unplugged.values()
        if plugs >= fewest_for_exit or not found.needs_exit
    )
    return {rank: list(sets) for rank, sets in groupby(sorted(every, key=key), key=key)}


def _sets(request: Request, pool: int) -> Iterator[BuildingSet]:
    kept = tuple(building.type for building in request.keep)
    stock = Counter(request.pools[pool]) - Counter(kept)
    # The first pool's lifter is the gate that players expect, and a prerequisite of the later buildings.
    gates = () if request.own_pool else tuple(kind for kind in request.pools[0] if kind.lifts and stock[kind])
    always = (*(kind for kind in request.always if stock[kind]), *gates)
    for links in _subsets(kind for kind in stock.elements() if not kind.is_addon):
        needs_exit = not any(kind.lifts for kind in links + kept)
        if gates and links and (needs_exit or (gates[0] not in links and not request.spawn_inside)):
            continue
        fixed = tuple(kind for kind in always if kind not in links and (links or kind not in gates))
        for support in _supports(stock - Counter(links), links, kept, fixed):
            yield BuildingSet(links, 0, support, needs_exit, pool)


def _subsets(kinds: Iterable[UnitType]) -> Iterator[Pool]:
    stock = Counter(sorted(kinds, key=lambda kind: kind.id))
    for taken in product(*(range(most + 1) for most in stock.values())):
        yield tuple(kind for kind, number in zip(stock, taken, strict=True) for _ in range(number))


def _supports(spare: Counter[UnitType], links: Pool, kept: Pool, fixed: Pool) -> Iterator[Pool]:
    """What may have to stand behind the chain besides `fixed`: addons, and sources of power or creep."""
    parents = Counter(links + kept)
    for addon in (kind for kind in spare.elements() if kind.is_addon):
        if parents[addon.requires[0]]:
            parents[addon.requires[0]] -= 1
            fixed += (addon,)
    needs_power = any(kind.needs_power for kind in links + kept + fixed)
    if not needs_power or PYLON in links + kept:
        yield fixed
    if needs_power:
        yield from ((PYLON,) * number + fixed for number in range(1, min(spare[PYLON], 2) + 1))
    if any(kind.needs_creep for kind in links + kept):
        yield from ((kind, *fixed) for kind in spare if kind.spreads_creep)
