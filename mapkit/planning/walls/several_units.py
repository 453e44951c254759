"""Walls that must keep out several kinds of unit. The planner and the proof take one kind at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mapkit.errors import Notice
from mapkit.game import GROUND_UNITS, UnitType
from mapkit.planning.walls.model import Wall

#: Plans or judges a wall against one unit, or against the usual one for None.
ForUnit = Callable[[UnitType | None], Wall]

_HOLDS = ("sealed", "plugged")


def check_against_all(units: Sequence[UnitType], check: ForUnit) -> Wall:
    """The verdict for the smallest unit that the wall fails to stop, or for the smallest if it stops all."""
    verdicts = [check(unit) for unit in _smallest_first(units)] or [check(None)]
    return next((wall for wall in verdicts if wall.status not in _HOLDS), verdicts[0])


def plan_against_all(units: Sequence[UnitType], plan: ForUnit) -> Wall:
    """A wall that is proved to stop every one of `units`, or the reason why none was found.

    A wall against the smallest usually stops the rest. It may not when one is narrower and another shorter,
    as a marine and a zealot are. Then each is tried in turn, and last a unit that is smaller than them all.
    """
    units = _smallest_first(units)
    if len(units) < 2:
        return plan(units[0] if units else None)
    smaller = [unit for unit in GROUND_UNITS if unit not in units and all(map(unit.fits_within, units))]

    def stops_all(wall: Wall) -> bool:
        return wall.status in _HOLDS and all(_stops(wall, unit) for unit in units)

    walls = []
    for unit in [*units, *smaller[-1:]]:
        walls.append(wall := plan(unit))
        if stops_all(wall):
            return replace(wall, alternatives=tuple(filter(stops_all, wall.alternatives)))
        if wall.status not in _HOLDS and unit in units:
            return wall
    first, names = walls[0], ", ".join(unit.short_name for unit in units)
    reason = Notice("stops_only_some", f"each of {names} can be kept out, but no wall was found for them all")
    return Wall(first.start_tile, first.race, first.at, first.chokes, units[0], "none", reason, closest=first)


def _smallest_first(units: Sequence[UnitType]) -> list[UnitType]:
    return sorted(set(units), key=lambda unit: (unit.width * unit.height, unit.id))


def _stops(wall: Wall, unit: UnitType) -> bool:
    if unit in GROUND_UNITS:
        return unit in wall.stops
    # `stops` lists no heroes. One is stopped if a smaller unit is, which can jump corners at least as far.
    stopped = (wall.against, *wall.stops)
    return any(other.fits_within(unit) and other.hop_px >= unit.hop_px for other in stopped)
