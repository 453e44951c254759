"""Where answers go: standard output, standard error, and the files that options name."""

from __future__ import annotations

import errno
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from mapkit import report
from mapkit.cli.inputs import MAP_SUFFIXES, STDIN, Inputs, named_paths
from mapkit.files import atomic_write, unique_name
from mapkit.report import printable

if TYPE_CHECKING:
    from PIL.Image import Image

_INPUT_SUFFIXES = (*MAP_SUFFIXES, ".cv5", ".vf4", ".mpq")
_SHEET = "contact-sheet"
_SHEET_PICTURES = 100
_THUMBNAIL_PX = 640


def emit(text: str) -> None:
    """Print an answer, at once, so that a reader of the pipe need not wait for the next map."""
    if sys.stdout is None:
        raise click.ClickException("cannot write to standard output: it is closed")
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


def is_terminal(stream: TextIO | None) -> bool:
    """Python gives None for a standard stream that was closed when it started."""
    return stream is not None and stream.isatty()


def say(line: str) -> None:
    """Print one line for people on standard error."""
    click.echo(printable(line), err=True)


class Guard:
    """Refuses an output of `option` that would replace an input, or the output of another option.

    Files are compared by identity, so a link or another spelling of the name is refused too.
    """

    def __init__(self, option: str, inputs: Inputs | None = None) -> None:
        self._option = option
        names = [path for named_by, path in named_paths() if named_by != option]
        names += [file.path for file in inputs.files] if inputs else []
        self._others = {identity: name for name in names if (identity := _identity(name))}

    def check(self, path: Path) -> Path:
        if other := self._others.get(_identity(str(path.absolute()))):
            what = "the file on standard input" if other == STDIN else repr(other)
            raise click.UsageError(f"{self._option} would overwrite {what}; give it another name")
        if path.name.lower().endswith(_INPUT_SUFFIXES):
            raise click.UsageError(f"{self._option} would overwrite a map or tile tables at {str(path)!r}")
        return path


def _identity(name: str) -> object:
    """What is equal for all names of one file, whether or not it exists yet. None for pipes and devices."""
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(sys.stdin.fileno()) if name == STDIN else Path(name).stat()
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None if name == STDIN else os.path.normcase(os.path.realpath(name))


class Target:
    """An option's PATH: one file, or a folder with a file named after each input."""

    def __init__(self, option: str, path: str, suffix: str, inputs: Inputs, hint: str = "") -> None:
        self._path, self._suffix = Path(path), suffix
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
        self._guard = Guard(option, inputs)
        if not self.is_folder or path.lower().endswith(_INPUT_SUFFIXES):
            self._guard.check(self._path)

    def path_for(self, input_path: str) -> Path:
        if not self.is_folder:
            return self._path
        stem = "stdin" if input_path == STDIN else Path(input_path).stem.removesuffix(".snapshot")
        name = unique_name(stem, self._taken)
        return self._guard.check(self._path / f"{name}{self._suffix}")


class Gallery(Target):
    """`--png`. A folder also gets a contact sheet."""

    def __init__(self, path: str, inputs: Inputs) -> None:
        super().__init__("--png", path, ".png", inputs)
        self._thumbnails: list[tuple[str, Image]] = []
        self._count = 0

    def add(self, input_path: str, picture: Image) -> None:
        path = self.path_for(input_path)
        save_picture(picture, path)
        self._count += 1
        if self.is_folder and self._count <= _SHEET_PICTURES:
            picture.thumbnail((_THUMBNAIL_PX, _THUMBNAIL_PX))
            self._thumbnails.append((path.stem, picture))

    def finish(self) -> None:
        if self._thumbnails:
            sheet = report.pictures.contact_sheet(self._thumbnails)
            save_picture(sheet, self._guard.check(self._path / f"{_SHEET}.png"))
        if self._count > _SHEET_PICTURES:
            say(f"warning: the contact sheet shows the first {_SHEET_PICTURES} of {self._count} pictures")


def save_picture(picture: Image, path: Path) -> None:
    with atomic_write(path) as file:
        # The usual level takes three times as long on the game's art, to save a tenth.
        picture.save(file, "PNG", compress_level=3)
