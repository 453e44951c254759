"""Which chokes must be closed to cut some areas off from the other starts."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mapkit.analysis.areas.partition import Partition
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
        self._open_up(blocked=False)
        if home.area is not None and self.rival_areas.isdisjoint(self.spread([home.area])):
            # Nobody can walk here yet, so the exits are those that lead to the others once cleared.
            self._open_up(blocked=True)

    def _open_up(self, *, blocked: bool) -> None:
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
