"""Arguments and options that commands share.

What is wrong whatever the map is a usage error (exit 2) and is caught here. What depends on the map, such
as a point beyond its edge, is a `MapError` from the library (exit 1).
"""

import functools
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import click
from click.shell_completion import CompletionItem

from mapkit import arguments
from mapkit.cli.first_run import offer_download
from mapkit.cli.inputs import STDIN, Inputs, named_paths
from mapkit.cli.outputs import is_terminal
from mapkit.errors import MapError
from mapkit.game import UNIT_TYPES, UnitType, unit_type

Callback = Callable[..., None]
Point = tuple[int, int]

_MAX_BUILDINGS = 200
# As in "2 x terran siege tank tank mode".
_MOST_WORDS = 8
# "depot:2", "depot x2", "2 depots", "2x depot". Not "depot 2", since some types' names end in a number.
_COUNTED = (
    r"(?P<name>.*?)(?:[:=*]|\s[xX])\s*(?P<count>\d{1,20})",
    r"(?P<count>\d{1,20})\s*(?:\*|[xX]?\s)\s*(?P<name>.+)",
)


@contextmanager
def as_usage_error(kind: type[click.UsageError] = click.UsageError) -> Iterator[None]:
    """For a check by the library that needs no map."""
    try:
        yield
    except MapError as error:
        raise kind(error.message) from None


class _AnyPath(click.Path):
    """Completes file names, and notes each so that no output replaces it. Its reader reports any fault."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        # An empty path is most likely an unset shell variable. pathlib would take it for the current folder.
        if not value:
            self.fail("the path is empty", param, ctx)
        # Windows shells leave a leading `~` to the program.
        path = str(value) if os.path.lexists(value) else os.path.expanduser(value)  # noqa: PTH111
        named_paths().append((param.opts[-1] if param else "", path))
        return path


class Parsed(click.ParamType):  # type: ignore[type-arg]  # It is not generic in older clicks.
    """What `parse` makes of the text. It refuses with `MapError` or `click.BadParameter`."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        with as_usage_error(click.BadParameter):
            return self._parse(str(value))


def _point(text: str, otherwise: str = "") -> Point:
    # Brackets are allowed so that a point can be pasted from the JSON.
    match = re.fullmatch(r"[\[(]?\s*(-?\d{1,9})\s*[, ]\s*(-?\d{1,9})\s*[\])]?", text.strip())
    if not match:
        raise click.BadParameter(f"{text!r} is not two whole numbers such as 117,13{otherwise}")
    return int(match[1]), int(match[2])


def _start(text: str) -> Point | int:
    with suppress(MapError):
        if hour := arguments.clock_hour(text):
            return hour
    return _point(text, ", or an hour from 1 to 12")


