"""Works out what is true of a given wall, from the boxes of its buildings and plugs alone.

Nothing here knows how the wall was found, so a mistake in the search cannot pass for a proof. Start with
`proof` and `evaluation`, which list the facts, and `reachability`, which answers who can walk in or out;
`flood` and `window` make those answers cheap. Each kind of fact then has a module: `gaps`, `openings`,
`plugs`, `stages`, `routes`, `sides`, `sizes`, `order` and `required_neutrals`. `summary` and `caveats` turn
them into the reported `Wall`, and `check` applies it all to a wall that a user wrote.
"""

from mapkit.planning.walls.verify.caveats import addons_to_come
from mapkit.planning.walls.verify.check import check_wall
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.plugs import MOST_SLACK_PX
from mapkit.planning.walls.verify.reachability import UNKNOWN_TERRAIN, Reachability
from mapkit.planning.walls.verify.routes import OFF_ROUTE_PX

__all__ = [
    "MOST_SLACK_PX",
    "OFF_ROUTE_PX",
    "UNKNOWN_TERRAIN",
    "Reachability",
    "WallEvaluation",
    "addons_to_come",
    "check_wall",
]
