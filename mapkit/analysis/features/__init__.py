"""What is special about a map: islands, back doors, narrow entrances and the like.

Read `model` first, which has one class per kind of feature. `find_features` below calls one function per
kind, from `islands`, `doors` (with `openings`), `gaps`, `ranges`, `spells` and `starts`. `measures` has the
distances that they share. A new kind needs a class in `model`, a function called from here, a summary in
report/features.py and a colour in report/pictures/features.py.
"""

from collections.abc import Sequence
from typing import get_args

from mapkit.analysis.balance import Balance
from mapkit.analysis.features import model
from mapkit.analysis.features.doors import door_features
from mapkit.analysis.features.gaps import assimilator_gates, narrow_entrances
from mapkit.analysis.features.islands import islands
from mapkit.analysis.features.model import (
    AssimilatorGate,
    AsymmetricStarts,
    BackDoor,
    BackNatural,
    CliffableNatural,
    Difference,
    ExposedMain,
    Feature,
    Ferry,
    GatePost,
    IslandBase,
    IslandStart,
    MineralWalk,
    NarrowEntrance,
    NeutralSpell,
    NoNaturalGas,
    OpenablePath,
    Walk,
)
from mapkit.analysis.features.ranges import TANK_RANGE_PX, cliffable_naturals, exposed_mains
from mapkit.analysis.features.spells import neutral_spells
from mapkit.analysis.features.starts import asymmetric_starts, odd_naturals
from mapkit.analysis.passages import Passage
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.analysis.symmetry import Symmetry


def find_features(
    analysis: MapAnalysis, passages: Sequence[Passage], symmetry: Symmetry, balance: Sequence[Balance]
) -> tuple[Feature, ...]:
    """Every feature of the map, sorted by kind, then from top to bottom and left to right."""
    found: list[Feature] = [
        *islands(analysis),
        *door_features(analysis.at_opening),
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
