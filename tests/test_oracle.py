"""The oracle judges everything else, so it is itself held to results observed in the game engine."""

import math

import numpy as np
import pytest
from scipy import ndimage

import corpus
import oracle
from mapkit.formats.map_file import read_map
from mapkit.formats.tile_tables import read_tile_tables
from mapkit.game.units import unit_type
from mapkit.ground import decode_terrain
from mapmaker import LOW, ROUGH, WATER, MapBuilder
from oracle import Flood, Siege, Thing, World, can_walk, placement_faults, spawn_px, wall_faults


def world_of(builder):
    map_file = read_map(builder.archive(compression="stored"))
    return World.of(decode_terrain(map_file.scenario.tile_ids, map_file.tables), map_file.scenario.neutrals)


@pytest.fixture(scope="module")
def field():
    return world_of(MapBuilder(40, 40))


@pytest.mark.parametrize(
    ("first", "where", "second", "passing"),
    [
        ("depot", "above", "barracks", 0),
        ("depot", "above", "depot", 0),
        ("gateway", "above", "forge", 0),
        ("barracks", "left of", "depot", 2),
        ("depot", "left of", "depot", 2),
        ("barracks", "above", "depot", 4),
        ("depot", "left of", "barracks", 4),
        ("forge", "above", "gateway", 4),
        ("gateway", "left of", "forge", 4),
    ],
)
def test_gaps_between_touching_buildings(field, first, where, second, passing):
    width, height = unit_type(first).size_tiles
    x, y = (10, 10 + height) if where == "above" else (10 + width, 10)
    world = field.plus(Thing.on_tile(first, (10, 10)), Thing.on_tile(second, (x, y)))
    # A line across the seam, where both boxes flank it.
    across = (
        (368, 32 * y - 24, 368, 32 * y + 24) if where == "above" else (32 * x - 24, 352, 32 * x + 24, 352)
    )
    units = ["zergling", "marine", "zealot", "scv"]
    assert [unit for unit in units if Flood(world, unit, [across]).reaches_px((50, 50))] == units[:passing]


@pytest.mark.parametrize(
    ("cells", "unit", "passes"), [(2, "ling", True), (2, "marine", False), (4, "goon", True)]
)
def test_an_exact_fit_passes_between_cliffs(cells, unit, passes):
    builder = MapBuilder(16, 16).fill_walk(WATER, 0, 30, 20, 4).fill_walk(WATER, 20 + cells, 30, 64, 4)
    assert can_walk(world_of(builder), unit, (100, 100), (100, 400)) == passes


@pytest.mark.parametrize("unit", ["zergling", "zealot", "ultralisk"])
def test_the_flood_equals_one_labelling_of_positions_tried_one_by_one(unit):
    random = np.random.default_rng(7)
    world = world_of(MapBuilder(18, 18).paint(WATER, random.random((72, 72)) < 0.03))
    world = world.plus(*(Thing.at("pylon", px) for px in random.integers(0, 576, (14, 2))))
    legal = oracle.legal_centres(world.floor, world.boxes, unit_type(unit), (0, 0, 575, 575))
    for x, y in random.integers(0, 576, (3000, 2)):
        assert legal[y, x] == world.can_stand(Thing.at(unit, (x, y)))

    labels, count = ndimage.label(legal)
    assert count > 1
    for label in range(1, count + 1):
        y, x = np.argwhere(labels == label)[0].tolist()
        assert np.array_equal(Flood(world, unit, [(x, y, x, y)]).raster(), labels == label)


def test_a_worker_hops_the_corner_of_a_forge_and_a_nexus():
    builder = MapBuilder(24, 24).fill(WATER, 0, 6, 6, 2).fill(WATER, 11, 8, 13, 3)
    world = world_of(builder).plus(Thing.on_tile("forge", (5, 6)), Thing.on_tile("nexus", (8, 8)))
    north, south = (300, 60), (100, 500)
    assert not can_walk(world, "probe", north, south)
    assert can_walk(world, "probe", north, south, hops=True)
    assert not can_walk(world, "hydralisk", north, south, hops=True)


def test_nobody_hops_between_a_building_and_terrain():
    # The corner leaves 19 x 19 pixels, which a probe would clear in one step between two buildings.
    builder = MapBuilder(24, 24).fill(WATER, 0, 6, 6, 2).fill_walk(WATER, 33, 33, 63, 8)
    world = world_of(builder).plus(Thing.on_tile("forge", (5, 6)))
    assert can_walk(world, "zergling", (300, 60), (100, 500))
    assert not can_walk(world, "probe", (300, 60), (100, 500), hops=True)


def legal_offsets(world, kind, x, y):
    offsets = ((dx, dy) for dx in range(-10, 11) for dy in range(-8, 9))
    return {
        (dx, dy) for dx, dy in offsets if not placement_faults(world, Thing.on_tile(kind, (x + dx, y + dy)))
    }


