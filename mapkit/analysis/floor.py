"""The ground that areas are made of, and the neutrals that close passages across it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from mapkit.game.geometry import WALK_PX, Box
from mapkit.game.objects import Neutral
from mapkit.ground.grids import Ints, Mask, all_in_window
from mapkit.ground.ground import Ground

EIGHT_WAYS = np.ones((3, 3), dtype=bool)
# A rock or a pond no larger than this does not shape an area: armies flow round it.
DOODAD_CELLS, DOODAD_SPAN_CELLS = 300, 32
# Ground that neutrals shut in and that is smaller than this is a nook behind them, not a place beyond them.
NOOK_CELLS = 400
_BARRIER_MARGIN_CELLS = 16


@dataclass(frozen=True, eq=False)
class Barrier:
    """Neutrals that stand right across a passage. `mask` marks their cells within the window `cells`."""

    neutrals: tuple[Neutral, ...]
    cells: tuple[slice, slice]
    mask: Mask


@dataclass(frozen=True, eq=False)
class Floor:
    """Walk grids. `passable` is terrain wide enough for a zergling; `smooth` has the doodads filled in too.

    `open` is `smooth` without the barriers and the neutral buildings. Mineral lines do not shape it.
    """

    passable: Mask
    smooth: Mask
    open: Mask
    barriers: tuple[Barrier, ...]


def find_floor(ground: Ground) -> Floor:
    passable = _wide_enough(ground.terrain.walkable)
    smooth = _fill_doodads(passable)
    blockers = [neutral for neutral in ground.neutrals if neutral.blocks]
    barriers = _find_barriers(passable, blockers)
    floor = smooth.copy()
    if structures := {neutral.box for neutral in blockers if not neutral.type.is_resource}:
        floor = passable.copy()
        for box in structures:
            floor[box.cells(WALK_PX)] = False
        floor = _fill_doodads(_wide_enough(floor))
    for barrier in barriers:
        _carve(floor, passable, barrier)
    return Floor(passable, smooth, floor, barriers)


def _wide_enough(walkable: Mask) -> Mask:
    """The cells within some free 16 px square."""
    corner = all_in_window(walkable, 2, 2)
    corner[:, 1:] |= corner[:, :-1].copy()
    corner[1:] |= corner[:-1].copy()
    return corner


def _fill_doodads(passable: Mask) -> Mask:
    obstacles, _ = ndimage.label(~passable, EIGHT_WAYS)
    filled = passable.copy()
    for label, (rows, columns) in enumerate(ndimage.find_objects(obstacles), start=1):
        inland = (
            rows.start and columns.start and rows.stop < filled.shape[0] and columns.stop < filled.shape[1]
        )
        if inland and max(rows.stop - rows.start, columns.stop - columns.start) <= DOODAD_SPAN_CELLS:
            obstacle = obstacles[rows, columns] == label
            if np.count_nonzero(obstacle) <= DOODAD_CELLS:
                filled[rows, columns] |= obstacle
    return filled


def _carve(floor: Mask, passable: Mask, barrier: Barrier) -> None:
    """Take a barrier out of the floor, with the doodads that complete it."""
    solid = barrier.mask | ~passable[barrier.cells]
    floor[barrier.cells] &= ~ndimage.binary_propagation(
        barrier.mask, EIGHT_WAYS, solid & floor[barrier.cells]
    )
    floor[barrier.cells] &= ~barrier.mask


def _find_barriers(passable: Mask, blockers: list[Neutral]) -> tuple[Barrier, ...]:
    if not blockers:
        return ()
    free = passable.copy()
    for box in {neutral.box for neutral in blockers}:
        free[box.cells(WALK_PX)] = False
    free = _wide_enough(free)
    pieces, count = ndimage.label(free)
    sizes = np.bincount(pieces[free], minlength=count + 1)
    free &= (sizes >= NOOK_CELLS).take(pieces)
    heaps, _ = ndimage.label(passable & ~free, EIGHT_WAYS)
    members: dict[int, list[Neutral]] = {}
    for neutral in blockers:
        if label := int(heaps[neutral.box.cells(WALK_PX)].max(initial=0)):
            members.setdefault(label, []).append(neutral)
    barriers = []
    for label, neutrals in members.items():
        cells = _window_holding(heaps, label, Box.around(neutral.box for neutral in neutrals))
        mask = heaps[cells] == label
        rim = grow(mask)
        if not passable[cells][rim].all() or rim[[0, -1]].any() or rim[:, [0, -1]].any():
            sides, _ = ndimage.label(free[cells])
            if len(set(sides[rim].tolist()) & _lead_somewhere(sides)) >= 2:
                barriers.append(Barrier(tuple(neutrals), cells, mask))
    return tuple(barriers)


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


def _lead_somewhere(sides: Ints) -> set[int]:
    """The labels that run on beyond the window, or are roomy within it."""
    at_edge = np.concatenate([sides[0], sides[-1], sides[:, 0], sides[:, -1]])
    roomy = np.flatnonzero(np.bincount(sides.ravel()) >= NOOK_CELLS)
    return (set(at_edge.tolist()) | set(roomy.tolist())) - {0}


def grow(mask: Mask) -> Mask:
    """The mask and the cells that share an edge with it."""
    grown = mask.copy()
    grown[1:] |= mask[:-1]
    grown[:-1] |= mask[1:]
    grown[:, 1:] |= mask[:, :-1]
    grown[:, :-1] |= mask[:, 1:]
    return grown
