"""Walls at a further base, and at chokes that the caller names."""

import json
import math
from dataclasses import replace
from functools import cache

import pytest
from click.testing import CliRunner

import corpus
import mapkit
from judging import HOME, RIVAL, built, faults, placed, sample, siege, valley, wall_at_home
from mapkit.cli import cli
from mapkit.formats import read_wall_plans
from mapkit.game import RACES
from mapkit.planning.walls import Draft, further_bases
from mapkit.planning.walls.search import best_first
from mapkit.planning.walls.search.budget import STEPS_PER_WALL
from mapkit.report.pictures.walls import enemy_ground
from mapmaker import CLIFF, LOW, ROUGH, MapBuilder

THIRD, MIDDLE = (44, 52), (44, 8)
BUILDINGS = {
    "terran": {"supply_depot", "bunker"},
    "protoss": {"pylon", "gateway", "photon_cannon"},
    "zerg": {"hatchery", "evolution_chamber", "sunken_colony"},
}


def with_a_third():
    """Two starts with a natural each, a base between them, and one to the south with two narrow exits."""
    builder = MapBuilder(100, 64)
    for x in (18, 80):
        builder.fill(CLIFF, x, 0, 2, 40).fill(LOW, x, 30, 2, 3)
    builder.fill(CLIFF, 0, 40, 100, 24).fill(LOW, 30, 44, 32, 18).fill(LOW, 32, 40, 2, 4).fill(
        LOW, 57, 40, 2, 4
    )
    builder.base(6, 8, "left", start=True).base(90, 8, "right", start=True)
    builder.base(6, 28, "left").base(90, 28, "right")
    return builder.base(*THIRD, "bottom").base(*MIDDLE, "top")


@cache
def three_bases():
    return built(with_a_third())


def exits(game_map):
    area = next(base.area for base in game_map.bases if base.tile == THIRD)
    return tuple(choke.id for choke in game_map.chokes if area in choke.areas)


@pytest.mark.parametrize("race", RACES)
def test_a_base_has_every_exit_closed_with_the_buildings_of_the_middle_game(race):
    game_map = three_bases()
    (wall,) = game_map.walls(race, base=THIRD)
    assert (wall.at, wall.status, wall.protects_tiles, wall.base_tile) == ("base", "plugged", (THIRD,), THIRD)
    assert (wall.chokes, len(wall.chokes)) == (exits(game_map), 2)
    assert {building.type.short_name for building in wall.buildings} <= BUILDINGS[race]
    assert "defense" in [b.role for b in wall.buildings] or "few_defenses" in [c.code for c in wall.caveats]
    assert faults(game_map, wall) == []


@corpus.needs_corpus
def test_the_openings_of_a_small_base_are_where_its_plugs_stand():
    """The whole ring round this base lies in one window, so both sides of the opening are one obstacle."""
    (wall,) = corpus.load("Jade").walls("terran", base=8)
    assert wall.openings
    for opening in wall.openings:
        assert min(math.dist(opening.px, plug.px) for plug in wall.plugs) < 48


def test_a_base_is_named_by_id_or_by_any_tile_at_it_and_belongs_to_the_nearest_start():
    game_map = three_bases()
    base = next(base for base in game_map.bases if base.tile == THIRD)
    names = (base.id, base, f"{base.id}", (46, 55), "46, 55")
    (wall,) = {game_map.walls("terran", base=name) for name in names}
    assert wall[0].start_tile == (6, 8)
    assert game_map.walls("terran", base=base, start=(90, 8))[0].start_tile == (90, 8)


def test_all_means_the_bases_that_are_no_main_or_natural_and_open_ground_takes_one_short_search(monkeypatch):
    walls = three_bases().walls("terran", base="all")
    assert [wall.base_tile for wall in walls] == [MIDDLE, THIRD]
    open_field = built(valley((3, 30)).base(20, 30, "bottom").base(22, 6, "top"))
    budgets, finder = [], best_first.Finder
    monkeypatch.setattr(
        best_first, "Finder", lambda *given: budgets.append(given[-1].steps) or finder(*given)
    )
    (wall,) = open_field.walls("terran", base=(20, 30))
    assert (wall.status, wall.reason.code) == ("none", "open_ground")
    assert len(budgets) == 1 and budgets[0] < STEPS_PER_WALL / 5


