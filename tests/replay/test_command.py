"""`mapkit replay` and `Map.replay`, on made-up games and on real ones."""

import json

import pytest
from jsonschema import Draft202012Validator

import corpus
import mapkit as library
from cli.harness import document, documents, mapkit
from formats.crafted import refused
from mapmaker import CLIFF, MapBuilder
from replay.recorder import CINDER, FORMATS, Game, walled_game


@pytest.fixture(scope="module")
def game(scenario, tables):
    return walled_game(scenario).save(tables / "game.rep")


def players(game, tables, seconds=300):
    return library.load(game.to_bytes(), tilesets=tables).replay.players(seconds)


def sites(buildings):
    return [(building.type.short_name, *building.tile) for building in buildings]


@pytest.mark.parametrize("version", FORMATS)
def test_players_buildings_and_walls(scenario, tables, version):
    data = walled_game(scenario, version=version).to_bytes()
    found = document("replay", "-", "--tilesets", tables, stdin=data)
    terran, zerg = found["players"]
    assert (found["frames"], found["until_frame"], found["warnings"]) == (12_000, 7143, [])
    assert [terran[key] for key in ("slot", "name", "race", "vs")] == [0, "Boxer", "terran", "zerg"]
    assert (terran["start_tile"], zerg["start_tile"]) == ([8, 9], [84, 9])
    assert terran["buildings"] == [
        {"type": "Terran_Supply_Depot", "type_id": 109, "tile": [19, 27], "frame": 1400, "doubt": None},
        {"type": "Terran_Barracks", "type_id": 111, "tile": [21, 29], "frame": 2000, "doubt": None},
        {"type": "Terran_Supply_Depot", "type_id": 109, "tile": [8, 16], "frame": 3000, "doubt": None},
    ]
    main, front = terran["walls"]
    assert (main["at"], main["status"], main["against"]) == ("main", "sealed", "Zerg_Zergling")
    assert [building["tile"] for building in main["buildings"]] == [[19, 27], [21, 29]]
    assert (front["at"], front["status"]) == ("front", "open")
    assert [wall["buildings"] for wall in zerg["walls"]] == [[], []]
    assert "secret" not in json.dumps(found)


def test_the_verdict_is_that_of_check_and_follows_the_schema(game, tables):
    found = document("replay", game, "--tilesets", tables, "--until", "3:40")
    Draft202012Validator(document("schema", "replay")).validate(found)
    walls = found["players"][0]["walls"]
    assert walls[0]["status"] == "open" and walls[0]["leak"]
    assert (
        document("check", game, "-", "--tilesets", tables, stdin=json.dumps({"walls": walls}))["walls"]
        == walls
    )


def test_cleared_opens_the_back_door(game, tables):
    found = document("replay", game, "--tilesets", tables, "--cleared")
    assert found["players"][0]["walls"][0]["status"] == "open"


