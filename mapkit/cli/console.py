"""Standard input, output and error."""

import errno
import sys

import click

from mapkit.errors import MapError
from mapkit.report.text import printable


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


def read_stdin(limit: int) -> bytes:
    """At most one byte more than `limit`, which is enough for a reader to refuse it."""
    if sys.stdin is None:
        raise MapError("unreadable", "standard input is closed")
    return sys.stdin.buffer.read(limit + 1)
