"""From one player's orders to where their buildings stood, and when.

A replay does not say whether an order was carried out, or whether a building was destroyed. Later orders are
the only evidence: the game does not let a player order a building on top of one that stands.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from mapkit.formats import Order
from mapkit.game import Building, Tile, UnitType, unit_type
from mapkit.ground import ADDON_OFFSET

# An order that a later one overlaps within 100 seconds was not carried out. After longer than that, it is
# more likely that the building stood and was destroyed.
_RETRY_FRAMES = 2400
# No real player has more buildings that lift. The bound keeps a made-up replay from taking minutes.
_MOST_LIFTERS = 100
# How long an SCV is busy with each building.
_SCV_FRAMES = {
    unit_type(name): frames
    for frames, names in {
        450: "bunker turret",
        600: "supply_depot refinery",
        900: "engineering_bay science_facility",
        1050: "starport",
        1200: "barracks academy factory armory",
        1800: "command_center",
    }.items()
    for name in names.split()
}


@dataclass(eq=False, slots=True)
class Placement:
    """A building on one site, from `first_frame` until just before `end_frame`.

    `frame` is that of the order which first put it there. It is earlier than `first_frame` for a building
    that lifted and came down on the same tiles.
    """

    type: UnitType
    tile: Tile
    frame: int
    first_frame: int
    end_frame: int | None = None

    def stands_at(self, frame: int) -> bool:
        return self.first_frame <= frame and (self.end_frame is None or frame < self.end_frame)

    def tiles(self) -> Iterator[tuple[int, int]]:
        (x, y), (width, height) = self.tile, self.type.size_tiles
        return product(range(x, x + width), range(y, y + height))


def follow_orders(
    orders: Iterable[Order], first_depot: Building | None, size_tiles: tuple[int, int]
) -> tuple[Placement, ...]:
    """The placements in the order in which they began. `first_depot` is listed only if it lands again."""
    history = _History(size_tiles)
    start = first_depot and history.start_with(first_depot)
    for order in orders:
        history.follow(order)
    return tuple(p for p in history.placements if p is not start and p not in history.failed)


class _History:
    def __init__(self, size_tiles: tuple[int, int]) -> None:
        self.placements: list[Placement] = []
        #: Those whose order turned out not to have been carried out.
        self.failed: set[Placement] = set()
        self._size_tiles = size_tiles
        # By tile: the latest placement that covered it, whether or not that still stands.
        self._latest_on: dict[tuple[int, int], Placement] = {}
        self._standing_lifters: dict[Placement, None] = {}
        self._latest_by_worker: dict[int, Placement] = {}
        # By the building that got the order, or by its type where the selection is not known.
        self._latest_landing: dict[int | UnitType, Placement] = {}
        self._in_the_air: dict[UnitType, int] = {}
        self._lifted_from: dict[tuple[UnitType, Tile], Placement] = {}
        self._start: Placement | None = None

    def start_with(self, depot: Building) -> Placement:
        self._start = self._place(depot.type, depot.tile, 0)
        return self._start

    def follow(self, order: Order) -> None:
        if order.type is None:
            self._lift(order)
        elif self._is_on_map(order.type, order.tile):
            if order.action == "land":
                self._land(order, order.type)
            elif order.action == "addon":
                self._add_on(order, order.type)
            else:
                self._build(order, order.type)

    def _build(self, order: Order, kind: UnitType) -> None:
        earlier = None if order.unit is None else self._latest_by_worker.get(order.unit)
        if earlier and _worker_is_busy(earlier, order.frame):
            self._fail(earlier)
        placement = self._place(kind, order.tile, order.frame)
        if order.unit is not None:
            self._latest_by_worker[order.unit] = placement

    def _add_on(self, order: Order, kind: UnitType) -> None:
        """A parent that is not beside the addon's site flies there, with no order to lift or land."""
        parent, tile = kind.requires[0], Tile(order.tile.x - ADDON_OFFSET.x, order.tile.y - ADDON_OFFSET.y)
        there = self._standing_on(tile)
        if not (there and (there.type, there.tile) == (parent, tile)) and self._is_on_map(parent, tile):
            latest = islice(reversed(self._standing_lifters), _MOST_LIFTERS)
            candidates = [placement for placement in latest if placement.type == parent]
            nearest = min(candidates, key=lambda p: (self._has_addon(p), _steps(p.tile, tile)), default=None)
            if nearest:
                self._end(nearest, order.frame)
            self._place(parent, tile, order.frame)
        self._place(kind, order.tile, order.frame)

    def _lift(self, order: Order) -> None:
        lifted = self._latest_on.get(order.tile)
        if not (lifted and lifted.type.lifts and lifted.tile == order.tile and lifted.end_frame is None):
            return
        if lifted in self.failed:
            # Only a finished building lifts, so it was built after all, perhaps by a second SCV.
            if any(self._latest_on[tile] is not lifted for tile in lifted.tiles()):
                return
            self.failed.remove(lifted)
        landing = None if order.unit is None else self._latest_landing.get(order.unit)
        if landing and landing is not lifted:
            self._fail(landing)
        self._end(lifted, order.frame)
        self._in_the_air[lifted.type] = self._in_the_air.get(lifted.type, 0) + 1
        self._lifted_from[lifted.type, lifted.tile] = lifted

    def _land(self, order: Order, kind: UnitType) -> None:
        """A second order to land, with no lift in between, replaces the first."""
        flying = self._in_the_air.get(kind, 0)
        earlier = self._latest_landing.get(kind if order.unit is None else order.unit)
        if earlier and earlier.end_frame is None and (order.unit is not None or not flying):
            self._fail(earlier)
        else:
            self._in_the_air[kind] = max(flying - 1, 0)
        placement = self._place(kind, order.tile, order.frame)
        if before := self._lifted_from.get((kind, order.tile)):
            placement.frame = before.frame
        self._latest_landing[kind] = placement
        if order.unit is not None:
            self._latest_landing[order.unit] = placement

    def _place(self, kind: UnitType, tile: Tile, frame: int) -> Placement:
        placement = Placement(kind, tile, frame, frame)
        for covered in placement.tiles():
            if earlier := self._standing_on(covered):
                if frame - earlier.first_frame <= _RETRY_FRAMES and earlier is not self._start:
                    self._fail(earlier)
                else:
                    self._end(earlier, frame)
            self._latest_on[covered] = placement
        if kind.lifts:
            self._standing_lifters[placement] = None
        self.placements.append(placement)
        return placement

    def _end(self, placement: Placement, frame: int) -> None:
        placement.end_frame = frame
        self._standing_lifters.pop(placement, None)

    def _fail(self, placement: Placement) -> None:
        if placement.end_frame is None:
            self.failed.add(placement)
            self._standing_lifters.pop(placement, None)

    def _standing_on(self, tile: tuple[int, int]) -> Placement | None:
        latest = self._latest_on.get(tile)
        return latest if latest and latest.end_frame is None and latest not in self.failed else None

    def _has_addon(self, parent: Placement) -> bool:
        beside = self._standing_on((parent.tile.x + ADDON_OFFSET.x, parent.tile.y + ADDON_OFFSET.y))
        return beside is not None and beside.type.is_addon

    def _is_on_map(self, kind: UnitType, tile: Tile) -> bool:
        sides = zip(tile, kind.size_tiles, self._size_tiles, strict=True)
        return all(0 <= first <= limit - size for first, size, limit in sides)


def _worker_is_busy(earlier: Placement, frame: int) -> bool:
    """Whether a worker that gets another order to build at `frame` cannot have carried out `earlier`.

    A drone is used up by its building. A probe is free at once, and players place several within a second.
    """
    return earlier.type.race == "zerg" or frame - earlier.first_frame < _SCV_FRAMES.get(earlier.type, 0)


def _steps(one: Tile, other: Tile) -> int:
    return abs(one.x - other.x) + abs(one.y - other.y)
