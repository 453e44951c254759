"""Each start as a player sees it: its main, its natural, and the front that a first wall holds."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from mapkit.analysis.areas import Partition
from mapkit.analysis.distances import Distances
from mapkit.analysis.model import Base, Choke, Start
from mapkit.game import TILE_PX

# The natural is the nearest base once each distance is multiplied by these factors.
# Players pass a mineral-only base to take one with gas.
NO_GAS_FACTOR = 1.6
# They prefer a base behind the main, which needs no defence of its own, to a nearer one in front.
SHELTERED_FACTOR = 0.55
# They pass a base with under half of the main's patches, as island mains often have in a corner.
SMALL_BASE_FACTOR = 2.5
# Beyond an open natural the narrowest chokes may be far away. Each pixel beyond this distance from the depot
# counts as half a pixel of width.
COVER_PX = 14 * TILE_PX
# Where bridges follow one another, chokes further out replace the nearest only at under this share of their
# cost.
WORTH_ADVANCING = 0.85
# A second base this near to the natural's exit can be held together with it.
AT_MOUTH_PX = 14 * TILE_PX
# A natural may open onto a ledge and then a bridge. The search for better chokes takes in this many areas at
# most.
MOST_AREAS_ADVANCED = 3


class Enclosure(NamedTuple):
    """Areas that are cut off from the other starts once `exits` are closed."""

    areas: frozenset[int]
    exits: tuple[Choke, ...]

    @property
    def open_exits(self) -> tuple[int, ...]:
        return tuple(choke.id for choke in self.exits if not choke.blocked_by)


class Encloser:
    """Finds the chokes that must be closed to cut some areas round `home` off from the other starts."""

    def __init__(self, partition: Partition, bases: Sequence[Base], home: Base) -> None:
        self.areas, self.chokes = partition.areas, partition.chokes
        self.rival_areas = {b.area for b in bases if b.start and b.area is not None and b.area != home.area}
        self._link_areas(blocked=False)
        if home.area is not None and self.rival_areas.isdisjoint(self.spread([home.area])):
            # Nobody can walk here yet, so the exits are those that lead to the others once cleared.
            self._link_areas(blocked=True)

    def _link_areas(self, *, blocked: bool) -> None:
        self._usable = [choke for choke in self.chokes if blocked or not choke.blocked_by]
        self._beside: list[set[int]] = [set() for _ in self.areas]
        for one, other in (choke.areas for choke in self._usable):
            self._beside[one].add(other)
            self._beside[other].add(one)

    def enclose(self, core: Collection[int]) -> Enclosure:
        """`core` with the dead ends behind it. On a map with one start, every way out counts as an exit."""
        if self.rival_areas:
            outside = self.spread(self.rival_areas, avoiding=core)
        else:
            outside = {area.id for area in self.areas}.difference(core)
        inside = frozenset(self.spread(core, avoiding=outside))
        return Enclosure(inside, tuple(c for c in self._usable if _joins(c, inside, outside)))

    def spread(self, seeds: Collection[int], avoiding: Collection[int] = ()) -> set[int]:
        seen, pending = {*seeds, *avoiding}, list(seeds)
        for area in pending:
            fresh = self._beside[area] - seen
            seen |= fresh
            pending += fresh
        return set(pending)


def _joins(choke: Choke, inside: frozenset[int], outside: set[int]) -> bool:
    one, other = choke.areas
    return (one in inside and other in outside) or (other in inside and one in outside)


def find_starts(
    bases: Sequence[Base], partition: Partition | None, distances: Distances
) -> tuple[Start, ...]:
    starts = []
    for home in (base for base in bases if base.start):
        walks = [math.inf if (px := distances.between(home.id, base.id)) is None else px for base in bases]
        others = [base for base in bases if base.id != home.id]
        others.sort(key=lambda base: (walks[base.id], distances.air_px[home.id][base.id]))
        if partition is None or home.area is None:
            starts.append(
                Start(home.tile, home.id, None, None, None, (), (), tuple(b.id for b in others), (), ())
            )
        else:
            starts.append(
                _StartFinder(home, others, Encloser(partition, bases, home), distances).start(home.area)
            )
    return tuple(starts)


def is_nearest_start(home: Base, base: Base, bases: Sequence[Base], distances: Distances) -> bool:
    """Whether a worker from `home` can walk to `base`, and gets there before any other start's."""
    ours = distances.between(home.id, base.id)
    theirs = (distances.between(other.id, base.id) for other in bases if other.start and other.id != home.id)
    return ours is not None and all(walk is None or ours < walk for walk in theirs)


