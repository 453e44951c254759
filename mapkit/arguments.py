"""Checks on what a library user passes to `Map`.

Each function returns the value in the one form that the rest of mapkit expects. It converts what can have
only one meaning, such as `3.0` for a count or a name for a unit type, and raises `MapError` for the rest.
`what` is the argument's name, for the message.
"""

import math
import os
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from mapkit.errors import MapError
from mapkit.game import (
    COMMAND_CENTER,
    RACES,
    TILE_PX,
    Building,
    Neutral,
    Pixel,
    Race,
    Tile,
    Unit,
    UnitType,
    WallPlan,
    unit_type,
)

Item = TypeVar("Item")
Word = TypeVar("Word", bound=str)

# Far beyond any map, and small enough for the 32-bit arrays that coordinates end up in.
_LARGEST = 10**9
# Eight times the side of the largest map. Arrays padded further would exhaust the memory.
_LARGEST_SIZE_TILES = 2048
# Of two starts on either side of the hour asked for, one is chosen only if it is nearer by this much.
_CLEARLY_NEARER_HOURS = 0.25
# A corner lies at half past, so its name must reach a little further than rounding would take it.
_CORNER_HOURS = 0.7


def refuse(what: str, expected: str, value: object) -> NoReturn:
    raise MapError("bad_argument", f"{what} must be {expected}, not {reprlib.repr(value)}")


