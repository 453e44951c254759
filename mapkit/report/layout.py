"""What `mapkit layout` prints."""

from collections.abc import Iterator
from dataclasses import dataclass

from mapkit.planning.layout import Layout
from mapkit.report.text import cell, columns, printable, tally


@dataclass(frozen=True, slots=True)
class Report:
    layouts: tuple[Layout, ...]  #: One for each start and race.

    def table(self) -> str:
        return "\n\n".join(map(describe, self.layouts)) or "no layouts"


def describe(layout: Layout) -> str:
    heading = (
        f"start {cell(layout.start_tile)}, {layout.race}: {len(layout.buildings)} buildings,"
        f" {len(layout.unplaced)} unplaced, wall {layout.wall_status}"
    )
    rows = [
        (index, building.type, building.tile, "gate" if index == layout.gate else building.role)
        for index, building in enumerate(layout.buildings)
    ]
    lines = columns(["#", "building", "tile", "role"], rows).splitlines() if rows else []
    return "\n  ".join([heading, *lines, *map(printable, _notes(layout))])


def _notes(layout: Layout) -> Iterator[str]:
    for reason in dict.fromkeys(entry.reason for entry in layout.unplaced):
        yield f"unplaced: {tally(e for e in layout.unplaced if e.reason == reason)}: {reason.message}"
    for plug in layout.plugs:
        yield f"plug: {cell(plug.type)} at pixel {cell(plug.px)}"
    for index in layout.lift_first:
        yield f"lift the gate if the builder cannot reach the site of building {index}"
    if layout.way_out_px:
        yield f"way out: pixels {' '.join(map(cell, layout.way_out_px))}"
    if layout.assumed_gone:
        yield f"assumed gone: {tally(layout.assumed_gone)}"
    for spot in layout.positions:
        height = ", on high ground" if spot.high_ground else ""
        yield f"{spot.at}: {cell(spot.type)} at pixel {cell(spot.px)} for choke {spot.choke}{height}"
    for caveat in layout.caveats:
        yield f"caveat: {caveat.message}"
