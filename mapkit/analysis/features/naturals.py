"""Naturals that change an opening: without gas, or behind the main."""

from collections.abc import Iterator

from mapkit.analysis.features.model import BackNatural, NoNaturalGas
from mapkit.analysis.model import Base, Start
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import TILE_PX

# About a unit's sight: whoever walks to a back natural has seen the main on the way.
FURTHER_IN_PX = 8 * TILE_PX


def odd_naturals(analysis: MapAnalysis) -> Iterator[NoNaturalGas | BackNatural]:
    for start in analysis.starts:
        if start.natural is None:
            continue
        natural, walks = analysis.bases[start.natural], analysis.distances.ground_px[start.base]
        if not natural.geysers:
            others = (analysis.bases[other] for other in start.expansions if walks[other] is not None)
            gas = next((base.id for base in others if base.geysers and not base.start), None)
            gas_px = None if gas is None else walks[gas]
            yield NoNaturalGas(
                px=natural.px, start_tile=start.tile, base=natural.id, gas_base=gas, gas_px=gas_px
            )
        if natural.area in start.main_areas and _is_further_in(analysis, start, natural):
            yield BackNatural(px=natural.px, start_tile=start.tile, base=natural.id, front=start.front)


def _is_further_in(analysis: MapAnalysis, start: Start, natural: Base) -> bool:
    """Whether enemies reach the start's depot first, unlike at a natural off the main's forecourt."""
    rivals = (analysis.distances.ground_px[other.base] for other in analysis.starts if other != start)
    walks = ((row[start.base], row[natural.id]) for row in rivals)
    further = [to_natural - to_main for to_main, to_natural in walks if to_main and to_natural]
    return min(further, default=0) >= FURTHER_IN_PX
