"""What `mapkit chokes` prints."""

from dataclasses import dataclass
from typing import Annotated

from mapkit.analysis import Area, Choke, MapAnalysis, Passage, Start
from mapkit.report.bases import starts_table
from mapkit.report.encode import INLINE
from mapkit.report.text import columns, tally


@dataclass(frozen=True, slots=True)
class Ramp:
    high_area: int  #: The id of the area at its top.


@dataclass(frozen=True, slots=True)
class ChokeEntry:
    """A straight cut across a passage between two areas, and what gets through it."""

    choke: Annotated[Choke, INLINE]
    ramp: Ramp | None  #: None unless the choke is a ramp.
    passage: Annotated[Passage, INLINE]

    def row(self) -> list[object]:
        choke, passage = self.choke, self.passage
        once_cleared = passage.largest_unit_cleared if passage.to_clear else None
        shape = choke.id, choke.px, choke.width_px, choke.areas, choke.high_area
        return [*shape, passage.largest_unit, once_cleared, tally(passage.to_clear)]


@dataclass(frozen=True, slots=True)
class Report:
    areas: tuple[Area, ...]  #: The regions of open ground.
    chokes: tuple[ChokeEntry, ...]  #: The passages between them.
    starts: tuple[Start, ...]  #: The playable starts.
    area_by_tile: list[list[int]]  #: Rows of area ids, with -1 for none.

    def table(self) -> str:
        chokes = columns(
            ["choke", "px", "width", "areas", "ramp up to", "largest unit", "once cleared", "to clear"],
            (entry.row() for entry in self.chokes),
        )
        areas = columns(
            ["area", "px", "height", "tiles", "bases", "chokes"],
            ((a.id, a.px, a.height, a.size_tiles, a.bases, a.chokes) for a in self.areas),
        )
        return "\n\n".join([chokes, areas, starts_table(self.starts)])


def report(analysis: MapAnalysis, passages: tuple[Passage, ...]) -> Report:
    chokes = tuple(
        ChokeEntry(choke, None if choke.high_area is None else Ramp(choke.high_area), passage)
        for choke, passage in zip(analysis.chokes, passages, strict=True)
    )
    return Report(analysis.areas, chokes, analysis.starts, analysis.partition.area_by_tile.tolist())
