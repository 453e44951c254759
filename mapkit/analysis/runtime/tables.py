"""The tables in the form in which they are stored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from mapkit.analysis.model import Choke
from mapkit.analysis.passages import Passage
from mapkit.analysis.pipeline import MapAnalysis
from mapkit.analysis.runtime.network import Link, Network, find_network
from mapkit.analysis.runtime.openings import find_openings
from mapkit.analysis.runtime.packing import pack, pack_differences, pack_runs, pack_slopes
from mapkit.analysis.runtime.zones import Zones, find_zones
from mapkit.errors import MapError
from mapkit.game import WALK_PX, Pixel, unit_type
from mapkit.ground import Ints, line_cells

# The readers keep a square table over the linked waypoints, and refuse a file that has more.
_MOST_LINKED_WAYPOINTS = 4096
_DISTANCE_UNIT_PX = 16
# Each one's box fits within the next one's.
_SIZES = tuple(map(unit_type, ("zergling", "scv", "dragoon", "ultralisk")))
# Ground that is cut off and smaller than this, such as the top of a doodad, is not where a point on a nearby
# cliff or mineral field is meant to be.
_SMALLEST_ISLAND_CELLS = 64


@dataclass(frozen=True, slots=True)
class ChokeTables:
    walk_tiles: tuple[tuple[int, int], ...]  #: The walkable cells on its line, from end to end.
    ways_through: tuple[str, ...]  #: A packed graph each for a zergling, SCV, dragoon and ultralisk.


@dataclass(frozen=True, slots=True)
class RuntimeTables:
    """What the C++ and Java readers look up in a game. docs/runtime.md says how the strings are packed."""

    area: str  #: Each walk tile's area.
    nearest_area: str  #: The same, with the nearest area where there is none.
    clearance: str  #: Each walk tile's distance from unwalkable ground.
    chokes: tuple[ChokeTables, ...]  #: By choke id.
    waypoints: str  #: The pixels between which distances are stored.
    zone: str  #: Each walk tile's waypoint.
    links: str  #: The walks between neighbouring waypoints, and the neutrals in their way.
    distances: str  #: A worker's walk between every two waypoints.


def make_runtime_tables(analysis: MapAnalysis, passages: Sequence[Passage]) -> RuntimeTables:
    ground, area = analysis.opening_ground, analysis.partition.area_by_cell
    nearest_area = _filled_from_nearest(area)
    blockers = (
        analysis.assumed_gone,
        *(c.blocked_by for c in analysis.chokes),
        *(p.to_clear for p in passages),
    )
    zones = find_zones(ground, nearest_area, {neutral.id for neutrals in blockers for neutral in neutrals})
    network = find_network(ground, zones, nearest_area, analysis.chokes)
    order, measured = _waypoint_order(network)
    number = np.append(np.argsort(order), -1)
    clearance = ndimage.distance_transform_edt(np.pad(ground.terrain.walkable, 1))[1:-1, 1:-1]
    table = network.ground_px[np.ix_(order, order)][np.tril_indices(measured, -1)]
    units = np.where(np.isfinite(table), np.maximum(table / _DISTANCE_UNIT_PX, 1), 0)
    return RuntimeTables(
        area=pack_runs(area),
        nearest_area=pack_runs(nearest_area),
        clearance=pack_slopes(np.rint(clearance).astype(np.int32)),
        chokes=tuple(_choke_tables(analysis, passage) for passage in passages),
        waypoints=pack(zones.waypoints_px[order]),
        zone=pack_runs(number[_zone_of_every_cell(zones, network)]),
        links=pack([value for link in network.links for value in _link_numbers(link, number)]),
        distances=pack([measured]) + pack_differences(np.rint(units).astype(np.int32)),
    )


def _filled_from_nearest(ids: Ints) -> Ints:
    """Each -1 replaced by the nearest id, if there is any."""
    if (ids < 0).all():
        return ids
    y, x = ndimage.distance_transform_edt(ids < 0, return_distances=False, return_indices=True)
    return np.asarray(ids[y, x])


def _zone_of_every_cell(zones: Zones, network: Network) -> Ints:
    """Where a worker cannot stand at the start of the game, the zone of the nearest place where it can."""
    zone = np.where(zones.cover == 0, zones.zone, -1)
    cells = np.bincount(zone[zone >= 0], minlength=len(network.ground_px))
    is_speck = np.append(np.isfinite(network.ground_px) @ cells < _SMALLEST_ISLAND_CELLS, False)[zone]
    mainland = _filled_from_nearest(np.where(is_speck, -1, zone))
    specks = ndimage.maximum_filter(np.where(is_speck, zone, -1), 3)
    return np.where(zone >= 0, zone, np.where(specks >= 0, specks, mainland))


def _waypoint_order(network: Network) -> tuple[Ints, int]:
    """The order in which waypoints are stored, and how many of the first are in the distance table.

    Those come as a tour from each to the nearest one left, so that the table's differences are small. Then
    follow those that only clearing connects to any other, and last those that nothing does.
    """
    left = np.isfinite(network.ground_px).sum(axis=1) > 1
    linked = {end for link in network.links for end in (link.one, link.other)}
    tour: list[int] = []
    while len(candidates := np.flatnonzero(left)):
        tour.append(int(candidates[network.ground_px[tour[-1], candidates].argmin() if tour else 0]))
        left[tour[-1]] = False
    if len(linked.union(tour)) > _MOST_LINKED_WAYPOINTS:
        raise MapError("too_complex", "this map's ground is cut up too finely for the runtime tables")
    rest = sorted(set(range(len(left))).difference(tour), key=lambda index: (index not in linked, index))
    return np.array(tour + rest, dtype=np.int64), len(tour)


def _link_numbers(link: Link, number: Ints) -> list[int]:
    ends = number[[link.one, link.other]].tolist()
    return [*ends, link.length_px, len(link.chokes), *link.chokes, *_counted(link.neutrals)]


def _counted(neutrals: Collection[int]) -> list[int]:
    return [len(neutrals), *sorted(neutrals)]


def _choke_tables(analysis: MapAnalysis, passage: Passage) -> ChokeTables:
    graphs = (find_openings(analysis, passage, unit) for unit in _SIZES)
    return ChokeTables(
        _walk_tiles(analysis, analysis.chokes[passage.choke]),
        tuple(
            pack([value for link in graph for value in (link.one, link.other, *_counted(link.neutrals))])
            for graph in graphs
        ),
    )


def _walk_tiles(analysis: MapAnalysis, choke: Choke) -> tuple[tuple[int, int], ...]:
    """The walkable cells on the choke's line, from its first end to its second."""
    terrain = analysis.ground.terrain

    def cell(px: Pixel) -> tuple[int, int]:
        x, y = np.clip(px, 0, terrain.bounds[2:]).tolist()
        return x // WALK_PX, y // WALK_PX

    y, x = line_cells(*map(cell, choke.ends_px))
    walkable = terrain.walkable[y, x]
    return tuple(zip(x[walkable].tolist(), y[walkable].tolist(), strict=True))
