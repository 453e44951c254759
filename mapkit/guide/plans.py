"""Which walls the guide shows."""

from collections.abc import Sequence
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


def plan_matchup(game_map: Map, matchup: Matchup, starts: Sequence[Start]) -> list[Plan]:
    race, vs = matchup
    defenses = 1 if matchup in _WITH_DEFENSE else None

    def plan(start: Start) -> Plan:
        def wall(at: str | None = None) -> Wall:
            return game_map.walls(
                race, vs=vs, start=start, at=at, defenses=defenses, alternatives=_ALTERNATIVES
            )[0]

        usual = wall()
        other = usual if holds(usual) else wall("main" if usual.at == "front" else "front")
        return Plan(usual, other if holds(other) else usual, None)

    return [plan(start) for start in starts]
