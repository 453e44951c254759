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
from mapkit.analysis.features.ranges import cliffable_naturals, exposed_mains
from mapkit.analysis.features.scene import Scene
from mapkit.analysis.features.spells import neutral_spells
from mapkit.analysis.passages import Passage
from mapkit.analysis.survey import Survey
from mapkit.analysis.symmetry import Symmetry


def find_features(
    survey: Survey, passages: Sequence[Passage], symmetry: Symmetry, balance: Sequence[Balance]
) -> tuple[Feature, ...]:
    """By kind, and within a kind in reading order."""
    scene = Scene(survey)
    found: list[Feature] = [
        *islands(scene),
        *door_features(scene),
        *narrow_entrances(scene, passages),
        *assimilator_gates(scene),
        *cliffable_naturals(scene),
        *exposed_mains(scene, symmetry),
        *odd_naturals(survey),
        *neutral_spells(scene),
        *(() if survey.terrain.unknown.any() else asymmetric_starts(balance)),
    ]
    kinds = get_args(Feature)
    return tuple(sorted(found, key=lambda feature: (kinds.index(type(feature)), feature.px.y, feature.px.x)))
