"""Make twin starts choose alike.

Twin ground is never quite equal, so a close call between two naturals or two fronts could go one way at one
start and the other way at its twin. Twins therefore settle close calls together. A start keeps a choice that
is clearly its best, since the ground then really differs.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import mean
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from mapkit.analysis.areas import Image
from mapkit.game import TILE_PX, Pixel

# A start gives up its best option only for one that costs at most this many times as much.
CLOSE_CALL_FACTOR = 1.3
# How far a base or a choke may lie from the image of its twin. Three-player maps are this uneven.
TWIN_PX = 12 * TILE_PX

T = TypeVar("T")


class Option(NamedTuple, Generic[T]):
    """Something that a start may choose. `places` are the depot or the chokes by which to find its twin."""

    value: T
    cost: float
    places: Sequence[Pixel]


def choose_alike(options: Mapping[Pixel, Sequence[Option[T]]], images: Sequence[Image]) -> list[T]:
    """Choose one of the `options` for each start, which is given by its depot's centre.

    Of a start's close calls, those that the most twins share win, and of those the cheapest on average.
    """
    close = {}
    for home, own in options.items():
        limit = CLOSE_CALL_FACTOR * min(option.cost for option in own)
        close[home] = [option for option in own if option.cost <= limit]

    def rank(home: Pixel, option: Option[T]) -> tuple[int, float]:
        costs = [option.cost]
        for image in images:
            twin = min(options, key=lambda other: _apart(image, [home], [other]))
            apart = [_apart(image, option.places, other.places) for other in options[twin]]
            if min(apart) <= TWIN_PX and (same := options[twin][apart.index(min(apart))]) in close[twin]:
                costs.append(same.cost)
        return -len(costs), mean(costs)

    return [
        (own[0] if len(own) == 1 else min(own, key=lambda option: rank(home, option))).value
        for home, own in close.items()
    ]


def _apart(image: Image, places: Sequence[Pixel], others: Sequence[Pixel]) -> float:
    """The furthest that the image of any of `places` lies from the nearest of `others`."""
    if len(places) != len(others) or not places:
        return math.inf
    return max(min(math.dist(px, other) for other in others) for px in image.move(np.array(places)).tolist())
