"""Bases and starts that can only be flown to, and where the flight is shortest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mapkit.analysis.features.measures import base_regions
from mapkit.analysis.features.model import Ferry, IslandBase, IslandStart
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import SCV, Pixel
from mapkit.ground import FreeSpace, Ints

if TYPE_CHECKING:
    from scipy.spatial import KDTree

# To save time, only every fourth point of an island is tried as a landing. They are a few pixels apart.
_SHORE_STEP = 4


def islands(analysis: MapAnalysis) -> Iterator[IslandBase | IslandStart]:
    bases = analysis.bases
    if not any(base.island for base in bases):
        return
    # Imported here because it is slow to load, and most maps have no island.
    from scipy.spatial import KDTree

    space = analysis.ground.free_space(SCV)
    regions = base_regions(analysis, space)
    mainlands: dict[frozenset[int | None], KDTree] = {}
    for base in bases:
        if not base.island:
            continue
        homes = frozenset(regions[other.id] for other in bases if other.start) - {regions[base.id], None}
        if homes and homes not in mainlands:
            mainlands[homes] = KDTree(_shore(space, homes))
        shore = _shore(space, frozenset([regions[base.id]]))[::_SHORE_STEP]
        ferry = _ferry(mainlands[homes], shore) if homes and len(shore) else None
        if base.start:
            yield IslandStart(px=base.px, start_tile=base.tile, ferry=ferry)
        else:
            yield IslandBase(px=base.px, base=base.id, blocked_by=base.blocked_by, ferry=ferry)


def _shore(space: FreeSpace, regions: frozenset[int | None]) -> Ints:
    """Points that outline these regions, as rows of x, y: the ends and the middle of each free run."""
    chosen = np.isin(space.regions, [region for region in regions if region is not None])
    left, top, right = (side[chosen] for side in space.runs[:3])
    return np.column_stack([np.concatenate([left, (left + right) // 2, right]), np.tile(top, 3)])


def _ferry(mainland: KDTree, shore: Ints) -> Ferry:
    lengths, nearest = map(np.asarray, mainland.query(shore))
    best = lengths.argmin()
    board = Pixel(*mainland.data[nearest[best]].astype(int).tolist())
    return Ferry(board, Pixel(*shore[best].tolist()), round(lengths[best]))
