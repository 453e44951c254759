"""Ground and air distances between bases."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from numbers import Integral

import numpy as np

from mapkit.analysis.model import Base, Choke
from mapkit.errors import MapError
from mapkit.game import SCV, TILE_PX, Pixel
from mapkit.ground import FreeSpace, Ground, Router

Table = tuple[tuple[int | None, ...], ...]


def base_spots(bases: Sequence[Base], space: FreeSpace) -> list[Pixel | None]:
    """For each base, where the unit stands at the depot site, if it can."""
    spots = ((base.px, space.nearest(base.px)) for base in bases)
    return [spot if spot and math.dist(spot, px) <= 4 * TILE_PX else None for px, spot in spots]


class Distances:
    """Tables by base id, from depot centre to depot centre.

    `ground_px` is a worker's shortest walk with the neutrals standing, and None where it has no way.
    """

    def __init__(self, bases: Sequence[Base], ground: Ground | None, chokes: Sequence[Choke]) -> None:
        self.air_px = tuple(tuple(round(math.dist(one.px, other.px)) for other in bases) for one in bases)
        self._chokes = chokes
        spots = base_spots(bases, ground.free_space(SCV)) if ground else []
        #: For each base where a worker can stand, its point in the router.
        self._point_of = {
            base: index for index, base in enumerate(np.flatnonzero([bool(px) for px in spots]).tolist())
        }
        if ground and self._point_of:
            self._router = Router(ground.free_space(SCV), [px for px in spots if px], in_the_open=True)

    @cached_property
    def ground_px(self) -> Table:
        ids = range(len(self.air_px))
        return tuple(tuple(self.between(one, other) for other in ids) for one in ids)

    def between(self, one: int | Base, other: int | Base) -> int | None:
        """One entry of `ground_px`, without the cost of the whole table."""
        one, other = self._id(one), self._id(other)
        if one == other:
            return 0
        if (points := self._points(one, other)) is None:
            return None
        length = float(self._router.lengths_from(points[0])[points[1]])
        return round(length) if math.isfinite(length) else None

    def to_pixels(self, base: int, pixels: Sequence[Pixel]) -> list[float]:
        """The walks from a base to places in the open; infinite where there is no way."""
        if base not in self._point_of or not pixels:
            return [math.inf] * len(pixels)
        return list(self._router.lengths_to(self._point_of[base], np.array(pixels)).tolist())

    def _id(self, base: object) -> int:
        number = base.id if isinstance(base, Base) else base
        if not isinstance(number, Integral) or not 0 <= int(number) < len(self.air_px):
            message = f"no base {number!r:.60}; this map has {len(self.air_px)}, numbered from 0"
            raise MapError("unknown_base", message)
        return int(number)

    def _points(self, one: int, other: int) -> tuple[int, int] | None:
        """The two bases' points in the router, the lower id first so that both directions agree."""
        if one not in self._point_of or other not in self._point_of:
            return None
        return self._point_of[min(one, other)], self._point_of[max(one, other)]

    def waypoints_px(self, from_base: int | Base, to_base: int | Base) -> tuple[Pixel, ...] | None:
        """The route that `ground_px` measures."""
        from_base, to_base = self._id(from_base), self._id(to_base)
        if (points := self._points(from_base, to_base)) is None:
            return None
        route = self._router.route(*points)
        return None if route is None else tuple(route if from_base < to_base else route[::-1])

    def chokes(self, from_base: int | Base, to_base: int | Base) -> tuple[int, ...] | None:
        """The ids of the chokes on that route, in walking order."""
        route = self.waypoints_px(from_base, to_base)
        return None if route is None else chokes_crossed(route, self._chokes)


def chokes_crossed(route: Sequence[Pixel], chokes: Sequence[Choke]) -> tuple[int, ...]:
    """The chokes that a route crosses, in order. Stepping over one and straight back does not count."""
    if len(route) < 2 or not chokes:
        return ()
    ends = np.array([choke.ends_px for choke in chokes], dtype=np.float64)
    # The odd fractions keep waypoints off the chokes' lines, where a crossing would count twice.
    legs = np.array(list(pairwise(route))) + np.array([0.013, 0.007])
    start, along = legs[:, :1], legs[:, 1:] - legs[:, :1]
    across, offset = ends[:, 1] - ends[:, 0], ends[:, 0] - start
    turn = along[..., 0] * across[:, 1] - along[..., 1] * across[:, 0]
    turn[turn == 0] = np.nan
    on_leg = (offset[..., 0] * across[:, 1] - offset[..., 1] * across[:, 0]) / turn
    on_choke = (offset[..., 0] * along[..., 1] - offset[..., 1] * along[..., 0]) / turn
    leg, hit = np.nonzero((on_leg >= 0) & (on_leg < 1) & (on_choke >= 0) & (on_choke <= 1))
    crossed: list[int] = []
    for index in hit[np.argsort(leg + on_leg[leg, hit], kind="stable")].tolist():
        if crossed and crossed[-1] == chokes[index].id:
            crossed.pop()
        else:
            crossed.append(chokes[index].id)
    return tuple(crossed)
