"""The walk cells that areas are made of, and the neutrals that close passages across them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mapkit.analysis.areas.label_runs import LabelRuns
from mapkit.game import WALK_PX, Box, Neutral
from mapkit.ground import EIGHT_WAYS, Ground, Mask, all_in_window, grow, label_components

# A rock, tree or pond does not shape an area, because armies walk round it. Up to this many cells it is
# ignored, unless it is as long as a fence or a ridge, which does steer an army however thin it is.
DOODAD_CELLS, DOODAD_SPAN_CELLS = 300, 32
# Every mineral line along a cliff shuts in a little ground. A pocket under this size is not somewhere to go,
# so the line does not count as blocking a passage.
POCKET_CELLS = 400
_BARRIER_MARGIN_CELLS = 26
# Some mineral lines cross a passage but leave a gap for small units. Up to this width, the gap is the choke.
MINERAL_GAP_CELLS = 5


@dataclass(frozen=True, eq=False)
class Barrier:
    """Neutrals that stand right across a passage. `mask` marks their cells within the window `cells`."""

    neutrals: tuple[Neutral, ...]
    cells: tuple[slice, slice]
    mask: Mask


@dataclass(frozen=True, eq=False)
class AreaMask:
    """Three grids of walk cells, each derived from the one before.

    `passable` is the terrain that is wide enough for a zergling. `smooth` also counts doodads as ground.
    `open` leaves out neutral buildings and units, and the barriers; other mineral lines stay in, as part of a
    base.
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
    open_cells = smooth.copy()
    if structures := narrowing + [neutral for neutral in blockers if not neutral.type.is_resource]:
        open_cells = _fill_doodads(_free_of(passable, structures))
    for barrier in barriers:
        _carve(open_cells, passable, barrier)
    return AreaMask(passable, smooth, open_cells, barriers)


def _free_of(passable: Mask, neutrals: list[Neutral]) -> Mask:
    free = passable.copy()
    for box in {neutral.box for neutral in neutrals}:
        free[box.cells(WALK_PX)] = False
    return _wide_enough(free)


def _wide_enough(walkable: Mask) -> Mask:
    """The cells that a zergling can cover: those within some free 16 px square.

    Where two such squares overlap only diagonally it cannot move between them, so those cells are left out.
    """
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
    obstacles, (rows, columns) = LabelRuns(label_components(~passable, diagonals=True)[0]), passable.shape
    left, top, right, bottom = obstacles.bounds()
    inland = (left > 0) & (top > 0) & (right < columns - 1) & (bottom < rows - 1)
    compact = np.maximum(right - left, bottom - top) < DOODAD_SPAN_CELLS
    doodads: Mask = obstacles.painted(inland & compact & (obstacles.sizes <= DOODAD_CELLS))
    return passable | doodads


def _carve(open_cells: Mask, passable: Mask, barrier: Barrier) -> None:
    """Remove a barrier from `open_cells`, along with the doodads that help it to close the passage."""
    solid = barrier.mask | ~passable[barrier.cells]
    open_cells[barrier.cells] &= ~ndimage.binary_propagation(
        barrier.mask, EIGHT_WAYS, solid & open_cells[barrier.cells]
    )
    open_cells[barrier.cells] &= ~barrier.mask


def _find_barriers(passable: Mask, blockers: list[Neutral]) -> tuple[tuple[Barrier, ...], list[Neutral]]:
    """The groups of touching neutrals that close a passage, and the minerals that nearly close one."""
    if not blockers:
        return (), []
    components = LabelRuns(label_components(_free_of(passable, blockers))[0])
    roomy = components.sizes >= POCKET_CELLS
    roomy[0] = False
    free = components.painted(roomy)
    grouped = passable & ~free
    # Whole boxes, so that a neutral which a cliff divides still belongs to one group.
    for box in {neutral.box for neutral in blockers}:
        grouped[box.cells(WALK_PX)] = True
    groups = label_components(grouped, diagonals=True)[0]
    extents = ndimage.find_objects(groups)
    members: dict[int, list[Neutral]] = {}
    for neutral in blockers:
        label = groups[neutral.px.y // WALK_PX, neutral.px.x // WALK_PX]
        members.setdefault(int(label), []).append(neutral)
    barriers: list[Barrier] = []
    narrowing: list[Neutral] = []
    bounds = Box(0, 0, passable.shape[1] * WALK_PX - 1, passable.shape[0] * WALK_PX - 1)
    for label, neutrals in members.items():
        reach = Box.around(neutral.box for neutral in neutrals).grown((MINERAL_GAP_CELLS + 1) * WALK_PX)
        if reach.clipped(bounds) == reach and passable[reach.cells(WALK_PX)].all():
            continue
        # A group's pockets may reach well beyond its neutrals.
        rows, columns = (
            slice(max(axis.start - _BARRIER_MARGIN_CELLS, 0), axis.stop + _BARRIER_MARGIN_CELLS)
            for axis in extents[label - 1]
        )
        cells = rows, columns
        mask = (groups[cells] == label) & passable[cells]
        rim = grow(grow(mask))
        touches_terrain = not passable[cells][rim].all() or _at_edge(rim).any()
        if touches_terrain and _separates(free[cells], mask, edge_counts=True):
            barriers.append(Barrier(tuple(neutrals), cells, mask))
        elif any(neutral.type.is_mineral for neutral in neutrals):
            widened = ndimage.maximum_filter(mask, 2 * MINERAL_GAP_CELLS + 1, mode="constant")
            narrowing += neutrals if _separates(free[cells] & ~widened, widened, edge_counts=False) else []
    return tuple(barriers), narrowing


def _separates(free: Mask, group: Mask, *, edge_counts: bool) -> bool:
    """Whether `group` touches two parts of `free` that are both larger than a pocket.

    With `edge_counts`, a part that reaches the window's edge is taken to be large.
    """
    sides, count = label_components(free)
    if count < 2:
        return False
    touched = set(sides[grow(group) & free].tolist())
    at_edge = set(_at_edge(sides).tolist()) if edge_counts else set()
    large = [side for side in touched if side in at_edge or np.count_nonzero(sides == side) >= POCKET_CELLS]
    return len(large) >= 2


def _at_edge(grid: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
