"""Which wall is chosen: its place, its style, its match-up, and what is kept of an earlier one."""

import json
import math
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from click.testing import CliRunner

import mapkit
from judging import HOME, RIVAL, built, faults, placed, sample, siege, valley, wall_at_home
from mapkit import Building, unit_type
from mapkit.cli import cli
from mapkit.planning.placement import distances
from mapmaker import CLIFF, LOW, ROUGH, MapBuilder


def names(wall):
    return Counter(building.type.short_name for building in wall.buildings)


def codes(wall):
    return {caveat.code for caveat in wall.caveats}


def tiles_from_choke(game_map, wall, px):
    def from_line(start, end):
        return min(math.dist(px, point) for point in np.linspace(start, end, 200))

    return min(from_line(*game_map.chokes[choke].ends_px) for choke in wall.chokes) / 32


@cache
def pass_of(height):
    return built(valley((11, height)))


def main_and_natural(*, buildable_choke):
    """A main with a wide exit, and just beyond it a natural whose own exit one barracks would close."""
    builder = MapBuilder(96, 40).fill(CLIFF, 24, 0, 4, 40).fill(LOW, 24, 20, 4, 6)
    builder.fill(CLIFF, 28, 0, 14, 6).fill(CLIFF, 28, 28, 14, 12).fill(CLIFF, 40, 0, 6, 40).fill(
        LOW, 40, 22, 6, 2
    )
    if not buildable_choke:
        builder.fill(ROUGH, 0, 0, 24, 39).fill(LOW, 0, 8, 13, 12).fill(ROUGH, 24, 20, 4, 6)
        builder.fill(ROUGH, 28, 15, 6, 13)
    builder.base(*HOME, "left", start=True).base(32, 12, "top", gas=False)
    return built(builder.base(82, 14, "right", start=True))


def test_a_main_wall_stands_at_its_own_choke_though_the_natural_takes_fewer_buildings():
    game_map = main_and_natural(buildable_choke=True)
    wall, further_out = (wall_at_home(game_map, at=at, against="zealot") for at in ("main", "front"))
    assert len(further_out.buildings) < len(wall.buildings)
    assert (wall.status, wall.protects_tiles) == ("sealed", (HOME,))
    assert max(tiles_from_choke(game_map, wall, building.px) for building in wall.buildings) <= 7


def test_sheltering_a_further_base_is_a_last_resort_that_within_forbids():
    game_map = main_and_natural(buildable_choke=False)
    wall = wall_at_home(game_map, against="zealot", max_plugs=0)
    assert (wall.status, len(wall.protects_tiles)) == ("sealed", 2)
    assert "beyond_chokes" in codes(wall)
    assert wall_at_home(game_map, against="zealot", max_plugs=0, within=4).reason.code == "exhausted"


def test_within_also_holds_for_plugs_and_for_what_stands_behind_the_wall():
    game_map = sample("twin_mesas.scx")
    wall = game_map.walls("protoss", start=game_map.start_tiles[0], within=3, defenses=2)[0]
    assert wall.status == "plugged"
    assert max(tiles_from_choke(game_map, wall, thing.px) for thing in wall.buildings + wall.plugs) <= 3.01


def test_the_opening_style_takes_a_plug_where_the_tight_style_takes_a_later_building():
    opening, tight = (wall_at_home(pass_of(9), style=style) for style in ("opening", "tight"))
    assert (opening.style, tight.style) == ("opening", "tight")
    assert names(opening) <= Counter(barracks=1, supply_depot=2)
    assert (bool(opening.plugs), tight.status, len(tight.buildings)) == (True, "sealed", 4)
    assert faults(pass_of(9), opening) == faults(pass_of(9), tight) == []


