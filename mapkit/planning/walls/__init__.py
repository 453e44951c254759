"""Walls: the search finds them, `verify` proves them, and `rank` chooses between them.

Read `model` for what a wall is. A `request`, with defaults from `matchups`, says what is wanted on any map.
`targeting` turns it into a `target` on one map. `search` then lists candidates in the order of `rank`, which
holds every preference, and keeps the best that `verify` proves. `planner` runs those steps, and `upgrade`
looks for later buildings that replace a plug.
"""

from mapkit.planning.walls.matchups import matchup
from mapkit.planning.walls.model import (
    HOLDING,
    Fault,
    Gap,
    Leak,
    Opening,
    Plug,
    Spawn,
    Stage,
    Upgrade,
    Wall,
)
from mapkit.planning.walls.planner import plan_wall, plan_walls
from mapkit.planning.walls.request import WallRequest, slack_px, wall_request
from mapkit.planning.walls.targeting import further_bases
from mapkit.planning.walls.verify import Draft, check_wall
