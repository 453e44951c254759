"""The order in which to scout the starts, and where to hide a proxy or an overlord near each."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

import numpy as np
from scipy import ndimage

from mapkit.analysis import MapAnalysis, Start
from mapkit.game import COMMAND_CENTER, PYLON, SCV, TILE_PX, Box, Building, Pixel, Tile, unit_type
from mapkit.ground import Floats, Mask, all_in_window, line_cells, open_sites
from mapkit.planning.sites import open_tiles
from mapkit.planning.spots.model import OverlordSpot, ProxySite, Watched

_GATEWAY, _OVERLORD = unit_type("gateway"), unit_type("overlord")
# A leg with no way by ground counts as this many times its air distance, so that islands come last.
_NO_WAY_FACTOR = 10

_MOST_PROXIES = 3
# A probe sees 8 tiles, and a scout does not keep exactly to the shortest route.
_HIDDEN_TILES = 10
# Proxy sites are at least this far apart, so that one look does not find them all.
_PROXY_SPACING_TILES = 8
# How many of the sites nearest by air have their walk measured. Those behind a cliff may be far on foot.
_PROXIES_MEASURED = 24

# A marine or dragoon shoots 4 tiles from box to box, which is a little over 5 from centre to centre.
_OUT_OF_RANGE_TILES = 5.5
# A marine sees 7 tiles and a dragoon 8, so more distance than this hides an overlord no better.
_OUT_OF_SIGHT_TILES = 9


def scout_order(analysis: MapAnalysis, start: Start) -> tuple[Tile, ...]:
    """The other starts, in the order that finds an enemy at any one of them soonest on average."""
    distances = analysis.distances
    legs = {
        (one.base, other.base): distances.between(one.base, other.base)
        or _NO_WAY_FACTOR * distances.air_px[one.base][other.base]
        for one, other in permutations(analysis.starts, 2)
    }

    def total_wait(order: tuple[int, ...]) -> int:
        """Each leg delays the arrival at all the starts that are still to come."""
        return sum(
            legs[leg] * (len(order) - index) for index, leg in enumerate(pairwise((start.base, *order)))
        )

    # The game has at most eight starts, so there are at most 5,040 orders.
    best = min(permutations(other.base for other in analysis.starts if other != start), key=total_wait)
    return tuple(analysis.bases[base].tile for base in best)


def find_proxy_sites(analysis: MapAnalysis, kept_clear: Mask) -> list[tuple[ProxySite, ...]]:
    """Per start, the sites nearest on foot that its player does not see while scouting and expanding."""
    roomy, found = _roomy_sites(analysis, kept_clear), []
    for start in analysis.starts:
        tiles = list(_hidden_sites(analysis, start, roomy))
        lengths = analysis.distances.to_pixels(start.base, [_GATEWAY.center_at(tile) for tile in tiles])
        walks = sorted(zip(lengths, tiles, strict=True))
        sites = (
            ProxySite(tile, Tile(tile.x - PYLON.size_tiles[0], tile.y), round(walk))
            for walk, tile in walks[:_MOST_PROXIES]
            if walk < _nearest_enemy_px(analysis, start)
        )
        found.append(tuple(sites))
    return found


def _nearest_enemy_px(analysis: MapAnalysis, start: Start) -> float:
    """The walk from the nearest other start. A proxy that is further off than that gains nothing."""
    walks = (analysis.distances.between(start.base, other.base) for other in analysis.starts)
    return min(filter(None, walks), default=math.inf)


def _roomy_sites(analysis: MapAnalysis, kept_clear: Mask) -> Mask:
    """Sites for a gateway with a pylon to its left, and open tiles all round so that they block nothing."""
    ground = analysis.ground
    pylon_width, (width, height) = PYLON.size_tiles[0], _GATEWAY.size_tiles
    sites = open_sites(ground, _GATEWAY, kept_clear)
    sites &= np.roll(open_sites(ground, PYLON, kept_clear), pylon_width, axis=1)
    # There are two rows below, since a new dragoon sticks out of the first.
    ring = all_in_window(open_tiles(ground, ground.terrain.bounds), pylon_width + width + 2, height + 3)
    return sites & np.roll(ring, (1, pylon_width + 1), axis=(0, 1))


def _hidden_sites(analysis: MapAnalysis, start: Start, roomy: Mask) -> Iterator[Tile]:
    """Sites out of sight that an enemy's worker can walk to, the nearest by air first and well apart."""
    others = [other.base for other in analysis.starts if other != start]
    others = [base for base in others if analysis.distances.between(start.base, base) is not None]
    if not others:
        return
    taken = [area for player in analysis.starts for area in player.main_areas + player.front_areas]
    outside = ~np.isin(analysis.partition.area_by_tile, taken)
    own = [base for base in (start.natural, start.front) if base is not None]
    first_trips = [(start.base, base) for base in (*others, *own)]
    sites = roomy & _walked_tiles(analysis, start) & _out_of_sight(analysis, first_trips, outside)
    # A scout walks between the other starts later. Where those routes cover the whole middle, risk them.
    never_seen = sites & _out_of_sight(analysis, list(combinations(others, 2)), outside)
    y, x = np.nonzero(never_seen if never_seen.any() else sites)
    away = np.hypot(x - start.tile.x, y - start.tile.y)
    for _ in range(_PROXIES_MEASURED):
        if not np.isfinite(away).any():
            return
        nearest = away.argmin()
        yield Tile(int(x[nearest]), int(y[nearest]))
        away[np.hypot(x - x[nearest], y - y[nearest]) < _PROXY_SPACING_TILES] = np.inf


