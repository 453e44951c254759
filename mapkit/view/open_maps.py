"""The maps that the command was given. A request names one by its number, never by a path."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from mapkit.errors import MapError
from mapkit.map import Map, load

_KEPT_IN_MEMORY = 4


class OpenMaps:
    """Loads a map on first use, and keeps the latest few."""

    def __init__(self, paths: Sequence[str], tilesets: str | None) -> None:
        self.paths, self.tilesets = tuple(paths), tilesets
        self._locks = [threading.Lock() for _ in self.paths]
        self._load = lru_cache(_KEPT_IN_MEMORY)(lambda number: load(self.paths[number], tilesets=tilesets))

    @contextmanager
    def using(self, number: int) -> Iterator[Map]:
        """A map for one thread at a time, since a `Map` fills its caches as it goes."""
        if not 0 <= number < len(self.paths):
            raise MapError("unknown_map", f"there is no map number {number}")
        with self._locks[number]:
            yield self._load(number)
