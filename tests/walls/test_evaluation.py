"""What `WallEvaluation` says of a wall's use to its owner, on maps built for one fault each."""

import math
from dataclasses import replace
from itertools import pairwise

import pytest

import corpus
from judging import HOME, built, faults, placed, siege, valley
from mapkit import Pixel, Tile, Unit, WallPlan, unit_type
from mapkit.planning.walls import Plug
from mapkit.planning.walls.verify.check import evaluation_of
from mapmaker import CLIFF, LOW, ROUGH
from oracle import Thing

ZERGLING, ZEALOT = unit_type("zergling"), unit_type("zealot")


def checked(game_map, *sites, plugs=(), against=ZERGLING):
    units = tuple(Unit(ZEALOT, Pixel(*px)) for px in plugs)
    return game_map.check(WallPlan(Tile(*HOME), placed(*sites), against, units))


def evaluated(game_map, race, *sites):
    plan = WallPlan(Tile(*HOME), placed(*sites), ZERGLING, race=race, at="main")
    return evaluation_of(game_map.analysis, game_map.starts[0], plan, 0)[1]


def codes(wall):
    return [caveat.code for caveat in wall.caveats]


@pytest.mark.parametrize("outside", [False, True])
def test_marines_outside_get_a_caveat(outside):
    """Marines appear below the left of a barracks if there is room, and else on its right."""
    builder = valley((13, 3)) if outside else valley((13, 3)).fill(LOW, 30, 16, 3, 1)
    wall = checked(built(builder), ("barracks", 31, 13))
    assert (wall.status, "spawns_outside" in codes(wall)) == ("sealed", outside)
    assert {spawn.inside for spawn in wall.spawns} == {not outside}


def test_units_born_into_a_niche_are_trapped_and_not_let_out():
    game_map = built(valley((10, 6)).fill(LOW, 31, 16, 2, 1))
    wall = checked(game_map, ("pylon", 26, 13), ("gateway", 31, 13))
    trapped = {spawn.type for spawn in wall.spawns if spawn.trapped}
    assert ZEALOT in trapped and "spawns_trapped" in codes(wall)
    assert trapped.isdisjoint(wall.lets_out) and ZERGLING in wall.lets_out
    assert [fault for fault in faults(game_map, wall) if "pocket" in fault] == []


def test_a_way_out_far_from_the_usual_route_gets_a_caveat_and_waypoints():
    """The route to the enemy takes the upper pass. The barracks is the gate wherever it stands."""
    game_map = built(valley((13, 5), (32, 5)))
    for gate_y, other_y, off_route in ((13, 32, False), (32, 13, True)):
        solid = [("depot", 31, other_y), ("armory", 31, other_y + 2), ("armory", 28, other_y + 3)]
        wall = checked(game_map, *solid, ("depot", 31, gate_y), ("barracks", 31, gate_y + 2), against=ZEALOT)
        assert (wall.status, "opening_off_route" in codes(wall)) == ("sealed", off_route)
        before, middle, after = wall.way_out_px[:3]
        assert middle == wall.buildings[wall.gate].px
        assert before.x < middle.x - 64 and after.x > middle.x + 64


@pytest.mark.parametrize(("rows", "is_tight"), [(1, True), (2, False)])
def test_a_way_out_of_exactly_a_dragoons_size_is_a_tight_fit(rows, is_tight):
    assert evaluated(built(valley((13, rows))), "protoss", ("pylon", 20, 20)).is_tight_fit == is_tight


def test_waypoints_lead_on_where_the_pathfinder_would_turn_back_through_the_base():
    """Outside the lower pass, a ridge forces a long way round. The upper pass is shut for good."""
    game_map = built(valley((13, 4), (22, 5)).fill(CLIFF, 36, 20, 36, 1).fill(CLIFF, 60, 20, 2, 16))
    wall = checked(game_map, ("depot", 31, 22), ("barracks", 31, 24), ("depot", 31, 13), ("depot", 31, 15))
    assert wall.status == "sealed" and wall.way_out_px[-1].tile.x > 45
    assert "opening_off_route" in codes(wall)
    assert max(math.dist(*leg) for leg in pairwise(wall.way_out_px)) <= 301
    assert faults(game_map, wall) == []


def test_a_narrow_way_out_with_a_bend_gets_a_caveat():
    builder = valley().fill(LOW, 30, 13, 3, 1).fill(LOW, 32, 14, 4, 1)
    wall = checked(built(builder), ("pylon", 20, 20), plugs=[(1040, 448)])
    assert wall.status == "plugged" and "narrow_way_out" in codes(wall)
    straight = checked(built(valley((13, 1))), ("pylon", 20, 20), plugs=[(1040, 428)])
    assert straight.status == "plugged" and "narrow_way_out" not in codes(straight)


