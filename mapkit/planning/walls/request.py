"""What the caller asks of a wall. The command, the library, the config file and the page all make one."""

import inspect
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from mapkit import arguments
from mapkit.analysis import Base, Start
from mapkit.errors import MapError, suggest
from mapkit.game import (
    MOST_SLACK_PX,
    USUAL_SLACK_PX,
    Building,
    Place,
    Race,
    RaceRules,
    Tile,
    UnitType,
    rules_for,
    unit_type,
)
from mapkit.planning.walls.matchups import Pool, matchup
from mapkit.planning.walls.model import Style, most_slack_px

MOST_BUILDINGS, MOST_PLUGS, MOST_DEFENSES, MOST_ALTERNATIVES = 12, 6, 12, 10
MOST_KEPT, MOST_TILES_AWAY = 40, 256
PLACES: dict[str, Place] = {"main": "main", "front": "front", "natural": "front"}
# A mine burrows, after which it blocks nothing, and a scarab explodes.
_NEVER_HOLDING = (unit_type("spider mine"), unit_type("scarab"))


@dataclass(frozen=True)
class WallRequest:
    """The options of `mapkit wall`, checked and with every default filled in. It suits any map."""

    rules: RaceRules
    vs: Race | None
    style: Style
    at: Place
    #: The chokes to close, when `at` is "choke".
    chokes: tuple[int, ...]
    #: The base to protect, by id or by tile, when `at` is "base".
    base: int | Tile | Literal["all"] | None
    #: The owner, by clock position or by tile.
    start: int | Tile | None
    cleared: bool
    #: The units to stop, smallest first.
    against: tuple[UnitType, ...]
    plug: UnitType
    max_plugs: int
    slack: int
    #: The buildings to draw on. Each pool adds later buildings to the one before it.
    pools: tuple[Pool, ...]
    #: Whether the caller named the buildings, which are then the only pool.
    own_pool: bool
    #: Built even if the wall could do without them.
    always: Pool
    #: Buildings that stand already. They count towards the pools and towards `always`.
    keep: tuple[Building, ...]
    defenses: int
    alternatives: int
    avoid: tuple[Tile, ...]
    #: In tiles from the chokes.
    within: int | None
    spawn_inside: bool
    #: Whether the wall must outlast the gas and the minerals. Only the search for `closest` does without.
    lasting: bool = True

    @cached_property
    def attacker(self) -> UnitType:
        """A unit as narrow, as short and as good at hopping as any of `against`, to stand in for them all."""
        narrowest = min(self.against, key=lambda unit: unit.width)
        shortest = min(self.against, key=lambda unit: unit.height)
        hopper = max(self.against, key=lambda unit: unit.hop_px)
        return replace(hopper, left=narrowest.left, right=narrowest.right, up=shortest.up, down=shortest.down)


def wall_request(race: Any, **options: Any) -> WallRequest:
    """The request for the keywords of `Map.walls`, or a `MapError` that names the wrong one."""
    known = list(inspect.signature(_parse).parameters)
    for key in options:
        if key not in known:
            raise MapError("bad_argument", f"no option {key[:40]!r}; {suggest(key[:40], known)}")
    return _parse(race, **options)


def _parse(
    race: Any,
    *,
    vs: Any = None,
    at: Any = None,
    base: Any = None,
    start: Any = None,
    cleared: Any = False,
    style: Any = None,
    against: Any = None,
    buildings: Any = None,
    keep: Any = (),
    plug: Any = None,
    max_plugs: Any = 3,
    slack: Any = USUAL_SLACK_PX,
    defenses: Any = None,
    alternatives: Any = 0,
    avoid: Any = (),
    within: Any = None,
    spawn: Any = None,
) -> WallRequest:
    """What is None comes from the match-up of `race` against `vs`."""
    rules, enemy = rules_for(arguments.race(race)), None if vs is None else arguments.race(vs)
    place, chokes = _place(at, base)
    usual = matchup(rules.race, enemy, place)
    pool = arguments.kinds(buildings, "buildings")
    plug = plug_type(usual.plug if plug is None else arguments.kind(plug, "plug"))
    if style is None:
        style = usual.style if pool is None else "tight"
    return WallRequest(
        rules=rules,
        vs=enemy,
        style="tight" if _one_of(style, "style", ("opening", "tight")) == "tight" else "opening",
        at=usual.at,
        chokes=chokes,
        base=None if base is None else base_name(base),
        start=None if start is None else _start_name(start),
        cleared=arguments.flag(cleared, "cleared"),
        against=smallest_first(arguments.attackers(against) or [usual.against]),
        plug=plug,
        max_plugs=_count(max_plugs, "max_plugs", MOST_PLUGS),
        slack=_count(slack, "slack", most_slack_px(plug)),
        pools=usual.pools if pool is None else (_pool(rules, pool),),
        own_pool=pool is not None,
        always=usual.always if pool is None else (),
        keep=_kept(rules, arguments.each(keep, arguments.building, "keep")),
        defenses=_count(usual.defenses if defenses is None else defenses, "defenses", MOST_DEFENSES),
        alternatives=_count(alternatives, "alternatives", MOST_ALTERNATIVES),
        avoid=arguments.each(avoid, arguments.tile_under, "avoid"),
        within=None if within is None else _count(within, "within", MOST_TILES_AWAY),
        spawn_inside=spawn is not None and _one_of(spawn, "spawn", ("inside", "any")) == "inside",
    )


