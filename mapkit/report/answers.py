"""From a result of the library to the report and the picture that its command gives."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from mapkit.errors import MapError, Notice

if TYPE_CHECKING:
    from types import ModuleType

    from PIL.Image import Image

    from mapkit.map import Map

_WHOLE_MAP = ("info", "terrain", "bases", "chokes", "features", "spots")


class Report(Protocol):
    """The dataclass that a command's module in this package defines."""

    def table(self) -> str: ...


class Answer(NamedTuple):
    """`draw` is called only when a picture is wanted.

    `warnings` are added to the map's own, which are `map_warnings` if that is given.
    """

    report: Report
    draw: Callable[[], Image]
    warnings: tuple[Notice, ...] = ()
    map_warnings: tuple[Notice, ...] | None = None

    def all_warnings(self, game_map: Map) -> tuple[Notice, ...]:
        return (*(game_map.warnings if self.map_warnings is None else self.map_warnings), *self.warnings)


def pictures() -> ModuleType:
    """`mapkit.report.pictures`. It is imported late, so that only those who draw wait for Pillow."""
    from mapkit.report import pictures

    return pictures


def answer_for(game_map: Map, subject: Any, **options: Any) -> Answer:
    """`subject` and `options` are those of `Map.to_json`."""
    make = _maker(subject := _as_tuple_if_several(subject))
    try:
        inspect.signature(make).bind(game_map, subject, **options)
    except TypeError as error:
        raise MapError("bad_argument", f"this subject {error}") from None
    if make in (_walls, _layouts):
        game_map = _as_planned(game_map, _results(subject))
    answer = make(game_map, subject, **options)
    needs_no_analysis = make is _threat or (make is _whole_map and subject in ("info", "terrain"))
    return answer._replace(map_warnings=game_map.file_warnings if needs_no_analysis else game_map.warnings)


def _as_tuple_if_several(subject: Any) -> Any:
    return tuple(subject) if isinstance(subject, Iterable) and not isinstance(subject, str) else subject


def _maker(subject: Any) -> Callable[..., Answer]:
    if isinstance(subject, str) and subject in _WHOLE_MAP:
        with_options: dict[str, Callable[..., Answer]] = {"bases": _bases, "spots": _spots}
        return with_options.get(subject, _whole_map)
    if _is_a(subject, "analysis", "Route"):
        return _path
    if _is_a(subject, "planning.threat", "Threat"):
        return _threat
    if all(_is_a(item, "planning.walls", "Wall") for item in _results(subject)):
        return _walls
    if all(_is_a(item, "planning.layout", "Layout") for item in _results(subject)):
        return _layouts
    choices = f"{', '.join(map(repr, _WHOLE_MAP))}, or what walls, check, layouts, path or threat returned"
    raise MapError("bad_argument", f"the subject must be {choices}")


def _is_a(value: object, package: str, class_name: str) -> bool:
    """`isinstance` without the slow import. No object has a class whose package was never imported."""
    module = sys.modules.get(f"mapkit.{package}")
    return module is not None and isinstance(value, getattr(module, class_name))


def _results(subject: Any) -> tuple[Any, ...]:
    return subject if isinstance(subject, tuple) else (subject,)


def _as_planned(game_map: Map, plans: tuple[Any, ...]) -> Map:
    """The map that walls or layouts stand on: the cleared one, if they take more to be gone than is usual."""
    gone = {neutral for plan in plans for neutral in plan.assumed_gone}
    return game_map if gone.issubset(game_map.analysis.assumed_gone) else game_map.cleared


def _whole_map(game_map: Map, command: str) -> Answer:
    report = import_module(f"mapkit.report.{command}").report(game_map)
    return Answer(report, lambda: getattr(pictures(), f"draw_{command}")(game_map))


def _bases(game_map: Map, _: str, *, avoid: Any = ()) -> Answer:
    from mapkit import arguments
    from mapkit.report.bases import report

    tiles = arguments.each(avoid, arguments.tile_under, "avoid")
    return Answer(report(game_map, tiles), lambda: pictures().draw_bases(game_map))


def _spots(game_map: Map, _: str, *, race: Any = None) -> Answer:
    from mapkit import arguments
    from mapkit.report.spots import report

    race = None if race is None else arguments.race(race)
    return Answer(report(game_map), lambda: pictures().draw_spots(game_map, race))


def _path(game_map: Map, route: Any) -> Answer:
    from mapkit.report.path import report

    return Answer(report(route), lambda: pictures().draw_path(game_map, route))


def _walls(game_map: Map, walls: Any) -> Answer:
    from mapkit.report import wall

    return Answer(wall.Report(_results(walls)), lambda: pictures().draw_walls(game_map, _results(walls)))


def _layouts(game_map: Map, layouts: Any) -> Answer:
    from mapkit.report import layout

    layouts = _results(layouts)
    return Answer(layout.Report(layouts), lambda: pictures().draw_layouts(game_map, layouts))


def _threat(
    game_map: Map, threat: Any, *, levels: Any = (0,), start: Any = None, end: Any = None, caution: Any = 32
) -> Answer:
    from mapkit import arguments
    from mapkit.report.threat import report

    if end is not None and start is None:
        raise MapError("bad_argument", "`end` needs a `start`")
    start = None if start is None else arguments.pixel(start, "start")
    end = None if end is None else arguments.pixel(end, "end")
    levels = arguments.each(levels, arguments.number, "levels")
    result, warnings = report(threat, levels, start, end, arguments.number(caution, "caution"))
    shown = result.threat
    marks = {"contours": shown.contours, "start": start, "safe": shown.safe_px, "route": shown.route_px}
    return Answer(result, lambda: pictures().draw_threat(game_map, threat, **marks), warnings)
