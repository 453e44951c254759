"""A build order that the game accepts and a builder can walk."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from mapkit.game import Building
from mapkit.ground import Ground
from mapkit.planning.placement import is_legal, tech_is_ready
from mapkit.planning.walls.verify.reachability import Reachability

_ORDERS_TRIED = 24


def out_of_reach(reachability: Reachability, ground: Ground, buildings: Sequence[Building]) -> Iterator[int]:
    """The indices of the buildings that a worker cannot walk to when their turn comes."""
    worker = reachability.location.rules.worker
    at_the_end = reachability.from_home(ground.adding(buildings), worker)
    for index, building in enumerate(buildings):
        if building.type.is_addon or at_the_end.touches(building.box):
            continue
        so_far = ground.adding(buildings[:index])
        if not any(
            reachability.from_home(so_far, worker, whole_map=whole).touches(building.box)
            for whole in (False, True)
        ):
            yield index


def walkable_order(
    reachability: Reachability, ground: Ground, buildings: Sequence[Building]
) -> Sequence[Building] | None:
    """`buildings`, reordered if the first ones would shut the builder away from a later one."""
    for order in islice(permutations(buildings), _ORDERS_TRIED):
        in_tech_order = all(tech_is_ready(b, order[:i], order[i:]) for i, b in enumerate(order))
        if (
            in_tech_order
            and is_legal(reachability.location.settled, order)
            and next(out_of_reach(reachability, ground, order), None) is None
        ):
            return order
    return None
