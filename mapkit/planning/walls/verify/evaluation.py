"""What a set of buildings and plugs does, worked out from their boxes alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from mapkit.analysis import Base
from mapkit.game import (
    GROUND_UNITS,
    LARVA,
    TILE_PX,
    TRAINS,
    WALKS_PER_TILE,
    ZERGLING,
    Box,
    Building,
    Cost,
    Neutral,
    Pixel,
    Unit,
    UnitType,
    prerequisites,
    tech_depth,
    unit_type,
)
from mapkit.ground import Ground, Router, spawn_px, upscale
from mapkit.planning.walls.model import Gap, Leak, Spawn, Wall
from mapkit.planning.walls.verify.caveats import find_caveats, required_neutrals
from mapkit.planning.walls.verify.gaps import sealed_gaps, tightest_gap
from mapkit.planning.walls.verify.reachability import Reach, Reachability

_CREEP_COLONY = unit_type("creep_colony")


class WallEvaluation:
    """The facts about one wall. Each is worked out when first asked for, so a verdict alone is cheap.

    `buildings` are in build order, and `gate` is the one that lifts to let the owner out.
    """

    def __init__(
        self,
        reachability: Reachability,
        against: UnitType,
        buildings: Sequence[Building],
        plugs: Sequence[Unit],
        gate: Building | None,
    ) -> None:
        self.reachability, self.location, self.against = reachability, reachability.location, against
        self.buildings, self.plugs, self.gate = tuple(buildings), tuple(plugs), gate
        self.closed = self.location.analysis.ground.adding([*buildings, *plugs])
        self._reaches: dict[tuple[Box, float], Reach] = {}

    @cached_property
    def holds(self) -> bool:
        """Whether `against` is kept out, both by a flood that allows hops and by an A* search."""
        return not self._reach(self.against, hopping=True).open and self.way_in is None

    @cached_property
    def holds_with_gas(self) -> bool:
        return self.holds and not self._leaks(self.location.with_gas_taken(self.closed))

    @cached_property
    def protected(self) -> list[Base]:
        """The bases behind the wall."""
        return self.reachability.sheltered(self._reach(self.against, hopping=True))

    @cached_property
    def _settled(self) -> Ground:
        return self.location.with_depots(self.protected)

    @cached_property
    def opened(self) -> Ground:
        """The ground as the owner's army finds it: depots standing, the gate lifted and the plugs aside."""
        return self._settled.adding(building for building in self.buildings if building != self.gate)

    @cached_property
    def way_in(self) -> list[Pixel] | None:
        return self.reachability.way_in(self.closed, self.against)

    def way_out(self, unit: UnitType) -> list[Pixel] | None:
        return self.reachability.way_out(self.opened, unit)

    def holds_on_unknown_ground(self) -> bool:
        """Whether the wall still holds if every tile that the tables lack turns out to be walkable."""
        terrain = self.closed.terrain
        if not terrain.unknown.any():
            return True
        worst = replace(terrain, walkable=terrain.walkable | upscale(terrain.unknown, WALKS_PER_TILE))
        return not self._leaks(replace(self.closed, terrain=worst))

    def _leaks(self, ground: Ground) -> bool:
        return self.reachability.inside(ground, self.against, hopping=True).open

    def _reach(self, unit: UnitType, *, hopping: bool) -> Reach:
        """Where `unit` can get to from inside. Types with the same box and the same hop share one answer."""
        key = (unit.box_at(Pixel(0, 0)), unit.hop_px * hopping)
        if key not in self._reaches:
            self._reaches[key] = self.reachability.inside(self.closed, unit, hopping=hopping)
        return self._reaches[key]

    def fill_in(self, blank: Wall) -> Wall:
        """`blank` with everything that follows from the buildings, its status included."""
        holds, walk_in, hops = self.holds, self._walkers_in, self.hops
        leak, leaky = (None, []) if holds else self._leak()
        wall = replace(
            blank,
            status="open" if not holds else "plugged" if self.needs_plugs else "sealed",
            protects_tiles=tuple(base.tile for base in self.protected) if holds else (),
            buildings=self.buildings,
            gate=None if self.gate is None else self.buildings.index(self.gate),
            plugs=self.plugs,
            stops=tuple(unit for unit in GROUND_UNITS if unit not in walk_in and unit not in hops),
            passes=tuple(unit for unit in GROUND_UNITS if unit in walk_in or unit in hops),
            hops=hops,
            lets_out=self.lets_out,
            walled_in=self.walled_in,
            opened_by=self.opened_by if holds else (),
            gaps=tuple(dict.fromkeys([*sealed_gaps(self.closed, self.against), *self._plugged_gaps, *leaky])),
            spawns=self.spawns,
            cost=_cost(self.buildings),
            requires=self.requires,
            relies_on=self.relies_on if holds else (),
            holds_with_gas=self.holds_with_gas,
            leak=leak,
        )
        return replace(wall, caveats=tuple(find_caveats(self.location, wall, self.protected)))

    @cached_property
    def needs_plugs(self) -> bool:
        return bool(self._plugged_gaps or (self.plugs and self._leaks(self.closed.without(self.plugs))))

    @cached_property
    def lets_out(self) -> tuple[UnitType, ...]:
        return _those_that_fit(
            lambda unit: self.reachability.from_home(self.opened, unit).open, largest_first=True
        )

    @cached_property
    def walled_in(self) -> bool:
        """Whether the race's large unit could leave before the wall was built, and no longer can."""
        large = self.location.rules.large_unit
        return large not in self.lets_out and self.reachability.from_home(self._settled, large).open

    @cached_property
    def requires(self) -> tuple[UnitType, ...]:
        needed = {kind for building in self.buildings for kind in prerequisites(building.type)}
        needed -= {building.type for building in self.buildings}
        return tuple(sorted(needed, key=lambda kind: (tech_depth(kind), kind.id)))

    @cached_property
    def _walkers_in(self) -> tuple[UnitType, ...]:
        stopped = [] if self._reach(self.against, hopping=True).open else [self.against]
        return _those_that_fit(lambda unit: self._reach(unit, hopping=False).open, too_large=stopped)

    @cached_property
    def hops(self) -> tuple[UnitType, ...]:
        """The units that cannot walk in but can jump a corner.

        A hop gains at most its length in x and in y, so a unit needs no test if one that much smaller is
        stopped too.
        """
        stopped = [unit for unit in GROUND_UNITS if unit not in self._walkers_in]

        def is_safe(unit: UnitType) -> bool:
            slack = int(unit.hop_px)
            return any(s.width + slack <= unit.width and s.height + slack <= unit.height for s in stopped)

        return tuple(u for u in stopped if u.hop_px and not is_safe(u) and self._reach(u, hopping=True).open)

    @cached_property
    def opened_by(self) -> tuple[int, ...]:
        links = ((i, building) for i, building in enumerate(self.buildings) if building.role == "wall")
        return tuple(
            i
            for i, building in links
            if not building.type.is_gas_building and self._leaks(self.closed.without([building]))
        )

    @cached_property
    def _plugged_gaps(self) -> list[Gap]:
        """The gap that each row of plugs stands in."""
        rows: list[list[Unit]] = []
        for plug in self.plugs:
            beside = [row for row in rows if any(_seals(plug.box, other.box, self.against) for other in row)]
            joined = [plug, *(other for row in beside for other in row)]
            rows = [*(row for row in rows if row not in beside), joined]
        gaps = []
        for row in rows:
            ground, place = self.closed.without(row), Box.around(plug.box for plug in row)
            route = self.reachability.way_in(ground, self.against)
            if route and (gap := tightest_gap(ground, self.against, route, [place])):
                gaps.append(gap)
        return gaps

    def _leak(self) -> tuple[Leak | None, list[Gap]]:
        boxes = [building.box for building in self.buildings]
        if self.way_in is None:
            hop = self._reach(self.against, hopping=True).hop_near(boxes)
            return hop and Leak(self.against, hop, (hop,)), []
        space, home = self.closed.free_space(self.against), self.way_in[0]
        rivals = (space.nearest(rival.px) for rival in self.location.rivals)
        ends = [px for px in rivals if px and space.region_at(px) == space.region_at(home)]
        ends = ends or self.way_in[-1:]
        router = Router(space, [home, *ends])
        nearest = 1 + int(router.lengths_from(0)[1 : 1 + len(ends)].argmin())
        route = tuple(router.straightened(router.route(0, nearest) or self.way_in)[::-1])
        if gap := tightest_gap(self.closed, self.against, route, boxes):
            return Leak(self.against, gap.px, route), [gap]
        # The way passes no building at all, so name where it enters the base.
        inner = (
            px
            for px in self.way_in[::-1]
            if self.location.analysis.partition.area_at(px) in self.location.areas
        )
        return Leak(self.against, next(inner, route[-1]), route), []

    @cached_property
    def spawns(self) -> tuple[Spawn, ...]:
        depots = [self.location.depot(base) for base in self.location.held]
        ground = self._settled.adding([*self.buildings, *self.plugs])
        spawns = []
        for index, producer in enumerate(self.buildings):
            for unit in () if producer in depots else TRAINS.get(producer.type, ()):
                px = spawn_px(ground, producer, unit)
                spawns.append(Spawn(index, unit, px, px is not None and self._is_inside(ground, unit, px)))
        return tuple(spawns)

    def _is_inside(self, ground: Ground, unit: UnitType, px: Pixel) -> bool:
        """Whether the unit can walk home, or, if it fits through the wall, whether it starts behind it."""
        walker = ZERGLING if unit == LARVA else unit
        sides, own = self._reach(self.against, hopping=True), self._reach(walker, hopping=False)
        if sides.open:
            return self.location.analysis.partition.area_at(px, TILE_PX) in self.location.areas
        if own.open:
            return sides.surrounds(px)
        if any(self.location.depot(base).box.grown(8 * TILE_PX).contains(px) for base in self.protected):
            # The owner's depot may shut the unit in, and the floods above leave depots out.
            own = self.reachability.from_home(ground, walker)
        return own.surrounds(px) if unit == LARVA else own.holds(px)

    @cached_property
    def relies_on(self) -> tuple[Neutral, ...]:
        window = self._reach(self.against, hopping=True).space.window
        return required_neutrals(self.closed, window, self.location.analysis.chokes, self._leaks)


def _those_that_fit(
    fits: Callable[[UnitType], bool], too_large: Sequence[UnitType] = (), *, largest_first: bool = False
) -> tuple[UnitType, ...]:
    """The ground units for which `fits` is true.

    It is not asked about a unit that is smaller than one that passed, or larger than one that failed.
    """
    passed: list[UnitType] = []
    failed = list(too_large)
    for unit in reversed(GROUND_UNITS) if largest_first else GROUND_UNITS:
        if any(map(unit.fits_within, passed)) or (
            not any(f.fits_within(unit) for f in failed) and fits(unit)
        ):
            passed.append(unit)
        else:
            failed.append(unit)
    return tuple(unit for unit in GROUND_UNITS if unit in passed)


def _cost(buildings: Sequence[Building]) -> Cost:
    """A sunken or spore colony is paid for twice: as a creep colony, and to change."""
    kinds = [building.type for building in buildings]
    kinds += [_CREEP_COLONY for kind in kinds if _CREEP_COLONY in kind.requires]
    return Cost(sum(kind.cost.minerals for kind in kinds), sum(kind.cost.gas for kind in kinds))


def _seals(one: Box, other: Box, against: UnitType) -> bool:
    across, down = one.gap(other)
    return across < against.width and down < against.height
