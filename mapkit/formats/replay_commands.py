"""A replay's stream of commands, read into orders about buildings. Chat is skipped without being decoded.

A command goes to whatever its player has selected, so this module follows the selections and hotkeys, and
gives each order the tag of its unit. A tag is the number by which the game knows a unit.
"""

import struct
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mapkit.formats import limits
from mapkit.game import TRAINS, UNIT_TYPES, Pixel, Tile, UnitType

#: A long game between people has a few hundred orders a player. Bots repeat theirs, and have thousands.
MOST_ORDERS = 50_000
# Allies are chosen in the first seconds. After five minutes, players ally to end the game.
_ALLIANCE_FRAMES = 7200

_RECORD = struct.Struct("<IB")
_BUILD, _ALLY, _HOTKEY, _CANCEL, _TRAIN, _LIFT, _MORPH = 0x0C, 0x0E, 0x13, 0x18, 0x1F, 0x2F, 0x35
# A right click or a targeted order starts with the pixel that was clicked and the tag of the unit there.
_CLICKS = dict.fromkeys((0x14, 0x15), struct.Struct("<3H")) | dict.fromkeys(
    (0x60, 0x61), struct.Struct("<2HI")
)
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

Action = Literal["build", "addon", "land", "lift", "cancel", "morph", "train"]
# By the order that a build command carries: a drone's, an SCV's, a probe's, an addon, a nydus exit, landing.
_ACTIONS: dict[int, Action] = {25: "build", 30: "build", 31: "build", 36: "addon", 46: "build", 71: "land"}
_PRODUCERS = {unit.id: producer for producer, units in TRAINS.items() if producer.lifts for unit in units}


class Order(NamedTuple):
    """An order about a building of this `type` at this top-left `tile`. Either is None if it is not recorded.

    `unit` is the tag of the worker or building that got the order, and None unless exactly one was selected.
    `clicked` is where anybody last clicked on that unit. Only a building's first order to train is kept.
    """

    frame: int
    action: Action
    type: UnitType | None
    tile: Tile | None
    unit: int | None
    clicked: Pixel | None = None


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


class Commands:
    """The `orders` of each player id, and the slots of its `allies`.

    `unread` counts the records that could not be read to their end.
    """

    def __init__(self, stream: bytes, player_ids: Iterable[int]) -> None:
        self.orders: dict[int, list[Order]] = {player: [] for player in player_ids}
        self.allies: dict[int, set[int]] = {}
        self.unread = self.last_frame = self._count = 0
        self._selections = {player: _Selection() for player in self.orders}
        self._clicked: dict[int, Pixel] = {}
        self._have_trained: set[int | None] = set()
        for self.last_frame, record in _records(stream):
            at = 0
            while end := _command_end(record, at):
                if record[at] in self.orders:
                    self._follow(self.last_frame, record[at], record[at + 1], record[at + 2 : end])
                at = end
            # Saving and loading have no fixed length either, but are no sign of damage.
            self.unread += at < len(record) and record[at + 1 : at + 2] not in _SAVE_AND_LOAD

    def _follow(self, frame: int, player: int, opcode: int, payload: bytes) -> None:
        selection = self._selections[player]
        if opcode in _SELECTING:
            selection.change(opcode, payload)
        elif opcode == _HOTKEY:
            selection.use_hotkey(*payload)
        elif opcode in _CLICKS:
            x, y, target = _CLICKS[opcode].unpack_from(payload)
            self._clicked[target] = Pixel(x, y)
        elif opcode == _ALLY and frame <= _ALLIANCE_FRAMES:
            bits = int.from_bytes(payload, "little")
            self.allies[player] = {slot for slot in range(8) if bits >> 2 * slot & 3}
        elif subject := _subject(opcode, payload):
            unit = selection.only_unit
            if opcode == _TRAIN:
                if unit in self._have_trained:
                    return
                self._have_trained.add(unit)
            self._count += 1
            limits.check(self._count, MOST_ORDERS, "orders about buildings")
            self.orders[player].append(
                Order(frame, *subject, unit, self._clicked.get(unit) if unit else None)
            )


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


def _subject(opcode: int, payload: bytes) -> tuple[Action, UnitType | None, Tile | None] | None:
    """What a command says about a building. None if it says nothing, or if the game would ignore it."""
    if opcode in (_CANCEL, _MORPH):
        return "cancel" if opcode == _CANCEL else "morph", None, None
    if opcode == _TRAIN:
        producer = _PRODUCERS.get(int.from_bytes(payload, "little"))
        return ("train", producer, None) if producer else None
    if opcode == _LIFT:
        # The payload is the building's centre, and everything that lifts is 4 by 3 tiles. BWAPI writes zeros.
        x, y = struct.unpack("<2h", payload)
        return "lift", None, Pixel(x - 64, y - 48).tile if x or y else None
    if opcode != _BUILD:
        return None
    order, x, y, type_id = struct.unpack("<B3H", payload)
    if order not in _ACTIONS or type_id >= len(UNIT_TYPES):
        return None
    action, kind = _ACTIONS[order], UNIT_TYPES[type_id]
    fits_action = kind.lifts if action == "land" else kind.is_addon == (action == "addon")
    return (action, kind, Tile(x, y)) if kind.is_building and kind.race and fits_action else None
