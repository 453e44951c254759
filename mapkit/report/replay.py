"""What `mapkit replay` prints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from mapkit.errors import MapError
from mapkit.game import Place
from mapkit.planning.walls import Wall
from mapkit.replays import Player, Replay, clock_time
from mapkit.report.text import cell, columns, printable
from mapkit.report.wall import describe

#: mapkit's own walls, by the slot and the place of the player's wall that each is compared with.
Planned = Mapping[tuple[int, Place], Wall]
#: Takes the arguments of `Map.walls`.
PlanWalls = Callable[..., Sequence[Wall]]


@dataclass(frozen=True, slots=True)
class Report:
    """The players at `until_frame` of a game that is `frames` long. A frame is 42 ms."""

    frames: int
    until_frame: int
    players: tuple[Player, ...]
    _planned: Planned = field(default_factory=dict)

    def table(self) -> str:
        until, length = clock_time(self.until_frame), clock_time(self.frames)
        heading = f"buildings ordered by {until} of {length}; units that stood in a wall are not known"
        return "\n\n".join([heading, self._summary(), *map(self._describe, self.players)])

    def compared(self) -> list[tuple[Player, Wall, Wall]]:
        """Each player's wall that mapkit has planned its own for, as the player and the two walls."""
        return [
            (player, wall, self._planned[player.slot, wall.at])
            for player in self.players
            for wall in player.walls
            if (player.slot, wall.at) in self._planned
        ]

    def _summary(self) -> str:
        rows = [
            (
                printable(player.name),
                played.at,
                played.against,
                played.status,
                tuple(opening.width_px for opening in played.openings),
                played.leak and played.leak.px.tile,
                planned.status,
            )
            for player, played, planned in self.compared()
        ]
        headings = ["player", "place", "against", "played", "openings, px", "gets in at tile", "mapkit"]
        return columns(headings, rows) if rows else "no walls"

    def _describe(self, player: Player) -> str:
        match_up = f"{player.race} vs {player.vs}" if player.vs else player.race
        start = f"start {cell(player.start_tile)}" if player.start_tile else "no start"
        rows = [(clock_time(b.frame), b.type, b.tile) for b in player.buildings]
        parts = [columns(["ordered", "building", "tile"], rows) if rows else "no buildings ordered"]
        for wall in player.walls if rows else ():
            parts.append(
                f"played: {describe(wall)}" if wall.buildings else f"played: nothing at the {wall.at}"
            )
            if planned := self._planned.get((player.slot, wall.at)):
                parts.append(f"mapkit: {describe(planned)}")
        body = "\n\n".join(parts).replace("\n", "\n  ").replace("\n  \n", "\n\n")
        return f"slot {player.slot}, {printable(player.name)}: {match_up}, {start}\n  {body}"


def required(replay: Replay | None) -> Replay:
    if replay is None:
        raise MapError("not_a_replay", "not a replay: it holds a map and no game")
    return replay


def report(replay: Replay, until_seconds: float, plan_walls: PlanWalls | None = None) -> Report:
    """`plan_walls` gives mapkit's own walls, which only tables and pictures show."""
    players = replay.players(until_seconds)
    planned = {(p.slot, wall.at): wall for p in players if plan_walls for wall in _own_walls(plan_walls, p)}
    return Report(replay.frames, replay.frame_at(until_seconds), players, planned)


def _own_walls(plan_walls: PlanWalls, player: Player) -> list[Wall]:
    """mapkit's wall at each place where the player built, or else at the usual place for the match-up."""
    if not player.buildings or player.start_tile is None:
        return []
    places: Sequence[Place | None] = [wall.at for wall in player.walls if wall.buildings]
    plan = partial(plan_walls, player.race, start=player.start_tile, vs=player.vs)
    return [wall for at in places or [None] for wall in plan(at=at)]
