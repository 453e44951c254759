"""Other places for a base's depot: next to the best one, and across a mineral line that has two sides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapkit.analysis.bases import MINING_RANGE_PX, boxes_of, is_across, trips_are_clear, trips_px
from mapkit.analysis.model import Base
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.errors import MapError
from mapkit.game import COMMAND_CENTER, TILE_PX, Box, Building, Neutral, Pixel, Tile, unit_type
from mapkit.ground import Ground, Ints, in_the_way, open_sites, sites_overlapping

NEAR_SITES = 3
# Sites at the far end of a long line reach only a few patches. A site must mine this share of them.
LEAST_SHARE_MINED = 2 / 3
# Most lines have some legal but useless site behind them. A line has two sides only if
# the trips from behind it are at most this many times as long.
TWO_SIDED_FACTOR = 1.4
# The depot that creep does not hinder, as for the base's own site.
_DEPOT = unit_type("hatchery")
_FOOTPRINT = COMMAND_CENTER.footprint_at(Tile(0, 0))


@dataclass(frozen=True, slots=True)
class DepotSite:
    """A further place for a base's resource depot."""

    tile: Tile
    px: Pixel
    extra_mining_px: int  #: How much longer the average one-way trip is than from the base's own site.
    far_side: bool  #: Whether it lies across the mineral line from that site.
    blocked_by: tuple[Neutral, ...]  #: What must go before the depot can be built.


def other_sites(analysis: MapAnalysis, base_id: int, avoid: Sequence[Tile] = ()) -> tuple[DepotSite, ...]:
    """The best few sites on the base's own side and the best on a far side, shortest trips first."""
    if not 0 <= base_id < len(analysis.bases):
        raise MapError(
            "unknown_base", f"no base {base_id}; this map has {len(analysis.bases)}, numbered from 0"
        )
    base = analysis.bases[base_id]
    if not base.resources:
        return ()
    resources = np.unique(boxes_of(base.resources), axis=0)
    line = np.unique(boxes_of(base.minerals or base.geysers), axis=0)
    tiles = _legal_tiles(analysis, base, avoid)
    both = np.concatenate([[base.tile], tiles])
    to_all, to_line = trips_px(both, resources).mean(axis=1), trips_px(both, line)
    extra = to_all[1:] - to_all[0]
    in_range = to_line[1:] <= MINING_RANGE_PX
    centers = tiles * TILE_PX + COMMAND_CENTER.center_at(Tile(0, 0))
    far = is_across(centers, np.array(base.px), (line[:, :2] + line[:, 2:]) / 2) & bool(base.minerals)
    as_good = to_line[1:].mean(axis=1) <= TWO_SIDED_FACTOR * to_line[0].mean()
    order = np.argsort(extra, kind="stable")
    order = order[in_range[order].mean(axis=1) >= LEAST_SHARE_MINED]
    mined = trips_are_clear(analysis.area_mask.smooth, tiles[order], line) & in_range[order]
    order = order[mined.mean(axis=1) >= LEAST_SHARE_MINED]
    near = order[~far[order]][:NEAR_SITES].tolist()
    # With the near side all taken, even a poor site behind the line is worth knowing.
    across = order[(far & (as_good | (not near)))[order]][:1].tolist()
    sites = []
    for index in sorted(near + across, key=lambda index: (extra[index], index)):
        depot = Building(COMMAND_CENTER, Tile(*tiles[index].tolist()))
        blocked_by = tuple(in_the_way(depot, base.blocked_by))
        sites.append(DepotSite(depot.tile, depot.px, round(extra[index]), bool(far[index]), blocked_by))
    return tuple(sites)


def _legal_tiles(analysis: MapAnalysis, base: Base, avoid: Sequence[Tile]) -> Ints:
    """Rows of x, y. What must be cleared for the base's own site counts as gone."""
    reach = Box.around(resource.box for resource in base.resources).grown(MINING_RANGE_PX)
    near = analysis.ground.near(reach.grown(12 * TILE_PX)).neutrals
    gone = {neutral.id for neutral in base.blocked_by}
    sites = open_sites(
        Ground(analysis.terrain, tuple(n for n in near if n.id not in gone and not n.temporary)), _DEPOT
    )
    sites[base.tile.y, base.tile.x] = False
    for tile in avoid:
        sites[sites_overlapping(_FOOTPRINT, Box.at(tile.center))] = False
    rows, columns = sites_overlapping(_FOOTPRINT, reach)
    return np.asarray(np.argwhere(sites[rows, columns])[:, ::-1] + (columns.start, rows.start))
