"""Finds the places that bot authors otherwise type in by hand, map by map.

`model.py` describes the result and `planner.py` lists the stages. `bases.py` has mineral lines and each
base's own chokes, `chokes.py` the units that block a narrow choke, and `scouting.py` the scouting order,
proxy sites and overlord spots. `slots.py` has `planning/sites` choose the defence sites and building slots.
"""

from mapkit.planning.spots.chokes import find_choke_spots
from mapkit.planning.spots.model import (
    BaseSpots,
    ChokeBlock,
    ChokeSpots,
    DefenseSites,
    OverlordSpot,
    ProxySite,
    Slot,
    SlotPool,
    Spots,
    StartSpots,
)
from mapkit.planning.spots.planner import find_spots
