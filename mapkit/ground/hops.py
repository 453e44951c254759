"""Corners that a gliding unit can jump although no continuous way leads past them.

Against buildings the game tests only where each frame's step ends; against terrain, the whole step. So two
free pixels are joined when they are within one step and the rectangle that they span is clear of terrain.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapkit.game import WALK_PX, Box, Pixel
from mapkit.ground.free_space import FreeSpace


class Hop(NamedTuple):
    regions: tuple[int, int]
    px: Pixel


def find_hops(space: FreeSpace) -> list[Hop]:
    """Every jump between two regions. A step is shorter than any box, so it can only cut a box's corner."""
    step = space.unit.hop_px
    if not step or not len(space.runs.left):
        return []
    corners = np.unique(space.ruled_out_by_boxes[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 2), axis=0)
    hops: dict[tuple[int, int], Hop] = {}
    for x, y in corners.tolist():
        near = space.runs_in(Box(x, y, x, y).grown(math.ceil(step) + 1))
        regions = space.regions[near].tolist()
        if len(set(regions)) < 2:
            continue
        boxes = [Box(*sides) for sides in zip(*(side[near].tolist() for side in space.runs), strict=True)]
        for here, one in zip(regions, boxes, strict=True):
            for there, other in zip(regions, boxes, strict=True):
                if here < there and (here, there) not in hops and _can_hop(space, one, other):
                    hops[here, there] = Hop((here, there), Pixel(x, y))
    return list(hops.values())


def _can_hop(space: FreeSpace, one: Box, other: Box) -> bool:
    gap_x, gap_y = one.gap(other)
    if math.hypot(max(gap_x + 1, 0), max(gap_y + 1, 0)) > space.unit.hop_px:
        return False
    xs = sorted((min(one.right, other.right), max(one.left, other.left)))
    ys = sorted((min(one.bottom, other.bottom), max(one.top, other.top)))
    swept = Box.around(space.unit.box_at(Pixel(x, y)) for x, y in zip(xs, ys, strict=True))
    return gap_x < 0 or gap_y < 0 or bool(space.terrain.walkable[swept.cells(WALK_PX)].all())


def linked(regions: set[int], links: Sequence[tuple[int, int]]) -> set[int]:
    """The regions given, and all that any number of links lead to."""
    reached = set(regions)
    while crossing := [link for link in links if (link[0] in reached) != (link[1] in reached)]:
        reached.update(*crossing)
    return reached


def with_hops(space: FreeSpace, regions: set[int]) -> set[int]:
    return linked(regions, [hop.regions for hop in find_hops(space)])
