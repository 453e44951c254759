"""The `mapkit` command.

Each subcommand parses its options, calls the library and prints. Read `queries` for the shortest ones, then
`options` for what they share, `inputs` and `outputs` for files and streams, and `runner` for the loop over
maps. `--help` and shell completion import every command's module, so those reach whatever needs numpy
through the late imports of `mapkit`, as in `mapkit.formats.read_enemies`.
"""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from mapkit.cli.outputs import say
from mapkit.cli.typed import tidy_arguments
from mapkit.errors import as_map_error, suggest
from mapkit.version import __version__

COMMANDS = (
    "info", "terrain", "bases", "chokes", "wall", "check", "path", "features", "layout", "threat",
    "spots", "replay", "view", "guide", "analyze", "client", "schema", "tilesets",
)  # fmt: skip
# A subcommand is the function of its name in the module of its name, except for these.
_MODULES = dict.fromkeys(("info", "bases", "chokes", "path", "features", "layout", "spots"), "queries")


class _Terminated(BaseException):
    """Raised at SIGTERM, so that a run cleans up as it does at Ctrl-C. Its argument is the signal."""


def _terminate(number: int, frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # A second one must not cut the cleaning up short.
    raise _Terminated(number)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"mapkit.cli.{_MODULES.get(cmd_name, cmd_name)}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"no command {args[0]!r}; {suggest(args[0], COMMANDS)}")
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            rest = tidy_arguments(command, ctx, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise  # click reports these, and is quiet about a closed pipe.
        except KeyboardInterrupt:
            say("interrupted")
            ctx.exit(128 + signal.SIGINT)
        except _Terminated as stop:
            say("terminated")
            ctx.exit(128 + stop.args[0])
        except Exception as error:
            say(f"error: {as_map_error(error).message}")
            ctx.exit(1)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mapkit", message="%(prog)s %(version)s")
def cli() -> None:
    """Analyse StarCraft: Brood War maps. Each map gets one line of JSON on standard output.

    \b
    mapkit bases "(4)Fighting Spirit.scx" --table
    mapkit wall "(4)Fighting Spirit.scx" --race terran --png wall.png
    """


def main() -> None:
    # Nothing here gains from BLAS threads, and starting them costs CPU in every process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # The work makes many small objects and few cycles.
    signal.signal(signal.SIGTERM, _terminate)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        # click's own expansion on Windows takes the brackets in "[OSL] Python.scx" for a pattern.
        cli(prog_name="mapkit", windows_expand_args=False)
    finally:
        gc.freeze()  # Otherwise Python spends time at exit looking for cycles among scipy's objects.
