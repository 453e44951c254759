"""Facts of the game: coordinates, boxes and unit types. No grids."""

from mapkit.game.geometry import TILE_PX, WALK_PX, WALKS_PER_TILE, Box, Pixel, Tile
from mapkit.game.objects import Building, Neutral, Role, Unit
from mapkit.game.plans import Place, WallPlan
from mapkit.game.races import RaceRules, rules_for
from mapkit.game.tech import LARVA, MORPHS_FROM, TRAINS, is_source, prerequisites, tech_depth
from mapkit.game.units import (
    COMMAND_CENTER,
    DRAGOON,
    GEYSER,
    GROUND_UNITS,
    PYLON,
    RACES,
    SCV,
    ULTRALISK,
    UNIT_TYPES,
    ZERGLING,
    Cost,
    Race,
    UnitType,
    Weapon,
    types,
    unit_type,
)
from mapkit.game.weapons import Attack, attack, speed_px_per_second

__all__ = [
    "COMMAND_CENTER",
    "DRAGOON",
    "GEYSER",
    "GROUND_UNITS",
    "LARVA",
    "MORPHS_FROM",
    "PYLON",
    "RACES",
    "SCV",
    "TILE_PX",
    "TRAINS",
    "ULTRALISK",
    "UNIT_TYPES",
    "WALKS_PER_TILE",
    "WALK_PX",
    "ZERGLING",
    "Attack",
    "Box",
    "Building",
    "Cost",
    "Neutral",
    "Pixel",
    "Place",
    "Race",
    "RaceRules",
    "Role",
    "Tile",
    "Unit",
    "UnitType",
    "WallPlan",
    "Weapon",
    "attack",
    "is_source",
    "prerequisites",
    "rules_for",
    "speed_px_per_second",
    "tech_depth",
    "types",
    "unit_type",
]
