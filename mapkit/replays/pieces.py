"""Which of a player's buildings belong to the wall at the main or at the front."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mapkit.analysis import Choke, MapAnalysis, Start
from mapkit.game import PYLON, TILE_PX, Box, Building, Pixel, Place, Role, types
from mapkit.ground import addon_tile, is_powered, within_creep_reach

# Players' walls centre within two tiles of the choke, and their cannons stand up to four tiles behind that.
_NEAR_PX = 6 * TILE_PX
_DEFENSES = types("bunker turret cannon creep_colony")


def near_chokes(
    analysis: MapAnalysis, start: Start, at: Place, buildings: Sequence[Building]
) -> set[Building]:
    """Those at the place's chokes. One that is near both places counts for the nearer."""
    own, other = _chokes(analysis, start, at), _chokes(analysis, start, "front" if at == "main" else "main")
    return {
        building
        for building in buildings
        if _distance_px(building, own) <= min(_NEAR_PX, _distance_px(building, other))
    }


def behind_chokes(
    analysis: MapAnalysis, start: Start, at: Place, buildings: Sequence[Building]
) -> set[Building]:
    """Those in the main, or for the front those between the main and the front's chokes."""
    areas = set(start.main_areas) if at == "main" else set(start.front_areas) - set(start.main_areas)
    return {building for building in buildings if analysis.partition.area_at(building.px) in areas}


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
