"""A default wall holds in real hands and for the whole game, and its order can be played."""

import math
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

import corpus
import mapkit
from judging import HOME, RIVAL, built, faults, placed, sample, siege, valley, wall_at_home
from mapkit import Pixel, Tile, Unit, WallPlan, unit_type
from mapmaker import CLIFF, LOW, ROUGH, MapBuilder
from oracle import Thing


def codes(wall):
    return {caveat.code for caveat in wall.caveats}


def bare_pass(cells):
    """A pass so many walk cells tall, with no building ground near it."""
    builder = valley().fill(ROUGH, 14, 0, 16, 39).fill(ROUGH, 36, 0, 24, 39)
    return built(builder.fill_walk(ROUGH, 120, 52, 24, cells))


@pytest.mark.parametrize(("cells", "slack", "plugs"), [(6, 0, 1), (6, 2, 2), (8, 2, 2), (8, 6, 3)])
def test_more_slack_takes_more_plugs_and_holds_with_all_of_them_off_at_once(cells, slack, plugs):
    """In a pass of 48 px, a zealot of 19 leaves gaps of 14 and 15, and a zergling needs 16."""
    game_map = bare_pass(cells)
    wall = wall_at_home(game_map, "protoss", slack=slack, buildings=[])
    assert (wall.status, len(wall.plugs)) == ("plugged", plugs)
    assert min(plug.slack_px for plug in wall.plugs) >= slack
    judge = siege(game_map, wall)
    for shifts in product((-slack, slack), repeat=plugs):
        moved = (
            Thing(plug.kind, plug.x, plug.y + shift) for plug, shift in zip(judge.plugs, shifts, strict=True)
        )
        assert not judge.gets_in("zergling", judge.built.plus(*moved))


def test_without_the_slack_there_is_no_wall_and_closest_is_the_exact_one():
    wall = wall_at_home(bare_pass(6), "protoss", max_plugs=1, buildings=[])
    assert (wall.status, wall.closest.status) == ("none", "plugged")
    assert [plug.slack_px for plug in wall.closest.plugs] == [0]
    assert "little_slack" in codes(wall.closest) and "2 px off" in wall.reason.message


def test_check_judges_the_pixels_given_and_says_when_they_lack_the_slack():
    game_map = bare_pass(6)
    plan = WallPlan(Tile(*HOME), (), plugs=(Unit(unit_type("zealot"), Pixel(1040, 435)),), at="main")
    usual, exact = game_map.check(plan), game_map.check(plan, slack=0)
    assert (usual.status, exact.status) == ("plugged", "plugged")
    assert ("little_slack" in codes(usual), "little_slack" in codes(exact)) == (True, False)


def test_against_several_units_check_gives_the_worst_verdict():
    """A hydralisk is larger than a zealot in all, but two pixels narrower."""
    game_map = sample("twin_mesas.scx")
    plan = game_map.walls("protoss", vs="protoss", start=(8, 10))[0].as_plan()
    zealot, hydralisk, both = (
        game_map.check(plan, against=a) for a in ("zealot", "hydra", ["zealot", "hydra"])
    )
    assert hydralisk.plugs[0].slack_px < zealot.plugs[0].slack_px
    assert both == hydralisk


def test_more_slack_than_a_small_plug_can_have_is_refused():
    with pytest.raises(mapkit.MapError, match="from 0 to 7"):
        wall_at_home(bare_pass(6), "zerg", plug="zergling", slack=8)


@cache
def pass_narrowed_by_minerals(amount):
    """One of the start's own patches takes the top row of a pass that is four tiles tall."""
    builder = MapBuilder(64, 32).fill(CLIFF, 18, 0, 2, 32).fill(LOW, 18, 12, 2, 4).start(10, 12)
    for y in (8, 9, 10, 11):
        builder.mineral(16, y).mineral(5, y + 3)
    builder.fill(ROUGH, 20, 0, 24, 31).fill(CLIFF, 16, 16, 2, 16).fill(CLIFF, 16, 0, 2, 8)
    return built(builder.mineral(17, 12, amount).base(50, 14, "right", start=True))


def wall_by_minerals(amount, **options):
    game_map = pass_narrowed_by_minerals(amount)
    (wall,) = game_map.walls("terran", start=(10, 12), against="zealot", buildings=["barracks"], **options)
    assert faults(game_map, wall) == []
    return wall


def test_a_wall_takes_another_plug_rather_than_lean_on_its_own_minerals():
    wall = wall_by_minerals(1500)
    assert (wall.status, wall.relies_on, wall.plugs_once_mined_out) == ("plugged", (), ())


def test_the_opening_that_a_plug_closes_is_listed_though_minerals_still_fill_it():
    wall = wall_by_minerals(1500)
    assert wall.openings and all(
        any(math.dist(plug.px, opening.px) < opening.width_px + 32 for opening in wall.openings)
        for plug in wall.plugs
    )


