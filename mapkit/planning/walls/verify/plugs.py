"""Plugs: where a row of them closes an opening, and how far each may stray from its pixel."""

from collections.abc import Callable, Sequence

import numpy as np

from mapkit.game import WALK_PX, Box, Pixel, Unit, UnitType
from mapkit.ground import Flood, FreeSpace, Ground, Ints, Window, label_components, overlapping
from mapkit.planning.walls.verify.gaps import Slot
from mapkit.planning.walls.verify.reachability import Reachability

#: Slack beyond this is not measured: it is half a tile, and units stop far closer than that to their order.
MOST_SLACK_PX = 16
#: An opening that needs more than a control group of plugs is not counted.
MOST_IN_A_ROW = 12


def plug_row(ground: Ground, slot: Slot, plug: UnitType, against: UnitType) -> list[Unit] | None:
    """The shortest evenly spaced row that closes `slot`, or None if the plugs have no room."""
    across, down = slot.one.gap(slot.other)
    pitch = (plug.width + against.width - 1, plug.height + against.height - 1)
    fewest = max((across - against.width) // pitch[0], (down - against.height) // pitch[1], 0) + 1
    counts = range(fewest, min(fewest + 1, MOST_IN_A_ROW) + 1)
    return next(filter(None, (_row(ground, slot, plug, against, count) for count in counts)), None)


def _row(ground: Ground, slot: Slot, plug: UnitType, against: UnitType, count: int) -> list[Unit] | None:
    def sealing(box: Box, plugs_between: int) -> Box:
        """The centres at which a plug seals against `box`, with so many more plugs in between."""
        return plug.centers_hitting(box).grown(
            against.width + plugs_between * (plug.width + against.width - 1),
            against.height + plugs_between * (plug.height + against.height - 1),
        )

    row: list[Unit] = []
    for left_over in reversed(range(count)):
        previous = row[-1].box if row else slot.one
        allowed = sealing(previous, 0).clipped(sealing(slot.other, left_over)).clipped(ground.terrain.bounds)
        if allowed.left > allowed.right or allowed.top > allowed.bottom:
            return None
        start, end = Slot(previous, slot.other).ends
        x = _spaced(start.x, end.x, plug.left, plug.right, left_over + 1)
        y = _spaced(start.y, end.y, plug.up, plug.down, left_over + 1)
        px: Pixel | None = Pixel(x, y)
        taken = ground.adding(row)
        if not (allowed.contains(Pixel(x, y)) and is_clear(taken, plug.box_at(Pixel(x, y)))):
            px = taken.free_space(plug, allowed).nearest(Pixel(x, y))
        if px is None:
            return None
        row.append(Unit(plug, px))
    return row


def _spaced(start: int, end: int, before: int, after: int, count: int) -> int:
    """Along one axis, the centre of the first of `count` plugs that are spread evenly between two edges."""
    size, direction = before + after + 1, 1 if end >= start else -1
    spare = abs(end - start) - 1 - count * size
    if spare < 0:
        return start + (end - start) // (2 * count) + (before - after) // 2
    return start + direction * (1 + spare // (count + 1) + (before if direction > 0 else after))


def is_clear(ground: Ground, box: Box) -> bool:
    """Whether a unit with this box could stand there."""
    terrain = ground.terrain
    on_ground = box.clipped(terrain.bounds) == box and terrain.walkable[box.cells(WALK_PX)].all()
    return bool(on_ground and not overlapping(ground.obstacles, box).any())


def slack_px(
    reachability: Reachability, window: Window, ground: Ground, plug: Unit, against: UnitType
) -> int:
    """How far `plug` may be off in x and in y at once. `ground` has the rest of a wall that holds with it.

    Offsets at which the plug would overlap something are judged like the others, so the answer errs on the
    small side if at all.
    """
    obstacles, targets = reachability.obstacles(ground), reachability.targets(ground)

    def leaks(box: Box) -> bool:
        flood = Flood(window, np.concatenate([obstacles, [box]]), against, hopping=True)
        return flood.joins(targets, reachability.rivals)

    near = against.centers_hitting(plug.box).grown(MOST_SLACK_PX + 1)
    if against.hop_px or any(near.overlaps(against.centers_hitting(box).grown(1)) for box in targets):
        return _slack_by_shrinking(plug, leaks)
    space = FreeSpace(ground.terrain.walkable, obstacles, against, near)
    return _slack_by_contacts(space, plug, leaks)


def _slack_by_contacts(space: FreeSpace, plug: Unit, leaks: Callable[[Box], bool]) -> int:
    """Offsets at which the plug touches the same obstacles have one verdict, so they share a flood."""
    groups, count = label_components(~space.free, diagonals=True)
    offsets = np.arange(-MOST_SLACK_PX, MOST_SLACK_PX + 1)
    left, top, right, bottom = space.unit.centers_hitting(plug.box).grown(1)
    first_row, first_column = space.cells_of(left + offsets, top + offsets)
    last_row, last_column = space.cells_of(right + offsets, bottom + offsets)
    rows, columns = np.arange(groups.shape[0]), np.arange(groups.shape[1])
    in_rows = ((rows >= first_row[:, None]) & (rows <= last_row[:, None])).astype(np.float32)
    in_columns = ((columns >= first_column[:, None]) & (columns <= last_column[:, None])).astype(np.float32)
    # Indexed by group, offset in y and offset in x.
    touches = in_rows @ (groups == np.arange(1, count + 1)[:, None, None]) @ in_columns.T > 0
    distance: Ints = np.maximum(np.abs(offsets)[:, None], np.abs(offsets))
    proved = np.zeros(distance.shape, dtype=bool)
    y = x = MOST_SLACK_PX
    while True:
        proved |= touches[touches[:, y, x]].all(axis=0)
        if proved.all():
            return MOST_SLACK_PX
        y, x = divmod(int(np.where(proved, distance.size, distance).argmin()), len(offsets))
        if leaks(plug.type.box_at(Pixel(plug.px.x + x - MOST_SLACK_PX, plug.px.y + y - MOST_SLACK_PX))):
            return int(distance[y, x]) - 1


def _slack_by_shrinking(plug: Unit, leaks: Callable[[Box], bool]) -> int:
    """A safe lower bound, for when hops or a depot right beside the plug make contacts a poor guide.

    Wherever the plug stands within `n` pixels, it covers its own box shrunk by `n`.
    """
    most = (min(plug.type.width, plug.type.height) - 1) // 2
    return next((n - 1 for n in range(1, most + 1) if leaks(plug.box.grown(-n))), most)


def rows_of(plugs: Sequence[Unit], against: UnitType) -> list[Box]:
    """A box round each row of plugs that seal against each other."""
    rows: list[list[Box]] = []
    for plug in plugs:
        reach = plug.box.grown(against.width, against.height)
        beside = [row for row in rows if any(map(reach.overlaps, row))]
        rows = [
            *(row for row in rows if row not in beside),
            [plug.box, *(box for row in beside for box in row)],
        ]
    return list(map(Box.around, rows))
