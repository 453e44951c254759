"""The line that an input gets when it cannot be answered."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from mapkit.errors import MapError, Notice


@dataclass(frozen=True, slots=True)
class Failure:
    """An input that could not be answered. `file` is its name, and `path` says where it was looked for."""

    format: Literal[1]
    file: str
    path: str
    error: Notice


def as_map_error(error: Exception) -> MapError:
    """Give any exception a code and one line, so that a fault on one map does not cost the others."""
    if isinstance(error, MapError):
        return error
    if os.environ.get("MAPKIT_TRACEBACK"):
        raise error
    if isinstance(error, MemoryError):
        return MapError("out_of_memory", "ran out of memory")
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    return MapError("internal", f"a bug in mapkit ({cause}); MAPKIT_TRACEBACK=1 shows where")


def failure(path: str, error: MapError) -> dict[str, Any]:
    return asdict(Failure(1, Path(path).name or path, path, Notice(error.code, error.message)))
