"""The pixels at which units must stand to close a gap."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import ndimage

from mapkit.game import Box, Pixel, Unit
from mapkit.ground import FreeSpace, Ground, Mask
from mapkit.planning.walls.search.chains import Step
from mapkit.planning.walls.search.contacts import Contacts


def place_plugs(contacts: Contacts, chain: Sequence[Step], ground: Ground) -> list[Unit] | None:
    """Plugs for every gap in `chain`, or None if they cannot stand there. `ground` has the buildings."""
    plugs: list[Unit] = []
    for one, other in pairwise(chain):
        if other.link.plugs:
            row = next(filter(None, _rows(contacts, one, other, ground.adding(plugs))), None)
            if row is None:
                return None
            plugs += row
    return plugs


def _rows(contacts: Contacts, one: Step, other: Step, ground: Ground) -> Iterator[list[Unit] | None]:
    # Starting from a building, whose side of the rays is known.
    first, last = sorted((one.node, other.node))
    for window in _windows(contacts, one, other):
        space = ground.free_space(contacts.plug, window)
        origin = Box(*contacts.grown[first].tolist()).center if first < contacts.placements else window.center
        ends = _touching(contacts, last, space.window, origin)
        for parity, start in _touching(contacts, first, space.window, origin).items():
            wanted = 0 if last < contacts.placements else parity ^ one.parity ^ other.parity
            if wanted in ends:
                yield _row(contacts, space, start, ends[wanted], other.link.plugs)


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


def _row(contacts: Contacts, space: FreeSpace, start: Mask, end: Mask, number: int) -> list[Unit] | None:
    """`number` plugs that seal against each other, the first within `start` and the last within `end`."""
    plug, window = contacts.plug, space.window
    standing = space.free[space.row_by_y][:, space.column_by_x]
    reach_x, reach_y = contacts.reach(1)
    spots = [standing & end]
    for _ in range(number - 1):
        near = ndimage.maximum_filter(spots[0], size=(2 * reach_y + 1, 2 * reach_x + 1), mode="constant")
        spots.insert(0, standing & near)
    allowed = start.copy()
    row: list[Unit] = []
    y, x = np.ogrid[window.top : window.bottom + 1, window.left : window.right + 1]
    for choices in spots:
        for earlier in row:
            allowed &= (abs(x - earlier.px.x) >= plug.width) | (abs(y - earlier.px.y) >= plug.height)
        if (middle := _middle(choices & allowed)) is None:
            return None
        row.append(Unit(plug, Pixel(window.left + middle[0], window.top + middle[1])))
        allowed = (abs(x - row[-1].px.x) <= reach_x) & (abs(y - row[-1].px.y) <= reach_y)
    return row


def _middle(mask: Mask) -> tuple[int, int] | None:
    """The pixel deepest inside `mask`, so that a unit a little off its mark still seals."""
    found = ndimage.find_objects(mask.view(np.uint8))
    if not found or found[0] is None:
        return None
    rows, columns = found[0]
    depth = ndimage.distance_transform_cdt(np.pad(mask[rows, columns], 1))[1:-1, 1:-1]
    deepest = np.argwhere(depth == depth.max())
    row, column = deepest[len(deepest) // 2].tolist()
    return columns.start + column, rows.start + row


def _touching(contacts: Contacts, node: int, window: Box, origin: Pixel) -> dict[int, Mask]:
    """The centres in `window` at which a plug seals against a node, by that side's parity from `origin`."""
    own = contacts.unit.centers_hitting(contacts.plug.box_at(Pixel(0, 0))).grown(1)
    y, x = np.ogrid[window.top : window.bottom + 1, window.left : window.right + 1]
    reach = (x + own.left, y + own.top, x + own.right, y + own.bottom)
    if node >= contacts.placements:
        return contacts.groups.sides_touched(node - contacts.placements, reach, origin)
    left, top, right, bottom = contacts.grown[node].tolist()
    return {0: ((reach[2] >= left) & (reach[0] <= right)) & ((reach[3] >= top) & (reach[1] <= bottom))}
