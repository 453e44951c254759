"""Array types, and the sliding-window and range operations that several algorithms share."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mapkit.game import Box, Pixel

Mask = NDArray[np.bool_]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]

#: Boxes are rows of left, top, right, bottom.
NO_BOXES: Ints = np.zeros((0, 4), dtype=np.int64)
#: A cell and all that touch it, at an edge or at a corner.
EIGHT_WAYS = np.ones((3, 3), dtype=bool)
_FOUR_WAYS = ndimage.generate_binary_structure(2, 1)


def all_in_window(mask: Mask, width: int, height: int) -> Mask:
    """Whether the window whose top-left cell is each cell lies inside the grid and is all true.

    >>> all_in_window(np.array([[1, 1, 1, 0]], dtype=bool), 2, 1).astype(int).tolist()
    [[1, 1, 0, 0]]
    """
    # Shifting the flattened grid is quicker. Windows that wrap round into the next row are cleared
    # afterwards.
    across = mask.copy()
    flat, flat_across = mask.ravel(), across.ravel()
    for shift in range(1, width):
        flat_across[:-shift] &= flat[shift:]
    across[:, max(mask.shape[1] - width + 1, 0) :] = False
    result = across.copy()
    for shift in range(1, height):
        result[:-shift] &= across[shift:]
    result[max(mask.shape[0] - height + 1, 0) :] = False
    return result


def any_within(mask: Mask, *offsets: Box) -> Mask:
    """Whether `mask` is true anywhere in one of the boxes of `offsets` round each pixel.

    scipy's `maximum_filter` would add 13% to `mapkit spots`.

    >>> any_within(np.array([[0, 0, 0, 1, 0, 0]], dtype=bool), Box(-1, 0, 2, 0)).astype(int).tolist()
    [[0, 1, 1, 1, 1, 0]]
    """
    (rows, columns), (left, top, right, bottom) = mask.shape, Box.around([Box(0, 0, 0, 0), *offsets])
    stride = columns + right - left
    padded = np.zeros((rows + bottom - top + 1, stride), dtype=bool)
    padded[-top : rows - top, -left : columns - left] = mask
    found = np.zeros(rows * stride, dtype=bool)
    spreads: dict[tuple[int, int], Mask] = {}
    for box in offsets:
        width, height = size = box.right - box.left + 1, box.bottom - box.top + 1
        if size not in spreads:
            spreads[size] = _spread(_spread(padded.ravel(), width, 1), height, stride)
        found |= spreads[size][(box.top - top) * stride + box.left - left :][: len(found)]
    return found.reshape(rows, stride)[:, :columns]


def _spread(flat: Mask, count: int, stride: int) -> Mask:
    """Whether any of `count` cells from each on, `stride` apart, is true. Each pass doubles their number."""
    done = 1
    while step := min(done, count - done):
        flat, done = flat[: -step * stride] | flat[step * stride :], done + step
    return flat


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every member of every range, as the range's index and the member.

    >>> [part.tolist() for part in expand_ranges(np.array([5, 0]), np.array([7, 1]))]
    [[0, 0, 1], [5, 6, 0]]
    """
    counts = np.maximum(stops - starts, 0)
    owners = np.arange(len(starts)).repeat(counts)
    members = (stops - counts.cumsum()).take(owners)
    members += np.arange(len(owners))
    return owners, members


def connected(count: int, one: Ints, other: Ints) -> Ints:
    """For each of `count` nodes, the lowest node that the links between `one` and `other` join it to.

    scipy's `connected_components` is slow to start on so many small graphs, and adds 12% to `mapkit spots`.

    >>> connected(5, np.array([4, 2]), np.array([2, 1])).tolist()
    [0, 1, 1, 3, 1]
    """
    lowest = np.arange(count)
    while len(one):
        lowest[np.maximum(one, other)] = np.minimum(one, other)
        # Each pass quarters the number of steps from any node to the lowest that is known for it.
        while (lower := lowest.take(lowest)).tobytes() != lowest.tobytes():
            lowest = lower.take(lower)
        one, other = lowest.take(one), lowest.take(other)
        apart = (one != other).nonzero()[0]
        one, other = one.take(apart), other.take(apart)
    return lowest


def as_rows(boxes: Iterable[Box]) -> Ints:
    return np.array([side for box in boxes for side in box], dtype=np.int64).reshape(-1, 4)


def upscale(grid: NDArray[Any], factor: int) -> NDArray[Any]:
    return grid.repeat(factor, axis=1).repeat(factor, axis=0)


