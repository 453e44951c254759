"""Walls that must keep out several kinds of unit. The planner and the proof take one kind at a time."""

from collections.abc import Sequence
from dataclasses import replace

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import Notice
from mapkit.game import GROUND_UNITS, UnitType, WallPlan
from mapkit.planning.walls.model import Wall
from mapkit.planning.walls.planner import plan_wall
from mapkit.planning.walls.request import Request
from mapkit.planning.walls.verify import check_wall

_HOLDS = ("sealed", "plugged", "partial")


def check_against_all(analysis: MapAnalysis, start: Start, plan: WallPlan, units: Sequence[UnitType]) -> Wall:
    """The verdict for the smallest unit that the wall fails to stop, or for the smallest if it stops all.

    Without `units`, the plan's own unit counts.
    """
    plans = [replace(plan, against=unit) for unit in sorted(set(units), key=_size)] or [plan]
    verdicts = [check_wall(analysis, start, each) for each in plans]
    return next((wall for wall in verdicts if wall.status not in _HOLDS), verdicts[0])


def plan_against_all(analysis: MapAnalysis, start: Start, requests: Sequence[Request]) -> Wall:
    """A wall that is proved for all of `requests`, which differ only in their unit, or the reason for none.

    A wall against the smallest usually stops the rest. It may not when one is narrower and another shorter,
    as a marine and a zealot are. Then each is tried in turn, and last a unit that is smaller than them all.
    """
    units = sorted({request.against for request in requests}, key=_size)
    if len(units) == 1:
        return plan_wall(analysis, start, requests[0])
    smaller = [unit for unit in GROUND_UNITS if unit not in units and all(map(unit.fits_within, units))]

    def stops_all(wall: Wall) -> bool:
        plan = wall.as_plan()
        return wall.status in _HOLDS and check_against_all(analysis, start, plan, units).status in _HOLDS

    walls = []
    for unit in [*units, *smaller[-1:]]:
        walls.append(wall := plan_wall(analysis, start, replace(requests[0], against=unit)))
        if stops_all(wall):
            # An upgrade is proved only against the wall's own unit.
            upgrade = wall.upgrade if all(map(unit.fits_within, units)) else None
            return replace(wall, alternatives=tuple(filter(stops_all, wall.alternatives)), upgrade=upgrade)
        if wall.status not in _HOLDS and unit in units:
            return wall
    first, names = walls[0], ", ".join(unit.short_name for unit in units)
    reason = Notice("stops_only_some", f"each of {names} can be kept out, but no wall was found for them all")
    none = Wall(first.start_tile, first.race, first.at, first.chokes, units[0], "none", reason, closest=first)
    return replace(none, vs=first.vs, style=first.style, assumed_gone=first.assumed_gone)


def _size(unit: UnitType) -> tuple[int, int]:
    return unit.width * unit.height, unit.id