class _StartFinder:
    """Works out the `Start` of `home`. `others` are the other bases, nearest first."""

    def __init__(self, home: Base, others: list[Base], encloser: Encloser, distances: Distances) -> None:
        self.home, self.others, self.encloser, self.distances = home, others, encloser, distances
        ours = (base for base in others if is_nearest_start(home, base, others, distances))
        self.ours = [base for base in ours if base.minerals and base.area is not None]

    def start(self, main_area: int) -> Start:
        with_gas = {base.area for base in self.ours if base.geysers}
        main = self._easiest_to_hold({main_area}, lambda area: area not in with_gas, lambda _: None)
        natural = min(self.ours, key=lambda base: self._natural_cost(base, main), default=None)
        front, line = self._front(main, natural)
        return Start(
            tile=self.home.tile,
            base=self.home.id,
            main_area=main_area,
            natural=natural.id if natural else None,
            front=front.id if front else None,
            main_chokes=main.open_exits,
            front_chokes=line.open_exits if line else (),
            expansions=tuple(base.id for base in self.others),
            main_areas=tuple(sorted(main.areas)),
            front_areas=tuple(sorted(line.areas)) if line else (),
        )

    def _natural_cost(self, base: Base, main: Enclosure) -> float:
        walk = self.distances.between(self.home.id, base.id) or 0
        sheltered = base.area in main.areas
        factor = 1.0 if 2 * len(base.minerals) >= len(self.home.minerals) else SMALL_BASE_FACTOR
        if base.geysers:
            return walk * factor * (SHELTERED_FACTOR if sheltered else 1)
        # Minerals inside the main are more of the main; players still take the gas outside second.
        return walk * factor * NO_GAS_FACTOR ** (2 if sheltered else 1)

    def _front(self, main: Enclosure, natural: Base | None) -> tuple[Base | None, Enclosure | None]:
        """The outermost base that a first wall protects, and the areas behind that wall."""
        if natural is None or not main.exits:
            return None, None
        outer = [base for base in self.ours if base.area not in main.areas]
        if natural in outer:
            return self._enclose_base(natural, main, outer)
        near = [base for base in outer if any(math.dist(base.px, c.px) <= COVER_PX for c in main.exits)]
        front, line = self._enclose_base(near[0], main, outer) if near else (None, None)
        if line is None:
            return self.home, main
        return front, line

    def _enclose_base(
        self, base: Base, main: Enclosure, outer: list[Base]
    ) -> tuple[Base | None, Enclosure | None]:
        on_the_way = self.distances.chokes(self.home.id, base.id) or ()
        core = {area for choke in on_the_way for area in self.encloser.chokes[choke].areas} | main.areas
        core |= set() if base.area is None else {base.area}
        if not core.isdisjoint(self.encloser.rival_areas):
            return None, None

        def outermost(line: Enclosure) -> Base:
            inside = [other for other in outer if other.area in line.areas]
            return min(inside, key=lambda other: sum(math.dist(other.px, choke.px) for choke in line.exits))

        foreign = {other.area for other in self.others if other not in self.ours}
        line = self._easiest_to_hold(core, lambda area: area not in foreign, outermost)
        return outermost(line), line

    def _easiest_to_hold(
        self, core: set[int], may_take: Callable[[int], bool], covered: Callable[[Enclosure], Base | None]
    ) -> Enclosure:
        """The enclosure of `core`, with a few more areas if their exits are much easier to hold.

        `may_take` says which areas may be added. `covered` gives the base that an enclosure's exits should be
        near.
        """
        encloser = self.encloser
        first = encloser.enclose(core)
        inner = covered(first)
        mouths = [choke for choke in first.exits if inner and inner.area in choke.areas] or first.exits

        def cost(line: Enclosure) -> float:
            total = float(_width_px(line))
            if base := covered(line):
                total += sum(max(math.dist(base.px, choke.px) - COVER_PX, 0) / 2 for choke in line.exits)
                if base != inner:
                    # A base right at the natural's mouth is held with it; one further off is not.
                    return total + max(min(math.dist(base.px, c.px) for c in mouths) - AT_MOUTH_PX, 0)
            gained_tiles = sum(encloser.areas[area].size_tiles for area in line.areas - first.areas)
            return total + math.sqrt(gained_tiles) * TILE_PX / 4

        best, lowest, layer = first, cost(first) * WORTH_ADVANCING, [first]
        for _ in range(MOST_AREAS_ADVANCED):
            steps = {line.areas.union(choke.areas) for line in layer for choke in line.exits}
            lines = (
                encloser.enclose(s) for s in sorted(steps, key=sorted) if s.isdisjoint(encloser.rival_areas)
            )
            layer = sorted(
                (line for line in lines if all(map(may_take, line.areas - first.areas))), key=cost
            )[:4]
            if layer and cost(layer[0]) < lowest:
                best, lowest = layer[0], cost(layer[0])
        return best


def _width_px(line: Enclosure) -> int:
    return sum(choke.width_px for choke in line.exits)
