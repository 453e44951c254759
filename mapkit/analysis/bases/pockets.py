"""The two sides of a mineral line, and whether one of them is a pocket that workers can hardly use."""

import numpy as np

from mapkit.game import TILE_PX, WALK_PX, Box, Pixel
from mapkit.ground import Floats, Ints, Mask, label_components

# Ground that goes on for this far from the middle of the line leads somewhere.
POCKET_REACH_PX = 14 * TILE_PX


def is_across(depots: Ints, depot: Ints, patches: Ints | Floats) -> Mask:
    """Whether each of `depots` has most patches between itself and `depot`. All are centres, as x, y."""
    facing = ((depots[:, None] - patches) * (depot - patches)).sum(axis=2)
    return np.asarray((facing < 0).mean(axis=1) > 0.5)


def is_in_pocket(ground: Mask, depot: Ints, patches: Ints) -> bool:
    """Whether the only way from a depot to the rest of the map leads past its mineral line."""
    middle = patches.mean(axis=0).astype(int)
    rows, columns = Box.at(Pixel(*middle.tolist())).grown(POCKET_REACH_PX).cells(WALK_PX)
    window = ground[rows, columns]
    y, x = np.indices(window.shape)
    x, y = (x + columns.start) * WALK_PX - middle[0], (y + rows.start) * WALK_PX - middle[1]
    towards = depot - middle
    parts = label_components(window & (x * towards[0] + y * towards[1] > 0))[0]
    here = parts.flat[np.hypot(x - towards[0], y - towards[1]).argmin()]
    return not ((parts == here) & (np.hypot(x, y) >= POCKET_REACH_PX)).any()
