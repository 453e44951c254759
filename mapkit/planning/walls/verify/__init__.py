"""Works out what is true of a given wall, from the boxes of its buildings and plugs alone.

Nothing here knows how the wall was found, so a mistake in the search cannot pass for a proof. Start with
`reachability`, which answers who can walk in or out. `evaluation` turns those answers into the facts that are
reported, with help from `gaps`, `order` and `caveats`. `check` applies it all to a wall that a user wrote.
"""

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
