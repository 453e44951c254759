"""The walls and layouts that a caller of `analyze` asks for by name."""

import inspect
from collections.abc import Container, Iterable, Mapping
from typing import Any

from mapkit import arguments, planning, report
from mapkit.analysis import Base, Start
from mapkit.errors import MapError, Notice, suggest
from mapkit.game import Building, Pixel, UnitType
from mapkit.map import Map

#: For "walls" and "layouts", each name's keyword arguments for the `Map` method, as JSON values.
Named = dict[str, dict[str, dict[str, Any]]]

# A pack's maps differ, so a start or a tile that one of them lacks must not cost it its whole file.
_DOES_NOT_FIT_THE_MAP = ("unknown_start", "unknown_base", "unknown_choke", "off_map", "cannot_stand")


def make_named(walls: Any = None, layouts: Any = None) -> Named:
    """Check the requests, and give the values the form in which a folder's index stores them."""
    named: Named = {}
    for part, tables in (("walls", walls), ("layouts", layouts)):
        if not isinstance(tables, Mapping | None):
            arguments.refuse(part, "a dict from names to options", tables)
        for name, options in (tables or {}).items():
            if not (isinstance(name, str) and isinstance(options, Mapping) and "race" in options):
                arguments.refuse(f"each of {part}", 'a name and options with a "race"', (name, options))
            try:
                plain = {str(key): _plain(options[key], key) for key in sorted(options, key=str)}
                _check(part, _keywords(plain))
            except MapError as error:
                raise MapError(error.code, f"{part}.{name}: {error.message}") from None
            named.setdefault(part, {})[name] = plain
    return named


def _check(part: str, options: dict[str, Any]) -> None:
    """Refuse what is wrong on any map, before the first is read."""
    if part == "walls":
        planning.walls.wall_request(**options)
        return
    known = list(inspect.signature(Map.layouts).parameters)[1:]
    for key in options.keys() - known:
        raise MapError("bad_argument", f"no option {key!r}; {suggest(key, known)}")
    buildings = arguments.kinds(options.get("buildings"), "buildings")
    request = planning.walls.wall_request(options["race"], at=options.get("at"), vs=options.get("vs"))
    planning.layout.check_buildings(request.rules.race, buildings or ())


def _keywords(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {"keep": arguments.each(stored["keep"], _kept, "keep")} if "keep" in stored else stored


def _plain(value: Any, key: str = "") -> Any:
    if key == "avoid":  # JSON cannot tell a pixel from a tile.
        value = arguments.each(value, arguments.tile_under, key)
    if key == "base" and isinstance(value, Pixel):
        value = arguments.tile_under(value, key)
    if key == "keep":
        value = arguments.each(value, _kept, key)
    match value:
        case None | str() | int() | float():
            return value
        case UnitType():
            return value.name
        case Start() | Base():
            return list(value.tile)
        case Building():
            return {"type": value.type.name, "tile": list(value.tile)}
        case Mapping():
            return {_plain(name): _plain(count) for name, count in value.items()}
        case _ if hasattr(value, "tolist"):  # numpy's arrays and scalars
            return _plain(value.tolist())
        case Iterable():
            return [_plain(item) for item in value]
    arguments.refuse(key or "each value", "a name, a number or a list of those", value)


def _kept(value: Any, what: str) -> Building:
    """A building, which the index stores as a dict."""
    is_stored = isinstance(value, Mapping) and value.keys() == {"type", "tile"}
    return arguments.building(Building(**value) if is_stored else value, what)


def merged(older: Named, newer: Named) -> Named:
    """The names of both. Where both have a name, the newer request counts."""
    return {part: older.get(part, {}) | newer.get(part, {}) for part in sorted({*older, *newer})}


def names_of(named: Named) -> list[str]:
    """Each in the form "walls.NAME"."""
    return [f"{part}.{name}" for part, tables in named.items() for name in tables]


def only(named: Named, names: Container[str]) -> Named:
    kept = {part: {n: named[part][n] for n in named[part] if f"{part}.{n}" in names} for part in named}
    return {part: tables for part, tables in kept.items() if tables}


def plan(game_map: Map, part: str, tables: dict[str, dict[str, Any]]) -> tuple[Any, list[Notice]]:
    """The report for one part, and a warning for each request that was left out."""
    named: Any = report.named.NamedWall if part == "walls" else report.named.NamedLayout
    results, warnings = [], []
    for name, options in tables.items():
        try:
            results += [named(name, result) for result in getattr(game_map, part)(**_keywords(options))]
        except MapError as error:
            message = f"{part}.{name}: {error.message}"
            if error.code not in _DOES_NOT_FIT_THE_MAP:
                raise MapError(error.code, message) from None
            warnings.append(Notice("request_skipped", message))
    return report.named.Report({part: results}), warnings
