"""The TOML file of `mapkit analyze --config`, which names the walls and layouts wanted.

A table's keys are the options of `mapkit wall` or `mapkit layout`, and the commands' own definitions convert
its values. So a new option of either command needs no change here.
"""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NoReturn

import click

from mapkit.batch import Named, make_named
from mapkit.cli.inputs import read_input
from mapkit.cli.queries import layout
from mapkit.cli.wall import wall
from mapkit.errors import MapError, suggest
from mapkit.formats import decode_text, fold_key, limits

#: The keys that lead to a value in the file, as in ("walls", "ffe", "race").
KeyPath = tuple[str | int, ...]

_COMMANDS = {"walls": wall, "layouts": layout}
# These say where the maps' tables are and how to show the answer, which `analyze` decides for the whole run.
_NOT_PER_REQUEST = ("tilesets", "indent", "table", "png", "schematic")
_MOST_BYTES = 65_536
_MOST_NAMES = 100


def read_config(path: str) -> Named:
    """For "walls" and "layouts": each name's keyword arguments for the `Map` method of that name."""
    try:
        data = read_input(path, _MOST_BYTES)
        limits.check(len(data), _MOST_BYTES, "bytes or more")
        requests = _Config(decode_text(data)).requests()
    except MapError as error:
        raise MapError(error.code, f"{path}: {error.message}") from None
    try:
        return make_named(**requests)
    except MapError as error:
        raise MapError("bad_config", f"{path}: {error.message}") from None


class _Config:
    def __init__(self, text: str) -> None:
        self._lines = text.rstrip("\x1a").split("\n")

    def requests(self) -> Named:
        try:
            document = tomllib.loads("\n".join(self._lines))
        except (ValueError, RecursionError) as error:
            raise MapError("bad_config", f"not TOML: {error}") from None
        found: Named = {part: {} for part in _COMMANDS}
        for section, content in document.items():
            part = fold_key(section).removesuffix("s") + "s"
            if part not in _COMMANDS:
                self._fail((section,), "unknown key; expected tables such as [walls.ffe] and [layouts.main]")
            for at, name, table in self._named_tables(section, content):
                if name in found[part]:
                    self._fail(at, f"the name {name!r} is used twice")
                if len(found[part]) == _MOST_NAMES:
                    self._fail(at, f"too large: the limit is {_MOST_NAMES} {part}")
                found[part][name] = self._options(_COMMANDS[part], at, table)
        if not any(found.values()):
            raise MapError("bad_config", "names no wall or layout; add a table such as [walls.ffe]")
        return found

    def _named_tables(self, section: str, content: Any) -> Iterator[tuple[KeyPath, str, dict[str, Any]]]:
        """The tables written as `[walls.NAME]`, or as `[[walls]]` with a `name` key."""
        forms = f"expected a table such as [{section}.NAME], or [[{section}]] with a name"
        if not isinstance(content, dict | list):
            self._fail((section,), forms)
        for key, table in content.items() if isinstance(content, dict) else enumerate(content):
            if not isinstance(table, dict):
                self._fail((section, key), forms)
            names = [table.pop(each) for each in list(table) if fold_key(each) == "name"]
            name, *others = [key, *names] if isinstance(key, str) else names or [None]
            if not isinstance(name, str) or not name.strip() or any(other != name for other in others):
                self._fail((section, key), 'needs one name, as in name = "ffe"')
            if "\ufffd" in name:
                self._fail((section, key), "the name is not readable; save the file as UTF-8")
            yield (section, key), name, table

    def _options(self, command: click.Command, at: KeyPath, table: dict[str, Any]) -> dict[str, Any]:
        by_flag = {
            flag.removeprefix("--"): param
            for param in command.params
            for flag in [*param.opts, *param.secondary_opts]
            if isinstance(param, click.Option)
            and flag.startswith("--")
            and param.name not in _NOT_PER_REQUEST
        }
        by_key = {fold_key(flag): option for flag, option in by_flag.items()}
        options: dict[str, Any] = {}
        for key, value in table.items():
            option = by_key.get(fold_key(key))
            if option is None:
                self._fail((*at, key), f"unknown key; {suggest(key[:60], by_flag)}")
            if option.name in options:
                self._fail((*at, key), "is given twice")
            try:
                converted = option.process_value(click.Context(command), _typed(option, value))
            except click.ClickException as error:
                self._fail((*at, key), error.message)
            is_negation = fold_key(key) in map(fold_key, option.secondary_opts)  # as in no-wall = true
            options[str(option.name)] = not converted if is_negation else converted
        for flag, option in by_flag.items():
            if option.required and option.name not in options:
                self._fail(at, f"{flag} is missing")
        return options

    def _fail(self, at: KeyPath, message: str) -> NoReturn:
        keys = "".join(f"[{key}]" if isinstance(key, int) else f".{key[:60]}" for key in at)[1:]
        line = self._line_of(at)
        raise MapError("bad_config", f"{f'line {line}, ' if line else ''}{keys}: {message}")

    def _line_of(self, at: KeyPath) -> int | None:
        """tomllib keeps no positions, so this finds the shortest start of the file that has the key."""
        word = [key for key in at if isinstance(key, str)][-1]
        numbers = [number for number, line in enumerate(self._lines, 1) if word in line.partition("#")[0]]
        for number in numbers[: 2 * _MOST_NAMES]:
            with suppress(ValueError, LookupError, TypeError):
                value: Any = tomllib.loads("\n".join(self._lines[:number]))
                for key in at:
                    value = value[key]
                return number
        return None


def _typed(option: click.Option, value: Any) -> str | list[str]:
    """A TOML value as it would be typed after the option, or a list of those for a repeatable option."""
    if not option.multiple:
        return _text(value)
    is_several = isinstance(value, list) and not (
        value and all(isinstance(item, int | float) for item in value)
    )
    return [_text(item) for item in (value if is_several else [value])]


def _text(value: Any) -> str:
    """Lists and tables of counts take the command line's form.

    >>> _text(["barracks", {"depot": 2}]), _text([8.0, 9])
    ('barracks,depot:2', '8,9')
    """
    if isinstance(value, list):
        return ",".join(map(_text, value))
    if isinstance(value, dict):
        return ",".join(f"{key}:{_text(count)}" for key, count in value.items())
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
