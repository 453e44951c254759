"""Bases, and each start's main, natural and front."""

from mapkit.analysis.bases.clusters import MINING_RANGE_PX, ResourceCluster, find_clusters, playable_starts
from mapkit.analysis.bases.mining import boxes_of, kept_clear, mining_lanes, trips_are_clear, trips_px
from mapkit.analysis.bases.starts import find_starts, is_nearest_start

__all__ = [
    "MINING_RANGE_PX",
    "ResourceCluster",
    "boxes_of",
    "find_clusters",
    "find_starts",
    "is_nearest_start",
    "kept_clear",
    "mining_lanes",
    "playable_starts",
    "trips_are_clear",
    "trips_px",
]
