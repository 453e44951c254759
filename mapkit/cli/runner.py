"""The loop that every map command shares: load, answer, draw, print, and go on after an error."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from mapkit.cli.inputs import FileError, Inputs
from mapkit.cli.options import Output
from mapkit.cli.outputs import Gallery, emit, say
from mapkit.errors import MapError, Notice, as_map_error
from mapkit.report import Answer, answers, dumps

if TYPE_CHECKING:
    from mapkit.map import Map

__all__ = ["Answer", "pictures", "run", "say_error", "show_warnings"]

pictures = answers.pictures


def run(
    inputs: Inputs,
    output: Output,
    answer: Callable[[Map], Answer],
    finish: Callable[[], None] | None = None,
) -> None:
    """Answer each input in turn, call `finish`, and exit with 1 if any input could not be answered."""
    from mapkit.report import header

    gallery = None if output.png is None else Gallery(output.png, inputs)
    failed = False
    for file in inputs.files:
        try:
            game_map = inputs.load(file)
            found = answer(game_map)
            report, warnings = found.report, found.all_warnings(game_map)
            if output.table:
                text = f"{header.title(game_map)}\n\n{report.table()}\n"
            else:
                text = dumps(header.document(game_map, warnings, report), output.indent)
            if gallery:
                gallery.add(file.path, found.draw())
        except click.ClickException:
            raise
        except Exception as error:
            failed = True
            show_error(error.path if isinstance(error, FileError) else file.path, as_map_error(error), output)
        else:
            show_warnings(file.path, warnings)
            emit(text)
    if gallery:
        gallery.finish()
    if finish:
        finish()
    if failed:
        raise click.exceptions.Exit(1)


def show_warnings(path: str, warnings: Iterable[Notice]) -> None:
    for warning in warnings:
        say(f"warning: {path}: {warning.message}")


def show_error(path: str, error: MapError, output: Output) -> None:
    from mapkit.report import header

    say_error(path, error)
    if not output.table:
        emit(dumps(header.failure(path, error), output.indent))


def say_error(path: str, error: MapError) -> None:
    say(f"error: {path}: {error.message}")
