"""Options as people type them: a value with unquoted spaces in it, or an option given more than once.

click alone would take the rest of such a value for maps, and keep the last of several values in silence.
"""

import os
import re
from collections import defaultdict, deque

import click

from mapkit.cli.options import ListType, UnitName
from mapkit.cli.outputs import say

_OPTION_OR_PATH = re.compile(r"^-(?!\d)|^[*~.]|[/\\?]|\.[a-zA-Z]")


def tidy_arguments(command: click.Command, context: click.Context, args: list[str]) -> list[str]:
    """The same arguments with each value in one piece, and the values of a repeated list option joined."""
    tidy, pending = [], deque(args)
    given: dict[click.Option, list[str]] = defaultdict(list)
    while pending and pending[0] != "--":
        word = pending.popleft()
        if isinstance(command, click.Group) and (child := command.get_command(context, word)):
            command = child
        flag, equals, value = word.partition("=")
        option = next((p for p in command.params if isinstance(p, click.Option) and flag in p.opts), None)
        if option is None or option.is_flag or not (equals or pending):
            tidy.append(word)
            continue
        value = value if equals else pending.popleft()
        while pending and _continues(option, value, pending[0]):
            value += f" {pending.popleft()}"
        given[option].append(value)
        if isinstance(option.type, ListType):
            value = ",".join(given[option])  # click keeps the last value, which then has them all.
        tidy += [flag, value]
    for option, values in given.items():
        if len(set(values)) > 1 and not (option.multiple or isinstance(option.type, ListType)):
            flag = option.opts[-1]
            say(f"warning: {flag} is given {len(values)} times; only the last, {values[-1]}, counts")
    return [*tidy, *pending]


def _continues(option: click.Option, value: str, word: str) -> bool:
    """Whether `word` belongs to the value before it. PowerShell drops the commas of `rax, depot`."""
    if isinstance(option.type, click.Path) or _OPTION_OR_PATH.search(word) or os.path.lexists(word):
        return False
    takes_names = isinstance(option.type, ListType | UnitName) and re.search("[a-zA-Z]", word)
    return bool(takes_names) or value.endswith(",") or word.startswith(",") or word.isdecimal()
