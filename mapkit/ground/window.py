"""A window round a wall, and the stored floods of the map beyond it.

The walls tried at one location differ only inside the window. The rest of the map is therefore flooded once,
with the window's middle left out, and remembered as which stretches of the window's rim are joined to each
other and to the bases.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from mapkit.game import TILE_PX, ZERGLING, Box, Pixel, UnitType
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grids import Ints
from mapkit.ground.hops import find_hops
from mapkit.ground.reach import Goals, regions_at_goals
from mapkit.ground.terrain import Terrain

#: Two regions that are joined. Those in the window are numbered from 0 up, those beyond it from -1 down.
Link = tuple[int, int]

# The two floods overlap by more than the longest hop, so that every hop lies wholly within one of them.
_OVERLAP_PX = 16
#: How far two stand-in units, smaller and larger than any real one, reach from their centres. These sizes
#: give one row of free space per walk cell, half as many as most units need.
SMALLEST_PX, LARGEST_PX = 4, 20
# Floods of the whole map that are kept, about a megabyte each.
_FLOODS_KEPT = 12
_WIDENING_TILES = 4
_ORIGIN = Pixel(0, 0)
SMALLEST, LARGEST = Box.at(_ORIGIN).grown(SMALLEST_PX), Box.at(_ORIGIN).grown(LARGEST_PX)


class Beyond:
    """The whole map for a unit of one size, without the middle of a window."""

    def __init__(self, window: Window, shape: Box, hopper: UnitType | None, boxes: bytes) -> None:
        left, up, right, down = map(abs, shape)
        unit = replace(hopper or ZERGLING, left=left, up=up, right=right, down=down)
        obstacles = np.frombuffer(boxes, dtype=np.int64).reshape(-1, 4)
        self.space = FreeSpace(window.terrain, obstacles, unit, window.bounds, np.array([window.middle]))
        #: The free stretches of the window's outermost pixels, each with its region.
        self.rim = tuple(stretch for side in window.sides for stretch in self._stretches(side))
        self.hops = [(~hop.regions[0], ~hop.regions[1]) for hop in find_hops(self.space)] if hopper else []
        self._found: dict[tuple[Box, Goals], set[int]] = {}

    def _stretches(self, side: Box) -> Iterator[tuple[Box, int]]:
        y, x = np.broadcast_arrays(np.arange(side.top, side.bottom + 1), np.arange(side.left, side.right + 1))
        regions = self.space.regions_at(x, y)
        for first, stop in pairwise([0, *(np.flatnonzero(regions[1:] != regions[:-1]) + 1).tolist(), len(x)]):
            if (region := regions.item(first)) >= 0:
                yield Box(x.item(first), y.item(first), x.item(stop - 1), y.item(stop - 1)), ~region

    def regions_of(self, goals: Goals, unit: UnitType) -> set[int]:
        key = unit.box_at(_ORIGIN), goals
        if key not in self._found:
            self._found[key] = {~region for region in regions_at_goals(self.space, goals, unit)}
        return self._found[key]


_stored_beyond = lru_cache(_FLOODS_KEPT)(Beyond)


class Window:
    """A box of whole tiles on a map. Answers do not depend on where it lies; only their cost does.

    Nor do they depend on the `usual` obstacles, which are those that most questions have outside it.
    """

    def __init__(self, terrain: Terrain, box: Box, usual: Ints) -> None:
        self.terrain, self.bounds, self._usual = terrain, terrain.bounds, usual
        self.box = box = box.clipped(self.bounds)
        # Where the window meets the map's edge there is no rim, so the middle has no limit on that side.
        at_edge, outwards = np.array(box) == self.bounds, np.array([-1, -1, 1, 1])
        self._limits = Box(*(box + outwards * np.where(at_edge, 8 * TILE_PX, -_OVERLAP_PX)).tolist())
        self.middle = self._limits.clipped(self.bounds)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Window) and other.terrain is self.terrain and other.box == self.box

    def __hash__(self) -> int:
        return hash(self.box)

    @property
    def sides(self) -> list[Box]:
        """The window's outermost pixels."""
        box = self.box
        return [
            box._replace(right=box.left),
            box._replace(left=box.right),
            box._replace(bottom=box.top),
            box._replace(top=box.bottom),
        ]

    def beyond(self, shape: Box, boxes: Ints, hopper: UnitType | None = None) -> Beyond:
        return _stored_beyond(self, shape, hopper, boxes.tobytes())

    @cached_property
    def smallest_on_bare_terrain(self) -> Beyond:
        return self.beyond(SMALLEST, self._usual[:0])

    def at_least(self, outer: Ints) -> Ints:
        """Obstacles that cover `outer`: the usual ones if they do, since their floods are most shared."""
        usual = self._usual_outer
        if usual.tobytes().startswith(outer.tobytes()):
            return usual
        (x0, y0, x1, y1), (left, top, right, bottom) = outer.T[..., None], usual.T
        is_included = ((x0 >= left) & (y0 >= top) & (x1 <= right) & (y1 <= bottom)).any(axis=1).all()
        return usual if is_included else outer

    @cached_property
    def _usual_outer(self) -> Ints:
        return self.outer_boxes(self._usual, LARGEST_PX)

    def outer_boxes(self, boxes: Ints, reach_px: int) -> Ints:
        """Those of `boxes` that can be in the way of a unit whose centre is outside the window's middle."""
        (x0, y0, x1, y1), (left, top, right, bottom) = boxes.T, self._limits.grown(-reach_px)
        return boxes.compress((x0 < left) | (y0 < top) | (x1 > right) | (y1 > bottom), axis=0)


def widened(fixed: Box, boxes: Sequence[Box]) -> Box:
    """`fixed` in whole tiles, with room for `boxes`. It grows in large steps, for similar walls to share."""
    step = _WIDENING_TILES * TILE_PX
    rows, columns = fixed.cells(TILE_PX)
    left, top, right, bottom = (
        side * TILE_PX for side in (columns.start, rows.start, columns.stop, rows.stop)
    )
    needed = Box.around([fixed, *(box.grown(3 * TILE_PX) for box in boxes)])
    return Box(
        left + (needed.left - left) // step * step,
        top + (needed.top - top) // step * step,
        right - (right - needed.right - 1) // step * step - 1,
        bottom - (bottom - needed.bottom - 1) // step * step - 1,
    )
