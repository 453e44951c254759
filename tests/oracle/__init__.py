"""The tests' independent judge of movement, placement and walls.

It restates the game's rules in the plainest way and shares nothing with mapkit but the table of unit
types, so that a mistake in mapkit's free space or search cannot hide itself.

    world = World.of(terrain, info["neutrals"])
    assert wall_faults(world, wall, info["start_tiles"], bases["bases"]) == []
"""

from oracle.flood import Flood, can_walk, legal_centres
from oracle.lanes import lane_tiles, mining_lanes
from oracle.placement import build, missing_prerequisites, placement_faults, powers
from oracle.spawn import larva_px, spawn_px
from oracle.walls import Siege, touching, wall_faults
from oracle.world import Thing, World, depot_site

__all__ = [
    "Flood",
    "Siege",
    "Thing",
    "World",
    "build",
    "can_walk",
    "depot_site",
    "lane_tiles",
    "larva_px",
    "legal_centres",
    "mining_lanes",
    "missing_prerequisites",
    "placement_faults",
    "powers",
    "spawn_px",
    "touching",
    "wall_faults",
]
