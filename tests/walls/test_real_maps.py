"""Walls on tournament maps, each judged by the oracle."""

import json
import math
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import corpus
import mapkit
import oracle
from judging import faults, placed, siege
from mapkit.game.units import RACES

OPENINGS = {"protoss": "pylon forge gateway", "terran": "barracks depot depot"}


def is_a_fair_match(game_map, known):
    """Some known walls stand on neutral creep or on an egg, or take a start's own resources for a natural.

    Others have a further base behind them or are over 14 tiles from the choke, or do not last. Those are
    last resorts here.
    """
    world = oracle.World.of(game_map.terrain, game_map.neutrals)
    natural = known["natural_tile"]
    if natural and math.dist(natural, known["start_tile"]) < 8:
        return False
    wall = known | {"protects_tiles": [natural] if natural else []}
    if any(oracle.Siege(world, wall, game_map.start_tiles).order_faults()):
        return False
    verdict = game_map.check(plan_of(known, known["at"]))
    lines = np.concatenate([np.linspace(*game_map.chokes[choke].ends_px) for choke in verdict.chokes])
    if all(np.hypot(*(lines - building.px).T).min() > 14 * 32 for building in verdict.buildings):
        return False
    return {"beyond_chokes", "own_minerals", "opens_with_gas"}.isdisjoint(c.code for c in verdict.caveats)


def plan_of(known, at=None):
    buildings = [mapkit.Building(building["type"], building["tile"]) for building in known["buildings"]]
    plugs = [mapkit.Unit(plug["type"], plug["px"]) for plug in known["plugs"]]
    return mapkit.WallPlan(known["start_tile"], buildings, known["against"], plugs, at=at)


def with_known_walls(names):
    return [name for name in names if corpus.expected(name).get("walls")]


@corpus.each(with_known_walls(corpus.MELEE), slow=True)
def test_every_known_wall_is_matched_and_holds(name):
    game_map = corpus.load(name)
    for known in corpus.expected(name)["walls"]:
        (wall,) = game_map.walls(
            known["race"],
            at=known["at"],
            start=known["start_tile"],
            against=known["against"],
            buildings=known["pool"],
            slack=0,
        )
        assert wall.status in ("sealed", "plugged")
        assert faults(game_map, wall, lasting=0) == []
        count = sum(building.tile != wall.base_tile for building in wall.buildings)
        if (len(wall.plugs), count) > (len(known["plugs"]), len(known["buildings"])):
            assert not is_a_fair_match(game_map, known), known


@corpus.each(corpus.LADDER, slow=True)
@pytest.mark.parametrize("race", RACES)
def test_every_start_that_can_be_walked_to_has_a_default_wall(name, race):
    game_map = corpus.load(name)
    walls = game_map.walls(race, defenses=2)
    assert [wall.start_tile for wall in walls] == list(game_map.start_tiles)
    for wall in walls:
        assert wall.status != "none" or wall.reason.code == "unreachable"
        assert wall.status != "partial" or len(wall.chokes + wall.open_chokes) > 1
        assert faults(game_map, wall, stops=wall is walls[0]) == []


@corpus.needs_corpus
@pytest.mark.parametrize("name", corpus.slow_cases(["Plasma", "Dire Straits", "Sparkle"]))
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
    ("name", "race"), corpus.slow_cases([("Destination", "protoss"), ("Icarus", "zerg"), ("Python", "zerg")])
)
def test_awkward_naturals_are_walled(name, race):
    game_map = corpus.load(name)
    for start, wall in zip(game_map.starts, game_map.walls(race, defenses=2), strict=True):
        assert game_map.bases[start.natural].tile in wall.protects_tiles
        assert any(building.role == "defense" for building in wall.buildings)
        assert faults(game_map, wall) == []


@corpus.needs_corpus
def test_a_front_that_only_a_bare_geyser_would_close_gets_no_wall():
    (wall,) = corpus.load("Vampire").walls("protoss", start=(7, 119))
    assert wall.status == "none"


@corpus.needs_corpus
def test_larvae_take_a_side_whose_tile_is_not_wholly_walkable():
    """The pixel is where they appear in OpenBW."""
    plan = mapkit.WallPlan((8, 7), placed(("hatchery", 28, 38), ("den", 25, 39)), at="front")
    assert [spawn.px for spawn in corpus.load("Troy").check(plan).spawns] == [(1019, 1264)]


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "start"),
    corpus.slow_cases([("(2)Heartbreak", (7, 37)), ("Empire", (117, 6)), ("Andromeda", (117, 119))]),
)
def test_marines_appear_inside_where_a_shift_or_a_third_depot_does_it(name, start):
    (wall,) = corpus.load(name).walls("terran", start=start)
    assert {building.type.short_name for building in wall.buildings} == {"barracks", "supply_depot"}
    assert (wall.status, wall.spawns[0].inside) == ("sealed", True)