def test_larvae_below_a_hatchery_block_a_later_chamber_unless_it_goes_first():
    game_map, hatchery, chamber = built(valley((13, 5))), ("hatchery", 16, 11), ("evo", 17, 14)
    assert "larvae_in_the_way" in codes(checked(game_map, hatchery, chamber))
    assert "larvae_in_the_way" not in codes(checked(game_map, hatchery, ("evo", 17, 15)))
    wall = evaluated(game_map, "zerg", hatchery, chamber)
    better = wall.in_best_order(0)
    assert (wall.larvae_in_the_way, better.larvae_in_the_way) == ((1,), ())
    assert better.buildings == placed(chamber, hatchery)
    assert wall.in_best_order(first=1).buildings == wall.buildings


@pytest.mark.parametrize(("rough_x", "offset"), [(18, (-59, 0)), (25, (0, 42))])
def test_larvae_leave_a_side_whose_tile_takes_no_creep(rough_x, offset):
    wall = checked(built(valley((13, 5)).fill(ROUGH, rough_x, 23, 1, 1)), ("hatchery", 16, 20))
    (x, y), (larva,) = wall.buildings[0].px, wall.spawns
    assert (larva.px.x - x, larva.px.y - y) == offset


def test_a_builder_that_may_end_outside_gets_a_caveat_and_a_better_order():
    game_map, sites = built(valley((13, 4))), [("depot", 31, 13), ("depot", 31, 15), ("depot", 24, 20)]
    assert "builder_cut_off" in codes(checked(game_map, *sites))
    wall = evaluated(game_map, "terran", *sites)
    better = wall.in_best_order(0)
    assert (wall.builder_cut_off, better.builder_cut_off) == ((2,), ())
    assert better.buildings == placed(sites[0], sites[2], sites[1])


def test_a_gate_saves_a_builder_that_ends_outside():
    wall = checked(built(valley((13, 5))), ("depot", 31, 13), ("barracks", 31, 15), ("depot", 24, 20))
    assert "builder_cut_off" not in codes(wall)
    assert [stage.lift_first for stage in wall.stages] == [False, False, True]


def test_a_way_round_by_another_exit_does_not_save_a_builder():
    game_map, sites = built(valley((5, 4), (30, 4))), [("depot", 31, 5), ("depot", 31, 7), ("depot", 31, 30)]
    wall = evaluated(game_map, "terran", *sites)
    assert (wall.builder_cut_off, wall.in_best_order(0).builder_cut_off) == ((2,), ())


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "start", "at", "sites", "plugs", "fault"),
    [
        (
            "BlueStorm",
            (116, 8),
            "main",
            "pylon 106 19, forge 101 21, gateway 101 18",
            [(3223, 580)],
            "spawns_trapped",
        ),
        (
            "Fighting Spirit.",
            (117, 7),
            "main",
            "depot 93 12, barracks 92 16, depot 93 14",
            [],
            "spawns_outside",
        ),
        (
            "Neo Moon Glaive.",
            (7, 90),
            "front",
            "depot 35 102, barracks 37 104, depot 37 110",
            [],
            "lift_first",
        ),
        (
            "Alchemist",
            (8, 7),
            "main",
            "depot 19 34, barracks 32 6, depot 22 34, depot 21 36, factory 36 3",
            [],
            "builder_cut_off",
        ),
    ],
)
def test_walls_that_failed_their_owner_in_openbw_say_so(name, start, at, sites, plugs, fault):
    buildings = placed(*((kind, int(x), int(y)) for kind, x, y in map(str.split, sites.split(","))))
    units = tuple(Unit(ZEALOT, Pixel(*px)) for px in plugs)
    wall = corpus.load(name).check(WallPlan(Tile(*start), buildings, plugs=units, at=at))
    assert wall.status in ("sealed", "plugged")
    assert fault in codes(wall) + ["lift_first" for stage in wall.stages if stage.lift_first]


@corpus.needs_corpus
def test_the_corners_of_a_way_out_keep_clear_of_buildings():
    """In OpenBW a tank stops short of a waypoint at which it would touch one."""
    buildings = placed(("depot", 118, 98), ("barracks", 112, 101), ("factory", 116, 100))
    wall = corpus.load("Fighting Spirit.").check(WallPlan(Tile(117, 117), buildings))
    tanks = [unit_type("tank").box_at(px).grown(2) for px in wall.way_out_px]
    assert len(tanks) > 3 and not any(map(buildings[2].box.overlaps, tanks))


