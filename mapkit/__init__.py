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
    from mapkit.analysis.features import (
        AssimilatorGate,
        AsymmetricStarts,
        BackDoor,
        BackNatural,
        CliffableNatural,
        Difference,
        ExposedMain,
        Feature,
        Ferry,
        GatePost,
        IslandBase,
        IslandStart,
        MineralWalk,
        NarrowEntrance,
        NeutralSpell,
        NoNaturalGas,
        OpenablePath,
        Walk,
    )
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
    from mapkit.planning.spots import (
        BaseSpots,
        ChokeBlock,
        ChokeSpots,
        DefenseSites,
        OverlordSpot,
        ProxySite,
        Slot,
        SlotPool,
        Spots,
        StartSpots,
    )
    from mapkit.planning.threat import Contour, Threat, ThreatRoute
    from mapkit.planning.walls import Fault, Gap, Leak, Opening, Plug, Spawn, Stage, Upgrade, Wall
    from mapkit.replays import OrderedBuilding, Player, Replay

__all__ = [
    "Area", "AssimilatorGate", "AsymmetricStarts", "BackDoor", "BackNatural", "Balance", "Base",
    "BaseSpots", "Box", "Building", "Choke", "ChokeBlock", "ChokeSpots", "CliffableNatural", "Contour",
    "Cost", "DefenseSites", "DepotSite", "Difference", "Distances", "Enemy", "ExposedMain", "Fault",
    "Feature", "Ferry", "Gap", "GatePost", "IslandBase", "IslandStart", "Layout", "Leak", "Map", "MapError",
    "MineralWalk", "NarrowEntrance", "Neutral", "NeutralSpell", "NoNaturalGas", "Notice", "OpenablePath",
    "Opening", "OrderedBuilding", "Outcome", "OverlordSpot", "Passage", "Pixel", "Player", "Plug",
    "Position", "ProxySite", "Race", "Replay", "Route", "Slot", "SlotPool", "Spawn", "Spots", "Stage",
    "Start", "StartSpots", "Symmetry", "Terrain", "Threat", "ThreatRoute", "Tile", "Unit", "UnitType",
    "Unplaced", "Upgrade", "Walk", "Wall", "WallPlan", "Wealth", "Weapon", "__version__", "analyze", "load",
    "unit_type",
]  # fmt: skip

_NAMES_BY_MODULE = {
    "analysis": "Area Balance Base Choke DepotSite Distances Passage Route Start Symmetry Wealth",
    "analysis.features": (
        "AssimilatorGate AsymmetricStarts BackDoor BackNatural CliffableNatural Difference ExposedMain "
        "Feature Ferry GatePost IslandBase IslandStart MineralWalk NarrowEntrance NeutralSpell "
        "NoNaturalGas OpenablePath Walk"
    ),
    "batch": "Outcome analyze",
    "game": ("Box Building Cost Enemy Neutral Pixel Race Tile Unit UnitType WallPlan Weapon unit_type"),
    "ground": "Terrain",
    "map": "Map load",
    "planning.layout": "Layout Position Unplaced",
    "planning.spots": (
        "BaseSpots ChokeBlock ChokeSpots DefenseSites OverlordSpot ProxySite Slot SlotPool Spots StartSpots"
    ),
    "planning.threat": "Contour Threat ThreatRoute",
    "planning.walls": "Fault Gap Leak Opening Plug Spawn Stage Upgrade Wall",
    "replays": "OrderedBuilding Player Replay",
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names.split():
            # Once it is a global, Python finds it without calling this function.
            globals()[name] = getattr(import_module(f"mapkit.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'mapkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
