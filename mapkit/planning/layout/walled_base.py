"""The wall that a base is planned round, and the resource depots behind it."""

from dataclasses import dataclass, replace
from functools import cached_property

from mapkit.analysis import Base, MapAnalysis, Start
from mapkit.errors import Notice
from mapkit.game import LARVA, TILE_PX, Box, Building, RaceRules, Tile, Unit, UnitType
from mapkit.ground import Ground, addon_room, placement_fault, spawn_px
from mapkit.planning.sites import home_reach, largest_trained, main_box
from mapkit.planning.walls import Wall, WallRequest, plan_wall

# Far enough to hold a choke's defenders, and any neutral whose creep reaches the base.
_SURROUNDINGS_TILES = 13
# At a cramped choke the best walls may each put a new unit in a pocket, so the next few are tried.
_WALLS_TRIED = 5


@dataclass(frozen=True, eq=False)
class WalledBase:
    """A start with its wall and nothing else built yet.

    `large` is the largest unit that the base will make. `wall` may have the status "none".
    """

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
        """The resource depot that an outer wall is there to protect, unless neutrals are in its way."""
        if self.wall.status == "none" or self.start.front is None:
            return []
        tile = self.analysis.bases[self.start.front].tile
        if self.wall.at == "main" or (self.wall.at == "choke" and tile not in self.wall.protects_tiles):
            return []
        depot = Building(self.rules.depot, tile, "support")
        return [] if placement_fault(self.before_wall, depot) else [depot]

    @property
    def buildings(self) -> list[Building]:
        """The wall and the expansion in build order. A zerg wall begins with the expansion already."""
        return list(dict.fromkeys([*self.wall.buildings, *self.expansion]))

    @cached_property
    def surroundings(self) -> Box:
        """A box that holds the main, the front and the wall, with a margin."""
        boxes = [
            main_box(self.analysis, self.start),
            *(building.footprint for building in self.wall.buildings),
        ]
        boxes += [self.analysis.partition.bounds[area] for area in self.start.front_areas]
        boxes += [Box.at(self.analysis.chokes[choke].px) for choke in self.start.main_chokes]
        return Box.around(boxes).grown(6 * TILE_PX)

    @cached_property
    def before_wall(self) -> Ground:
        """The ground as the game begins, without the far-off neutrals, which only cost time."""
        window = self.surroundings.grown(_SURROUNDINGS_TILES * TILE_PX)
        return self.analysis.ground.near(window).adding([self.depot])

    @cached_property
    def wall_closed(self) -> Ground:
        return self.before_wall.adding([*self.buildings, *self.wall.plugs])

    @cached_property
    def spawns(self) -> dict[tuple[Building, Unit | None], Ground]:
        """Each producer with its largest new unit, or None for no room, at any step while the wall goes up.

        Each comes with the ground at the last such step, with the gate lifted and the plugs aside.
        """
        stages = [self.before_wall.adding(self.buildings[:count]) for count in range(len(self.buildings) + 1)]
        found = {}
        for stage in (*stages, self.wall_closed):
            opened = stage.without([*self.wall.plugs, *filter(None, [self.gate])])
            for producer in stage.buildings:
                if kind := largest_trained(producer.type):
                    px = spawn_px(stage, producer, kind)
                    found[producer, px and Unit(kind, px)] = opened
        return found

    def trapped_producer(self) -> Building | None:
        """A producer whose largest unit would appear in a pocket that it cannot leave, or not at all."""
        for (producer, unit), ground in reversed(self.spawns.items()):
            if unit is None:
                return producer
            reach = home_reach(
                ground, self.large if unit.type == LARVA else unit.type, self.surroundings, self.depot
            )
            # A unit that appears outside the wall may have no short way home, as when it is too large for
            # the plugs' gap or the main's ramp. It need only be able to walk away.
            reach.regions.update(reach.space.regions_near_edge())
            if not (reach.surrounds if unit.type == LARVA else reach.holds)(unit.px):
                return producer
        return None

    def without_wall(self, why: str) -> "WalledBase":
        wall, reason = self.wall, Notice("unusable", f"the wall that was found is left out: {why}")
        none = Wall(
            wall.start_tile, wall.race, wall.at, wall.chokes, wall.against, "none", reason, vs=wall.vs
        )
        return replace(self, wall=none)


def plan_walled_base(
    analysis: MapAnalysis, start: Start, request: WallRequest, large: UnitType
) -> WalledBase:
    """The wall that is asked for, moved if it would take the depot's addon room or shut a unit in."""
    rules = request.rules
    rooms = addon_room(Building(rules.depot, start.tile))
    avoid = [Tile(room.tile.x + x, room.tile.y + y) for room in rooms for x in (0, 1) for y in (0, 1)]
    avoid = [tile for tile in avoid if analysis.terrain.bounds.contains(tile.center)]
    request = replace(request, rules=replace(rules, large_unit=large))
    own_tiles = [base.tile for base in analysis.bases if base.id in (start.base, start.front)]
    for _ in range(_WALLS_TRIED):
        wall = plan_wall(analysis, replace(request, avoid=tuple(avoid)), start, brief=True)
        base = WalledBase(analysis, start, rules, large, wall)
        is_own = wall.status == "partial" and wall.base_tile in own_tiles
        if wall.status != "none" and not (is_own or start.tile in wall.protects_tiles):
            return base.without_wall("it guards another base, and not this main")
        if wall.status == "none" or (producer := base.trapped_producer()) is None:
            return base
        if producer not in wall.buildings:
            break
        avoid.append(producer.px.tile)
    return base.without_wall("some unit would appear where it cannot walk out")
