"""The chokes where neutrals stand across a passage."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mapkit.analysis.areas.mask import Barrier
from mapkit.game import TILE_PX, WALK_PX, ZERGLING, Box, Neutral, Pixel
from mapkit.ground import Ground, Ints, grow


class ChokeLine(NamedTuple):
    """A choke before it is numbered. `sides` are area ids."""

    ends: tuple[Pixel, Pixel]
    sides: tuple[int, int]
    blocked_by: tuple[Neutral, ...] = ()


def chokes_across(
    ground: Ground, barrier: Barrier, area_by_cell: Ints, known: list[ChokeLine]
) -> list[ChokeLine]:
    """The chokes that a barrier adds to those `known`. Writes its cells into `area_by_cell`."""
    return _real_seams(list(_cross_barrier(ground, barrier, area_by_cell)), known)


def _cross_barrier(ground: Ground, barrier: Barrier, area_by_cell: Ints) -> Iterator[ChokeLine]:
    """Give each of a barrier's cells to the nearest area, and yield the seams where two areas then meet."""
    window = area_by_cell[barrier.cells]
    shore = grow(barrier.mask) & ~barrier.mask & (window >= 0)
    if not shore.any():
        return
    y, x = ndimage.distance_transform_edt(~shore, return_distances=False, return_indices=True)
    shares = np.where(barrier.mask | shore, window[y, x], -1)
    window[barrier.mask] = shares[barrier.mask]
    origin = np.array([barrier.cells[1].start, barrier.cells[0].start])
    seams: dict[tuple[int, int], list[Ints]] = {}
    for one, other in ((shares[:, :-1], shares[:, 1:]), (shares[:-1], shares[1:])):
        for row, column in np.argwhere((one != other) & (one >= 0) & (other >= 0)).tolist():
            low, high = sorted((int(one[row, column]), int(other[row, column])))
            seams.setdefault((low, high), []).append(
                (origin + np.array([column, row])) * WALK_PX + WALK_PX // 2
            )
    for sides, cells in seams.items():
        seam = np.array(cells)
        start = seam[((seam - seam.mean(axis=0)) ** 2).sum(axis=1).argmax()]
        end = seam[((seam - start) ** 2).sum(axis=1).argmax()]
        if len(seam) >= 2:
            # The seam runs between cell centres. The passage reaches half a cell further at either end.
            onwards = (end - start) / max(np.abs(end - start).max(), 1) * (WALK_PX + 1) / 2
            ends = np.floor([start - onwards, end + onwards]).astype(int)
            first, last = sorted(Pixel(*point) for point in ends.tolist())
            leaks = _zergling_gets_through(ground, barrier, np.where(shore, window, -1), sides)
            yield ChokeLine((first, last), sides, () if leaks else barrier.neutrals)


def _real_seams(seams: list[ChokeLine], known: list[ChokeLine]) -> list[ChokeLine]:
    """Where a barrier meets three areas, drop the very short seams and those that extend an open choke."""
    longest = max((math.dist(*seam.ends) for seam in seams), default=0)
    already_joined = {frozenset(border.sides) for border in known if not border.blocked_by}
    return [
        seam
        for seam in seams
        if math.dist(*seam.ends) >= min(longest, TILE_PX + WALK_PX)
        and (seam.blocked_by or frozenset(seam.sides) not in already_joined)
    ]


def _zergling_gets_through(ground: Ground, barrier: Barrier, shores: Ints, sides: tuple[int, int]) -> bool:
    """Ask the exact free space, since a neutral off the grid only partly covers its outer walk cells."""
    space = ground.free_space(ZERGLING, Box.around(n.box for n in barrier.neutrals).grown(2 * TILE_PX))
    regions = []
    for side in sides:
        row, column = np.nonzero(shores == side)
        x = (column + barrier.cells[1].start) * WALK_PX
        y = (row + barrier.cells[0].start) * WALK_PX
        # The four places where a zergling's box holds the whole cell.
        x = np.concatenate([x, x, x + WALK_PX, x + WALK_PX]) + ZERGLING.left - WALK_PX
        y = np.concatenate([y, y + WALK_PX, y, y + WALK_PX]) + ZERGLING.up - WALK_PX
        regions.append(set(space.regions_at(x, y).tolist()) - {-1})
    return not regions[0].isdisjoint(regions[1])
