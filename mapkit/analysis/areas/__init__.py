"""Areas and the chokes between them."""

from mapkit.analysis.areas.chokes import measure_clearance
from mapkit.analysis.areas.enclosure import Encloser, Enclosure
from mapkit.analysis.areas.mask import AreaMask, find_area_mask
from mapkit.analysis.areas.partition import DEPOT_SLACK_PX, Partition, find_partition

__all__ = [
    "DEPOT_SLACK_PX",
    "AreaMask",
    "Encloser",
    "Enclosure",
    "Partition",
    "find_area_mask",
    "find_partition",
    "measure_clearance",
]
