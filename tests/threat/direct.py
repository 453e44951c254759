"""Threat worked out the slow and obvious way, and the small maps that it is tried on."""

import math
from itertools import pairwise

import numpy as np
from skimage.graph import MCP_Geometric

import mapkit
from mapkit import Pixel, Unit, unit_type
from mapmaker import WATER, MapBuilder
from oracle import World, legal_centres

# Only units whose weapon is their own, so that the table alone gives the answer.
SHOOTERS = (
    "marine",
    "sieged_tank",
    "zergling",
    "dragoon",
    "goliath",
    "sunken",
    "turret",
    "corsair",
    "zealot",
)


def enemy(name, x, y):
    return Unit(unit_type(name), Pixel(x, y))


def loaded(builder):
    return mapkit.load(builder.archive())


def random_scene(seed, tiles=24, count=6):
    """Ponds and enemies, scattered."""
    rng = np.random.default_rng(seed)
    builder = MapBuilder(tiles, tiles)
    for _ in range(8):
        builder.fill_walk(WATER, *rng.integers(0, 4 * tiles, 2).tolist(), *rng.integers(2, 22, 2).tolist())
    enemies = [enemy(rng.choice(SHOOTERS), *rng.integers(0, 32 * tiles, 2).tolist()) for _ in range(count)]
    return loaded(builder), enemies, rng


def game_length(across, down):
    large, small = np.maximum(across, down), np.minimum(across, down)
    slanted = large - large // 16 - large // 64 + 3 * small // 8 + 3 * small // 256
    return np.where(large // 4 >= small, large, slanted)


def dps(enemies, unit, x, y, seconds=0):
    """At pixels given as numbers or arrays."""
    target, total = unit_type(unit), np.zeros(np.broadcast(x, y).shape)
    for other in enemies:
        if weapon := other.type.air_weapon if target.flies else other.type.ground_weapon:
            left, top, right, bottom = other.box
            across = np.maximum(left - (x + target.right), (x - target.left) - right) - 1
            down = np.maximum(top - (y + target.down), (y - target.up) - bottom) - 1
            gap = game_length(np.maximum(across, 0), np.maximum(down, 0))
            moved = round(other.type.speed_px_per_frame * seconds / 0.042)
            hit = (weapon.min_range_px - moved <= gap) & (gap <= weapon.range_px + moved)
            total += hit * weapon.damage * weapon.hits / (weapon.cooldown_frames * 0.042)
    return total


def dps_by_pixel(game_map, enemies, unit):
    width, height = game_map.size_tiles
    return dps(enemies, unit, np.arange(32 * width), np.arange(32 * height)[:, None])


def standing_room(game_map, enemies, unit):
    world = World.of(game_map.terrain, game_map.neutrals)
    boxes = world.boxes + [other.box for other in enemies if other.type.is_building]
    return legal_centres(world.floor, boxes, unit_type(unit), game_map.terrain.bounds)


def pixels_along(waypoints):
    legs = [
        np.linspace(one, other, math.ceil(math.dist(one, other)) + 1) for one, other in pairwise(waypoints)
    ]
    # A line exactly between two pixels may take either.
    return np.floor(np.concatenate(legs) + 0.5).astype(int).T


def least_costs(room, cost_per_px, start):
    """From `start` to every pixel, in eight directions, which overstates a straight line by up to 8.3%."""
    return MCP_Geometric(np.where(room, cost_per_px, -1.0)).find_costs([start[::-1]])[0]
