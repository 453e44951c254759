"""Real output against `mapkit schema`."""

import json

import pytest
from jsonschema import Draft202012Validator

import corpus
from cli.harness import CINDER, arena, document, documents, mapkit
from mapkit.cli import COMMANDS

LEAKY = {"start_tile": [8, 9], "buildings": [{"type": "barracks", "tile": [14, 14]}]}
ILLEGAL = {"start_tile": [8, 9], "buildings": [{"type": "gateway", "tile": [8, 9]}]}
ENEMIES = {"units": [{"type": "sieged_tank", "px": [900, 1400]}]}
# These print no document, except for `replay`, whose schema is tested in tests/replay.
NO_RUN = {"schema", "view", "client", "guide", "replay"}
RUNS = {
    "info": ([CINDER], None),
    "terrain": ([CINDER], None),
    "bases": ([CINDER], None),
    "chokes": ([CINDER], None),
    "wall": ([CINDER, "--race", "protoss", "--start", "8,9", "--defenses", 1, "--alternatives", 1], None),
    "check": ([CINDER, "-"], json.dumps({"walls": [LEAKY, ILLEGAL]})),
    "path": ([CINDER, "300,400", "2700,400", "--unit", "dragoon"], None),
    "features": ([CINDER], None),
    "layout": ([CINDER, "--race", "terran", "--start", "8,9"], None),
    "spots": (["-"], arena().archive()),
    "threat": ([CINDER, "-"], json.dumps(ENEMIES)),
    "analyze": (["-", "--include", "all"], arena().archive()),
    "tilesets": (["status"], None),
}


def validator(*command):
    """Stricter than what is published: a key that the schema does not know is an error here."""
    schema = document("schema", *command)
    Draft202012Validator.check_schema(schema)
    for definition in schema["$defs"].values():
        if "properties" in definition:
            definition["additionalProperties"] = False
    return Draft202012Validator(schema)


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - NO_RUN))
def test_every_command(command):
    arguments, stdin = RUNS[command]
    found = document(command, *arguments, stdin=stdin)
    strict = validator(command)
    strict.validate(found)
    assert not strict.is_valid(found | {"warnings": ["prose"]})


def test_errors_receipts_the_index_and_unknown_terrain(tmp_path):
    bare = arena().save(tmp_path / "bare.chk")
    found = documents(
        "analyze", bare, "gone", "--include", "bases", "--out-dir", tmp_path, "-j1", exit_code=1
    )
    [stored] = [json.loads(path.read_bytes()) for path in tmp_path.glob("?" * 40 + ".json")]
    index = json.loads((tmp_path / "index.json").read_bytes())
    assert all(map(validator("analyze").is_valid, [*found, stored]))
    assert validator("index").is_valid(index)
    assert all(map(validator().is_valid, [*found, stored, index, document("bases", bare)]))


def test_the_schema_is_not_lax(small):
    found, strict = document("bases", small), validator("bases")
    assert not strict.is_valid({key: value for key, value in found.items() if key != "starts"})
    assert not strict.is_valid(found | {"bases": [found["bases"][0] | {"tile": [1, 2, 3]}]})
    assert "not one of" in mapkit("schema", "walls", exit_code=2).stderr


@corpus.whole
@corpus.each(corpus.files("maps/special"))
def test_real_maps(name):
    found = document("analyze", corpus.path(name), "--tilesets", corpus.ROOT / "tilesets" / "remastered")
    assert list(validator("analyze").iter_errors(found)) == []


def test_every_key_is_described():
    definitions = document("schema")["$defs"].items()
    keys = ((name, *key) for name, each in definitions for key in each.get("properties", {}).items())
    assert [f"{name}.{key}" for name, key, about in keys if not about.get("description")] == []


def test_a_key_is_described_by_the_comment_on_its_field():
    header = document("schema", "info")["$defs"]["MapHeader"]["properties"]
    assert header["chk_hash"]["description"] == "The scenario's SHA-1."
    assert header["hash"]["description"].endswith("gives it; null for a scenario or a replay.")
