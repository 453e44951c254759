"""What the players of a replay built, and how good their walls were.

Read `history` first: it turns one player's orders into the times at which each building stood. `line` tells
which of the buildings make a wall, `review` grades it, and `fixes` looks for the change that improves it.
`site` is the place of a wall, `pieces` picks the buildings near a choke and those that they depend on,
and `replay` puts it all together.
"""

from mapkit.replays.clock import SECONDS_PER_FRAME, clock_time
from mapkit.replays.fixes import Fix, misplaced_spawns
from mapkit.replays.replay import OrderedBuilding, Player, Replay
from mapkit.replays.review import Grade, Review
