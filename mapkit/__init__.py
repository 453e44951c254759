"""Analyse StarCraft: Brood War maps without the game: `mapkit.load(path)` gives a `Map`.

Start reading at `map`, whose methods lead to everything else. docs/development.md lists the packages below
it. The names here are imported on first use, so that the command line starts without numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mapkit.errors import MapError, Notice
from mapkit.version import __version__

if TYPE_CHECKING:
    from mapkit.analysis import (
        Area,
        Balance,
        Base,
        Choke,
        DepotSite,
        Distances,
        Passage,
        Route,
        Start,
        Symmetry,
        Wealth,
    )
    from mapkit.analysis.features import Feature
    from mapkit.batch import Outcome, analyze
    from mapkit.game import (
        Box,
        Building,
        Cost,
        Enemy,
        Neutral,
        Pixel,
        Race,
        Tile,
        Unit,
        UnitType,
        WallPlan,
        Weapon,
        unit_type,
    )
    from mapkit.ground import Terrain
    from mapkit.map import Map, load
    from mapkit.planning.layout import Layout, Position, Unplaced
    from mapkit.planning.spots import Spots
    from mapkit.planning.threat import Contour, Threat, ThreatRoute
    from mapkit.planning.walls import Fault, Gap, Leak, Opening, Plug, Spawn, Stage, Upgrade, Wall
    from mapkit.replays import Replay

__all__ = [
    "Area",
    "Balance",
    "Base",
    "Box",
    "Building",
    "Choke",
    "Contour",
    "Cost",
    "DepotSite",
    "Distances",
    "Enemy",
    "Fault",
    "Feature",
    "Gap",
    "Layout",
    "Leak",
    "Map",
    "MapError",
    "Neutral",
    "Notice",
    "Opening",
    "Outcome",
    "Passage",
    "Pixel",
    "Plug",
    "Position",
    "Race",
    "Replay",
    "Route",
    "Spawn",
    "Spots",
    "Stage",
    "Start",
    "Symmetry",
    "Terrain",
    "Threat",
    "ThreatRoute",
    "Tile",
    "Unit",
    "UnitType",
    "Unplaced",
    "Upgrade",
    "Wall",
    "WallPlan",
    "Wealth",
    "Weapon",
    "__version__",
    "analyze",
    "load",
    "unit_type",
]

_NAMES_BY_MODULE = {
    "analysis": "Area Balance Base Choke DepotSite Distances Passage Route Start Symmetry Wealth",
    "analysis.features": "Feature",
    "batch": "Outcome analyze",
    "game": "Box Building Cost Enemy Neutral Pixel Race Tile Unit UnitType WallPlan Weapon unit_type",
    "ground": "Terrain",
    "map": "Map load",
    "planning.layout": "Layout Position Unplaced",
    "planning.spots": "Spots",
    "planning.threat": "Contour Threat ThreatRoute",
    "planning.walls": "Fault Gap Leak Opening Plug Spawn Stage Upgrade Wall",
    "replays": "Replay",
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names.split():
            return getattr(import_module(f"mapkit.{module}"), name)
    raise AttributeError(f"module 'mapkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
