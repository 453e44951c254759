"""What `mapkit bases` prints."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated

from mapkit.analysis import Base, DepotSite, MapAnalysis, Start, other_sites
from mapkit.errors import MapError
from mapkit.game import COMMAND_CENTER, Tile
from mapkit.report.encode import INLINE
from mapkit.report.text import columns, tally

ChokeIds = tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class BaseEntry:
    """A depot site and what it mines."""

    base: Annotated[Base, INLINE]
    avoided: bool  #: Whether an `--avoid` tile lies on the site.
    other_sites: tuple[DepotSite, ...]  #: Further depot sites, best first, none on an `--avoid` tile.


@dataclass(frozen=True, slots=True)
class DistanceTables:
    ground_px: tuple[tuple[int | None, ...], ...]  #: A worker's walk; None if there is no way.
    air_px: tuple[tuple[int, ...], ...]  #: The straight line.
    chokes: tuple[tuple[ChokeIds, ...], ...]  #: The ids of the chokes on the walk, in order.


@dataclass(frozen=True, slots=True)
class RushDistance:
    from_tile: Tile  #: One start.
    to_tile: Tile  #: The other start.
    ground_px: int | None  #: A worker's walk; None if there is no way.
    air_px: int  #: The straight line.
    chokes: ChokeIds  #: The ids of the chokes on the walk, in order.


@dataclass(frozen=True, slots=True)
class Report:
    #: There were no tile tables, so the ground was taken to be all open.
    #: Areas, islands and ground distances are then None.
    resources_only: bool
    bases: tuple[BaseEntry, ...]  #: The starts' bases first, then the others in reading order.
    starts: tuple[Start, ...]  #: The playable starts.
    distances: DistanceTables  #: Tables indexed by base id, from and then to.
    rush_distances: tuple[RushDistance, ...]  #: One for each pair of starts.

    def table(self) -> str:
        headings = ["base", "tile", "kind", "minerals", "geysers", "blocked by", "other sites"]
        bases = columns(headings, map(self._row, self.bases))
        rush = columns(
            ["from", "to", "ground px", "air px"],
            ((pair.from_tile, pair.to_tile, pair.ground_px, pair.air_px) for pair in self.rush_distances),
        )
        return "\n\n".join([bases, starts_table(self.starts), rush])

    def _row(self, entry: BaseEntry) -> list[object]:
        base = entry.base
        natural = any(start.natural == base.id for start in self.starts)
        kinds = {"start": base.start, "natural": natural, "island": base.island, "avoided": entry.avoided}
        kind = [name for name, applies in kinds.items() if applies]
        sites = [site.tile for site in entry.other_sites]
        return [
            base.id,
            base.tile,
            kind,
            len(base.minerals),
            len(base.geysers),
            tally(base.blocked_by),
            sites,
        ]


def starts_table(starts: Sequence[Start]) -> str:
    return columns(
        ["start", "base", "natural", "front", "main chokes", "front chokes"],
        ((s.tile, s.base, s.natural, s.front, s.main_chokes, s.front_chokes) for s in starts),
    )


def report(analysis: MapAnalysis, avoid: Sequence[Tile] = ()) -> Report:
    width, height = analysis.terrain.size_tiles
    for x, y in avoid:
        if not (0 <= x < width and 0 <= y < height):
            raise MapError("off_map", f"--avoid {x},{y} is off the map, which is {width}x{height} tiles")
    distances, count = analysis.distances, len(analysis.bases)
    ground, air = distances.ground_px, distances.air_px
    chokes: list[list[ChokeIds]] = [[()] * count for _ in range(count)]
    for one, other in combinations(range(count), 2):
        there = chokes[one][other] = distances.chokes(one, other)
        chokes[other][one] = there and there[::-1]
    rush = tuple(
        RushDistance(a.tile, b.tile, ground[a.base][b.base], air[a.base][b.base], chokes[a.base][b.base])
        for a, b in combinations(analysis.starts, 2)
    )
    bases = tuple(_entry(analysis, base, avoid) for base in analysis.bases)
    tables = DistanceTables(ground, air, tuple(map(tuple, chokes)))
    return Report(not analysis.terrain_known, bases, analysis.starts, tables, rush)


def _entry(analysis: MapAnalysis, base: Base, avoid: Sequence[Tile]) -> BaseEntry:
    avoided = any(COMMAND_CENTER.footprint_at(base.tile).contains(tile.center) for tile in avoid)
    return BaseEntry(base, avoided, other_sites(analysis, base.id, avoid))
