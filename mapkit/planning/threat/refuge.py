"""The nearest spot that no enemy reaches."""

import math

import numpy as np

from mapkit.game import Pixel
from mapkit.ground import FreeSpace, Router, expand_ranges
from mapkit.planning.threat.field import Field

_BAND_PX = 128
_NODES_TRIED = 6


def nearest_safe(field: Field, space: FreeSpace, start: Pixel) -> Pixel | None:
    """The safe pixel with the shortest walk from `start`, which must be free.

    It is exact when the nearest one in a straight line can be walked to straight. Otherwise the candidates
    are that one and the nearest from each bend of the routes to the router's nearest safe nodes.
    """
    direct = _nearest_by_air(field, space, start)
    if direct is None or direct == start:
        return direct
    router = Router(space, [start])
    if router.in_sight(np.array([start]), np.array([direct]))[0]:
        return direct
    lengths = np.where(field.at(*router.nodes.T) == 0, router.lengths_from(0), np.inf)
    nodes = [
        node for node in np.argsort(lengths, kind="stable")[:_NODES_TRIED].tolist() if lengths[node] < np.inf
    ]
    bends = dict.fromkeys(bend for node in nodes for bend in (router.route(0, node) or [])[-3:])
    spots = list(dict.fromkeys([direct, *(_nearest_by_air(field, space, bend) or direct for bend in bends)]))
    return spots[int(Router(space, [start, *spots]).lengths[0, 1:].argmin())]


def _nearest_by_air(field: Field, space: FreeSpace, start: Pixel) -> Pixel | None:
    """Among the pixels that can be walked to. Rows are searched in bands, from the start's outwards."""
    runs, reachable = space.runs, np.flatnonzero(space.regions == space.region_at(start))
    best, best_distance = None, math.inf
    bands = (
        (max(top - start.y, start.y - top - _BAND_PX + 1), top) for top in range(0, field.height, _BAND_PX)
    )
    for distance, top in sorted(bands):
        if distance >= best_distance:
            break
        spans = np.maximum(runs.top[reachable], top), np.minimum(runs.bottom[reachable] + 1, top + _BAND_PX)
        run, y = expand_ranges(*spans)
        left, right = runs.left[reachable[run]], runs.right[reachable[run]]
        x = np.stack(
            field.rows(np.arange(top, top + _BAND_PX)).safe_either_side(
                y - top, np.clip(start.x, left, right)
            )
        )
        distances = np.where((left <= x) & (x <= right), np.hypot(x - start.x, y - start.y), np.inf)
        if distances.min(initial=np.inf) < best_distance:
            side, index = np.unravel_index(distances.argmin(), x.shape)
            best, best_distance = Pixel(int(x[side, index]), int(y[index])), distances[side, index]
    return best
