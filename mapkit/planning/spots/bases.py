"""The middle of a base's mineral line, its own chokes, and the mineral field that its workers flee to."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mapkit.analysis import Base, MapAnalysis, mineral_line
from mapkit.game import COMMAND_CENTER, SCV, TILE_PX, Box, Building, Pixel
from mapkit.planning.sites import home_reach

# An area with more chokes than this is open ground, such as the map's middle. A base there owns only the
# chokes near it, and may have none.
_MOST_CHOKES_OF_OWN_AREA, _NEAR_PX = 3, 20 * TILE_PX


def mineral_line_px(analysis: MapAnalysis, base: Base) -> Pixel | None:
    """The centre of the tile that is nearest to the middle of the line, which may curve round the depot."""
    centers = [tile.center for tile in mineral_line(analysis.terrain, base, base.minerals)]
    if not centers:
        return None
    middle = np.mean(centers, axis=0)
    return min(centers, key=lambda px: math.dist(px, middle))


def own_chokes(analysis: MapAnalysis, base: Base) -> tuple[int, ...]:
    """The chokes of the base's main, front or area. Those that most enemies arrive by come first."""
    if base.area is None:
        return ()
    owners = [start for start in analysis.starts if base.id in (start.base, start.natural, start.front)]
    outer: list[int] = []
    for start in owners:
        if base.area in start.main_areas:
            outer += start.main_chokes
        elif base.id == start.front:
            outer += start.front_chokes
    of_area = list(analysis.areas[base.area].chokes)
    if len(of_area) > _MOST_CHOKES_OF_OWN_AREA:
        of_area = [choke for choke in of_area if math.dist(analysis.chokes[choke].px, base.px) <= _NEAR_PX]
    own = set(outer if base.start and outer else outer + of_area)
    enemies = [start for start in analysis.starts if start not in owners]
    routes = (analysis.distances.chokes(base.id, enemy.base) or () for enemy in enemies)
    arrivals = Counter(choke for route in routes for choke in own.intersection(route))

    def rank(choke_id: int) -> tuple[bool, bool, int, float, int]:
        choke = analysis.chokes[choke_id]
        away = math.dist(choke.px, base.px)
        return bool(choke.blocked_by), choke_id not in outer, -arrivals[choke_id], away, choke_id

    return tuple(sorted(own, key=rank))


def flee_px(analysis: MapAnalysis, base: Base, chokes: Sequence[int]) -> Pixel | None:
    """A field that a worker can walk up to, deep within the mineral line and away from the first choke.

    Workers that are told to gather from one field pass through other units and bunch up there.
    """
    fields = [field for field in base.minerals if not field.temporary]
    if not fields:
        return None
    depot = Building(COMMAND_CENTER, base.tile)
    window = Box.around([depot.box, *(field.box for field in fields)]).grown(2 * TILE_PX)
    reach = home_reach(analysis.ground.near(window).without(base.blocked_by), SCV, window, depot)
    middle = np.mean([field.px for field in fields], axis=0)
    entrance = analysis.chokes[chokes[0]].px if chokes else base.px
    # Staying in the middle counts double: a field at the end of the line can be attacked from the side.
    ranked = sorted(fields, key=lambda field: 2 * math.dist(field.px, middle) - math.dist(field.px, entrance))
    return next((field.px for field in ranked if reach.touches(field.box)), None)
