"""Programs and files made for any locked release keep working. lock.py says how to lock one."""

import ast
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import mapkit
from contract import changes, surface
from mapkit.cli import cli

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())
# Only the files of 0.1 are kept, since 0.2 has all its names.
WITH_NAMES = [path for path in RELEASES if (path / "library.json").exists()]
each_with_names = pytest.mark.parametrize("release", WITH_NAMES, ids=lambda path: path.name, indirect=True)


def read(path):
    return json.loads(Path(path).read_bytes())


def printed(line):
    """The first document that a command line prints."""
    result = CliRunner().invoke(cli, line.split())
    assert result.exit_code == 0, result.stderr
    return first_document(result.stdout)


def first_document(text):
    return json.JSONDecoder().raw_decode(text)[0]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path, monkeypatch):
    """A release's folder. The current folder holds the files that it wrote."""
    with zipfile.ZipFile(request.param / "files.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MAPKIT_TILESETS", raising=False)
    monkeypatch.setenv("MAPKIT_DATA_DIR", "data")
    return request.param


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return surface.library(tmp_path_factory.mktemp("library"))


@each_with_names
def test_commands_and_options(release):
    assert list(changes.in_commands(read(release / "commands.json"), surface.commands())) == []


@each_with_names
def test_python_names(release, library):
    assert set(changes.in_library(read(release / "library.json"), library)) == set()


@each_with_names
def test_the_keywords_of_walls_and_their_defaults(release):
    _, _, *keywords = read(release / "library.json")["Map"]["walls"]["parameters"]
    defaults = {name: ast.literal_eval(value) for name, value in (each.split("=") for each in keywords)}
    game_map = mapkit.load("arena.scx")
    assert game_map.walls("terran", **defaults) == game_map.walls("terran")


@each_with_names
def test_schemas(release):
    old = read(release / "schema.json")
    new = printed("schema")
    for choice in old["else"]["anyOf"]:
        command = choice["$ref"].rpartition("/")[2]
        assert list(changes.in_schema(old, new, command)) == []


@each_with_names
def test_command_lines_still_print_every_key(release):
    for name, line in read(release / "runs.json").items():
        old = first_document(Path(name).read_text(encoding="utf-8"))
        assert list(changes.in_document(old, printed(line))) == [], line


def test_stored_walls_are_judged_as_before(release):
    cinder = Path("analyzed", read("info.json")["map"]["chk_hash"] + ".json")
    for file in ("wall.json", "check.json", cinder):
        stored = [wall for wall in read(file)["walls"] if wall["buildings"]]
        judged = [wall for wall in printed(f"check cinder_pass.scm {file}")["walls"] if wall["buildings"]]
        assert stored
        for old, new in zip(stored, judged, strict=True):
            assert new["status"] == old["status"]
            assert [each["tile"] for each in new["buildings"]] == [each["tile"] for each in old["buildings"]]


def test_an_analyze_folder_is_upgraded_without_loss(release):
    old_index = read("analyzed/index.json")
    arena = Path("analyzed", read("bare.json")["map"]["chk_hash"] + ".json")
    [cinder] = set(Path("analyzed").glob("?" * 40 + ".json")) - {arena}
    old_arena, old_cinder = read(arena), cinder.read_bytes()

    printed("analyze arena.scx --out-dir analyzed --jobs 1 --include info")

    index = read("analyzed/index.json")
    assert old_index["files"].items() <= index["files"].items()
    for old, new in zip(old_index["maps"], index["maps"], strict=True):
        assert old.items() <= new.items()
    assert cinder.read_bytes() == old_cinder
    assert list(changes.in_document(old_arena, read(arena))) == []


@pytest.mark.parametrize("release", RELEASES[1:2], ids=["0.2.0"], indirect=True)
def test_named_walls_stored_without_their_requests_are_not_dropped(release):
    stored = Path(shutil.copy("named.json", f"analyzed/{read('named.json')['map']['chk_hash']}.json"))
    line = "analyze arena.scx --out-dir analyzed --include info"
    assert first_document(CliRunner().invoke(cli, line.split()).stdout)["error"]["code"] == "would_drop"
    assert stored.read_bytes() == Path("named.json").read_bytes()
    printed(f"{line} --config bot.toml")
    assert read(stored)["parts"] == read("named.json")["parts"]
    assert list(changes.in_document(read("named.json"), read(stored))) == []


def test_arrays_keep_their_names_types_and_shapes(release):
    printed("terrain cinder_pass.scm --npz today.npz")
    with np.load("planes.npz") as old, np.load("today.npz") as new:
        assert old["format"] == new["format"]
        for name in old.files:
            assert (new[name].dtype, new[name].shape) == (old[name].dtype, old[name].shape), name
        assert np.array_equal(old["walkable"], new["walkable"])


def test_imported_tile_tables_are_still_found(release):
    digest = read("bare.json")["map"]["tile_tables"]
    assert digest is not None
    assert printed("info arena.chk")["map"]["tile_tables"] == digest
    shutil.move("data/tilesets", "elsewhere")
    assert printed("info arena.chk --tilesets elsewhere")["map"]["tile_tables"] == digest


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        ("commands.json", '"--max-plugs"', '"--plugs"'),
        ("commands.json", '"default": 3', '"default": 2'),
        ("commands.json", '"required": false', '"required": true'),
        ("library.json", '"holds_with_gas"', '"holds_gas"'),
        ("library.json", '"max_plugs=3"', '"max_plugs=2"'),
        ("library.json", '"race", "*"', '"race", "place", "*"'),
        ("library.json", '"order": ["x", "y"]', '"order": ["x", "y", "z"]'),
        ("library.json", '"holds": ["Tile"]', '"holds": ["Pixel"]'),
        ("schema.json", '"span_px"', '"span"'),
        ("schema.json", '"sealed"', '"closed"'),
        ("schema.json", '"width_px": {"type": "integer"}', '"width_px": {"type": "string"}'),
    ],
)
def test_a_break_is_noticed(file, before, after):
    text = (WITH_NAMES[0] / file).read_text(encoding="utf-8")
    compare = {
        "commands.json": changes.in_commands,
        "library.json": changes.in_library,
        "schema.json": lambda old, new: changes.in_schema(old, new, "wall"),
    }[file]
    assert not list(compare(json.loads(text), json.loads(text)))
    assert list(compare(json.loads(text), json.loads(text.replace(before, after))))
