"""Routes that trade length against damage."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from mapkit.game import WALK_PX, Pixel, speed_px_per_second
from mapkit.ground import STONE_SPACING_PX, Floats, FreeSpace, Ints, Mask, Router, expand_ranges
from mapkit.planning.threat.contours import tile_centers
from mapkit.planning.threat.field import Field

# Tile centres are linked up to two tiles across and one down, which gives a route sixteen directions.
_LINK_PX = 72
# A route through tile centres is then nudged by these amounts in turn.
_POLISH_PX = (16, 11, 6, 3)
_SHORTCUT_WAYPOINTS = 48
# Decides between equal routes in favour of fewer legs.
_LEG_COST_PX = 0.01
_COST_CELL_PX = 4
_LEGS_PER_BATCH = 8192


@dataclass(frozen=True, slots=True)
class ThreatRoute:
    """Straight legs that the unit's box fits along. `damage` is what it takes on the way at top speed."""

    waypoints_px: tuple[Pixel, ...]
    length_px: int
    damage: float


def cautious_route(
    field: Field, space: FreeSpace, start: Pixel, end: Pixel, caution: float
) -> ThreatRoute | None:
    """The route between two free pixels with about the least `length_px + caution * damage`."""
    router = Router(space, [start, end])
    if (waypoints := router.route(0, 1)) is None:
        return None
    speed = speed_px_per_second(space.unit)
    shortest = _measured(field, np.array(router.straightened(waypoints)), speed)
    if not caution or not shortest.damage:
        return shortest

    def cost(route: ThreatRoute) -> float:
        return route.length_px + caution * route.damage

    extra_costs = _worst_by_cell(field) * (caution / speed)
    path = _cheapest(router, extra_costs, *_network(router, field, np.array(waypoints), cost(shortest)))
    for shift_px in _POLISH_PX:
        path = _cheapest(router, extra_costs, *_shifted(field, path, shift_px))
    path = _cheapest(router, extra_costs, path, _pairs_ahead(len(path), _SHORTCUT_WAYPOINTS))
    return min(shortest, _measured(field, path, speed), key=cost)


def _network(router: Router, field: Field, shortest: Ints, bound_px: float) -> tuple[Ints, Ints]:
    """Nodes from the start to the end, and pairs to try as legs.

    Tile centres give the freedom to skirt an enemy, and the router's nodes lead through passages too narrow
    to hold one. The shortest route is among the legs, so there is always a way.
    """
    start, end = shortest[0], shortest[-1]

    def useful(points: Ints) -> Ints:
        near: Mask = np.hypot(*(points - start).T) + np.hypot(*(points - end).T) <= bound_px
        return points[near]

    centers = useful(
        np.stack(np.meshgrid(tile_centers(field.width), tile_centers(field.height)), -1).reshape(-1, 2)
    )
    centers = centers[router.space.regions_at(*centers.T) == router.space.region_at(Pixel(*start))]
    landmarks = np.concatenate([shortest[:-1], useful(router.nodes[2:])])
    nodes = np.concatenate([landmarks, centers, [end]])
    spine = np.append(np.arange(len(shortest) - 1), len(nodes) - 1)
    pairs = np.concatenate(
        [
            KDTree(nodes).query_pairs(_LINK_PX, output_type="ndarray"),
            KDTree(landmarks).query_pairs(STONE_SPACING_PX + WALK_PX, output_type="ndarray"),
            np.column_stack([spine[:-1], spine[1:]]),
        ]
    )
    codes = np.sort(pairs @ [len(nodes), 1])
    return nodes, np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], len(nodes)))


def _shifted(field: Field, path: Ints, shift_px: int) -> tuple[Ints, Ints]:
    """The path's waypoints, each with eight others round it, and the legs that lead onwards among them."""
    ring = np.array([(across, down) for across in (0, -1, 1) for down in (0, -1, 1)]) * shift_px
    nodes = (path[:, None] + ring).reshape(-1, 2).clip(0, [field.width - 1, field.height - 1])
    # The end itself is the first of its ring, and has to be the last node.
    nodes = nodes[: len(nodes) - len(ring) + 1]
    return nodes, _pairs_ahead(len(nodes), 3 * len(ring))


def _pairs_ahead(count: int, reach: int) -> Ints:
    """
    >>> _pairs_ahead(4, 2).tolist()
    [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]
    """
    following = np.arange(count) + 1
    return np.column_stack(expand_ranges(following, (following + reach).clip(max=count)))


def _cheapest(router: Router, extra_costs: Floats, nodes: Ints, pairs: Ints) -> Ints:
    """The waypoints from the first node to the last, over those of `pairs` that can be walked."""
    pairs = pairs[router.in_sight(nodes[pairs[:, 0]], nodes[pairs[:, 1]])]
    costs = []
    for batch in np.split(pairs, range(_LEGS_PER_BATCH, len(pairs), _LEGS_PER_BATCH)):
        leg, x, y, step = _samples(nodes[batch[:, 0]], nodes[batch[:, 1]], 2 * _COST_CELL_PX)
        costs.append(
            np.bincount(leg, step * (1 + extra_costs[y // _COST_CELL_PX, x // _COST_CELL_PX])) + _LEG_COST_PX
        )
    graph = csr_array((np.concatenate(costs), (pairs[:, 0], pairs[:, 1])), shape=(len(nodes), len(nodes)))
    previous = dijkstra(graph, directed=False, indices=[0], return_predecessors=True)[1][0]
    steps = [len(nodes) - 1]
    while steps[-1] > 0:
        steps.append(int(previous[steps[-1]]))
    return nodes[steps[::-1]]


def _worst_by_cell(field: Field) -> Floats:
    """The most damage at any corner of each small cell, so that a route errs on the safe side of a range."""
    xs, ys = (
        np.arange(0, side + 1, _COST_CELL_PX).clip(max=side - 1) for side in (field.width, field.height)
    )
    return np.asarray(maximum_filter(field.grid(xs, ys), 2)[1:, 1:])


def _measured(field: Field, path: Ints, speed: float) -> ThreatRoute:
    _, x, y, step = _samples(path[:-1], path[1:], 1)
    damage = float((field.at(x, y) * step).sum() / speed)
    return ThreatRoute(tuple(map(Pixel._make, path.tolist())), round(float(step.sum())), damage)


def _samples(starts: Ints, ends: Ints, spacing_px: int) -> tuple[Ints, Ints, Ints, Floats]:
    """Legs cut into equal steps: each step's leg, the x and y of its middle, and its length."""
    (x, y), (across, down) = starts.T, (ends - starts).T
    lengths = np.hypot(across, down)
    counts = np.ceil(lengths / spacing_px).astype(np.int64).clip(min=1)
    leg, index = expand_ranges(np.zeros_like(counts), counts)
    share = (index + 0.5) / counts[leg]
    x, y = (
        np.rint(origin[leg] + share * span[leg]).astype(np.int64) for origin, span in ((x, across), (y, down))
    )
    return leg, x, y, (lengths / counts)[leg]
