"""Which chokes must be closed to cut some areas off from the other starts."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mapkit.analysis.areas import Partition
from mapkit.analysis.model import Base, Choke


class Enclosure(NamedTuple):
    """Areas that are cut off from the other starts once `exits` are closed."""

    areas: frozenset[int]
    exits: tuple[Choke, ...]

    @property
    def open_exits(self) -> tuple[int, ...]:
        return tuple(choke.id for choke in self.exits if not choke.blocked_by)


class Encloser:
    """The area graph as one start sees it."""

    def __init__(self, partition: Partition, bases: Sequence[Base], home: Base) -> None:
        self.areas, self.chokes = partition.areas, partition.chokes
        self.rival_areas = {b.area for b in bases if b.start and b.area is not None and b.area != home.area}
        self._through_blockers = False
        if home.area is not None and self.rival_areas.isdisjoint(self.spread([home.area])):
            # Nobody can walk here yet, so the exits are those that lead to the others once cleared.
            self._through_blockers = True

    def enclose(self, core: Collection[int]) -> Enclosure:
        """`core` with the dead ends behind it. On a map with one start, every way out counts as an exit."""
        if self.rival_areas:
            outside = self.spread(self.rival_areas, avoiding=core)
        else:
            outside = {area.id for area in self.areas}.difference(core)
        chokes = (self.chokes[i] for i in sorted({i for area in core for i in self.areas[area].chokes}))
        exits = tuple(
            choke for choke in chokes if self._usable(choke) and not outside.isdisjoint(choke.areas)
        )
        return Enclosure(frozenset(self.spread(core, avoiding=outside)), exits)

    def spread(self, seeds: Collection[int], avoiding: Collection[int] = ()) -> set[int]:
        reached, pending = set(seeds), list(seeds)
        while pending:
            area = pending.pop()
            for choke in map(self.chokes.__getitem__, self.areas[area].chokes):
                beyond = choke.beyond(area)
                if beyond not in reached and beyond not in avoiding and self._usable(choke):
                    reached.add(beyond)
                    pending.append(beyond)
        return reached

    def _usable(self, choke: Choke) -> bool:
        return self._through_blockers or not choke.blocked_by
