"""Spells that a map keeps up for the whole game."""

from collections.abc import Iterator
from typing import Literal

from mapkit.analysis.features.model import NeutralSpell
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import UnitType, unit_type

_ARBITERS = (unit_type("Protoss_Arbiter"), unit_type("Hero_Danimoth"))
_CLOUDS: dict[UnitType, Literal["dark_swarm", "disruption_web"]] = {
    unit_type("Spell_Dark_Swarm"): "dark_swarm",
    unit_type("Spell_Disruption_Web"): "disruption_web",
}
# An arbiter cloaks its owner's units as far as it shoots.
CLOAK_RANGE_PX = 160


def neutral_spells(analysis: MapAnalysis) -> Iterator[NeutralSpell]:
    for source in analysis.opening_ground.neutrals:
        if source.temporary or source.disabled:
            continue
        if source.type in _CLOUDS:
            spell = _CLOUDS[source.type]
            yield NeutralSpell(px=source.px, spell=spell, source=source, box_px=source.box, cloaks=())
        elif source.type in _ARBITERS:
            field = source.box.grown(CLOAK_RANGE_PX)
            units = (n for n in analysis.opening_ground.near(field).neutrals if not n.type.is_building)
            cloaks = (n for n in units if n.type not in _ARBITERS and n.type not in _CLOUDS)
            hidden = tuple(n for n in cloaks if source.box.game_distance(n.box) <= CLOAK_RANGE_PX)
            yield NeutralSpell(
                px=source.px, spell="cloaking_field", source=source, box_px=field, cloaks=hidden
            )
