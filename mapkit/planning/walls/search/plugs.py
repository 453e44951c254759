"""The pixels at which units must stand to close a gap, chosen so that each may be furthest off its mark."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mapkit.game import Box, Pixel, Unit
from mapkit.ground import Ground, Ints, Mask
from mapkit.planning.walls.search.chains import Step
from mapkit.planning.walls.search.contacts import Contacts

# More room than this is of no use to a unit that is told to hold its position.
MOST_SLACK_PX = 8


class Plugs(NamedTuple):
    """Each of `units` still seals against its neighbours when it is `slack_px` off in x and y."""

    units: tuple[Unit, ...]
    slack_px: int


def place_plugs(contacts: Contacts, chain: Sequence[Step], ground: Ground) -> Plugs | None:
    """Plugs for every gap in `chain`, or None if they cannot stand there. `ground` has the buildings."""
    plugs = Plugs((), MOST_SLACK_PX)
    for one, other in pairwise(chain):
        if other.link.plugs:
            row = next(filter(None, _rows(contacts, one, other, ground.adding(plugs.units))), None)
            if row is None:
                return None
            plugs = Plugs(plugs.units + row.units, min(plugs.slack_px, row.slack_px))
    return plugs


def _rows(contacts: Contacts, one: Step, other: Step, ground: Ground) -> Iterator[Plugs | None]:
    # Buildings have the lower numbers. Starting from one helps, since its side of each ray is known.
    first, last = sorted((one.node, other.node))
    for window in _windows(contacts, one, other):
        space = ground.free_space(contacts.plug, window)
        standing, window = space.free[space.row_by_y][:, space.column_by_x], space.window
        origin = Box(*contacts.grown[first].tolist()).center if first < contacts.placements else window.center
        ends = _depths(contacts, last, window, origin)
        for parity, start in _depths(contacts, first, window, origin).items():
            wanted = 0 if last < contacts.placements else parity ^ one.parity ^ other.parity
            if wanted in ends:
                yield _row(contacts, window, standing, (start, ends[wanted]), other.link.plugs)


def _windows(contacts: Contacts, one: Step, other: Step) -> Iterator[Box]:
    """Where the plugs' centres may be."""
    across, down = contacts.reach(other.link.plugs)
    boxes = [Box(*contacts.grown[s.node].tolist()) for s in (one, other) if s.node < contacts.placements]
    if boxes:
        yield boxes[0].grown(across, down).clipped(boxes[-1].grown(across, down))
        return
    shore = contacts.where_groups_meet(one.node, other.node, one.parity ^ other.parity, other.link)
    seen: list[Box] = []
    for px in shore:
        if len(seen) < 3 and not any(window.grown(-across // 2, -down // 2).contains(px) for window in seen):
            seen.append(Box.at(px).grown(across + 16, down + 16))
            yield seen[-1]


def _depths(contacts: Contacts, node: int, window: Box, origin: Pixel) -> dict[int, Ints]:
    """For a plug at each pixel of `window`: 0 if it leaves a gap to the node, else 1 more than its slack.

    A group can be met on either side of a ray, so there is an array for each parity from `origin`.
    """
    own = contacts.unit.centers_hitting(contacts.plug.box_at(Pixel(0, 0))).grown(1)
    y, x = np.ogrid[window.top : window.bottom + 1, window.left : window.right + 1]
    reach = (x + own.left, y + own.top, x + own.right, y + own.bottom)
    if node >= contacts.placements:
        sides = contacts.groups.sides_touched(node - contacts.placements, reach, origin)
        return {parity: _depth(mask) for parity, mask in sides.items() if mask.any()}
    left, top, right, bottom = contacts.grown[node].tolist()
    across, down = (
        np.minimum(reach[2] - left, right - reach[0]),
        np.minimum(reach[3] - top, bottom - reach[1]),
    )
    return {0: np.minimum((across + 1).clip(0, 99).astype(np.int8), (down + 1).clip(0, 99).astype(np.int8))}


def _depth(mask: Mask) -> Ints:
    """How far each pixel lies inside `mask`, which is taken to go on beyond the array."""
    depth = mask.astype(np.int8)
    for _ in range(MOST_SLACK_PX):
        mask = _shrunk(_shrunk(mask).T).T
        depth += mask
    return depth


def _shrunk(mask: Mask) -> Mask:
    inner = mask.copy(order="K")
    inner[1:] &= mask[:-1]
    inner[:-1] &= mask[1:]
    return inner


def _row(
    contacts: Contacts, window: Box, standing: Mask, ends: tuple[Ints, Ints], number: int
) -> Plugs | None:
    """`number` plugs that seal against each other and both `ends`, with the most slack that they can have."""
    across, down = contacts.reach(number - 1)
    near_start, near_end = (_bounds(standing & (end > 0)) for end in ends)
    if near_start is None or near_end is None:
        return None
    crop = (
        near_start.grown(across, down)
        .clipped(near_end.grown(across, down))
        .clipped(Box(0, 0, standing.shape[1] - 1, standing.shape[0] - 1))
    )
    cells = crop.cells(1)
    start, end = (depth[cells] * standing[cells] for depth in ends)
    best, low, high = None, 0, MOST_SLACK_PX
    if number == 1:
        low = high = max(min(int(np.minimum(start, end).max(initial=0)) - 1, high), 0)
    while low <= high:
        slack = (low + high + 1) // 2
        if row := _row_with_slack(contacts, standing[cells], (start > slack, end > slack), number, slack):
            best, low = (row, slack), slack + 1
        else:
            high = slack - 1
    if best is None:
        return None
    spots = (Pixel(window.left + crop.left + x, window.top + crop.top + y) for x, y in best[0])
    return Plugs(tuple(Unit(contacts.plug, px) for px in spots), best[1])


def _row_with_slack(
    contacts: Contacts, standing: Mask, ends: tuple[Mask, Mask], number: int, slack: int
) -> list[tuple[int, int]] | None:
    plug, (reach_x, reach_y) = contacts.plug, (reach - slack for reach in contacts.reach(1))
    spots = [ends[1]]
    for _ in range(number - 1):
        near = ndimage.maximum_filter(spots[0], size=(2 * reach_y + 1, 2 * reach_x + 1), mode="constant")
        spots.insert(0, standing & near)
    allowed, (y, x) = ends[0], np.ogrid[: standing.shape[0], : standing.shape[1]]
    row: list[tuple[int, int]] = []
    for choices in spots:
        for earlier_x, earlier_y in row:
            allowed = allowed & ((abs(x - earlier_x) >= plug.width) | (abs(y - earlier_y) >= plug.height))
        if (middle := _middle(choices & allowed)) is None:
            return None
        row.append(middle)
        allowed = (abs(x - middle[0]) <= reach_x) & (abs(y - middle[1]) <= reach_y)
    return row


def _bounds(mask: Mask) -> Box | None:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]), int(rows[-1])) if len(rows) else None


def _middle(mask: Mask) -> tuple[int, int] | None:
    """The pixel of `mask` that is nearest to its middle."""
    y, x = np.nonzero(mask)
    if not len(x):
        return None
    nearest = np.argmin((x - x.mean()) ** 2 + (y - y.mean()) ** 2)
    return int(x[nearest]), int(y[nearest])
