"""Walls on tournament maps, each judged by the oracle."""

import math

import pytest

import corpus
import mapkit
import oracle
from judging import faults, siege
from mapkit.game.units import RACES


def is_sound(game_map, known):
    """Some known walls stand on neutral creep or on an egg, or take a start's own resources for a natural."""
    world = oracle.World.of(game_map.terrain, game_map.neutrals)
    natural = known["natural_tile"]
    if natural and math.dist(natural, known["start_tile"]) < 8:
        return False
    wall = known | {"protects_tiles": [natural] if natural else []}
    return not any(oracle.Siege(world, wall, game_map.start_tiles).order_faults())


@corpus.each(corpus.MELEE)
def test_every_known_wall_is_matched_and_holds(name):
    game_map = corpus.load(name)
    for known in corpus.expected(name).get("walls", ()):
        (wall,) = game_map.walls(
            known["race"],
            at=known["at"],
            start=known["start_tile"],
            against=known["against"],
            buildings=known["pool"],
        )
        assert wall.status in ("sealed", "plugged")
        assert faults(game_map, wall) == []
        if len(wall.plugs) > len(known["plugs"]) or len(wall.buildings) > len(known["buildings"]):
            assert not is_sound(game_map, known), known


@corpus.each(corpus.LADDER)
@pytest.mark.parametrize("race", RACES)
def test_every_start_that_can_be_walked_to_has_a_default_wall(name, race):
    game_map = corpus.load(name)
    walls = game_map.walls(race, defenses=2)
    for wall in walls:
        assert wall.status in ("sealed", "plugged") or wall.reason.code == "unreachable"
        assert faults(game_map, wall, stops=wall is walls[0]) == []


@corpus.needs_corpus
@pytest.mark.parametrize("name", ["Dire Straits", "Sparkle", "Plasma"])
def test_no_wall_where_no_enemy_can_walk(name):
    walls = [wall for race in RACES for wall in corpus.load(name).walls(race)]
    assert {(wall.status, wall.reason.code) for wall in walls} == {("none", "unreachable")}


@corpus.needs_corpus
def test_a_main_with_two_exits_has_both_closed():
    game_map = corpus.load("Alchemist")
    for wall in game_map.walls("terran"):
        assert (wall.status, len(wall.chokes)) == ("sealed", 2)
        assert not siege(game_map, wall).gets_in("zergling")


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "race"), [("Destination", "protoss"), ("Icarus", "zerg"), ("Python", "zerg")]
)
def test_awkward_naturals_are_walled(name, race):
    game_map = corpus.load(name)
    for start, wall in zip(game_map.starts, game_map.walls(race, defenses=2), strict=True):
        assert game_map.bases[start.natural].tile in wall.protects_tiles
        assert any(building.role == "defense" for building in wall.buildings)
        assert faults(game_map, wall) == []


@corpus.needs_corpus
def test_a_blocked_back_door_is_relied_on():
    for wall in corpus.load("Destination").walls("terran", at="front"):
        assert sum(neutral.type.is_mineral and neutral.amount == 0 for neutral in wall.relies_on) == 20


@corpus.each(corpus.files("maps/remastered"))
def test_nothing_is_sealed_on_unknown_ground(name):
    guessing, knowing = corpus.load(name, "classic"), corpus.load(name)
    assert "unknown_tiles" in [warning.code for warning in guessing.warnings]
    for wall in guessing.walls("terran"):
        assert wall.status == "none" or faults(knowing, wall) == []
        assert wall.status != "none" or wall.reason.code == "unknown_terrain"


@corpus.each(corpus.SSCAIT)
def test_check_agrees_with_the_walls_known_to_hold(name):
    game_map = corpus.load(name)
    for known in corpus.expected(name)["walls"][::3]:
        buildings = [
            mapkit.Building(mapkit.unit_type(b["type"]), mapkit.Tile(*b["tile"])) for b in known["buildings"]
        ]
        plugs = tuple(
            mapkit.Unit(mapkit.unit_type(p["type"]), mapkit.Pixel(*p["px"])) for p in known["plugs"]
        )
        start, against = mapkit.Tile(*known["start_tile"]), mapkit.unit_type(known["against"])
        verdict = game_map.check(mapkit.WallPlan(start, tuple(buildings), against, plugs))
        assert verdict.status == ("plugged" if plugs else "sealed"), (known, verdict.reason)
        assert not verdict.walled_in