@pytest.mark.parametrize(
    ("resource", "nudge", "right", "down"),
    [("mineral_field", 0, 4, 3), ("mineral_field", 1, 5, 3), ("vespene_geyser", 0, 6, 4)],
)
def test_depots_keep_their_distance(field, resource, nudge, right, down):
    on_grid = Thing.on_tile(resource, (20, 20))
    world = field.plus(Thing.at(resource, (on_grid.x + nudge, on_grid.y)))
    forbidden = legal_offsets(field, "nexus", 20, 20) - legal_offsets(world, "nexus", 20, 20)
    assert forbidden == {(x, y) for x in range(-6, right + 1) for y in range(-5, down + 1)}


@pytest.mark.parametrize(
    ("kind", "top", "rows"),
    [
        ("cannon", -4, [(-6, 5), (-7, 6), *[(-7, 7)] * 4, (-7, 6), (-6, 5), (-3, 2)]),
        ("forge", -4, [(-6, 5), (-7, 6), *[(-8, 7)] * 4, (-7, 6), (-6, 5), (-3, 2)]),
        ("gateway", -5, [(-4, 1), (-7, 4), (-8, 5), *[(-8, 6)] * 4, (-8, 5), (-7, 4), (-4, 1)]),
    ],
)
def test_pylon_power(field, kind, top, rows):
    width, height = unit_type(kind).size_tiles
    powered = {(x, y) for y, (first, last) in enumerate(rows, top) for x in range(first, last + 1)}
    on_pylon = {(x, y) for x in range(1 - width, 2) for y in range(1 - height, 2)}
    assert legal_offsets(field.plus(Thing.on_tile("pylon", (20, 20))), kind, 20, 20) == powered - on_pylon


@pytest.mark.parametrize(("source", "tiles"), [("hatchery", 200), ("creep_colony", 196)])
def test_creep_reach(field, source, tiles):
    assert field.plus(Thing.on_tile(source, (20, 20))).creep.sum() == tiles


def test_creep_stops_at_an_unbuildable_strip_and_keeps_other_races_off():
    world = world_of(MapBuilder(40, 40).fill(ROUGH, 24, 0, 1, 40).neutral("sunken", (20, 20), sprite=True))
    near, beyond = (21, 22), (25, 20)
    assert placement_faults(world, Thing.on_tile("evo", near)) == []
    assert "lacks creep" in placement_faults(world, Thing.on_tile("evo", beyond))[0]
    assert "is on creep" in placement_faults(world, Thing.on_tile("depot", near))[0]
    assert placement_faults(world, Thing.on_tile("depot", beyond)) == []


def test_addons_gas_buildings_and_eggs():
    world = world_of(MapBuilder(40, 40).geyser(20, 20).neutral("egg", (10, 30), sprite=True))
    world = world.plus(Thing.on_tile("factory", (18, 14)))
    assert legal_offsets(world, "machine_shop", 18, 14) == {(4, 1)}
    assert legal_offsets(world, "refinery", 20, 20) == {(0, 0)}
    assert (
        legal_offsets(oracle.build(world, Thing.on_tile("refinery", (20, 20))), "refinery", 20, 20) == set()
    )
    assert "hits Zerg_Egg" in placement_faults(world, Thing.on_tile("depot", (9, 29)))[0]


@pytest.mark.parametrize(
    ("producer", "units", "offset"),
    [
        ("barracks", "marine firebat medic", (16, 96)),
        ("barracks", "ghost", (8, 96)),
        ("factory", "vulture tank goliath", (16, 112)),
        ("command_center", "scv", (16, 104)),
        ("nexus", "probe", (16, 104)),
        ("gateway", "zealot dark_templar", (24, 96)),
        ("gateway", "high_templar", (24, 104)),
        ("gateway", "dragoon", (24, 112)),
        ("robo", "reaver", (16, 72)),
    ],
)
def test_unobstructed_spawn_spots(field, producer, units, offset):
    building = Thing.on_tile(producer, (10, 10))
    spots = {spawn_px(field.plus(building), building, unit) for unit in units.split()}
    assert spots == {(320 + offset[0], 320 + offset[1])}


def test_obstructed_spawns_go_anticlockwise_and_never_across_water():
    barracks = Thing.on_tile("barracks", (10, 10))
    shore = world_of(MapBuilder(24, 24).fill(WATER, 0, 13, 24, 1)).plus(barracks)
    assert spawn_px(shore, barracks, "marine") == (456, 400)
    islet = world_of(MapBuilder(24, 24).fill(WATER, 9, 9, 6, 5).fill(ROUGH, 10, 10, 4, 3)).plus(barracks)
    assert spawn_px(islet, barracks, "marine") is None