@corpus.needs_corpus
@pytest.mark.parametrize(("name", "base"), [("Transistor", 5), ("Polypoid", 7)])
def test_a_base_with_wide_chokes_is_walled_along_a_shorter_line_with_openings_at_its_plugs(name, base):
    game_map = corpus.load(name)
    (wall,) = game_map.walls("terran", base=base)
    assert wall.status == "plugged" and sum(game_map.chokes[choke].width_px for choke in wall.chokes) > 800
    assert all(min(math.dist(each.px, plug.px) for plug in wall.plugs) < 48 for each in wall.openings)
    assert wall.openings and faults(game_map, wall) == []
    assert Draft(
        game_map.analysis, game_map.start_at(wall.start_tile), replace(wall.as_plan(), plugs=())
    ).plugs


@corpus.needs_corpus
def test_no_plug_stands_in_a_mining_lane():
    game_map = corpus.load("Neo Moon Glaive")
    (wall,) = game_map.walls("protoss", at="main", start=(7, 90))
    lanes = game_map.analysis.kept_clear
    assert wall.plugs and not any(lanes[plug.px.tile.y, plug.px.tile.x] for plug in wall.plugs)


@corpus.needs_corpus
def test_a_partial_wall_does_not_end_at_the_line_of_a_choke_that_stays_open():
    game_map = corpus.load("Dominator")
    (wall,) = game_map.walls("terran", at=31, start=(117, 55), vs="terran")
    assert wall.status == "partial" and faults(game_map, wall) == []
    assert all(math.dist(plug.px, game_map.chokes[31].px) < 4 * 32 for plug in wall.plugs)


def test_an_expansion_may_be_kept_a_little_off_its_site():
    game_map, tile = three_bases(), (THIRD[0], THIRD[1] - 1)
    (wall,) = game_map.walls("terran", base=THIRD, keep=placed(("cc", *tile)))
    assert (wall.status, wall.protects_tiles) == ("plugged", (tile,))
    with pytest.raises(mapkit.MapError, match="within 3 tiles of a resource"):
        game_map.walls("terran", base=THIRD, keep=placed(("cc", THIRD[0], THIRD[1] + 1)))


def test_no_hatchery_is_planned_at_an_unplayed_start_on_unbuildable_ground():
    builder = valley((4, 3)).fill(CLIFF, 0, 22, 30, 2).fill(LOW, 20, 22, 4, 2)
    game_map = built(builder.base(9, 30, "left", start=True).fill(ROUGH, 9, 30, 1, 1))
    (wall,) = game_map.walls("zerg", base=(9, 30), start=RIVAL)
    assert wall.buildings and (9, 30) not in [building.tile for building in wall.buildings]


@corpus.needs_corpus
def test_no_hatchery_is_planned_on_the_neutral_that_covers_an_unplayed_start():
    game_map = corpus.load("Transistor")
    (wall,) = game_map.walls("zerg", base=2, start=(8, 62))
    assert game_map.bases[2].blocked_by and wall.buildings
    assert game_map.bases[2].tile not in [building.tile for building in wall.buildings]


def test_a_picture_does_not_show_the_enemy_inside_a_walled_start_that_nobody_plays():
    game_map = sample("four_winds.scx")
    owner, taken = game_map.bases[:2]
    (wall,) = game_map.walls("terran", base=taken, start=owner.tile)
    reached = enemy_ground(game_map.facts, wall, game_map.terrain.bounds)
    assert reached and not any(box.contains(taken.px) for box in reached)


def test_a_wall_planned_on_the_cleared_map_is_checked_there():
    builder = valley((4, 3), (30, 2))
    game_map = built(builder.mineral(32, 30, 500).mineral(32, 31, 500))
    wall = wall_at_home(game_map, cleared=True)
    printed = json.dumps(game_map.to_json(wall)).encode()
    (read,), _ = read_wall_plans(printed, game_map.chk_hash, game_map.size_tiles, game_map.start_tiles)
    assert len(wall.chokes) == len(wall.assumed_gone) == 2
    for plan in (read, wall.as_plan()):
        checked = game_map.check(plan)
        assert (checked.status, checked.chokes, checked.assumed_gone) == (
            wall.status,
            wall.chokes,
            wall.assumed_gone,
        )
    assert game_map.check(replace(read, assumed_gone=())).assumed_gone == ()
    with pytest.raises(mapkit.MapError, match="True or False"):
        game_map.check(read, cleared="")