@corpus.needs_corpus
def test_a_pocket_beside_the_naturals_depot_is_still_a_pocket():
    game_map = corpus.load("Neo Moon Glaive.")
    buildings = placed(("pylon", 113, 68), ("forge", 110, 68), ("gateway", 113, 63), ("core", 111, 66))
    wall = game_map.check(WallPlan(Tile(117, 96), buildings, at="front"))
    assert unit_type("dragoon") in {spawn.type for spawn in wall.spawns if spawn.trapped}


def test_a_site_that_a_builder_can_only_touch_is_out_of_reach():
    """The cliffs round the site leave one corner of it bare."""
    builder = valley((13, 4)).fill(CLIFF, 14, 26, 6, 6).fill(LOW, 14, 26, 2, 2).fill(LOW, 16, 28, 3, 2)
    wall = checked(built(builder), ("armory", 16, 28))
    assert [fault.code for fault in wall.faults] == ["out_of_reach"]


def test_a_site_that_no_order_reaches_has_no_best_order():
    game_map = built(valley((13, 4)).fill(CLIFF, 14, 26, 9, 8).fill(LOW, 16, 28, 5, 4))
    assert evaluated(game_map, "terran", ("depot", 31, 13), ("depot", 17, 29)).in_best_order(0) is None


@pytest.mark.parametrize("px", [(1040, 490), (1040, 493), (1040, 495), (1088, 492), (1096, 491), (1000, 489)])
def test_slack_is_the_most_that_a_plug_may_be_off(px):
    game_map = built(valley((13, 3)).fill(LOW, 34, 16, 2, 1))
    wall = checked(game_map, ("depot", 31, 13), plugs=[px])
    judge, slack = siege(game_map, wall), wall.plugs[0].slack_px

    def holds_within(reach):
        ring = [
            (x, y)
            for x in range(-reach, reach + 1)
            for y in range(-reach, reach + 1)
            if reach in (abs(x), abs(y))
        ]
        plugs = (Thing(ZEALOT, px[0] + x, px[1] + y) for x, y in ring)
        return not any(judge.gets_in("zergling", judge.built.plus(plug)) for plug in plugs)

    assert wall.status == "plugged"
    assert [holds_within(reach) for reach in range(slack + 2)] == [True] * (slack + 1) + [False]


def test_slack_against_a_hopping_unit_is_never_too_large():
    game_map = built(valley((13, 3)))
    wall = checked(game_map, ("depot", 31, 13), plugs=[(1080, 492)], against=unit_type("probe"))
    assert wall.plugs[0].slack_px > 0
    assert faults(game_map, wall, thorough=True) == []


def test_a_plug_is_still_a_unit():
    unit, plug = Unit(ZEALOT, Pixel(1, 2)), Plug(ZEALOT, Pixel(1, 2), 5)
    assert isinstance(plug, Unit) and unit == plug and plug == unit and {unit} == {plug}
    assert plug != replace(plug, px=Pixel(1, 3)) and plug.box == unit.box


def test_stages_count_the_plugs_that_close_what_is_left():
    game_map = built(valley((11, 7)))
    wall = checked(game_map, ("depot", 31, 11), ("depot", 31, 13), ("barracks", 31, 15))
    found = [([opening.width_px for opening in stage.openings], stage.plugs_needed) for stage in wall.stages]
    assert found == [([165], 5), ([101], 3), ([], 0)]
    assert faults(game_map, wall, thorough=True) == []


def test_a_building_never_adds_to_the_plugs_that_are_needed():
    """The second depot stands well behind the pass, where the openings beside it are wider than the pass."""
    sites = [("depot", 5, 30), ("depot", 24, 14), ("depot", 31, 13)]
    wall = checked(built(valley((13, 3))), *sites)
    assert [stage.plugs_needed for stage in wall.stages] == [3, 3, 1]


def test_the_tiles_inside_end_at_the_wall():
    wall = checked(built(valley((13, 5))), ("depot", 31, 13), ("barracks", 31, 15))
    tiles = {(x + step, y) for x, y, length in wall.inside_tiles for step in range(length)}
    assert {HOME, (0, 0), (29, 38), (30, 15)} <= tiles
    assert max(x for x, _ in tiles) == 30 and (30, 5) not in tiles
    assert len(wall.inside_tiles) < len(tiles) / 10
