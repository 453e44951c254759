"""The wall that a base is planned round, and the depots behind it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from mapkit.analysis import Base, MapAnalysis, Start
from mapkit.errors import Notice
from mapkit.game import LARVA, TILE_PX, Box, Building, Pixel, RaceRules, Tile, UnitType
from mapkit.ground import Ground, addon_room, placement_fault, spawn_px
from mapkit.planning.layout.kinds import largest_trained
from mapkit.planning.layout.ways import home_reach
from mapkit.planning.placement import is_legal
from mapkit.planning.walls import (
    Reach,
    Reachability,
    Wall,
    WallLocation,
    find_location,
    make_request,
    plan_wall,
)

#: How far from its depot a main is built up, which matters only where it has no bounds of its own.
MAIN_TILES = 36
# Far enough to hold a choke's defenders, and any neutral whose creep reaches the base.
_SURROUNDINGS_TILES = 13
_WALLS_TRIED = 5


class Arrival(NamedTuple):
    """`px` is None if there is no room. `ground` has the gate lifted and the plugs aside."""

    producer: Building
    unit: UnitType
    px: Pixel | None
    ground: Ground


@dataclass(frozen=True, eq=False)
class Perimeter:
    """`large` is the largest unit that the base makes. `wall` may have the status "none"."""

    analysis: MapAnalysis
    start: Start
    rules: RaceRules
    large: UnitType
    wall: Wall

    @property
    def home(self) -> Base:
        return self.analysis.bases[self.start.base]

    @property
    def depot(self) -> Building:
        return Building(self.rules.depot, self.start.tile, "support")

    @property
    def gate(self) -> Building | None:
        return None if self.wall.gate is None else self.wall.buildings[self.wall.gate]

    @cached_property
    def expansion(self) -> list[Building]:
        """The depot that a front wall is there to protect, unless neutrals are in its way."""
        if self.wall.at != "front" or self.wall.status == "none" or self.start.front is None:
            return []
        depot = Building(self.rules.depot, self.analysis.bases[self.start.front].tile, "support")
        return [] if placement_fault(self.bare, depot) else [depot]

    @property
    def buildings(self) -> list[Building]:
        """In build order: a hatchery brings the wall its creep, while a nexus waits until it is safe."""
        if self.rules.depot.spreads_creep:
            return [*self.expansion, *self.wall.buildings]
        return [*self.wall.buildings, *self.expansion]

    @cached_property
    def main(self) -> Box:
        boxes = [self.analysis.partition.bounds[area] for area in self.start.main_areas]
        site = self.depot.footprint
        return Box.around([site, *boxes]).clipped(site.grown(MAIN_TILES * TILE_PX))

    @cached_property
    def surroundings(self) -> Box:
        """A box that holds the main, the front and the wall, with a margin."""
        boxes = [self.main, *(building.footprint for building in self.wall.buildings)]
        boxes += [self.analysis.partition.bounds[area] for area in self.start.front_areas]
        boxes += [Box.at(self.analysis.chokes[choke].px) for choke in self.start.main_chokes]
        return Box.around(boxes).grown(6 * TILE_PX)

    @cached_property
    def bare(self) -> Ground:
        """The ground as the game begins, without the far-off neutrals, which only cost time."""
        window = self.surroundings.grown(_SURROUNDINGS_TILES * TILE_PX)
        return self.analysis.ground.near(window).adding([self.depot])

    @cached_property
    def built(self) -> Ground:
        return self.bare.adding(self.buildings)

    @cached_property
    def closed(self) -> Ground:
        return self.built.adding(self.wall.plugs)

    @cached_property
    def opened(self) -> Ground:
        return self._lifted(self.built)

    def _lifted(self, ground: Ground) -> Ground:
        return ground.without([self.gate] if self.gate else [])

    @cached_property
    def spawns(self) -> list[Arrival]:
        """Where each producer's largest unit appears at some step while the wall goes up."""
        stages = [self.bare.adding(self.buildings[:count]) for count in range(len(self.buildings))]
        found: dict[tuple[Building, Pixel | None], Arrival] = {}
        for stage in reversed([*stages, self.built, self.closed]):
            for producer in stage.buildings:
                if unit := largest_trained(producer.type):
                    px = spawn_px(stage, producer, unit)
                    # Fewer buildings only leave more ways open, so the last stage with this spot decides.
                    if (producer, px) not in found:
                        ground = self._lifted(stage.without(self.wall.plugs))
                        found[producer, px] = Arrival(producer, unit, px, ground)
        return list(found.values())

    def trap(self) -> Building | None:
        """A producer whose largest unit would appear in a nook of the wall, or nowhere."""
        reaches: dict[tuple[UnitType, int], Reach] = {}
        for producer, unit, px, ground in self.spawns:
            walker = self.large if unit == LARVA else unit
            key = (walker, len(ground.buildings))
            if key not in reaches:
                reach = reaches[key] = home_reach(ground, walker, self.surroundings, self.depot)
                if walker not in self.wall.lets_out:
                    # The terrain keeps it in the main, so at the front it need only be able to walk away.
                    reach.regions.update(reach.space.regions_near_edge())
            if px is None or not (reaches[key].surrounds if unit == LARVA else reaches[key].holds)(px):
                return producer
        return None

    def opens_with(self, gas: Building) -> bool:
        """Whether the wall leaks once `gas` replaces its geyser, whose box is larger."""
        if self.wall.status == "none" or self.wall.holds_with_gas:
            return False
        site = find_location(self.analysis, self.rules, self.start, self.wall.at, None)
        assert isinstance(site, WallLocation)
        ground = self.analysis.ground.adding([*self.wall.buildings, *self.wall.plugs, gas])
        return Reachability(site, self.surroundings).inside(ground, self.wall.against, hopping=True).open

    def without_wall(self, why: str) -> "Perimeter":
        wall, reason = self.wall, Notice("unusable", f"the wall that was found is left out: {why}")
        return replace(
            self, wall=Wall(wall.start_tile, wall.race, wall.at, wall.chokes, wall.against, "none", reason)
        )


def find_perimeter(analysis: MapAnalysis, start: Start, rules: RaceRules, large: UnitType) -> Perimeter:
    """The race's default wall, moved if it would take the depot's addon room or shut a unit in."""
    rooms = addon_room(Building(rules.depot, start.tile))
    avoid = [Tile(room.tile.x + x, room.tile.y + y) for room in rooms for x in (0, 1) for y in (0, 1)]
    avoid = [tile for tile in avoid if analysis.terrain.bounds.contains(tile.center)]
    request = replace(
        make_request(analysis, rules.race), rules=replace(rules, large_unit=large), find_closest=False
    )
    for _ in range(_WALLS_TRIED):
        wall = plan_wall(analysis, start, replace(request, avoid=tuple(avoid)))
        perimeter = Perimeter(analysis, start, rules, large, wall)
        if not is_legal(perimeter.bare, perimeter.buildings):
            return perimeter.without_wall("it needs the creep of a base that neutrals block")
        if wall.status == "none" or (trap := perimeter.trap()) is None:
            return perimeter
        if trap not in wall.buildings:
            break
        avoid.append(trap.px.tile)
    return perimeter.without_wall("some unit would appear where it cannot walk out")
