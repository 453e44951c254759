"""Starts that differ by more than map makers' usual leeway."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mapkit.analysis.balance import Balance, Wealth
from mapkit.analysis.features.model import AsymmetricStarts, Difference, Measure
from mapkit.game import COMMAND_CENTER


def _wealth(share: Balance) -> list[Wealth]:
    return [wealth for wealth in (share.main_resources, share.natural_resources) if wealth]


# Each measure, and how many times the least value the greatest may be. One patch in sixteen is 6%; a tenth of
# a rush is some four seconds; the shapes of mains and naturals vary widely even on maps meant to be even.
_MEASURES: dict[Measure, tuple[Callable[[Balance], int | None], float]] = {
    "minerals": (lambda share: sum(wealth.minerals for wealth in _wealth(share)), 1.05),
    "gas": (lambda share: sum(wealth.gas for wealth in _wealth(share)), 1.05),
    "buildable_tiles": (lambda share: share.buildable_tiles, 1.5),
    "natural_px": (lambda share: share.natural_px, 1.5),
    "enemy_px": (lambda share: min(filter(None, share.enemies_px), default=None), 1.1),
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
