"""Which of a player's buildings belong to a wall."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mapkit.analysis import Choke
from mapkit.game import PYLON, TILE_PX, Box, Building, Pixel, Role, types
from mapkit.ground import addon_tile, is_powered, within_creep_reach

# Players' walls centre within two tiles of the choke, and their cannons stand up to four tiles behind that.
_NEAR_PX = 6 * TILE_PX
# A wall on the far side of a long ramp ends about this far out. Beyond it, a row of buildings is just a row.
FURTHEST_PX = 10 * TILE_PX
#: Far above any real wall, this bounds the time that a made-up one can take.
MOST_PIECES = 200
DEFENSES = types("bunker turret cannon creep_colony")


def at_chokes(own: Sequence[Choke], other: Sequence[Choke], buildings: Sequence[Building]) -> set[Building]:
    """Those near the `own` chokes and no nearer to the `other` ones, and those that continue their line."""
    distances = {building: distance_px(building, own) for building in buildings}
    in_reach = [building for building in buildings if distances[building] <= FURTHEST_PX]
    near = {b for b in in_reach if distances[b] <= min(_near_px(b), distance_px(b, other))}
    return {building for group in touching_groups(in_reach) if group & near for building in group}


def _near_px(building: Building) -> int:
    """The map decides where gas buildings and most resource depots go, so those must be closer to count."""
    return _NEAR_PX // 3 if building.type.is_depot or building.type.is_gas_building else _NEAR_PX


def touching_groups(buildings: Sequence[Building]) -> list[set[Building]]:
    """Footprints touch if they share an edge or a corner."""
    groups: list[set[Building]] = []
    for building in buildings:
        rim = building.footprint.grown(1)
        touched = [group for group in groups if any(rim.overlaps(other.footprint) for other in group)]
        groups = [*(group for group in groups if group not in touched), {building}.union(*touched)]
    return groups


def with_supports(
    pieces: set[Building], buildings: Sequence[Building], beside: Iterable[Building] = ()
) -> tuple[Building, ...]:
    """`pieces`, those `beside` them and what gives any of them power, creep or a parent.

    They get their roles, and keep the order of `buildings`.
    """
    needed = pieces.union(beside)
    # Backwards, because a colony that gives creep may need an earlier hatchery's in turn.
    for index in reversed(range(len(buildings))):
        if buildings[index] in needed:
            supports = [earlier for earlier in buildings[:index] if _supports(earlier, buildings[index])]
            needed.update([b for b in supports if _covers_with_creep(b, buildings[index])][:1] or supports)
    return tuple(replace(b, role=_role(b, b in pieces)) for b in buildings if b in needed)


def _supports(earlier: Building, building: Building) -> bool:
    dx, dy = building.px.x - earlier.px.x, building.px.y - earlier.px.y
    if building.type.needs_power:
        return earlier.type == PYLON and bool(is_powered(dx, dy))
    if building.type.needs_creep:
        # It is enough that the creep reaches the building's nearest tile.
        gap_x, gap_y = building.footprint.grown(-TILE_PX // 2).gap(Box.at(earlier.px))
        return earlier.type.spreads_creep and bool(within_creep_reach(max(gap_x, 0), max(gap_y, 0)))
    return building.type.is_addon and earlier.type.lifts and addon_tile(earlier) == building.tile


def _covers_with_creep(source: Building, building: Building) -> bool:
    left, top, right, bottom = building.footprint
    x, y = source.px
    return source.type.spreads_creep and bool(
        within_creep_reach(max(x - left, right - x), max(y - top, bottom - y))
    )


def _role(building: Building, is_piece: bool) -> Role:
    return "defense" if building.type in DEFENSES else "wall" if is_piece else "support"


def distance_px(building: Building, chokes: Sequence[Choke]) -> float:
    """From the footprint to the nearest point of any choke's line."""
    footprint = building.footprint
    points = (
        Pixel(x, y)
        for choke in chokes
        for x, y in np.linspace(*choke.ends_px, choke.width_px // TILE_PX + 2, dtype=int).tolist()
    )
    return min((footprint.distance(Box.at(point)) for point in points), default=float("inf"))
