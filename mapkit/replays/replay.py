"""`Replay`: the players of a game, with their buildings and walls at any moment of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from mapkit import arguments
from mapkit.analysis import Base, MapAnalysis, Start
from mapkit.errors import MapError, Notice
from mapkit.formats import RecordedPlayer, Recording, limits
from mapkit.game import Building, Place, Race, Tile, UnitType, WallPlan, rules_for
from mapkit.planning.walls import Wall
from mapkit.replays.clock import SECONDS_PER_FRAME, first_frame_at
from mapkit.replays.history import Doubt, Placement, follow_orders
from mapkit.replays.line import Lines
from mapkit.replays.pieces import MOST_PIECES, at_chokes, with_supports
from mapkit.replays.review import OPENING_FRAMES, Review, review
from mapkit.replays.site import Site

# Against several races a wall must stop the smallest attacker, so this is their order of precedence.
_ENEMIES: tuple[Race, ...] = ("zerg", "protoss", "terran")
# Far above any real game, this bounds the time that a made-up one can take.
_MOST_STANDING = 1000
# How far from a base's site its depot may stand, and how far its wall.
_OFF_SITE_TILES, _AT_BASE_TILES = 3, 20


@dataclass(frozen=True, slots=True)
class OrderedBuilding:
    """A building as the orders leave it."""

    type: UnitType
    tile: Tile
    frame: int  #: When it was ordered to be built or to land here.
    #: What may have happened to it by now, where the replay does not say which building an order went to.
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Player:
    """A player at one moment."""

    slot: int  #: The player's place in the game's lobby, from 0.
    name: str  #: As in the lobby.
    race: Race  #: The race played.
    #: The enemy's race; of several, zerg before protoss before terran. None without an enemy.
    vs: Race | None
    start_tile: Tile | None  #: None for an observer.
    buildings: tuple[OrderedBuilding, ...]  #: What stands, without the first depot and any in the air.
    walls: tuple[Wall, ...]  #: The verdict without plugs at the main, and at the front if the start has one.
    review: Review | None = None  #: None for an observer or a computer.
    computer: bool = False  #: A replay does not record a computer's buildings.


class Replay:
    """The orders of a game that is `frames` long. `Map.replay` gives one."""

    def __init__(
        self, recording: Recording, start_by_slot: Mapping[int, Tile], analysis: MapAnalysis
    ) -> None:
        self._analysis = analysis
        self._players = {player.slot: player for player in recording.players}
        starts = {start.tile: start for start in analysis.starts}
        self._starts = {slot: starts[tile] for slot, tile in start_by_slot.items() if tile in starts}
        self._histories = {
            slot: follow_orders(player.orders, self._first_depot(player), analysis.terrain.size_tiles)
            for slot, player in self._players.items()
        }
        self.frames: int = recording.frames
        self.digest: str = recording.digest
        self.warnings: tuple[Notice, ...] = (*recording.warnings, *self._doubts())

    def frame_at(self, seconds: float) -> int:
        """The frame at which the game's clock reaches `seconds`, or the last one if it never does."""
        if not (isinstance(seconds, Real) and seconds >= 0):  # NaN fails the comparison too.
            raise MapError("out_of_range", f"a time in the game must be 0 seconds or more, not {seconds!r}")
        return min(first_frame_at(min(seconds, (self.frames + 1) * SECONDS_PER_FRAME)), self.frames)

    def players(
        self,
        until_seconds: float = 300,
        *,
        walls: bool = True,
        review_seconds: float | None = None,
        name: str | None = None,
    ) -> tuple[Player, ...]:
        """Every player, or those with this `name` in any letter case, in the order of their slots.

        Each review has its own moment, unless `review_seconds` gives one. `walls=False` leaves out the
        verdicts and the reviews, which take the time.
        """
        frame = self.frame_at(until_seconds)
        return tuple(
            Player(
                slot=slot,
                name=player.name,
                race=player.race,
                vs=self._enemy_race(player),
                start_tile=self._starts[slot].tile if slot in self._starts else None,
                buildings=self.buildings(slot, frame),
                walls=tuple(self.wall(slot, at, until_seconds) for at in self.places(slot) if walls),
                review=self.review(slot, review_seconds) if walls else None,
                computer=player.computer,
            )
            for slot, player in self._players.items()
            if name is None or player.name.casefold() == arguments.word(name, "name").strip().casefold()
        )

    def wall(self, slot: int, at: Place, until_seconds: float = 300) -> Wall:
        """The verdict on what one player had at the "main" or the "front"."""
        if slot not in self._players or at not in self.places(slot):
            raise MapError("unknown_place", f"no player in slot {slot} has a {at}")
        site = self._site(slot, at)
        return site.check(self.as_played(slot, site.plan, until_seconds))

    def as_played(self, slot: int, place: WallPlan, seconds: float) -> tuple[Building, ...]:
        """What one player had at the place of a plan, with what gives it power or creep."""
        if slot not in self._starts:
            raise MapError("unknown_place", f"no player in slot {slot} has a start")
        site, main, front = Site(self._analysis, place), self._site(slot, "main"), self._site(slot, "front")
        standing = [Building(b.type, b.tile) for b in self.buildings(slot, self.frame_at(seconds))]
        limits.check(len(standing), _MOST_STANDING, "buildings of one player")
        pieces = at_chokes(site.chokes, front.chokes if place.at == "main" else main.chokes, standing)
        # A wall may stand far from its choke. One at the front closes the main too, but is not the main's.
        at_front = at_chokes(front.chokes, main.chokes, standing) - pieces
        line = Lines(site).wall([building for building in standing if building not in at_front])
        pieces.update(line.pieces if line and line.narrows else ())
        limits.check(len(pieces), MOST_PIECES, "buildings in one wall")
        return with_supports(pieces, standing)

    def review(self, slot: int, until_seconds: float | None = None) -> Review | None:
        """The review of one player's wall when it was most complete, or else at `until_seconds`.

        It is None for an observer, and for a computer, whose buildings are not recorded.
        """
        if slot not in self._players:
            raise MapError("unknown_place", f"there is no player in slot {slot}")
        if slot not in self._starts or self._players[slot].computer:
            return None
        frame = None if until_seconds is None else self.frame_at(until_seconds)
        # A building that was cancelled counts only at a moment that is asked for.
        last = OPENING_FRAMES if frame is None else frame
        history = [
            p for p in self._histories[slot] if p.first_frame <= last and not (p.cancelled and frame is None)
        ]
        limits.check(len(history), _MOST_STANDING, "buildings of one player")
        sites = [self._site(slot, at) for at in reversed(self.places(slot))]
        sites += [
            self._site(slot, "base", base.tile) for base in self._expansions(self._starts[slot], history)
        ]
        return review(history, sites, frame)

    def usual_wall(self, wall: Wall) -> Wall:
        """mapkit's own wall for the place and the match-up of a player's."""
        return Site(self._analysis, wall.as_plan()).usual_wall()

    def places(self, slot: int) -> tuple[Place, ...]:
        """Where the player in `slot` can have a wall: the "main", and the "front" if the start has one."""
        start = self._starts.get(slot)
        if start is None:
            return ()
        has_front = start.front is not None and start.front_chokes and start.front_chokes != start.main_chokes
        return ("main", "front") if has_front else ("main",)

    def _site(self, slot: int, at: Place, base_tile: Tile | None = None) -> Site:
        player, start = self._players[slot], self._starts[slot]
        vs = self._enemy_race(player)
        return Site(
            self._analysis, WallPlan(start.tile, (), race=player.race, at=at, vs=vs, base_tile=base_tile)
        )

    def _expansions(self, start: Start, history: list[Placement]) -> list[Base]:
        """The bases other than the main and the front at which a player has a depot and something more."""

        def built_up(base: Base) -> bool:
            near = [p.type for p in history if math.dist(p.tile, base.tile) <= _AT_BASE_TILES]
            has_depot = any(
                p.type.is_depot and math.dist(p.tile, base.tile) <= _OFF_SITE_TILES for p in history
            )
            return has_depot and sum(not kind.is_gas_building for kind in near) > 1

        return [b for b in self._analysis.bases if b.id not in (start.base, start.front) and built_up(b)]

    def buildings(self, slot: int, frame: int) -> tuple[OrderedBuilding, ...]:
        """What one player has standing, in the order in which it was built."""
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