def test_larvae_avoid_a_tile_that_takes_no_creep():
    hatchery = Thing.on_tile("hatchery", (10, 10))
    world = world_of(MapBuilder(24, 24).fill(ROUGH, 12, 13, 1, 1)).plus(hatchery)
    assert oracle.larva_px(world, hatchery) == (hatchery.x - 59, hatchery.y)


def test_larvae_prefer_below_then_left(field):
    hatchery = Thing.on_tile("hatchery", (10, 10))
    world = field.plus(hatchery)
    assert oracle.larva_px(world, hatchery) == (hatchery.x, hatchery.y + 42)
    blocked = world.plus(Thing.on_tile("evo", (11, 13)))
    assert oracle.larva_px(blocked, hatchery) == (hatchery.x - 59, hatchery.y)


STARTS = [[8, 20], [40, 20]]


@pytest.fixture(scope="module")
def gorge():
    """Two starts, with a passage five tiles high between them."""
    builder = MapBuilder(48, 40).fill(WATER, 20, 0, 8, 18).fill(WATER, 20, 23, 8, 17)
    return world_of(builder.start(*STARTS[0]).start(*STARTS[1]).mineral(14, 31).mineral(3, 21))


def gorge_wall(*extra, **changes):
    buildings = [("Terran_Supply_Depot", [22, 18]), ("Terran_Barracks", [22, 20]), *extra]
    return {
        "start_tile": STARTS[0],
        "race": "terran",
        "against": "Zerg_Zergling",
        "status": "sealed",
        "protects_tiles": STARTS[:1],
        "buildings": [{"type": kind, "tile": tile} for kind, tile in buildings],
        "gate": 1,
        "plugs": [],
        "stops": ["Zerg_Zergling", "Terran_SCV"],
        "spawns": [{"building": 1, "type": "Terran_Marine", "px": [840, 720], "inside": False}],
    } | changes


def stage(*pixels):
    return {
        "building": 0,
        "plugs_needed": len(pixels),
        "plugs": [{"type": "marine", "px": px} for px in pixels],
    }


DEPOTS_THEN_ONE_OUTSIDE = [
    {"type": kind, "tile": tile}
    for kind, tile in (("depot", [22, 18]), ("armory", [22, 20]), ("armory", [25, 21]), ("depot", [32, 10]))
]


def gorge_faults(gorge, wall):
    bases = [
        {"tile": STARTS[0], "minerals": [{"px": [128, 688]}], "geysers": []},
        {"tile": [8, 30], "minerals": [], "geysers": []},
    ]
    return wall_faults(gorge, wall, STARTS, bases, stops=True, gas=True, prerequisites=True)


def test_a_sound_wall_has_no_faults(gorge):
    assert gorge_faults(gorge, gorge_wall()) == []


@pytest.mark.parametrize(
    ("wall", "fault"),
    [
        (gorge_wall(buildings=gorge_wall()["buildings"][1:], gate=0, spawns=[]), "Zerg_Zergling gets in"),
        (gorge_wall(gate=None), "is walled in"),
        (gorge_wall(gate=0), "cannot lift"),
        (gorge_wall(("depot", [21, 18])), "occupied"),
        (gorge_wall(("depot", [19, 10])), "unbuildable"),
        (gorge_wall(("depot", [47, 10])), "off the map"),
        (gorge_wall(buildings=DEPOTS_THEN_ONE_OUTSIDE, gate=None, spawns=[]), "builder's reach"),
        (gorge_wall(open_chokes=[0]), "claims to protect"),
        (gorge_wall(lifted=[1], gate=None, spawns=[]), "Zerg_Zergling gets in"),
        (
            gorge_wall(alternatives=[gorge_wall(gate=None)]),
            "alternative: Terran_Siege_Tank_Tank_Mode is walled in",
        ),
        (gorge_wall(inside_tiles=[[10, 20, 20]]), "called inside"),
        (gorge_wall(way_out_px=[[650, 680], [770, 600], [900, 680]]), "cannot walk straight"),
        (gorge_wall(way_out_px=[[900, 690], [650, 690]]), "does not start inside"),
        (gorge_wall(way_out_px=[[600, 690], [650, 690]]), "does not end outside"),
        (gorge_wall(stages=[stage(), stage()]), "the plugs leave a way in"),
        (
            gorge_wall(stages=[stage([750, 600]), stage()]),
            "after building 0, Terran_Marine at pixel (750, 600) cannot",
        ),
        (gorge_wall(spawns=[gorge_wall()["spawns"][0] | {"trapped": True}]), "is not born into a pocket"),
        (gorge_wall(("depot", [5, 20])), "mining lane"),
        (gorge_wall(("depot", [9, 31])), "depot site"),
        (gorge_wall(("starport", [10, 5])), "before its Terran_Factory"),
        (gorge_wall(plugs=[{"type": "marine", "px": [750, 600]}], status="plugged"), "cannot stand"),
        (gorge_wall(status="plugged"), "with 0 plugs"),
        (gorge_wall(passes=["Protoss_Zealot"]), "said to pass"),
        (gorge_wall(protects_tiles=[[8, 20], [32, 30]]), "Zerg_Zergling gets in"),
        (gorge_wall(spawns=[gorge_wall()["spawns"][0] | {"inside": True}]), "appears outside"),
        (gorge_wall(spawns=[gorge_wall()["spawns"][0] | {"px": [720, 736]}]), "not (720, 736)"),
    ],
)
def test_each_kind_of_fault_is_named(gorge, wall, fault):
    assert fault in "\n".join(gorge_faults(gorge, wall))


