"""What `mapkit wall` and `mapkit check` print."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mapkit.game import Building
from mapkit.planning.walls import HOLDING, Opening, Spawn, Wall
from mapkit.report.text import cell, columns, printable, tally

_WAYS_IN = {
    "walking": "walk in through the wall",
    "plugs_aside": "get in when the plugs step aside",
    "gate_lifted": "get in when the gate lifts",
    None: "cannot get in",
}


@dataclass(frozen=True, slots=True)
class Report:
    walls: tuple[Wall, ...]  #: One for each start or base, race and place.

    def table(self) -> str:
        return "\n\n".join(map(describe, self.walls)) or "no walls"


def describe(wall: Wall) -> str:
    """One wall as lines of text."""
    place = f"choke {cell(wall.chokes)}" if wall.at == "choke" and wall.chokes else wall.at
    if wall.base_tile and wall.at in ("base", "choke"):
        place += f"{' for the base at' * (wall.at == 'choke')} {cell(wall.base_tile)}"
    heading = (
        f"start {cell(wall.start_tile)}, {wall.race} at {place}, against {cell(wall.against)}: {wall.status}"
    )
    lines = _buildings(wall).splitlines() if wall.buildings else []
    return "\n  ".join([heading, *lines, *map(printable, _notes(wall))])


def side_of(spawn: Spawn) -> str:
    """Where a trained unit appears, in a word."""
    if spawn.px is None:
        return "nowhere"
    return "trapped" if spawn.trapped else "inside" if spawn.inside else "outside"


def _buildings(wall: Wall) -> str:
    def row(index: int) -> dict[str, object]:
        building = wall.buildings[index]
        role = "lifted" if index in wall.lifted else "gate" if index == wall.gate else building.role
        stage = next((stage for stage in wall.stages if stage.building == index), None)
        spawns = (f"{cell(s.type)} {side_of(s)}" for s in wall.spawns if s.building == index)
        return {
            "#": index,
            "building": building.type,
            "tile": building.tile,
            "role": role,
            "then open, px": stage and tuple(opening.width_px for opening in stage.openings),
            "plugs": stage and stage.plugs_needed,
            "requires": stage and stage.requires,
            "builder at": stage and stage.builder_px,
            "units appear": ", ".join(spawns) or "-",
        }

    rows = list(map(row, range(len(wall.buildings))))
    return columns(list(rows[0]), (list(each.values()) for each in rows))


def _opening(opening: Opening) -> str:
    beside = f", beside building {' and '.join(map(str, opening.buildings))}" if opening.buildings else ""
    width = f"{opening.width_px} px ({opening.width_tiles:.1f} tiles)"
    return f"opening: {width} at tile {cell(opening.px.tile)}, pixel {cell(opening.px)}{beside}"


def _notes(wall: Wall) -> Iterator[str]:
    # A leak has a line of its own, after the openings.
    if wall.reason and not (wall.leak and wall.reason.code == "leak"):
        yield wall.reason.message
    for fault in wall.faults:
        yield f"building {fault.building}: {fault.message}"
    yield from map(_opening, wall.openings)
    for plug in wall.plugs:
        slack = f", up to {plug.slack_px} px off" if wall.status in HOLDING else ""
        yield f"plug: {cell(plug.type)} at pixel {cell(plug.px)}{slack}"
    if wall.leak:
        how = "hops a corner" if len(wall.leak.route_px) == 1 else "gets in"
        yield f"leak: {cell(wall.leak.type)} {how} at pixel {cell(wall.leak.px)}"
    if wall.gaps:
        yield f"gaps: {', '.join(str(gap.width_px) for gap in wall.gaps)} px"
    if wall.stops:
        yield f"passes: {cell(wall.passes) if wall.passes else 'nothing'}"
    if wall.way_out_px:
        yield f"way out: pixels {cell(wall.way_out_px)}"
    for stage in wall.stages:
        if stage.lift_first:
            yield f"the builder of building {stage.building} may need the gate lifted"
    for spawn in {spawn.building: spawn for spawn in reversed(wall.spawns) if spawn.rally_px}.values():
        way_in = _WAYS_IN[spawn.gets_in]
        yield f"rally building {spawn.building} to pixel {cell(spawn.rally_px)}; its units {way_in}"
    for unit in wall.plugs_once_mined_out or ():
        yield f"once the minerals are gone, add: {cell(unit.type)} at pixel {cell(unit.px)}"
    if wall.upgrade:
        plugs = tally(wall.upgrade.plugs) if wall.upgrade.plugs else "no plug"
        yield f"later: {_sites(wall.upgrade.buildings)}, leaving {plugs}"
    if wall.walled_in:
        yield "the owner is walled in"
    if wall.buildings:
        yield f"cost: {wall.cost.minerals} minerals, {wall.cost.gas} gas"
    if wall.requires:
        yield f"requires: {cell(wall.requires)}"
    if wall.relies_on:
        yield f"relies on: {tally(wall.relies_on)}"
    if wall.assumed_gone:
        yield f"taken to be gone: {tally(wall.assumed_gone)}"
    for caveat in wall.caveats:
        yield f"caveat: {caveat.message}"
    for other in wall.alternatives:
        yield f"or: {_sites(other.buildings)}"


def _sites(buildings: Iterable[Building]) -> str:
    return ", ".join(f"{cell(building.type)} {cell(building.tile)}" for building in buildings)
