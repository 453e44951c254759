"""Find the narrow places in the ground.

A cell's *clearance* is its distance to the nearest obstacle. Seen as a height, clearance has a peak in the
middle of each open space and a saddle in each passage. A watershed gives every peak a *basin*. Neighbouring
basins are merged into *rooms* unless the border between them is clearly narrower than both, and each border
that is left becomes a *cut*: the shortest straight line from obstacle to obstacle through its saddle.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mapkit.game import TILE_PX, WALK_PX, Pixel
from mapkit.ground import Ints, Mask, label_components

# Ragged cliffs make many small basins. One with less clearance than this is a corridor or a niche, and is
# merged into a neighbour.
ROOM_CLEARANCE_PX = 80
_LEAST_PEAK = (ROOM_CLEARANCE_PX // WALK_PX) ** 2
# Open fields have slight waists that nobody defends. So a border is a choke only if its width is at most
# this share of the smaller room's.
NARROWING = 0.86
# An expansion's *mouth* is its way in, within this distance of the depot. Players hold that even if it is
# hardly narrower than the base, so there this share is enough.
NARROWING_AT_MOUTH, MOUTH_PX = 0.96, 14 * TILE_PX
# An L-shaped or two-lobed main is still one main. A neck with more than this clearance splits it only at
# under this share of the smaller lobe's width.
NARROWING_IN_MAIN, LOBE_PX = 0.6, 4 * TILE_PX
# A base on a ledge or in a corridor stands at a narrow place itself. So the middle of a choke may not lie
# this near to a depot.
DEPOT_ROOM_PX = 96
# Half the height of a depot.
_THROUGH_DEPOT_PX = 48
# Climbs are followed a band of cells at a time, which stays in the processor's cache. After this many rounds
# few cells are still climbing, and it is quicker to follow only those.
_BAND_CELLS, _DOUBLINGS = 4096, 4

Cell = tuple[int, int]


class Clearance(NamedTuple):
    """Per walk cell, the squared distance in cells to the nearest obstacle, and that obstacle's y and x."""

    squared: Ints
    nearest: Ints


class Cut(NamedTuple):
    """A straight line across the ground between two obstacle cells, each `(x, y)`."""

    one: Cell
    other: Cell

    def offsets_to(self, cells: Iterable[Cell]) -> Iterator[complex]:
        """For each of `cells` that lies abreast of the line, the step from the line to it, as x + yj."""
        start, along = complex(*self.one), complex(*self.other) - complex(*self.one)
        # Dividing by `along` gives a place along the line and to its side, as shares of the line's length.
        places = ((complex(*cell) - start) / along for cell in cells)
        return (1j * place.imag * along for place in places if 0 < place.real < 1)


def measure_clearance(open_cells: Mask) -> Clearance:
    """`open_cells` must have a blocked border."""
    nearest = ndimage.distance_transform_edt(open_cells, return_distances=False, return_indices=True)
    dy = nearest[0] - np.arange(open_cells.shape[0], dtype=np.int32)[:, None]
    dx = nearest[1] - np.arange(open_cells.shape[1], dtype=np.int32)
    dy *= dy
    dx *= dx
    dy += dx
    return Clearance(dy, nearest)


