"""Reading a file of limited size, and writing one so that no reader ever sees half of it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from mapkit.errors import MapError

_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)


def read_limited(path: Path, limit: int) -> bytes:
    """At most `limit` + 1 bytes, so that the caller can see if there are too many. Errors name no file."""
    try:
        with path.open("rb") as file:
            # Pipes and devices report no size, and may never end.
            return file.read(min(path.stat().st_size or limit, limit) + 1)
    except FileNotFoundError:
        raise MapError("not_found", "no such file") from None
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(path) else error.strerror or error  # noqa: PTH112
        raise MapError("unreadable", f"cannot be read: {cause}") from None
    except ValueError:
        raise MapError("not_found", "not a valid file name") from None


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
            _replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise MapError("unwritable", f"cannot write {path}: {error.strerror or error}") from None


def write_file(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)


def not_ours(path: Path, command: str) -> MapError:
    """The error for a file that `command` would replace, but did not write."""
    message = f"{path} is not from `mapkit {command}`; move it, or choose another --out-dir"
    return MapError("unwritable", message)


def unique_name(stem: str, taken: set[str]) -> str:
    """`stem`, numbered if it is `taken` in any letter case. It is then taken too."""
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    taken.add((name := next(name for name in names if name.casefold() not in taken)).casefold())
    return name


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses to replace a file while a bot or a virus scanner has it open, so wait a little."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)
