"""Bases, and each start's main, natural and front.

`mining.py` measures the workers' trips. `observers.py` uses them to pick the players' starts, and
`clusters.py` to group the resources and place a depot for each group, on the side that `pockets.py` allows.
`starts.py` then picks each start's natural, and the chokes that guard its main and its front, and
`twins.py` makes twin starts pick alike. In this package a depot is always a resource depot, such as a
command center.
"""

from mapkit.analysis.bases.clusters import MINING_RANGE_PX, ResourceCluster, find_clusters
from mapkit.analysis.bases.mining import boxes_of, kept_clear, mineral_line, trips_are_clear, trips_px
from mapkit.analysis.bases.observers import judge_starts
from mapkit.analysis.bases.pockets import is_across
from mapkit.analysis.bases.starts import Encloser, find_starts
