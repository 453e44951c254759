"""Which walls the guide shows."""

from functools import partial
from typing import NamedTuple

from mapkit.analysis import Start
from mapkit.arguments import clock_position
from mapkit.game import Race
from mapkit.map import Map
from mapkit.planning.walls import Wall

Matchup = tuple[Race, Race]

_ALTERNATIVES = 2
# The match-ups in which players put a cannon, sunken or bunker behind the wall as a matter of course.
_WITH_DEFENSE = {
    ("protoss", "zerg"),
    ("terran", "zerg"),
    ("zerg", "protoss"),
    ("zerg", "terran"),
    ("zerg", "zerg"),
}


class Plan(NamedTuple):
    """One start's walls in a match-up. `wall` is the `usual` one or, if that fails, one elsewhere."""

    usual: Wall
    wall: Wall
    third: Wall | None

    @property
    def shown(self) -> list[Wall]:
        return [wall for wall in (self.wall, *self.wall.alternatives, self.third) if wall and wall.buildings]


def holds(wall: Wall) -> bool:
    """A "partial" wall has buildings too, but leaves another entrance open."""
    return wall.status in ("sealed", "plugged")


def starts_by_clock(game_map: Map) -> dict[str, Start]:
    """The starts under the names that players give them, clockwise."""
    named: dict[str, Start] = {}
    hours = [(clock_position(start.tile, game_map.size_tiles), start) for start in game_map.starts]
    for hour, start in sorted(hours, key=lambda each: each[0] % 12):
        namesakes = sum(name.startswith(f"{hour} ") for name in named)
        named[f"{hour} o'clock" + f" ({namesakes + 1})" * (namesakes > 0)] = start
    return named


def plan_start(game_map: Map, matchup: Matchup, start: Start) -> Plan:
    walls = partial(
        game_map.walls,
        matchup[0],
        vs=matchup[1],
        start=start,
        defenses=1 if matchup in _WITH_DEFENSE else None,
    )
    [usual] = [other] = walls(alternatives=_ALTERNATIVES)
    if not holds(usual):
        [other] = walls(alternatives=_ALTERNATIVES, at="main" if usual.at == "front" else "front")
    # The third is the first expansion that lies beyond the natural's wall and can be walked to.
    sheltered = {*start.main_areas, *start.front_areas}
    beyond = (game_map.bases[base] for base in start.expansions if base != start.natural)
    third = next((base for base in beyond if base.area not in sheltered and not base.island), None)
    return Plan(usual, other if holds(other) else usual, third and walls(base=third.id)[0])
