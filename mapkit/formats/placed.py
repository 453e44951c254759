"""What a melee game creates from a scenario's UNIT and THG2 records."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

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
_SPIDER_MINE = 13  # It burrows by itself.
_PICTURE_ONLY, _DISABLED = 0x1000, 0x8000
# The force of each slot, the four forces' names, and their flags.
_FORCES = struct.Struct("<8s8x4s")
_RANDOM_START = 0x01


def placed_objects(sections: Sections) -> list[Neutral]:
    """Every unit that the scenario names, whoever owns it. None has its id yet."""
    units, sprites = sections.get(b"UNIT", []), sections.get(b"THG2", [])
    count = sum(map(len, units)) // _UNIT.size + sum(map(len, sprites)) // _SPRITE.size
    limits.check(count, limits.OBJECT_RECORDS, "object records")
    return [*_sprites(sprites), *_units(units)]


def melee_neutrals(
    objects: list[Neutral], slots: bytes, size_tiles: tuple[int, int]
) -> tuple[tuple[Neutral, ...], tuple[Notice, ...]]:
    """Those of `objects` that every melee game has, and warnings. `slots` says who may play each slot."""
    bounds = Box(0, 0, size_tiles[0] * TILE_PX - 1, size_tiles[1] * TILE_PX - 1)
    possible = [each for each in objects if _can_be_created(each, slots, bounds)]
    created = [each for each in possible if each.owner >= PLAYER_SLOTS or slots[each.owner] not in _DEALT]
    limits.check(len(created), limits.NEUTRALS, "neutral objects")
    warnings: tuple[Notice, ...] = ()
    if left_out := len(possible) - len(created):
        message = (
            f"{left_out} resource(s) are left out because they exist only when somebody plays their slot"
        )
        warnings += (Notice("player_resources", message),)
    if disabled := sum(neutral.disabled for neutral in created):
        message = (
            f"{disabled} neutral object(s) are marked as disabled, and are not counted on to block a way"
        )
        warnings += (Notice("disabled_neutrals", message),)
    return numbered(created), warnings


def numbered(neutrals: list[Neutral]) -> tuple[Neutral, ...]:
    """Ordered by type, x and y, so that their ids do not depend on the order of the records."""
    ordered = sorted(neutrals, key=lambda n: (n.type.id, n.px, n.amount, n.temporary, n.disabled, n.owner))
    return tuple(replace(neutral, id=number) for number, neutral in enumerate(ordered))


def doodads(sections: Sections) -> tuple[tuple[int, Pixel], ...]:
    records = _unpack(_SPRITE, sections.get(b"THG2", []))
    return tuple((sprite, Pixel(x, y)) for sprite, x, y, _, flags in records if flags & _PICTURE_ONLY)


def _unpack(layout: struct.Struct, bodies: list[memoryview]) -> Iterator[tuple[int, ...]]:
    for body in bodies:
        yield from layout.iter_unpack(body[: len(body) - len(body) % layout.size])


def _units(bodies: list[memoryview]) -> Iterator[Neutral]:
    for x, y, type_id, valid_states, valid_fields, owner, percent, amount, states in _unpack(_UNIT, bodies):
        if type_id < len(UNIT_TYPES):
            kind, states = UNIT_TYPES[type_id], states & valid_states
            yield Neutral(
                id=0,
                type=kind,
                px=Pixel(x, y),
                amount=amount if valid_fields & _HAS_AMOUNT and kind.is_resource else 0,
                temporary=bool(states & _HALLUCINATED),
                hit_points_percent=min(percent, 100) if valid_fields & _HAS_HIT_POINTS else 100,
                burrowed=bool(states & _BURROWED and type_id in _CAN_BURROW) or type_id == _SPIDER_MINE,
                lifted=bool(states & _LIFTED and kind.lifts),
                invincible=bool(states & _INVINCIBLE),
                owner=owner,
            )


def _sprites(bodies: list[memoryview]) -> Iterator[Neutral]:
    for type_id, x, y, owner, flags in _unpack(_SPRITE, bodies):
        is_unit = not flags & _PICTURE_ONLY and type_id < len(UNIT_TYPES)
        if is_unit and (owner == NEUTRAL_PLAYER or type_id in DOORS):
            disabled, burrowed = bool(flags & _DISABLED), type_id == _SPIDER_MINE
            yield Neutral(0, UNIT_TYPES[type_id], Pixel(x, y), disabled=disabled, burrowed=burrowed)


def _can_be_created(unit: Neutral, slots: bytes, bounds: Box) -> bool:
    kind = unit.type
    if kind.id == START_MARKER or kind.is_critter or unit.owner > NEUTRAL_PLAYER:
        return False
    if unit.owner < PLAYER_SLOTS and slots[unit.owner] not in _DEALT + _ALWAYS_PRESENT:
        return False
    is_kept = unit.owner == NEUTRAL_PLAYER or kind.is_mineral or kind.is_geyser
    return is_kept and unit.box.clipped(bounds) == unit.box


def starts_by_slot(objects: list[Neutral]) -> dict[int, Tile]:
    markers = (each for each in objects if each.type.id == START_MARKER and each.owner < PLAYER_SLOTS)
    return {marker.owner: Pixel(marker.px.x - 64, marker.px.y - 48).tile for marker in markers}


def dealt_markers(start_by_slot: Mapping[int, Tile], slots: bytes, sections: Sections) -> list[StartMarker]:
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
