"""The review of the wall that one player meant to build: which it is, how good it is, and what to change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from mapkit.analysis import MapAnalysis
from mapkit.game import GROUND_UNITS, TILE_PX, Box, Building, UnitType, WallPlan
from mapkit.planning.walls import Wall
from mapkit.replays.closing import Closing
from mapkit.replays.fixes import HOLDING, Fix, find_fix
from mapkit.replays.history import Placement
from mapkit.replays.line import Line, Lines
from mapkit.replays.pieces import with_supports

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
    plan: WallPlan
    line: Line
    frame: int


@dataclass(frozen=True)
class Reviewer:
    """`usual_wall` gives mapkit's own wall for the place and the match-up of a plan."""

    analysis: MapAnalysis
    history: Sequence[Placement]
    check: Callable[[WallPlan], Wall]
    usual_wall: Callable[[WallPlan], Wall]

    def review(self, places: Sequence[WallPlan], frame: int | None) -> Review:
        """`places` are plans without buildings, the outermost first."""
        found: list[_Meant] = []
        for plan in places:
            # A wall at the front keeps the enemy out of the main too, but is no wall of the main.
            taken = {piece for meant in found if meant.line.narrows for piece in meant.line.pieces}
            if meant := self._meant_at(plan, frame, taken):
                found.append(meant)
        if not found:
            return Review("no_wall")
        meant = min(found, key=lambda meant: (not meant.line.narrows, meant.frame))
        return self._judge(meant if frame is None else meant._replace(frame=frame), frame is not None)

    def _standing(self, frame: int, with_cancelled: bool) -> dict[Building, Placement]:
        standing = (p for p in self.history if p.stands_at(frame) and (with_cancelled or not p.cancelled))
        return {Building(p.type, p.tile): p for p in sorted(standing, key=lambda p: p.frame)}

    def _meant_at(self, plan: WallPlan, frame: int | None, taken: set[Building]) -> _Meant | None:
        """A wall is at its most complete just before one of its buildings goes, or when the opening ends."""
        lines, walls = Lines(self.analysis, plan), []
        ends = {p.end_frame for p in self.history if p.end_frame and not p.cancelled}
        moments = sorted(end - 1 for end in ends if end <= OPENING_FRAMES)[:_MOST_MOMENTS]
        for moment in [*moments, OPENING_FRAMES] if frame is None else [frame]:
            standing = self._standing(moment, with_cancelled=frame is not None)
            if line := lines.wall([building for building in standing if building not in taken]):
                walls.append(_Meant(plan, line, max(standing[piece].first_frame for piece in line.pieces)))
        return min(walls, key=lambda wall: (not wall.line.narrows, wall.line.open_px), default=None)

    def _judge(self, meant: _Meant, with_cancelled: bool) -> Review:
        standing, pieces = list(self._standing(meant.frame, with_cancelled)), set(meant.line.pieces)
        beside = {b for b in standing if any(b.box.distance(piece.box) <= _BESIDE_PX for piece in pieces)}
        plan = replace(meant.plan, buildings=with_supports(pieces, standing, beside))
        closing = Closing(self.analysis, plan)
        if closing.plugs != ():
            # Where mapkit itself leaves an exit open, so may the player.
            extent = Box.around(piece.box for piece in pieces).grown(_BESIDE_PX)
            left_open = self.usual_wall(meant.plan).open_chokes
            if left_open and not any(extent.contains(self.analysis.chokes[c].px) for c in left_open):
                plan = replace(plan, open_chokes=left_open)
                closing = Closing(self.analysis, plan)
        wall = self.check(replace(plan, plugs=closing.plugs or ()))
        plugs = len(wall.plugs) if wall.status in HOLDING else None
        others = [b for b in standing if b.tile not in {own.tile for own in wall.buildings}]
        fix = None if plugs == 0 else find_fix(self.analysis, wall, others, self.check)
        at: Literal["main", "front", "base"] = "base" if wall.at not in ("main", "front") else wall.at
        return Review(self._grade(meant.plan, plugs), at, meant.frame, plugs, wall, fix, _hindered(wall))

    def _grade(self, place: WallPlan, plugs: int | None) -> Grade:
        if not plugs:
            return "tight" if plugs == 0 else "loose"
        usual = self.usual_wall(place)
        most = len(usual.plugs) if usual.status in HOLDING else _USUAL_MOST_PLUGS
        return "needs_plugs" if plugs <= most else "loose"


def _hindered(wall: Wall) -> tuple[UnitType, ...]:
    born_badly = {spawn.type for spawn in wall.spawns if spawn.trapped or not spawn.inside}
    return tuple(
        unit
        for unit in GROUND_UNITS
        if unit in born_badly or (wall.walled_in and unit.race == wall.race and unit not in wall.lets_out)
    )
