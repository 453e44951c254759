"""Which buildings of a pool can make a wall together, in the chain and behind it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from mapkit.game import DRAGOON, PYLON, UnitType
from mapkit.planning.walls.matchups import Pool
from mapkit.planning.walls.request import WallRequest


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


def building_sets(request: WallRequest, plug_counts: Iterable[int]) -> list[BuildingSet]:
    """Every set that the request allows with one of these numbers of plugs."""
    kept = tuple(building.type for building in request.keep)
    gates = () if request.own_pool else tuple(kind for kind in request.pools[0] if kind.lifts)
    always = tuple(kind for kind in request.always if kind not in kept)
    unplugged = _unplugged_sets(request.pools, kept, always, gates, request.spawn_inside)
    # Without a gate or a plug, the owner can leave only if the enemy is larger than the owner's own units.
    fewest_for_exit = request.attacker.fits_within(DRAGOON)
    return [
        found._replace(plugs=plugs)
        for plugs in plug_counts
        for found in unplugged
        if plugs >= fewest_for_exit or not found.needs_exit
    ]


@lru_cache(maxsize=16)
def _unplugged_sets(
    pools: tuple[Pool, ...], kept: Pool, always: Pool, gates: Pool, any_gate: bool
) -> tuple[BuildingSet, ...]:
    """Each set once, for the first pool that has it.

    The first of `gates` is the one that players expect, and a prerequisite of the later buildings. It has to
    be in the wall, unless `any_gate` lets it stand behind one that another building opens.
    """
    found: dict[tuple[Pool, Pool], BuildingSet] = {}
    for index, pool in enumerate(pools):
        stock = Counter(pool) - Counter(kept)
        gate = tuple(kind for kind in gates[:1] if stock[kind])
        for links in _subsets(kind for kind in stock.elements() if not kind.is_addon):
            needs_exit = not any(kind.lifts for kind in links + kept)
            if gate and links and (needs_exit or (gate[0] not in links and not any_gate)):
                continue
            fixed = tuple(kind for kind in always + gate * bool(links) if stock[kind] and kind not in links)
            for support in _supports(stock - Counter(links), links, kept, fixed):
                found.setdefault((links, support), BuildingSet(links, 0, support, needs_exit, index))
    return tuple(found.values())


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