class _RaceChoice(click.Choice[str]):
    """Also takes a race's first letter."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        by_letter = {race[0]: race for race in self.choices}
        return super().convert(by_letter.get(word := str(value).strip().lower(), word), param, ctx)


class ListType(Parsed):
    """A list with commas. If its option is repeated, the lists are joined; see `typed`."""


class UnitName(Parsed):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = sorted({kind.short_name for kind in UNIT_TYPES if kind.race})
        return [CompletionItem(name) for name in names if name.startswith(incomplete.lower())]


def _counted(text: str) -> tuple[UnitType, int]:
    match = next(filter(None, (re.fullmatch(form, text) for form in _COUNTED)), None)
    return (unit_type(match["name"]), int(match["count"])) if match else (unit_type(text), 1)


def _counted_types(text: str) -> Iterator[tuple[UnitType, int]]:
    """The types in a list, each with its count. Where commas are missing, the longest name is taken first.

    >>> [(kind.short_name, count) for kind, count in _counted_types("rax 2 depots hydra den, gate x3")]
    [('barracks', 1), ('supply_depot', 2), ('hydralisk_den', 1), ('gateway', 3)]
    """
    for item in text.split(","):
        words = item.split()
        while words:
            for end in range(min(len(words), _MOST_WORDS), 0, -1):
                with suppress(MapError):
                    yield _counted(" ".join(words[:end]))
                    break
            else:
                _counted(" ".join(words))  # This raises, and suggests a name.
            del words[:end]


class _UnitList(ListType, UnitName):
    pass


def _buildings(text: str) -> tuple[UnitType, ...]:
    counts = list(_counted_types(text))
    for kind, _ in counts:
        if not (kind.is_building and kind.race):
            raise click.BadParameter(f"{kind.name} is not a building that a player can make")
    if not 0 < sum(count for _, count in counts) <= _MAX_BUILDINGS:
        raise click.BadParameter(f"name 1 to {_MAX_BUILDINGS} buildings, as in barracks,depot:2")
    return tuple(kind for kind, count in counts for _ in range(count))


ANY_PATH = _AnyPath()
POINT = Parsed("X,Y", _point)
RACE = _RaceChoice(["terran", "protoss", "zerg"], case_sensitive=False)
UNIT = UnitName("UNIT", unit_type)
#: `zergling,zealot`, as a tuple of types.
UNITS = _UnitList("UNIT", lambda text: tuple(kind for kind, _ in _counted_types(text)) or (unit_type(text),))
#: `barracks,depot,depot`, `barracks,depot:2` or `barracks,2 depots`, as a tuple with one type per building.
BUILDINGS = ListType("A,B,...", _buildings)

race_option = click.option("--race", type=RACE, required=True)
start_option = click.option(
    "--start",
    type=Parsed("X,Y|CLOCK", _start),
    help="Only the start at this tile or clock position, such as 11.",
)
cleared_option = click.option(
    "--cleared", is_flag=True, help="Treat the obstacles that can be mined out or destroyed as gone."
)
avoid_option = click.option(
    "--avoid", type=POINT, multiple=True, help="A tile that is blocked, as by a pylon or a mine. Repeatable."
)
indent_option = click.option(
    "--indent",
    type=click.IntRange(0, 16),
    metavar="N",
    help="Pretty-print with N spaces; 0 gives one line.  [default: 2 on a terminal, else 0]",
)
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: all cores]"
)
schematic_option = click.option("--schematic", is_flag=True, help="Draw coloured blocks, not the game's art.")
_tilesets_option = click.option(
    "--tilesets", type=ANY_PATH, help="The folder with the tile tables; see `mapkit tilesets`."
)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_inputs(command: Callback, *, single: bool = False) -> Callback:
    """MAPS..., `--tilesets` and, if the command has it, `--schematic`, handed to it as `inputs`."""

    @functools.wraps(command)
    def wrapper(
        maps: str | tuple[str, ...], tilesets: str | None, schematic: bool = False, **rest: Any
    ) -> None:
        names = [maps] if isinstance(maps, str) else maps
        if [*names, rest.get("file"), rest.get("config")].count(STDIN) > 1:
            raise click.UsageError("standard input can be read only once")
        inputs = Inputs.expand(names, tilesets, schematic)
        if single and len(inputs.files) > 1:
            raise click.UsageError(f"this command takes one map, and {maps!r} holds {len(inputs.files)}")
        offer_download(inputs)
        command(inputs=inputs, **rest)

    form: dict[str, Any] = {"metavar": "MAP"} if single else {"nargs": -1}
    return click.argument("maps", required=True, type=ANY_PATH, **form)(_tilesets_option(wrapper))


one_map = functools.partial(map_inputs, single=True)


class Output(NamedTuple):
    """How answers are shown. An `indent` of 0 gives one line."""

    indent: int
    table: bool
    png: str | None


def chosen_indent(indent: int | None) -> int:
    return (2 if is_terminal(sys.stdout) else 0) if indent is None else indent


def output_options(command: Callback) -> Callback:
    """`--indent`, `--table` and `--png`, handed to the command as `output`."""

    @functools.wraps(command)
    def wrapper(indent: int | None, table: bool, png: str | None, **rest: Any) -> None:
        command(output=Output(chosen_indent(indent), table, png), **rest)

    table = click.option("--table", is_flag=True, help="Print a summary for people instead of JSON.")
    png = click.option("--png", type=ANY_PATH, help="Also draw it, to a file or, for several maps, a folder.")
    return png(table(indent_option(wrapper)))


def art_output_options(command: Callback) -> Callback:
    """`output_options` and `--schematic`, for a command whose picture uses the game's art."""
    return output_options(schematic_option(command))
