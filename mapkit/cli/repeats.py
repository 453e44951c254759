"""What happens when an option is given more than once. click alone would keep the last value in silence."""

import copy

import click

from mapkit.cli.options import ListType
from mapkit.cli.outputs import say


def merge_repeats(command: click.Command, parent: click.Context, args: list[str]) -> list[str]:
    """The arguments of `command`, changed so that a repeated list option gets all its values.

    Any other repeated option keeps its last value, with a warning.
    """
    options = [p for p in command.params if isinstance(p, click.Option) and not (p.is_flag or p.multiple)]
    # Parse once with a copy of the command in which those options collect their values.
    probe = copy.copy(command)
    probe.params = [_collecting(param) if param in options else param for param in command.params]
    context = click.Context(probe, parent, resilient_parsing=True, **command.context_settings)
    given, rest, _ = probe.make_parser(context).parse_args(list(args))
    if isinstance(command, click.Group) and rest and (child := command.get_command(context, rest[0])):
        return [*args[: len(args) - len(rest) + 1], *merge_repeats(child, context, rest[1:])]
    merged = []
    for option in options:
        values, flag = given.get(str(option.name)), option.opts[-1]
        if not isinstance(values, list) or len(values) < 2:
            continue
        if isinstance(option.type, ListType):
            merged.append(f"{flag}={','.join(values)}")
        elif len(set(values)) > 1:
            say(f"warning: {flag} is given {len(values)} times; only the last, {values[-1]}, counts")
    # The merged values go after the others, where they win, but before any "--" that ends the options.
    end = args.index("--") if "--" in args else len(args)
    return [*args[:end], *merged, *args[end:]]


def _collecting(param: click.Parameter) -> click.Parameter:
    param = copy.copy(param)
    param.multiple = True
    return param
