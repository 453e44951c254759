"""What is unusual about the starts: a natural without gas or behind the main, and unequal shares."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mapkit.analysis.balance import Balance, Wealth
from mapkit.analysis.features.model import AsymmetricStarts, BackNatural, Difference, Measure, NoNaturalGas
from mapkit.analysis.model import Base, Start
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import COMMAND_CENTER, TILE_PX

# How much further from every enemy than the start a back natural must be; about a unit's sight range.
# Without it, a natural beside the path from a main's entrance to its depot would count as behind the main.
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
    """Whether every enemy's walk to the natural is clearly longer than its walk to the start."""
    rivals = (analysis.distances.ground_px[other.base] for other in analysis.starts if other != start)
    walks = ((row[start.base], row[natural.id]) for row in rivals)
    further = [to_natural - to_main for to_main, to_natural in walks if to_main and to_natural]
    return min(further, default=0) >= FURTHER_IN_PX


def _wealth(share: Balance) -> list[Wealth]:
    return [wealth for wealth in (share.main_resources, share.natural_resources) if wealth]


# Each measure, and the largest ratio between two starts that still counts as equal. One mineral patch more in
# sixteen is 6%, and a tenth of a rush distance takes about four seconds to walk. The sizes of mains, the
# distances to naturals and the widths of fronts vary widely even on maps that are meant to be fair.
_MEASURES: dict[Measure, tuple[Callable[[Balance], int | None], float]] = {
    "minerals": (lambda share: sum(wealth.minerals for wealth in _wealth(share)), 1.05),
    "gas": (lambda share: sum(wealth.gas for wealth in _wealth(share)), 1.05),
    "buildable_tiles": (lambda share: share.buildable_tiles, 1.5),
    "natural_px": (lambda share: share.natural_px, 1.5),
    "enemy_px": (lambda share: min(filter(None, share.enemies_px), default=None), 1.1),
    "main_chokes": (lambda share: len(share.main_entrances_px), 1),
    "front_chokes": (lambda share: len(share.front_entrances_px), 1),
    "front_px": (lambda share: sum(share.front_entrances_px), 1.5),
}


def asymmetric_starts(balance: Sequence[Balance]) -> Iterator[AsymmetricStarts]:
    if len(balance) < 2:
        return
    differences, oddness = [], np.zeros(len(balance))
    for measure, (value_of, leeway) in _MEASURES.items():
        values = tuple(map(value_of, balance))
        numbers = np.array([value or 0 for value in values])
        if numbers.max() > leeway * numbers.min():
            differences.append(Difference(measure, values))
            oddness += np.abs(numbers - np.median(numbers)) / numbers.max()
    if differences:
        tile = balance[int(oddness.argmax())].start_tile
        yield AsymmetricStarts(
            px=COMMAND_CENTER.center_at(tile), start_tile=tile, differences=tuple(differences)
        )
