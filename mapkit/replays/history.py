"""From one player's orders to where their buildings stood, and when.

A replay does not say whether an order was carried out, or whether a building was destroyed. Later orders are
the only evidence: the game does not let a player order a building on top of one that stands.

Nor does it say where the unit with a given tag is. A drone keeps its tag when it becomes a building. Any
other building is told by elimination, and if that leaves several, each of them is marked as in doubt.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from mapkit.formats import Order
from mapkit.game import PYLON, TILE_PX, Building, Tile, UnitType, types
from mapkit.ground import ADDON_OFFSET

Doubt = Literal["cancelled", "lifted"]

# An order that a later one overlaps within 100 seconds was not carried out. After longer than that, it is
# more likely that the building stood and was destroyed.
_RETRY_FRAMES = 2400
# How long a worker may take to reach its site.
_WALK_FRAMES = 400
_FIRST_MINUTE_FRAMES, _SECOND_PYLON_FRAMES = 1440, 100
# A tag is looked for among so many of the latest buildings. The bound keeps a made-up replay quick to read.
_MOST_CANDIDATES = 100
_BUILD_FRAMES = {
    kind: frames
    for frames, names in {
        300: "creep_colony",
        450: "bunker turret pylon battery observatory robotics_support_bay",
        600: "supply_depot refinery assimilator forge extractor evo den nydus_canal",
        750: "cannon",
        1050: "starport stargate",
        1200: "barracks academy factory armory robo pool ultralisk_cavern",
        1800: "command_center nexus hatchery spire",
    }.items()
    for kind in types(names)
}
_OTHER_BUILD_FRAMES = 900


@dataclass(eq=False, slots=True)
class Placement:
    """A building on one site, from `first_frame` until just before `end_frame`.

    `frame` is that of the order which first put it there. It is earlier than `first_frame` for a building
    that lifted and came down on the same tiles. `doubt` says what may have happened to it, and when.
    """

    type: UnitType
    tile: Tile
    frame: int
    first_frame: int
    end_frame: int | None = None
    cancelled: bool = False
    doubt: tuple[Doubt, int] | None = None

    def stands_at(self, frame: int) -> bool:
        return self.first_frame <= frame and (self.end_frame is None or frame < self.end_frame)

    def doubt_at(self, frame: int) -> Doubt | None:
        return self.doubt[0] if self.doubt and self.doubt[1] <= frame else None

    @property
    def earliest_finish(self) -> int:
        return self.frame + _BUILD_FRAMES.get(self.type, _OTHER_BUILD_FRAMES)

    def tiles(self) -> Iterator[tuple[int, int]]:
        (x, y), (width, height) = self.tile, self.type.size_tiles
        return product(range(x, x + width), range(y, y + height))


def follow_orders(
    orders: Sequence[Order], first_depot: Building | None, size_tiles: tuple[int, int]
) -> tuple[Placement, ...]:
    """The placements in the order in which they began. `first_depot` is listed only if it lands again."""
    history = _History(orders, first_depot, size_tiles)
    for order in _not_replaced(orders):
        history.follow(order)
    return history.finish()


def _not_replaced(orders: Sequence[Order]) -> list[Order]:
    """Without those to land or to add on that the same building was given again before it next lifted."""
    kept: list[Order] = []
    following: dict[int | None, Order] = {}
    for order in reversed(orders):
        later, following[order.unit] = following.get(order.unit), order
        is_repeated = later and later.action == order.action and order.unit is not None
        is_soon = later and later.frame - order.frame <= _RETRY_FRAMES
        if not (is_repeated and (order.action == "land" or (order.action == "addon" and is_soon))):
            kept.append(order)
    return kept[::-1]


class _History:
    def __init__(self, orders: Sequence[Order], first_depot: Building | None, size: tuple[int, int]) -> None:
        self._size_tiles = size
        self._placements: list[Placement] = []
        # Those whose order turned out not to have been carried out, and those known to have been finished.
        self._failed: set[Placement] = set()
        self._finished: set[Placement] = set()
        # By tile: the latest placement that covered it, whether or not that still stands.
        self._latest_on: dict[tuple[int, int], Placement] = {}
        self._latest_by_worker: dict[int | None, Placement] = {}
        self._by_tag: dict[int | None, Placement] = {}
        # Those that have no tag yet and were not built over, oldest first.
        self._untagged: dict[Placement, None] = {}
        self._lifted_from: dict[tuple[UnitType, Tile], Placement] = {}
        # By tag: an order that went to one of several buildings.
        self._doubts: dict[int | None, tuple[Doubt, int, list[Placement]]] = {}
        # What a building is told anywhere in the game shows its type, and by when it was finished.
        to_buildings = [order for order in orders if order.action != "build" and order.unit is not None]
        self._type_by_tag = {
            o.unit: o.type.requires[0] if o.type.is_addon else o.type for o in to_buildings if o.type
        }
        self._first_use = {order.unit: order.frame for order in reversed(to_buildings)}
        self._start = first_depot and self._place(first_depot.type, first_depot.tile, 0)
        if self._start:
            self._finished.add(self._start)

    def follow(self, order: Order) -> None:
        kind, tile = order.type, order.tile
        if order.action == "cancel":
            self._cancel(order)
        elif order.action == "lift":
            self._lift(order)
        elif kind is None or tile is None:
            # Only a finished building trains or morphs.
            if len(found := self._given(order)) == 1:
                self._identify(order, found[0])
        elif not self._is_on_map(kind, tile):
            return
        elif order.action == "land":
            self._land(order, kind, tile)
        elif order.action == "addon":
            self._add_on(order, kind, tile)
        else:
            self._build(order, kind, tile)

    def finish(self) -> tuple[Placement, ...]:
        tagged = set(self._by_tag.values())
        for doubt, frame, candidates in self._doubts.values():
            # If one of them was built over afterwards, that was the one.
            for placement in candidates if self._failed.isdisjoint(candidates) else ():
                if placement not in tagged and placement not in self._finished:
                    placement.doubt = placement.doubt or (doubt, frame)
        return tuple(p for p in self._placements if p is not self._start and p not in self._failed)

    def _build(self, order: Order, kind: UnitType, tile: Tile) -> None:
        earlier = self._latest_by_worker.get(order.unit)
        if earlier and earlier not in self._finished and _is_given_up(earlier, order):
            self._fail(earlier)
        placement = self._place(kind, tile, order.frame)
        if order.unit is not None:
            self._latest_by_worker[order.unit] = placement
            # An extractor takes over the geyser's tag instead.
            if kind.race == "zerg" and not kind.is_gas_building:
                self._identify(order, placement)

    def _cancel(self, order: Order) -> None:
        """Given to a finished building, this cancels only its change into a lair or a sunken colony."""
        found = [
            placement
            for placement in self._given(order)
            if placement not in self._finished and placement.end_frame is None
        ]
        if len(found) == 1:
            self._identify(order, found[0])
            found[0].end_frame, found[0].cancelled = order.frame, True
        else:
            self._doubts.setdefault(order.unit, ("cancelled", order.frame, found))

    def _lift(self, order: Order) -> None:
        found = self._given(order)
        if order.tile:
            there = self._latest_on.get(order.tile)
            if not (there and there.type.lifts and there.tile == order.tile and self._is_uncovered(there)):
                return
            found = [there]
            # If it lifts from here, it did not land where it was last told to.
            if (landing := self._by_tag.get(order.unit, there)) is not there:
                self._fail(landing)
        self._take_off(order, found)

    def _take_off(self, order: Order, found: list[Placement]) -> None:
        if len(found) != 1:
            self._doubts.setdefault(order.unit, ("lifted", order.frame, found))
        elif self._is_uncovered(lifted := found[0]):
            # It was built after all, perhaps by a second SCV.
            self._failed.discard(lifted)
            self._identify(order, lifted)
            lifted.end_frame = order.frame
            self._lifted_from[lifted.type, lifted.tile] = lifted

    def _land(self, order: Order, kind: UnitType, tile: Tile) -> None:
        placement = self._place(kind, tile, order.frame)
        if before := self._lifted_from.get((kind, tile)):
            placement.frame = before.frame
        self._identify(order, placement)

    def _add_on(self, order: Order, kind: UnitType, tile: Tile) -> None:
        """A parent that is not beside the addon's site flies there, with no order to lift or land."""
        parent, site = kind.requires[0], Tile(tile.x - ADDON_OFFSET.x, tile.y - ADDON_OFFSET.y)
        there = self._latest_on.get(site)
        if there and (there.type, there.tile) == (parent, site) and self._is_uncovered(there):
            self._failed.discard(there)
            self._identify(order, there)
        elif self._is_on_map(parent, site):
            found = [placement for placement in self._given(order) if placement.type == parent]
            # The only building that the new site may overlap is the one that moves.
            footprint = parent.footprint_at(site)
            self._take_off(
                order, [p for p in found if parent.footprint_at(p.tile).overlaps(footprint)] or found
            )
            self._land(order, parent, site)
        self._place(kind, tile, order.frame)

    def _given(self, order: Order) -> list[Placement]:
        """The buildings that `order` may have gone to."""
        if order.unit in self._by_tag:
            return [self._by_tag[order.unit]]
        found = [p for p in islice(reversed(self._untagged), _MOST_CANDIDATES) if self._fits(p, order)]
        # A building's picture reaches a little beyond its tiles.
        px = order.clicked
        return [
            p for p in found if px and p.type.footprint_at(p.tile).grown(TILE_PX // 2).contains(px)
        ] or found

    def _fits(self, placement: Placement, order: Order) -> bool:
        if order.action == "cancel":
            is_recent = order.frame <= placement.earliest_finish + _WALK_FRAMES
            return is_recent and placement is not self._start and not placement.type.is_addon
        by_then = self._first_use.get(order.unit, order.frame)
        is_finished = placement is self._start or placement.earliest_finish <= by_then
        kind = self._type_by_tag.get(order.unit, placement.type)
        return order.action != "morph" and is_finished and kind.lifts and placement.type == kind

    def _identify(self, order: Order, placement: Placement) -> None:
        self._untagged.pop(placement, None)
        if order.action not in ("build", "cancel"):
            self._finished.add(placement)
        if order.unit is not None:
            self._by_tag[order.unit] = placement

    def _place(self, kind: UnitType, tile: Tile, frame: int) -> Placement:
        placement = Placement(kind, tile, frame, frame)
        for covered in placement.tiles():
            if earlier := self._latest_on.get(covered):
                self._untagged.pop(earlier, None)
            if earlier and earlier.end_frame is None and earlier not in self._failed:
                if frame - earlier.first_frame <= _RETRY_FRAMES and earlier is not self._start:
                    self._fail(earlier)
                else:
                    earlier.end_frame = frame
            self._latest_on[covered] = placement
        self._placements.append(placement)
        self._untagged[placement] = None
        return placement

    def _fail(self, placement: Placement) -> None:
        if placement.end_frame is None:
            self._failed.add(placement)

    def _is_uncovered(self, placement: Placement) -> bool:
        """Whether it has neither left its site nor had another building ordered on it."""
        return placement.end_frame is None and all(self._latest_on[t] is placement for t in placement.tiles())

    def _is_on_map(self, kind: UnitType, tile: Tile) -> bool:
        sides = zip(tile, kind.size_tiles, self._size_tiles, strict=True)
        return all(0 <= first <= limit - size for first, size, limit in sides)


def _is_given_up(earlier: Placement, order: Order) -> bool:
    """Whether a worker that gets another `order` to build cannot have carried out `earlier`.

    A drone is used up by its building, and an SCV is busy with it. A probe is free at once, and players place
    several buildings within a second, but nobody can pay for two pylons at once in the first minute.
    """
    if earlier.type.race != "protoss":
        return earlier.type.race == "zerg" or order.frame < earlier.earliest_finish
    is_soon = order.frame < min(earlier.frame + _SECOND_PYLON_FRAMES, _FIRST_MINUTE_FRAMES)
    return is_soon and earlier.type == order.type == PYLON
