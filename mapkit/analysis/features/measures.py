"""Walking distances, regions and groups of neutrals, which several kinds of feature need."""

import math
from collections.abc import Sequence

import numpy as np

from mapkit.analysis.bases import boxes_of
from mapkit.analysis.distances import base_spots
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import Neutral, Pixel, UnitType
from mapkit.ground import Floats, FreeSpace, Router, connected, pairs_within, spans


def base_regions(analysis: MapAnalysis, space: FreeSpace) -> list[int | None]:
    return [spot and space.region_at(spot) for spot in base_spots(analysis.bases, space)]


def walks_from(analysis: MapAnalysis, unit: UnitType, points: Sequence[Pixel]) -> Floats:
    """The unit's walking distances from each of `points` (rows), infinite where there is no way.

    The columns are the bases in order of id, followed by `points`.
    """
    space = analysis.ground.free_space(unit)
    spots = [*base_spots(analysis.bases, space), *points]
    standing = [index for index, spot in enumerate(spots) if spot]
    router = Router(space, [spot for spot in spots if spot])
    table = np.full((len(points), len(spots)), np.inf)
    for row, source in zip(table, range(len(standing) - len(points), len(standing)), strict=True):
        row[standing] = router.lengths_from(source)[: len(standing)]
    return table


def chains(neutrals: Sequence[Neutral], gap_px: int) -> list[list[Neutral]]:
    """Groups in which each neutral is less than `gap_px` from the next, along both axes."""
    if not neutrals:
        return []
    boxes, pile_of = np.unique(boxes_of(neutrals), axis=0, return_inverse=True)
    reach = (boxes[:, 2:] - boxes[:, :2]).max() + gap_px + 1
    one, other = pairs_within(boxes[:, :2].clip(min=0), math.hypot(reach, reach))
    close = np.maximum(*spans(boxes[one], boxes[other])) < gap_px
    labels = connected(len(boxes), one[close], other[close])[pile_of.ravel()]
    groups: dict[int, list[Neutral]] = {}
    for neutral, label in zip(neutrals, labels.tolist(), strict=True):
        groups.setdefault(label, []).append(neutral)
    return list(groups.values())


def whole_px(length: float) -> int | None:
    return round(length) if math.isfinite(length) else None
