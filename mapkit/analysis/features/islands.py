"""Bases and starts that can only be flown to, and where the flight is shortest."""

from collections.abc import Iterator

import numpy as np

from mapkit.analysis.features.measures import base_regions
from mapkit.analysis.features.model import Ferry, IslandBase, IslandStart
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import SCV, Pixel
from mapkit.ground import FreeSpace, Ints

# To save time, only every fourth point of an island is tried as a landing. They are a few pixels apart.
_SHORE_STEP = 4


def islands(analysis: MapAnalysis) -> Iterator[IslandBase | IslandStart]:
    for base in (base for base in analysis.bases if base.island):
        space = analysis.ground.free_space(SCV)
        regions = base_regions(analysis, space)
        homes = {regions[start.base] for start in analysis.starts} - {regions[base.id]}
        ferry = _ferry(_shore(space, homes), _shore(space, {regions[base.id]})[::_SHORE_STEP])
        if base.start:
            yield IslandStart(px=base.px, start_tile=base.tile, ferry=ferry)
        else:
            yield IslandBase(px=base.px, base=base.id, blocked_by=base.blocked_by, ferry=ferry)


def _shore(space: FreeSpace, regions: set[int | None]) -> Ints:
    """Points that outline these regions, as rows of x, y: the ends and the middle of each free run."""
    chosen = np.isin(space.regions, [region for region in regions if region is not None])
    left, top, right = (side[chosen] for side in space.runs[:3])
    return np.column_stack([np.concatenate([left, (left + right) // 2, right]), np.tile(top, 3)])


def _ferry(mainland: Ints, shore: Ints) -> Ferry | None:
    # Imported here because it is slow to load, and most maps have no island.
    from scipy.spatial import KDTree

    if not (len(mainland) and len(shore)):
        return None
    lengths, nearest = map(np.asarray, KDTree(mainland, balanced_tree=False).query(shore))
    best = lengths.argmin()
    return Ferry(Pixel(*mainland[nearest[best]].tolist()), Pixel(*shore[best].tolist()), round(lengths[best]))
