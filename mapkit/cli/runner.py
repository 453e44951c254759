"""The loop that every map command shares: load, answer, draw, print, and go on after an error."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import click

import mapkit
from mapkit import report
from mapkit.cli.inputs import FileError, Inputs
from mapkit.cli.options import Output
from mapkit.cli.outputs import Gallery, emit, say
from mapkit.errors import MapError, Notice, as_map_error
from mapkit.report import Answer, dumps


def run(
    inputs: Inputs,
    output: Output,
    answer: Callable[[mapkit.Map], Answer | None],
    finish: Callable[[], None] | None = None,
) -> None:
    """Answer each input in turn, call `finish`, and exit with 1 if any input could not be answered.

    An input for which `answer` gives None is passed over.
    """
    gallery = None if output.png is None else Gallery(output.png, inputs)
    draws_art = gallery and "schematic" in click.get_current_context().params
    failed, art_problem = False, None
    for file in inputs.files:
        try:
            game_map = inputs.load(file)
            found = answer(game_map)
            if found is None:
                continue
            about = game_map.facts.header
            if output.table:
                text = f"{report.header.title(about)}\n\n{found.report.table()}\n"
            else:
                text = dumps(report.header.document(about, found.warnings, found.report), output.indent)
            if gallery:
                gallery.add(file.path, found.draw())
            if draws_art and game_map.facts.art:
                art_problem = art_problem or game_map.facts.art.problem
        except click.ClickException:
            raise
        except Exception as error:
            failed = True
            path, cause = error.path if isinstance(error, FileError) else file.path, as_map_error(error)
            say_error(path, cause)
            if not output.table:
                emit(dumps(report.header.failure(path, cause), output.indent))
        else:
            show_warnings(file.path, found.warnings)
            emit(text)
    if art_problem:
        say(f"note: drawn in coloured blocks: {art_problem}")
    if gallery:
        gallery.finish()
    if finish:
        finish()
    if failed:
        raise click.exceptions.Exit(1)


def show_warnings(path: str, warnings: Iterable[Notice]) -> None:
    for warning in warnings:
        say(f"warning: {path}: {warning.message}")


def say_error(path: str, error: MapError) -> None:
    say(f"error: {path}: {error.message}")
