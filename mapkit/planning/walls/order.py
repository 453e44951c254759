"""A build order that the game accepts and a builder can walk."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from mapkit.game.objects import Building
from mapkit.game.units import PYLON, UnitType
from mapkit.ground.ground import Ground
from mapkit.ground.placement import placement_fault
from mapkit.planning.walls.proof import Siege
from mapkit.planning.walls.races import RaceRules
from mapkit.planning.walls.recipes import tech_depth

_ORDERS_TRIED = 24


def usual_order(rules: RaceRules, buildings: Sequence[Building]) -> list[Building]:
    """Power and creep first, then the race's opening, with every prerequisite before what needs it."""
    slots = list(enumerate(rules.opening_order))

    def turn(building: Building) -> int:
        slot = next((slot for slot in slots if slot[1] == building.type), None)
        if slot is None:
            return len(rules.opening_order) + tech_depth(building.type)
        slots.remove(slot)
        return slot[0]

    turns = {building: turn(building) for building in buildings}
    pending = sorted(buildings, key=lambda b: (not is_source(b.type), turns[b]))
    ordered: list[Building] = []
    while pending:
        ready = next(b for b in pending if _tech_is_ready(b, ordered, pending))
        pending.remove(ready)
        ordered.append(ready)
    return ordered


def is_source(kind: UnitType) -> bool:
    """Whether it gives power or creep."""
    return kind == PYLON or kind.spreads_creep


def prerequisites(kind: UnitType) -> set[UnitType]:
    """All that must have been built before, but for the depot that a player starts with."""
    direct = (needed for needed in kind.requires if needed.requires or not needed.is_depot)
    return {step for needed in direct for step in (needed, *prerequisites(needed))}


def _tech_is_ready(building: Building, built: Sequence[Building], pending: Sequence[Building]) -> bool:
    to_come = {other.type for other in pending} - {other.type for other in built}
    return to_come.isdisjoint(prerequisites(building.type))


def is_legal(ground: Ground, buildings: Sequence[Building]) -> bool:
    for building in buildings:
        if placement_fault(ground, building):
            return False
        ground = ground.adding([building])
    return True


def out_of_reach(siege: Siege, ground: Ground, buildings: Sequence[Building]) -> Iterator[int]:
    """The indices of the buildings that a worker cannot walk to when their turn comes."""
    worker = siege.site.rules.worker
    at_the_end = siege.from_home(ground.adding(buildings), worker)
    for index, building in enumerate(buildings):
        if building.type.is_addon or at_the_end.touches(building.box):
            continue
        so_far = ground.adding(buildings[:index])
        if not any(
            siege.from_home(so_far, worker, whole_map=whole).touches(building.box) for whole in (False, True)
        ):
            yield index


def walkable_order(siege: Siege, ground: Ground, buildings: Sequence[Building]) -> Sequence[Building] | None:
    """`buildings`, reordered if the first ones would shut the builder away from a later one."""
    for order in islice(permutations(buildings), _ORDERS_TRIED):
        in_tech_order = all(_tech_is_ready(b, order[:i], order[i:]) for i, b in enumerate(order))
        if (
            in_tech_order
            and is_legal(siege.site.settled, order)
            and next(out_of_reach(siege, ground, order), None) is None
        ):
            return order
    return None
