"""What `Map.walls` promises, on the sample maps and on maps built for one case."""

from collections import Counter
from dataclasses import replace

import pytest

import corpus
import mapkit
import oracle
from judging import HOME, SAMPLES, built, faults, sample, siege, valley, wall_at_home
from mapkit import unit_type
from mapkit.game.units import GROUND_UNITS, RACES
from mapkit.planning.walls.search import budget
from mapmaker import CLIFF, LOW, ROUGH, MapBuilder


def names(buildings):
    return Counter(building.type.short_name for building in buildings)


@pytest.mark.parametrize("name", corpus.slow_cases(SAMPLES))
@pytest.mark.parametrize("race", RACES)
@pytest.mark.parametrize("at", ["main", "front"])
def test_every_sample_wall_holds_and_its_account_is_true(name, race, at):
    game_map = sample(name)
    walls = game_map.walls(race, at=at)
    assert len(walls) == len(game_map.starts)
    for wall in walls:
        assert wall.status == ("plugged" if wall.plugs else "sealed")
        assert wall.protects_tiles[0] == wall.start_tile
        assert sorted((*wall.stops, *wall.passes), key=GROUND_UNITS.index) == list(GROUND_UNITS)
        assert wall.gaps
        assert faults(game_map, wall, stops=wall is walls[0]) == []


