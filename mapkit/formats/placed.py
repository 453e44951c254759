"""What a melee game creates from a scenario's UNIT and THG2 records."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mapkit.errors import Notice
from mapkit.formats import limits
from mapkit.formats.sections import Sections, overlaid
from mapkit.game import NEUTRAL_PLAYER, TILE_PX, UNIT_TYPES, Box, Neutral, Pixel, StartMarker, Tile

_UNIT = struct.Struct("<4xHHH2xHHBB2xI2xH8x")
_SPRITE = struct.Struct("<HHHBxH")
START_MARKER = 214
DOORS = range(205, 209)
PLAYER_SLOTS = 8
_DEALT, _ALWAYS_PRESENT = (5, 6), (3, 7)  # Computer and open; rescuable and neutral.
_HAS_HIT_POINTS, _HAS_AMOUNT = 0x02, 0x10
_BURROWED, _LIFTED, _HALLUCINATED, _INVINCIBLE = 0x02, 0x04, 0x08, 0x10
# The zergling, hydralisk, drone, defiler, infested terran, lurker and their heroes.
_CAN_BURROW = (37, 38, 41, 46, 50, 52, 53, 54, 103)
_SPIDER_MINE = 13
_PICTURE_ONLY, _DISABLED = 0x1000, 0x8000
# The force of each slot, the four forces' names, and their flags.
_FORCES = struct.Struct("<8s8x4s")
_RANDOM_START = 0x01


class _Record(NamedTuple):
    type_id: int
    x: int
    y: int
    amount: int
    states: int
    disabled: bool
    owner: int
    hit_points_percent: int = 100


@dataclass(frozen=True, slots=True)
class Placed:
    start_markers: tuple[StartMarker, ...]
    start_by_slot: Mapping[int, Tile]
    neutrals: tuple[Neutral, ...]
    warnings: tuple[Notice, ...]
    doodads: tuple[tuple[int, Pixel], ...]


def read_placed(sections: Sections, size_tiles: tuple[int, int]) -> Placed:
    """Neutrals are ordered by type, x and y, so their ids do not depend on the order of the records."""
    slots = overlaid(sections[b"OWNR"], PLAYER_SLOTS)
    units, sprites = sections.get(b"UNIT", []), sections.get(b"THG2", [])
    count = sum(len(body) // _UNIT.size for body in units) + sum(
        len(body) // _SPRITE.size for body in sprites
    )
    limits.check(count, limits.OBJECT_RECORDS, "object records")
    records = [*_sprite_records(sprites), *_unit_records(units)]
    bounds = Box(0, 0, size_tiles[0] * TILE_PX - 1, size_tiles[1] * TILE_PX - 1)
    possible = [record for record in records if _can_be_created(record, slots, bounds)]
    created = sorted(record for record in possible if not _needs_player(record, slots))
    limits.check(len(created), limits.NEUTRALS, "neutral objects")
    neutrals = tuple(_neutral(number, record) for number, record in enumerate(created))
    start_by_slot = {
        record.owner: Pixel(record.x - 64, record.y - 48).tile
        for record in records
        if record.type_id == START_MARKER and record.owner < PLAYER_SLOTS
    }
    markers, warnings = markers_on_map(_dealt_markers(start_by_slot, slots, sections), size_tiles)
    if left_out := len(possible) - len(created):
        message = (
            f"{left_out} resource(s) are left out because they exist only when somebody plays their slot"
        )
        warnings += (Notice("player_resources", message),)
    if disabled := sum(neutral.disabled for neutral in neutrals):
        message = (
            f"{disabled} neutral object(s) are marked as disabled, and are not counted on to block a way"
        )
        warnings += (Notice("disabled_neutrals", message),)
    doodads = tuple(
        (sprite, Pixel(x, y)) for sprite, x, y, _, flags in _unpack(_SPRITE, sprites) if flags & _PICTURE_ONLY
    )
    return Placed(markers, start_by_slot, neutrals, warnings, doodads)


def _unpack(layout: struct.Struct, bodies: list[memoryview]) -> Iterator[tuple[int, ...]]:
    for body in bodies:
        yield from layout.iter_unpack(body[: len(body) - len(body) % layout.size])


def _unit_records(bodies: list[memoryview]) -> Iterator[_Record]:
    for x, y, type_id, valid_states, valid_fields, owner, percent, amount, states in _unpack(_UNIT, bodies):
        amount = amount if valid_fields & _HAS_AMOUNT else 0
        percent = min(percent, 100) if valid_fields & _HAS_HIT_POINTS else 100
        yield _Record(type_id, x, y, amount, valid_states & states, False, owner, percent)


def _sprite_records(bodies: list[memoryview]) -> Iterator[_Record]:
    for type_id, x, y, owner, flags in _unpack(_SPRITE, bodies):
        is_neutral = owner == NEUTRAL_PLAYER or type_id in DOORS
        if is_neutral and not flags & _PICTURE_ONLY and type_id != START_MARKER:
            yield _Record(type_id, x, y, 0, 0, bool(flags & _DISABLED), NEUTRAL_PLAYER)


def _can_be_created(record: _Record, slots: bytes, bounds: Box) -> bool:
    if record.type_id >= len(UNIT_TYPES) or record.type_id == START_MARKER or record.owner > NEUTRAL_PLAYER:
        return False
    kind = UNIT_TYPES[record.type_id]
    if kind.is_critter or not (record.owner == NEUTRAL_PLAYER or kind.is_mineral or kind.is_geyser):
        return False
    if record.owner < PLAYER_SLOTS and slots[record.owner] not in _DEALT + _ALWAYS_PRESENT:
        return False
    box = kind.box_at(Pixel(record.x, record.y))
    return box.clipped(bounds) == box


def _needs_player(record: _Record, slots: bytes) -> bool:
    return record.owner < PLAYER_SLOTS and slots[record.owner] in _DEALT


def _neutral(number: int, record: _Record) -> Neutral:
    kind = UNIT_TYPES[record.type_id]
    return Neutral(
        id=number,
        type=kind,
        px=Pixel(record.x, record.y),
        amount=record.amount if kind.is_resource else 0,
        temporary=bool(record.states & _HALLUCINATED),
        disabled=record.disabled,
        hit_points_percent=record.hit_points_percent,
        # A spider mine burrows by itself.
        burrowed=bool(record.states & _BURROWED and kind.id in _CAN_BURROW) or kind.id == _SPIDER_MINE,
        lifted=bool(record.states & _LIFTED and kind.lifts),
        invincible=bool(record.states & _INVINCIBLE),
        owner=record.owner,
    )


def _dealt_markers(start_by_slot: Mapping[int, Tile], slots: bytes, sections: Sections) -> list[StartMarker]:
    forces, flags = _FORCES.unpack(overlaid(sections.get(b"FORC", []), _FORCES.size))
    random_forces = [force for force, bits in enumerate(flags) if bits & _RANDOM_START]
    return [
        StartMarker(tile, slot, forces[slot], forces[slot] in random_forces)
        for slot, tile in sorted(start_by_slot.items())
        if slots[slot] in _DEALT
    ]


def markers_on_map(
    markers: Sequence[StartMarker], size_tiles: tuple[int, int]
) -> tuple[tuple[StartMarker, ...], tuple[Notice, ...]]:
    """The markers at which a resource depot lies wholly on the map, and a warning if there are others."""
    width, height = size_tiles
    outside = {tile for tile, *_ in markers if not (0 <= tile.x <= width - 4 and 0 <= tile.y <= height - 3)}
    message = f"{len(outside)} start(s) are left out because a depot there would cross the map's edge"
    inside = tuple(marker for marker in markers if marker.tile not in outside)
    return inside, (Notice("start_outside_map", message),) if outside else ()