def _out_of_sight(analysis: MapAnalysis, trips: list[tuple[int, int]], allowed: Mask) -> Mask:
    """Gateway sites that lie, with their pylon, on `allowed` tiles far from the routes between bases."""
    visited = np.zeros_like(allowed)
    for ends in trips:
        for one, other in pairwise(analysis.distances.waypoints_px(*ends) or ()):
            visited[line_cells(one.tile, other.tile)] = True
    if visited.any():
        allowed = allowed & (ndimage.distance_transform_edt(~visited) >= _HIDDEN_TILES)
    pylon_width, (width, height) = PYLON.size_tiles[0], _GATEWAY.size_tiles
    return np.roll(all_in_window(allowed, pylon_width + width, height), pylon_width, axis=1)


def _walked_tiles(analysis: MapAnalysis, start: Start) -> Mask:
    """The tiles on whose centre a worker from `start` can stand."""
    space = analysis.ground.free_space(SCV)
    x, y = np.meshgrid(*(np.arange(side) * TILE_PX + TILE_PX // 2 for side in analysis.terrain.size_tiles))
    depot = Building(COMMAND_CENTER, start.tile)
    return np.isin(space.regions_at(x, y), list(space.regions_in(depot.box)))


def find_overlord_spots(analysis: MapAnalysis, start: Start) -> tuple[OverlordSpot, ...]:
    """The safest spot, if there is one, from which to watch each of the natural, its choke and the main.

    A ground unit cannot see higher ground. So a spot is safe when all the ground within weapon range that
    the player can walk to is lower than it is. Spots lie on tile corners, where an overlord covers 2x2 tiles.
    """
    levels, walked = analysis.terrain.height // 2, _walked_tiles(analysis, start)
    lowest = ndimage.minimum_filter(levels, 2, mode="nearest")
    safety: Floats = np.full(levels.shape, float(_OUT_OF_SIGHT_TILES))
    for level in np.unique(lowest):
        if (seeing := walked & (levels >= level)).any():
            away = ndimage.minimum_filter(ndimage.distance_transform_edt(~seeing), 2, mode="nearest")
            safety = np.where(lowest == level, np.minimum(away, safety), safety)
    # An overlord cannot hang over the map's edge.
    safety[0] = safety[:, 0] = 0
    y, x = np.indices(levels.shape) * TILE_PX
    spots = []
    for watches, box in _things_to_watch(analysis, start):
        away = np.hypot(x - np.clip(x, box.left, box.right), y - np.clip(y, box.top, box.bottom))
        usable = (safety >= _OUT_OF_RANGE_TILES) & (away <= _OVERLORD.sight_px - TILE_PX // 2)
        if usable.any():
            best = np.where(usable, away / TILE_PX / 4 - safety, np.inf).argmin()
            spots.append(OverlordSpot(Pixel(int(x.flat[best]), int(y.flat[best])), watches))
    return tuple(spots)


def _things_to_watch(analysis: MapAnalysis, start: Start) -> Iterator[tuple[Watched, Box]]:
    if start.natural is not None:
        yield "natural", Building(COMMAND_CENTER, analysis.bases[start.natural].tile).box
    if exits := [analysis.chokes[choke] for choke in start.front_chokes or start.main_chokes]:
        yield "choke", Box.at(max(exits, key=lambda choke: choke.width_px).px)
    yield "main", Building(COMMAND_CENTER, start.tile).box
