"""Coordinates and boxes. Points are `(x, y)`; only arrays are indexed `[y, x]`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

TILE_PX = 32
WALK_PX = 8
WALKS_PER_TILE = TILE_PX // WALK_PX

#: An int, or a numpy array of signed ints.
Length = TypeVar("Length", bound=Any)


def game_distance(dx: Length, dy: Length) -> Length:
    """The game's stand-in for `hypot(dx, dy)`, by which it measures every range.

    It is exact along the axes and about 7.5% short on diagonals, so weapons reach further there. It takes
    whole numbers, or numpy arrays of them.

    >>> game_distance(384, 96), game_distance(290, -290)
    (384, 379)
    """
    x, y = abs(dx), abs(dy)
    longer = (x + y + abs(x - y)) // 2
    shorter = x + y - longer
    diagonal_extra = 3 * shorter // 8 + 3 * shorter // 256 - longer // 16 - longer // 64
    distance: Length = longer + (longer // 4 < shorter) * diagonal_extra
    return distance


class Pixel(NamedTuple):
    """A position in pixels."""

    x: int
    y: int

    @property
    def tile(self) -> Tile:
        return Tile(self.x // TILE_PX, self.y // TILE_PX)


class Tile(NamedTuple):
    """A 32x32 build tile. For a building, the top-left tile of its footprint."""

    x: int
    y: int

    @property
    def center(self) -> Pixel:
        return Pixel(self.x * TILE_PX + TILE_PX // 2, self.y * TILE_PX + TILE_PX // 2)


class Box(NamedTuple):
    """A rectangle of pixels, both ends included as in the game."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def at(cls, px: Pixel) -> Box:
        return cls(px.x, px.y, px.x, px.y)

    @property
    def center(self) -> Pixel:
        return Pixel((self.left + self.right + 1) // 2, (self.top + self.bottom + 1) // 2)

    def grown(self, x: int, y: int | None = None) -> Box:
        y = x if y is None else y
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def clipped(self, limit: Box) -> Box:
        return Box(
            max(self.left, limit.left),
            max(self.top, limit.top),
            min(self.right, limit.right),
            min(self.bottom, limit.bottom),
        )

    def contains(self, px: Pixel) -> bool:
        return self.left <= px.x <= self.right and self.top <= px.y <= self.bottom

    def overlaps(self, other: Box) -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )

    def gap(self, other: Box) -> tuple[int, int]:
        """Empty pixels between two boxes along x and along y; negative where their spans overlap.

        >>> Box(0, 0, 9, 9).gap(Box(15, 5, 20, 20))
        (5, -5)
        """
        return (
            max(other.left - self.right, self.left - other.right) - 1,
            max(other.top - self.bottom, self.top - other.bottom) - 1,
        )

    def distance(self, other: Box) -> float:
        """Straight-line distance from edge to edge. For a weapon's range, use `game_distance`."""
        x, y = self.gap(other)
        return math.hypot(max(x, 0), max(y, 0))

    def game_distance(self, other: Box) -> int:
        """The distance from edge to edge that the game compares with a range."""
        x, y = self.gap(other)
        return game_distance(max(x, 0), max(y, 0))

    def cells(self, cell_px: int) -> tuple[slice, slice]:
        """The `[y, x]` slices of the cells that the box touches, in a grid of `cell_px` squares."""
        return (
            slice(max(self.top // cell_px, 0), max(self.bottom // cell_px + 1, 0)),
            slice(max(self.left // cell_px, 0), max(self.right // cell_px + 1, 0)),
        )
