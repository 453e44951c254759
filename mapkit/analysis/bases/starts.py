"""Each start as a player sees it: its main, its natural, and the front that a first wall holds."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple, cast

from mapkit.analysis.areas import Partition
from mapkit.analysis.bases.walks import RoughWalks
from mapkit.analysis.distances import Distances
from mapkit.analysis.model import Base, Choke, Start
from mapkit.game import TILE_PX, Neutral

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
# Where bridges follow one another, chokes further out win only at under this share of the nearest's cost.
WORTH_ADVANCING = 0.85
# A second base this near to the natural's exit can be held together with it.
AT_MOUTH_PX = 14 * TILE_PX
# A natural may open onto a ledge and then a bridge. Better chokes are sought up to this many areas out.
MOST_AREAS_ADVANCED = 3
# A base halfway between two starts is neither's, whichever is a few pixels nearer. It is one start's only if
# every other has to walk this many times as far.
CONTESTED_FACTOR = 1.1
# Rough walks miss the bends within an area, so exact ones decide between bases within this factor.
CLOSE_CALL_FACTOR = 1.25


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
        # Dead ends were added to `inside`, so every choke that leaves it leads towards a rival.
        exits = (c for c in self._usable if (c.areas[0] in inside) != (c.areas[1] in inside))
        return Enclosure(inside, tuple(exits))

    def spread(self, seeds: Collection[int], avoiding: Collection[int] = ()) -> set[int]:
        seen, pending = {*seeds, *avoiding}, list(seeds)
        for area in pending:
            fresh = self._beside[area] - seen
            seen |= fresh
            pending += fresh
        return set(pending)


def find_starts(
    bases: Sequence[Base],
    partition: Partition | None,
    distances: Distances,
    assumed_gone: tuple[Neutral, ...],
) -> tuple[Start, ...]:
    """`partition` is None if the terrain is unknown."""
    homes = [base for base in bases if base.start]
    walks = RoughWalks(partition, bases) if partition and homes else None
    starts = []
    for home in homes:
        # Ordering the expansions is slow, so the `Start` gets a function, and calls it on first use.
        expansions = cast("tuple[int, ...]", partial(_by_distance, home, distances))
        if partition is None or walks is None or home.area is None:
            starts.append(
                Start(home.tile, home.id, None, None, None, (), (), expansions, (), (), assumed_gone)
            )
            continue
        finder = _StartFinder(home, bases, Encloser(partition, bases, home), walks)
        main = finder.main(home.area)
        natural = finder.natural(main, distances)
        front, line = finder.front(main, natural)
        starts.append(
            Start(
                tile=home.tile,
                base=home.id,
                main_area=home.area,
                natural=natural.id if natural else None,
                front=front.id if front else None,
                main_chokes=main.open_exits,
                front_chokes=line.open_exits if line else (),
                expansions=expansions,
                main_areas=tuple(sorted(main.areas)),
                front_areas=tuple(sorted(line.areas)) if line else (),
                assumed_gone=assumed_gone,
            )
        )
    return tuple(starts)


def _by_distance(home: Base, distances: Distances) -> tuple[int, ...]:
    """The other bases' ids by ground distance, and then by air those that cannot be walked to."""
    air_px = distances.air_px[home.id]
    others = [base for base in range(len(air_px)) if base != home.id]
    return tuple(
        sorted(others, key=lambda base: (distances.between(home.id, base) or math.inf, air_px[base]))
    )


def is_nearest_start(home: Base, base: Base, bases: Sequence[Base], distances: Distances) -> bool:
    """Whether a worker from `home` can walk to `base`, and gets there before any other start's."""
    ours = distances.between(home.id, base.id)
    theirs = (distances.between(other.id, base.id) for other in bases if other.start and other.id != home.id)
    return ours is not None and all(walk is None or ours < walk for walk in theirs)


