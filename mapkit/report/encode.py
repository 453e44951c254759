"""Dataclasses as JSON values.

- A dataclass or named tuple is an object with a key per field. `Pixel`, `Tile` and `Box` are lists.
- A `UnitType` is BWAPI's name. A field that holds one gets its number beside it: `type` and `type_id`.
- A field annotated `Annotated[Other, INLINE]` is replaced by the keys of `Other`.
- Floats are rounded to three places, which hides last-digit differences between machines.
"""

import dataclasses
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from mapkit.analysis import Base, Choke, Passage, Route
from mapkit.game import Box, Building, Neutral, Pixel, Tile, UnitType

INLINE = "inline"
COORDINATES = (Pixel, Tile, Box)

# The keys of the classes that print something other than just their fields.
_KEYS = {
    Neutral: "id type tile px amount temporary",
    Building: "type tile px role",
    Base: "id tile px area start island minerals geysers blocked_by",
    Choke: "id px ends_px width_px areas blocked_by",
    Passage: "largest_unit largest_unit_cleared to_clear minerals_to_mine",
    Route: "found unit start_px end_px length_px waypoints_px chokes blocked_by minerals_to_mine reason",
}


class Member(NamedTuple):
    name: str
    hint: Any
    inline: bool
    has_id: bool


def is_record(kind: Any) -> bool:
    return dataclasses.is_dataclass(kind) or (hasattr(kind, "_fields") and kind not in COORDINATES)


@cache
def members(kind: Any) -> tuple[Member, ...]:
    hints = get_type_hints(kind, include_extras=True)
    fields = getattr(kind, "_fields", None) or [field.name for field in dataclasses.fields(kind)]
    return tuple(
        _member(name, hints.get(name) or _property_type(getattr(kind, name)))
        for name in _KEYS.get(kind, "").split() or fields
        if not name.startswith("_")
    )


def _property_type(member: Any) -> Any:
    return get_type_hints(member.fget if isinstance(member, property) else member.func)["return"]


def _member(name: str, hint: Any) -> Member:
    inline = get_origin(hint) is Annotated and INLINE in get_args(hint)
    return Member(name, get_args(hint)[0] if inline else hint, inline, hint in (UnitType, UnitType | None))


def to_json(value: Any) -> Any:
    """Plain dicts, lists and scalars.

    >>> from mapkit.game.objects import Unit
    >>> from mapkit.game.units import unit_type
    >>> to_json(Unit(unit_type("zealot"), Pixel(3, 4)))
    {'type': 'Protoss_Zealot', 'type_id': 65, 'px': [3, 4]}
    """
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float):
        return round(float(value), 3)
    if isinstance(value, UnitType):
        return value.name
    if type(value) in COORDINATES:
        return list(map(int, value))
    if is_record(type(value)):
        return _record(value)
    if isinstance(value, tuple | list):
        return [item if type(item) is int else to_json(item) for item in value]
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    return to_json(value.tolist())  # numpy's arrays and scalars


def _record(value: Any) -> dict[str, Any]:
    record: dict[str, Any] = {}
    kind: Any = type(value)
    for name, _, inline, has_id in members(kind):
        item = getattr(value, name)
        record |= _record(item) if inline else {name: to_json(item)}
        if has_id:
            record[f"{name}_id"] = None if item is None else item.id
    return record
