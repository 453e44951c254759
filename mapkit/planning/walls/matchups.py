"""What is asked of each race's wall when the caller does not say."""

from typing import NamedTuple

from mapkit.game import Place, Race, UnitType, types, unit_type


class Defaults(NamedTuple):
    """`pools` are tried in order. `always_at_front` are built at a front wall, needed or not."""

    at: Place
    against: UnitType
    plug: UnitType
    pools: tuple[tuple[UnitType, ...], ...]
    always_at_front: tuple[UnitType, ...] = ()


DEFAULTS: dict[Race, Defaults] = {
    "terran": Defaults(
        "main",
        unit_type("zergling"),
        unit_type("scv"),
        (
            types("barracks depot depot"),
            types("barracks depot depot depot"),
            types("barracks depot depot depot engineering_bay factory"),
            types("barracks depot depot depot engineering_bay factory academy"),
        ),
    ),
    "protoss": Defaults(
        "front",
        unit_type("zergling"),
        unit_type("zealot"),
        (
            types("forge gateway pylon"),
            types("forge gateway pylon pylon"),
            types("forge gateway pylon pylon cybernetics_core"),
        ),
        types("forge gateway"),
    ),
    "zerg": Defaults(
        "front",
        unit_type("zealot"),
        unit_type("hydralisk"),
        (
            types("hatchery evolution_chamber"),
            types("hatchery evolution_chamber evolution_chamber hydralisk_den"),
        ),
    ),
}


def usual_attacker(race: Race, vs: Race | None = None) -> UnitType:
    """The unit that this race's walls stop unless another is named."""
    return DEFAULTS[race].against
