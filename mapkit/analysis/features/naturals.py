"""Naturals that change an opening: without gas, or behind the main."""

from collections.abc import Iterator

from mapkit.analysis.features.model import BackNatural, NoNaturalGas
from mapkit.analysis.survey import Survey


def odd_naturals(survey: Survey) -> Iterator[NoNaturalGas | BackNatural]:
    for start in survey.starts:
        if start.natural is None:
            continue
        natural, walks = survey.bases[start.natural], survey.distances.ground_px[start.base]
        if not natural.geysers:
            others = (survey.bases[other] for other in start.expansions if walks[other] is not None)
            gas = next((base.id for base in others if base.geysers and not base.start), None)
            gas_px = None if gas is None else walks[gas]
            yield NoNaturalGas(
                px=natural.px, start_tile=start.tile, base=natural.id, gas_base=gas, gas_px=gas_px
            )
        if start.main_chokes and natural.area in start.main_areas:
            yield BackNatural(px=natural.px, start_tile=start.tile, base=natural.id, front=start.front)
