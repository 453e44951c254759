"""Works out what is true of a given wall, from the boxes of its buildings and plugs alone.

Nothing here knows how the wall was found, so a mistake in the search cannot pass for a proof. Start with
`proof` and `evaluation`, which list the facts, and `reachability`, which answers who can walk in or out.
Each kind of fact then has a module: `gaps`, `openings`, `plugs`, `stages`, `routes`, `sides`, `sizes`,
`order` and `required_neutrals`. `summary` and `caveats` turn them into the reported `Wall`, and `check`
applies it all to a wall that a user wrote. `draft` is the part of that which is cheap.
"""

from mapkit.planning.walls.verify.caveats import addons_to_come
from mapkit.planning.walls.verify.check import check_wall
from mapkit.planning.walls.verify.draft import Draft
from mapkit.planning.walls.verify.evaluation import WallEvaluation
from mapkit.planning.walls.verify.reachability import UNKNOWN_TERRAIN, Reachability
from mapkit.planning.walls.verify.stages import plugs_once_mined_out
from mapkit.planning.walls.verify.summary import summarise
