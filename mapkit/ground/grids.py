"""Array types, and the sliding-window and range operations that several algorithms share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]


def all_in_window(mask: Mask, width: int, height: int) -> Mask:
    """Whether the window whose top-left cell is each cell lies inside the grid and is all true.

    >>> all_in_window(np.array([[1, 1, 1, 0]], dtype=bool), 2, 1).astype(int).tolist()
    [[1, 1, 0, 0]]
    """
    across = mask.copy()
    for shift in range(1, width):
        across[:, :-shift] &= mask[:, shift:]
    across[:, max(mask.shape[1] - width + 1, 0) :] = False
    result = across.copy()
    for shift in range(1, height):
        result[:-shift] &= across[shift:]
    result[max(mask.shape[0] - height + 1, 0) :] = False
    return result


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every member of every range, as the range's index and the member.

    >>> [part.tolist() for part in expand_ranges(np.array([5, 0]), np.array([7, 1]))]
    [[0, 0, 1], [5, 6, 0]]
    """
    counts = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(starts)), counts)
    return owners, np.arange(len(owners)) + np.repeat(starts - np.cumsum(counts) + counts, counts)


def upscale(grid: NDArray[Any], factor: int) -> NDArray[Any]:
    return grid.repeat(factor, axis=1).repeat(factor, axis=0)
