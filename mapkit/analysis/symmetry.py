"""Whether the map repeats itself by a mirror or a rotation.

The game's terrain is drawn isometrically and cannot be flipped exactly, so no real map matches its image
tile for tile. A mirror or a rotation, here called a motion, holds when it moves each start near to a start,
each base near to a base, and walkable ground mostly onto walkable ground.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mapkit.analysis.pipeline import MapAnalysis
from mapkit.game import TILE_PX, WALKS_PER_TILE, Pixel, Tile

Axis = Literal["vertical", "horizontal", "diagonal", "antidiagonal"]
# Points are complex numbers, with the map's centre at 0 and its edges at 1 and -1 on both axes.
_Points = NDArray[np.complex128]
_Motion = Callable[[_Points], _Points]

_MIRRORS: dict[Axis, complex] = {"vertical": -1, "horizontal": 1, "diagonal": 1j, "antidiagonal": -1j}
# Cliff edges never match their image exactly, so the ground is compared after a blur of this size.
_BLUR_TILES = 5
# The game closes the last two rows, wholly or in part, whatever the map maker drew.
_RIM_TILES = 2


class _Fit(NamedTuple):
    """`drift` is the bases' mean miss as a share of the map's side; `match` is the ground's correlation."""

    drift: float
    match: float
    start_images: tuple[int, ...] = ()

    def meets(self, limit: "_Fit") -> bool:
        return self.drift <= limit.drift and self.match >= limit.match


# Map editors can mirror terrain, so a mirror must fit closely. Rotated terrain is redrawn by eye and fits
# only roughly, least of all on three-player maps.
_CLOSE = _Fit(1 / 32, 0.7)
_ROUGH_BY_ORDER = {4: _Fit(1 / 16, 0.4), 3: _Fit(1 / 12, 0.1), 2: _Fit(1 / 16, 0.5)}


@dataclass(frozen=True, slots=True)
class Symmetry:
    """`axes` are the mirror lines, `diagonal` running from the top left. `order` is 1 without a rotation.

    `match` is how well the ground agrees with its image, 1 being exactly, and None for kind `none`. `twins`
    groups the starts that are images of each other.
    """

    kind: Literal["mirror", "rotation", "none"]
    axes: tuple[Axis, ...]
    order: int
    match: float | None
    twins: tuple[tuple[Tile, ...], ...]


def find_symmetry(analysis: MapAnalysis) -> Symmetry:
    shape = _MapShape(analysis)
    square = analysis.terrain.size_tiles[0] == analysis.terrain.size_tiles[1]
    fits = {axis: shape.fit(_mirror(factor)) for axis, factor in _MIRRORS.items()}
    mirrors = {axis: fit for axis, fit in fits.items() if fit.meets(_CLOSE)}
    motions: dict[int, _Motion | None] = {
        4: (lambda points: 1j * points) if square else None,
        3: _third_turn(shape.starts),
        2: np.negative,
    }
    turns = {order: shape.fit(motion) for order, motion in motions.items() if motion}
    limits = dict.fromkeys(turns, _CLOSE) if mirrors else _ROUGH_BY_ORDER
    order = next((order for order, fit in turns.items() if fit.meets(limits[order])), 1)
    holding = [*mirrors.values(), *([turns[order]] if order > 1 else [])]
    return Symmetry(
        kind="mirror" if mirrors else "rotation" if holding else "none",
        axes=tuple(mirrors),
        order=order,
        match=round(min(fit.match for fit in holding), 2) if holding else None,
        twins=_twins(analysis.start_tiles, holding),
    )


def _mirror(factor: complex) -> _Motion:
    return lambda points: factor * points.conj()


def _third_turn(starts: _Points) -> _Motion | None:
    """A rotation by a third, or None if the starts do not suggest one.

    A square map has no exact one. This takes each start's direction to the next start's, and stretches
    distances from the centre half as much as it would take to keep the map's edge on the edge.
    """
    angles = np.sort(np.angle(starts))
    laps = np.concatenate([angles + 2 * np.pi * lap for lap in range(-1, 3)])
    if len(starts) != 3 or np.abs(np.degrees(np.diff(laps)) - 120).max() > 30:
        return None

    def turn(points: _Points) -> _Points:
        before = np.exp(1j * np.angle(points))
        after = np.exp(1j * np.interp(np.angle(points), laps[:-1], laps[1:]))
        inside = [np.maximum(np.abs(heading.real), np.abs(heading.imag)) for heading in (before, after)]
        return np.asarray(after * np.abs(points) * np.sqrt(inside[0] / inside[1]))

    return turn


class _MapShape:
    """The starts, bases and blurred ground that a motion has to preserve."""

    def __init__(self, analysis: MapAnalysis) -> None:
        self._size = width, height = analysis.terrain.size_tiles
        self.bases = self._points(base.px for base in analysis.bases)
        self.starts = self._points(base.px for base in analysis.bases if base.start)
        cells = analysis.terrain.walkable.reshape(height, WALKS_PER_TILE, width, WALKS_PER_TILE)
        rim = _RIM_TILES if min(width, height) > 2 * _RIM_TILES else 0
        inner = np.pad(cells.mean(axis=(1, 3))[rim : height - rim, rim : width - rim], rim, mode="edge")
        self._ground = ndimage.uniform_filter(inner, _BLUR_TILES)
        y, x = np.mgrid[:height, :width]
        self._tiles = (2 * x + 1) / width - 1 + 1j * ((2 * y + 1) / height - 1)

    def _points(self, pixels: Iterable[Pixel]) -> _Points:
        half_x, half_y = (side * TILE_PX / 2 for side in self._size)
        return np.array([complex(x / half_x - 1, y / half_y - 1) for x, y in pixels], dtype=np.complex128)

    def fit(self, motion: _Motion) -> _Fit:
        images: list[int] = []
        if len(self.starts):
            misses = np.abs(motion(self.starts)[:, None] - self.starts) / 2
            images = misses.argmin(axis=1).tolist()
            if len(set(images)) < len(images):
                return _Fit(1, 0)
        drift = 0.0
        if len(self.bases):
            drift = float(np.abs(motion(self.bases)[:, None] - self.bases).min(axis=1).mean()) / 2
        return _Fit(drift, self._match(motion), tuple(images))

    def _match(self, motion: _Motion) -> float:
        (width, height), moved = self._size, motion(self._tiles)
        x = np.clip((moved.real + 1) * width / 2, 0, width - 1).astype(np.intp)
        y = np.clip((moved.imag + 1) * height / 2, 0, height - 1).astype(np.intp)
        # The correlation, in a form that gives 1 on featureless ground.
        return 1 - float(np.mean((self._ground - self._ground[y, x]) ** 2) / (2 * self._ground.var() + 1e-9))


def _twins(tiles: tuple[Tile, ...], fits: list[_Fit]) -> tuple[tuple[Tile, ...], ...]:
    groups = [{index} for index in range(len(tiles))]
    for _ in tiles:
        groups = [group | {fit.start_images[index] for fit in fits for index in group} for group in groups]
    return tuple(dict.fromkeys(tuple(tiles[index] for index in sorted(group)) for group in groups))
