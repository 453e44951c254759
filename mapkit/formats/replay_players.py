"""The players of a replay: who they are, who their enemies are, and what they ordered."""

import hashlib
import struct
from dataclasses import dataclass
from typing import NamedTuple

from mapkit.errors import Notice
from mapkit.formats import limits
from mapkit.formats.replay import COMMAND_BYTES, ReplayBlocks
from mapkit.formats.replay_commands import Commands, Order
from mapkit.formats.text import clean_text
from mapkit.game import Race

#: A day at the fastest speed. A replay whose commands go on for longer is refused.
MOST_FRAMES = 2_100_000
# A header that has the game go on for over an hour after its last command is wrong.
_MOST_IDLE_FRAMES = 86_000

_PLAYER = struct.Struct("<4xiBBB25s")
_GAME_TYPE_AT, _PLAYERS_AT, _SLOTS = 0x3C, 0xA1, 8
# Team melee, team free for all, team capture the flag and top vs bottom. Elsewhere a team means nothing.
_TYPES_WITH_TEAMS = (11, 12, 13, 15)
_COMPUTER, _HUMAN = 1, 2
_RACES: dict[int, Race] = {0: "zerg", 1: "terran", 2: "protoss"}


@dataclass(frozen=True, slots=True)
class RecordedPlayer:
    """`allies` are slots. The game records no orders for a `computer`."""

    slot: int
    name: str
    race: Race
    allies: frozenset[int]
    computer: bool
    orders: tuple[Order, ...]


@dataclass(frozen=True, slots=True)
class Recording:
    """`frames` is the length of the game, and `players` are in the order of their slots."""

    frames: int
    players: tuple[RecordedPlayer, ...]
    warnings: tuple[Notice, ...]
    digest: str  #: Tells two games on one map apart.


class _Slot(NamedTuple):
    """A player's record in the header. Commands name the player by `id`, which is not the slot's number."""

    id: int
    controller: int
    race: int
    team: int
    name: bytes


def _slots_in_use(header: bytes) -> dict[int, _Slot]:
    records = _PLAYER.iter_unpack(header[_PLAYERS_AT : _PLAYERS_AT + _SLOTS * _PLAYER.size])
    return {
        number: slot
        for number, slot in enumerate(map(_Slot._make, records))
        if slot.controller in (_COMPUTER, _HUMAN) and slot.race in _RACES
    }


def read_recording(data: bytes) -> Recording:
    blocks = ReplayBlocks(data)
    limits.check(blocks.commands.size, COMMAND_BYTES, "bytes of commands")
    header, bad_header = blocks.header.verified("list of players")
    stream, bad_stream = blocks.commands.verified("list of commands")
    slots, warnings = _slots_in_use(header), bad_header + bad_stream
    commands = Commands(stream, (slot.id for slot in slots.values() if slot.controller == _HUMAN))
    if commands.unread:
        message = (
            f"{commands.unread} record(s) hold a command that mapkit cannot read, so orders may be missing"
        )
        warnings += (Notice("unknown_commands", message),)
    limits.check(commands.last_frame, MOST_FRAMES, "frames in the game")
    frames = int.from_bytes(header[1:5], "little")
    if not 0 <= frames - commands.last_frame <= _MOST_IDLE_FRAMES:
        message = (
            f"the header gives a false length of {frames:,} frames, so the last command counts as the end"
        )
        frames, warnings = commands.last_frame, (*warnings, Notice("false_length", message))

    def allies(slot: _Slot) -> frozenset[int]:
        has_teams = header[_GAME_TYPE_AT] in _TYPES_WITH_TEAMS
        team = (number for number, other in slots.items() if has_teams and other.team == slot.team)
        return frozenset(commands.allies.get(slot.id, team))

    players = tuple(
        RecordedPlayer(
            slot=number,
            name=clean_text(blocks.long_names[number].partition(b"\0")[0] or slot.name.partition(b"\0")[0]),
            race=_RACES[slot.race],
            allies=allies(slot),
            computer=slot.controller == _COMPUTER,
            orders=tuple(commands.orders.pop(slot.id, ())) if slot.controller == _HUMAN else (),
        )
        for number, slot in slots.items()
    )
    return Recording(frames, players, warnings, hashlib.sha1(header + stream).hexdigest())
