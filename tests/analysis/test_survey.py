"""Bases, chokes and starts on maps built for one case."""

import math

import pytest

import mapkit
from judging import HOME, RIVAL, SAMPLES, built, sample, valley
from mapmaker import CLIFF, HIGH, LOW, RAMP, WATER, MapBuilder


def tiles(bases):
    return [tuple(base.tile) for base in bases]


def test_a_choke_has_its_real_width_and_parts_two_areas():
    game_map = built(valley((13, 5)))
    (choke,) = game_map.chokes
    assert (choke.width_px, choke.high_area, choke.blocked_by) == (160, None, ())
    assert {game_map.area_at((400, 400)).id, game_map.area_at((2000, 400)).id} == set(choke.areas)
    assert game_map.area_by_tile[2, 32] == -1
    assert [start.main_chokes for start in game_map.starts] == [(0,), (0,)]


def test_a_ramp_knows_its_high_side():
    game_map = built(valley((13, 3)).fill(HIGH, 0, 0, 30, 40).fill(RAMP, 30, 13, 6, 3))
    assert game_map.chokes[0].high_area == game_map.start_at(HOME).main_area
    assert game_map.areas[game_map.chokes[0].high_area].height == 4


def test_two_bridges_between_the_same_areas_are_two_chokes():
    assert sorted(choke.width_px for choke in built(valley((5, 3), (26, 2))).chokes) == [64, 96]


def test_a_stack_across_a_passage_blocks_it_and_is_no_base():
    builder = valley((5, 3), (26, 2))
    for _ in range(5):
        builder.mineral(32, 26, 249).mineral(32, 27, 249)
    game_map = built(builder)
    (blocked,) = (choke for choke in game_map.chokes if choke.blocked_by)
    assert (len(blocked.blocked_by), len(game_map.bases)) == (10, 2)
    assert blocked.id not in game_map.start_at(HOME).main_chokes


def test_a_neck_too_narrow_for_a_zergling_joins_nothing():
    builder = (
        valley().fill_walk(LOW, 120, 60, 12, 2).fill_walk(LOW, 131, 61, 13, 2).fill_walk(CLIFF, 132, 60, 1, 1)
    )
    game_map = built(builder.fill_walk(CLIFF, 131, 62, 1, 1))
    assert game_map.chokes == ()
    assert [base.island for base in game_map.bases] == [True, True]


@pytest.mark.parametrize("facing", ["left", "right", "top", "bottom"])
def test_a_standard_base_gets_its_standard_site(facing):
    assert tiles(built(valley((13, 5)).base(48, 28, facing)).bases)[2:] == [(48, 28)]


@pytest.mark.parametrize("amount", [0, 8, 249, 1500])
def test_a_patch_on_the_site_is_a_blocker_whatever_it_holds(amount):
    base = built(valley((13, 5)).base(48, 28).mineral(49, 29, amount)).bases[2]
    assert (base.tile, len(base.minerals), [n.tile for n in base.blocked_by]) == ((48, 28), 8, [(49, 29)])


def test_a_line_of_token_patches_is_no_base():
    assert len(built(valley((13, 5)).base(48, 28, gas=False, amount=16)).bases) == 2


def test_lines_back_to_back_across_a_cliff_are_two_bases():
    builder = MapBuilder(64, 40).fill(CLIFF, 31, 0, 2, 40).base(20, 14, "right").base(40, 14, "left")
    assert [(base.tile, len(base.minerals)) for base in built(builder).bases] == [
        ((20, 14), 8),
        ((40, 14), 8),
    ]


def test_a_base_across_water_is_an_island_and_comes_last():
    builder = valley((13, 5)).fill(WATER, 0, 22, 30, 2).base(9, 30).base(48, 28)
    game_map = built(builder)
    (island,) = (base for base in game_map.bases if base.island)
    assert (island.tile, game_map.start_at(HOME).expansions[-1]) == ((9, 30), island.id)
    assert game_map.distances.ground_px[0][island.id] is None


def test_a_money_map_with_hundreds_of_stacked_patches():
    builder = valley((13, 5))
    for index in range(900):
        builder.mineral(8 + index % 3 * 2, 20, 50000)
    assert [len(base.minerals) for base in built(builder).bases] == [908, 8]


def test_a_money_map_mines_the_patches_right_beside_its_starts():
    builder = MapBuilder(64, 40)
    for x in (8, 50):
        builder.start(x, 14).mineral(x + 1, 13, 50000).mineral(x + 1, 17, 50000)
    assert [len(base.minerals) for base in built(builder).bases] == [2, 2]


@pytest.mark.parametrize("pocket", ["above", "below"])
def test_a_depot_takes_the_open_side_of_a_straight_line(pocket):
    builder = MapBuilder(64, 64).base(50, 8, "right", start=True).base(50, 50, "right", start=True)
    builder.fill(CLIFF, 0, 20 if pocket == "above" else 39, 18, 2)
    builder.fill(CLIFF, 16, 20 if pocket == "above" else 30, 2, 11)
    for x in range(3, 13, 2):
        builder.mineral(x, 30)
    assert tiles(built(builder).bases)[2:] == [(6, 34 if pocket == "above" else 24)]


def test_a_token_patch_in_a_mineral_line_is_not_mined():
    base = built(valley((13, 5)).base(48, 28).mineral(43, 33, 8).mineral(43, 34, 8)).bases[2]
    assert len(base.minerals) == 8


def test_an_invincible_neutral_blocks_an_empty_start_but_no_way():
    game_map = built(valley((13, 5)).neutral("khaydarin_crystal_form", HOME))
    assert [len(base.blocked_by) for base in game_map.bases] == [1, 0]
    assert game_map.path(game_map.bases[0].px, game_map.bases[1].px).start_px == game_map.bases[0].px


@pytest.mark.parametrize("wrong", [1.5, -1, 99, "x", None])
def test_distances_refuse_what_is_no_base(wrong):
    game_map = sample(SAMPLES[0])
    distances = game_map.distances
    assert distances.between(*game_map.bases[:2]) == distances.ground_px[0][1]
    for ask in (distances.between, distances.chokes, distances.waypoints_px):
        with pytest.raises(mapkit.MapError, match="no base"):
            ask(0, wrong)


def test_without_tables_bases_come_from_the_resources(tmp_path, monkeypatch):
    monkeypatch.setenv("MAPKIT_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("MAPKIT_TILESETS", raising=False)
    game_map = mapkit.load(valley((13, 5)).base(48, 28).archive(tables=False))
    assert tiles(game_map.bases) == [HOME, RIVAL, (48, 28)]
    assert (game_map.bases[2].island, game_map.warnings[0].code) == (None, "no_tile_tables")
    with pytest.raises(mapkit.MapError, match="mapkit tilesets"):
        _ = game_map.chokes


@pytest.mark.parametrize("name", SAMPLES)
def test_sample_starts_have_a_ramp_down_to_a_natural(name):
    game_map = sample(name)
    for start in game_map.starts:
        (ramp,) = start.main_chokes
        assert game_map.chokes[ramp].high_area == start.main_area
        assert start.natural == start.front == start.expansions[0]
        assert game_map.distances.chokes(start.base, start.natural) == (ramp,)
        walk = game_map.distances.waypoints_px(start.natural, start.base)
        length = sum(map(math.dist, walk, walk[1:]))
        assert length == pytest.approx(game_map.distances.ground_px[start.base][start.natural], abs=1)
