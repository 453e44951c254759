"""Terrain and the objects on it: where units can stand and walk, and where buildings can go.

Read `terrain` first (the grids), then `ground`, whose immutable `Ground` adds neutrals, buildings and units
to them. `free_space` finds the exact pixels at which a unit fits, as a `pixel_set`. On those, `router` finds
the shortest way, and `hops` the corners that a gliding unit can jump. `placement`, `creep` and `spawn` are
the game's rules for new buildings, creep and trained units. `grids` has the array operations that they share.
Where a unit can walk to is answered by `reach` for one box of the map, and by `flood`, with the help of
`window`, for the whole of it. `fingerprint` identifies a map by its ground.
"""

from mapkit.ground.creep import within_creep_reach
from mapkit.ground.fingerprint import fingerprint
from mapkit.ground.flood import Flood
from mapkit.ground.free_space import FreeSpace
from mapkit.ground.grid_walks import grid_steps, grid_walks, step_graph
from mapkit.ground.grids import (
    EIGHT_WAYS,
    NO_BOXES,
    Floats,
    Ints,
    Mask,
    all_in_window,
    any_within,
    as_rows,
    clipped,
    connected,
    expand_ranges,
    facing,
    from_lines,
    grow,
    label_components,
    line_cells,
    overlapping,
    pairs_within,
    spans,
    upscale,
)
from mapkit.ground.ground import Ground
from mapkit.ground.hops import find_hops, with_hops
from mapkit.ground.placement import (
    ADDON_OFFSET,
    DEPOT_DISTANCE_PX,
    addon_room,
    addon_tile,
    in_the_way,
    is_powered,
    open_sites,
    placement_fault,
    sites_overlapping,
)
from mapkit.ground.reach import Goals, Reach, barriers, centers_at, regions_at_goals
from mapkit.ground.router import STONE_SPACING_PX, Router
from mapkit.ground.spawn import larva_ground, spawn_px
from mapkit.ground.terrain import Terrain, decode_terrain, snapshot_terrain
from mapkit.ground.window import Link, Window, widened
