import json
import math
import random
from itertools import combinations, pairwise

import pytest
from click.testing import CliRunner
from PIL import Image

import corpus
import mapkit
from duels import EAST, WEST, divided, loaded, slit
from mapkit.cli import cli
from mapmaker import LOW, WATER, MapBuilder


def test_open_ground_gives_a_straight_line():
    route = loaded(MapBuilder(64, 64)).path((100, 130), (1900, 1377))
    assert route.waypoints_px == ((100, 130), (1900, 1377))
    assert route.length_px == round(math.hypot(1800, 1247))


def test_a_zergling_takes_a_gap_that_a_dragoon_walks_round():
    game_map = loaded(slit(2, way_round=True))
    small, large = (game_map.path(WEST, EAST, unit) for unit in ("zergling", "dragoon"))
    assert small.length_px == pytest.approx(EAST[0] - WEST[0], abs=2)
    assert large.length_px > small.length_px + 400
    assert len(small.chokes) == len(large.chokes) == 1
    assert small.chokes != large.chokes


def test_the_box_fits_all_along_the_route():
    game_map = loaded(slit(4))
    route = game_map.path((700, 200), (2400, 1800), "ultralisk")
    assert len(route.waypoints_px) > 2
    for (x0, y0), (x1, y1) in pairwise(route.waypoints_px):
        for step in range(201):
            px = mapkit.Pixel(round(x0 + (x1 - x0) * step / 200), round(y0 + (y1 - y0) * step / 200))
            assert game_map.terrain.walkable[route.unit.box_at(px).cells(8)].all()


def test_ends_snap_to_where_the_unit_can_stand():
    route = loaded(divided()).path((0, 0), (47 * 32 + 5, 500), "dragoon")
    assert route.found
    assert (route.start_px, route.end_px) == ((15, 15), (47 * 32 - 17, 500))


def test_a_route_to_the_same_point_has_no_length():
    route = loaded(divided()).path(WEST, WEST)
    assert (route.found, route.length_px) == (True, 0)


def test_a_flyer_goes_straight():
    route = loaded(divided()).path(WEST, EAST, "mutalisk")
    assert (route.waypoints_px, route.chokes) == ((WEST, EAST), ())


def test_no_removal_opens_a_cliff():
    route = loaded(divided()).path(WEST, EAST)
    assert (route.found, route.length_px, route.blocked_by) == (False, None, ())
    assert route.reason.code == "unreachable"


def test_all_water_leaves_no_room():
    assert loaded(MapBuilder(ground=WATER)).path((50, 50), (900, 900)).reason.code == "no_room"


def test_two_patches_in_a_row_are_fewer_than_a_stack_of_three():
    builder = divided(6).fill(LOW, 47, 31, 6, 1).fill(LOW, 47, 5, 6, 1).mineral(47, 5, 40).mineral(51, 5, 16)
    for _ in range(3):
        builder.mineral(49, 31, 8)
    game_map = loaded(builder)
    route = game_map.path(WEST, EAST)
    assert route.reason.code == "blocked"
    assert ([n.tile for n in route.blocked_by], route.minerals_to_mine) == ([(47, 5), (51, 5)], 56)
    assert game_map.path(WEST, EAST, cleared=True).length_px == pytest.approx(EAST[0] - WEST[0], abs=2)


@pytest.mark.parametrize("kind", ["assimilator", "vespene_geyser"])
def test_gas_is_never_cleared(kind):
    game_map = loaded(divided(4).fill(LOW, 47, 30, 4, 2).neutral(kind, (47, 30)))
    assert game_map.path(WEST, EAST).reason.code == "unreachable"
    assert not game_map.path(WEST, EAST, cleared=True).found


def test_a_hallucinated_patch_blocks_nothing():
    builder = divided().fill(LOW, 47, 31, 2, 1).mineral(47, 31, hallucinated=True)
    assert loaded(builder).path(WEST, EAST).found


@pytest.mark.parametrize("seed", range(12))
def test_no_smaller_set_of_neutrals_opens_a_way(seed):
    dice, builder = random.Random(seed), divided(10).fill(LOW, 47, 30, 10, 3)
    for _ in range(11):
        px = (dice.randrange(1540, 1790), dice.randrange(960, 1056))
        builder.neutral(dice.choice(["mineral_field", "power_generator"]), px=px)
    game_map = loaded(builder)
    route, ground = game_map.path(WEST, EAST), game_map.analysis.opening_ground
    heap = [neutral for neutral in ground.neutrals if 1500 < neutral.px.x < 1800]
    ends = mapkit.Pixel(1410, 1000), mapkit.Pixel(1920, 1000)

    def opens(gone):
        space = ground.without(gone).free_space(
            route.unit, heap[0].box.around(n.box for n in heap).grown(300)
        )
        return space.region_at(ends[0]) == space.region_at(ends[1])

    assert route.blocked_by
    assert opens(route.blocked_by)
    assert not any(map(opens, combinations(heap, len(route.blocked_by) - 1)))


@pytest.mark.parametrize(
    ("point", "unit", "code", "words"),
    [
        ((3072, 5), "scv", "off_map", "0,0 to 3071,2047"),
        ((-1, 5), "scv", "off_map", "outside"),
        (EAST, "dragon", "unknown_type", "dragoon"),
        (EAST, "barracks", "not_a_unit", "does not walk"),
    ],
)
def test_bad_requests_are_explained(point, unit, code, words):
    with pytest.raises(mapkit.MapError, match=words) as caught:
        loaded(divided()).path(WEST, point, unit)
    assert caught.value.code == code


def test_the_command(tmp_path):
    file, png = (
        divided().fill(LOW, 47, 31, 2, 1).mineral(47, 31, 8).save(tmp_path / "a.scx"),
        tmp_path / "a.png",
    )

    def run(*arguments):
        return CliRunner().invoke(cli, ["path", str(file), "320,1008", *map(str, arguments)])

    blocked = json.loads(run("2752,1008", "--unit", "Zealot", "--png", png).stdout)["path"]
    assert (blocked["found"], blocked["length_px"], blocked["minerals_to_mine"]) == (False, None, 8)
    assert [neutral["tile"] for neutral in blocked["blocked_by"]] == [[47, 31]]
    with Image.open(png) as picture:
        assert picture.width > 700
    assert "2432 px" in run("2752,1008", "--cleared", "--table", "--png", png).stdout
    off_map = run("-5,20")
    assert (off_map.exit_code, json.loads(off_map.stdout)["error"]["code"]) == (1, "off_map")
    assert [run("5,5", "--unit", unit).exit_code for unit in ("zelot", "barracks")] == [2, 2]


@corpus.needs_corpus
def test_blue_storm_is_shorter_for_small_units():
    game_map = corpus.load("BlueStorm")
    ends = [game_map.bases[start.base].px for start in game_map.starts]
    assert game_map.path(*ends, "zergling").length_px + 500 < game_map.path(*ends, "dragoon").length_px


@corpus.needs_corpus
def test_plasmas_starts_are_a_few_eggs_apart():
    game_map = corpus.load("Plasma")
    ends = [game_map.bases[start.base].px for start in game_map.starts[:2]]
    assert [neutral.type.name for neutral in game_map.path(*ends).blocked_by] == ["Zerg_Egg"] * 5
    assert game_map.path(*ends, cleared=True).found