@corpus.needs_corpus
def test_a_blocked_back_door_is_relied_on():
    for wall in corpus.load("Destination").walls("terran", at="front"):
        assert sum(neutral.type.is_mineral and neutral.amount == 0 for neutral in wall.relies_on) == 20


@corpus.each(corpus.files("maps/remastered"), slow=True)
def test_nothing_is_sealed_on_unknown_ground(name):
    guessing, knowing = corpus.load(name, "classic"), corpus.load(name)
    assert "unknown_tiles" in [warning.code for warning in guessing.warnings]
    for wall in guessing.walls("terran"):
        assert wall.status == "none" or faults(knowing, wall) == []
        assert wall.status != "none" or wall.reason.code == "unknown_terrain"


@corpus.each(with_known_walls(corpus.SSCAIT), slow=True)
def test_check_agrees_with_the_walls_known_to_hold(name):
    game_map = corpus.load(name)
    for known in corpus.expected(name)["walls"][::3]:
        verdict = game_map.check(plan_of(known))
        assert verdict.status == ("plugged" if known["plugs"] else "sealed"), (known, verdict.reason)
        assert not verdict.walled_in


@corpus.needs_corpus
@pytest.mark.parametrize("name", ["(4)Fighting Spirit.scx"])
def test_main_walls_stand_above_their_own_ramp(name):
    game_map = corpus.load(name)
    for start, wall in zip(game_map.starts, game_map.walls("terran"), strict=True):
        ramp = game_map.chokes[start.main_chokes[0]]
        assert (wall.status, wall.protects_tiles) == ("sealed", (start.tile,))
        assert {game_map.area_at(building.px).id for building in wall.buildings} == {ramp.high_area}
        assert max(math.dist(building.px, ramp.px) for building in wall.buildings) <= 9 * 32


@corpus.needs_corpus
@pytest.mark.parametrize("name", corpus.slow_cases(["Chupung", "Rush Hour", "Nostalgia 1.3"]))
def test_a_front_with_several_exits_is_walled_at_each_or_says_which_are_open(name):
    game_map = corpus.load(name)
    for start, wall in zip(game_map.starts, game_map.walls("protoss"), strict=True):
        assert wall.status == ("partial" if wall.open_chokes else "plugged")
        assert sorted(wall.chokes + wall.open_chokes) == sorted(start.front_chokes)
        assert "opening_off_route" not in [caveat.code for caveat in wall.caveats]


@corpus.whole
@pytest.mark.parametrize("race", ["protoss", "terran"])
def test_front_walls_against_zerg_are_those_that_players_build(race):
    lines = (corpus.ROOT / "players" / "walls.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["inferred_plugs"] is not None]
    rows = [row for row in rows if (row["race"], row["enemy_race"], row["site"]) == (race, "zerg", "front")]
    opening = Counter(map(mapkit.unit_type, OPENINGS[race].split()))

    @cache
    def ours(file, x, y):
        return corpus.load(Path(file).name).walls(race, vs="zerg", start=(x, y))[0]

    def middle(buildings):
        return np.mean([building.px for building in buildings if building.role == "wall"], axis=0)

    def matches(row):
        wall = ours(row["file"], *row["start_tile"])
        theirs = [
            mapkit.Building(mapkit.unit_type(b["type"]), mapkit.Tile(*b["tile"]), b["role"])
            for b in row["buildings"]
        ]
        # The player's wall may need one more plug too, once it has to hold with slack.
        plan = mapkit.WallPlan(row["start_tile"], theirs, vs="zerg", at="front")
        exact, stages = len(row["inferred_plugs"]), corpus.load(Path(row["file"]).name).check(plan).stages
        with_slack = stages[-1].plugs_needed if stages else None
        return (
            Counter(building.type for building in wall.buildings) <= opening
            and len(wall.plugs) <= exact + (with_slack is None or with_slack > exact)
            and math.dist(middle(wall.buildings), middle(theirs)) <= 3 * 32
        )

    assert np.mean([matches(row) for row in sorted(rows, key=lambda row: row["file"])]) >= 0.9


@corpus.needs_corpus
def test_a_choke_on_the_rim_of_the_proofs_window_hides_no_stages_opening():
    (wall,) = corpus.load("Benzene").walls("terran", start=(117, 13))
    assert all(stage.openings and stage.plugs_needed for stage in wall.stages[:-1])


@corpus.needs_corpus
@pytest.mark.parametrize("race", ["protoss", "zerg"])
def test_a_front_with_distant_exits_is_closed_further_in_with_both_bases_on_one_side(race):
    game_map = corpus.load("Luna")
    (wall,) = game_map.walls(race, start=(8, 9))
    assert wall.status == "plugged"
    assert faults(game_map, wall) == []
    main, natural = map(oracle.depot_site, wall.protects_tiles)
    assert oracle.Flood(siege(game_map, wall).closed, wall.against.name, [main]).reaches(natural)
