"""What mapkit says when it cannot answer, or is unsure of an answer."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


class MapError(Exception):
    """An input that cannot be answered. Programs branch on `code`; `message` is one line for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning, a reason or an error."""

    code: str  #: What programs branch on.
    message: str  #: One line for people.


def as_map_error(error: Exception) -> MapError:
    """Give any exception a code and one line, so that a fault on one map does not cost the others."""
    if isinstance(error, MapError):
        return error
    if os.environ.get("MAPKIT_TRACEBACK"):
        raise error
    if isinstance(error, MemoryError):
        return MapError("out_of_memory", "ran out of memory")
    if isinstance(error, OSError) and error.filename:
        return MapError("unreadable", f"cannot use {error.filename}: {error.strerror}")
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    return MapError("internal", f"a bug in mapkit ({cause}); MAPKIT_TRACEBACK=1 shows where")


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of an error message, offering the valid names nearest to a wrong one.

    >>> suggest("zelot", ["zealot", "marine"])
    'did you mean zealot?'
    """
    names = sorted(set(choices))
    nearest = get_close_matches(word.lower(), names) or get_close_matches(word.lower(), names, cutoff=0)
    return f"did you mean {' or '.join(nearest)}?"
