"""The line along which a player's buildings, and the openings between them, cut a place off from the enemy.

This is what tells a wall from buildings that merely stand near a choke: a wall narrows the way in.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mapkit.formats import limits
from mapkit.game import TILE_PX, Box, Building
from mapkit.planning.walls import Opening
from mapkit.replays.pieces import DEFENSES, FURTHEST_PX, MOST_PIECES, distance_px, touching_groups
from mapkit.replays.site import Site

# Of 70 walls that players built, the loosest leaves 53% of its choke open.
_MOST_OPEN = 0.55
# A ramp is so narrow that one misplaced building leaves a hole as wide as the ramp, or up to this wide.
_MISPLACED_PX = 80
# How many groups of buildings are tried as part of a line, those nearest to the chokes first.
_MOST_GROUPS = 12


class Line(NamedTuple):
    """`pieces` are the buildings without which the openings would differ. `open_px` is their total width."""

    pieces: tuple[Building, ...]
    open_px: int
    narrows: bool


class Lines:
    """Finds the lines at one site."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._known: dict[tuple[Building, ...], Sequence[Opening] | None] = {}

    def wall(self, buildings: Sequence[Building]) -> Line | None:
        """The line of the wall that these buildings make, or None if they make none."""
        # The map decides where gas and a base's depot go, so those show no intent.
        bases = [Box.at(base.px) for base in self._site.analysis.bases]
        free = [
            b
            for b in buildings
            if not (b.type.is_gas_building or (b.type.is_depot and any(map(b.footprint.overlaps, bases))))
        ]
        near = [b for b in free if distance_px(b, self._site.chokes) <= FURTHEST_PX]
        for some in (near, free):
            if (line := self._through(some)) and line.narrows:
                return line
        # Outside a main, two buildings that stand side by side across the way in are no accident.
        groups = touching_groups([b for b in near if b.type not in DEFENSES and self._site.plan.at != "main"])
        line = self._through([b for b in near if any(b in group and len(group) > 1 for group in groups)])
        return line if line and len(line.pieces) > 1 else None

    def _through(self, free: list[Building]) -> Line | None:
        bare = self._openings([]) if free else None
        openings = self._openings(free) if bare else None
        if not bare or openings is None or (openings and not any(o.buildings for o in openings)):
            return None
        open_px = sum(opening.width_px for opening in openings)
        # An exit that no building stands at says nothing about the others.
        elsewhere = sum(opening.width_px for opening in openings if not opening.buildings)
        left_px, bare_px = open_px - elsewhere, sum(opening.width_px for opening in bare) - elsewhere
        is_halved = left_px <= _MOST_OPEN * bare_px
        if self._site.plan.at == "main" and not is_halved and left_px > _MISPLACED_PX:
            return None
        pieces = self._needed(free, openings, bare)
        others = sum(piece.type not in DEFENSES for piece in pieces)
        # One building, or two defences, may stand at a choke for other reasons, unless they all but shut it.
        is_meant = is_halved and (len(pieces) + others > 2 or left_px <= TILE_PX)
        return Line(pieces, open_px, is_meant or (others > 1 and left_px <= _MISPLACED_PX))

    def _needed(
        self, buildings: list[Building], openings: Sequence[Opening], bare: Sequence[Opening]
    ) -> tuple[Building, ...]:
        def suffice(some: set[Building]) -> bool:
            found = self._openings([b for b in buildings if b in some])
            return found is not None and [o.width_px for o in found] == [o.width_px for o in openings]

        def distance(group: set[Building]) -> float:
            return min(b.box.distance(Box.at(opening.px)) for b in group for opening in (*openings, *bare))

        at_openings = {buildings[index] for opening in openings for index in opening.buildings}
        needed: set[Building] = set()
        for group in sorted(touching_groups(buildings), key=distance)[:_MOST_GROUPS]:
            needed |= group
            if at_openings <= needed and suffice(needed):
                break
        limits.check(len(needed), MOST_PIECES, "buildings in one wall")
        for building in reversed(buildings):
            if building in needed - at_openings and suffice(needed - {building}):
                needed.remove(building)
        return tuple(b for b in buildings if b in needed)

    def _openings(self, buildings: list[Building]) -> Sequence[Opening] | None:
        if (key := tuple(buildings)) not in self._known:
            draft = self._site.draft(key)
            self._known[key] = draft.openings
            if draft.openings == () and draft.plugs != ():
                # There is a leak and no opening. That is a wall only if the enemy has to hop a corner.
                wall = self._site.check(key)
                self._known[key] = () if wall.against in wall.hops else None
        return self._known[key]