def line_cells(start: tuple[int, int], end: tuple[int, int]) -> tuple[Ints, Ints]:
    """The `[y, x]` indices of the cells on a line between two `(x, y)` cells, both included.

    >>> [part.tolist() for part in line_cells((0, 0), (3, 1))]
    [[0, 0, 1, 1], [0, 1, 2, 3]]
    """
    (x0, y0), (x1, y1) = start, end
    steps = max(abs(x1 - x0), abs(y1 - y0))
    along, span = np.arange(steps + 1), max(2 * steps, 1)
    down, across = ((2 * along * abs(d) + steps) // span * (1 if d > 0 else -1) for d in (y1 - y0, x1 - x0))
    return y0 + down, x0 + across


def pairs_within(points: Ints, distance: float) -> tuple[Ints, Ints]:
    """The indices of every two rows of x, y that are at most `distance` apart, each pair once.

    scipy's `KDTree` would add 35 ms to `mapkit bases`, and 50 ms more for its import.

    >>> [part.tolist() for part in pairs_within(np.array([[0, 0], [9, 0], [3, 4]]), 5)]
    [[0], [2]]
    """
    reach = int(distance)
    # Sort the points by horizontal band, each as tall as the distance, and then by x. A point's neighbours
    # are then in two ranges of that order: one in its own band and one in the band below.
    band = int(points[:, 0].max(initial=0)) + reach + 1
    keys = points[:, 1].astype(np.int64) // (reach + 1) * band + points[:, 0]
    order = np.argsort(keys, kind="stable")
    keys, (x, y) = keys[order], points[order].T.astype(np.int32, order="C")
    ones, others = [], []
    for first, offset in ((np.arange(1, len(keys) + 1), 0), (keys.searchsorted(keys + band - reach), band)):
        one, other = expand_ranges(first, keys.searchsorted(keys + offset + reach, "right"))
        near = np.flatnonzero(
            (x.take(one) - x.take(other)) ** 2 + (y.take(one) - y.take(other)) ** 2 <= int(distance**2)
        )
        ones.append(order.take(one.take(near)))
        others.append(order.take(other.take(near)))
    return np.concatenate(ones), np.concatenate(others)


def grow(mask: Mask) -> Mask:
    """The mask and the cells that share an edge with it."""
    return any_within(mask, Box(-1, 0, 1, 0), Box(0, -1, 0, 1))


def overlapping(boxes: Ints, window: Box) -> Mask:
    """Which of `boxes` share a pixel with `window`."""
    (x0, y0, x1, y1), (left, top, right, bottom) = boxes.T, window
    return np.asarray((x0 <= right) & (y0 <= bottom) & (x1 >= left) & (y1 >= top))


def clipped(boxes: Ints, window: Box) -> Ints:
    """`Box.clipped` for boxes that overlap `window`."""
    return np.minimum(np.maximum(boxes, window[:2] * 2), window[2:] * 2)


def spans(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """`Box.gap` for arrays of boxes."""
    return (
        np.maximum(other[..., 0] - one[..., 2], one[..., 0] - other[..., 2]) - 1,
        np.maximum(other[..., 1] - one[..., 3], one[..., 1] - other[..., 3]) - 1,
    )


def facing(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """The nearest pixels of each two boxes, in the middle of the stretch along which they face each other."""
    middle = (np.maximum(one[..., :2], other[..., :2]) + np.minimum(one[..., 2:], other[..., 2:])) // 2
    start, end = (np.minimum(np.maximum(middle, box[..., :2]), box[..., 2:]) for box in (one, other))
    return start, end


def from_lines(lines: Sequence[tuple[Pixel, Pixel]], x: Ints, y: Ints) -> Floats:
    """The distance from each line between two pixels (rows) to each point (columns).

    >>> from_lines([(Pixel(0, 0), Pixel(10, 0))], np.array([5, 13]), np.array([2, 4])).tolist()
    [[2.0, 5.0]]
    """
    (x0, y0), (x1, y1) = np.array(lines).transpose(1, 2, 0)[..., None]
    across, down = x1 - x0, y1 - y0
    along = (((x - x0) * across + (y - y0) * down) / np.maximum(across**2 + down**2, 1)).clip(0, 1)
    return np.asarray(np.hypot(x - x0 - along * across, y - y0 - along * down))


def label_components(mask: Mask, *, diagonals: bool = False) -> tuple[Ints, int]:
    """Number the connected parts of `mask` from 1 in reading order, and count them. The rest is 0."""
    labels, count = ndimage.label(mask, EIGHT_WAYS if diagonals else _FOUR_WAYS)
    return labels, count
