"""The review of the wall that each player meant to build."""

import json

import pytest
from jsonschema import Draft202012Validator
from PIL import Image

import corpus
import judging
import mapkit as library
from cli.harness import document, documents, mapkit
from mapkit.analysis import MapAnalysis
from mapmaker import CLIFF, LOW
from replay.recorder import Game, walled_game


@pytest.fixture(scope="module")
def load(scenario, tables):
    analysis = library.load(Game(scenario).to_bytes(), tilesets=tables).analysis

    def loaded(game):
        game_map = library.load(game.to_bytes(), tilesets=tables)
        game_map.analysis = analysis
        return game_map

    return loaded


def against_zerg(scenario, race, *orders, name="Player"):
    game = Game(scenario)
    player = game.player(0, race, name)
    game.player(1, "zerg", "July").build(1500, "pool", 82, 13)
    for order in orders:
        player.build(*order)
    return player


def leaky_game(scenario, name="Player"):
    """The ramp wall of `walled_game`, with its barracks one tile too far left."""
    return against_zerg(
        scenario, "terran", (1400, "depot", 19, 27), (2000, "barracks", 20, 29), name=name
    ).game


def test_a_tight_wall_is_reviewed_when_it_is_complete(scenario, load):
    game_map = load(walled_game(scenario))
    terran, zerg = (player.review for player in game_map.replay.players())
    assert (terran.grade, terran.at, terran.frame, terran.plugs_needed) == ("tight", "main", 2000, 0)
    assert (terran.wall.status, terran.fix) == ("sealed", None)
    assert judging.faults(game_map, terran.wall, prerequisites=False) == []
    assert zerg == library.Review("no_wall")


def test_a_late_wall_is_waited_for_unless_a_moment_is_given(scenario, load):
    terran = against_zerg(scenario, "terran", (8000, "depot", 19, 27), (9000, "barracks", 21, 29))
    replay = load(terran.game).replay
    assert (replay.review(0).grade, replay.review(0).frame) == ("tight", 9000)
    assert replay.review(0, 300).grade == "no_wall"
    assert replay.review(0, 400).frame == replay.frame_at(400)


def test_a_wall_whose_gate_flew_off_is_reviewed_as_it_stood(scenario, load):
    terran = against_zerg(scenario, "terran", (1400, "depot", 19, 27), (2000, "barracks", 21, 29))
    review = load(terran.lift(4000, 21, 29).game).replay.review(0)
    assert (review.grade, review.frame) == ("tight", 2000)


def test_a_cancelled_building_is_no_part_of_the_wall(scenario, load):
    terran = against_zerg(scenario, "terran", (1400, "depot", 19, 27), (9000, "barracks", 21, 29))
    assert load(terran.select(9100, 5).cancel(9101).game).replay.review(0).grade == "no_wall"


def test_an_impossible_order_beside_a_tight_wall_leaves_it_tight(scenario, load):
    game_map = load(Game(scenario))
    x, y = next((x, 26) for x in range(16, 10, -1) if not game_map.terrain.buildable[26:28, x : x + 3].all())
    orders = (1400, "depot", 19, 27), (1700, "depot", x, y), (2000, "barracks", 21, 29)
    assert load(against_zerg(scenario, "terran", *orders).game).replay.review(0).grade == "tight"


def test_a_fix_never_puts_marines_outside(scenario, load, monkeypatch):
    def outside_once_tight(wall):
        return {} if wall.plugs else {1: "outside"}

    monkeypatch.setattr("mapkit.replays.fixes.misplaced_spawns", outside_once_tight)
    assert load(leaky_game(scenario)).replay.review(0).fix is None


def test_a_misplaced_building_gets_a_proved_fix(scenario, load):
    game_map = load(leaky_game(scenario))
    review = game_map.replay.review(0)
    assert (review.grade, review.plugs_needed, review.wall.status) == ("loose", 1, "plugged")
    assert (review.fix.description, review.fix.tile, review.fix.plugs_needed) == (
        "barracks one tile right", (21, 29), 0
    )  # fmt: skip
    for wall in (review.wall, review.fix.wall):
        assert judging.faults(game_map, wall, prerequisites=False) == []


def test_mapkits_own_forge_expand_needs_its_plugs(scenario, load):
    [usual] = load(Game(scenario)).walls("protoss", vs="zerg", start=(8, 9))
    orders = [(1200 + 900 * n, b.type, *b.tile) for n, b in enumerate(usual.buildings)]
    game_map = load(against_zerg(scenario, "protoss", *orders, (9000, "pylon", 12, 14)).game)
    review = game_map.replay.review(0)
    assert (review.grade, review.at, review.plugs_needed) == ("needs_plugs", "front", len(usual.plugs))
    assert review.frame <= orders[-1][0]
    assert judging.faults(game_map, review.wall) == []


