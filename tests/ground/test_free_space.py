"""Free space, A*, hops and routes against plain pixel rasters, on seeded random ground."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra

import oracle
from mapkit import Building, Pixel, Tile, unit_type
from mapkit.game.geometry import Box
from mapkit.game.objects import Neutral
from mapkit.ground import FreeSpace, as_rows, connected
from mapkit.ground.ground import Ground
from mapkit.ground.hops import find_hops, with_hops
from mapkit.ground.placement import open_sites, placement_fault
from mapkit.ground.router import Router
from mapkit.ground.spawn import spawn_px
from mapkit.ground.terrain import Terrain

UNITS = ["zergling", "ghost", "zealot", "scv", "dark_templar", "dragoon", "ultralisk"]


def random_ground(seed, tiles=20, rocks=14, neutrals=14):
    random = np.random.default_rng(seed)
    terrain = Terrain.flat(tiles, tiles)
    walkable = terrain.walkable.copy()
    for x, y, width, height in random.integers((0, 0, 1, 1), (4 * tiles, 4 * tiles, 16, 16), (rocks, 4)):
        walkable[y : y + height, x : x + width] = False
    buildable = walkable.reshape(tiles, 4, tiles, 4).all(axis=(1, 3))
    kinds = [unit_type(name) for name in ("mineral_field", "egg", "power_generator")]
    spots = random.integers(70, 32 * tiles - 70, (neutrals, 2)).tolist()
    placed = tuple(Neutral(i, kinds[i % 3], Pixel(x, y)) for i, (x, y) in enumerate(spots))
    return Ground(replace(terrain, walkable=walkable, buildable=buildable, takes_creep=buildable), placed)


def world_of(ground):
    things = (oracle.Thing.on_tile(building.type.name, building.tile) for building in ground.buildings)
    return oracle.World.of(ground.terrain, ground.neutrals).plus(*things)


def raster(ground, unit, window=None):
    world = world_of(ground)
    return oracle.legal_centres(world.floor, world.boxes, unit, window or ground.terrain.bounds)


def region_raster(space):
    left, top, right, bottom = space.window
    y, x = np.mgrid[top : bottom + 1, left : right + 1]
    return space.regions_at(x, y)


@pytest.mark.parametrize("seed", range(14))
@pytest.mark.parametrize("window", [None, Box(93, 101, 500, 333)])
def test_free_pixels_and_regions_are_exactly_the_rasters(seed, window):
    ground, unit = random_ground(seed), unit_type(UNITS[seed % len(UNITS)])
    labels, count = ndimage.label(raster(ground, unit, window))
    regions = region_raster(ground.free_space(unit, window))
    assert np.array_equal(regions >= 0, labels > 0)
    assert len(set(zip(regions[labels > 0].tolist(), labels[labels > 0].tolist(), strict=True))) == count
    assert len(np.unique(regions[labels > 0])) == count


@pytest.mark.parametrize("seed", range(7))
@pytest.mark.parametrize("window", [Box(-40, -40, 300, 300), Box(93, 101, 700, 700)])
def test_obstacles_are_grouped_as_in_the_raster_even_past_the_maps_edge(seed, window):
    ground, unit = random_ground(seed), unit_type(UNITS[seed])
    space, on_map = FreeSpace(ground.terrain, ground.obstacles, unit, window), raster(ground, unit)
    blocked = ~np.pad(on_map, 100)[
        window.top + 100 : window.bottom + 101, window.left + 100 : window.right + 101
    ]
    labels, count = ndimage.label(blocked, np.ones((3, 3)))
    groups = region_raster(space.blocked)
    assert np.array_equal(groups >= 0, blocked)
    pairs = set(zip(groups[blocked].tolist(), labels[blocked].tolist(), strict=True))
    assert len(pairs) == len(np.unique(groups[blocked])) == count > 1


def test_a_window_with_no_free_pixel_and_one_with_no_obstacle():
    ground, unit, px = Ground(Terrain.flat(20, 20)), unit_type("zealot"), Pixel(300, 300)
    window = Box.at(px).grown(20)
    full = FreeSpace(ground.terrain, as_rows([window]), unit, window)
    assert (full.region_at(px), full.nearest(px), full.free.any()) == (None, None, False)
    assert (region_raster(full) == -1).all()
    empty = ground.free_space(unit, window)
    assert (empty.region_sizes.tolist(), len(empty.blocked.regions)) == ([41 * 41], 0)


@pytest.mark.parametrize("links", [0, 40, 150, 400])
def test_connected_agrees_with_scipy(links):
    one, other = np.random.default_rng(links).integers(0, 200, (2, links))
    parts = connected_components(coo_array((np.ones(links), (one, other)), shape=(200, 200)), directed=False)[
        1
    ]
    assert connected(200, one, other).tolist() == np.unique(parts, return_index=True)[1][parts].tolist()


@pytest.mark.parametrize("seed", range(7))
def test_two_pixels_share_a_region_exactly_when_the_raster_joins_them(seed):
    ground, unit = random_ground(seed, rocks=40), unit_type(UNITS[seed])
    labels, count = ndimage.label(raster(ground, unit))
    space = ground.free_space(unit)
    points = [
        Pixel(*np.argwhere(labels == label)[end][::-1].tolist())
        for label in range(1, count + 1)
        for end in (0, -1)
    ]
    assert count > 1
    for start in points[:8]:
        for goal in points:
            joined = labels[start.y, start.x] == labels[goal.y, goal.x]
            assert (space.region_at(start) == space.region_at(goal)) == joined


def test_no_pixel_outside_the_window_has_a_region():
    window = Box(100, 120, 160, 170)
    space = Ground(Terrain.flat(20, 20)).free_space(unit_type("scv"), window)
    y, x = np.mgrid[-70:400, -70:400]
    within = (x >= window.left) & (x <= window.right) & (y >= window.top) & (y <= window.bottom)
    assert np.array_equal(space.regions_at(x, y) >= 0, within)


@pytest.mark.parametrize("unit", ["scv", "vulture"])
def test_hops_join_the_same_ground_as_in_the_oracle(unit):
    hopped = 0
    for seed in range(60):
        ground, kind = random_ground(seed, rocks=6, neutrals=40), unit_type(unit)
        space = ground.free_space(kind)
        hops = find_hops(space)
        start = space.nearest(hops[0].px if hops else Pixel(320, 320))
        reached = with_hops(space, {space.region_at(start)})
        flood = oracle.Flood(world_of(ground), unit, [(*start, *start)], hops=True).raster()
        assert np.array_equal(np.isin(region_raster(space), list(reached)), flood)
        hopped += len(reached) > 1
    assert hopped


def exact_lengths(free, points):
    """Dijkstra over every pair of obstacle corners in sight of each other, tested pixel by pixel."""
    padded = np.pad(free, 1)
    nodes = list(points)
    for dy in (0, 2):
        for dx in (0, 2):
            beside = padded[1:-1, dx : dx + free.shape[1]] & padded[dy : dy + free.shape[0], 1:-1]
            jutting = ~padded[dy : dy + free.shape[0], dx : dx + free.shape[1]]
            nodes += [(x, y) for y, x in np.argwhere(free & beside & jutting).tolist()]
    links = [
        (i, j, math.dist(a, b) + 1e-9)
        for i, a in enumerate(nodes)
        for j, b in enumerate(nodes[:i])
        if is_clear(free, a, b)
    ]
    rows, columns, lengths = zip(*links, strict=True)
    graph = coo_array((lengths, (rows, columns)), shape=(len(nodes),) * 2)
    return dijkstra(graph, directed=False, indices=range(len(points)))[:, : len(points)]


def is_clear(free, one, other):
    (x0, y0), (x1, y1), steps = one, other, 2 * int(math.dist(one, other)) + 1
    # Most lines hit something, which a few of their points are enough to show.
    for step in range(0, steps, 48):
        if not free[round(y0 + (y1 - y0) * step / steps), round(x0 + (x1 - x0) * step / steps)]:
            return False
    x, y = np.rint(np.linspace(one, other, steps + 1)).astype(int).T
    return bool(free[y, x].all() and (free[y[:-1], x[1:]] | free[y[1:], x[:-1]]).all())


@pytest.mark.parametrize("seed", range(7))
def test_routes_are_walkable_and_within_three_percent_of_the_shortest(seed):
    ground, unit = random_ground(seed, tiles=56, rocks=40, neutrals=10), unit_type(UNITS[seed])
    space, free = ground.free_space(unit), raster(ground, unit)
    spots = np.random.default_rng(seed).integers(0, 56 * 32, (10, 2)).tolist()
    points = [space.nearest(Pixel(x, y)) for x, y in spots]
    router = Router(space, points)
    assert router.lengths == pytest.approx(exact_lengths(free, points), rel=0.03)
    for end in range(1, len(points)):
        route = router.route(0, end)
        assert route is None or all(is_clear(free, *leg) for leg in pairwise(router.straightened(route)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["depot", "nexus", "gateway", "forge", "pylon", "evo", "hatchery"])
def test_placement_agrees_with_the_oracle_on_every_tile(seed, name):
    ground, kind = random_ground(seed, tiles=24, rocks=5, neutrals=6), unit_type(name)
    source = unit_type("hatchery" if kind.race == "zerg" else "pylon")
    y, x = np.argwhere(open_sites(ground, source))[30].tolist()
    ground = ground.adding([Building(source, Tile(x, y))])
    world, sites = world_of(ground), open_sites(ground, kind)
    assert sites.any()
    for (y, x), is_open in np.ndenumerate(sites):
        fault = placement_fault(ground, Building(kind, Tile(x, y)))
        legal = fault is None
        assert is_open == legal or (is_open and fault.code in ("no_power", "no_creep"))
        assert legal == (not oracle.placement_faults(world, oracle.Thing.on_tile(name, (x, y))))


@pytest.mark.parametrize(
    ("producer", "unit", "offset"),
    [
        ("barracks", "marine", (16, 96)),
        ("barracks", "ghost", (8, 96)),
        ("factory", "tank", (16, 112)),
        ("nexus", "probe", (16, 104)),
        ("gateway", "dragoon", (24, 112)),
        ("robotics_facility", "reaver", (16, 72)),
    ],
)
def test_unobstructed_units_appear_where_the_game_puts_them(producer, unit, offset):
    building = Building(unit_type(producer), Tile(8, 8))
    ground = Ground(Terrain.flat(24, 24), buildings=(building,))
    assert spawn_px(ground, building, unit_type(unit)) == (256 + offset[0], 256 + offset[1])


def test_obstructed_units_appear_where_the_oracle_puts_them():
    spots = set()
    for seed in range(150):
        ground = random_ground(seed, neutrals=40)
        building, unit = (
            Building(unit_type("barracks"), Tile(seed % 16, 8)),
            unit_type(UNITS[seed % len(UNITS)]),
        )
        ground = ground.adding([building])
        if ground.terrain.walkable[building.px.y // 8, building.px.x // 8]:
            px = spawn_px(ground, building, unit)
            assert px == oracle.spawn_px(
                world_of(ground), oracle.Thing.on_tile("barracks", building.tile), unit
            )
            spots.add(px and (px.x - building.px.x, px.y - building.px.y))
    assert len(spots) > 40
