"""The ground that areas are made of, and the neutrals that close passages across it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mapkit.game import WALK_PX, Box, Neutral
from mapkit.ground import EIGHT_WAYS, Ground, Ints, Mask, all_in_window, grow, label_components

# A rock or a pond no larger than this does not shape an area: armies flow round it.
DOODAD_CELLS, DOODAD_SPAN_CELLS = 300, 32
# Ground that neutrals shut in and that is smaller than this is a nook behind them, not a place beyond them.
NOOK_CELLS = 400
_BARRIER_MARGIN_CELLS = 24
# Minerals that leave no gap wider than this are what makes the passage narrow.
SLOT_CELLS = 5


@dataclass(frozen=True, eq=False)
class Barrier:
    """Neutrals that stand right across a passage. `mask` marks their cells within the window `cells`."""

    neutrals: tuple[Neutral, ...]
    cells: tuple[slice, slice]
    mask: Mask


@dataclass(frozen=True, eq=False)
class AreaMask:
    """Walk grids. `passable` is terrain wide enough for a zergling; `smooth` has the doodads filled in too.

    `open` is `smooth` without the barriers and the neutral buildings. A mineral line shapes it only where
    it stands across a passage.
    """

    passable: Mask
    smooth: Mask
    open: Mask
    barriers: tuple[Barrier, ...]


def find_area_mask(ground: Ground) -> AreaMask:
    passable = _wide_enough(ground.terrain.walkable)
    smooth = _fill_doodads(passable)
    blockers = [neutral for neutral in ground.neutrals if neutral.blocks]
    barriers, narrowing = _find_barriers(passable, blockers)
    floor = smooth.copy()
    if structures := narrowing + [neutral for neutral in blockers if not neutral.type.is_resource]:
        floor = _fill_doodads(_free_of(passable, structures))
    for barrier in barriers:
        _carve(floor, passable, barrier)
    return AreaMask(passable, smooth, floor, barriers)


def _free_of(passable: Mask, neutrals: list[Neutral]) -> Mask:
    free = passable.copy()
    for box in {neutral.box for neutral in neutrals}:
        free[box.cells(WALK_PX)] = False
    return _wide_enough(free)


def _wide_enough(walkable: Mask) -> Mask:
    """The cells within some free 16 px square, less the necks where two such squares meet askew."""
    wide = all_in_window(walkable, 2, 2)
    wide[:, 1:] |= wide[:, :-1].copy()
    wide[1:] |= wide[:-1].copy()
    stride = wide.shape[1] + 2
    free = np.pad(wide, 1).ravel()
    blocked = ~free

    def at(grid: Mask, shift: int) -> Mask:
        return grid[stride + 1 + shift : len(grid) - stride - 1 + shift]

    across = at(free, -1) & at(free, 1) & at(free, -stride) & at(free, stride)
    neck = np.zeros_like(across)
    for side in (-1, 1):
        neck |= across & at(blocked, -stride - side) & at(blocked, stride + side)
        neck |= at(blocked, -side) & at(blocked, stride + side) & at(free, stride)
        neck |= at(blocked, -side * stride) & at(blocked, side * stride + 1) & at(free, 1)
    at(free, 0)[neck] = False
    return free.reshape(-1, stride)[1:-1, 1:-1].copy()


def _fill_doodads(passable: Mask) -> Mask:
    obstacles, (rows, columns) = label_components(~passable, diagonals=True)[0], passable.shape
    filled = passable.copy()
    for label, cells in enumerate(ndimage.find_objects(obstacles), start=1):
        y, x = cells or (slice(0, 0),) * 2
        inland = x.start > 0 and y.start > 0 and x.stop < columns and y.stop < rows
        if inland and max(x.stop - x.start, y.stop - y.start) <= DOODAD_SPAN_CELLS:
            obstacle = obstacles[y, x] == label
            if np.count_nonzero(obstacle) <= DOODAD_CELLS:
                filled[y, x] |= obstacle
    return filled


def _carve(floor: Mask, passable: Mask, barrier: Barrier) -> None:
    """Take a barrier out of the floor, with the doodads that complete it."""
    solid = barrier.mask | ~passable[barrier.cells]
    floor[barrier.cells] &= ~ndimage.binary_propagation(
        barrier.mask, EIGHT_WAYS, solid & floor[barrier.cells]
    )
    floor[barrier.cells] &= ~barrier.mask


def _find_barriers(passable: Mask, blockers: list[Neutral]) -> tuple[tuple[Barrier, ...], list[Neutral]]:
    """The heaps of neutrals that close a passage, and the neutrals of those that leave only a slot."""
    if not blockers:
        return (), []
    components = label_components(_free_of(passable, blockers))[0]
    roomy = np.bincount(components.ravel()) >= NOOK_CELLS
    roomy[0] = False
    free = roomy.take(components)
    heaped = passable & ~free
    # Whole boxes, so that a neutral which a cliff divides still belongs to one heap.
    for box in {neutral.box for neutral in blockers}:
        heaped[box.cells(WALK_PX)] = True
    heaps = label_components(heaped, diagonals=True)[0]
    members: dict[int, list[Neutral]] = {}
    for neutral in blockers:
        label = heaps[neutral.px.y // WALK_PX, neutral.px.x // WALK_PX]
        members.setdefault(int(label), []).append(neutral)
    barriers: list[Barrier] = []
    narrowing: list[Neutral] = []
    bounds = Box(0, 0, passable.shape[1] * WALK_PX - 1, passable.shape[0] * WALK_PX - 1)
    for label, neutrals in members.items():
        around = Box.around(neutral.box for neutral in neutrals)
        reach = around.grown((SLOT_CELLS + 1) * WALK_PX)
        if reach.clipped(bounds) == reach and passable[reach.cells(WALK_PX)].all():
            continue
        cells = _window_holding(heaps, label, around)
        mask = (heaps[cells] == label) & passable[cells]
        rim = grow(grow(mask))
        leans = not passable[cells][rim].all() or _at_edge(rim).any()
        if leans and _parts(free[cells], mask, edge_counts=True):
            barriers.append(Barrier(tuple(neutrals), cells, mask))
        elif any(neutral.type.is_mineral for neutral in neutrals):
            swollen = ndimage.maximum_filter(mask, 2 * SLOT_CELLS + 1)
            narrowing += neutrals if _parts(free[cells] & ~swollen, swollen, edge_counts=False) else []
    return tuple(barriers), narrowing


def _parts(free: Mask, heap: Mask, *, edge_counts: bool) -> bool:
    """Whether two separate stretches of ground touch the heap, each roomy or running on beyond the window."""
    sides, count = label_components(free)
    if count < 2:
        return False
    real = np.bincount(sides.ravel()) >= NOOK_CELLS
    real[_at_edge(sides)] |= edge_counts
    return sum(bool(side and real[side]) for side in set(sides[grow(heap)].tolist())) >= 2


def _at_edge(grid: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])


def _window_holding(heaps: Ints, label: int, around: Box) -> tuple[slice, slice]:
    """A window round a heap, which with its nooks may reach well beyond its neutrals."""
    margin = _BARRIER_MARGIN_CELLS * WALK_PX
    cells = around.grown(margin).cells(WALK_PX)
    while True:
        wider = around.grown(margin + 2 * WALK_PX).cells(WALK_PX)
        if np.count_nonzero(heaps[wider] == label) == np.count_nonzero(heaps[cells] == label):
            return wider
        margin *= 2
        cells = around.grown(margin).cells(WALK_PX)
