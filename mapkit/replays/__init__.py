"""What the players of a replay built, and how their walls held.

Read `history` first: it turns one player's orders into the times at which each building stood. `pieces` picks
the buildings that belong to a wall, and `replay` puts the two together and asks for the verdict.
"""

from mapkit.replays.clock import SECONDS_PER_FRAME, clock_time
from mapkit.replays.replay import OrderedBuilding, Player, Replay

__all__ = ["SECONDS_PER_FRAME", "OrderedBuilding", "Player", "Replay", "clock_time"]
