"""The links between neighbouring waypoints, and the table of ground distances between all of them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from mapkit.analysis.model import Choke
from mapkit.analysis.runtime.zones import Zones
from mapkit.game import SCV, WALK_PX, Pixel
from mapkit.ground import Floats, Ground, Ints, Router

# Waypoints up to this many spacings apart get the router's own distance. Longer ones are sums of those.
_ROUTED_SPACINGS = 3
_ROUTED_PER_BATCH = 64
# A link that depends on neutrals is kept only if it is this much shorter than the alternatives.
_WORTHWHILE_PX = 48
# A route that the links miss, through a gap too narrow to hold a cell's centre, shows as this large a detour.
_MISSED_FACTOR = 1.5
# Where three areas meet among neutrals, the choke between two of them may end this far from a link.
_CHOKE_REACH_PX = 192


class Link(NamedTuple):
    """A worker's walk between two waypoints, which is open once all of `neutrals` have gone."""

    one: int
    other: int
    length_px: int
    chokes: tuple[int, ...]
    neutrals: frozenset[int]


@dataclass(frozen=True, eq=False)
class Network:
    """`ground_px` is indexed by two waypoints, with every neutral standing, and is infinite for no way."""

    ground_px: Floats
    links: list[Link]


def find_network(ground: Ground, zones: Zones, nearest_area: Ints, chokes: Sequence[Choke]) -> Network:
    borders = _borders(zones)
    standing = np.flatnonzero(zones.at_waypoints(zones.cover) == 0)
    routed = np.full((len(zones.waypoints_px),) * 2, np.inf)
    if len(standing):
        routed[np.ix_(standing, standing)] = _routed(ground, zones.waypoints_px[standing], zones.spacing_px)
    areas = zones.at_waypoints(nearest_area).tolist()

    def link(one: int, other: int, length_px: float, px: Pixel, neutrals: frozenset[int]) -> Link:
        crossed = _chokes_between(chokes, areas[one], areas[other], px, length_px)
        return Link(one, other, round(length_px), crossed, neutrals)

    ground_px = dijkstra(routed)
    links, linked = [], np.full_like(routed, np.inf)
    for (one, other), contacts in borders.items():
        for length_px, px, neutrals in _worthwhile(contacts, ground_px[one, other]):
            links.append(link(one, other, length_px, px, neutrals))
            if not neutrals:
                linked[one, other] = length_px
    for one, other in _missed(routed, dijkstra(linked, directed=False)):
        middle = Pixel(*(zones.waypoints_px[[one, other]].sum(axis=0) // 2).tolist())
        links.append(link(one, other, routed[one, other], middle, frozenset()))
    return Network(ground_px, links)


class _Contact(NamedTuple):
    """A place where two zones touch, and the length of the walk between their waypoints by way of it."""

    length_px: float
    px: Pixel
    neutrals: frozenset[int]


def _borders(zones: Zones) -> dict[tuple[int, int], list[_Contact]]:
    """For each two zones that touch, their best contact under each set of neutrals."""
    one, other = _differing_neighbors(zones.zone)
    length_px = zones.walk_px.take(one) + zones.walk_px.take(other) + WALK_PX
    pairs = np.sort([zones.zone.take(one), zones.zone.take(other)], axis=0)
    keys = np.vstack([pairs, zones.cover.take(one), zones.cover.take(other)]).T
    order = np.lexsort([length_px, *keys.T[::-1]])
    borders = defaultdict(list)
    for best in order[np.diff(keys[order], axis=0, prepend=-1).any(axis=1)].tolist():
        low, high, cover, other_cover = keys[best].tolist()
        y, x = divmod(int(one[best]), zones.zone.shape[1])
        neutrals = zones.covers[cover] | zones.covers[other_cover]
        borders[low, high].append(_Contact(length_px[best], Pixel(x * WALK_PX, y * WALK_PX), neutrals))
    return borders


def _differing_neighbors(labels: Ints) -> tuple[Ints, Ints]:
    """The flat indices of every two cells that share an edge and have different labels, neither negative.

    >>> [side.tolist() for side in _differing_neighbors(np.array([[0, 1], [0, -1]]))]
    [[0], [1]]
    """
    cell, valid = np.arange(labels.size).reshape(labels.shape), labels >= 0
    across = (labels[:, :-1] != labels[:, 1:]) & valid[:, :-1] & valid[:, 1:]
    down = (labels[:-1] != labels[1:]) & valid[:-1] & valid[1:]
    return np.append(cell[:, :-1][across], cell[:-1][down]), np.append(cell[:, 1:][across], cell[1:][down])


def _worthwhile(contacts: list[_Contact], standing_px: float) -> list[_Contact]:
    """Leave out the contacts that need more neutrals gone than another does and save little by it."""
    kept: list[_Contact] = []
    for contact in sorted(contacts, key=lambda contact: (len(contact.neutrals), contact.length_px)):
        rivals = [other.length_px for other in kept if other.neutrals <= contact.neutrals]
        if not contact.neutrals or contact.length_px + _WORTHWHILE_PX < min([standing_px, *rivals]):
            kept.append(contact)
    return kept


def _routed(ground: Ground, points: Ints, spacing_px: int) -> Floats:
    """The router's distances between the points that are near each other or next to each other."""
    graph = Router(ground.free_space(SCV), [Pixel(x, y) for x, y in points.tolist()]).graph
    batches = np.array_split(np.arange(len(points)), math.ceil(len(points) / _ROUTED_PER_BATCH))
    limit = _ROUTED_SPACINGS * spacing_px
    lengths = np.vstack([dijkstra(graph, indices=batch, limit=limit)[:, : len(points)] for batch in batches])
    # Two points at the ends of a long, empty corridor are found where their shares of the graph meet.
    walk, _, source = dijkstra(graph, indices=np.arange(len(points)), min_only=True, return_predecessors=True)
    edges = graph.tocoo()
    reached = source[edges.row] >= 0
    tail, head = edges.row[reached], edges.col[reached]
    np.minimum.at(lengths, (source[tail], source[head]), walk[tail] + edges.data[reached] + walk[head])
    return np.asarray(np.minimum(lengths, lengths.T))


def _missed(routed: Floats, linked: Floats) -> Iterator[tuple[int, int]]:
    """The pairs that need a link because the walk along the other links is far longer than the router's."""
    longest = routed * _MISSED_FACTOR + _WORTHWHILE_PX
    pairs = np.argwhere(np.triu(linked > longest)).tolist()
    for one, other in sorted(pairs, key=lambda pair: routed[pair[0], pair[1]]):
        if linked[one, other] > longest[one, other]:
            by_link = linked[:, [one]] + routed[one, other] + linked[[other]]
            linked = np.minimum(linked, np.minimum(by_link, by_link.T))
            yield one, other


def _chokes_between(
    chokes: Sequence[Choke], one: int, other: int, px: Pixel, length_px: float
) -> tuple[int, ...]:
    """The chokes by which a link that passes `px` leads from one area to another.

    There are two where it cuts the corner of a third area, and none on a speck of ground between areas.
    """
    if one == other:
        return ()
    detour = {choke: _detour_px(choke, px) for choke in chokes if {one, other}.intersection(choke.areas)}
    near = [choke for choke, extra_px in detour.items() if extra_px <= 2 * (length_px + _CHOKE_REACH_PX)]
    leaving = [choke for choke in near if one in choke.areas]
    chains = [[choke] for choke in leaving if choke.beyond(one) == other]
    chains += [
        [first, last] for first in leaving for last in near if set(last.areas) == {first.beyond(one), other}
    ]
    return tuple(
        choke.id for choke in min(chains, key=lambda chain: sum(detour[c] for c in chain), default=[])
    )


def _detour_px(choke: Choke, px: Pixel) -> float:
    """What going by way of `px` adds to the line between a choke's ends, which is 0 if it lies on it."""
    one, other = choke.ends_px
    return math.dist(one, px) + math.dist(px, other) - math.dist(one, other)
