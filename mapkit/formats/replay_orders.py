"""The players of a replay and their orders to build, lift and land. Chat is skipped without being decoded."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mapkit.errors import Notice
from mapkit.formats import limits
from mapkit.formats.replay import header_and_commands
from mapkit.formats.text import clean_text
from mapkit.game import UNIT_TYPES, Pixel, Race, Tile, UnitType

#: A long game between people has a few hundred orders a player. Bots repeat theirs, and have thousands.
MOST_ORDERS = 50_000
#: A day at the fastest speed. A replay that claims to be longer is refused.
MOST_FRAMES = 2_100_000

_PLAYER = struct.Struct("<4xiBBB25s")
_PLAYERS_AT, _SLOTS = 0xA1, 8
_COMPUTER, _HUMAN = 1, 2
_RACES: dict[int, Race] = {0: "zerg", 1: "terran", 2: "protoss"}

_RECORD = struct.Struct("<IB")
_BUILD, _HOTKEY, _LIFT = 0x0C, 0x13, 0x2F
_SET_HOTKEY, _RECALL_HOTKEY, _ADD_TO_HOTKEY = range(3)
# Commands that change the selection, with the bytes per unit. Version 1.21 brought the second three.
_SELECTING = {
    0x09: ("select", 2), 0x0A: ("add", 2), 0x0B: ("remove", 2),
    0x63: ("select", 4), 0x64: ("add", 4), 0x65: ("remove", 4),
}  # fmt: skip
_MOST_SELECTED = 12
# A command does not state its length, so every opcode must be known in order to step over it.
_OPCODES_BY_LENGTH = {
    0: "05 08 10 11 18 19 1B 1C 1D 27 2A 2E 31 33 34 36 38 39 3C 54 5A 5B",
    1: "0F 1A 1E 21 22 25 26 28 2B 2C 2D 30 32 3A 3B 3D 42 43 55 57",
    2: "0D 13 1F 20 23 29 35 41 44 45",
    4: "0E 12 2F 58 62",
    5: "3E",
    6: "37",
    7: "0C 3F",
    9: "14 56",
    10: "15",
    11: "60",
    12: "48 61",
    17: "40",
    81: "5C",
}
_LENGTHS = {code: length for length, codes in _OPCODES_BY_LENGTH.items() for code in bytes.fromhex(codes)}
_SAVE_AND_LOAD = (b"\x06", b"\x07")

Action = Literal["build", "addon", "land", "lift"]
# By the order that a build command carries: a drone's, an SCV's, a probe's, an addon, a nydus exit, landing.
_ACTIONS: dict[int, Action] = {25: "build", 30: "build", 31: "build", 36: "addon", 46: "build", 71: "land"}


class Order(NamedTuple):
    """An order about the building whose top-left tile is `tile`. An order to lift names no `type`.

    `unit` identifies the worker or building that got the order, and is None unless exactly one was selected.
    """

    frame: int
    action: Action
    type: UnitType | None
    tile: Tile
    unit: int | None


@dataclass(frozen=True, slots=True)
class RecordedPlayer:
    """The game records no orders for a `computer`."""

    slot: int
    name: str
    race: Race
    team: int
    computer: bool
    orders: tuple[Order, ...]


@dataclass(frozen=True, slots=True)
class Recording:
    """`frames` is the length of the game, and `players` are in the order of their slots."""

    frames: int
    players: tuple[RecordedPlayer, ...]
    warnings: tuple[Notice, ...]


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
    header, stream, warnings = header_and_commands(data)
    slots = _slots_in_use(header)
    orders, unread = _read_orders(stream, {slot.id for slot in slots.values()})
    if unread:
        message = f"{unread} record(s) hold a command that mapkit cannot read, so orders may be missing"
        warnings += (Notice("unknown_commands", message),)
    players = tuple(
        RecordedPlayer(
            slot=number,
            name=clean_text(slot.name.partition(b"\0")[0]),
            race=_RACES[slot.race],
            team=slot.team,
            computer=slot.controller == _COMPUTER,
            orders=tuple(orders.pop(slot.id, ())) if slot.controller == _HUMAN else (),
        )
        for number, slot in slots.items()
    )
    last_orders = (player.orders[-1].frame for player in players if player.orders)
    frames = max([int.from_bytes(header[1:5], "little"), *last_orders])
    limits.check(frames, MOST_FRAMES, "frames in the game")
    return Recording(frames, players, warnings)


class _Selection:
    """The units that one player has selected, and has on each hotkey."""

    def __init__(self) -> None:
        self._units: list[int] = []
        self._hotkeys: dict[int, list[int]] = {}

    @property
    def only_unit(self) -> int | None:
        return self._units[0] if len(self._units) == 1 else None

    def change(self, opcode: int, payload: bytes) -> None:
        how, width = _SELECTING[opcode]
        units = [int.from_bytes(payload[at : at + width], "little") for at in range(1, len(payload), width)]
        if how == "remove":
            self._units = [unit for unit in self._units if unit not in units]
        else:
            self._units = _joined(self._units if how == "add" else [], units)

    def use_hotkey(self, how: int, key: int) -> None:
        group = self._hotkeys.get(key, [])
        if how == _SET_HOTKEY:
            self._hotkeys[key] = self._units
        elif how == _ADD_TO_HOTKEY:
            self._hotkeys[key] = _joined(group, self._units)
        elif how == _RECALL_HOTKEY:
            self._units = group


def _joined(units: list[int], more: list[int]) -> list[int]:
    return list(dict.fromkeys(units + more))[:_MOST_SELECTED]


def _read_orders(stream: bytes, player_ids: set[int]) -> tuple[dict[int, list[Order]], int]:
    """The orders by player id, and how many records could not be read to their end."""
    orders: dict[int, list[Order]] = {player_id: [] for player_id in player_ids}
    selections = {player_id: _Selection() for player_id in player_ids}
    unread = count = 0
    for frame, record in _records(stream):
        at = 0
        while at < len(record):
            end = _command_end(record, at)
            if end is None:
                # Saving and loading have no fixed length either, but are no sign of damage.
                if record[at + 1 : at + 2] not in _SAVE_AND_LOAD:
                    unread += 1
                break
            player_id, opcode, payload, at = record[at], record[at + 1], record[at + 2 : end], end
            if (selection := selections.get(player_id)) is None:
                continue
            if opcode in _SELECTING:
                selection.change(opcode, payload)
            elif opcode == _HOTKEY:
                selection.use_hotkey(*payload)
            elif opcode in (_BUILD, _LIFT) and (order := _order(frame, opcode, payload, selection.only_unit)):
                count += 1
                limits.check(count, MOST_ORDERS, "orders to build")
                orders[player_id].append(order)
    return orders, unread


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    """Each frame with its commands. A busy frame has several records."""
    at = latest = 0
    while at < len(stream):
        body = at + _RECORD.size
        if body > len(stream) or body + stream[body - 1] > len(stream):
            raise limits.damaged("the replay's commands end in the middle of a record")
        frame, size = _RECORD.unpack_from(stream, at)
        if frame < latest:
            raise limits.damaged("the replay's commands go back in time")
        at, latest = body + size, frame
        yield frame, stream[body:at]


def _command_end(record: bytes, at: int) -> int | None:
    """Where the command that starts at `at` ends, or None if it is unknown or overruns the record."""
    opcode = record[at + 1] if at + 1 < len(record) else None
    if opcode in _LENGTHS:
        end = at + 2 + _LENGTHS[opcode]
    elif opcode in _SELECTING and at + 2 < len(record):
        end = at + 3 + record[at + 2] * _SELECTING[opcode][1]
    else:
        return None
    return end if end <= len(record) else None


def _order(frame: int, opcode: int, payload: bytes, unit: int | None) -> Order | None:
    """None for an order that the game would ignore."""
    if opcode == _LIFT:
        # The payload is the building's centre, and everything that lifts is 4 by 3 tiles.
        x, y = struct.unpack("<2h", payload)
        return Order(frame, "lift", None, Pixel(x - 64, y - 48).tile, unit)
    order, x, y, type_id = struct.unpack("<B3H", payload)
    if order not in _ACTIONS or type_id >= len(UNIT_TYPES):
        return None
    action, kind = _ACTIONS[order], UNIT_TYPES[type_id]
    fits_action = kind.lifts if action == "land" else kind.is_addon == (action == "addon")
    return (
        Order(frame, action, kind, Tile(x, y), unit)
        if kind.is_building and kind.race and fits_action
        else None
    )
