"""Plugs for the openings of a wall as it stands at some moment."""

import math
from collections.abc import Iterable, Sequence

from mapkit.game import TILE_PX, WALK_PX, Box, Unit, UnitType
from mapkit.ground import Ground, as_rows, overlapping
from mapkit.planning.rows import find_row
from mapkit.planning.walls.model import most_slack_px
from mapkit.planning.walls.verify.gaps import Slot

#: An opening that needs more than a control group of plugs is not counted.
MOST_IN_A_ROW = 12
# A plug that is too large for a slit closes it at its mouth, which can be half a building from its middle.
_TO_THE_MOUTH_PX = 3 * TILE_PX


def shrunk(plugs: Iterable[Unit], slack_px: int) -> list[Unit]:
    """The part of each plug that is there however it is off by `slack_px`. A wall is proved with these."""
    return [Unit(plug.type.shrunk(min(slack_px, most_slack_px(plug.type))), plug.px) for plug in plugs]


def plugs_across(
    ground: Ground, slots: Sequence[Slot], plug: UnitType, against: UnitType, slack_px: int
) -> list[Unit] | None:
    """The fewest plugs that close every slot, or None if they have no room. The caller proves them."""
    plugs: list[Unit] = []
    for slot in slots:
        beside = _TO_THE_MOUTH_PX if slot.width_px < 2 * TILE_PX else TILE_PX // 2
        room = ground.adding(plugs).free_space(plug, Box.around(map(Box.at, slot.ends)).grown(beside))
        ends = as_rows(map(against.centers_hitting, slot))[:, None]
        if (row := find_row(room, list(ends), against, MOST_IN_A_ROW, slack_px)) is None:
            return None
        plugs += row.units
    return plugs


def without_hops(unit: UnitType) -> UnitType:
    """A smaller unit that walks through every corner that `unit` can hop."""
    return unit.shrunk(math.ceil(unit.hop_px / 2))


def is_clear(ground: Ground, box: Box) -> bool:
    """Whether a unit with this box could stand there."""
    terrain = ground.terrain
    on_ground = box.clipped(terrain.bounds) == box and terrain.walkable[box.cells(WALK_PX)].all()
    return bool(on_ground and not overlapping(ground.obstacles, box).any())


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