class _StartFinder:
    """Finds the main, natural and front of `home`. `ours` are the bases on its side, nearest first."""

    def __init__(self, home: Base, bases: Sequence[Base], encloser: Encloser, walks: RoughWalks) -> None:
        self.home, self.bases, self.encloser, self.walks = home, bases, encloser, walks
        self.expansions = [
            base for base in bases if not base.start and base.minerals and base.area is not None
        ]
        self.expansions.sort(key=self._walk)
        self.ours = [base for base in self.expansions if self._is_nearest(base, CONTESTED_FACTOR)]

    def _walk(self, base: Base) -> float:
        return self.walks.between(self.home.id, base.id)

    def _is_nearest(self, base: Base, factor: float) -> bool:
        """Whether every other start has over `factor` times as far to walk to `base`."""
        return self._walk(base) * factor < self.walks.from_rivals(self.home.id, base.id)

    def main(self, area: int) -> Enclosure:
        with_gas = {base.area for base in self.ours if base.geysers}
        return self._easiest_to_hold({area}, lambda other: other not in with_gas, lambda _: None)

    def natural(self, main: Enclosure, distances: Distances) -> Base | None:
        """The best of the bases that this start reaches before any other start does."""
        candidates = [base for base in self.expansions if self._is_nearest(base, 1 / CLOSE_CALL_FACTOR)]
        costs = {base.id: self._natural_cost(base, self._walk(base), main) for base in candidates}
        lowest = min(costs.values(), default=0)
        close = [base for base in candidates if costs[base.id] <= CLOSE_CALL_FACTOR * lowest]
        if len(close) == 1 and self._is_nearest(close[0], CLOSE_CALL_FACTOR):
            return close[0]
        return min(
            (base for base in candidates if is_nearest_start(self.home, base, self.bases, distances)),
            key=lambda base: self._natural_cost(base, distances.between(self.home.id, base.id) or 0, main),
            default=None,
        )

    def _natural_cost(self, base: Base, walk: float, main: Enclosure) -> float:
        sheltered = base.area in main.areas
        factor = 1.0 if 2 * len(base.minerals) >= len(self.home.minerals) else SMALL_BASE_FACTOR
        if base.geysers:
            return walk * factor * (SHELTERED_FACTOR if sheltered else 1)
        # Minerals inside the main are more of the main; players still take the gas outside second.
        return walk * factor * NO_GAS_FACTOR ** (2 if sheltered else 1)

    def front(self, main: Enclosure, natural: Base | None) -> tuple[Base | None, Enclosure | None]:
        """The outermost base that a first wall protects, and the areas behind that wall."""
        if natural is None or not main.exits:
            return None, None
        ours = self.ours if natural in self.ours else [natural, *self.ours]
        outer = [base for base in ours if base.area not in main.areas]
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
        on_the_way = self.walks.chokes(self.home.id, base.id)
        core = {area for choke in on_the_way for area in self.encloser.chokes[choke].areas} | main.areas
        core |= set() if base.area is None else {base.area}
        if not core.isdisjoint(self.encloser.rival_areas):
            return None, None

        def outermost(line: Enclosure) -> Base:
            inside = [other for other in outer if other.area in line.areas]
            if len(inside) == 1:
                return inside[0]
            return min(inside, key=lambda other: sum(math.dist(other.px, choke.px) for choke in line.exits))

        own = {self.home.id, base.id, *(other.id for other in self.ours)}
        foreign = {other.area for other in self.bases if other.id not in own}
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
            """The exits' width, plus a price for their distance from the base and for the ground added."""
            total = float(_width_px(line))
            if base := covered(line):
                depot = base.px
                total += sum(max(math.dist(depot, choke.px) - COVER_PX, 0) / 2 for choke in line.exits)
                if base is not inner:
                    # A base right at the natural's mouth is held with it; one further off is not.
                    return total + max(min(math.dist(depot, c.px) for c in mouths) - AT_MOUTH_PX, 0)
            gained_tiles = sum(encloser.areas[area].size_tiles for area in line.areas - first.areas)
            return total + math.sqrt(gained_tiles) * TILE_PX / 4

        best, lowest, layer = first, cost(first) * WORTH_ADVANCING, [first]
        for _ in range(MOST_AREAS_ADVANCED):
            beyond = ((line, area) for line in layer for choke in line.exits for area in choke.areas)
            steps = {
                line.areas | {area} for line, area in beyond if area not in line.areas and may_take(area)
            }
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
