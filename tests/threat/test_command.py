"""`mapkit threat`."""

import json

import jsonschema
import pytest
from click.testing import CliRunner
from PIL import Image

from mapkit.cli import cli
from mapmaker import WATER, MapBuilder

ENEMIES = {"units": [{"type": "Terran_Marine", "px": [400, 400]}, {"type": "sunken", "px": [320, 1024]}]}


@pytest.fixture
def run(tmp_path):
    arena = MapBuilder(48, 40).fill(WATER, 36, 0, 6, 40).save(tmp_path / "arena.scx")

    def invoke(*flags, enemies=ENEMIES):
        data = enemies if isinstance(enemies, bytes) else json.dumps(enemies)
        return CliRunner().invoke(cli, ["threat", str(arena), "-", *map(str, flags)], input=data)

    return invoke


def test_the_whole_answer_follows_its_schema_and_is_drawn(run, tmp_path):
    result = run("--from", "500,400", "--to", "60,400", "--levels", "0,20", "--png", tmp_path / "heat.png")
    document = json.loads(result.stdout)
    jsonschema.validate(document, json.loads(CliRunner().invoke(cli, ["schema", "threat"]).stdout))
    threat = document["threat"]
    assert (len(threat["dps_by_tile"]), threat["dps_by_tile"][12][12]) == (40, 9.524)
    assert [contour["dps"] for contour in threat["contours"]] == [0, 0, 20]
    assert threat["safe_px"] == [546, 400]
    assert (threat["route_px"][0], threat["route_px"][-1]) == ([500, 400], [60, 400])
    with Image.open(tmp_path / "heat.png") as picture:
        assert picture.format == "PNG"


def test_air_units_ignore_a_sunken_and_nothing_unasked_is_answered(run):
    threat = json.loads(run("--air").stdout)["threat"]
    assert (threat["unit"], threat["dps_by_tile"][32][10]) == ("Zerg_Mutalisk", 0)
    assert threat["safe_px"] is threat["route_px"] is None


def test_no_route_is_an_answer_with_a_warning(run):
    result = run("--from", "500,400", "--to", "1480,400")
    assert result.exit_code == 0
    assert [warning["code"] for warning in json.loads(result.stdout)["warnings"]] == ["no_route"]


@pytest.mark.parametrize(
    ("upgrade", "safe_x"), [(True, 578), ("TRUE", 578), (1, 578), (False, 546), (None, 546)]
)
def test_an_entry_carries_its_range_upgrade(run, upgrade, safe_x):
    result = run("--from", "500,400", enemies=[ENEMIES["units"][0] | {"range_upgrade": upgrade}])
    assert json.loads(result.stdout)["threat"]["safe_px"] == [safe_x, 400]


def test_repeated_levels_add_up(run):
    assert run("--levels", "0", "--levels", "20").stdout == run("--levels", "0,20").stdout != run().stdout


def test_the_table_sums_up(run):
    assert "nearest safe spot: 546,400" in run("--from", "500,400", "--table").stdout


@pytest.mark.parametrize(
    "enemies",
    [
        json.dumps(ENEMIES, indent=2).replace("\n", "\r\n").encode("utf-16"),
        ENEMIES["units"],
        {"Units": [{"type_id": 0, "px": {"x": 400, "y": 400}}, {"TYPE": "Sunken Colony", "tile": [9, 31]}]},
    ],
)
def test_other_spellings_give_the_same_answer(run, enemies):
    assert run(enemies=enemies).stdout == run().stdout


@pytest.mark.parametrize(
    ("enemies", "code", "words"),
    [
        (b'{"units": [', "bad_json", "line 1"),
        ([{"type": "goon", "px": [1, 1], "range_upgrade": 64}], "bad_entry", "true or false"),
        ([{"type": "goon", "px": [1, 1], "range_upgraded": True}], "bad_entry", "did you mean"),
        ({"enemies": []}, "bad_entry", '"units" is missing'),
        ({"units": [{"type": "marine"}]}, "bad_entry", 'units[0]: "px" is missing'),
        ({"units": [{"type": "zelot", "px": [1, 1]}]}, "unknown_type", "units[0].type"),
        ({"units": [*ENEMIES["units"], {"type": "scv", "px": [1, 1280]}]}, "off_map", "units[2].px"),
        ({"units": [{"type": "cannon", "tile": [47, 1]}]}, "off_map", "units[0].tile"),
    ],
)
def test_a_wrong_entry_is_named_and_nothing_is_drawn(run, tmp_path, enemies, code, words):
    result = run("--png", tmp_path / "heat.png", enemies=enemies)
    error = json.loads(result.stdout)["error"]
    assert (result.exit_code, error["code"]) == (1, code)
    assert words in error["message"]
    assert not (tmp_path / "heat.png").exists()


@pytest.mark.parametrize(
    "flags", ["--to 1,1", "--seconds nan", "--caution -1", "--levels 0,x", "--air --unit scv"]
)
def test_wrong_usage_names_the_flag(run, flags):
    result = run(*flags.split())
    assert result.exit_code == 2
    assert flags.split()[0] in result.stderr
