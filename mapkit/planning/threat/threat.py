"""`Threat`, the answer to one set of enemies."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mapkit import arguments
from mapkit.errors import MapError
from mapkit.game import TILE_PX, WALK_PX, Enemy, Pixel, Unit, UnitType, speed_px_per_second
from mapkit.ground import Floats, FreeSpace, Ground
from mapkit.planning.threat.contours import Contour, tile_centers, trace_contours
from mapkit.planning.threat.field import Field
from mapkit.planning.threat.refuge import nearest_safe
from mapkit.planning.threat.routes import ThreatRoute, cautious_route

Point = tuple[int, int]

#: A point where the unit cannot stand is moved at most this far to one where it can.
SNAP_PX = 4 * TILE_PX
# A larger caution is cut to this. It would give the same route, and the costs could overflow.
_MOST_CAUTION = 1e9


class Threat:
    """The damage per second that `enemies` deal to `unit`, wherever its centre is; made by `Map.threat`.

    Points are pixels. A `Tile` stands for its centre.
    """

    def __init__(self, ground: Ground, enemies: Sequence[Unit], unit: UnitType, seconds: float) -> None:
        self._ground, self.enemies, self.unit = ground, tuple(enemies), unit
        #: How long each enemy first moves straight towards the unit.
        self.seconds = seconds = _amount(seconds, "seconds")
        for index, enemy in enumerate(enemies):
            _on_map(ground, enemy.px, f"enemy {index}")
            if isinstance(enemy, Enemy):
                arguments.flag(enemy.range_upgrade, f"the range_upgrade of enemy {index}")
        self._field = field = Field.of(enemies, unit, seconds, ground.terrain.bounds)
        #: At each tile's centre, whether or not the unit can stand there. Read-only, indexed `[y, x]`.
        self.dps_by_tile: Floats = field.grid(tile_centers(field.width), tile_centers(field.height))
        self.dps_by_tile.setflags(write=False)

    @cached_property
    def dps_by_cell(self) -> Floats:
        """The same at the centre of each 8 px walk cell."""
        xs, ys = (np.arange(WALK_PX // 2, side, WALK_PX) for side in (self._field.width, self._field.height))
        grid = self._field.grid(xs, ys)
        grid.setflags(write=False)
        return grid

    def dps_at(self, px: Point) -> float:
        x, y = _on_map(self._ground, px, "the point")
        return float(self._field.at(np.array([x]), np.array([y]))[0])

    def contours(self, levels: Iterable[float] = (0,)) -> tuple[Contour, ...]:
        """The lines round the ground with more damage than each level, lowest level first.

        At level 0, a unit on any of the points is just out of reach.
        """
        ascending = sorted(set(arguments.each(levels, _amount, "the levels")))
        return trace_contours(self._field, self.dps_by_tile, ascending)

    def nearest_safe(self, px: Point) -> Pixel | None:
        """The spot with no damage that has the shortest way from `px`, or None if the unit can reach none."""
        start = self._standing_spot(_on_map(self._ground, px, "the start"))
        return None if start is None else nearest_safe(self._field, self._space, start)

    def route(self, start: Point, end: Point, *, caution: float = 32) -> ThreatRoute | None:
        """The route that goes `caution` pixels further to spare one hit point, or None if there is no way."""
        caution = _amount(caution, "caution")
        if not speed_px_per_second(self.unit):
            raise MapError("bad_argument", f"{self.unit.name} cannot move, so it has no route")
        start, end = _on_map(self._ground, start, "the start"), _on_map(self._ground, end, "the end")
        if (first := self._standing_spot(start)) is None or (last := self._standing_spot(end, first)) is None:
            return None
        return cautious_route(self._field, self._space, first, last, min(caution, _MOST_CAUTION))

    @cached_property
    def _space(self) -> FreeSpace:
        terrain = self._ground.terrain
        if self.unit.flies:
            return Ground(replace(terrain, walkable=np.ones_like(terrain.walkable))).free_space(self.unit)
        # Enemy buildings stay in the way; units will have moved.
        return self._ground.adding(enemy for enemy in self.enemies if enemy.type.is_building).free_space(
            self.unit
        )

    def _standing_spot(self, px: Pixel, reached_from: Pixel | None = None) -> Pixel | None:
        space = self._space
        if space.fits(px):
            return px
        spot = space.nearest(
            px, None if reached_from is None else space.regions == space.region_at(reached_from)
        )
        return spot if spot and math.dist(px, spot) <= SNAP_PX else None


def _on_map(ground: Ground, point: Point, what: str) -> Pixel:
    px, bounds = arguments.pixel(point, what), ground.terrain.bounds
    if not bounds.contains(px):
        size = f"{bounds.right + 1}x{bounds.bottom + 1}"
        raise MapError("off_map", f"{what} at {px.x},{px.y} is off the map, which is {size} pixels")
    return px


def _amount(value: float, what: str) -> float:
    amount = arguments.number(value, what)
    if not 0 <= amount < math.inf:
        arguments.refuse(what, "a number from 0 up", value)
    return amount
