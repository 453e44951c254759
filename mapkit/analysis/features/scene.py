"""What the searches for features share."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from mapkit.analysis.crossing import THROUGH_PX, Surroundings
from mapkit.analysis.mining import boxes_of
from mapkit.analysis.survey import Survey
from mapkit.game.geometry import TILE_PX, Pixel
from mapkit.game.objects import Neutral
from mapkit.game.units import UnitType
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Floats
from mapkit.ground.router import Router

# A short cut matters when the way round is this much longer: four seconds for a worker.
LEAST_DETOUR_PX = 16 * TILE_PX


class Scene:
    """A survey, with each unit's free space on the whole map worked out once."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.surroundings = Surroundings(survey.ground)
        self._spaces: dict[UnitType, FreeSpace] = {}

    def space(self, unit: UnitType) -> FreeSpace:
        if unit not in self._spaces:
            self._spaces[unit] = self.survey.ground.free_space(unit)
        return self._spaces[unit]

    def base_spots(self, space: FreeSpace) -> list[Pixel | None]:
        """By base id, where the unit stands at the depot site, if it can."""
        spots = ((base.px, space.nearest(base.px)) for base in self.survey.bases)
        return [spot if spot and math.dist(spot, px) <= THROUGH_PX else None for px, spot in spots]

    def base_regions(self, space: FreeSpace) -> list[int | None]:
        return [spot and space.region_at(spot) for spot in self.base_spots(space)]

    def walks(self, unit: UnitType, points: Sequence[Pixel]) -> Floats:
        """The unit's walks among the bases, by id, followed by `points`; infinite where there is no way."""
        space = self.space(unit)
        spots = [*self.base_spots(space), *points]
        standing = [index for index, spot in enumerate(spots) if spot]
        table = np.full((len(spots), len(spots)), np.inf)
        table[np.ix_(standing, standing)] = Router(space, [spot for spot in spots if spot]).lengths
        return table


def chains(neutrals: Sequence[Neutral], gap_px: int) -> list[list[Neutral]]:
    """Groups in which each neutral is less than `gap_px` from the next, along both axes."""
    if not neutrals:
        return []
    boxes, pile_of = np.unique(boxes_of(neutrals), axis=0, return_inverse=True)
    reach = (boxes[:, 2:] - boxes[:, :2]).max() + gap_px + 1
    one, other = (
        KDTree((boxes[:, :2] + boxes[:, 2:]) / 2).query_pairs(reach, p=np.inf, output_type="ndarray").T
    )
    gaps = np.maximum(boxes[one, :2] - boxes[other, 2:], boxes[other, :2] - boxes[one, 2:]) - 1
    close = (gaps < gap_px).all(axis=1)
    links = csr_array((np.ones(close.sum()), (one[close], other[close])), shape=(len(boxes),) * 2)
    labels = connected_components(links, directed=False)[1][pile_of.ravel()]
    groups: dict[int, list[Neutral]] = {}
    for neutral, label in zip(neutrals, labels.tolist(), strict=True):
        groups.setdefault(label, []).append(neutral)
    return list(groups.values())


def region_tiles(space: FreeSpace) -> Floats:
    """By region, the area in tiles over which the unit's centre can move."""
    left, top, right, bottom = space.runs[:4]
    return np.bincount(space.regions, (right - left + 1) * (bottom - top + 1)) / TILE_PX**2


def whole_px(length: float) -> int | None:
    return round(length) if math.isfinite(length) else None
