"""The maps that the command was given. A request names one by its number, never by a path."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mapkit.errors import MapError
from mapkit.map import Map, load

_KEPT_IN_MEMORY = 4


class Edition(NamedTuple):
    """A file as it is now. Its `stamp` changes when it does, as LastReplay.rep does after every game."""

    path: str
    stamp: str
    tilesets: str | None
    cleared: bool


def _stamp(path: str) -> str:
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        return f"{status.st_mtime_ns}-{status.st_size}"
    return "missing"


def refuse_if_changed(path: str, stamp: str) -> None:
    if _stamp(path) != stamp:
        raise MapError("map_changed", "the file has changed since it was read")


@lru_cache(_KEPT_IN_MEMORY)
def loaded(edition: Edition) -> Map:
    game_map = load(edition.path, tilesets=edition.tilesets)
    refuse_if_changed(edition.path, edition.stamp)
    # This raises without tile tables. A failure is not cached, so they are looked for again next time.
    _ = game_map.terrain
    return game_map.cleared if edition.cleared else game_map


class OpenMaps:
    """Loads a map on first use, and again when its file changes. With `cleared`, it is `Map.cleared`."""

    def __init__(self, paths: Sequence[str], tilesets: str | None, cleared: bool = False) -> None:
        self.paths, self.tilesets, self.cleared = tuple(paths), tilesets, cleared
        self._lock_by_path = {path: threading.Lock() for path in self.paths}

    def edition(self, number: int) -> Edition:
        if not 0 <= number < len(self.paths):
            raise MapError("unknown_map", f"there is no map number {number}")
        return Edition(self.paths[number], _stamp(self.paths[number]), self.tilesets, self.cleared)

    @contextmanager
    def using(self, number: int) -> Iterator[Map]:
        """A map for one thread at a time, since a `Map` fills its caches as it goes."""
        edition = self.edition(number)
        with self._lock_by_path[edition.path]:
            yield loaded(edition)

    def names(self) -> list[str]:
        """Each file's name, with as many of its folders as it takes to tell it from the others.

        >>> OpenMaps(["a/x/game.rep", "b/x/game.rep", "a/arena.scx"], None).names()
        ['a/x/game.rep', 'b/x/game.rep', 'arena.scx']
        """
        parts = [Path(path).absolute().parts for path in self.paths]
        uses = Counter(each[start:] for each in set(parts) for start in range(len(each)))
        endings = ([each[start:] for start in reversed(range(len(each)))] for each in parts)
        return ["/".join(next(end for end in ends if uses[end] == 1)) for ends in endings]
