"""The maps that the command was given. A request names one by its number, never by a path."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from mapkit.errors import MapError
from mapkit.map import Map, load

_KEPT_IN_MEMORY = 4


class OpenMaps:
    """Loads a map on first use, and keeps the latest few. With `cleared`, each is its `Map.cleared`."""

    def __init__(self, paths: Sequence[str], tilesets: str | None, cleared: bool = False) -> None:
        self.paths, self.tilesets, self.cleared = tuple(paths), tilesets, cleared
        self._locks = [threading.Lock() for _ in self.paths]
        self._loaded = lru_cache(_KEPT_IN_MEMORY)(self._load)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the names, and loads the maps for itself."""
        return OpenMaps, (self.paths, self.tilesets, self.cleared)

    @contextmanager
    def using(self, number: int) -> Iterator[Map]:
        """A map for one thread at a time, since a `Map` fills its caches as it goes."""
        if not 0 <= number < len(self.paths):
            raise MapError("unknown_map", f"there is no map number {number}")
        with self._locks[number]:
            yield self._loaded(number)

    def _load(self, number: int) -> Map:
        game_map = load(self.paths[number], tilesets=self.tilesets)
        return game_map.cleared if self.cleared else game_map
