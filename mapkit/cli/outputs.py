"""Where answers go: standard output, standard error, and the files that options name."""

from __future__ import annotations

import errno
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mapkit.cli.inputs import MAP_SUFFIXES, STDIN, Inputs, at_home
from mapkit.files import atomic_write
from mapkit.report import printable

if TYPE_CHECKING:
    from PIL.Image import Image

_SHEET = "contact-sheet"
_SHEET_PICTURES = 100
_THUMBNAIL_PX = 640


def emit(text: str) -> None:
    """Print an answer, at once, so that a reader of the pipe need not wait for the next map."""
    try:
        pending = memoryview((text + "\n").encode("utf-8", "replace"))
        # An unbuffered stream may take only a part, and the text layer would drop the rest in silence.
        while pending:
            pending = pending[sys.stdout.buffer.write(pending) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise BrokenPipeError(errno.EPIPE, "the reader has gone") from None
        raise click.ClickException(f"cannot write to standard output: {error.strerror}") from None


def say(line: str) -> None:
    """Print one line for people on standard error."""
    click.echo(printable(line), err=True)


class Target:
    """An option's PATH: one file, or a folder with a file named after each input."""

    def __init__(self, option: str, path: str, suffix: str, inputs: Inputs, hint: str = "") -> None:
        self._path, self._suffix = Path(at_home(path)), suffix
        self._taken = {_SHEET}
        self.is_folder = (
            os.path.isdir(self._path)  # noqa: PTH112
            or path.endswith(("/", os.sep))
            or (inputs.plural and self._path.suffix.lower() != suffix)
        )
        if not self.is_folder and len(inputs.files) > 1:
            raise click.UsageError(f"{option} needs a folder for {len(inputs.files)} maps{hint}")
        if path == STDIN:
            raise click.UsageError(f"{option} needs a file name, since standard output carries the answer")
        if self._path.suffix.lower() in MAP_SUFFIXES:
            raise click.UsageError(f"{option} would overwrite the map {path!r}; give it a {suffix} file")

    def path_for(self, input_path: str) -> Path:
        if not self.is_folder:
            return self._path
        name = stem = "stdin" if input_path == STDIN else Path(input_path).stem
        copies = 1
        while name.casefold() in self._taken:
            copies += 1
            name = f"{stem}-{copies}"
        self._taken.add(name.casefold())
        return self._path / f"{name}{self._suffix}"


class Gallery(Target):
    """`--png`. A folder also gets a contact sheet."""

    def __init__(self, path: str, inputs: Inputs) -> None:
        super().__init__("--png", path, ".png", inputs)
        self._thumbnails: list[tuple[str, Image]] = []
        self._count = 0

    def add(self, input_path: str, picture: Image) -> None:
        path = self.path_for(input_path)
        _save(picture, path)
        self._count += 1
        if self.is_folder and self._count <= _SHEET_PICTURES:
            picture.thumbnail((_THUMBNAIL_PX, _THUMBNAIL_PX))
            self._thumbnails.append((path.stem, picture))

    def finish(self) -> None:
        if self._thumbnails:
            from mapkit.report.pictures import contact_sheet

            _save(contact_sheet(self._thumbnails), self._path / f"{_SHEET}.png")
        if self._count > _SHEET_PICTURES:
            say(f"warning: the contact sheet shows the first {_SHEET_PICTURES} of {self._count} pictures")


def _save(picture: Image, path: Path) -> None:
    with atomic_write(path) as file:
        picture.save(file, "PNG")
