"""Plans a whole main base in build order, round its wall.

`planner.py` lists the stages and `model.py` the result. `walled_base.py` gets the wall, and `build_list.py`
decides what to build. `placement.py` then finds a site for each building on the tile masks of
`build_grid.py`, by the distances of `walking.py` and in the groups of `blocks.py`; `access.py` refuses any
site that would shut a unit in. `schedule.py` puts the buildings in an order that the game accepts, and
`positions.py` finds where tanks, reavers or lurkers hold the finished base.
"""

from mapkit.planning.layout.access import Access, boxes_along, holds_each, home_reach, spawn_offset
from mapkit.planning.layout.blocks import best_block
from mapkit.planning.layout.build_list import CREEP_COLONY, check_buildings, range_px
from mapkit.planning.layout.model import Layout, Position, Unplaced
from mapkit.planning.layout.planner import plan_layouts
from mapkit.planning.layout.walking import mineral_line, road_to_exit, share_blocked, steps_from
from mapkit.planning.layout.walled_base import main_box

__all__ = [
    "CREEP_COLONY",
    "Access",
    "Layout",
    "Position",
    "Unplaced",
    "best_block",
    "boxes_along",
    "check_buildings",
    "holds_each",
    "home_reach",
    "main_box",
    "mineral_line",
    "plan_layouts",
    "range_px",
    "road_to_exit",
    "share_blocked",
    "spawn_offset",
    "steps_from",
]
