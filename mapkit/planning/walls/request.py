"""What the caller asks of a wall, checked once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mapkit.analysis import MapAnalysis
from mapkit.errors import MapError, suggest
from mapkit.game import TRAINS, Building, Place, Race, RaceRules, Tile, UnitType, rules_for, unit_type
from mapkit.planning.walls.matchups import Pool, Style, matchup

MOST_BUILDINGS, MOST_PLUGS, MOST_DEFENSES, MOST_ALTERNATIVES = 12, 6, 12, 10
MOST_KEPT, MOST_TILES_AWAY = 40, 256
Word = TypeVar("Word", bound=str)
_STYLES: tuple[Style, ...] = ("opening", "tight")
_PLACES: dict[str, Place] = {"main": "main", "front": "front", "natural": "front"}
# A mine burrows, after which it blocks nothing, and a scarab explodes.
_NEVER_HOLDING = (unit_type("spider mine"), unit_type("scarab"))


@dataclass(frozen=True, slots=True)
class Request:
    """`choke` is set when `at` is "choke". `own_pool` says that the caller named the only one of `pools`.

    `always` are built even if the wall could do without them. `keep` stand already, and count towards the
    pools and towards `always`. `within` is in tiles from the choke. `spawn_inside` are the producers whose
    units must appear inside.
    """

    rules: RaceRules
    vs: Race | None
    style: Style
    at: Place
    choke: int | None
    against: UnitType
    plug: UnitType
    pools: tuple[Pool, ...]
    own_pool: bool
    always: Pool
    max_plugs: int
    defenses: int
    alternatives: int
    avoid: tuple[Tile, ...]
    within: int | None
    keep: tuple[Building, ...]
    spawn_inside: frozenset[UnitType]
    find_closest: bool = True
    find_upgrade: bool = True


def make_request(
    analysis: MapAnalysis,
    race: str,
    *,
    vs: str | None = None,
    style: str | None = None,
    at: str | int | None = None,
    against: str | UnitType | None = None,
    plug: str | UnitType | None = None,
    buildings: Sequence[str | UnitType] | None = None,
    max_plugs: int = 3,
    defenses: int | None = None,
    alternatives: int = 0,
    avoid: Iterable[tuple[int, int]] = (),
    within: int | None = None,
    keep: Sequence[Building] = (),
    spawn: str | None = None,
) -> Request:
    """What is None comes from the match-up of `race` against `vs`."""
    rules, enemy = rules_for(race), None if vs is None else rules_for(vs).race
    place, choke = _place(analysis, matchup(rules.race, enemy).at if at is None else at)
    usual = matchup(rules.race, enemy, place)
    usual_style: Style = usual.style if buildings is None else "tight"
    spawn_inside = spawn is not None and _one_of("spawn", spawn, ("inside", "any")) == "inside"
    return Request(
        rules=rules,
        vs=enemy,
        style=usual_style if style is None else _one_of("style", style, _STYLES),
        at=place,
        choke=choke,
        against=walker(usual.against if against is None else against),
        plug=plug_type(usual.plug if plug is None else unit_type(plug)),
        pools=usual.pools if buildings is None else (_pool(rules, buildings),),
        own_pool=buildings is not None,
        always=usual.always_at_front if buildings is None else (),
        max_plugs=_in_range("max_plugs", max_plugs, MOST_PLUGS),
        defenses=_in_range("defenses", usual.defenses if defenses is None else defenses, MOST_DEFENSES),
        alternatives=_in_range("alternatives", alternatives, MOST_ALTERNATIVES),
        avoid=tuple(_on_map(analysis, Tile(*tile)) for tile in avoid),
        within=None if within is None else _in_range("within", within, MOST_TILES_AWAY),
        keep=_kept(analysis, rules, keep),
        spawn_inside=frozenset(TRAINS if spawn_inside else ()),
    )


def _one_of(what: str, word: object, words: Sequence[Word]) -> Word:
    for known in words:
        if isinstance(word, str) and word.strip().lower() == known:
            return known
    raise MapError("bad_argument", f"{what} must be {' or '.join(words)}, not {str(word)[:40]!r}")


def plug_type(kind: UnitType) -> UnitType:
    if kind.flies or kind.is_building or not kind.collides:
        raise MapError("not_a_ground_unit", f"{kind.name} is not a unit that walks, so it cannot be a plug")
    if kind.is_critter or kind in _NEVER_HOLDING:
        raise MapError("not_a_ground_unit", f"a {kind.name} cannot hold position, so it is no plug")
    return kind


def _kept(analysis: MapAnalysis, rules: RaceRules, keep: Sequence[Building]) -> tuple[Building, ...]:
    _in_range("the number of buildings to keep", len(keep), MOST_KEPT)
    for building in keep:
        _require_building(rules, building.type)
        _on_map(analysis, building.tile)
    return tuple(dict.fromkeys(Building(building.type, building.tile) for building in keep))


def _require_building(rules: RaceRules, kind: UnitType) -> None:
    if not kind.is_building or kind.race != rules.race:
        raise MapError("wrong_building", f"{kind.name} is not a {rules.race} building")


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
    _in_range("the number of buildings", len(pool), MOST_BUILDINGS)
    for kind in pool:
        _require_building(rules, kind)
        if kind.is_gas_building:
            raise MapError("wrong_building", f"{kind.name} goes on a geyser, and geysers are used anyway")
        if kind.is_addon and kind.requires[0] not in pool:
            raise MapError("wrong_building", f"{kind.name} needs a {kind.requires[0].name} in the pool")
    return pool


def _in_range(what: str, count: int, most: int) -> int:
    if not 0 <= count <= most:
        raise MapError("out_of_range", f"{what} must be from 0 to {most}, not {count}")
    return count


def _on_map(analysis: MapAnalysis, tile: Tile) -> Tile:
    if not analysis.terrain.bounds.contains(tile.center):
        width, height = analysis.terrain.size_tiles
        raise MapError("off_map", f"tile {tile.x},{tile.y} is outside the map of {width}x{height} tiles")
    return tile
