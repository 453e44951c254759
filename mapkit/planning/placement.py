"""What walls and layouts share in placing buildings: the order to build in, and choosing among sites."""

from collections.abc import Iterator, Sequence, Set

import numpy as np

from mapkit.game import (
    Box,
    Building,
    Pixel,
    RaceRules,
    Role,
    Tile,
    UnitType,
    game_distance,
    is_source,
    prerequisites,
    tech_depth,
    types,
)
from mapkit.ground import Floats, Ground, Ints, as_rows, is_powered, placement_fault

_BARRACKS, _DEPOT = types("barracks depot")


def usual_order(
    rules: RaceRules, buildings: Sequence[Building], *, sources_first: bool = True
) -> list[Building]:
    """The race's opening order, with every prerequisite before what needs it.

    `sources_first` brings all pylons and creep forward, which is legal more often but delays the rest.
    """
    slots = list(enumerate(rules.opening_order))

    def turn(building: Building) -> int:
        slot = next((slot for slot in slots if slot[1] == building.type), None)
        if slot is None:
            return len(rules.opening_order) + tech_depth(building.type)
        slots.remove(slot)
        return slot[0]

    turns = {building: turn(building) for building in buildings}
    pending = sorted(buildings, key=lambda b: (sources_first and not is_source(b.type), turns[b]))
    ordered: list[Building] = []
    while pending:
        ready = next(b for b in pending if may_come_next(b, ordered, pending))
        pending.remove(ready)
        ordered.append(ready)
    return ordered


def may_come_next(building: Building, built: Sequence[Building], pending: Sequence[Building]) -> bool:
    to_come = {other.type for other in pending} - {other.type for other in built}
    return to_come.isdisjoint(needed_before(building.type))


def needed_before(kind: UnitType) -> Set[UnitType]:
    """The game would allow a barracks before any depot, but its owner would run out of supply."""
    return prerequisites(kind) | ({_DEPOT} if kind == _BARRACKS else set())


def in_tech_order(kinds: Set[UnitType]) -> tuple[UnitType, ...]:
    return tuple(sorted(kinds, key=lambda kind: (tech_depth(kind), kind.id)))


def is_legal(ground: Ground, buildings: Sequence[Building]) -> bool:
    for building in buildings:
        if placement_fault(ground, building):
            return False
        ground = ground.adding([building])
    return True


def unpowered(buildings: Sequence[Building]) -> list[Pixel]:
    """The centres of those buildings that need power and get none from the others."""
    pylons = [building.px for building in buildings if is_source(building.type)]
    centers = (building.px for building in buildings if building.type.needs_power)
    return [px for px in centers if not any(is_powered(px.x - x, px.y - y) for x, y in pylons)]


def distances(kind: UnitType, x: Ints, y: Ints, boxes: Sequence[Box]) -> Ints:
    """From each box (rows) to `kind` at each centre (columns), edge to edge, as the game measures range."""
    left, top, right, bottom = as_rows(map(kind.centers_hitting, boxes)).T[..., None]
    across, down = np.maximum(left - x, x - right) - 1, np.maximum(top - y, y - bottom) - 1
    return np.asarray(game_distance(np.maximum(across, 0), np.maximum(down, 0)))


def best_first(kind: UnitType, x: Ints, y: Ints, cost: Floats, role: Role) -> Iterator[Building]:
    first = kind.center_at(Tile(0, 0))
    for index in np.argsort(cost, kind="stable")[: np.count_nonzero(cost < np.inf)].tolist():
        yield Building(kind, Pixel(int(x[index]) - first.x, int(y[index]) - first.y).tile, role)
