"""Options as people type them: repeated, abbreviated, or naming an input as an output."""

import json
import os
import subprocess

import numpy as np
import pytest

import corpus
import mapkit as library
from cli.harness import CINDER, COMMAND, SAMPLES, arena, document, documents, mapkit, snapshot_of
from mapmaker import MapBuilder

WALL = [{"type": "depot", "tile": [19, 27]}, {"type": "barracks", "tile": [21, 29]}]
# At the arena's ramp, with a gap of 25 px between them.
LOOSE = [{"type": "barracks", "tile": [18, 18]}, {"type": "depot", "tile": [19, 21]}]
PLAN = json.dumps({"walls": [{"start_tile": [8, 9], "buildings": WALL}]})


def wall(path, line):
    [found] = document("wall", path, *line.split("|"))["walls"]
    return found


@pytest.mark.parametrize(
    "typed",
    [
        "--race|T|--start|9|--buildings|barracks|--buildings|depot|--buildings=depot",
        "--race|t|--start|9 o'clock|--buildings|Barracks, 2 depots",
        "--race|terran|--start|9:00|--buildings|111,109:2",
        "--race|terran|--start|8,18|--buildings|1x rax,depot x2",
        "--race|terran|--start|8,|18|--buildings|rax,|depot,|depot",
        "--race|terran|--start|8|18|--buildings=rax|,|2|supply|depots",
        "--buildings|rax|depot|depot|--race|terran|--start|9",
    ],
)
def test_other_spellings_give_the_same_wall(small, typed):
    plain = wall(small, "--race|terran|--start|8,18|--buildings|barracks,depot,depot")
    assert plain["buildings"] and wall(small, typed) == plain


def test_an_unquoted_list_ends_at_a_map_or_at_an_error(small, monkeypatch):
    monkeypatch.chdir(small.parent)
    small.rename("arena")
    found = document("analyze", "--include", "info,", "terrain", "arena")
    assert found["parts"] == ["info", "terrain"]
    gone = document("analyze", "--include", "info,", "gone.scx", exit_code=1)
    assert gone["error"]["code"] == "not_found"
    result = mapkit("wall", "arena", "--race", "t", "--buildings", "rax,", "depot", "dpot", exit_code=2)
    assert "unknown unit type 'dpot'; did you mean depot" in result.stderr and result.stdout == ""
    route = document("path", "arena", "--unit", "dark", "templar", "300,400", "400,400")["path"]
    assert route["unit"] == "Protoss_Dark_Templar"


def test_the_names_that_players_use():
    typed = ["cyber", "core", "engi", "ebay", "fact", "acad", "creep", "hydra den", "evo"]
    meant = "cybernetics_core cybernetics_core engineering_bay engineering_bay factory academy creep_colony"
    meant += " hydralisk_den evolution_chamber"
    assert [library.unit_type(name).short_name for name in typed] == meant.split()


def test_a_wildcard_matches_in_either_case(pack):
    (pack / "b.scx").rename(pack / "[B]b.SCX")
    found = documents("info", pack / "*.scx", pack / "[b]*.Scx")
    assert [each["map"]["file"] for each in found] == ["[B]b.SCX", "a.scx", "c.scx", "[B]b.SCX"]


@pytest.mark.parametrize("array", [np.array([1, 2]), np.array(["tight", "tile"]), np.array([])])
def test_an_array_in_place_of_a_word(small, array):
    game_map = library.load(small)
    for call in (
        lambda: game_map.walls("terran", style=array),
        lambda: game_map.planes(resolution=array),
        lambda: game_map.check(library.WallPlan((8, 18), [], style=array)),
    ):
        with pytest.raises(library.MapError) as refusal:
            call()
        assert refusal.value.code == "bad_argument"


def test_a_repeated_option_with_one_value_warns(small):
    result = mapkit("path", small, "--unit", "ling", "--unit=goon", "--", "300,400", "400,400")
    assert json.loads(result.stdout)["path"]["unit"] == "Protoss_Dragoon"
    assert result.stderr == "warning: --unit is given 2 times; only the last, goon, counts\n"
    assert "--indent is given 2" in mapkit("tilesets", "status", "--indent", 1, "--indent", 2).stderr
    assert mapkit("info", small, "--indent", 1, "--indent", 1, "--table", "--table").stderr == ""


