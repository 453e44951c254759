"""What the wall search needs to know about a race."""

from dataclasses import dataclass, field

from mapkit.game.plans import Place
from mapkit.game.units import Race, UnitType, unit_type


@dataclass(frozen=True, eq=False)
class RaceRules:
    """`pools` are tried in order when the caller names no buildings.

    `opening_order` is the order in which players put the buildings down. `always_at_front` are placed at a
    default front wall even if it does not need them. `exposure` is the cost, in tiles of distance from the
    choke, of having a building in the wall rather than behind it.
    """

    race: Race
    depot: UnitType
    gas_building: UnitType
    worker: UnitType
    plug: UnitType
    large_unit: UnitType
    defense: UnitType
    default_at: Place
    default_against: UnitType
    pools: tuple[tuple[UnitType, ...], ...]
    opening_order: tuple[UnitType, ...]
    always_at_front: tuple[UnitType, ...] = ()
    exposure: dict[UnitType, float] = field(default_factory=dict)


def types(names: str) -> tuple[UnitType, ...]:
    return tuple(map(unit_type, names.split()))
