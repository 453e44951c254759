"""Writing a file so that no reader ever sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mapkit.errors import MapError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` if the block ends well, and vanishes if not. Makes missing folders."""
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device, such as the null device, must be written to and not replaced.
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        # Not tempfile, whose files only their owner may read.
        draft = target.with_name(f".mapkit-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise MapError("unwritable", f"cannot write {path}: {error.strerror or error}") from None