@pytest.mark.parametrize(("slack", "is_false"), [(3, False), (4, True)])
def test_a_plug_with_too_much_slack_is_found_out(gorge, slack, is_false):
    """Two depots end at y 698 and the water begins at 736. A zealot 12 px below them has 3 px to spare."""
    plug = {"type": "zealot", "px": [750, 716], "slack_px": slack}
    depots = [{"type": "depot", "tile": [22, y]} for y in (18, 20)]
    wall = gorge_wall(buildings=depots, gate=None, spawns=[], stops=[], status="plugged", plugs=[plug])
    assert ["within their slack" in fault for fault in gorge_faults(gorge, wall)] == [True] * is_false


@pytest.mark.parametrize(
    ("trapped", "caveats", "fault"),
    [(False, [], "is born into a pocket"), (True, [], "without a caveat"), (True, ["spawns_trapped"], None)],
)
def test_a_birth_into_a_pocket_must_be_declared(trapped, caveats, fault):
    builder = MapBuilder(48, 40).fill(WATER, 20, 0, 8, 40).fill(LOW, 20, 18, 8, 3).fill(LOW, 22, 21, 2, 1)
    world = world_of(builder.start(*STARTS[0]).start(*STARTS[1]))
    spawn = {"building": 0, "type": "vulture", "px": [720, 688], "inside": False, "trapped": trapped}
    wall = gorge_wall(buildings=[{"type": "factory", "tile": [22, 18]}], gate=0, spawns=[spawn])
    found = wall_faults(world, wall | {"caveats": [{"code": code} for code in caveats]}, STARTS)
    assert [fault in text for text in found] == [True] * bool(fault)


@pytest.mark.parametrize(
    ("flags", "holds"), [({}, True), ({"hallucinated": True}, False), ({"disabled": True}, False)]
)
def test_only_lasting_neutrals_close_a_passage(flags, holds):
    builder = MapBuilder(24, 24).fill(WATER, 0, 12, 10, 1).fill(WATER, 12, 12, 12, 1)
    world = world_of(builder.neutral("mineral_field", (10, 12), **flags))
    assert can_walk(world, "zergling", (100, 100), (100, 600)) != holds


def known_walls(name):
    """The walls known to exist on a real map, each as the arguments of `wall_faults`."""
    known = corpus.expected(name)
    scenario = read_map(corpus.path(name).read_bytes()).scenario
    folder = corpus.ROOT / "tilesets" / "remastered"
    tables = read_tile_tables(
        *(next(folder.rglob(scenario.tileset + end)).read_bytes() for end in (".cv5", ".vf4"))
    )
    world = World.of(decode_terrain(scenario.tile_ids, tables), scenario.neutrals)

    def base(tile):
        depot = Thing.on_tile("nexus", tile)
        near = [item for item in scenario.neutrals if math.dist(item.px, (depot.x, depot.y)) < 300]
        return {
            "tile": tile,
            "minerals": [{"px": item.px} for item in near if item.type.is_mineral],
            "geysers": [{"px": item.px} for item in near if item.type.is_geyser],
        }

    for wall in known["walls"]:
        protected = [tile for tile in (wall["start_tile"], wall["natural_tile"]) if tile]
        yield world, wall | {"protects_tiles": protected}, known["start_tiles"], list(map(base, protected))


@corpus.needs_corpus
@pytest.mark.parametrize("name", corpus.slow_cases(["Benzene", "Destination", "Heartbreak"]))
def test_known_walls_hold_and_need_every_link(name):
    cases = list(known_walls(name))
    assert cases
    for case in cases:
        assert wall_faults(*case) == []
        siege = Siege(*case)
        links = [thing for thing in siege.buildings if thing.kind.short_name not in ("pylon", "hatchery")]
        for link in links + siege.plugs:
            assert siege.gets_in(case[1]["against"], siege.closed.without(link))


@corpus.needs_corpus
def test_an_assimilator_opens_a_wall_that_leans_on_the_geyser():
    case = list(known_walls("Heartbreak"))[5]
    assert wall_faults(*case, gas=True) == ["Zerg_Zergling gets in once the gas is taken"]
