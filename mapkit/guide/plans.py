"""Which walls the guide shows."""

from typing import Any, NamedTuple

from mapkit.analysis import Base, Start
from mapkit.arguments import clock_position
from mapkit.game import Race
from mapkit.map import Map
from mapkit.planning.walls import Wall, further_bases, plan_wall, wall_request

Matchup = tuple[Race, Race]

_ALTERNATIVES = 2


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
    def wall(base: Base | None = None, **options: Any) -> Wall:
        # Where a zerg plays, a cannon, sunken or bunker goes behind the wall as a matter of course.
        defenses = 1 if "zerg" in matchup and base is None else None
        request = wall_request(matchup[0], vs=matchup[1], defenses=defenses, base=base and base.id, **options)
        return plan_wall(game_map.analysis, request, start, base, brief=True)

    usual = other = wall(alternatives=_ALTERNATIVES)
    if not holds(usual):
        other = wall(alternatives=_ALTERNATIVES, at="main" if usual.at == "front" else "front")
    # The third is the first expansion that lies beyond the natural's wall and can be walked to.
    sheltered, further = {*start.main_areas, *start.front_areas}, further_bases(game_map.analysis)
    expansions = (game_map.bases[base] for base in start.expansions)
    walkable = (base for base in expansions if game_map.distances.between(start.base, base) is not None)
    third = next((base for base in walkable if base in further and base.area not in sheltered), None)
    return Plan(usual, other if holds(other) else usual, wall(third) if third else None)
