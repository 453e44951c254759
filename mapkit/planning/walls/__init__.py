"""Walls: the search finds them, `verify` proves them, and `rank` chooses between them.

Read `model` for what a wall is, then `request` and `matchups` for what can be asked and `location` for where
it stands. `planner` runs the rest: it takes candidates from `search`, orders them by `rank`, which holds
every preference, and reports the first that `verify` proves. `upgrade` then looks for later buildings that
replace a plug, and `several_units` wraps planning and checking for a wall that must stop more than one unit.
"""

from mapkit.planning.walls.location import WallLocation, find_location
from mapkit.planning.walls.matchups import matchup
from mapkit.planning.walls.model import Fault, Gap, Leak, Opening, Plug, Spawn, Stage, Upgrade, Wall
from mapkit.planning.walls.planner import plan_wall, starts_to_wall
from mapkit.planning.walls.request import make_request
from mapkit.planning.walls.several_units import check_against_all, plan_against_all
from mapkit.planning.walls.verify import Reachability, check_wall

__all__ = [
    "Fault",
    "Gap",
    "Leak",
    "Opening",
    "Plug",
    "Reachability",
    "Spawn",
    "Stage",
    "Upgrade",
    "Wall",
    "WallLocation",
    "check_against_all",
    "check_wall",
    "find_location",
    "make_request",
    "matchup",
    "plan_against_all",
    "plan_wall",
    "starts_to_wall",
]
