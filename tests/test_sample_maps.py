"""The map builder writes what it was told, and the sample maps are what their README says."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import make
from mapkit.formats.map_file import read_map
from mapkit.ground import decode_terrain
from mapmaker import CLIFF, HIGH, MIDDLE, RAMP, ROUGH, SCENARIO, WATER, MapBuilder, write_mpq
from oracle import Flood, Siege, Thing, World, depot_site, placement_faults, wall_faults

FOLDER = Path(make.__file__).parent
each_sample = pytest.mark.parametrize("name", make.SAMPLES)

# For each start, the tile of a barracks and then those of the depots.
MAIN_WALLS = {
    "twin_mesas.scx": {
        (8, 10): [(14, 25), (19, 21), (17, 23)],
        (116, 115): [(105, 105), (110, 101), (108, 103)],
    },
    "four_winds.scx": {
        (9, 10): [(20, 29), (22, 27)],
        (9, 115): [(22, 110), (21, 108)],
        (114, 9): [(97, 22), (96, 20)],
        (115, 115): [(106, 105), (111, 101), (109, 103)],
    },
    "cinder_pass.scm": {(8, 9): [(17, 28), (22, 24), (20, 26)], (84, 9): [(73, 27), (72, 25)]},
}


def read(data):
    map_file = read_map(data)
    return map_file.scenario, decode_terrain(map_file.scenario.tile_ids, map_file.tables)


@cache
def sample(name):
    builder = make.SAMPLES[name]() if name in make.SAMPLES else make.benchmark_map(name)
    scenario, terrain = read(builder.archive())
    return builder, terrain, World.of(terrain, scenario.neutrals)


def test_painted_ground_reads_back():
    builder = MapBuilder(16, 12, name="Ünïcode", tileset="ice")
    for x, ground in enumerate([MIDDLE, HIGH, ROUGH.at(2), RAMP, WATER, CLIFF], 1):
        builder.fill(ground, x, 0, 1, 1)
    builder.fill_walk(WATER, 29, 2, 1, 1).polygon(WATER, [(0, 4), (4, 4), (0, 8)])
    scenario, terrain = read(builder.archive())

    assert (scenario.name, scenario.tileset, scenario.size_tiles) == ("Ünïcode", "ice", (16, 12))
    assert terrain.height[0, :5].tolist() == [0, 2, 4, 4, 0]
    assert terrain.buildable[0, :9].tolist() == [1, 1, 1, 0, 0, 0, 0, 0, 1]
    assert terrain.walkable[0, :32:4].tolist() == [1, 1, 1, 1, 1, 0, 0, 1]
    assert np.argwhere(~terrain.walkable[:4, 28:32]).tolist() == [[2, 1]]
    assert terrain.ramp.sum() == 16
    assert (terrain.walkable[18, 2], terrain.walkable[30, 14]) == (False, True)
    assert not terrain.unknown.any()


def test_placed_objects_read_back():
    builder = MapBuilder().start(30, 30).start(40, 40, playable=False).mineral(2, 3, 40, hallucinated=True)
    builder.geyser(10, 3).neutral("egg", px=(500, 501), sprite=True).neutral("pylon", (20, 20), disabled=True)
    scenario, _ = read(builder.archive())
    assert scenario.start_tiles == ((30, 30),)
    assert {(n.type.id, n.px, n.amount, n.temporary, n.disabled) for n in scenario.neutrals} == {
        (176, (96, 112), 40, True, False),
        (188, (384, 128), 5000, False, False),
        (36, (500, 501), 0, False, False),
        (156, (672, 672), 0, False, True),
    }


@pytest.mark.parametrize("facing", ["left", "right", "top", "bottom"])
def test_a_standard_base_is_as_close_to_its_resources_as_allowed(facing):
    scenario, terrain = read(MapBuilder(40, 40).base(18, 18, facing, minerals=9).archive())
    world = World.of(terrain, scenario.neutrals)
    nearer = {"left": (17, 18), "right": (19, 18), "top": (18, 17), "bottom": (18, 19)}[facing]
    assert world.occupied.sum() == 9 * 2 + 8
    assert placement_faults(world, Thing.on_tile("nexus", (18, 18))) == []
    assert placement_faults(world, Thing.on_tile("nexus", nearer))


@pytest.mark.parametrize("compression", ["implode", "pkware", "zlib", "stored"])
@pytest.mark.parametrize("options", [{"encrypted": False}, {}, {"adjusted_key": True, "sector_shift": 0}])
def test_every_kind_of_archive_holds_the_same_scenario(compression, options):
    chk = MapBuilder().paint(WATER, np.random.default_rng(1).random((256, 256)) < 0.05).chk()
    archive = write_mpq({SCENARIO: chk}, compression=compression, **options)
    assert read_map(archive).chk_hash == read_map(chk).chk_hash


def test_tables_can_be_left_out():
    assert read_map(MapBuilder().archive(tables=False)).tables is None


@each_sample
def test_the_committed_file_is_what_the_script_makes(name, tmp_path):
    assert sample(name)[0].save(tmp_path / name).read_bytes() == (FOLDER / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "bases", "islands"),
    [("twin_mesas.scx", 12, 2), ("four_winds.scx", 13, 1), ("cinder_pass.scm", 7, 1), (256, 53, 1)],
)
def test_every_base_is_legal_and_a_tank_gets_to_all_but_the_islands(name, bases, islands):
    builder, terrain, world = sample(name)
    assert len(builder.base_tiles) == bases
    for tile in builder.base_tiles:
        assert placement_faults(world, Thing.on_tile("nexus", tile)) == []
    assert [str(thing) for thing in world.things if not world.floor.carries(thing.box)] == []
    assert {terrain.height[y, x] for x, y in builder.start_tiles} == {4}
    tank = Flood(world, "tank", [depot_site(builder.start_tiles[0])])
    assert sum(not tank.reaches(depot_site(tile)) for tile in builder.base_tiles) == islands


@each_sample
def test_every_main_can_be_walled_until_its_back_door_is_mined_out(name):
    builder, _, world = sample(name)
    blockers = {(item.x, item.y) for item in builder.placed if item.amount == 24}
    mined_out = world.without(*(thing for thing in world.things if (thing.x, thing.y) in blockers))
    for start in builder.start_tiles:
        barracks, *depots = MAIN_WALLS[name][start]
        buildings = [*({"type": "depot", "tile": tile} for tile in depots), {"type": "rax", "tile": barracks}]
        wall = {
            "start_tile": start,
            "race": "terran",
            "against": "ling",
            "buildings": buildings,
            "gate": len(depots),
        }
        assert wall_faults(world, wall, builder.start_tiles) == []
        assert Siege(mined_out, wall, builder.start_tiles).gets_in("tank")


def test_the_neutral_building_shuts_cinder_pass():
    _, _, world = sample("cinder_pass.scm")
    # Minerals across the long way round leave the pass as the only route.
    world = world.plus(*(Thing.on_tile("mineral_field", (47, y)) for y in range(44, 74)))
    door = next(thing for thing in world.things if not thing.kind.is_resource)
    west, east = depot_site((8, 9)), depot_site((84, 9))
    assert not Flood(world, "zergling", [west]).reaches(east)
    assert Flood(world.without(door), "tank", [west]).reaches(east)
