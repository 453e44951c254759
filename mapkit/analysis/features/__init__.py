"""What is special about a map. `model` has the kinds; each other module finds a few of them."""

from collections.abc import Sequence
from typing import get_args

from mapkit.analysis.balance import Balance
from mapkit.analysis.features.doors import door_features
from mapkit.analysis.features.fairness import asymmetric_starts
from mapkit.analysis.features.gaps import assimilator_gates, narrow_entrances
from mapkit.analysis.features.islands import islands
from mapkit.analysis.features.model import Feature
from mapkit.analysis.features.naturals import odd_naturals
from mapkit.analysis.features.ranges import TANK_RANGE_PX, cliffable_naturals, exposed_mains
from mapkit.analysis.features.spells import neutral_spells
from mapkit.analysis.passages import Passage
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.analysis.symmetry import Symmetry

__all__ = ["TANK_RANGE_PX", "Feature", "find_features", "model"]


def find_features(
    analysis: MapAnalysis, passages: Sequence[Passage], symmetry: Symmetry, balance: Sequence[Balance]
) -> tuple[Feature, ...]:
    """By kind, and within a kind in reading order."""
    found: list[Feature] = [
        *islands(analysis),
        *door_features(analysis),
        *narrow_entrances(analysis, passages),
        *assimilator_gates(analysis),
        *cliffable_naturals(analysis),
        *exposed_mains(analysis, symmetry),
        *odd_naturals(analysis),
        *neutral_spells(analysis),
        *(() if analysis.terrain.unknown.any() else asymmetric_starts(balance)),
    ]
    kinds = get_args(Feature)
    return tuple(sorted(found, key=lambda feature: (kinds.index(type(feature)), feature.px.y, feature.px.x)))
