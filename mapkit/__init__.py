"""Analyse StarCraft: Brood War maps without the game: `mapkit.load(path)` gives a `Map`.

Names are imported on first use, so that the command line starts without numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mapkit.errors import MapError
from mapkit.version import __version__

if TYPE_CHECKING:
    from mapkit.batch import analyze
    from mapkit.game import Building, Pixel, Tile, Unit, WallPlan, unit_type
    from mapkit.map import Map, load

__all__ = [
    "Building",
    "Map",
    "MapError",
    "Pixel",
    "Tile",
    "Unit",
    "WallPlan",
    "__version__",
    "analyze",
    "load",
    "unit_type",
]

_HOMES = {
    "Building": "game.objects",
    "Map": "map",
    "Pixel": "game.geometry",
    "Tile": "game.geometry",
    "Unit": "game.objects",
    "WallPlan": "game.plans",
    "analyze": "batch",
    "load": "map",
    "unit_type": "game.units",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mapkit' has no attribute {name!r}")
    return getattr(import_module(f"mapkit.{_HOMES[name]}"), name)
