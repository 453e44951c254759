"""The pixels at which units must stand to close the gaps in a chain."""

from collections.abc import Iterator
from itertools import pairwise

from mapkit.game import Box, Pixel, Unit
from mapkit.ground import Ground, Ints
from mapkit.planning.rows import Row, find_row
from mapkit.planning.walls.search.chains import Step
from mapkit.planning.walls.search.contacts import Contacts
from mapkit.planning.walls.search.finder import Chain


def place_plugs(chain: Chain, ground: Ground, slack_px: int) -> tuple[Unit, ...] | None:
    """Plugs for every gap in `chain`, or None if they cannot stand there. `ground` has the buildings."""
    plugs: tuple[Unit, ...] = ()
    for one, other in pairwise(chain.steps):
        if other.link.plugs:
            assert chain.contacts is not None
            rows = _rows(chain.contacts, one, other, ground.adding(plugs), slack_px)
            if (row := next(filter(None, rows), None)) is None:
                return None
            plugs += row.units
    return plugs


def _rows(contacts: Contacts, one: Step, other: Step, ground: Ground, slack_px: int) -> Iterator[Row | None]:
    """A try for each place where the two nodes meet, and for each side of the rays that the row may be on."""
    # Buildings have the lower numbers. Starting from one helps, since its side of each ray is known.
    first, last = sorted((one.node, other.node))
    has_building = first < contacts.placements
    for window in _windows(contacts, one, other):
        room = ground.free_space(contacts.plug, window)
        origin = Pixel(window.center.x, contacts.grown.item(first, 1)) if has_building else window.center
        for parity in range(1 if has_building else contacts.groups.parities):
            ends = [
                _end(contacts, node, origin, side)
                for node, side in ((first, parity), (last, parity ^ one.parity ^ other.parity))
            ]
            yield find_row(room, ends, contacts.unit, other.link.plugs, slack_px)


def _windows(contacts: Contacts, one: Step, other: Step) -> Iterator[Box]:
    """Where the plugs' centres may be."""
    across, down = contacts.reach(other.link.plugs)
    boxes = [Box(*contacts.grown[s.node].tolist()) for s in (one, other) if s.node < contacts.placements]
    if boxes:
        yield boxes[0].grown(across, down).clipped(boxes[-1].grown(across, down))
        return
    first, last = sorted(step.node - contacts.placements for step in (one, other))
    gaps = contacts.groups.meeting(first, last, one.parity ^ other.parity, (across, down))
    seen: list[Box] = []
    for px in gaps:
        if len(seen) < 3 and not any(window.grown(-across // 2, -down // 2).contains(px) for window in seen):
            seen.append(Box.at(px).grown(across + 16, down + 16))
            yield seen[-1]


def _end(contacts: Contacts, node: int, origin: Pixel, parity: int) -> Ints:
    """The centres ruled out by a building, or by the part of a group that has this parity from `origin`."""
    if node < contacts.placements:
        return contacts.grown[node : node + 1]
    return contacts.groups.boxes_seen_from(origin, node - contacts.placements, parity)
