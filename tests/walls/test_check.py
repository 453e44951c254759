"""`Map.check` on arrangements whose gaps are known from the game."""

from dataclasses import replace

import pytest

import corpus
import oracle
from judging import HOME, RIVAL, SAMPLES, built, faults, placed, sample, valley
from mapkit import Building, MapError, Pixel, Tile, Unit, WallPlan, unit_type
from mapkit.game.units import RACES
from mapkit.ground.ground import Ground
from mapmaker import CLIFF, LOW, ROUGH, MapBuilder


def check(builder, *buildings, against="zergling", plugs=()):
    standing = tuple(Unit(unit_type(name), Pixel(x, y)) for name, x, y in plugs)
    return built(builder).check(WallPlan(Tile(*HOME), placed(*buildings), unit_type(against), standing))


def test_a_depot_above_a_barracks_leaves_13_px_and_seals():
    wall = check(valley((13, 5)), ("depot", 31, 13), ("barracks", 31, 15))
    assert (wall.status, wall.gate, wall.opened_by, wall.walled_in) == ("sealed", 1, (0, 1), False)
    assert sorted((gap.width_px, gap.limits) for gap in wall.gaps) == [
        (10, "height"),
        (13, "height"),
        (15, "height"),
    ]
    assert wall.passes == ()


def test_a_barracks_above_a_depot_leaves_25_px_and_leaks_there():
    wall = check(valley((13, 5)), ("barracks", 31, 13), ("depot", 31, 16))
    (gap,) = (gap for gap in wall.gaps if wall.against in gap.passes)
    assert (wall.status, wall.reason.code, gap.width_px, gap.buildings) == ("open", "leak", 25, (0, 1))
    assert wall.leak.px == gap.px
    assert unit_type("scv") in wall.passes
    assert unit_type("dragoon") in wall.stops


def test_depots_alone_wall_their_owner_in():
    wall = check(valley((13, 4)), ("depot", 31, 13), ("depot", 31, 15))
    assert (wall.status, wall.gate, wall.walled_in, wall.lets_out) == ("sealed", None, True, ())


def test_a_worker_hops_where_a_forge_meets_a_nexus_corner_to_corner():
    buildings = [("pylon", 26, 14), ("forge", 29, 13), ("nexus", 32, 15)]
    builder = valley((13, 5)).fill(CLIFF, 26, 0, 4, 13)
    wall = check(builder, *buildings, against="probe")
    assert (wall.status, wall.reason.code) == ("open", "leak")
    assert unit_type("probe") in wall.hops
    assert unit_type("hydralisk") in check(builder, *buildings, against="hydralisk").stops


def test_a_plug_closes_an_opening_only_where_it_can_stand():
    builder, depot = valley((13, 3)), ("depot", 31, 13)
    assert check(builder, depot, plugs=[("zealot", 1040, 490)]).status == "plugged"
    assert check(builder, depot, plugs=[("zealot", 1040, 470)]).reason.code == "plug_does_not_fit"
    assert check(builder, depot, plugs=[("zealot", 1300, 490)]).status == "open"


@pytest.mark.parametrize("kind", ["spider mine", "scarab", "rhynadon"])
def test_what_cannot_hold_position_is_no_plug(kind):
    with pytest.raises(MapError, match="cannot hold position"):
        check(valley((13, 3)), ("depot", 31, 13), plugs=[(kind, 1040, 490)])


@pytest.mark.parametrize(
    ("buildings", "code"),
    [
        ([("depot", 31, 11)], "unbuildable"),
        ([("depot", 31, 13), ("depot", 32, 14)], "occupied"),
        ([("depot", 79, 13)], "off_map"),
        ([("forge", 31, 13)], "no_power"),
        ([("forge", 31, 13), ("pylon", 27, 13)], "no_power"),
        ([("evo", 31, 13)], "no_creep"),
        ([("command_center", 7, 18)], "near_resources"),
        ([("machine_shop", 31, 13)], "no_parent"),
        ([("refinery", 31, 13)], "no_geyser"),
        ([("depot", 31, 13), ("academy", 31, 15), ("depot", 28, 16), ("depot", 40, 14)], "out_of_reach"),
    ],
)
def test_an_illegal_building_is_named(buildings, code):
    wall = check(valley((13, 5)), *buildings)
    assert (wall.status, [fault.code for fault in wall.faults], wall.protects_tiles) == (
        "illegal",
        [code],
        (),
    )