def test_an_impossible_number_of_buildings_is_refused(scenario, tables):
    game = Game(scenario)
    protoss = game.player(0, "protoss")
    for number in range(1001):
        protoss.build(number, "pylon", number % 40 * 2, number // 40 * 2)
    with refused("too_large", "buildings of one player"):
        players(game, tables)


def test_the_wall_through_time(game, tables):
    replay = library.load(game, tilesets=tables).replay
    statuses = [
        replay.wall(0, "main", seconds).status for seconds in (0, 83, 84, 209, 210, 231, float("inf"))
    ]
    assert statuses == ["open", "open", "sealed", "sealed", "open", "sealed", "sealed"]
    assert replay.frame_at(10**400) == replay.frames
    for wrong in ({"name": 3}, {"review_seconds": "soon"}):
        with pytest.raises(library.MapError):
            replay.players(**wrong)
    for seconds in (-1, float("nan")):
        with refused("out_of_range"):
            replay.players(seconds)
    with refused("unknown_place"):
        replay.wall(5, "main")
    assert library.load(CINDER).replay is None


def test_a_picture_of_a_moment_before_any_wall(game, tables, tmp_path):
    mapkit("replay", game, "--tilesets", tables, "--until", "0:10", "--png", tmp_path / "none.png")
    assert (tmp_path / "none.png").stat().st_size


def test_a_wall_takes_the_pylon_that_powers_it_however_far_back_that_stands(scenario, tables):
    game = Game(scenario)
    protoss = game.player(0, "protoss")
    protoss.build(900, "pylon", 14, 5).build(1000, "pylon", 12, 14).build(2000, "forge", 12, 18)
    main = players(game, tables)[0].walls[0]
    assert [(b.tile, b.role) for b in main.buildings] == [((12, 14), "support"), ((12, 18), "wall")]
    assert main.faults == ()


def test_a_wall_far_behind_the_choke_is_found(tmp_path):
    builder = MapBuilder(96, 40)
    builder.fill(CLIFF, 24, 0, 20, 18).fill(CLIFF, 24, 20, 12, 20).fill(CLIFF, 36, 19, 8, 21)
    builder.base(8, 18, "left", start=True).base(80, 18, "right", start=True)
    for name, table in builder.tables().items():
        (tmp_path / name).write_bytes(table)
    game = Game(builder.chk())
    game.player(0, "terran").build(900, "depot", 14, 5).build(1000, "depot", 24, 18)
    game.player(1, "protoss")
    main = players(game, tmp_path)[0].walls[0]
    assert (main.status, sites(main.buildings)) == ("sealed", [("supply_depot", 24, 18)])


def test_observers_and_computers(scenario, tables):
    game = Game(scenario)
    game.player(0, "terran").build(1400, "depot", 19, 27)
    game.player(1, "protoss", computer=True)
    game.player(4, "zerg", "Watcher")
    replay = library.load(game.to_bytes(), tilesets=tables).replay
    terran, _, watcher = replay.players()
    assert (terran.vs, terran.walls[0].against.short_name) == ("protoss", "zealot")
    assert (watcher.start_tile, watcher.walls) == (None, ())
    assert [warning.code for warning in replay.warnings] == ["computer_player"]


def test_a_player_who_builds_only_at_another_start_is_doubted(scenario, tables):
    game = Game(scenario)
    game.player(1, "terran").build(1400, "depot", 19, 27)
    game.player(6, "terran").build(1400, "depot", 10, 20)
    warnings = library.load(game.to_bytes(), tilesets=tables).replay.warnings
    assert [warning.code for warning in warnings] == ["start_in_doubt", "no_start"]


def test_a_map_is_an_error_unless_it_only_shares_the_folder(game, tables, tmp_path):
    assert document("replay", CINDER, exit_code=1)["error"]["code"] == "not_a_replay"
    for file in (game, CINDER):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    assert [found["map"]["file"] for found in documents("replay", tmp_path, "--tilesets", tables)] == [
        "game.rep"
    ]


@pytest.mark.parametrize("time", ["5", "4:60", "-1:00", "5.30", ""])
def test_a_time_that_is_none(game, time):
    assert "such as 4:30" in mapkit("replay", game, "--until", time, exit_code=2).stderr


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("file", "seconds", "at", "expected"),
    [
        ("Python_1.3_iCCup_tvp", 200, "main", {(61, 0), (64, 4), (62, 2)}),
        ("Pole_Star_1.1_tvp", 300, "front", {(37, 112), (33, 112), (40, 112)}),
    ],
)
def test_terran_walls_in_real_games(file, seconds, at, expected):
    path = corpus.ROOT / "players" / "replays" / f"{file}.rep"
    replay = library.load(path, tilesets=corpus.ROOT / "tilesets" / "remastered").replay
    [terran] = [player for player in replay.players(walls=False) if player.race == "terran"]
    wall = replay.wall(terran.slot, at, seconds)
    assert {b.tile for b in wall.buildings if not b.type.is_depot} == expected
    assert (wall.status, wall.faults) == ("sealed" if at == "main" else "open", ())
