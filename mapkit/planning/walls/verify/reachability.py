"""Who can get in and out. This sees only boxes and exact free space, not how a wall was found.

The owner's depots are goals here, and not obstacles, so a wall holds whether or not they stand.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapkit.analysis import Base
from mapkit.errors import Notice
from mapkit.game import TILE_PX, Box, Building, Pixel, Unit, UnitType
from mapkit.ground import (
    Flood,
    FreeSpace,
    Goals,
    Ground,
    Ints,
    Reach,
    Window,
    regions_at_goals,
    widened,
    with_hops,
)
from mapkit.planning.walls.target import Target

UNKNOWN_TERRAIN = Notice(
    "unknown_terrain",
    "the tile tables lack tiles here, so nothing can be proved; run `mapkit tilesets download`",
)
# A window reaches this far round the chokes, which holds most walls, and widens for buildings up to the
# second distance. That is beyond any planned wall; what a user lists further off is the rest of a base.
_WINDOW_TILES, _FURTHEST_TILES = 5, 24
# Enough for all the questions about one wall.
_FLOODS_KEPT = 48


@dataclass(frozen=True, eq=False)
class Inside(Reach):
    """The ground that is joined to some bases. It is `open` if it leads on to another start."""

    open: bool


class Reachability:
    """Who can walk where at one target, with the chokes that it leaves open taken to be shut.

    `leaks` and `lets_out` give a yes or a no, and flood only a window round the wall. `inside` gives
    the ground that is reached as well, so it floods the whole base and all of `works`.
    """

    def __init__(self, target: Target, works: Box) -> None:
        self.target, self.works = target, works
        self.attackers: Goals = tuple(target.depot(base).footprint for base in target.attackers)
        self.depots: Goals = tuple(target.depot(base).box for base in target.protect)
        self._windows: dict[Box, Window] = {}
        self._floods: dict[tuple[Box, bytes, Box, float], Flood] = {}

    def leaks(self, ground: Ground, unit: UnitType, window: Window | None = None) -> bool:
        """Whether a unit from another start can walk or hop to a protected depot or into its mineral line."""
        return self.flood(ground, unit, window, hopping=True).joins(self.goals(ground), self.attackers)

    def lets_out(self, ground: Ground, unit: UnitType, window: Window | None = None) -> bool:
        """Whether a unit can walk from the innermost protected base to another start."""
        return self.flood(ground, unit, window).joins(self.home(ground), self.attackers)

    def flood(
        self, ground: Ground, unit: UnitType, window: Window | None = None, *, hopping: bool = False
    ) -> Flood:
        window = window or self.window([*ground.buildings, *ground.units])
        obstacles = self.obstacles(ground)
        key = window.box, obstacles.tobytes(), unit.box_at(Pixel(0, 0)), unit.hop_px * hopping
        if key not in self._floods:
            if len(self._floods) >= _FLOODS_KEPT:
                self._floods.clear()
            self._floods[key] = Flood(window, obstacles, unit, hopping=hopping)
        return self._floods[key]

    def window(self, things: Iterable[Building | Unit]) -> Window:
        """A window round the chokes and those of `things` that may be part of a wall at them."""
        target = self.target
        boxes = [thing.box for thing in self.near_the_chokes(things) if not self._is_economy(thing)]
        fixed = Box.around(target.around_lines(_WINDOW_TILES) or [(boxes or self.depots)[0].grown(TILE_PX)])
        return self.window_at(widened(fixed, boxes))

    def near_the_chokes(self, things: Iterable[Building | Unit]) -> list[Building | Unit]:
        near = self.target.around_lines(_FURTHEST_TILES)
        return [thing for thing in things if not near or any(map(thing.box.overlaps, near))]

    def window_at(self, box: Box) -> Window:
        if box not in self._windows:
            self._windows[box] = Window(self.target.analysis.terrain, box, self.target.settled.obstacles)
        return self._windows[box]

    def _is_economy(self, thing: Building | Unit) -> bool:
        if isinstance(thing, Building) and thing.type.is_depot:
            return any(base.tile == thing.tile for base in self.target.analysis.bases)
        return thing.type.is_gas_building

    def obstacles(self, ground: Ground) -> Ints:
        return np.concatenate([ground.obstacles, self.target.shut_exits])

    def goals(self, ground: Ground) -> Goals:
        """What an enemy must not reach: each protected depot, and the middle of each of its mining lanes."""
        return (*_with_what_covers(self.depots, ground), *self._lane_middles)

    def home(self, ground: Ground) -> Goals:
        """Where the owner's units begin."""
        return _with_what_covers(self._start_depot, ground) or self._lane_middles or self.depots[:1]

    @cached_property
    def at_home(self) -> Goals:
        """What the owner's units must reach to be in the base."""
        return (*self._start_depot, *self._lane_middles) or self.depots[:1]

    @property
    def _start_depot(self) -> Goals:
        """An expansion's depot is no home, since it may be one side of a pocket, or of the opening itself."""
        return self.depots[:1] if self.target.protect[0].start else ()

    @cached_property
    def _lane_middles(self) -> Goals:
        middles = {
            Pixel((base.px.x + resource.px.x) // 2, (base.px.y + resource.px.y) // 2)
            for base in self.target.protect
            for resource in base.resources
        }
        return tuple(map(Box.at, sorted(middles)))

    def inside(self, ground: Ground, unit: UnitType) -> Inside:
        """Where a unit can walk or hop to from the protected bases' depots and mineral lines.

        It is only ever called shut in when this one flood has found all the ground that it reaches.
        """
        terrain, homes = ground.terrain, self.goals(ground)
        near = Box.around([self.target.extent.grown(2 * TILE_PX), self.works.grown(3 * TILE_PX)])
        for zone in [near.clipped(terrain.bounds), terrain.bounds]:
            space = FreeSpace(terrain, self.obstacles(ground), unit, zone)
            regions = with_hops(space, regions_at_goals(space, homes, unit))
            if not regions.isdisjoint(regions_at_goals(space, self.attackers, unit)):
                return Inside(space, regions, open=True)
            if regions.isdisjoint(space.regions[space.runs_near_edge(math.ceil(unit.hop_px))].tolist()):
                break
            if self.flood(ground, unit, hopping=True).joins(homes, self.attackers):
                return Inside(space, regions, open=True)
        return Inside(space, regions, open=False)

    @cached_property
    def other_bases(self) -> list[Base]:
        held = {base.id for base in self.target.protect}
        return [base for base in self.target.analysis.bases if base.id not in held]

    def sheltered(self, inside: Inside) -> list[Base]:
        """The target's bases, then the others whose depots lie wholly within a sealed `inside`."""
        target, space = self.target, inside.space
        others = (base for base in self.other_bases if space.window.contains(base.px))
        beside = ((base, space.regions_beside(target.depot(base).box)) for base in others if not inside.open)
        return [*target.protect, *(base for base, regions in beside if regions and regions <= inside.regions)]


def _with_what_covers(depots: Sequence[Box], ground: Ground) -> Goals:
    """`depots`, and the box of any building on a depot's site, since that could hide the depot's own box."""
    centers = [depot.center for depot in depots]
    boxes = ground.building_boxes
    return tuple(dict.fromkeys([*depots, *(box for box in boxes if any(map(box.contains, centers)))]))