def test_a_wall_at_a_further_base_is_reviewed_there(tmp_path):
    builder = judging.valley((8, 6))
    builder.fill(CLIFF, 0, 26, 30, 2).fill(LOW, 20, 26, 5, 2).fill(CLIFF, 50, 26, 30, 2).fill(
        LOW, 52, 26, 5, 2
    )
    builder.base(8, 32, "left").base(66, 32, "right")
    for name, table in builder.tables().items():
        (tmp_path / name).write_bytes(table)
    game = Game(builder.chk())
    game.player(0, "terran").build(4000, "cc", 8, 32).build(5000, "depot", 20, 26).build(
        6000, "barracks", 23, 28
    )
    game.player(1, "protoss")
    game_map = library.load(game.to_bytes(), tilesets=tmp_path)
    review = game_map.replay.review(0)
    assert (review.at, review.frame, review.wall.protects_tiles) == ("base", 6000, ((8, 32),))
    assert judging.faults(game_map, review.wall, prerequisites=False) == []


def test_a_bunker_can_be_part_of_the_line(scenario, load):
    [usual] = load(Game(scenario)).walls("terran", vs="zerg", start=(8, 9))
    depot = next(b for b in usual.buildings if b.type.short_name == "supply_depot")
    orders = [
        (1200 + 900 * n, "bunker" if b is depot else b.type, *b.tile) for n, b in enumerate(usual.buildings)
    ]
    review = load(against_zerg(scenario, "terran", *orders).game).replay.review(0)
    bunker = next(i for i, b in enumerate(review.wall.buildings) if b.tile == depot.tile)
    assert any(bunker in opening.buildings for opening in review.wall.openings)
    assert review.plugs_needed <= len(usual.plugs) + 2


def test_a_protoss_who_shuts_the_ramp_is_walled_in(scenario, load):
    orders = (900, "pylon", 17, 25), (1400, "forge", 19, 27), (2000, "gateway", 21, 29)
    review = load(against_zerg(scenario, "protoss", *orders).game).replay.review(0)
    assert review.at == "main"
    assert library.unit_type("dragoon") in review.walled_in


@pytest.mark.parametrize("sites", [[("barracks", 22, 30)], [("depot", 12, 14), ("barracks", 12, 16)]])
def test_buildings_that_only_stand_near_a_choke_get_no_advice(scenario, load, sites):
    terran = against_zerg(scenario, "terran", *((1400, *site) for site in sites))
    assert load(terran.game).replay.review(0) == library.Review("no_wall")


def test_the_document_the_sentence_and_the_picture(scenario, tables, tmp_path):
    game = leaky_game(scenario, name="\x1b[31m<b>\u202e").save(tmp_path / "game.rep")
    found = document("replay", game, "--tilesets", tables)
    Draft202012Validator(document("schema", "replay")).validate(found)
    wall = found["players"][0]["review"]["wall"]
    assert document("check", game, "-", "--tilesets", tables, stdin=json.dumps(wall))["walls"] == [wall]
    table = mapkit("replay", game, "--tilesets", tables, "--table", "--png", tmp_path / "walls.png").stdout
    first, second = table.strip().splitlines()[2:]
    assert first.startswith("[31m<b> (terran vs zerg): the main wall at 1:24 is loose and needs 1 ")
    assert "with the barracks one tile right it is tight" in first
    assert second == "July (zerg vs terran): no wall."
    with Image.open(tmp_path / "walls.png") as picture:
        assert min(picture.size) > 1.5 * 560


def test_a_folder_of_one_players_games(scenario, tables, tmp_path, monkeypatch):
    for number, game in enumerate(
        [leaky_game(scenario, "Boxer")] * 2 + [walled_game(scenario), leaky_game(scenario)]
    ):
        game.save(tmp_path / f"{number}.rep")
    (tmp_path / "1b.rep").write_bytes(b"not a replay")
    analysed, original = [], MapAnalysis.__init__
    monkeypatch.setattr(MapAnalysis, "__init__", lambda *a, **k: analysed.append(original(*a, **k)))
    arguments = "replay", tmp_path, "--tilesets", tables, "--player"
    lines = mapkit(*arguments, "boxer", "--table", exit_code=1).stdout.strip().splitlines()
    assert len(analysed) == 1
    assert lines[-3].split() == ["all", "0", "1", "0", "2"]
    assert "in 3 of 3 games" in lines[-1] and lines[-1].endswith("the barracks puts its units outside.")
    (tmp_path / "1b.rep").unlink()
    assert [[p["name"] for p in found["players"]] for found in documents(*arguments, "Player")] == [
        ["Player"]
    ]
    assert "they have July, Boxer" in mapkit(*arguments, "Flash", exit_code=1).stderr


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cases/forge_expand", [("no_wall", None, None), ("loose", "front", 4386)]),
        ("cases/late_expansion", [("no_wall", None, None), ("needs_plugs", "front", 3303)]),
        ("cases/spire", [("no_wall", None, None), ("needs_plugs", "front", 2811)]),
        # Two candidate lines lie on the same cells in the gap between the barracks and the depot.
        ("replays/Pole_Star_1.1_tvz", [("no_wall", None, None), ("needs_plugs", "front", 3158)]),
    ],
)
def test_real_games(name, expected):
    path = corpus.ROOT / "players" / f"{name}.rep"
    game_map = library.load(path, tilesets=corpus.ROOT / "tilesets" / "remastered")
    reviews = [player.review for player in game_map.replay.players() if player.review]
    assert [(review.grade, review.at, review.frame) for review in reviews] == expected
    assert judging.faults(game_map, reviews[1].wall, prerequisites=False) == []
