"""What `mapkit replay` prints."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mapkit.errors import MapError
from mapkit.game import Place
from mapkit.map import Map
from mapkit.planning.walls import Wall
from mapkit.replays import Player, Replay, clock_time
from mapkit.report.text import cell, columns, printable
from mapkit.report.wall import describe

#: mapkit's own walls, by the slot and the place of the player's wall that each is compared with.
Planned = Mapping[tuple[int, Place], Wall]


@dataclass(frozen=True, slots=True)
class Report:
    """The players at `until_frame` of a game that is `frames` long. A frame is 42 ms."""

    frames: int
    until_frame: int
    players: tuple[Player, ...]
    _planned: Planned = field(default_factory=dict)

    def table(self) -> str:
        heading = f"orders until {clock_time(self.until_frame)} of {clock_time(self.frames)}"
        return "\n\n".join([heading, *map(self._describe, self.players)])

    def compared(self) -> list[tuple[Player, Wall, Wall]]:
        """Each wall that has a building, with its player and mapkit's own wall."""
        return [
            (player, wall, self._planned[player.slot, wall.at])
            for player in self.players
            for wall in player.walls
            if (player.slot, wall.at) in self._planned
        ]

    def _describe(self, player: Player) -> str:
        match_up = f"{player.race} vs {player.vs}" if player.vs else player.race
        start = f"start {cell(player.start_tile)}" if player.start_tile else "no start"
        rows = [(clock_time(b.frame), b.type, b.tile) for b in player.buildings]
        parts = [columns(["ordered", "building", "tile"], rows) if rows else "no buildings"]
        for wall in player.walls:
            parts.append(
                f"played: {describe(wall)}" if wall.buildings else f"played: nothing at the {wall.at}"
            )
            if planned := self._planned.get((player.slot, wall.at)):
                parts.append(f"mapkit: {describe(planned)}")
        body = "\n\n".join(parts).replace("\n", "\n  ").replace("\n  \n", "\n\n")
        return f"slot {player.slot}, {printable(player.name)}: {match_up}, {start}\n  {body}"


def replay_of(game_map: Map) -> Replay:
    if game_map.replay is None:
        raise MapError("not_a_replay", "not a replay: it holds a map and no game")
    return game_map.replay


def report(game_map: Map, until_seconds: float, *, compare: bool) -> Report:
    """`compare` also plans mapkit's wall wherever a player built, which only tables and pictures show."""
    replay = replay_of(game_map)
    players = replay.players(until_seconds)
    planned = {
        (player.slot, wall.at): game_map.walls(player.race, start=wall.start_tile, at=wall.at, vs=player.vs)[
            0
        ]
        for player in players
        for wall in player.walls
        if compare and wall.buildings
    }
    return Report(replay.frames, replay.frame_at(until_seconds), players, planned)