@pytest.mark.parametrize(
    ("race", "vs", "at", "against", "style", "pool"),
    [
        ("terran", None, "main", "zergling", "tight", "barracks depot depot depot"),
        ("terran", "zerg", "front", "zergling", "opening", "barracks depot depot"),
        ("terran", "protoss", "main", "zealot", "tight", "barracks depot depot depot"),
        ("terran", "terran", "front", "vulture", "opening", "barracks depot depot"),
        ("protoss", "zerg", "front", "zergling", "opening", "pylon forge gateway"),
        ("protoss", "terran", "front", "vulture", "opening", "pylon pylon gateway"),
        ("protoss", "protoss", "main", "zealot", "opening", "pylon pylon gateway"),
        ("zerg", "protoss", "front", "zealot", "opening", "hatchery den"),
        ("zerg", "terran", "front", "vulture", "opening", "hatchery den creep_colony"),
        ("zerg", "zerg", "front", "zergling", "opening", "hatchery den evo"),
    ],
)
def test_each_match_up_has_its_own_sound_wall(race, vs, at, against, style, pool):
    game_map = sample("twin_mesas.scx")
    (wall,) = game_map.walls(race, vs=vs, start=game_map.start_tiles[0], slack=0)
    assert (wall.vs, wall.at, wall.against, wall.style) == (vs, at, unit_type(against), style)
    assert wall.status in ("sealed", "plugged")
    assert Counter(b.type for b in wall.buildings if b.tile != wall.base_tile) <= Counter(
        map(unit_type, pool.split())
    )
    assert faults(game_map, wall, lasting=0) == []


def test_an_explicit_option_overrides_the_match_up():
    usual = wall_at_home(pass_of(9), vs="zerg", style="opening")
    own = wall_at_home(pass_of(9), vs="zerg", style="opening", plug="firebat", against="marine")
    assert {plug.type.short_name for plug in usual.plugs} == {"marine"}
    assert ({plug.type.short_name for plug in own.plugs}, own.against.short_name) == ({"firebat"}, "marine")


def test_a_front_against_protoss_has_its_bunker_unless_told_otherwise():
    game_map = sample("twin_mesas.scx")
    options = {"vs": "protoss", "at": "front", "start": game_map.start_tiles[0]}
    assert names(game_map.walls("terran", **options)[0])["bunker"] == 1
    assert names(game_map.walls("terran", defenses=0, **options)[0])["bunker"] == 0


def test_a_front_wall_is_on_its_choke_and_clear_of_the_expansion_with_the_cannon_well_behind():
    game_map = sample("twin_mesas.scx")
    for wall in game_map.walls("protoss", defenses=1):
        links = [building for building in wall.buildings if building.role == "wall"]
        middle = np.mean([link.px for link in links], axis=0)
        nexus = Building(unit_type("nexus"), wall.protects_tiles[1]).footprint
        assert tiles_from_choke(game_map, wall, middle) <= 2
        assert min(max(link.footprint.gap(nexus)) for link in links) >= 64
        assert 3 <= math.dist(wall.buildings[-1].px, middle) / 32 <= 5.5


def exit_to_the_south():
    """Marines appear below their barracks, which here is outside."""
    builder = MapBuilder(40, 80).fill(CLIFF, 0, 30, 40, 6).fill(LOW, 16, 30, 4, 6)
    return built(builder.base(*HOME, "left", start=True).base(20, 66, "right", start=True))


def test_spawn_inside_is_a_demand_that_widens_the_pool():
    game_map = exit_to_the_south()
    lone = wall_at_home(game_map, against="zealot", buildings=["barracks"], max_plugs=0)
    assert "spawns_outside" in codes(lone)
    refused = wall_at_home(game_map, against="zealot", buildings=["barracks"], max_plugs=0, spawn="inside")
    assert refused.status == "none"
    wall = wall_at_home(game_map, against="zealot", spawn="inside")
    assert wall.status == "sealed"
    assert wall.spawns and all(spawn.inside for spawn in wall.spawns)
    assert faults(game_map, wall) == []


def test_spawn_inside_lets_a_factory_off_rather_than_take_a_plug():
    game_map = exit_to_the_south()
    wall = wall_at_home(game_map, against="zealot", buildings=["factory"], spawn="inside")
    assert (wall.status, names(wall)) == ("sealed", {"factory": 1})
    assert "spawns_outside" in codes(wall)


@pytest.mark.parametrize("race", ["terran", "protoss", "zerg"])
def test_any_one_building_of_a_wall_can_be_kept_and_the_rest_found(race):
    game_map = sample("twin_mesas.scx")
    options = {"at": "front", "style": "opening"}
    whole = game_map.walls(race, start=game_map.start_tiles[1], **options)[0]
    for kept in whole.buildings:
        (wall,) = game_map.walls(race, keep=[kept], **options)
        assert wall.start_tile == whole.start_tile
        assert (kept.type, kept.tile) in [(building.type, building.tile) for building in wall.buildings]
        assert len(wall.plugs) <= len(whole.plugs) and names(wall) <= names(whole)
        assert faults(game_map, wall) == []


