"""Which of a player's buildings belong to the wall at the main or at the front."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mapkit.analysis import Choke, MapAnalysis, Start
from mapkit.game import PYLON, TILE_PX, Box, Building, Pixel, Place, Role, types
from mapkit.ground import addon_tile, is_powered, within_creep_reach

# Players' walls centre within two tiles of the choke, and their cannons stand up to four tiles behind that.
_NEAR_PX = 6 * TILE_PX
# A wall on the far side of a long ramp ends about this far out. Beyond it, a row of buildings is just a row.
_FURTHEST_PX = 10 * TILE_PX
_DEFENSES = types("bunker turret cannon creep_colony")


def at_chokes(analysis: MapAnalysis, start: Start, at: Place, buildings: Sequence[Building]) -> set[Building]:
    """Those near the place's chokes, and those that continue their line.

    One that is near both the main's and the front's chokes counts for the nearer.
    """
    own, other = _chokes(analysis, start, at), _chokes(analysis, start, "front" if at == "main" else "main")
    distances = {building: _distance_px(building, own) for building in buildings}
    in_reach = [building for building in buildings if distances[building] <= _FURTHEST_PX]
    near = {b for b in in_reach if distances[b] <= min(_near_px(b), _distance_px(b, other))}
    return {building for group in _touching_groups(in_reach) if group & near for building in group}


def _near_px(building: Building) -> int:
    """The map decides where gas buildings and most resource depots go, so those must be closer to count."""
    return _NEAR_PX // 3 if building.type.is_depot or building.type.is_gas_building else _NEAR_PX


def other_groups(
    analysis: MapAnalysis, start: Start, at: Place, buildings: Sequence[Building]
) -> list[set[Building]]:
    """The groups of touching buildings that could close the place from elsewhere, those nearest to it first.

    A main can be closed on either side of its choke, but not by the wall at the front.
    """
    areas = {*start.main_areas, *start.front_areas}
    if at == "front":
        areas -= set(start.main_areas)
    taken = at_chokes(analysis, start, at, buildings)
    if start.front_chokes != start.main_chokes:
        taken |= at_chokes(analysis, start, "front", buildings)
    others = [b for b in buildings if b not in taken and analysis.partition.area_at(b.px) in areas]
    chokes = _chokes(analysis, start, at)
    return sorted(_touching_groups(others), key=lambda group: min(_distance_px(b, chokes) for b in group))


def _touching_groups(buildings: Sequence[Building]) -> list[set[Building]]:
    """Footprints touch if they share an edge or a corner."""
    groups: list[set[Building]] = []
    for building in buildings:
        rim = building.footprint.grown(1)
        touched = [group for group in groups if any(rim.overlaps(other.footprint) for other in group)]
        groups = [*(group for group in groups if group not in touched), {building}.union(*touched)]
    return groups


def with_supports(pieces: set[Building], buildings: Sequence[Building]) -> tuple[Building, ...]:
    """`pieces` and what gives them power, creep or a parent, in the order of `buildings` and with roles."""
    needed = set(pieces)
    # Backwards, because a colony that gives creep may need an earlier hatchery's in turn.
    for index in reversed(range(len(buildings))):
        if buildings[index] in needed:
            needed.update(earlier for earlier in buildings[:index] if _supports(earlier, buildings[index]))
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


def _role(building: Building, is_piece: bool) -> Role:
    if not is_piece:
        return "support"
    return "defense" if building.type in _DEFENSES else "wall"


def _chokes(analysis: MapAnalysis, start: Start, at: Place) -> list[Choke]:
    return [analysis.chokes[choke] for choke in (start.main_chokes if at == "main" else start.front_chokes)]


def _distance_px(building: Building, chokes: Sequence[Choke]) -> float:
    """From the footprint to the nearest point of any choke's line."""
    footprint = building.footprint
    points = (
        Pixel(x, y)
        for choke in chokes
        for x, y in np.linspace(*choke.ends_px, choke.width_px // TILE_PX + 2, dtype=int).tolist()
    )
    return min((footprint.distance(Box.at(point)) for point in points), default=float("inf"))
