"""Each start as a player sees it: its main, its natural, and the front that a first wall holds."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mapkit.analysis.areas import Partition
from mapkit.analysis.distances import Distances
from mapkit.analysis.model import Base, Choke, Start
from mapkit.game.geometry import TILE_PX, Pixel

# When choosing the natural, a base without gas counts as this much further away, and a sheltered one as nearer.
NO_GAS_FACTOR, SHELTERED_FACTOR = 1.6, 0.55
# What holding a choke costs beyond its width, so that one exit beats two of half the width.
CHOKE_OVERHEAD_PX = 64
# Defences further than this from the depot no longer cover it, and each further pixel costs half of one in width.
COVER_PX = 13 * TILE_PX
# A line further out must be this much cheaper to hold.
WORTH_ADVANCING = 0.8
MOST_AREAS_ADVANCED = 3


class Enclosure(NamedTuple):
    """Areas that are cut off from the other starts once `exits` are closed."""

    areas: frozenset[int]
    exits: tuple[Choke, ...]


def find_starts(bases: Sequence[Base], partition: Partition | None, distances: Distances) -> tuple[Start, ...]:
    return tuple(_Outlook(base, bases, partition, distances).start() for base in bases if base.start)


class _Outlook:
    """The map from one start."""

    def __init__(self, home: Base, bases: Sequence[Base], partition: Partition | None, distances: Distances):
        self.home, self.bases, self.distances = home, bases, distances
        self.areas, self.chokes = (partition.areas, partition.chokes) if partition else ((), ())
        self.rivals = [base for base in bases if base.start and base.id != home.id]
        self.rival_areas = {base.area for base in self.rivals if base.area not in (None, home.area)}
        self.through_blockers = False
        if home.area is not None and self.rival_areas.isdisjoint(self._spread([home.area])):
            # Nobody can walk here yet, so the exits are those that lead to the others once cleared.
            self.through_blockers = True

    def start(self) -> Start:
        home = self.home
        others = sorted((base for base in self.bases if base.id != home.id), key=self._walk_then_flight)
        expansions = tuple(base.id for base in others)
        if home.area is None:
            return Start(home.tile, home.id, None, None, None, (), (), expansions, (), ())
        choices = [base for base in others if not base.start and base.minerals and self._is_ours(base)]
        held = {base.area for base in choices if base.geysers}
        main = self._tightest({home.area}, lambda area: area not in held, lambda _: None)
        natural = min(choices, key=lambda base: self._appeal(base, main), default=None)
        outer = [base for base in choices if base.area not in main.areas]
        front, line = self._front(main, natural, outer)
        return Start(
            tile=home.tile,
            base=home.id,
            main_area=home.area,
            natural=natural and natural.id,
            front=front and front.id,
            main_chokes=_open_ids(main.exits),
            front_chokes=_open_ids(line.exits),
            expansions=expansions,
            main_areas=tuple(sorted(main.areas)),
            front_areas=tuple(sorted(line.areas)),
        )

    def _walk(self, one: Base, other: Base) -> float:
        length = self.distances.ground_px[one.id][other.id]
        return math.inf if length is None else length

    def _walk_then_flight(self, base: Base) -> tuple[float, float]:
        return self._walk(self.home, base), math.dist(self.home.px, base.px)

    def _is_ours(self, base: Base) -> bool:
        """Whether a worker can walk there, and sooner than any rival's."""
        walk = self._walk(self.home, base)
        return base.area is not None and walk < min([self._walk(r, base) for r in self.rivals], default=math.inf)

    def _appeal(self, base: Base, main: Enclosure) -> float:
        """The lower the better."""
        if not base.geysers:
            return self._walk(self.home, base) * NO_GAS_FACTOR * (NO_GAS_FACTOR if base.area in main.areas else 1)
        return self._walk(self.home, base) * (SHELTERED_FACTOR if base.area in main.areas else 1)

    def _front(self, main: Enclosure, natural: Base | None, outer: list[Base]) -> tuple[Base | None, Enclosure]:
        first = natural if natural in outer else next(iter(outer), None)
        if first is None or not main.exits:
            return None, Enclosure(frozenset(), ())
        on_the_way = self.distances.chokes(self.home.id, first.id) or ()
        core = {area for choke in on_the_way for area in self.chokes[choke].areas} | main.areas
        core |= {first.area} if first.area is not None else set()
        if not core.isdisjoint(self.rival_areas):
            return None, Enclosure(frozenset(), ())

        def outermost(enclosure: Enclosure) -> Base:
            inside = [base for base in outer if base.area in enclosure.areas]
            exits = enclosure.exits
            return min(inside, key=lambda base: sum(math.dist(base.px, choke.px) for choke in exits))

        foreign = {base.area for base in self.bases if not self._is_ours(base)}
        line = self._tightest(core, lambda area: area not in foreign, lambda found: outermost(found).px)
        return outermost(line), line

    def _tightest(
        self, core: set[int], may_take: Callable[[int], bool], depot_of: Callable[[Enclosure], Pixel | None]
    ) -> Enclosure:
        """The enclosure of `core`, pushed a few areas outwards if that gives a far easier line to hold."""
        first = self._enclose(core)

        def cost(enclosure: Enclosure) -> float:
            depot = depot_of(enclosure)
            total = float(sum(choke.width_px + CHOKE_OVERHEAD_PX for choke in enclosure.exits))
            if depot is not None:
                total += sum(max(math.dist(depot, choke.px) - COVER_PX, 0) / 2 for choke in enclosure.exits)
            gained_tiles = sum(self.areas[area].size_tiles for area in enclosure.areas - first.areas)
            return total + math.sqrt(gained_tiles) * TILE_PX / 4

        best, lowest, layer = first, cost(first) * WORTH_ADVANCING, [first]
        for _ in range(MOST_AREAS_ADVANCED):
            steps = {found.areas | set(choke.areas) for found in layer for choke in found.exits}
            allowed = (s for s in steps if s.isdisjoint(self.rival_areas) and all(map(may_take, s - first.areas)))
            layer = sorted(map(self._enclose, sorted(allowed, key=sorted)), key=cost)[:4]
            if layer and cost(layer[0]) < lowest:
                best, lowest = layer[0], cost(layer[0])
        return best

    def _enclose(self, core: Iterable[int]) -> Enclosure:
        """`core` with the dead ends behind it. On a map with one start, every way out counts as an exit."""
        core = frozenset(core)
        if self.rival_areas:
            outside = self._spread([area for area in self.rival_areas if area is not None], avoiding=core)
        else:
            outside = {area.id for area in self.areas} - core
        inside = frozenset(self._spread(core, avoiding=outside))
        chokes = sorted({choke for area in core for choke in self.areas[area].chokes})
        exits = (self.chokes[choke] for choke in chokes)
        return Enclosure(inside, tuple(c for c in exits if self._usable(c) and not outside.isdisjoint(c.areas)))

    def _usable(self, choke: Choke) -> bool:
        return self.through_blockers or not choke.blocked_by

    def _spread(self, seeds: Iterable[int], avoiding: frozenset[int] | set[int] = frozenset()) -> set[int]:
        reached, pending = set(seeds), list(seeds)
        while pending:
            area = pending.pop()
            for choke in map(self.chokes.__getitem__, self.areas[area].chokes):
                beyond = choke.beyond(area)
                if beyond not in reached and beyond not in avoiding and self._usable(choke):
                    reached.add(beyond)
                    pending.append(beyond)
        return reached


def _open_ids(chokes: Iterable[Choke]) -> tuple[int, ...]:
    return tuple(choke.id for choke in chokes if not choke.blocked_by)
