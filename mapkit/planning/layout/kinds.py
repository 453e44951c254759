"""What each type of building is to a layout."""

from functools import cache

from mapkit.game import (
    LARVA,
    MORPHS_FROM,
    TRAINS,
    Building,
    Pixel,
    Role,
    Tile,
    UnitType,
    attack,
    is_source,
    types,
    unit_type,
)
from mapkit.ground import Ground, Terrain, spawn_px

#: A building with its site, or a type that is yet to get one or found none.
Step = Building | UnitType

CREEP_COLONY, POOL = types("creep_colony spawning_pool")
_AIRFIELDS = types("starport stargate")
_TARGETS = types("zergling mutalisk")


def role_of(kind: UnitType) -> Role:
    if kind in TRAINS or kind in _AIRFIELDS:
        return "production"
    if range_px(kind):
        return "defense"
    if kind == unit_type("supply_depot"):
        return "supply"
    return "support" if kind.is_gas_building or (is_source(kind) and kind not in MORPHS_FROM) else "tech"


def range_px(kind: UnitType) -> int:
    """How far it shoots at the ground or else at the air; 0 if it is unarmed."""
    return next((shot.range_px for target in _TARGETS if (shot := attack(kind, target))), 0)


def needs_site(kind: UnitType) -> bool:
    """Whether it takes ground of its own, unlike what goes on a geyser or on or beside another building."""
    return not (kind.is_addon or kind.is_gas_building or kind in MORPHS_FROM)


def largest_trained(producer: UnitType) -> UnitType | None:
    return max(TRAINS.get(producer, ()), key=lambda unit: unit.width * unit.height, default=None)


@cache
def doorstep(producer: UnitType, large: UnitType) -> Pixel | None:
    """Where `large` stands to cover the first spot that the game tries, from the footprint's corner.

    While that spot is free, no other building can change where the unit appears.
    """
    unit = largest_trained(producer)
    if unit is None:
        return None
    building = Building(producer, Tile(8, 8))
    px = spawn_px(Ground(Terrain.flat(20, 20), buildings=(building,)), building, unit)
    assert px is not None
    if unit == LARVA:
        x, y = px.x, building.box.bottom + 1 + large.up
    else:
        x, y = covering(unit, px, large)
    return Pixel(x - building.footprint.left, y - building.footprint.top)


def covering(unit: UnitType, px: Pixel, large: UnitType) -> Pixel:
    """The centre at which the box of `large` has the same top-left corner as that of `unit` at `px`."""
    return Pixel(px.x - unit.left + large.left, px.y - unit.up + large.up)
