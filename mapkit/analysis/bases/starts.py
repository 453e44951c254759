"""Each start as a player sees it: its main, its natural, and the front that a first wall holds."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

from mapkit.analysis.areas import Image, Partition
from mapkit.analysis.bases.twins import Option, choose_alike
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

T = TypeVar("T")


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


_NOTHING = Enclosure(frozenset(), ())
#: The outermost base that a first wall protects, and the areas behind that wall.
_Front = tuple[Base | None, Enclosure]


def find_starts(
    bases: Sequence[Base],
    partition: Partition | None,
    distances: Distances,
    images: Sequence[Image],
    assumed_gone: tuple[Neutral, ...],
) -> tuple[Start, ...]:
    """`partition` is None if the terrain is unknown. `images` are the map's symmetries."""
    homes = [base for base in bases if base.start]
    finders = [
        _StartFinder(home, bases, Encloser(partition, bases, home), distances)
        for home in homes
        if partition and home.area is not None
    ]

    def choose(options_of: Callable[[_StartFinder], Sequence[Option[T]]]) -> dict[int, T]:
        chosen = choose_alike({finder.home.px: options_of(finder) for finder in finders}, images)
        return {finder.home.id: value for finder, value in zip(finders, chosen, strict=True)}

    mains = choose(lambda finder: finder.mains())
    naturals = choose(lambda finder: finder.naturals(mains[finder.home.id]))
    fronts = choose(lambda finder: finder.fronts(mains[finder.home.id], naturals[finder.home.id]))

    def start(home: Base) -> Start:
        main, natural = mains.get(home.id, _NOTHING), naturals.get(home.id)
        front, line = fronts.get(home.id, (None, _NOTHING))
        return Start(
            tile=home.tile,
            base=home.id,
            main_area=home.area,
            natural=natural.id if natural else None,
            front=front.id if front else None,
            main_chokes=main.open_exits,
            front_chokes=line.open_exits,
            expansions=_by_distance(home, distances),
            main_areas=tuple(sorted(main.areas)),
            front_areas=tuple(sorted(line.areas)),
            assumed_gone=assumed_gone,
        )

    return tuple(map(start, homes))


def _by_distance(home: Base, distances: Distances) -> tuple[int, ...]:
    """The other bases' ids by ground distance, and then by air those that cannot be walked to."""
    air_px = distances.air_px[home.id]
    others = [base for base in range(len(air_px)) if base != home.id]
    return tuple(
        sorted(others, key=lambda base: (distances.between(home.id, base) or math.inf, air_px[base]))
    )