def test_creep_does_not_jump_an_unbuildable_strip():
    assert check(valley((13, 5)), ("evo", 17, 14)).faults == ()
    assert check(valley((13, 5)).fill(ROUGH, 15, 0, 1, 39), ("evo", 17, 14)).faults[0].code == "no_creep"


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("race", RACES)
def test_checking_a_planned_wall_gives_the_same_account(name, race):
    game_map = sample(name)
    wall = game_map.walls(race, start=game_map.start_tiles[0], defenses=1)[0]
    plan = WallPlan(wall.start_tile, wall.buildings, wall.against, wall.plugs, vs=wall.vs, style=wall.style)
    planners = ("few_defenses", "may_not_be_smallest")
    caveats = tuple(caveat for caveat in wall.caveats if caveat.code not in planners)
    assert game_map.check(plan) == replace(wall, upgrade=None, caveats=caveats)


@pytest.mark.parametrize(
    "cover", [("command_center", *RIVAL), ("factory", *RIVAL), ("command_center", *HOME)]
)
def test_a_building_on_a_start_does_not_hide_it_from_the_proof(cover):
    builder = MapBuilder(80, 40).start(*HOME).start(*RIVAL)
    wall = check(builder, ("pylon", 20, 25), ("pylon", 20, 29), cover)
    assert (wall.status, wall.stops) == ("open", ())


def test_a_builder_may_take_a_long_way_round():
    builder = valley((18, 4)).fill(CLIFF, 0, 26, 30, 2).fill(LOW, 30, 34, 6, 3).fill(CLIFF, 36, 23, 20, 2)
    assert check(builder, ("depot", 10, 30), ("depot", 20, 20)).faults == ()


def test_creep_spreads_from_one_colony_through_the_reach_of_another():
    builder = MapBuilder(64, 64).fill(ROUGH, 22, 0, 1, 64).start(50, 50).start(4, 50)
    for colonies in ([(20, 20), (26, 28)], [(26, 28), (20, 20)]):
        builder.placed = builder.placed[:2]
        for tile in colonies:
            builder.neutral("creep_colony", tile)
        game_map = built(builder)
        creep = Ground(game_map.terrain, game_map.neutrals).creep
        assert (creep == oracle.World.of(game_map.terrain, game_map.neutrals).creep).all()


@pytest.mark.parametrize("x", [31, 52])
def test_taking_any_geyser_may_open_the_wall(x):
    """An assimilator ends 7 px short of its geyser, which widens the gap above a gateway from 16 to 23."""
    builder = MapBuilder(80, 40).fill(CLIFF, x, 0, 4, 40).fill(LOW, x, 13, 4, 5)
    builder.fill(CLIFF, 22, 0, 2, 10).fill(CLIFF, 22, 14, 2, 26).geyser(x, 13)
    builder.base(*HOME, "left", start=True).base(*RIVAL, "right", start=True)
    wall = check(builder, ("pylon", x - 2, 15), ("gateway", x, 15), against="zealot")
    assert (wall.status, wall.holds_with_gas) == ("sealed", False)
    assert "opens_with_gas" in [caveat.code for caveat in wall.caveats]


def test_a_needless_plug_does_not_make_a_wall_plugged():
    wall = check(valley((13, 5)), ("depot", 31, 13), ("barracks", 31, 15), plugs=[("marine", 700, 490)])
    assert wall.status == "sealed"


def test_a_depot_listed_twice_overlaps_itself():
    wall = check(valley((13, 5)), ("command_center", *HOME), ("command_center", *HOME))
    assert [(fault.building, fault.code) for fault in wall.faults] == [(1, "occupied")]


