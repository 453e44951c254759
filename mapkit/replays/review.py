"""The review of the wall that one player meant to build: which it is, how good it is, and what to change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from mapkit.game import GROUND_UNITS, TILE_PX, Building, UnitType
from mapkit.planning.walls import HOLDING, Wall
from mapkit.replays.fixes import Fix, find_fix
from mapkit.replays.history import Placement
from mapkit.replays.line import Line, Lines
from mapkit.replays.pieces import FURTHEST_PX, distance_px, with_supports
from mapkit.replays.site import Site

Grade = Literal["no_wall", "tight", "needs_plugs", "loose"]

#: Seven minutes. Of 70 walls that players built, the last was complete just before then.
OPENING_FRAMES = 10_000
# Buildings this near to a wall may be in the way of its plugs, or of the units that it trains.
_BESIDE_PX = 4 * TILE_PX
# Where mapkit has no wall to compare with, a wall may take as many plugs as `mapkit wall` allows.
_USUAL_MOST_PLUGS = 3
# Bounds the time that a made-up game can take.
_MOST_MOMENTS = 12


@dataclass(frozen=True, slots=True)
class Review:
    """The wall that a player meant to build, judged with units in its openings."""

    #: "needs_plugs" takes no more plugs than mapkit's wall there, and "loose" takes more or cannot be closed.
    grade: Grade
    at: Literal["main", "front", "base"] | None = None  #: What the wall guards; None without a wall.
    frame: int | None = None  #: When its last building was ordered, or else the moment asked for.
    plugs_needed: int | None = None  #: The fewest units that close it; None if none do.
    wall: Wall | None = None  #: The verdict with those units in place.
    fix: Fix | None = None  #: The smallest change that saves a plug or closes the leak, if there is one.
    #: The owner's units that cannot get out, or that are born outside or in a pocket.
    walled_in: tuple[UnitType, ...] = ()


class _Meant(NamedTuple):
    site: Site
    line: Line
    frame: int


def review(history: Sequence[Placement], sites: Sequence[Site], frame: int | None) -> Review:
    """Of several walls, the one that was complete first. An outer site must come before those behind it."""
    found: list[_Meant] = []
    for site in sites:
        # A wall at the front keeps the enemy out of the main too, but is no wall of the main.
        taken = {piece for meant in found if meant.line.narrows for piece in meant.line.pieces}
        found += _walls_at(site, history, frame, taken)[:1]
    if not found:
        return Review("no_wall")
    site, line, complete = min(found, key=lambda meant: (not meant.line.narrows, meant.frame))
    moment = complete if frame is None else frame
    return _judge(site, set(line.pieces), _standing(history, moment), moment)


def _standing(history: Sequence[Placement], frame: int) -> list[Building]:
    return [Building(p.type, p.tile) for p in sorted(history, key=lambda p: p.frame) if p.stands_at(frame)]


def _walls_at(
    site: Site, history: Sequence[Placement], frame: int | None, taken: set[Building]
) -> list[_Meant]:
    """The best first. A wall is best just before one of its buildings goes, or when the opening ends."""
    lines, walls = Lines(site), []
    ends = sorted({p.end_frame - 1 for p in history if p.end_frame and p.end_frame <= OPENING_FRAMES})
    tried: set[Building] = set()
    for moment in [*ends[:_MOST_MOMENTS], OPENING_FRAMES][::-1] if frame is None else [frame]:
        standing = [b for b in _standing(history, moment) if b not in taken]
        # Only buildings that were gone later can make an earlier wall the better one.
        is_new = not tried or any(distance_px(b, site.chokes) <= FURTHEST_PX for b in set(standing) - tried)
        if is_new and (line := lines.wall(standing)):
            walls.append(_Meant(site, line, _first_complete(history, line.pieces)))
        tried = set(standing)
    return sorted(walls, key=lambda wall: (not wall.line.narrows, wall.line.open_px, wall.frame))


def _first_complete(history: Sequence[Placement], pieces: Sequence[Building]) -> int:
    """A gate that lifts and lands again does not make the wall a later one."""
    own = [p for p in history if Building(p.type, p.tile) in pieces]
    return min(p.first_frame for p in own if len(_standing(own, p.first_frame)) == len(pieces))


def _judge(site: Site, pieces: set[Building], standing: list[Building], frame: int) -> Review:
    beside = {b for b in standing if any(b.box.distance(piece.box) <= _BESIDE_PX for piece in pieces)}
    buildings = with_supports(pieces, standing, beside)
    # Where mapkit itself leaves an exit open, so may the player.
    if len(site.chokes) > 1 and site.draft(buildings).plugs != ():
        far = {c.id for c in site.chokes if min(distance_px(piece, [c]) for piece in pieces) > _BESIDE_PX}
        if (left_open := site.usual_wall().open_chokes) and far.issuperset(left_open):
            site = replace(site, plan=replace(site.plan, open_chokes=left_open))
    wall = site.check(buildings, site.draft(buildings).plugs)
    if refused := {b for fault in wall.faults if (b := buildings[fault.building]).role == "support"}:
        # An order beside the wall that the game would have refused says nothing about the wall.
        buildings = tuple(b for b in buildings if b not in refused)
        wall = site.check(buildings, site.draft(buildings).plugs)
    plugs = len(wall.plugs) if wall.status in HOLDING else None
    others = [b for b in standing if b.tile not in {own.tile for own in buildings}]
    fix = None if plugs == 0 else find_fix(site, wall, others)
    at: Literal["main", "front", "base"] = "base" if wall.at == "choke" else wall.at
    return Review(_grade(site, plugs), at, frame, plugs, wall, fix, _hindered(wall))


def _grade(site: Site, plugs: int | None) -> Grade:
    if not plugs:
        return "tight" if plugs == 0 else "loose"
    usual = site.usual_wall()
    most = len(usual.plugs) if usual.status in HOLDING else _USUAL_MOST_PLUGS
    return "needs_plugs" if plugs <= most else "loose"


def _hindered(wall: Wall) -> tuple[UnitType, ...]:
    born_badly = {spawn.type for spawn in wall.spawns if spawn.trapped or not spawn.inside}
    return tuple(
        unit
        for unit in GROUND_UNITS
        if unit in born_badly or (wall.walled_in and unit.race == wall.race and unit not in wall.lets_out)
    )
