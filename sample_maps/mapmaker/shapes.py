"""Masks over walk cells, from shapes given in tiles.

Only exactly rounded arithmetic is used (no trigonometry, no drawing library), so that every platform
paints the same cells.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Point = tuple[float, float]


class Sheet(NamedTuple):
    """Where each walk cell lies, in tiles. Shapes drawn on a `crumpled` sheet get natural outlines."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]

    @classmethod
    def flat(cls, width: int, height: int) -> "Sheet":
        y, x = (np.indices((4 * height, 4 * width)) + 0.5) / 4
        return cls(x, y)

    def crumpled(self, seed: int, tiles: float = 1.5) -> "Sheet":
        """Shift every cell by smooth noise, by up to about `tiles`."""

        def shift(salt: int) -> NDArray[np.float64]:
            return tiles * (self._noise(6, salt) + 0.35 * self._noise(2, salt + 1))

        return Sheet(self.x + shift(4 * seed), self.y + shift(4 * seed + 2))

    def _noise(self, wavelength: int, salt: int) -> NDArray[np.float64]:
        column, across = np.divmod(self.x / wavelength, 1)
        row, down = np.divmod(self.y / wavelength, 1)
        across, down = across * across * (3 - 2 * across), down * down * (3 - 2 * down)

        def corner(right: int, below: int) -> NDArray[np.float64]:
            mixed = ((column + right) * 7919 + (row + below) * 104729 + salt * 1299709).astype(np.int64)
            for _ in range(3):
                mixed = ((mixed ^ mixed >> 13) * 48271 + 11) % 2147483647
            return mixed % 2001 / 1000 - 1

        top = corner(0, 0) * (1 - across) + corner(1, 0) * across
        bottom = corner(0, 1) * (1 - across) + corner(1, 1) * across
        return top * (1 - down) + bottom * down

    def rectangle(self, x: float, y: float, width: float, height: float) -> Mask:
        return (self.x >= x) & (self.x < x + width) & (self.y >= y) & (self.y < y + height)

    def ellipse(self, x: float, y: float, radius_x: float, radius_y: float) -> Mask:
        dx, dy = (self.x - x) / radius_x, (self.y - y) / radius_y
        return dx * dx + dy * dy <= 1

    def polygon(self, points: Sequence[Point]) -> Mask:
        inside = np.zeros(self.x.shape, bool)
        for (x0, y0), (x1, y1) in pairwise([*points, points[0]]):
            if y0 != y1:
                spanned = (self.y >= y0) != (self.y >= y1)
                inside ^= spanned & (self.x < x0 + (self.y - y0) * (x1 - x0) / (y1 - y0))
        return inside

    def stroke(self, points: Sequence[Point], width: float) -> Mask:
        """A line through `points`, with round ends."""
        covered = np.zeros(self.x.shape, bool)
        for (x0, y0), (x1, y1) in pairwise(points):
            dx, dy = x1 - x0, y1 - y0
            along = np.clip(((self.x - x0) * dx + (self.y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
            off_x, off_y = self.x - x0 - along * dx, self.y - y0 - along * dy
            covered |= off_x * off_x + off_y * off_y <= width * width / 4
        return covered
