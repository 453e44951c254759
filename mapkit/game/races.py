"""What each race builds for the same job."""

from dataclasses import dataclass

from mapkit.errors import MapError, suggest
from mapkit.game.units import RACES, Race, UnitType, types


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


def _rules(race: Race, jobs: str, opening: str) -> RaceRules:
    depot, gas_building, worker, large_unit, defense = types(jobs)
    return RaceRules(race, depot, gas_building, worker, large_unit, defense, types(opening))


_RULES = {
    "terran": _rules("terran", "cc refinery scv tank bunker", "depot rax depot factory ebay academy depot"),
    "protoss": _rules("protoss", "nexus assimilator probe dragoon cannon", "pylon forge gateway pylon core"),
    "zerg": _rules("zerg", "hatchery extractor drone lurker sunken", "hatchery creep_colony pool evo den"),
}


def rules_for(race: str) -> RaceRules:
    if rules := _RULES.get(race.lower()):
        return rules
    raise MapError("unknown_race", f"unknown race {race!r}; {suggest(race, RACES)}")