def test_a_kept_wall_that_is_whole_gets_nothing_added():
    whole = wall_at_home(pass_of(5))
    wall = wall_at_home(pass_of(5), keep=whole.buildings[::-1])
    assert (wall.status, wall.buildings, wall.gate) == ("sealed", whole.buildings, whole.gate)


def test_a_kept_building_that_is_no_part_of_the_wall_is_support():
    stray = Building(unit_type("depot"), mapkit.Tile(18, 4))
    wall = wall_at_home(pass_of(5), keep=[stray])
    assert (wall.status, wall.buildings[0]) == ("sealed", replace(stray, role="support"))
    assert faults(pass_of(5), wall) == []


def test_kept_buildings_that_shut_the_army_in_are_still_completed():
    game_map, keep = sample("cinder_pass.scm"), placed(("pylon", 19, 27), ("gateway", 21, 29))
    (wall,) = game_map.walls("protoss", at="main", keep=keep)
    assert (wall.status, wall.walled_in) == ("plugged", True)
    assert not siege(game_map, wall).gets_in("zergling")


def test_a_unit_that_cannot_hold_position_is_no_plug():
    with pytest.raises(mapkit.MapError, match="cannot hold position"):
        wall_at_home(pass_of(5), plug="spider mine")


def test_an_upgrade_frees_a_plug_and_moves_nothing():
    game_map = pass_of(9)
    wall = wall_at_home(game_map, style="opening")
    assert len(wall.upgrade.plugs) < len(wall.plugs)
    later = game_map.check(
        mapkit.WallPlan(HOME, wall.buildings + wall.upgrade.buildings, plugs=wall.upgrade.plugs)
    )
    assert later.status in ("sealed", "plugged")
    assert not later.walled_in
    assert faults(game_map, later) == []
    assert wall_at_home(pass_of(5)).upgrade is None


def test_exits_too_wide_to_close_together_leave_the_main_one_walled_and_the_other_reported():
    game_map = built(valley((12, 6), (29, 9)))
    wall = wall_at_home(game_map, "protoss", max_plugs=2)
    on_the_way = game_map.distances.chokes(game_map.start_at(RIVAL).base, game_map.start_at(HOME).base)
    assert (wall.status, wall.chokes, len(wall.open_chokes), wall.protects_tiles) == (
        "partial",
        on_the_way,
        1,
        (),
    )
    assert "other_exits_open" in codes(wall)
    assert max(tiles_from_choke(game_map, wall, building.px) for building in wall.buildings) <= 8


def test_defences_are_placed_by_the_games_own_distance():
    cannon, box = unit_type("cannon"), Building(unit_type("forge"), mapkit.Tile(0, 0)).box
    away = distances(cannon, np.array([300]), np.array([270]), [box])[0, 0]
    assert away == box.game_distance(cannon.box_at(mapkit.Pixel(300, 270)))
    assert away < box.distance(cannon.box_at(mapkit.Pixel(300, 270))) - 10


def test_the_command_takes_every_option(tmp_path):
    path = str(valley((11, 9)).save(tmp_path / "pass.scx"))
    kept = wall_at_home(pass_of(9), style="opening").buildings[0]
    typed = "--race T --vs Z --at main --style opening --plug firebat --within 9 --spawn any --keep"
    options = typed.split()
    result = CliRunner().invoke(cli, ["wall", path, *options, f"Supply Depot @ {kept.tile.x}, {kept.tile.y}"])
    (wall,) = json.loads(result.stdout)["walls"]
    assert (wall["vs"], wall["style"], wall["plugs"][0]["type"]) == ("zerg", "opening", "Terran_Firebat")
    assert wall["buildings"][0]["tile"] == list(kept.tile)
    for wrong in (["--keep", "depot"], ["--keep", "marine@3,4"], ["--vs", "elves"], ["--plug", "barracks"]):
        assert CliRunner().invoke(cli, ["wall", path, "--race", "terran", *wrong]).exit_code == 2
