"""What the caller asks of a wall, checked once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mapkit.analysis import MapAnalysis
from mapkit.errors import MapError, suggest
from mapkit.game import Place, RaceRules, Tile, UnitType, rules_for, unit_type
from mapkit.planning.walls.matchups import DEFAULTS, Defaults

MOST_BUILDINGS, MOST_PLUGS, MOST_DEFENSES, MOST_ALTERNATIVES = 12, 6, 12, 10
_PLACES: dict[str, Place] = {"main": "main", "front": "front", "natural": "front"}


@dataclass(frozen=True, slots=True)
class Request:
    """`pool` is None for the race's default pools; `choke` is set when `at` is "choke"."""

    rules: RaceRules
    at: Place
    choke: int | None
    against: UnitType
    pool: tuple[UnitType, ...] | None
    max_plugs: int
    defenses: int
    alternatives: int
    avoid: tuple[Tile, ...]
    find_closest: bool = True

    @property
    def defaults(self) -> Defaults:
        return DEFAULTS[self.rules.race]


def make_request(
    analysis: MapAnalysis,
    race: str,
    at: str | int | None = None,
    against: str | UnitType | None = None,
    buildings: Sequence[str | UnitType] | None = None,
    max_plugs: int = 3,
    defenses: int = 0,
    alternatives: int = 0,
    avoid: Iterable[tuple[int, int]] = (),
) -> Request:
    rules = rules_for(race)
    place, choke = _place(analysis, DEFAULTS[rules.race].at if at is None else at)
    return Request(
        rules=rules,
        at=place,
        choke=choke,
        against=walker(DEFAULTS[rules.race].against if against is None else against),
        pool=None if buildings is None else _pool(rules, buildings),
        max_plugs=_within("max_plugs", max_plugs, MOST_PLUGS),
        defenses=_within("defenses", defenses, MOST_DEFENSES),
        alternatives=_within("alternatives", alternatives, MOST_ALTERNATIVES),
        avoid=tuple(_on_map(analysis, Tile(*tile)) for tile in avoid),
    )


def walker(name: str | UnitType) -> UnitType:
    kind = unit_type(name)
    if kind.flies:
        raise MapError("not_a_ground_unit", f"{kind.name} flies, so no wall stops it")
    if kind.is_building or not kind.collides:
        raise MapError("not_a_ground_unit", f"{kind.name} is not a unit that walks")
    return kind


def _place(analysis: MapAnalysis, at: str | int) -> tuple[Place, int | None]:
    if isinstance(at, str) and not at.isdecimal():
        if at.lower() not in _PLACES:
            raise MapError(
                "unknown_place", f"{at!r} is neither a place nor a choke id; {suggest(at, _PLACES)}"
            )
        return _PLACES[at.lower()], None
    return "choke", known_choke(analysis, int(at))


def known_choke(analysis: MapAnalysis, choke: int) -> int:
    if not 0 <= choke < len(analysis.chokes):
        raise MapError(
            "unknown_choke", f"no choke {choke}; this map has {len(analysis.chokes)}, numbered from 0"
        )
    return choke


def _pool(rules: RaceRules, names: Sequence[str | UnitType]) -> tuple[UnitType, ...]:
    pool = tuple(map(unit_type, names))
    _within("the number of buildings", len(pool), MOST_BUILDINGS)
    for kind in pool:
        if not kind.is_building or kind.race != rules.race:
            raise MapError("wrong_building", f"{kind.name} is not a {rules.race} building")
        if kind.is_gas_building:
            raise MapError("wrong_building", f"{kind.name} goes on a geyser, and geysers are used anyway")
        if kind.is_addon and kind.requires[0] not in pool:
            raise MapError("wrong_building", f"{kind.name} needs a {kind.requires[0].name} in the pool")
    return pool


def _within(what: str, count: int, most: int) -> int:
    if not 0 <= count <= most:
        raise MapError("out_of_range", f"{what} must be from 0 to {most}, not {count}")
    return count


def _on_map(analysis: MapAnalysis, tile: Tile) -> Tile:
    if not analysis.terrain.bounds.contains(tile.center):
        width, height = analysis.terrain.size_tiles
        raise MapError("off_map", f"tile {tile.x},{tile.y} is outside the map of {width}x{height} tiles")
    return tile
