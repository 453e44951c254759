"""Plans a whole main base in build order, round its wall.

`planner.py` lists the stages and `model.py` the result. `walled_base.py` gets the wall, and `build_list.py`
decides what to build. `placement.py` then has `planning/sites` find a site for each building. `schedule.py`
puts the buildings in an order that the game accepts, and `positions.py` finds where tanks, reavers or lurkers
hold the finished base.
"""

from mapkit.planning.layout.build_list import check_buildings
from mapkit.planning.layout.model import Layout, Position, Unplaced
from mapkit.planning.layout.planner import plan_layout
