"""Starts whose only way out is closed by neutrals.

Some maps put a marine or a nearly empty mineral patch on the ramp, which every player removes in the first
minutes. The analysis treats those as gone. Anything stronger stays, and is reported.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from mapkit.analysis.clearing import Clearing
from mapkit.game import COMMAND_CENTER, SCV, TILE_PX, Neutral, Pixel, Tile
from mapkit.ground import FreeSpace, Ground, as_rows, overlapping

# Workers kill a marine or a medic in passing. An egg, with 200 hit points and heavy armour, takes an army.
# Shields count too.
MOST_HIT_POINTS = 160
# One worker mines this much in about a minute.
MOST_MINERALS = 64
# Many weak neutrals in a row or in a stack are meant to last, so a route may need only a few at either end.
MOST_PER_ROUTE = 8


def removed_in_opening(ground: Ground, start_tiles: Sequence[Tile]) -> tuple[Neutral, ...]:
    """The weak neutrals that keep a worker from walking between two starts, and those right beside them.

    One that is left beside the way would be removed as easily by an attacker, so no wall may lean on it.
    """
    weak = _weak_neutrals(ground)
    if not weak or len(start_tiles) < 2:
        return ()
    standing = ground.free_space(SCV)
    spots = _worker_spots(standing, start_tiles)
    if len(set(map(standing.region_at, spots))) < 2:
        return ()
    opened = ground.without(weak).free_space(SCV)
    routes = _routes_gained(standing, opened, spots)
    if not routes:
        return ()
    clearing, boxes = Clearing(standing, opened, weak), as_rows(neutral.box for neutral in weak)
    gone = np.zeros(len(weak), dtype=bool)
    for start, end in routes:
        in_the_way = clearing.fewest(np.array([start]), np.array([end])) or ()
        for neutral in in_the_way if len(in_the_way) <= MOST_PER_ROUTE else ():
            gone |= overlapping(boxes, neutral.box.grown(2 * TILE_PX))
    return tuple(weak[index] for index in np.flatnonzero(gone))


def starts_shut_in(ground: Ground, start_tiles: Sequence[Tile]) -> tuple[Tile, ...]:
    """The starts from which a worker can reach another start only once neutrals are cleared."""
    if len(start_tiles) < 2 or not ground.neutrals:
        return ()
    standing = ground.free_space(SCV)
    spots = _worker_spots(standing, start_tiles)
    regions = [standing.region_at(spot) for spot in spots]
    if len(set(regions)) < 2:
        return ()
    gained = {
        spot for pair in _routes_gained(standing, ground.cleared().free_space(SCV), spots) for spot in pair
    }
    return tuple(
        tile
        for tile, spot, region in zip(start_tiles, spots, regions, strict=True)
        if spot in gained and regions.count(region) == 1
    )


def _weak_neutrals(ground: Ground) -> list[Neutral]:
    """Neutrals that are stacked on one spot are weak only if they are so together."""
    removable = [neutral for neutral in ground.neutrals if neutral.blocks and neutral.removable]
    effort: defaultdict[Pixel, float] = defaultdict(float)
    for n in removable:
        effort[n.px] += (
            n.amount / MOST_MINERALS
            if n.type.is_mineral
            else (n.hit_points + n.type.shields) / MOST_HIT_POINTS
        )
    return [neutral for neutral in removable if effort[neutral.px] <= 1]


def _worker_spots(space: FreeSpace, start_tiles: Sequence[Tile]) -> list[Pixel]:
    """Where a worker can stand at each start. Empty if it fits nowhere on the map."""
    spots = (space.nearest(COMMAND_CENTER.center_at(tile)) for tile in start_tiles)
    return [spot for spot in spots if spot]


def _routes_gained(before: FreeSpace, after: FreeSpace, spots: Sequence[Pixel]) -> list[tuple[Pixel, Pixel]]:
    """The pairs of spots that are joined in `after` but not in `before`."""
    return [
        (one, other)
        for one, other in combinations(spots, 2)
        if before.region_at(one) != before.region_at(other) and after.region_at(one) == after.region_at(other)
    ]