@pytest.mark.parametrize(
    ("rough_x", "caveats"), [(35, ["spawns_outside", "no_addon_room"]), (40, ["spawns_outside"])]
)
def test_a_factory_without_addon_room_is_pointed_out(rough_x, caveats):
    wall = check(valley((13, 3)).fill(ROUGH, rough_x, 14, 1, 1), ("factory", 31, 13))
    assert (wall.status, [caveat.code for caveat in wall.caveats]) == ("sealed", caveats)
    assert wall.requires == (unit_type("barracks"),)


def test_every_opening_is_listed_widest_first_and_the_leak_takes_the_widest():
    wall = check(valley((10, 10)), ("depot", 31, 11), ("depot", 31, 14))
    found = [(opening.width_px, opening.width_tiles, opening.buildings) for opening in wall.openings]
    assert found == [(133, 4.16, (1,)), (47, 1.47, (0, 1)), (42, 1.31, (0,))]
    assert {opening.px for opening in wall.openings} <= {gap.px for gap in wall.gaps}
    assert wall.leak.px == wall.openings[0].px
    assert wall.leak.px in wall.leak.route_px
    first, *_, last = (px.tile.x for px in wall.leak.route_px)
    assert first - RIVAL[0] in range(4) and last - HOME[0] in range(4)


def test_openings_are_where_the_plugs_stand_and_not_beside_a_pylon_behind_the_wall():
    game_map, pylon = built(valley((13, 3))), Building(unit_type("pylon"), Tile(26, 14), "support")
    plugs = tuple(Unit(unit_type("zealot"), Pixel(965, y)) for y in (430, 460, 490))

    def openings(building, plugs):
        wall = game_map.check(WallPlan(Tile(*HOME), (building,), plugs=plugs))
        return [(opening.width_px, opening.buildings) for opening in wall.openings]

    assert openings(pylon, plugs) == openings(pylon, ()) == [(96, ())]
    assert [buildings for _, buildings in openings(replace(pylon, role="wall"), ())] == [(0,), (0,)]


def test_an_opening_is_found_at_each_exit():
    wall = check(valley((5, 3), (30, 4)), ("depot", 31, 5), ("depot", 31, 30))
    assert [opening.width_px for opening in wall.openings] == [69, 37]


@corpus.needs_corpus
def test_the_doorway_is_blamed_rather_than_a_slit_between_cannons():
    sites = [
        ("pylon", 104, 48),
        ("forge", 100, 51),
        ("gateway", 106, 51),
        ("cannon", 100, 49),
        ("cannon", 102, 49),
    ]
    wall = corpus.load("MatchPoint1.3").check(WallPlan(Tile(100, 14), placed(*sites)))
    assert [(opening.width_px, opening.buildings) for opening in wall.openings] == [(123, (1, 2))]
    assert wall.leak.px == wall.openings[0].px


RAMP_WALL = WallPlan(Tile(8, 9), placed(("depot", 19, 27), ("barracks", 21, 29)))


def test_a_wall_is_judged_at_the_choke_asked_for_or_not_at_all():
    game_map = sample("cinder_pass.scm")
    home, enemy = game_map.starts
    verdicts = {c.id: game_map.check(replace(RAMP_WALL, at="choke", chokes=(c.id,))) for c in game_map.chokes}
    assert all((wall.at, wall.chokes) == ("choke", (choke,)) for choke, wall in verdicts.items())
    assert tuple(choke for choke, wall in verdicts.items() if wall.status == "sealed") == home.main_chokes
    assert verdicts[home.front_chokes[0]].status == verdicts[enemy.main_chokes[0]].status == "open"


def test_chokes_that_are_not_those_of_the_place_asked_for_get_a_caveat():
    game_map = sample("cinder_pass.scm")
    for start, is_ignored in zip(game_map.starts, (False, True), strict=True):
        wall = game_map.check(replace(RAMP_WALL, at="main", chokes=start.main_chokes))
        assert wall.chokes == game_map.starts[0].main_chokes
        assert ("chokes_ignored" in [caveat.code for caveat in wall.caveats]) == is_ignored


