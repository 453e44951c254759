"""What `mapkit bases` prints."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from mapkit.analysis import Base, DepotSite, MapAnalysis, Start, other_sites
from mapkit.errors import MapError
from mapkit.game import COMMAND_CENTER, Neutral, Pixel, Tile
from mapkit.report.text import columns, tally

ChokeIds = tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class BaseEntry:
    """A depot site, legal once `blocked_by` are gone. `avoided` says that an `--avoid` tile lies on it.

    A start's `blocked_by` count only while it is empty: the game destroys them if somebody starts there.

    `island` means that no other start can walk here. It and `area` are null when the terrain is unknown.
    """

    id: int
    tile: Tile
    px: Pixel
    area: int | None
    start: bool
    island: bool | None
    minerals: tuple[Neutral, ...]
    geysers: tuple[Neutral, ...]
    blocked_by: tuple[Neutral, ...]
    avoided: bool
    other_sites: tuple[DepotSite, ...]


@dataclass(frozen=True, slots=True)
class DistanceTables:
    """Indexed by base id, from and then to. `chokes` are in walking order. Null means no way on foot."""

    ground_px: tuple[tuple[int | None, ...], ...]
    air_px: tuple[tuple[int, ...], ...]
    chokes: tuple[tuple[ChokeIds, ...], ...]


@dataclass(frozen=True, slots=True)
class RushDistance:
    """Between two starts. Each pair is listed once."""

    from_tile: Tile
    to_tile: Tile
    ground_px: int | None
    air_px: int
    chokes: ChokeIds


@dataclass(frozen=True, slots=True)
class Report:
    """`resources_only` says that there were no tile tables, so the ground was taken to be all open."""

    resources_only: bool
    bases: tuple[BaseEntry, ...]
    starts: tuple[Start, ...]
    distances: DistanceTables
    rush_distances: tuple[RushDistance, ...]

    def table(self) -> str:
        bases = columns(
            ["base", "tile", "kind", "minerals", "geysers", "blocked by", "other sites"],
            (
                (
                    base.id,
                    base.tile,
                    self._kind(base),
                    len(base.minerals),
                    len(base.geysers),
                    tally(base.blocked_by),
                    [site.tile for site in base.other_sites],
                )
                for base in self.bases
            ),
        )
        rush = columns(
            ["from", "to", "ground px", "air px"],
            ((pair.from_tile, pair.to_tile, pair.ground_px, pair.air_px) for pair in self.rush_distances),
        )
        return "\n\n".join([bases, starts_table(self.starts), rush])

    def _kind(self, base: BaseEntry) -> list[str]:
        natural = any(start.natural == base.id for start in self.starts)
        kinds = {"start": base.start, "natural": natural, "island": base.island, "avoided": base.avoided}
        return [kind for kind, applies in kinds.items() if applies]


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
    tables = _tables(analysis)
    return Report(
        resources_only=not analysis.terrain_known,
        bases=tuple(_entry(analysis, base, avoid) for base in analysis.bases),
        starts=analysis.starts,
        distances=tables,
        rush_distances=tuple(_rush(one, other, tables) for one, other in combinations(analysis.starts, 2)),
    )


def _entry(analysis: MapAnalysis, base: Base, avoid: Sequence[Tile]) -> BaseEntry:
    footprint = COMMAND_CENTER.footprint_at(base.tile)
    return BaseEntry(
        id=base.id,
        tile=base.tile,
        px=base.px,
        area=base.area,
        start=base.start,
        island=base.island,
        minerals=base.minerals,
        geysers=base.geysers,
        blocked_by=base.blocked_by,
        avoided=any(footprint.contains(tile.center) for tile in avoid),
        other_sites=other_sites(analysis, base.id, avoid),
    )


def _tables(analysis: MapAnalysis) -> DistanceTables:
    distances, count = analysis.distances, len(analysis.bases)
    chokes: list[list[ChokeIds]] = [[()] * count for _ in range(count)]
    for one, other in combinations(range(count), 2):
        there = chokes[one][other] = distances.chokes(one, other)
        chokes[other][one] = there and there[::-1]
    return DistanceTables(distances.ground_px, distances.air_px, tuple(map(tuple, chokes)))


def _rush(one: Start, other: Start, tables: DistanceTables) -> RushDistance:
    i, j = one.base, other.base
    return RushDistance(
        one.tile, other.tile, tables.ground_px[i][j], tables.air_px[i][j], tables.chokes[i][j]
    )
