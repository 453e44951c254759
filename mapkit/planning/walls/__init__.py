"""Walls: search for a chain of sealed contacts, then prove it with code that knows nothing of chains."""

from mapkit.planning.walls.location import WallLocation, find_location
from mapkit.planning.walls.model import Fault, Gap, Leak, Spawn, Wall
from mapkit.planning.walls.planner import plan_wall
from mapkit.planning.walls.request import make_request
from mapkit.planning.walls.verify import Reach, Reachability, check_wall

__all__ = [
    "Fault",
    "Gap",
    "Leak",
    "Reach",
    "Reachability",
    "Spawn",
    "Wall",
    "WallLocation",
    "check_wall",
    "find_location",
    "make_request",
    "plan_wall",
]
