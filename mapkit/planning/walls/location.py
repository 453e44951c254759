"""Where a wall is wanted: the chokes to close, the bases behind them and the starts to keep out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mapkit.analysis import Base, Choke, Encloser, Enclosure, MapAnalysis, Start, is_nearest_start
from mapkit.errors import Notice
from mapkit.game import COMMAND_CENTER, TILE_PX, Box, Building, Place, RaceRules, UnitType
from mapkit.ground import Floats, Ground, Ints

MOST_EXITS = 3
# Two bridges side by side, or the two ways round a rock, are one exit to a player.
_BESIDE_PX = 10 * TILE_PX


@dataclass(frozen=True, eq=False)
class WallLocation:
    """`held` are the bases that the wall must protect, the innermost first; `areas` lie behind `chokes`.

    `open_chokes` are further exits that the wall leaves alone. It is planned as if they were shut.
    """

    analysis: MapAnalysis
    rules: RaceRules
    start: Start
    chokes: tuple[Choke, ...]
    held: tuple[Base, ...]
    areas: frozenset[int]
    open_chokes: tuple[Choke, ...] = ()

    @property
    def rivals(self) -> list[Base]:
        return [base for base in self.analysis.bases if base.start and base.id != self.start.base]

    @property
    def width_px(self) -> int:
        return sum(choke.width_px for choke in self.chokes)

    def depot(self, base: Base) -> Building:
        return Building(self.rules.depot, base.tile, "support")

    def with_depots(self, bases: Iterable[Base]) -> Ground:
        """The ground with the owner's depots standing at its start and at `bases`."""
        depots = dict.fromkeys(map(self.depot, [self.analysis.bases[self.start.base], *bases]))
        return self.analysis.ground.adding(depots)

    @cached_property
    def settled(self) -> Ground:
        """The ground on which the wall is built."""
        return self.with_depots(self.held)

    @cached_property
    def extent(self) -> Box:
        """A box round the held bases and the areas behind the wall."""
        boxes = [self.depot(base).footprint for base in self.held]
        boxes += [self.analysis.partition.bounds[area] for area in self.areas]
        return Box.around(boxes)

    def outside_from(self, rival: Base) -> set[int]:
        """The areas that a rival reaches without passing the chokes."""
        encloser = Encloser(
            self.analysis.partition, self.analysis.bases, self.analysis.bases[self.start.base]
        )
        return set() if rival.area is None else encloser.spread([rival.area], avoiding=self.areas)

    def with_gas_taken(self, ground: Ground) -> Ground:
        """The owner's gas buildings are smaller than the geysers that they replace, except for zerg."""
        geysers = (neutral for neutral in ground.neutrals if neutral.type.is_geyser)
        return ground.adding(Building(self.rules.gas_building, geyser.tile) for geyser in geysers)

    def around_chokes(self, tiles: int) -> list[Box]:
        return [Box.around(map(Box.at, choke.ends_px)).grown(tiles * TILE_PX) for choke in self.chokes]

    def from_each_choke(self, x: Ints, y: Ints) -> Floats:
        """The pixels from each choke's line (rows) to each point (columns)."""
        (x0, y0), (x1, y1) = np.array([choke.ends_px for choke in self.chokes]).transpose(1, 2, 0)[..., None]
        across, down = x1 - x0, y1 - y0
        along = ((x - x0) * across + (y - y0) * down) / np.maximum(across * across + down * down, 1)
        along = along.clip(0, 1)
        return np.asarray(np.hypot(x - x0 - along * across, y - y0 - along * down))

    @cached_property
    def _busiest_choke(self) -> Choke:
        distances, home = self.analysis.distances, self.held[-1].id
        routes = [distances.chokes(rival.id, home) or () for rival in self.rivals]
        return max(
            self.chokes, key=lambda choke: (sum(choke.id in route for route in routes), choke.width_px)
        )

    def main_exit(self, *, with_neighbours: bool) -> "WallLocation":
        """This location with only the exit that most enemies come by, and perhaps those right beside it."""
        main = self._busiest_choke
        walled = tuple(c for c in self.chokes if math.dist(c.px, main.px) <= _BESIDE_PX * with_neighbours)
        return replace(self, chokes=walled, open_chokes=tuple(c for c in self.chokes if c not in walled))


def unreachable(analysis: MapAnalysis, start: Start, unit: UnitType) -> Notice | None:
    """The reason why no wall is needed, if `unit` cannot get here from any other start."""
    space = analysis.ground.free_space(unit)
    beside = {tile: space.regions_beside(COMMAND_CENTER.footprint_at(tile)) for tile in analysis.start_tiles}
    home = beside.pop(start.tile)
    if all(map(home.isdisjoint, beside.values())):
        return Notice("unreachable", f"no {unit.name} can walk here from another start")
    return None


def find_location(
    analysis: MapAnalysis, rules: RaceRules, start: Start, at: Place, choke: int | None
) -> WallLocation | Notice:
    """The site, or the reason why there is none."""
    home = analysis.bases[start.base]
    if at == "main" or choke in start.main_chokes:
        exits = tuple(analysis.chokes[i] for i in start.main_chokes)
        return WallLocation(analysis, rules, start, exits, (home,), frozenset(start.main_areas))
    if choke is None or choke in start.front_chokes:
        if start.front is None:
            return Notice("no_front", "this start has no outer base that a wall could protect")
        exits = tuple(analysis.chokes[i] for i in start.front_chokes)
        held = tuple(dict.fromkeys([home, analysis.bases[start.front]]))
        return WallLocation(analysis, rules, start, exits, held, frozenset(start.front_areas))
    return _location_at_choke(analysis, rules, start, analysis.chokes[choke])


def _location_at_choke(
    analysis: MapAnalysis, rules: RaceRules, start: Start, choke: Choke
) -> WallLocation | Notice:
    """Hold the side of the choke that has a base of ours and the fewest other exits."""
    if choke.blocked_by:
        return Notice("already_blocked", f"neutrals already close choke {choke.id}")
    home = analysis.bases[start.base]
    encloser = Encloser(analysis.partition, analysis.bases, home)
    options: list[tuple[Enclosure, list[Base]]] = []
    for side in set(choke.areas) - encloser.rival_areas:
        line = encloser.enclose({side})
        inside = [base for base in analysis.bases if base.area in line.areas]
        ours = [base for base in inside if is_nearest_start(home, base, analysis.bases, analysis.distances)]
        if ours and choke in line.exits and len(line.exits) <= MOST_EXITS:
            options.append((line, ours))
    if not options:
        message = f"closing choke {choke.id} would protect no base of this start: there are ways round it"
        return Notice("way_round", message)
    line, ours = min(options, key=lambda option: (len(option[0].exits), sorted(option[0].areas)))
    nearest = min(ours, key=lambda base: Box.at(base.px).distance(Box.at(choke.px)))
    held = tuple(dict.fromkeys([home, nearest] if home in ours else [nearest]))
    return WallLocation(
        analysis, rules, start, tuple(analysis.chokes[i] for i in line.open_exits), held, line.areas
    )