def _place(at: Any, base: Any) -> tuple[Place | None, tuple[int, ...]]:
    word = at.strip().lower() if isinstance(at, str) else None
    if base is not None:
        if at is not None and word != "base":
            raise MapError("bad_argument", "give `at` or `base`, but not both")
        return "base", ()
    if at is None or word in PLACES:
        return PLACES.get(word or ""), ()
    if word == "base":
        raise MapError("bad_argument", "say which with `base`: its id, its tile, or all")
    if word is not None and not (at := _numbers(word)):
        message = f"{word[:40]!r} is neither a place nor a choke id; {suggest(word[:40], PLACES)}"
        raise MapError("unknown_place", message)
    if not (chokes := arguments.each(at, arguments.whole, "at")):
        arguments.refuse("at", "a place, or one or more choke ids", at)
    return "choke", tuple(sorted(set(chokes)))


def base_name(value: Any) -> int | Tile | Literal["all"]:
    """A base's id, a tile at it, or "all".

    >>> base_name(" 7"), base_name("12, 40"), base_name("All")
    (7, Tile(x=12, y=40), 'all')
    """
    if isinstance(value, str):
        if value.strip().lower() == "all":
            return "all"
        if len(numbers := _numbers(value)) not in (1, 2):
            arguments.refuse("base", "an id from `mapkit bases`, a tile such as 12,40, or all", value)
        value = numbers if len(numbers) == 2 else numbers[0]
    if isinstance(value, Base):
        return value.tile
    is_point = isinstance(value, Iterable)
    return arguments.tile_under(value, "base") if is_point else arguments.whole(value, "base")


def _numbers(text: str) -> list[int]:
    """The whole numbers in a list as people type it, or none if it holds anything else."""
    words = re.split(r"[\s,;]+", text.strip("()[] ,"))
    return [int(word) for word in words] if all(re.fullmatch("[0-9]{1,9}", word) for word in words) else []


def _start_name(value: Any) -> int | Tile:
    if isinstance(value, Start):
        return value.tile
    return arguments.clock_hour(value) or arguments.tile(value, "the start")


def _one_of(word: Any, what: str, words: Sequence[str]) -> str:
    if not (isinstance(word, str) and word.strip().lower() in words):
        arguments.refuse(what, " or ".join(words), word)
    return word.strip().lower()


def _count(value: Any, what: str, most: int) -> int:
    if not 0 <= (count := arguments.whole(value, what)) <= most:
        raise MapError("out_of_range", f"{what} must be from 0 to {most}, not {count}")
    return count


def slack_px(value: Any) -> int:
    return _count(value, "slack", MOST_SLACK_PX)


def smallest_first(attackers: Iterable[UnitType]) -> tuple[UnitType, ...]:
    units = sorted(set(attackers), key=lambda unit: (unit.width * unit.height, unit.id))
    for unit in units:
        if unit.flies:
            raise MapError("not_a_ground_unit", f"{unit.name} flies, so no wall stops it")
        if unit.is_building or not unit.collides:
            raise MapError("not_a_ground_unit", f"{unit.name} is not a unit that walks")
    return tuple(units)


def plug_type(kind: UnitType) -> UnitType:
    if kind.flies or kind.is_building or not kind.collides:
        raise MapError("not_a_ground_unit", f"{kind.name} is not a unit that walks, so it cannot be a plug")
    if kind.is_critter or kind in _NEVER_HOLDING:
        raise MapError("not_a_ground_unit", f"a {kind.name} cannot hold position, so it is no plug")
    return kind


def _kept(rules: RaceRules, keep: Sequence[Building]) -> tuple[Building, ...]:
    _count(len(keep), "the number of buildings to keep", MOST_KEPT)
    for building in keep:
        _require_building(rules, building.type)
    return tuple(dict.fromkeys(Building(building.type, building.tile) for building in keep))


def _pool(rules: RaceRules, pool: Pool) -> Pool:
    _count(len(pool), "the number of buildings", MOST_BUILDINGS)
    for kind in pool:
        _require_building(rules, kind)
        if kind.is_gas_building:
            raise MapError("wrong_building", f"{kind.name} goes on a geyser, and geysers are used anyway")
        if kind.is_addon and kind.requires[0] not in pool:
            raise MapError("wrong_building", f"{kind.name} needs a {kind.requires[0].name} in the pool")
    return pool


def _require_building(rules: RaceRules, kind: UnitType) -> None:
    if not kind.is_building or kind.race != rules.race:
        raise MapError("wrong_building", f"{kind.name} is not a {rules.race} building")