def find_cuts(clearance: Clearance, depots: Sequence[Cell], starts: int) -> list[Cut]:
    """The shortest cut across each real narrowing. `depots` are the bases' centres, the `starts` first."""
    basins, peaks = _basins(clearance.squared)
    stride = basins.shape[1]
    flat, level = basins.ravel(), clearance.squared.ravel()
    here, there = _borders(basins)
    depth = np.minimum(level[here], level[there])
    order = np.argsort(-depth, kind="stable")
    here, there, depth = here[order], there[order], depth[order]
    low, high = np.minimum(flat[here], flat[there]), np.maximum(flat[here], flat[there])
    passes = np.sort(np.unique(low.astype(np.int64) * len(peaks) + high, return_index=True)[1])
    columns = (low[passes], high[passes], depth[passes], here[passes] % stride, here[passes] // stride)
    borders = zip(*(column.tolist() for column in columns), strict=True)
    placed = [(int(basins[y, x]), (x, y)) for x, y in depots]
    rooms = _Rooms(peaks, placed, mains=set(depots[:starts]), lacking_mouth={})
    decisive = [border for border in borders if rooms.visit_border(*border)]
    if lacking_mouth := rooms.depots_lacking_mouth(placed[starts:]):
        rooms = _Rooms(peaks, placed, set(depots[:starts]), lacking_mouth)
        for border in decisive:
            rooms.visit_border(*border)
    room_of = np.array([rooms.of(basin) for basin in range(len(peaks))], dtype=np.int64)
    one, other = np.minimum(room_of[low], room_of[high]), np.maximum(room_of[low], room_of[high])
    saddles = _saddles(here[one != other], (one * len(peaks) + other)[one != other], stride)
    cuts = (_shortest_cut(clearance, saddle) for saddle in saddles)
    return list(dict.fromkeys(cut for cut in cuts if cut and not crosses_a_depot(cut, depots)))


def crosses_a_depot(cut: Cut, depots: Sequence[Cell]) -> bool:
    """Whether the line runs through the middle of a depot site, which would split that base in two."""
    return any(abs(offset) * WALK_PX <= _THROUGH_DEPOT_PX for offset in cut.offsets_to(depots))


def _basins(squared: Ints) -> tuple[Ints, Ints]:
    """Label each cell by the peak that it climbs to, 0 for obstacles, and give each peak's clearance.

    This stands in for `skimage.segmentation.watershed`, which would add 61 ms of work and 115 ms of import to
    `mapkit bases`, well over a tenth of the command. A test compares the two.
    """
    stride, level = squared.shape[1], squared.ravel()
    # The low four bits say which neighbour is highest. Later ones win ties, so level ground drains one way.
    rank = level << 4
    across = np.maximum(rank[:-2], rank[1:-1] | 1)
    np.maximum(across, rank[2:] | 2, out=across)
    best = np.maximum(across[: -2 * stride], across[stride:-stride] | 4)
    np.maximum(best, across[2 * stride :] | 8, out=best)
    on_ground, code = level > 0, best.astype(np.int16)
    step = np.zeros(len(level), dtype=np.int16)
    step[stride + 1 : -stride - 1] = ((code >> 2 & 3) - 1) * stride + (code & 3) - 1
    step *= on_ground
    uphill, sloping = np.arange(len(level)), step != 0
    uphill += step
    bands = [uphill[first : first + _BAND_CELLS] for first in range(0, len(level), _BAND_CELLS)]
    # Each round doubles the distance climbed. A last one, from the bottom band up, finishes the climbs that
    # lead into a later band.
    for band in [band for band in bands for _ in range(_DOUBLINGS)] + bands[::-1]:
        band[:] = uphill.take(band)
    climbing = np.flatnonzero(sloping.take(uphill))
    while len(climbing):
        uphill[climbing] = further = uphill.take(uphill.take(climbing))
        climbing = climbing[sloping.take(further)]
    tops = np.flatnonzero(on_ground & ~sloping)
    number = np.zeros(len(level), dtype=np.int32)
    number[tops] = np.arange(1, len(tops) + 1)
    return number.take(uphill).reshape(squared.shape), np.append(0, level[tops])


def _borders(basins: Ints) -> tuple[Ints, Ints]:
    """The flat indices of each pair of neighbouring ground cells in different basins."""
    flat, stride = basins.ravel(), basins.shape[1]
    on_ground = flat > 0
    found = [np.flatnonzero((flat[:-s] != flat[s:]) & on_ground[:-s] & on_ground[s:]) for s in (1, stride)]
    return np.concatenate(found), np.concatenate([found[0] + 1, found[1] + stride])


class _Rooms:
    """A union-find that merges basins into rooms, given their borders widest first. Clearances are squared.

    `lacking_mouth` gives a clearance for each depot that got no choke nearby in a first pass. Any slight
    narrowing near that depot becomes a choke if its clearance is lower.
    """

    def __init__(
        self, peaks: Ints, depots: list[tuple[int, Cell]], mains: set[Cell], lacking_mouth: dict[Cell, float]
    ) -> None:
        self._parent, self._peak = list(range(len(peaks))), peaks.tolist()
        self._mains, self._mouthless = mains, lacking_mouth
        self._chokes: dict[tuple[int, int], tuple[Cell, int]] = {}
        self._depots: dict[int, list[Cell]] = {}
        for basin, cell in depots:
            self._depots.setdefault(basin, []).append(cell)

    def of(self, basin: int) -> int:
        parent = self._parent
        while parent[basin] != basin:
            parent[basin] = parent[parent[basin]]
            basin = parent[basin]
        return basin

    def visit_border(self, one: int, other: int, clearance: int, x: int, y: int) -> bool:
        """Merge the rooms of two basins, or record their border as a choke.

        Returns True if it did either, and False if they were one room already or had a choke between them.
        """
        small, large = self.of(one), self.of(other)
        if small == large:
            return False
        if self._peak[small] > self._peak[large]:
            small, large = large, small
        if small in self._depots or self._peak[small] >= _LEAST_PEAK:
            if (small, large) in self._chokes:
                return False
            if self._is_choke(small, large, clearance, (x, y)):
                self._chokes[small, large] = (x, y), clearance
                return True
        self._parent[small] = large
        if small in self._depots:
            self._depots.setdefault(large, []).extend(self._depots.pop(small))
        return True

    def _is_choke(self, small: int, large: int, clearance: int, cell: Cell) -> bool:
        if small not in self._depots and large not in self._depots:
            return bool(clearance < NARROWING**2 * self._peak[small])
        depots = [(room, depot) for room in (small, large) for depot in self._depots.get(room, ())]
        if any(math.dist(cell, depot) * WALK_PX <= DEPOT_ROOM_PX for _, depot in depots):
            return False
        for room, depot in depots:
            at_mouth = (
                clearance < self._mouthless.get(depot, 0) and math.dist(cell, depot) * WALK_PX <= MOUTH_PX
            )
            expansion = room == small and depot not in self._mains
            if (at_mouth or expansion) and clearance < NARROWING_AT_MOUTH**2 * self._peak[room]:
                return True
        lobe = len(depots) == 1 and depots[0][1] in self._mains and clearance > (LOBE_PX // WALK_PX) ** 2
        return bool(clearance < (NARROWING_IN_MAIN if lobe else NARROWING) ** 2 * self._peak[small])

    def depots_lacking_mouth(self, depots: list[tuple[int, Cell]]) -> dict[Cell, float]:
        """The expansions whose room has an exit too far away to be the base's mouth.

        Each comes with the squared clearance that a mouth must stay under to be easier to hold than those
        exits.
        """
        exits: dict[int, list[tuple[Cell, int]]] = {}
        for pair, choke in self._chokes.items():
            rooms = set(map(self.of, pair))
            for room in rooms if len(rooms) == 2 else ():
                exits.setdefault(room, []).append(choke)
        found = {}
        for basin, depot in depots:
            own = exits.get(self.of(basin), [])
            if any(math.dist(depot, cell) * WALK_PX > MOUTH_PX for cell, _ in own):
                found[depot] = (
                    min(sum(math.sqrt(clearance) for _, clearance in own), MOUTH_PX / 2 / WALK_PX) ** 2
                )
        return found


def _saddles(border: Ints, pair: Ints, stride: int) -> list[Cell]:
    """The most open cell of each unbroken stretch of border. `border` comes most open first."""
    if not len(border):
        return []
    y, x = np.divmod(border, stride)
    # Two cells of border are in one stretch if they touch on a grid of half the resolution.
    coarse = np.zeros((y.max() // 2 + 1, stride // 2 + 1), dtype=bool)
    coarse[y // 2, x // 2] = True
    stretches, count = label_components(coarse, diagonals=True)
    first = np.unique(pair * (count + 1) + stretches[y // 2, x // 2], return_index=True)[1]
    return list(zip(x[first].tolist(), y[first].tolist(), strict=True))


def _shortest_cut(clearance: Clearance, saddle: Cell) -> Cut | None:
    """The closest two obstacles on opposite sides of a saddle, among those nearest to the cells round it."""
    x, y = saddle
    around = clearance.nearest[:, max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3]
    on_ground = clearance.squared[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3] > 0
    obstacles = sorted(set(zip(around[1][on_ground].tolist(), around[0][on_ground].tolist(), strict=True)))
    best, shortest = None, math.inf
    for index, one in enumerate(obstacles):
        for other in obstacles[:index]:
            length = math.dist(one, other)
            opposite = (one[0] - x) * (other[0] - x) + (one[1] - y) * (other[1] - y)
            if length < shortest and opposite < -0.5 * math.dist(one, saddle) * math.dist(other, saddle):
                best, shortest = Cut(other, one), length
    return best


def cut_ends_px(cut: Cut) -> tuple[Pixel, Pixel]:
    """The pixel of each of the cut's two obstacle cells that is nearest to the other cell."""
    xs, ys = (_facing(one, other) for one, other in zip(*cut, strict=True))
    return Pixel(xs[0], ys[0]), Pixel(xs[1], ys[1])


def _facing(one: int, other: int) -> tuple[int, int]:
    if one == other:
        return one * WALK_PX + WALK_PX // 2, one * WALK_PX + WALK_PX // 2
    return one * WALK_PX + (WALK_PX - 1) * (one < other), other * WALK_PX + (WALK_PX - 1) * (other < one)
