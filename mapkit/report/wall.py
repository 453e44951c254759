"""What `mapkit wall` and `mapkit check` print."""

from collections.abc import Iterator
from dataclasses import dataclass

from mapkit.planning.walls import Wall
from mapkit.report.text import cell, columns, printable, tally


@dataclass(frozen=True, slots=True)
class Report:
    """One wall per start, race and place."""

    walls: tuple[Wall, ...]

    def table(self) -> str:
        return "\n\n".join(map(describe, self.walls)) or "no walls"


def describe(wall: Wall) -> str:
    """One wall as lines of text."""
    place = f"choke {cell(wall.chokes)}" if wall.at == "choke" else wall.at
    heading = (
        f"start {cell(wall.start_tile)}, {wall.race} at {place}, against {cell(wall.against)}: {wall.status}"
    )
    lines = _buildings(wall).splitlines() if wall.buildings else []
    return "\n  ".join([heading, *lines, *map(printable, _notes(wall))])


def _buildings(wall: Wall) -> str:
    def trains(index: int) -> str:
        spawns = [spawn for spawn in wall.spawns if spawn.building == index]
        sides = (("inside" if spawn.inside else "outside") if spawn.px else "nowhere" for spawn in spawns)
        return (
            ", ".join(f"{cell(spawn.type)} {side}" for spawn, side in zip(spawns, sides, strict=True)) or "-"
        )

    return columns(
        ["#", "building", "tile", "role", "units appear"],
        (
            (
                index,
                building.type,
                building.tile,
                "gate" if index == wall.gate else building.role,
                trains(index),
            )
            for index, building in enumerate(wall.buildings)
        ),
    )


def _notes(wall: Wall) -> Iterator[str]:
    if wall.reason:
        yield wall.reason.message
    for fault in wall.faults:
        yield f"building {fault.building}: {fault.message}"
    for plug in wall.plugs:
        yield f"plug: {cell(plug.type)} at pixel {cell(plug.px)}"
    if wall.leak:
        yield f"leak: {cell(wall.leak.type)} gets in at pixel {cell(wall.leak.px)}"
    if wall.gaps:
        yield f"gaps: {', '.join(str(gap.width_px) for gap in wall.gaps)} px"
    if wall.stops:
        yield f"passes: {cell(wall.passes) if wall.passes else 'nothing'}"
    if wall.walled_in:
        yield "the owner is walled in"
    if wall.buildings:
        yield f"cost: {wall.cost.minerals} minerals, {wall.cost.gas} gas"
    if wall.requires:
        yield f"requires: {cell(wall.requires)}"
    if wall.relies_on:
        yield f"relies on: {tally(wall.relies_on)}"
    for caveat in wall.caveats:
        yield f"caveat: {caveat.message}"
    for other in wall.alternatives:
        yield "or: " + ", ".join(
            f"{cell(building.type)} {cell(building.tile)}" for building in other.buildings
        )
