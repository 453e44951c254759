"""A row of units across a gap, which stops an attacker even if every unit stands a little off its pixel.

Each obstacle and each unit rules out some pixels for the attacker's centre. The gap is shut when the units'
rectangles form a chain, touching at an edge or a corner, from one end's pixels to the other's. Slack shrinks
each rectangle to the part that the unit rules out wherever it stands. Hops across corners are not
considered, so the caller proves the row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapkit.game import Box, Pixel, Unit, UnitType
from mapkit.ground import FreeSpace, Ints, Mask, any_within, overlapping


class Row(NamedTuple):
    """The units, from the first end to the second. All may be `slack_px` off in x and y at once."""

    units: tuple[Unit, ...]
    slack_px: int


def find_row(
    room: FreeSpace, ends: Sequence[Ints], against: UnitType, most: int, slack_px: int, most_slack_px: int = 0
) -> Row | None:
    """The fewest units, up to `most`, that join the two `ends` with `slack_px`; None if there are none.

    `room` is the free space of the units' type, in a window that should be small. Each end is the boxes that
    it rules out for the attacker's centre. The units are placed for the most slack that so many can have, up
    to `most_slack_px`.
    """
    window = room.window
    standing = room.free_on_lattice(
        np.arange(window.left, window.right + 1), np.arange(window.top, window.bottom + 1)
    )
    row, low, high = None, slack_px, max(slack_px, most_slack_px)
    while low <= high:
        slack = (low + high + 1) // 2 if row else low
        reach = against.centers_hitting(room.unit.box_at(Pixel(0, 0))).grown(1 - slack)
        first, last = (standing & _touching(end, window, reach) for end in ends)
        if centers := _chain(room.unit, standing, first, last, _steps(room.unit, against, slack), most):
            units = (Unit(room.unit, Pixel(window.left + x, window.top + y)) for x, y in centers)
            row, low, most = Row(tuple(units), slack), slack + 1, len(centers)
        else:
            high = slack - 1
    return row


def _touching(end: Ints, window: Box, reach: Box) -> Mask:
    """For each pixel of the window, whether a unit there, which rules out `reach`, seals against the end."""
    size = _moved(window, -window.left, -window.top)
    centers = end - np.array([*reach[2:], *reach[:2]]) - window[:2] * 2
    touching = np.zeros((size.bottom + 1, size.right + 1), dtype=bool)
    for left, top, right, bottom in np.maximum(centers[overlapping(centers, size)], 0).tolist():
        touching[top : bottom + 1, left : right + 1] = True
    return touching


def _moved(box: Box, x: int, y: int) -> Box:
    return Box(box.left + x, box.top + y, box.right + x, box.bottom + y)


def _steps(unit: UnitType, against: UnitType, slack_px: int) -> list[Box]:
    """The offsets at which a unit seals against its neighbour without overlapping it: one box per side."""
    x, y = unit.width + against.width - 1 - 2 * slack_px, unit.height + against.height - 1 - 2 * slack_px
    sides = [
        (unit.width, -y, x, y),
        (-x, -y, -unit.width, y),
        (-x, unit.height, x, y),
        (-x, -y, x, -unit.height),
    ]
    return [box for box in map(Box._make, sides) if box.left <= box.right and box.top <= box.bottom]


def _chain(
    unit: UnitType, standing: Mask, first: Mask, last: Mask, steps: list[Box], most: int
) -> list[Pixel]:
    """The shortest chain of `steps` from `first` to `last`, each unit in the middle of its options."""
    # Where the last unit can stand, the one before it, and so on.
    layers = [last]
    while not (layers[-1] & first).any():
        if len(layers) >= most or not steps:
            return []
        layers.append(standing & any_within(layers[-1], *steps))
    centers: list[Pixel] = []
    allowed = first
    for layer in reversed(layers):
        y, x = np.divmod(np.flatnonzero(layer & allowed), standing.shape[1])
        if not len(x):
            return []
        middle = np.argmin((x - x.sum() / len(x)) ** 2 + (y - y.sum() / len(y)) ** 2)
        centers.append(Pixel(int(x[middle]), int(y[middle])))
        allowed = np.zeros_like(standing)
        for step in steps:
            allowed[_moved(step, *centers[-1]).cells(1)] = True
        # In a tight place the chain may bend back on itself.
        for earlier in centers[:-1]:
            allowed[unit.centers_hitting(unit.box_at(earlier)).cells(1)] = False
    return centers