@pytest.mark.parametrize("name", SAMPLES)
def test_a_terran_main_has_a_barracks_gate_and_stands_above_the_ramp(name):
    for wall in sample(name).walls("terran"):
        height = sample(name).terrain.height
        assert names(wall.buildings) <= Counter(barracks=1, supply_depot=3, factory=1, engineering_bay=1)
        assert {height[b.px.tile[::-1]] // 2 for b in wall.buildings} == {height[wall.start_tile[::-1]] // 2}
        assert wall.buildings[wall.gate].type.short_name == "barracks"
        assert wall.cost.minerals == sum(building.type.cost.minerals for building in wall.buildings)
        assert wall.opened_by == tuple(range(len(wall.buildings)))
        assert all(not gap.passes for gap in wall.gaps if gap.width_px < 15)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_protoss_front_is_pylon_forge_gateway_and_has_a_way_out(name):
    for wall in sample(name).walls("protoss"):
        order = [building.type.short_name for building in wall.buildings]
        assert order[:3] == ["pylon", "forge", "gateway"]
        assert order[3:] == [] or (order[3:], len(wall.plugs)) == (["pylon"], 3)
        assert any(unit_type("dragoon") in gap.passes for gap in wall.gaps)


@pytest.mark.parametrize("race", RACES)
def test_defences_stand_inside_and_cover_the_wall(race):
    game_map = sample("twin_mesas.scx")
    wall = game_map.walls(race, at="front", defenses=2)[0]
    defences = [building for building in wall.buildings if building.role == "defense"]
    links = [building for building in wall.buildings if building.role == "wall"]
    enemy = oracle.Flood(siege(game_map, wall).closed, wall.against.name, siege(game_map, wall).enemy_sites)
    assert len(defences) == 2
    for defence in defences:
        assert min(defence.box.distance(thing.box) for thing in (*links, *wall.plugs)) <= 192
        assert not enemy.reaches(oracle.touching(defence.box, wall.against.name))
    assert faults(game_map, wall) == []


def test_alternatives_are_sound_and_stand_on_other_ground():
    game_map = built(valley((13, 5)))
    wall = wall_at_home(game_map, alternatives=3)
    assert len({frozenset(each.buildings) for each in (wall, *wall.alternatives)}) == 4
    assert [faults(game_map, other) for other in wall.alternatives] == [[], [], []]


def test_avoided_tiles_are_not_built_on():
    game_map = built(valley((13, 5)))
    blocked = wall_at_home(game_map).buildings[0].tile
    wall = wall_at_home(game_map, avoid=[blocked])
    assert wall.status == "sealed"
    assert not any(building.footprint.contains(blocked.center) for building in wall.buildings)


def test_two_exits_are_both_closed():
    game_map = built(valley((5, 3), (26, 2)))
    wall = wall_at_home(game_map, against="zealot")
    assert (wall.status, len(wall.chokes)) == ("sealed", 2)
    assert "builder_cut_off" not in [caveat.code for caveat in wall.caveats]
    assert faults(game_map, wall) == []
    assert (
        len(wall_at_home(game_map, against="zealot", buildings=["barracks", "depot", "depot"]).buildings) == 2
    )


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_wall_is_found_between_a_depot_and_the_maps_edge_that_it_touches(mirrored):
    gap, depot, side = (60, 60, "left") if mirrored else (0, 0, "right")
    builder = MapBuilder(64, 64).fill(CLIFF, 0, 24, 64, 4).fill(LOW, gap, 24, 4, 4)
    game_map = built(builder.base(depot, 18, side, start=True).base(30, 52, "left", start=True))
    (wall,) = game_map.walls("protoss", start=(depot, 18), at="main", buildings=["pylon"])
    assert (wall.status, len(wall.buildings), len(wall.plugs)) == ("plugged", 1, 2)
    assert faults(game_map, wall) == []


def test_a_wall_stands_back_from_an_unbuildable_choke():
    builder = valley((14, 3)).fill(ROUGH, 30, 14, 6, 3).fill(ROUGH, 36, 0, 20, 39)
    game_map = built(builder.fill(CLIFF, 24, 0, 6, 13).fill(CLIFF, 24, 18, 6, 22))
    wall = wall_at_home(game_map, against="zealot")
    assert wall.status == "sealed"
    assert all(building.footprint.right < 30 * 32 for building in wall.buildings)


def test_a_choke_id_names_the_same_site_as_main():
    game_map = built(valley((13, 5)))
    by_id = wall_at_home(game_map, at=game_map.start_at(HOME).main_chokes[0])
    assert replace(by_id, at="main") == wall_at_home(game_map)


@pytest.mark.parametrize(("hallucinated", "chokes"), [(False, 1), (True, 2)])
def test_a_back_door_is_relied_on_unless_it_will_vanish(hallucinated, chokes):
    game_map = built(
        valley((5, 3), (26, 1)).fill(ROUGH, 30, 26, 2, 1).mineral(32, 26, 8, hallucinated=hallucinated)
    )
    wall = wall_at_home(game_map, against="zealot")
    assert len(wall.chokes) == chokes
    assert [neutral.tile for neutral in wall.relies_on] == ([] if hallucinated else [(32, 26)])
    assert faults(game_map, wall) == []


def test_a_wall_against_a_worker_leaves_no_corner_to_hop():
    game_map = built(valley((11, 8)))
    for unit in ("scv", "vulture"):
        wall = wall_at_home(game_map, against=unit)
        assert wall.against in wall.stops
        assert not siege(game_map, wall).gets_in(unit, hops=True)


def test_an_addon_in_the_pool_is_given_room():
    game_map = built(valley((13, 3)))
    wall = wall_at_home(game_map, against="zealot", buildings=["barracks", "factory", "machine_shop"])
    assert faults(game_map, wall) == []
    assert names(wall.buildings)["factory"] == names(wall.buildings)["machine_shop"]


def test_a_hopeless_request_is_exhausted_and_names_the_closest():
    wall = wall_at_home(built(valley((12, 6))), buildings=["barracks"], max_plugs=0)
    assert (wall.status, wall.reason.code, wall.buildings) == ("none", "exhausted", ())
    assert wall.closest.status == "plugged"
    assert "closest" in wall.reason.message


def test_a_width_that_no_pool_can_span_is_called_open_ground():
    wall = wall_at_home(built(valley((3, 30))), "protoss")
    assert (wall.reason.code, wall.closest) == ("open_ground", None)


def test_running_out_of_work_is_told_from_there_being_none(monkeypatch):
    monkeypatch.setattr(budget, "STEPS_PER_WALL", 1)
    assert wall_at_home(built(valley((13, 5)))).reason.code == "gave_up"


@pytest.mark.parametrize(
    ("passes", "at", "code"), [((), "main", "unreachable"), (((13, 5),), "front", "no_front")]
)
def test_no_wall_comes_with_its_reason(passes, at, code):
    wall = wall_at_home(built(valley(*passes)), at=at)
    assert (wall.status, wall.reason.code) == ("none", code)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"against": "mutalisk"}, "not_a_ground_unit"),
        ({"against": "zerglng"}, "unknown_type"),
        ({"buildings": ["forge"]}, "wrong_building"),
        ({"buildings": ["depot"] * 13}, "out_of_range"),
        ({"at": 99}, "unknown_choke"),
        ({"at": "mian"}, "unknown_place"),
        ({"start": (1, 1)}, "unknown_start"),
        ({"avoid": [(500, 1)]}, "off_map"),
        ({"vs": "elves"}, "unknown_race"),
        ({"style": "loose"}, "bad_argument"),
        ({"spawn": "outside"}, "bad_argument"),
        ({"plug": "wraith"}, "not_a_ground_unit"),
        ({"within": -1}, "out_of_range"),
        ({"keep": [mapkit.Building("forge", (31, 14))]}, "wrong_building"),
        ({"keep": [mapkit.Building("barracks", (31, 2))]}, "cannot_stand"),
        ({"keep": [mapkit.Building("barracks", (500, 2))]}, "off_map"),
    ],
)
def test_a_wrong_request_is_refused(options, code):
    with pytest.raises(mapkit.MapError) as refusal:
        wall_at_home(built(valley((13, 5))), **options)
    assert refusal.value.code == code
