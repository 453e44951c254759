"""Whether the map repeats itself by a mirror or a rotation.

The game's terrain is drawn isometrically and cannot be flipped exactly, so no real map matches its image
tile for tile. A mirror or a rotation, here called a motion, holds when it moves each start near to a start,
each base near to a base, and walkable ground mostly onto walkable ground.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mapkit.analysis.areas import Image
from mapkit.game import TILE_PX, WALKS_PER_TILE, Pixel, Tile
from mapkit.ground import Floats, Terrain

Axis = Literal["vertical", "horizontal", "diagonal", "antidiagonal"]
# Points are complex numbers, with the map's centre at 0 and its edges at 1 and -1 on both axes.
_Points = NDArray[np.complex128]
_Motion = Callable[[_Points], _Points]

_MIRRORS: dict[Axis, complex] = {"vertical": -1, "horizontal": 1, "diagonal": 1j, "antidiagonal": -1j}
# Cliff edges never match their image exactly, so the ground is compared after a blur of this size.
_BLUR_TILES = 5
# The game closes the last two rows, wholly or in part, whatever the map maker drew.
_RIM_TILES = 2
# How far from its image a cliff may lie, if the ground matches perfectly and if it does not match at all.
_LEAST_ERROR_PX, _MOST_ERROR_PX = 2 * TILE_PX, 8 * TILE_PX


class _Fit(NamedTuple):
    """A motion that holds, the correlation of the ground with its image, and the start that each goes to."""

    motion: _Motion
    match: float
    start_images: tuple[int, ...]


# The most that the bases may miss on average, as a share of the map's side, and the least correlation.
# Map editors can mirror terrain, so a mirror must fit closely. Rotated terrain is redrawn by eye and fits
# only roughly, least of all on three-player maps.
_CLOSE = (1 / 32, 0.7)
_ROUGH_BY_ORDER = {4: (1 / 16, 0.3), 3: (1 / 12, 0.1), 2: (1 / 16, 0.5)}


@dataclass(frozen=True, slots=True)
class Symmetry:
    """How the map repeats itself."""

    kind: Literal["mirror", "rotation", "none"]  #: A map with both is a `mirror`.
    axes: tuple[Axis, ...]  #: The mirror lines. `diagonal` runs from the top left.
    order: int  #: How many turns make a full circle; 1 without a rotation.
    match: float | None  #: How well the ground agrees with its image, 1 being exactly.
    twins: tuple[tuple[Tile, ...], ...]  #: The starts, grouped with their images.


def find_symmetry(
    terrain: Terrain, depots: Sequence[Pixel], starts: Sequence[Tile]
) -> tuple[Symmetry, list[Image]]:
    """The symmetry, and an image for each mirror and each step of the rotation.

    `depots` are the bases' centres, the `starts` first.
    """
    shape = _MapShape(terrain, depots, len(starts))
    axes = {
        axis: fit
        for axis, factor in _MIRRORS.items()
        if (fit := shape.fit(partial(_mirrored, factor), _CLOSE))
    }
    holding = [(fit, 1) for fit in axes.values()]
    square = terrain.size_tiles[0] == terrain.size_tiles[1] and len(starts) % 4 == 0
    order = 1
    for turns, turn in {
        4: square and partial(np.multiply, 1j),
        3: _third_turn(shape.starts),
        2: np.negative,
    }.items():
        if turn and (fit := shape.fit(turn, _CLOSE if axes else _ROUGH_BY_ORDER[turns])):
            order = turns
            holding += [(fit, times) for times in range(1, order)]
            break
    images = [
        Image(
            partial(shape.moved, fit.motion, times),
            _MOST_ERROR_PX + (_LEAST_ERROR_PX - _MOST_ERROR_PX) * fit.match,
        )
        for fit, times in holding
    ]
    kind: Literal["mirror", "rotation", "none"] = "mirror" if axes else "rotation" if holding else "none"
    match = round(min(fit.match for fit, _ in holding), 2) if holding else None
    return Symmetry(kind, tuple(axes), order, match, _twins(starts, [fit for fit, _ in holding])), images


def _mirrored(factor: complex, points: _Points) -> _Points:
    return factor * points.conj()


def _third_turn(starts: _Points) -> _Motion | None:
    """A rotation by a third, or None if the starts do not suggest one.

    A square map has no exact one. This takes each start's direction to the next start's, and stretches
    distances from the centre half as much as it would take to keep the map's edge on the edge.
    """
    angles = np.sort(np.angle(starts))
    laps = np.concatenate([angles + 2 * np.pi * lap for lap in range(-1, 3)])
    if len(starts) != 3 or np.abs(np.degrees(np.diff(laps)) - 120).max() > 30:
        return None
    return partial(_turned_to_next, laps)


def _turned_to_next(angles: Floats, points: _Points) -> _Points:
    """The points turned about the centre so that each of the rising `angles` goes to the next."""
    before = np.exp(1j * np.angle(points))
    after = np.exp(1j * np.interp(np.angle(points), angles[:-1], angles[1:]))
    inside = [np.maximum(np.abs(heading.real), np.abs(heading.imag)) for heading in (before, after)]
    return np.asarray(after * np.abs(points) * np.sqrt(inside[0] / inside[1]))


class _MapShape:
    """The starts, bases and blurred ground that a motion has to preserve."""

    def __init__(self, terrain: Terrain, depots: Sequence[Pixel], starts: int) -> None:
        self._terrain = terrain
        self._half_px = np.array(terrain.size_tiles) * TILE_PX / 2
        self.bases = self._points(np.array(depots, dtype=np.float64).reshape(-1, 2))
        self.starts = self.bases[:starts]

    def _points(self, pixels: Floats) -> _Points:
        return np.asarray((pixels / self._half_px - 1) @ (1, 1j))

    @cached_property
    def _ground(self) -> Floats:
        """The walkable share of the ground round each tile."""
        (width, height), cells = self._terrain.size_tiles, self._terrain.walkable.view(np.uint8)
        rows = cells.reshape(height, WALKS_PER_TILE, -1).sum(axis=1, dtype=np.uint8)
        # Summing slices is several times quicker than summing along a short last axis.
        columns = [rows[:, column::WALKS_PER_TILE] for column in range(WALKS_PER_TILE)]
        share = np.array(columns).sum(axis=0) / WALKS_PER_TILE**2
        rim = _RIM_TILES if min(width, height) > 2 * _RIM_TILES else 0
        inner = np.pad(share[rim : height - rim, rim : width - rim], rim, mode="edge")
        return np.asarray(ndimage.uniform_filter(inner, _BLUR_TILES))

    def fit(self, motion: _Motion, limits: tuple[float, float]) -> _Fit | None:
        """How well the motion holds, or None if that is past the `limits`."""
        drift, images = 0.0, []
        if len(self.starts):
            images = np.abs(motion(self.starts)[:, None] - self.starts).argmin(axis=1).tolist()
        if len(self.bases):
            drift = float(np.abs(motion(self.bases)[:, None] - self.bases).min(axis=1).mean()) / 2
        if len(set(images)) < len(images) or drift > limits[0]:
            return None
        match = self._match(motion)
        return _Fit(motion, match, tuple(images)) if match >= limits[1] else None

    def _match(self, motion: _Motion) -> float:
        width, height = self._terrain.size_tiles
        across, down = ((2 * np.arange(side) + 1) / side - 1 for side in (width, height))
        moved = motion(across + 1j * down[:, None])
        x = np.clip((moved.real + 1) * width / 2, 0, width - 1).astype(np.intp)
        y = np.clip((moved.imag + 1) * height / 2, 0, height - 1).astype(np.intp)
        # The correlation, in a form that gives 1 on featureless ground.
        return 1 - float(np.mean((self._ground - self._ground[y, x]) ** 2) / (2 * self._ground.var() + 1e-9))

    def moved(self, motion: _Motion, times: int, pixels: Floats) -> Floats:
        """Rows of x, y after the motion is applied so many times."""
        points = self._points(pixels)
        for _ in range(times):
            points = motion(points)
        return np.asarray((np.column_stack([points.real, points.imag]) + 1) * self._half_px)


def _twins(tiles: Sequence[Tile], fits: list[_Fit]) -> tuple[tuple[Tile, ...], ...]:
    groups = [{index} for index in range(len(tiles))]
    for _ in tiles:
        groups = [group | {fit.start_images[index] for fit in fits for index in group} for group in groups]
    return tuple(dict.fromkeys(tuple(tiles[index] for index in sorted(group)) for group in groups))
