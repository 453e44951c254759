"""`Replay`: the players of a game, with their buildings and walls at any moment of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from mapkit.analysis import MapAnalysis, Start
from mapkit.errors import MapError, Notice
from mapkit.formats import RecordedPlayer, Recording, limits
from mapkit.game import Building, Place, Race, Tile, UnitType, WallPlan, rules_for
from mapkit.planning.walls import Wall
from mapkit.replays.clock import SECONDS_PER_FRAME, first_frame_at
from mapkit.replays.history import Doubt, follow_orders
from mapkit.replays.pieces import at_chokes, other_groups, with_supports

# Against several races a wall must stop the smallest attacker, so this is their order of precedence.
_ENEMIES: tuple[Race, ...] = ("zerg", "protoss", "terran")
# Far above any real game, these bound the time that a made-up one can take.
_MOST_STANDING, _MOST_PIECES = 1000, 200
# How many groups of buildings away from the choke are tried as part of a wall. Each may cost a check.
_MOST_GROUPS = 12


@dataclass(frozen=True, slots=True)
class OrderedBuilding:
    """A building as the orders leave it. `frame` is that of the order to build or land it on `tile`."""

    type: UnitType
    tile: Tile
    frame: int
    #: What may have happened to it by now, where the replay does not say which building an order went to.
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Player:
    """A player at one moment. `vs` is the enemy's race, and None in a game without one.

    `buildings` leaves out the depot that the player starts with. `walls` has the verdict at the main and, if
    the start has one, at the front. An observer has no `start_tile`, and so no walls.
    """

    slot: int
    name: str
    race: Race
    vs: Race | None
    start_tile: Tile | None
    buildings: tuple[OrderedBuilding, ...]
    walls: tuple[Wall, ...]


class Replay:
    """The orders of a game that is `frames` long. `Map.replay` gives one."""

    def __init__(
        self,
        recording: Recording,
        start_by_slot: Mapping[int, Tile],
        analysis: MapAnalysis,
        check: Callable[[WallPlan], Wall],
    ) -> None:
        self._analysis, self._check = analysis, check
        self._players = {player.slot: player for player in recording.players}
        starts = {start.tile: start for start in analysis.starts}
        self._starts = {slot: starts[tile] for slot, tile in start_by_slot.items() if tile in starts}
        self._histories = {
            slot: follow_orders(player.orders, self._first_depot(player), analysis.terrain.size_tiles)
            for slot, player in self._players.items()
        }
        self.frames: int = recording.frames
        self.warnings: tuple[Notice, ...] = (*recording.warnings, *self._doubts())

    def frame_at(self, seconds: float) -> int:
        """The frame at which the game's clock reaches `seconds`, or the last one if it never does."""
        if not seconds >= 0:  # Also true of NaN.
            raise MapError("out_of_range", f"a time in the game must be 0 seconds or more, not {seconds}")
        return min(first_frame_at(min(seconds, (self.frames + 1) * SECONDS_PER_FRAME)), self.frames)

    def players(self, until_seconds: float = 300, *, walls: bool = True) -> tuple[Player, ...]:
        """Every player, in the order of their slots. `walls=False` saves the time that the verdicts take."""
        frame = self.frame_at(until_seconds)
        return tuple(
            Player(
                slot=slot,
                name=player.name,
                race=player.race,
                vs=self._enemy_race(player),
                start_tile=self._starts[slot].tile if slot in self._starts else None,
                buildings=self._standing(slot, frame),
                walls=tuple(self.wall(slot, at, until_seconds) for at in self.places(slot) if walls),
            )
            for slot, player in self._players.items()
        )

    def wall(self, slot: int, at: Place, until_seconds: float = 300) -> Wall:
        """The verdict on what one player had at the "main" or the "front"."""
        if slot not in self._players or at not in self.places(slot):
            raise MapError("unknown_place", f"no player in slot {slot} has a {at}")
        player, start, vs = self._players[slot], self._starts[slot], self._enemy_race(self._players[slot])
        standing = [Building(b.type, b.tile) for b in self._standing(slot, self.frame_at(until_seconds))]
        limits.check(len(standing), _MOST_STANDING, "buildings of one player")
        plan = WallPlan(start.tile, (), race=player.race, at=at, vs=vs)

        def judge(pieces: set[Building]) -> Wall:
            limits.check(len(pieces), _MOST_PIECES, "buildings in one wall")
            return self._check(replace(plan, buildings=with_supports(pieces, standing)))

        near = at_chokes(self._analysis, start, at, standing)
        wall = judge(near)
        # A wall may stand far from its choke. Take in the other buildings if they keep out more, and then
        # leave out again each group of them that makes no difference.
        groups = other_groups(self._analysis, start, at, standing)[:_MOST_GROUPS] if wall.passes else []
        if not groups or len((best := judge(near.union(*groups))).stops) <= len(wall.stops):
            return wall
        for group in reversed(groups):
            fewer = [other for other in groups if other is not group]
            if (without := judge(near.union(*fewer))).stops == best.stops:
                groups, best = fewer, without
        return best

    def places(self, slot: int) -> tuple[Place, ...]:
        """Where the player in `slot` can have a wall: the "main", and the "front" if the start has one."""
        start = self._starts.get(slot)
        if start is None:
            return ()
        has_front = start.front is not None and start.front_chokes and start.front_chokes != start.main_chokes
        return ("main", "front") if has_front else ("main",)

    def _standing(self, slot: int, frame: int) -> tuple[OrderedBuilding, ...]:
        standing = (placement for placement in self._histories[slot] if placement.stands_at(frame))
        return tuple(
            OrderedBuilding(p.type, p.tile, p.frame, p.doubt_at(frame))
            for p in sorted(standing, key=lambda p: p.frame)
        )

    def _first_depot(self, player: RecordedPlayer) -> Building | None:
        start = self._starts.get(player.slot)
        return Building(rules_for(player.race).depot, start.tile) if start else None

    def _enemy_race(self, player: RecordedPlayer) -> Race | None:
        others = [p for p in self._players.values() if p is not player and p.slot in self._starts]
        # Somebody who has a start and never builds is most likely watching.
        others = [p for p in others if self._histories[p.slot] or p.computer] or others
        enemies = [p for p in others if p.slot not in player.allies and player.slot not in p.allies] or others
        return next((race for race in _ENEMIES if any(p.race == race for p in enemies)), None)

    def _doubts(self) -> list[Notice]:
        doubts = []
        for slot, player in self._players.items():
            built = [Building(placement.type, placement.tile) for placement in self._histories[slot]]
            if player.computer:
                message = f"slot {slot} is a computer, whose buildings a replay does not record"
                doubts.append(Notice("computer_player", message))
            elif built and slot not in self._starts:
                message = f"slot {slot} builds but has no start on this map, so its walls are not judged"
                doubts.append(Notice("no_start", message))
            elif built and not self._builds_at_home(self._starts[slot], built):
                message = f"slot {slot} builds nothing behind its own front, so it may have started elsewhere"
                doubts.append(Notice("start_in_doubt", message))
        return doubts

    def _builds_at_home(self, start: Start, built: list[Building]) -> bool:
        home = {*start.main_areas, *start.front_areas}
        return any(self._analysis.partition.area_at(building.px) in home for building in built)
