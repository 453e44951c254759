"""Draw one player's share of a melee map, and have the other shares follow."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy import ndimage

from mapmaker.builder import MapBuilder, Side
from mapmaker.ground import CLIFF, RAMP, Ground, walkable
from mapmaker.shapes import Mask, Point, Sheet

Symmetry = Literal["mirror", "half_turn", "quarter_turn"]

_DIRECTIONS: dict[Side, Point] = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}
_CLIFF_CELLS = 6


class SymmetricMap:
    """Paints every mask and places every object once per player. Take shapes from `wild` or `flat`."""

    def __init__(self, builder: MapBuilder, symmetry: Symmetry, seed: int) -> None:
        self.builder, self.symmetry = builder, symmetry
        self.flat = Sheet.flat(builder.width, builder.height)
        self.wild = self.flat.crumpled(seed)

    def _images(self, x: float, y: float) -> list[Point]:
        width, height = self.builder.width, self.builder.height
        if self.symmetry == "mirror":
            return [(x, y), (width - x, y)]
        turns = [(x, y), (width - y, x), (width - x, height - y), (y, height - x)]
        return turns if self.symmetry == "quarter_turn" else turns[::2]

    def _sides(self, side: Side) -> Iterator[Side]:
        by_direction = {direction: name for name, direction in _DIRECTIONS.items()}
        for (x0, y0), (x1, y1) in zip(self._images(0, 0), self._images(*_DIRECTIONS[side]), strict=True):
            yield by_direction[x1 - x0, y1 - y0]

    def _spread(self, mask: Mask) -> Mask:
        if self.symmetry == "mirror":
            return mask | mask[:, ::-1]
        mask = mask | mask[::-1, ::-1]
        return mask | np.rot90(mask) if self.symmetry == "quarter_turn" else mask

    def paint(self, ground: Ground, mask: Mask) -> None:
        self.builder.paint(ground, self._spread(mask))

    def plateau(self, ground: Ground, mask: Mask) -> None:
        """Ground with a cliff all round it."""
        square, cross = np.ones((3, 3), bool), ndimage.generate_binary_structure(2, 1)
        rim = ndimage.binary_dilation(mask, square, _CLIFF_CELLS // 2)
        self.paint(CLIFF, ndimage.binary_dilation(rim, cross, _CLIFF_CELLS // 2))
        self.paint(ground, mask)

    def ramp(self, top: Point, foot: Point, width: float, upper: Ground, lower: Ground) -> None:
        """An unbuildable slope between two shoulders of cliff, with a level landing at each end."""
        dx, dy = foot[0] - top[0], foot[1] - top[1]
        length = math.sqrt(dx * dx + dy * dy)
        x, y = self.flat.x - top[0], self.flat.y - top[1]
        along, across = (x * dx + y * dy) / length, abs(x * dy - y * dx) / length
        lane, slope = across < width / 2, (along >= 0) & (along < length)
        self.paint(upper, lane & (along >= -2) & (along < 0))
        self.paint(lower, lane & (along >= length) & (along < length + 2))
        self.paint(CLIFF, slope & (across < width / 2 + 2.5 - abs(along - length / 2) / 2))
        self.paint(RAMP.at(upper.level), lane & slope)
        self.paint(RAMP.at(lower.level), lane & slope & (along >= length / 2))

    def base(
        self, x: int, y: int, facing: Side, gas: Side | None, *, minerals: int = 8, start: bool = False
    ) -> None:
        gas_sides = self._sides(gas or facing)
        for (center_x, center_y), side in zip(self._images(x + 2, y + 1.5), self._sides(facing), strict=True):
            left, top = math.floor(center_x - 2), math.floor(center_y - 1.5)
            self.builder.base(
                left, top, side, minerals=minerals, gas=next(gas_sides) if gas else False, start=start
            )

    def mineral_block(self, x: int, y: int, width: int, height: int, amount: int) -> None:
        """Fill a rectangle with small patches. Its sides must be even to survive a quarter turn."""
        for (x0, y0), (x1, y1) in zip(self._images(x, y), self._images(x + width, y + height), strict=True):
            for row in range(int(min(y0, y1)), int(max(y0, y1))):
                for column in range(int(min(x0, x1)), int(max(x0, x1)), 2):
                    self.builder.mineral(column, row, amount)

    def finish(self) -> MapBuilder:
        """Close every edge as the game closes the bottom one, and fill in stray pockets."""
        flat, width, height = self.flat, self.builder.width, self.builder.height
        edge = ~flat.rectangle(1, 1, width - 2, height - 2)
        edge |= flat.rectangle(0, height - 2, 5, 2) | flat.rectangle(width - 5, height - 2, 5, 2)
        self.paint(CLIFF, edge & walkable(self.builder.cells))
        pieces, _ = ndimage.label(walkable(self.builder.cells))
        self.paint(CLIFF, (pieces > 0) & (np.bincount(pieces.ravel())[pieces] < 16 * 20))
        return self.builder