class _StartFinder:
    """Lists the options for the main, the natural and the front of `home`.

    `nearest` are the bases that it reaches before any other start, nearest first, and `ours` those of them
    that are clearly on its side.
    """

    def __init__(self, home: Base, bases: Sequence[Base], encloser: Encloser, distances: Distances) -> None:
        self.home, self.bases, self.encloser, self.distances = home, bases, encloser, distances
        others = (bases[other] for other in _by_distance(home, distances))
        sites = (base for base in others if not base.start and base.minerals and base.area is not None)
        self.nearest = [base for base in sites if self._is_nearest(base, 1)]
        self.ours = [base for base in self.nearest if self._is_nearest(base, CONTESTED_FACTOR)]

    def _is_nearest(self, base: Base, factor: float) -> bool:
        """Whether a worker can walk to `base`, and any other start's has over `factor` times as far."""
        walks = {other.id: self.distances.between(other.id, base.id) for other in self.bases if other.start}
        ours = walks.pop(self.home.id)
        return ours is not None and all(walk is None or ours * factor < walk for walk in walks.values())

    def mains(self) -> list[Option[Enclosure]]:
        assert self.home.area is not None
        with_gas = {base.area for base in self.ours if base.geysers}
        return self._lines({self.home.area}, lambda area: area not in with_gas, lambda _: None)

    def naturals(self, main: Enclosure) -> list[Option[Base | None]]:
        gas_at_exit = any(base.geysers for base in self._at_exit(main))

        def cost(base: Base) -> float:
            factor = 1.0 if 2 * len(base.minerals) >= len(self.home.minerals) else SMALL_BASE_FACTOR
            if not base.geysers:
                factor *= NO_GAS_FACTOR
            if base.area in main.areas:
                # With gas right outside, minerals inside are more of the main, and players take them later.
                factor *= NO_GAS_FACTOR if gas_at_exit and not base.geysers else SHELTERED_FACTOR
            return factor * (self.distances.between(self.home, base) or 0)

        # The geysers are among the places, so that a base with gas is no twin of one without.
        options: list[Option[Base | None]]
        options = [Option(b, cost(b), [b.px, *(geyser.px for geyser in b.geysers)]) for b in self.nearest]
        return options or [Option(None, 0, [])]

    def _at_exit(self, main: Enclosure) -> list[Base]:
        outer = (base for base in self.ours if base.area not in main.areas)
        return [base for base in outer if any(math.dist(base.px, c.px) <= COVER_PX for c in main.exits)]

    def fronts(self, main: Enclosure, natural: Base | None) -> list[Option[_Front]]:
        if natural is None or not main.exits:
            return [Option((None, _NOTHING), 0, [])]
        if natural.area not in main.areas:
            return self._fronts_beyond(natural, main) or [Option((None, _NOTHING), 0, [])]
        near = self._at_exit(main)
        return (self._fronts_beyond(near[0], main) if near else []) or [Option((self.home, main), 0, [])]

    def _fronts_beyond(self, base: Base, main: Enclosure) -> list[Option[_Front]]:
        """There are none if the way to `base` leads through another start's area."""
        assert base.area is not None
        on_the_way = (self.encloser.chokes[choke] for choke in self.distances.chokes(self.home, base) or ())
        core = {base.area, *main.areas, *(area for choke in on_the_way for area in choke.areas)}
        if not core.isdisjoint(self.encloser.rival_areas):
            return []
        own = [self.home, base, *self.ours]
        foreign = {other.area for other in self.bases if other not in own}

        def outermost(line: Enclosure) -> Base:
            inside = (other for other in own if other.area in line.areas - main.areas)
            return min(inside, key=lambda other: sum(math.dist(other.px, choke.px) for choke in line.exits))

        lines = self._lines(core, lambda area: area not in foreign, outermost)
        return [Option((outermost(line), line), cost, places) for line, cost, places in lines]

    def _lines(
        self, core: set[int], may_take: Callable[[int], bool], covered: Callable[[Enclosure], Base | None]
    ) -> list[Option[Enclosure]]:
        """The enclosure of `core`, and those with a few more areas, whose exits may be easier to hold.

        `may_take` says which areas may be added. `covered` gives the base that an enclosure's exits should be
        near.
        """
        encloser = self.encloser
        first = encloser.enclose(core)
        inner = covered(first)
        mouths = [choke for choke in first.exits if inner and inner.area in choke.areas] or first.exits

        def cost(line: Enclosure) -> float:
            """The exits' width, plus a price for their distance from the base and for the ground added."""
            total = float(sum(choke.width_px for choke in line.exits))
            if base := covered(line):
                depot = base.px
                total += sum(max(math.dist(depot, choke.px) - COVER_PX, 0) / 2 for choke in line.exits)
                if base is not inner:
                    # A base right at the natural's mouth is held with it; one further off is not.
                    return total + max(min(math.dist(depot, c.px) for c in mouths) - AT_MOUTH_PX, 0)
            gained_tiles = sum(encloser.areas[area].size_tiles for area in line.areas - first.areas)
            return total + math.sqrt(gained_tiles) * TILE_PX / 4

        costs, layer = {first: cost(first) * WORTH_ADVANCING}, [first]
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
            costs |= {line: cost(line) for line in layer}
        return [Option(line, price, [choke.px for choke in line.exits]) for line, price in costs.items()]