def number(value: Any, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        refuse(what, "a number", value)
    try:
        return float(value)
    except OverflowError:
        refuse(what, "a smaller number", math.inf)


def whole(value: Any, what: str) -> int:
    if not number(value, what).is_integer():
        refuse(what, "a whole number", value)
    return int(value)


def flag(value: Any, what: str) -> bool:
    """Text and lists are refused, because "false" would count as true."""
    if isinstance(value, Iterable):
        refuse(what, "True or False", value)
    return bool(value)


def word(value: Word, what: str) -> Word:
    if not isinstance(value, str):
        refuse(what, "a word", value)
    return value


def path(value: Any, what: str) -> Path:
    if not isinstance(value, str | os.PathLike):
        refuse(what, "a path", value)
    return Path(value)


def each(values: Any, convert: Callable[[Any, str], Item], what: str) -> tuple[Item, ...]:
    """Convert every item of a collection or a generator. A lone name or object counts as a list of one."""
    if isinstance(values, str | bytes | Pixel | Tile) or not isinstance(values, Iterable):
        return (convert(values, what),)
    return tuple(convert(value, f"each of {what}") for value in values)


def optional(value: Any, convert: Callable[..., Item], *what: str) -> Item | None:
    return None if value is None else convert(value, *what)


def pair(value: Any, what: str) -> tuple[float, float]:
    is_ordered = not isinstance(value, str | bytes | Mapping | set | frozenset)
    try:
        x, y = (number(part, what) for part in (value if is_ordered else ()))
    except (TypeError, ValueError, MapError):
        refuse(what, "two numbers, (x, y)", value)
    if not (abs(x) <= _LARGEST and abs(y) <= _LARGEST):
        raise MapError("off_map", f"{what} at {x:g},{y:g} is off the map")
    return x, y


def pixel(value: Any, what: str) -> Pixel:
    """A `Tile` stands for its centre, and a fractional position for the pixel that it lies in.

    >>> pixel(Tile(1, 2), "start"), pixel([3.5, 4], "start")
    (Pixel(x=48, y=80), Pixel(x=3, y=4))
    """
    if isinstance(value, Tile):
        return tile(value, what).center
    return Pixel(*map(math.floor, pair(value, what)))


def tile(value: Any, what: str) -> Tile:
    """A `Pixel` is refused: the centre of a building does not lie in its top-left tile."""
    x, y = pair(value, what)
    if isinstance(value, Pixel) or not (x.is_integer() and y.is_integer()):
        refuse(what, "a tile", value)
    return Tile(int(x), int(y))


def tile_under(value: Any, what: str) -> Tile:
    """A tile, or the tile that a `Pixel` lies in."""
    return pixel(value, what).tile if isinstance(value, Pixel) else tile(value, what)


def clock_hour(value: Any) -> int | None:
    """The hour of a clock position, or None if the value is not written as one.

    >>> clock_hour(11), clock_hour("5 o'clock"), clock_hour("12:00"), clock_hour((8, 9))
    (11, 5, 12, None)
    """
    if isinstance(value, str):
        match = re.fullmatch(r"(\d{1,9})\s*(?::00|h|\uc2dc|o.?\s*clock)?", value.strip().lower())
        value = int(match[1]) if match else None
    if not isinstance(value, Real):
        return None
    if not 1 <= (hour := whole(value, "a clock position")) <= 12:
        refuse("a clock position", "from 1 to 12", value)
    return hour


def clock_position(start: Tile, size_tiles: tuple[int, int]) -> int:
    """The hour that players call a start by. They call the four corners 11, 1, 5 and 7.

    >>> clock_position(Tile(7, 6), (128, 128)), clock_position(Tile(117, 60), (128, 128))
    (11, 3)
    """
    at = _hour_of(start, size_tiles)
    corners = [hour for hour in (11, 1, 5, 7) if abs(at - hour) <= _CORNER_HOURS and 0.5 < at % 6 < 5.5]
    return corners[0] if corners else round(at) % 12 or 12


def start_tile(value: Any, starts: Sequence[Tile], size_tiles: tuple[int, int]) -> Tile:
    """The one of `starts` that is at a tile, or at a clock position as seen from the middle of the map."""
    hours = {start: _hour_of(start, size_tiles) for start in starts}
    names = {start: clock_position(start, size_tiles) for start in starts}
    known = " ".join(f"{x},{y} ({name} o'clock)" for (x, y), name in names.items()) or "none"
    if (hour := clock_hour(value)) is None:
        if (wanted := tile(value, "the start")) not in hours:
            raise MapError(
                "unknown_start", f"no start at tile {wanted.x},{wanted.y}; this map's starts: {known}"
            )
        return wanted
    if len(named := [start for start in starts if names[start] == hour]) == 1:
        return named[0]
    # Players do not all agree on a start's name, so one that is less than an hour off will do.
    near = sorted((abs((at - hour + 6) % 12 - 6), start) for start, at in hours.items())
    if not near or near[0][0] >= 1:
        raise MapError("unknown_start", f"no start at {hour} o'clock; this map's starts: {known}")
    if len(near) > 1 and near[1][0] - near[0][0] < _CLEARLY_NEARER_HOURS:
        raise MapError("unknown_start", f"{hour} o'clock could be two starts; name one by its tile: {known}")
    return near[0][1]


def _hour_of(start: Tile, size_tiles: tuple[int, int]) -> float:
    """Measured as if the map were square, so that its corners are at the same hours on any map."""
    center = COMMAND_CENTER.center_at(start)
    right, down = (px / (side * TILE_PX) - 0.5 for px, side in zip(center, size_tiles, strict=True))
    return math.atan2(right, -down) / math.tau * 12 % 12


def size(value: Any, what: str) -> tuple[int, int]:
    """A width and a height. One number stands for a square."""
    width, height = pair((value, value) if isinstance(value, Real) else value, what)
    if max(width, height) > _LARGEST_SIZE_TILES:
        refuse(what, f"at most {_LARGEST_SIZE_TILES} tiles a side", value)
    return whole(width, what), whole(height, what)


def race(value: Any) -> Race:
    """A race's name or its first letter, in any letter case."""
    for name in RACES:
        if isinstance(value, str) and value.strip().lower() in (name, name[0]):
            return name
    raise MapError("unknown_race", f"the race must be one of {', '.join(RACES)}, not {reprlib.repr(value)}")


def kind(value: Any, what: str) -> UnitType:
    if isinstance(value, bool) or not isinstance(value, str | UnitType | Integral):
        refuse(what, "a unit type, or its name or number", value)
    return unit_type(int(value) if isinstance(value, Integral) else value)


def attackers(values: Any) -> tuple[UnitType, ...]:
    """The units that a wall must keep out. None gives none, which stands for the usual one."""
    return () if values is None else each(values, kind, "against")


def kinds(values: Any, what: str) -> tuple[UnitType, ...] | None:
    """One type per building. A mapping gives a count for each type, as in `{"gateway": 8}`."""
    if isinstance(values, Mapping):
        counts = {name: whole(count, f"each count in {what}") for name, count in values.items()}
        if not all(0 <= count <= 1000 for count in counts.values()):
            refuse(f"each count in {what}", "from 0 to 1000", values)
        values = [name for name, count in counts.items() for _ in range(count)]
    return None if values is None else each(values, kind, what)


def building(value: Any, what: str) -> Building:
    if not isinstance(value, Building):
        refuse(what, "a mapkit.Building", value)
    if not isinstance(value.role, str):
        refuse("a building's role", 'a word such as "wall"', value.role)
    name = kind(value.type, "a building's type")
    return replace(value, type=name, tile=tile(value.tile, f"the place of a {name.short_name}"))


def unit(value: Any, what: str) -> Unit:
    """A `Building` stands for a unit of its type at its centre."""
    if isinstance(value, Building):
        placed = building(value, what)
        return Unit(placed.type, placed.px)
    if not isinstance(value, Unit):
        refuse(what, "a mapkit.Unit", value)
    if isinstance(value.type, UnitType) and type(px := value.px) is Pixel and type(px.x) is type(px.y) is int:
        return value  # A bot passes hundreds of units at a time, and converting them would double the work.
    name = kind(value.type, "a unit's type")
    return replace(value, type=name, px=pixel(value.px, f"the place of a {name.short_name}"))


def wall_plan(value: Any) -> WallPlan:
    if not isinstance(value, WallPlan):
        refuse("the plan", "a mapkit.WallPlan", value)
    if not (value.at is None or isinstance(value.at, str)):
        refuse("the plan's `at`", '"main", "front", "base" or "choke"', value.at)
    if optional(value.style, word, "the plan's style") not in (None, "opening", "tight"):
        refuse("the plan's style", '"opening" or "tight"', value.style)
    return replace(
        value,
        buildings=each(value.buildings, building, "the plan's buildings"),
        against=None if value.against is None else kind(value.against, "the plan's `against`"),
        plugs=each(value.plugs, unit, "the plan's plugs"),
        race=None if value.race is None else race(value.race),
        chokes=None if value.chokes is None else each(value.chokes, whole, "the plan's chokes"),
        open_chokes=each(value.open_chokes, whole, "the plan's open_chokes"),
        lifted=each(value.lifted, whole, "the plan's lifted"),
        assumed_gone=each(value.assumed_gone, whole, "the plan's assumed_gone"),
        vs=None if value.vs is None else race(value.vs),
        base_tile=None if value.base_tile is None else tile(value.base_tile, "the plan's base_tile"),
    )


def neutral_ids(values: Any, known: Sequence[Neutral]) -> set[int]:
    """The ids of neutrals that are given as objects or as ids. Each must be among `known`."""
    by_id = {neutral.id: neutral for neutral in known}

    def id_of(value: Any, what: str) -> int:
        found = by_id.get(value.id if isinstance(value, Neutral) else whole(value, what))
        if found is None or (isinstance(value, Neutral) and value != found):
            refuse(what, "one of this map's neutrals, or its id", value)
        return found.id

    return set(each(values, id_of, "the neutrals"))
