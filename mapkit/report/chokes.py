"""What `mapkit chokes` prints."""

from dataclasses import dataclass

from mapkit.analysis import Area, Choke, MapAnalysis, Passage, Start
from mapkit.game import Neutral, Pixel, UnitType
from mapkit.report.bases import starts_table
from mapkit.report.text import columns, tally


@dataclass(frozen=True, slots=True)
class Ramp:
    high_area: int


@dataclass(frozen=True, slots=True)
class ChokeEntry:
    """A straight cut between two areas. No zergling gets through while all of `blocked_by` stand.

    `largest_unit` is null if nothing passes. Removing `to_clear`, which hold `minerals_to_mine`, lets
    `largest_unit_cleared` through.
    """

    id: int
    px: Pixel
    ends_px: tuple[Pixel, Pixel]
    width_px: int
    areas: tuple[int, int]
    ramp: Ramp | None
    blocked_by: tuple[Neutral, ...]
    largest_unit: UnitType | None
    largest_unit_cleared: UnitType | None
    to_clear: tuple[Neutral, ...]
    minerals_to_mine: int


@dataclass(frozen=True, slots=True)
class Report:
    """`area_by_tile` is a list of rows of area ids, with -1 for none."""

    areas: tuple[Area, ...]
    chokes: tuple[ChokeEntry, ...]
    starts: tuple[Start, ...]
    area_by_tile: list[list[int]]

    def table(self) -> str:
        chokes = columns(
            ["choke", "px", "width", "areas", "ramp up to", "largest unit", "once cleared", "to clear"],
            (
                (
                    choke.id,
                    choke.px,
                    choke.width_px,
                    choke.areas,
                    choke.ramp and choke.ramp.high_area,
                    choke.largest_unit,
                    choke.largest_unit_cleared if choke.to_clear else None,
                    tally(choke.to_clear),
                )
                for choke in self.chokes
            ),
        )
        areas = columns(
            ["area", "px", "height", "tiles", "bases", "chokes"],
            (
                (area.id, area.px, area.height, area.size_tiles, area.bases, area.chokes)
                for area in self.areas
            ),
        )
        return "\n\n".join([chokes, areas, starts_table(self.starts)])


def report(analysis: MapAnalysis, passages: tuple[Passage, ...]) -> Report:
    chokes = tuple(map(_entry, analysis.chokes, passages))
    return Report(analysis.areas, chokes, analysis.starts, analysis.partition.area_by_tile.tolist())


def _entry(choke: Choke, passage: Passage) -> ChokeEntry:
    return ChokeEntry(
        id=choke.id,
        px=choke.px,
        ends_px=choke.ends_px,
        width_px=choke.width_px,
        areas=choke.areas,
        ramp=None if choke.high_area is None else Ramp(choke.high_area),
        blocked_by=choke.blocked_by,
        largest_unit=passage.largest_unit,
        largest_unit_cleared=passage.largest_unit_cleared,
        to_clear=passage.to_clear,
        minerals_to_mine=passage.minerals_to_mine,
    )
