"""Which units get through each choke, now and once its neutrals are cleared, and which chokes are shut."""

from dataclasses import dataclass, replace

from mapkit.analysis.areas import Partition
from mapkit.analysis.clearing import minerals_in
from mapkit.analysis.crossing import THROUGH_PX, at_choke
from mapkit.analysis.model import Choke
from mapkit.game import TILE_PX, ULTRALISK, WALK_PX, ZERGLING, Box, Neutral, Pixel, UnitType
from mapkit.ground import Ground, overlapping


@dataclass(frozen=True, slots=True)
class Passage:
    """What gets through a choke. Of units with equal boxes, one stands for all."""

    choke: int
    largest_unit: UnitType | None  #: The largest unit that gets through; None if nothing does.
    largest_unit_cleared: UnitType | None  #: The same once `to_clear` are gone.
    to_clear: tuple[Neutral, ...]  #: The fewest neutrals to remove for that, every one of a stack listed.
    minerals_to_mine: int  #: What `to_clear` hold.


def find_passages(ground: Ground, partition: Partition) -> tuple[Passage, ...]:
    return tuple(_passage(ground, partition, choke) for choke in partition.chokes)


def _passage(ground: Ground, partition: Partition, choke: Choke) -> Passage:
    if not choke.blocked_by and _is_roomy(ground, choke, 5 * WALK_PX, THROUGH_PX):
        return Passage(choke.id, ULTRALISK, ULTRALISK, (), 0)
    crossing = at_choke(ground, partition, choke)
    ground = ground.near(crossing.window)
    now = crossing.largest(ground, choke.width_px)
    later = now if now == ULTRALISK or not ground.neutrals else crossing.largest(ground.cleared())
    to_clear = () if later is None or later == now else crossing.to_clear(ground, later) or ()
    return Passage(choke.id, now, later if to_clear else now, to_clear, minerals_in(to_clear))


def with_shut_chokes_marked(ground: Ground, partition: Partition) -> Partition:
    """Test the open chokes that may be shut. Give each that is its blockers, or drop it if there are none.

    Chokes are found on whole walk cells and without doodads, so one can look open and yet pass nothing.
    """
    chokes = []
    for choke in partition.chokes:
        if choke.blocked_by or _is_roomy(ground, choke, 2 * WALK_PX, 2 * TILE_PX):
            chokes.append(choke)
            continue
        crossing = at_choke(ground, partition, choke)
        near = ground.near(crossing.window)
        if crossing.passes(near, ZERGLING) or crossing.largest(near, choke.width_px):
            chokes.append(choke)
        elif crossing.largest(replace(near, neutrals=()), choke.width_px):
            beside = near.near(Box.around(map(Box.at, choke.ends_px))).neutrals
            blockers = crossing.to_clear(near, ZERGLING) or [n for n in beside or near.neutrals if n.blocks]
            chokes.append(replace(choke, blocked_by=tuple(blockers)))
    return partition if tuple(chokes) == partition.chokes else partition.with_chokes(chokes)


def _is_roomy(ground: Ground, choke: Choke, terrain_px: int, neutrals_px: int) -> bool:
    """Whether some point on the choke has so much room to the terrain, and that much more to any neutral."""
    (x0, y0), (x1, y1), terrain = *choke.ends_px, ground.terrain
    for quarter in (2, 1, 3):
        square = Box.at(Pixel(x0 + (x1 - x0) * quarter // 4, y0 + (y1 - y0) * quarter // 4)).grown(terrain_px)
        if square.clipped(terrain.bounds) == square and terrain.walkable[square.cells(WALK_PX)].all():
            return not overlapping(ground.obstacles, square.grown(neutrals_px)).any()
    return False
