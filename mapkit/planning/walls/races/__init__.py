"""Each race's rules and preferences. One search serves all three."""

from mapkit.errors import MapError, suggest
from mapkit.game.units import RACES
from mapkit.planning.walls.races.protoss import PROTOSS
from mapkit.planning.walls.races.rules import RaceRules
from mapkit.planning.walls.races.terran import TERRAN
from mapkit.planning.walls.races.zerg import ZERG

__all__ = ["RaceRules", "rules_for"]


def rules_for(race: str) -> RaceRules:
    for rules in (TERRAN, PROTOSS, ZERG):
        if rules.race == race.lower():
            return rules
    raise MapError("unknown_race", f"unknown race {race!r}; {suggest(race, RACES)}")
