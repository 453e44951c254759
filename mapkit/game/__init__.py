"""Facts of the game that hold on every map.

Read `geometry` first (pixels, tiles and boxes), then `units` (the 228 unit types, from unit_types.csv) and
`objects` (things that stand on a map). `weapons` says how hard and how far each type hits, `tech` what each
building requires, and `races` what differs between the races. `plans` is the input of `Map.check`. Nothing
here imports numpy, so that `mapkit --help` starts quickly.
"""

from mapkit.game.geometry import TILE_PX, WALK_PX, WALKS_PER_TILE, Box, Pixel, Tile, game_distance
from mapkit.game.objects import NEUTRAL_PLAYER, Building, Enemy, Neutral, Role, StartMarker, Unit
from mapkit.game.plans import MOST_SLACK_PX, USUAL_SLACK_PX, Place, WallPlan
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
    spoken,
    types,
    unit_type,
)
from mapkit.game.weapons import Attack, attack, speed_px_per_second
