"""Works out what a given wall does."""

from mapkit.planning.walls.verify.caveats import addons_to_come
from mapkit.planning.walls.verify.check import check_wall
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.order import walkable_order
from mapkit.planning.walls.verify.reachability import UNKNOWN_TERRAIN, Reach, Reachability

__all__ = [
    "UNKNOWN_TERRAIN",
    "Reach",
    "Reachability",
    "WallEvaluation",
    "addons_to_come",
    "check_wall",
    "walkable_order",
]