def test_a_base_wall_is_checked_at_its_base_however_the_file_names_it(tmp_path):
    path = str(with_a_third().save(tmp_path / "third.scx"))
    printed = CliRunner().invoke(
        cli, ["wall", path, "--race", "protoss", "--base", "44,52", "--defenses", "2"]
    )
    (wall,) = json.loads(printed.stdout)["walls"]
    assert sum(building["role"] == "defense" for building in wall["buildings"]) == 2
    for left_out in ((), ("base_tile",), ("base_tile", "protects_tiles")):
        plan = json.dumps({key: value for key, value in wall.items() if key not in left_out})
        document = json.loads(CliRunner().invoke(cli, ["check", path, "-"], input=plan).stdout)
        (checked,) = document["walls"]
        assert (checked["status"], checked["protects_tiles"]) == ("plugged", [list(THIRD)])
        assert document["warnings"] == []


def test_several_chokes_seal_the_base_behind_them_and_one_alone_is_partial():
    game_map = three_bases()
    one, other = exits(game_map)
    (both,) = game_map.walls("terran", at=f"{one},{other}", start=(6, 8))
    assert (both.status, both.chokes, both.protects_tiles) == ("sealed", (one, other), (THIRD,))
    (partial,) = game_map.walls("terran", at=one, start=(6, 8))
    assert (partial.status, partial.chokes, partial.open_chokes) == ("partial", (one,), (other,))
    assert max(abs(building.px.x - game_map.chokes[one].px.x) for building in partial.buildings) < 8 * 32
    assert faults(game_map, both) == faults(game_map, partial) == []
    again = game_map.check(partial.as_plan())
    assert (again.status, again.base_tile) == ("partial", THIRD)
    assert game_map.check(replace(partial.as_plan(), open_chokes=())).status == "partial"


def test_a_choke_serves_the_base_behind_it_for_any_owner():
    game_map = built(valley((4, 3)).fill(CLIFF, 0, 22, 30, 2).fill(LOW, 20, 22, 4, 2).base(9, 30, "left"))
    (choke,) = (choke for choke in game_map.chokes if choke.px.y > 20 * 32)
    walls = game_map.walls("terran", at=choke.id, against="zealot")
    assert [(wall.start_tile, wall.status, wall.protects_tiles) for wall in walls] == [
        (start, "sealed", ((9, 30),)) for start in (HOME, RIVAL)
    ]


def test_a_choke_into_an_empty_dead_end_gets_no_wall():
    game_map = built(valley((4, 3)).fill(CLIFF, 0, 22, 30, 2).fill(LOW, 20, 22, 4, 2))
    (choke,) = (choke for choke in game_map.chokes if choke.px.y > 20 * 32)
    assert wall_at_home(game_map, at=choke.id).reason.code == "no_base_behind"


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"base": 99}, "unknown_base"),
        ({"base": (70, 20)}, "unknown_base"),
        ({"base": "third"}, "bad_argument"),
        ({"base": 4, "at": "main"}, "bad_argument"),
        ({"at": "base"}, "bad_argument"),
        ({"at": []}, "bad_argument"),
        ({"at": "1,99"}, "unknown_choke"),
        ({"slack": 9}, "out_of_range"),
        ({"slak": 1}, "bad_argument"),
    ],
)
def test_a_wrong_target_is_refused(options, code):
    with pytest.raises(mapkit.MapError) as refusal:
        three_bases().walls("terran", **options)
    assert refusal.value.code == code


@corpus.needs_corpus
def test_a_wall_is_never_at_another_choke_than_the_one_asked_for():
    game_map = corpus.load("Polypoid")
    (wide,), (narrow,) = (game_map.walls("terran", start=11, at=choke) for choke in (8, 17))
    assert (wide.status, wide.chokes) == ("none", (8,))
    assert (narrow.status, narrow.chokes, narrow.open_chokes) == ("partial", (17,), (22,))
    assert faults(game_map, narrow) == []


@corpus.each(corpus.LADDER, slow=True)
@pytest.mark.parametrize("race", corpus.slow_cases(["terran", "protoss"]))
def test_every_wall_at_a_further_base_holds(name, race):
    game_map = corpus.load(name)
    walls = game_map.walls(race, base="all")
    assert [wall.base_tile for wall in walls] == [base.tile for base in further_bases(game_map.analysis)]
    for wall in walls:
        assert wall.status == "none" or wall.base_tile in siege(game_map, wall).protected
        assert faults(game_map, wall) == []