def test_a_wall_leans_only_on_a_rich_patch_and_lists_the_plugs_for_later():
    rich, poor = wall_by_minerals(1000, max_plugs=0), wall_by_minerals(999, max_plugs=0)
    assert (rich.status, "own_minerals" in codes(rich)) == ("sealed", True)
    assert [neutral.tile for neutral in rich.relies_on] == [(17, 12)] and rich.plugs_once_mined_out
    assert (poor.status, "own_minerals" in codes(poor.closest)) == ("none", True)


def test_a_wall_that_opens_with_the_gas_is_only_the_closest():
    """A probe closes the 48 px below a geyser, but not the 55 below an assimilator."""
    builder = valley((13, 2)).fill(ROUGH, 14, 0, 16, 39).fill(ROUGH, 36, 0, 24, 39)
    game_map = built(builder.fill_walk(ROUGH, 120, 60, 24, 6).geyser(31, 13))
    wall = wall_at_home(game_map, "protoss", buildings=[], max_plugs=1, plug="probe")
    assert (wall.status, wall.closest.holds_with_gas) == ("none", False)
    assert "opens_with_gas" in codes(wall.closest)


@pytest.mark.parametrize("amounts", [(1500, 40), (40, 1500)])
def test_of_two_neutrals_to_lean_on_the_one_that_lasts_longer_is_chosen(amounts):
    """Two patches lie along a long pass, and a barracks closes what is left beside either."""
    builder = valley((13, 5)).fill(ROUGH, 14, 0, 16, 39).fill(ROUGH, 36, 0, 24, 39).fill(CLIFF, 30, 0, 16, 40)
    builder.fill(LOW, 30, 14, 16, 4)
    game_map = built(builder.mineral(32, 14, amounts[0]).mineral(41, 14, amounts[1]))
    wall = wall_at_home(game_map, against="zealot", buildings=["barracks"], max_plugs=0)
    assert [neutral.amount for neutral in wall.relies_on] == [1500]


def test_the_first_supply_comes_before_a_barracks_that_closes_the_way_alone():
    game_map = built(valley((13, 3)))
    wall = wall_at_home(game_map, vs="protoss")
    assert [building.type.short_name for building in wall.buildings] == ["supply_depot", "barracks"]
    assert [stage.requires for stage in wall.stages] == [(), ()]
    alone = wall_at_home(game_map, against="zealot", buildings=["barracks"])
    assert alone.stages[0].requires == (unit_type("depot"),)


def test_a_zerg_front_begins_with_the_natural_and_each_step_says_what_it_requires():
    game_map = sample("twin_mesas.scx")
    start = game_map.starts[0]
    (wall,) = game_map.walls("zerg", start=start)
    first = wall.buildings[0]
    assert (first.type.short_name, first.tile) == ("hatchery", game_map.bases[start.front].tile)
    needs = {
        wall.buildings[s.building].type.short_name: {k.short_name for k in s.requires} for s in wall.stages
    }
    assert (needs["hatchery"], needs["hydralisk_den"]) == (set(), {"spawning_pool", "extractor"})
    assert game_map.check(wall.as_plan()).status == wall.status


@pytest.mark.parametrize("race", ["terran", "protoss"])
def test_each_builder_is_given_a_spot_inside_and_beside_its_site(race):
    game_map = sample("twin_mesas.scx")
    for wall in game_map.walls(race, at="front"):
        for stage, building in zip(wall.stages, wall.buildings, strict=True):
            spot = unit_type("scv").box_at(stage.builder_px)
            assert 0 <= max(spot.gap(building.footprint)) < 64
        assert faults(game_map, wall) == []


def test_units_that_appear_outside_are_rallied_inside_and_told_how_they_get_in():
    game_map = built(valley((13, 3)))
    plan = WallPlan(Tile(*HOME), placed(("barracks", 31, 13)), unit_type("zergling"))
    wall = game_map.check(plan)
    assert {(spawn.inside, spawn.gets_in) for spawn in wall.spawns} == {(False, "gate_lifted")}
    assert all(spawn.rally_px.x < 31 * 32 for spawn in wall.spawns)
    from_the_other_side = game_map.check(replace(plan, start_tile=Tile(*RIVAL)))
    assert {(s.inside, s.rally_px, s.gets_in) for s in from_the_other_side.spawns} == {(True, None, None)}


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "race", "vs", "at", "start"),
    [
        ("(4)Fighting Spirit.scx", "protoss", None, "front", (7, 6)),
        ("Empire", "terran", None, "front", (7, 119)),
        ("NeoSylphid", "protoss", None, "front", (7, 91)),
        ("Fortress", "terran", None, "front", (49, 7)),
        ("Crossing", "protoss", None, "front", (117, 66)),
        ("GreatBarrier", "terran", None, "front", (8, 90)),
        ("Jade", "terran", "protoss", "main", (8, 117)),
    ],
)
def test_real_walls_that_an_exact_search_gets_wrong(name, race, vs, at, start):
    game_map = corpus.load(name)
    (wall,) = game_map.walls(race, vs=vs, at=at, start=start)
    assert wall.status in ("sealed", "plugged")
    assert wall.buildings[0].type.short_name in ("supply_depot", "pylon")
    assert wall.plugs_once_mined_out == ()
    assert faults(game_map, wall) == []
