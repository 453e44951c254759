"""What each race builds for the same job."""

from dataclasses import dataclass

from mapkit.errors import MapError, suggest
from mapkit.game.units import RACES, Race, UnitType, types, unit_type


@dataclass(frozen=True, eq=False)
class RaceRules:
    """`depot` is the resource depot, and `large_unit` the largest that an early army has.

    `opening_order` is the order in which players put their first buildings down.
    """

    race: Race
    depot: UnitType
    gas_building: UnitType
    worker: UnitType
    large_unit: UnitType
    defense: UnitType
    opening_order: tuple[UnitType, ...]


_RULES = (
    RaceRules(
        race="terran",
        depot=unit_type("command_center"),
        gas_building=unit_type("refinery"),
        worker=unit_type("scv"),
        large_unit=unit_type("tank"),
        defense=unit_type("bunker"),
        opening_order=types("depot barracks depot factory engineering_bay academy depot"),
    ),
    RaceRules(
        race="protoss",
        depot=unit_type("nexus"),
        gas_building=unit_type("assimilator"),
        worker=unit_type("probe"),
        large_unit=unit_type("dragoon"),
        defense=unit_type("cannon"),
        opening_order=types("pylon forge gateway pylon cybernetics_core"),
    ),
    RaceRules(
        race="zerg",
        depot=unit_type("hatchery"),
        gas_building=unit_type("extractor"),
        worker=unit_type("drone"),
        large_unit=unit_type("lurker"),
        defense=unit_type("sunken"),
        opening_order=types("hatchery creep_colony spawning_pool evolution_chamber hydralisk_den"),
    ),
)


def rules_for(race: str) -> RaceRules:
    for rules in _RULES:
        if rules.race == race.lower():
            return rules
    raise MapError("unknown_race", f"unknown race {race!r}; {suggest(race, RACES)}")