@pytest.mark.parametrize("units", [("zergling", "zealot"), ("zealot", "marine"), ("zergling", "ghost")])
def test_a_wall_stops_every_unit_named(small, units):
    found = wall(small, "--race|terran|--start|9|--against|{}|--against|{}".format(*units))
    assert {library.unit_type(unit).name for unit in units} <= set(found["stops"])


def test_check_fails_a_wall_for_any_unit_named(small):
    loose = json.dumps({"walls": [{"start_tile": [8, 18], "buildings": LOOSE}]})
    line = ["check", small, "-", "--against", "ultralisk"]
    assert document(*line, stdin=loose)["walls"][0]["status"] == "sealed"
    [judged] = document(*line, "--against", "zergling", "--against", "dragoon", stdin=loose)["walls"]
    assert (judged["status"], judged["against"]) == ("open", "Zerg_Zergling")


def test_clock_positions():
    game_map = library.load(SAMPLES / "four_winds.scx")
    by_hour = [game_map.start_at(hour).tile for hour in (11, "1", "5 o'clock", 7.0)]
    assert [(x < 64, y < 64) for x, y in by_hour] == [(1, 1), (0, 1), (0, 0), (1, 0)]
    with pytest.raises(library.MapError, match=r"no start at 6 o'clock.* 8,9 \(1[01] o'clock\)"):
        library.load(CINDER).start_at(6)
    assert "from 1 to 12" in mapkit("wall", CINDER, "--race", "t", "--start", 13, exit_code=2).stderr


def test_an_hour_between_two_starts_is_refused():
    builder = MapBuilder(96, 96).base(34, 8, "left", start=True).base(58, 8, "right", start=True)
    with pytest.raises(library.MapError, match="could be two starts"):
        library.load(builder.archive()).start_at(12)


@corpus.each([name for name in corpus.SSCAIT if "Python" in name])
def test_the_hours_that_players_use(name):
    game_map = corpus.load(name)
    assert {game_map.start_at(hour).tile for hour in (12, 2, 6, 8)} == set(game_map.start_tiles)


@pytest.mark.parametrize("output", ["plan.json", "./sub/../plan.json", "link.png"])
def test_no_picture_replaces_the_plan(tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "plan.json").write_text(PLAN)
    os.link("plan.json", "link.png")
    assert (
        "overwrite 'plan.json'" in mapkit("check", CINDER, "plan.json", "--png", output, exit_code=2).stderr
    )
    assert (tmp_path / "plan.json").read_text() == PLAN


def test_no_picture_replaces_the_file_on_standard_input(tmp_path):
    (plan := tmp_path / "plan.json").write_text(PLAN)
    with plan.open() as file:
        result = subprocess.run(
            [*COMMAND, "check", CINDER, "-", "--png", plan], stdin=file, capture_output=True
        )
    assert result.returncode == 2 and plan.read_text() == PLAN


@pytest.mark.parametrize(
    "line",
    [
        "info map.png --png map.png",
        "info map.png --png .",
        "terrain map.npz map.png --npz map.npz --size 64",
        "terrain map.png --npz both --png both",
        "analyze map.png --config bot.toml --png bot.toml",
        "info map.png --png jungle.cv5",
    ],
)
def test_no_output_replaces_another_file_of_the_command(tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    files = {"map.png": arena().archive(), "map.npz": arena().archive(), "bot.toml": b"walls.a.race = 'T'"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert "would overwrite" in mapkit(*line.split(), exit_code=2).stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_a_folder_is_searched_for_snapshots_and_no_other_json(pack):
    text = json.dumps(snapshot_of(library.load(pack / "a.scx")))
    for name in ("seen.SNAPSHOT.json", "notes.json"):
        (pack / name).write_text(text)
    found = [each["map"] for each in documents("info", pack)]
    assert [each["file"] for each in found] == ["a.scx", "b.scx", "c.scx", "seen.SNAPSHOT.json"]
    assert found[0]["fingerprint"] == found[-1]["fingerprint"] is not None
