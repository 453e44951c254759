"""`mapkit schema`."""

import click

from mapkit import report
from mapkit.cli import COMMANDS
from mapkit.cli.options import chosen_indent, indent_option
from mapkit.cli.outputs import emit
from mapkit.report import dumps

_PRINT_NO_DOCUMENT = ("schema", "view", "client", "guide")
_OUTPUTS = [*(name for name in COMMANDS if name not in _PRINT_NO_DOCUMENT), "index"]
_OUTPUT = click.Choice(_OUTPUTS, case_sensitive=False)


@click.command()
@click.argument("command", type=_OUTPUT, required=False, metavar="[COMMAND]")
@indent_option
def schema(command: str | None, indent: int | None) -> None:
    """Print the JSON Schema of a command's output.

    COMMAND may also be "index", for the index.json that `analyze` writes. Without it, the schema has a
    definition for each command and accepts the output of any.

    \b
    mapkit schema wall > wall.schema.json
    """
    emit(dumps(report.schema.schema([command] if command else _OUTPUTS), chosen_indent(indent)))
