"""What one wall has to do: the bases to protect, where attackers come from, and the chokes to close."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mapkit.analysis import Base, Choke, MapAnalysis, Start, chokes_crossed
from mapkit.errors import Notice
from mapkit.game import COMMAND_CENTER, TILE_PX, Box, Building, Neutral, Pixel, RaceRules, UnitType
from mapkit.ground import Floats, Ground, Ints, Mask, addon_room, barriers, from_lines
from mapkit.planning.walls.model import Wall

#: A wall may lean on a patch of its own minerals only if that has this many, and so lasts past the opening.
RICH_PATCH = 1000
# Two bridges side by side, or the two ways round a rock, are one exit to a player.
_BESIDE_PX = 10 * TILE_PX
# A wall this near to its chokes is at them, even if the same passage has another choke that is nearer still.
# There is often no building ground any nearer.
_AT_A_CHOKE_PX = 8 * TILE_PX
_EXPANSION_ROOM_PX = 2 * TILE_PX


@dataclass(frozen=True, eq=False)
class Target:
    """The planner and the proof see only this, whether a main, a front, a base or chokes were asked for."""

    analysis: MapAnalysis
    rules: RaceRules
    owner: Start
    #: The bases that the wall is for, innermost first. The owner's workers and army begin at the first.
    protect: tuple[Base, ...]
    #: The starts that enemies walk from.
    attackers: tuple[Base, ...]
    #: The chokes to close.
    lines: tuple[Choke, ...]
    #: The areas behind them.
    areas: frozenset[int]
    #: Further exits, which the wall leaves open. It is planned and proved as if they were shut.
    left_open: tuple[Choke, ...] = ()
    #: Whether a wall at only some of `lines` is better than none.
    may_be_partial: bool = False
    #: Chokes at which the wall must not stand instead, though it would keep the enemy out there too.
    not_at: tuple[Choke, ...] = ()

    @property
    def width_px(self) -> int:
        return sum(choke.width_px for choke in self.lines)

    @cached_property
    def shut_exits(self) -> Ints:
        """Obstacles across the chokes that are `left_open`."""
        return barriers(choke.ends_px for choke in self.left_open)

    def described_in(self, wall: Wall) -> Wall:
        return replace(wall, chokes=tuple(choke.id for choke in self.lines), base_tile=self.protect[-1].tile)

    def depot(self, base: Base) -> Building:
        return Building(self.rules.depot, base.tile, "support")

    def with_depots(self, bases: Iterable[Base]) -> Ground:
        """The ground with the owner's depots standing at its start and at `bases`."""
        depots = dict.fromkeys(map(self.depot, [self.analysis.bases[self.owner.base], *bases]))
        return self.analysis.ground.adding(depots)

    def with_depots_among(self, buildings: Sequence[Building]) -> "Target":
        """If `buildings` have an expansion a little off mapkit's site, that is the depot to protect."""

        def as_built(base: Base) -> Base:
            site = self.depot(base).footprint
            tiles = [b.tile for b in buildings if b.type.is_depot and b.footprint.overlaps(site)]
            return base if base.start or not tiles or base.tile in tiles else replace(base, tile=tiles[0])

        return replace(self, protect=tuple(map(as_built, self.protect)))

    @cached_property
    def settled(self) -> Ground:
        """The ground on which the wall is built."""
        return self.with_depots(self.protect)

    @cached_property
    def with_gas_taken(self) -> Ground:
        """A refinery or an assimilator is smaller than the geyser that it replaces."""
        ground = self.analysis.ground
        geysers = (neutral for neutral in ground.neutrals if neutral.type.is_geyser)
        return ground.adding(Building(self.rules.gas_building, geyser.tile, "support") for geyser in geysers)

    @cached_property
    def minerals(self) -> tuple[Neutral, ...]:
        """The patches that the owner mines behind the wall."""
        behind = (base for base in self.analysis.bases if base in self.protect or base.area in self.areas)
        return tuple(patch for base in behind for patch in base.minerals)

    @cached_property
    def mid_game(self) -> Ground:
        """The ground with the gas taken, and all but the rich patches mined out."""
        return self.with_gas_taken.without(patch for patch in self.minerals if patch.amount < RICH_PATCH)

    @cached_property
    def late_game(self) -> Ground:
        """The ground with the gas taken, and every patch mined out."""
        return self.with_gas_taken.without(self.minerals)

    @cached_property
    def extent(self) -> Box:
        """A box round the protected bases and the ground behind the wall, even once they are mined out."""
        if any(neutral in self.minerals for choke in self.analysis.chokes for neutral in choke.blocked_by):
            return self.analysis.terrain.bounds
        boxes = [self.depot(base).footprint for base in self.protect]
        return Box.around(boxes + [self.analysis.partition.bounds[area] for area in self.areas])

    @cached_property
    def expansions(self) -> list[Building]:
        """The depots that the owner has yet to build behind the wall."""
        return [self.depot(base) for base in self.protect if base.id != self.owner.base]

    def crowds_an_expansion(self, kind: UnitType, x: Ints, y: Ints) -> Mask:
        """Whether each site is on the ground round an expansion, which its workers and new units need."""
        width, height = (side * TILE_PX // 2 for side in kind.size_tiles)
        crowded = np.zeros(len(x), dtype=bool)
        for depot in self.expansions:
            for room in (
                depot.footprint.grown(_EXPANSION_ROOM_PX),
                *(a.footprint for a in addon_room(depot)),
            ):
                left, top, right, bottom = room.grown(width, height)
                crowded |= (x > left) & (x <= right) & (y > top) & (y <= bottom)
        return crowded

    def around_lines(self, tiles: int) -> list[Box]:
        return [Box.around(map(Box.at, choke.ends_px)).grown(tiles * TILE_PX) for choke in self.lines]

    def from_each_line(self, x: Ints, y: Ints) -> Floats:
        """The pixels from each line (rows) to each point (columns)."""
        return from_lines([choke.ends_px for choke in self.lines], x, y)

    def is_nearer_to_another_choke(self, pieces: Sequence[Pixel]) -> bool:
        """Whether a wall of these pieces stands at one of the chokes `not_at`, rather than at its own."""
        lines = ([choke.ends_px for choke in chokes] for chokes in (self.lines, self.not_at))
        own, other = (from_lines(each, *np.array(pieces).T).min(axis=0).mean() for each in lines)
        return bool(own > max(other, _AT_A_CHOKE_PX))

    @cached_property
    def inside_open_exits(self) -> list[Pixel]:
        """A point just behind each choke that is left open."""
        partition, points = self.analysis.partition, []
        for choke in self.left_open:
            (x0, y0), (x1, y1) = choke.ends_px
            step = 2 * TILE_PX / max(math.hypot(x1 - x0, y1 - y0), 1)
            dx, dy = round((y0 - y1) * step), round((x1 - x0) * step)
            sides = (Pixel(choke.px.x + dx, choke.px.y + dy), Pixel(choke.px.x - dx, choke.px.y - dy))
            points += [px for px in sides if partition.area_at(px) in self.areas]
        return points

    @cached_property
    def usual_routes(self) -> list[tuple[Pixel, ...]]:
        """The owner's routes without the wall, shortest first, but none by an exit that is left open.

        They lead to its start if that lies outside the wall, and else to the enemy.
        """
        distances, home, source = (
            self.analysis.distances,
            self.analysis.bases[self.owner.base],
            self.protect[0],
        )
        ends = self.attackers if home.area in self.areas else (home,)
        nearest_first = sorted(ends, key=lambda end: distances.between(source, end) or 0)
        routes = filter(None, (distances.waypoints_px(source, end) for end in nearest_first))
        return [route for route in routes if not chokes_crossed(route, self.left_open)]

    def leaving_open(self, chokes: Sequence[Choke]) -> "Target":
        lines = tuple(choke for choke in self.lines if choke not in chokes)
        return replace(self, lines=lines, left_open=tuple(dict.fromkeys([*self.left_open, *chokes])))

    @cached_property
    def _main_exit(self) -> Choke:
        """The one that most enemies come by."""
        routes = [self.analysis.distances.chokes(a.id, self.protect[-1].id) or () for a in self.attackers]
        return max(self.lines, key=lambda choke: (sum(choke.id in route for route in routes), choke.width_px))

    @cached_property
    def distant_exits(self) -> list[Choke]:
        """Those of `lines` that are not right beside the main exit."""
        others = self.lines if len(self.lines) > 1 else ()
        return [choke for choke in others if math.dist(choke.px, self._main_exit.px) > _BESIDE_PX]

    def partial_targets(self) -> Iterator["Target"]:
        """The main exit, first with those right beside it, and then alone."""
        if self.may_be_partial and len(self.lines) > 1:
            if 0 < len(self.distant_exits) < len(self.lines) - 1:
                yield self.leaving_open(self.distant_exits)
            yield self.leaving_open([choke for choke in self.lines if choke != self._main_exit])

    def unreachable(self, unit: UnitType) -> Notice | None:
        """The reason why no wall is needed, if `unit` cannot get here from any attacker."""
        space = self.analysis.ground.free_space(unit)
        home, *others = (
            space.regions_beside(COMMAND_CENTER.footprint_at(base.tile))
            for base in (self.protect[0], *self.attackers)
        )
        if all(map(home.isdisjoint, others)):
            return Notice("unreachable", f"no {unit.name} can walk here from another start")
        return None
