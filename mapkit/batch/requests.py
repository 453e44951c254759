"""The walls and layouts that a caller of `analyze` asks for by name."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from mapkit import arguments
from mapkit.errors import MapError, Notice, suggest
from mapkit.map import Map

if TYPE_CHECKING:
    from collections.abc import Sequence

#: For each name, the keyword arguments of `Map.walls` or `Map.layouts`.
Named = Mapping[str, Mapping[str, Any]]

# A pack's maps differ, so a start or a tile that one of them lacks must not cost it its whole file.
_DOES_NOT_FIT_THE_MAP = ("unknown_start", "unknown_choke", "off_map", "cannot_stand")


@dataclass(frozen=True, slots=True)
class Request:
    """A call of the `Map` method `part`, whose results are to carry `name`."""

    part: Literal["walls", "layouts"]
    name: str
    options: dict[str, Any]


def make_requests(walls: Named | None, layouts: Named | None) -> tuple[Request, ...]:
    return (*_requests("walls", walls), *_requests("layouts", layouts))


def _requests(part: Literal["walls", "layouts"], named: Any) -> Iterable[Request]:
    if not isinstance(named, Mapping | None):
        arguments.refuse(part, "a dict from names to options", named)
    known = list(inspect.signature(getattr(Map, part)).parameters)[1:]
    for name, options in (named or {}).items():
        if not (isinstance(name, str) and isinstance(options, Mapping) and "race" in options):
            arguments.refuse(f"each of {part}", 'a name and a dict of options with a "race"', (name, options))
        for key in options:
            if key not in known:
                raise MapError(
                    "bad_argument", f"{part}.{name}: no option {key!r}; {suggest(str(key), known)}"
                )
        yield Request(part, name, {key: _reusable(options[key]) for key in sorted(options)})


def _reusable(value: Any) -> Any:
    """Make a tuple of a generator or an array, so that it serves every map and has an exact `repr`."""
    if isinstance(value, Iterable) and not isinstance(value, str | tuple | Mapping):
        return tuple(map(_reusable, value))
    return value


def digest(requests: Sequence[Request]) -> str:
    return hashlib.sha256(ascii(requests).encode()).hexdigest()[:12]


def answer(game_map: Map, requests: Sequence[Request]) -> tuple[dict[str, Any], list[Notice]]:
    """The report for each part that has requests, and a warning for each request that was left out."""
    from mapkit.report import named

    results: dict[str, list[tuple[str, Any]]] = {request.part: [] for request in requests}
    warnings = []
    for request in requests:
        try:
            found = getattr(game_map, request.part)(**request.options)
        except MapError as error:
            message = f"{request.part}.{request.name}: {error.message}"
            if error.code not in _DOES_NOT_FIT_THE_MAP:
                raise MapError(error.code, message) from None
            warnings.append(Notice("request_skipped", message))
        else:
            results[request.part] += [(request.name, result) for result in found]
    return {part: named.report(part, pairs) for part, pairs in results.items()}, warnings
