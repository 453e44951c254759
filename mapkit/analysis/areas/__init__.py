"""Areas and the chokes between them.

An area is a stretch of ground that a player would name, such as a main or a plateau, and a choke is a
straight line across a narrow passage between two areas. `mask.py` decides which walk cells count as ground,
`chokes.py` finds the narrow places in them, and `twins.py` makes those agree across a symmetric map.
`partition.py` cuts the ground there and numbers the parts, and `barriers.py` adds the chokes that neutrals
close. `label_runs.py` is a tool.
"""

from mapkit.analysis.areas.chokes import measure_clearance
from mapkit.analysis.areas.mask import AreaMask, find_area_mask
from mapkit.analysis.areas.partition import DEPOT_SLACK_PX, Partition, find_partition
from mapkit.analysis.areas.twins import Image
