"""The search against trying every arrangement, on small random terrain."""

from itertools import combinations

import numpy as np
import pytest
from scipy import ndimage

from judging import HOME, built, faults, valley, wall_at_home
from mapkit import unit_type
from mapmaker import CLIFF, LOW, ROUGH
from oracle import Thing, World, legal_centres, placement_faults

POOL = ("barracks", "depot", "depot")
WINDOW = (26 * 32, 10 * 32, 40 * 32, 24 * 32)


def random_pass(seed):
    """A ragged pass with stray rocks and unbuildable tiles, and no ground to build on elsewhere."""
    random = np.random.default_rng(seed)
    height = int(random.integers(4, 9))
    builder = valley((13, height))
    builder.fill(ROUGH, 18, 0, 12, 40).fill(ROUGH, 36, 0, 22, 40).fill(LOW, 29, 13, 1, height)
    for x in range(120, 144, 2):
        for edge, direction in ((52, 1), (52 + 4 * height, -1)):
            if random.random() < 0.12:
                depth = int(random.integers(1, 4))
                builder.fill_walk(CLIFF, x, min(edge, edge + direction * depth), 2, depth)
    for _ in range(random.integers(0, 3)):
        x, y = int(random.integers(30, 36)), int(random.integers(13, 13 + height))
        builder.fill(CLIFF if random.random() < 0.6 else ROUGH, x, y, 1, 1)
    # The only other buildable ground is under the two bases, too far away to be used.
    return built(builder.fill(ROUGH, 14, 0, 4, 40))


def without_repeated_rows(raster):
    """The same connections in a raster that is much quicker to label."""
    return raster[np.r_[True, (raster[1:] != raster[:-1]).any(axis=1)]]


def is_crossable(world, unit):
    def test(things):
        legal = bare.copy()
        for left, top, right, bottom in (thing.box for thing in things):
            rows = slice(top - kind.down - WINDOW[1], bottom + kind.up + 1 - WINDOW[1])
            legal[rows, left - kind.right - WINDOW[0] : right + kind.left + 1 - WINDOW[0]] = False
        labels = ndimage.label(without_repeated_rows(without_repeated_rows(legal).T).T)[0]
        return bool(set(labels[:, 0]) & set(labels[:, -1]) - {0})

    kind = unit_type(unit)
    bare = legal_centres(world.floor, (), kind, WINDOW)
    return test


def fewest_buildings(game_map, against):
    """Of the walls that stop `against` and let a tank through once the barracks lifts."""
    world = World.of(game_map.terrain, game_map.neutrals)
    tiles = [(x, y) for x in range(28, 37) for y in range(12, 22)]
    barracks, depots = (
        [
            thing
            for thing in (Thing.on_tile(name, tile) for tile in tiles)
            if not placement_faults(world, thing)
        ]
        for name in POOL[:2]
    )
    enemy_crosses, tank_crosses = is_crossable(world, against), is_crossable(world, "tank")
    tank_could = tank_crosses([])

    def apart(one, other):
        a, b = one.footprint, other.footprint
        return a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]

    for number in range(3):
        for gate in barracks:
            for others in combinations([depot for depot in depots if apart(gate, depot)], number):
                if not all(apart(*pair) for pair in combinations(others, 2)) or enemy_crosses(
                    [gate, *others]
                ):
                    continue
                if tank_crosses(others) or not tank_could:
                    return number + 1
    return None


@pytest.mark.parametrize("against", ["zergling", "zealot"])
@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_exactly_the_smallest_wall(seed, against):
    game_map = random_pass(seed)
    wall = wall_at_home(game_map, against=against, buildings=POOL, max_plugs=0)
    fewest = fewest_buildings(game_map, against)
    if fewest is None:
        assert (wall.status, wall.reason.code) == ("none", "exhausted")
    else:
        assert (wall.status, len(wall.buildings)) == ("sealed", fewest)
        assert HOME in wall.protects_tiles
        assert faults(game_map, wall, stops=True) == []
