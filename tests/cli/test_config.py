"""`analyze --config`."""

import inspect
import json
import re

import click
import pytest

from cli.harness import ROOT, document, mapkit
from cli.test_schema import validator
from mapkit import Map
from mapkit.cli import cli
from mapkit.cli.config import read_config
from mapkit.planning.walls import request

CONFIG = """\
# Walls for our bot, café edition
[walls.ramp]
race = "terran"
start = 9
against = ["zealot", "dragoon"]
buildings = { barracks = 1, depot = 2 }
max-plugs = 0
avoid = [[1, 1], "2,2"]

[[layouts]]
name = "small"
race = "T"
start = [8, 18]
buildings = ["academy"]
"""


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "bot.toml"
    path.write_text(CONFIG, encoding="utf-8")
    return path


def test_it_gives_what_the_commands_give_under_each_name(small, config):
    found = document("analyze", small, "--config", config, "--include", "info")
    options = "--against zealot,dragoon --buildings barracks,depot:2 --max-plugs 0 --avoid 1,1 --avoid 2,2"
    [wall] = document("wall", small, "--race", "terran", "--start", "8,18", *options.split())["walls"]
    [layout] = document("layout", small, "--race", "terran", "--start", 9, "--buildings", "academy")[
        "layouts"
    ]
    assert found["walls"] == [{"name": "ramp", **wall}] and wall["status"] == "sealed"
    assert found["layouts"] == [{"name": "small", **layout}]
    validator("analyze").validate(found)
    assert document("check", small, "-", stdin=json.dumps(found))["warnings"] == []


def test_the_manuals_example(config):
    [example] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/analyze.md").read_text("utf-8"), re.DOTALL)
    config.write_text(example, encoding="utf-8")
    found = read_config(str(config))
    assert (list(found["walls"]), list(found["layouts"])) == (["ffe", "vs_zerg"], ["main"])


def test_flags_and_repeatable_options(config):
    config.write_text(
        """
        layouts.a = {race = "T", no-wall = true, cleared = true}
        layouts.b = {race = "T", wall = true, cleared = false}
        walls.c = {race = "P", vs = "Z", keep = ["forge@3,4", "pylon@1,2"], avoid = [5, 6]}
        """
    )
    found = read_config(str(config))
    assert found["layouts"]["a"] == {"race": "terran", "wall": False, "cleared": True}
    assert found["layouts"]["b"] == {"race": "terran", "wall": True, "cleared": False}
    kept = [{"type": "Protoss_Forge", "tile": [3, 4]}, {"type": "Protoss_Pylon", "tile": [1, 2]}]
    assert found["walls"]["c"] == {"race": "protoss", "vs": "zerg", "keep": kept, "avoid": [[5, 6]]}


def test_slots_keep_clear_of_the_configs_walls(small, config):
    def large_slots(found):
        return [slot["tile"] for slot in found["spots"]["starts"][0]["slots"][0]["large"]]

    x, y = large_slots(document("spots", small))[0]
    config.write_text(f"walls.a = {{race = 'T', keep = 'barracks@{x},{y}'}}")
    found = document("analyze", small, "--config", config, "--include", "spots")
    assert [x, y] in [building["tile"] for building in found["walls"][0]["buildings"]]
    assert large_slots(found) and [x, y] not in large_slots(found)
    assert found["parts"] == ["info", "bases", "chokes", "walls", "spots"]


def test_table_picture_and_exclude(small, config, tmp_path):
    line = ["analyze", small, "--config", config, "--include", "info", "--exclude", "layouts"]
    text = mapkit(*line, "--table", "--png", tmp_path / "map.png").stdout
    assert "ramp: start 8,18" in text and "small: " not in text


def test_the_config_is_part_of_being_up_to_date(small, config, tmp_path):
    def status(text):
        config.write_text(text, encoding="utf-8")
        line = ["analyze", small, "--config", config, "--include", "info", "--out-dir", tmp_path / "out"]
        return document(*line, "--exclude", "layouts")["status"]

    assert status(CONFIG) == "written"
    assert status(CONFIG.replace("max-plugs", "# A comment\nMax_Plugs")) == "up_to_date"
    assert status(CONFIG.replace("max-plugs = 0", "max-plugs = 1")) == "written"
    assert status(CONFIG.replace("max-plugs = 0", "max-plugs = 1").replace("ramp", "door")) == "written"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_as_windows_editors_save_it(config, encoding):
    plain = read_config(str(config))
    config.write_text(CONFIG, encoding=encoding, newline="\r\n")
    assert read_config(str(config)) == plain


@pytest.mark.parametrize(("part", "command"), [("walls", "wall"), ("layouts", "layout")])
def test_every_option_is_a_key_and_an_argument_of_the_library(part, command):
    options = [param for param in cli.get_command(None, command).params if isinstance(param, click.Option)]
    names = {option.name for option in options} - {"tilesets", "indent", "table", "png", "schematic"}
    function = {"walls": request._parse, "layouts": Map.layouts}[part]
    assert names == set(inspect.signature(function).parameters) - {"self"}


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("max-plugs", "max-plug", "line 7, walls.ramp.max-plug: unknown key; did you mean max-plugs"),
        ('race = "T"', 'race = "elf"', "line 12, layouts[0].race: 'elf' is not one of"),
        ('race = "T"', "", "line 10, layouts[0]: race is missing"),
        ('name = "small"', "", "line 10, layouts[0]: needs one name"),
        ("[walls.ramp]", "[wals.ramp]", "line 2, wals: unknown key"),
        ("[walls.ramp]", "[walls]", "line 3, walls.race: expected a table such as [walls.NAME]"),
        ("max-plugs = 0", "max-plugs = 0.5", "line 7, walls.ramp.max-plugs: '0.5' is not a valid integer"),
        ("max-plugs = 0", "max-plugs = 0\nmax_plugs = 1", "line 8, walls.ramp.max_plugs: is given twice"),
        ("max-plugs = 0", "png = 'a.png'", "line 7, walls.ramp.png: unknown key"),
        ('"terran"', "terran", "line 3, column 8"),
        ('"terran"', '"zerg"', "walls.ramp: Terran_Barracks is not a zerg building"),
        (CONFIG, "", "names no wall or layout"),
        (CONFIG, "#" * 70_000, "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_one_line_with_its_place(small, config, before, after, said):
    config.write_text(CONFIG.replace(before, after), encoding="utf-8")
    result = mapkit("analyze", small, "--config", config, exit_code=1)
    assert said in result.stderr and len(result.stderr.splitlines()) == 1 and result.stdout == ""


def test_a_request_that_does_not_fit_a_map_costs_it_only_that_wall(small, config):
    config.write_text("walls.a = {race = 'T', start = 6}\nwalls.b = {race = 'T', start = 3}")
    found = document("analyze", small, "--config", config, "--include", "info")
    assert [wall["name"] for wall in found["walls"]] == ["b"]
    [warning] = found["warnings"]
    assert warning["code"] == "request_skipped" and warning["message"].startswith("walls.a: no start at 6")