def test_a_front_that_does_not_exist_is_not_replaced_by_the_main():
    plan = WallPlan(Tile(*HOME), placed(("depot", 31, 13), ("barracks", 31, 15)), at="front")
    wall = built(valley((13, 5))).check(plan)
    assert (wall.at, wall.status, wall.reason.code) == ("front", "none", "no_front")


def test_natural_is_another_word_for_front():
    game_map = sample("cinder_pass.scm")
    wall = game_map.check(replace(RAMP_WALL, at="natural"))
    assert (wall.at, wall.status) == ("front", "open")
    assert wall == game_map.check(replace(RAMP_WALL, at="front"))
    with pytest.raises(MapError, match="did you mean natural"):
        game_map.check(replace(RAMP_WALL, at="natrual"))


def test_a_lifted_building_seals_nothing():
    game_map = sample("cinder_pass.scm")
    wall = game_map.check(replace(RAMP_WALL, lifted=(1,)))
    assert (wall.status, wall.lifted, wall.gate, wall.spawns) == ("open", (1,), None, ())
    assert game_map.check(wall.as_plan()) == wall
    with pytest.raises(MapError, match="cannot lift"):
        game_map.check(replace(RAMP_WALL, lifted=(0,)))


def test_an_expansion_after_the_wall_is_reached_by_lifting_the_gate():
    plan = replace(RAMP_WALL, buildings=RAMP_WALL.buildings + placed(("command_center", 8, 40)))
    wall = sample("cinder_pass.scm").check(plan)
    assert (wall.status, [stage.lift_first for stage in wall.stages]) == ("sealed", [False, False, True])


def test_a_wall_that_leaves_an_exit_open_is_partial_and_protects_nothing():
    game_map = built(valley((5, 5), (30, 4)))
    lower = max(game_map.chokes, key=lambda choke: choke.px.y).id
    plan = WallPlan(Tile(*HOME), placed(("depot", 31, 5), ("barracks", 31, 7)), open_chokes=(lower,))
    wall = game_map.check(plan)
    assert (wall.status, wall.protects_tiles, wall.stops, wall.inside_tiles) == ("partial", (), (), ())
    assert (wall.open_chokes, wall.caveats[0].code) == ((lower,), "other_exits_open")
    assert faults(game_map, wall, stops=True) == []
    assert game_map.check(wall.as_plan()) == wall
    assert game_map.check(replace(plan, open_chokes=())).status == "open"
    assert game_map.check(replace(plan, buildings=plan.buildings[:1])).status == "open"
    with pytest.raises(MapError, match="but not all"):
        game_map.check(replace(plan, open_chokes=tuple(choke.id for choke in game_map.chokes)))


def test_cleared_opens_a_wall_that_leans_on_a_back_door():
    game_map = sample("cinder_pass.scm")
    standing, cleared = (game_map.check(RAMP_WALL, cleared=flag) for flag in (False, True))
    assert (standing.status, standing.assumed_gone, cleared.status) == ("sealed", (), "open")
    assert set() < set(standing.relies_on) <= set(cleared.assumed_gone)


def test_an_expansion_a_tile_off_its_site_is_legal_and_another_building_there_is_not():
    game_map = sample("cinder_pass.scm")

    def judged(*sites):
        return game_map.check(WallPlan(Tile(8, 9), placed(*sites), at="front"))

    assert judged(("hatchery", 9, 40), ("den", 16, 40)).status == "open"
    assert [fault.code for fault in judged(("hatchery", 7, 40)).faults] == ["near_resources"]
    assert "site of a resource depot" in judged(("depot", 9, 40)).reason.message


def test_a_crowd_of_buildings_is_judged_with_a_bounded_number_of_stages():
    turrets = [("turret", x, y) for x in range(15, 29, 3) for y in range(1, 37, 3)]
    wall = check(valley((13, 3)), *turrets)
    assert (wall.status, len(wall.stages)) == ("open", len(turrets))
    assert wall.openings == wall.stages[-1].openings != ()
    assert wall.stages[0].plugs_needed and wall.stages[-2].plugs_needed is None
