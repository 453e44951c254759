"""`check`, and the JSON that it reads."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cli.harness import CINDER, TWIN, document, mapkit
from mapkit import Building, MapError, Pixel, Tile, Unit, WallPlan, unit_type
from mapkit.formats.user_json import JSON_BYTES
from mapkit.formats.wall_plans import read_wall_plans

WALL = {
    "start_tile": [8, 9],
    "against": "zealot",
    "buildings": [{"type": "Terran_Barracks", "tile": [20, 21]}],
    "plugs": [{"type": "marine", "px": [600, 700]}],
}
TEXT = json.dumps({"note": "café", "walls": [WALL]}, indent=2, ensure_ascii=False)
PLAN = WallPlan(
    Tile(8, 9),
    (Building(unit_type("barracks"), Tile(20, 21)),),
    unit_type("zealot"),
    (Unit(unit_type("marine"), Pixel(600, 700)),),
)


def read(data):
    return read_wall_plans(data, "abc", (96, 96), [Tile(8, 9)])[0]


def changed(**keys):
    return json.dumps({"walls": [WALL | keys]}).encode()


def building(**keys):
    return changed(buildings=[WALL["buildings"][0] | keys])


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        TEXT.replace("\n", "\r\n").encode() + b"\r\n\x1a",
        TEXT.upper().encode(),
        TEXT.replace("start_tile", "startTile").encode(),
        json.dumps(WALL).encode(),
        json.dumps([WALL]).encode(),
        changed(buildings=WALL["buildings"][0]),
        building(tile={"X": 20, "Y": 21}),
        building(tile="20, 21"),
        building(tile=[20.0, "21"]),
        building(type=111),
        building(type=None, type_id=111),
    ],
    ids=lambda _: "",
)
def test_the_ways_a_plan_gets_saved(data):
    assert read(data) == (PLAN,)


@pytest.mark.parametrize(
    ("data", "code", "said"),
    [
        (b" \r\n", "empty", "empty"),
        (b'{"walls": [\r\n  {"a": 1,}]}', "bad_json", "line 2, column"),
        (TEXT.encode("utf-16")[:-1], "bad_json", "not JSON at line"),
        (b"[" * 100_000, "too_large", "nested"),
        (b"9" * 5000, "too_large", "digits"),
        (b" " * (JSON_BYTES + 1), "too_large", "limit"),
        (b"{}", "bad_entry", '"walls" is missing'),
        (b'{"walls": [], "Walls": [1]}', "bad_entry", "walls: is given twice"),
        (b'{"file": "a.scx", "error": {"code": "empty"}}', "bad_entry", "an error from mapkit"),
        (
            changed(start_tile=[1, 1]),
            "unknown_start",
            "walls[0].start_tile: no start at 1,1; this map's starts: 8,9",
        ),
        (changed(against="wraith"), "bad_entry", "walls[0].against: Terran_Wraith is not a unit that walks"),
        (changed(race="teran"), "bad_entry", "did you mean terran"),
        (changed().replace(b"plugs", b"plug"), "bad_entry", 'did you mean "plugs"'),
        (changed(plugs=WALL["plugs"] * 51), "too_large", "walls[0].plugs: too large"),
        (building(type="baracks"), "unknown_type", "walls[0].buildings[0].type: unknown unit type"),
        (building(type="marine"), "bad_entry", "not a building"),
        (building(tile=[640, 672]), "off_map", "walls[0].buildings[0].tile: 640,672 is off the map"),
        (building(tile=[1]), "bad_entry", "tile: expected [x, y], found a list of 1"),
        *(
            (building(tile=[1, y]), "bad_entry", "tile[1]: expected a whole")
            for y in (2.5, True, None, 1e999)
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_position(data, code, said):
    with pytest.raises(MapError) as caught:
        read(data)
    assert caught.value.code == code and said in caught.value.message


KEYS = st.sampled_from(
    [*WALL, "type", "tile", "px", "x", "y", "role", "race", "at", "chokes", "map", "chk_hash"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just("barracks"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.sampled_from([changed, building]), KEYS, VALUES)
def test_any_value_gives_a_plan_or_one_line(make, key, value):
    try:
        assert len(read(make(**{key: value}))) == 1
    except MapError as error:
        assert error.message.startswith("walls[0]") and "\n" not in error.message


def test_check_confirms_what_wall_printed_for_a_whole_pack():
    printed = mapkit("wall", TWIN, "gone.scx", CINDER, "--race", "terran", exit_code=1).stdout
    planned = json.loads(printed.splitlines()[2])["walls"]
    checked = document("check", CINDER, "-", stdin=printed)["walls"]
    keys = ("start_tile", "race", "at", "status", "buildings", "stops", "cost")
    assert [[wall[key] for key in keys] for wall in checked] == [
        [wall[key] for key in keys] for wall in planned
    ]
    assert (
        document("check", TWIN, "-", stdin=(printed.splitlines()[2] + "\n") * 2, exit_code=1)["error"]["code"]
        == "other_map"
    )


def test_a_wall_with_a_building_missing_is_open(tmp_path):
    plan = json.dumps({"walls": [RAMP_WALL | {"buildings": RAMP_WALL["buildings"][1:]}]})
    options = ["--against", "zealot", "--png", tmp_path / "leak.png"]
    [found] = document("check", CINDER, "-", *options, stdin=plan)["walls"]
    assert (found["status"], found["leak"]["type"]) == ("open", "Protoss_Zealot")
    assert (tmp_path / "leak.png").exists()
    assert "leak: zergling gets in" in mapkit("check", CINDER, "-", "--table", stdin=plan).stdout


def test_entries_without_a_wall_keep_their_place(small):
    printed = mapkit("wall", small, "--race", "terran", "--at", "front").stdout
    checked = document("check", small, "-", stdin=printed)["walls"]
    assert [(wall["start_tile"], wall["buildings"]) for wall in checked] == [([8, 18], []), ([36, 18], [])]


def test_a_plan_for_another_edition_gets_a_warning(small):
    plan = json.dumps({"map": {"chk_hash": "0" * 40}, "walls": []})
    assert [warning["code"] for warning in document("check", small, "-", stdin=plan)["warnings"]] == [
        "other_map"
    ]


def test_an_error_names_the_file_at_fault(small, tmp_path):
    assert document("check", small, tmp_path / "plan.json", exit_code=1)["file"] == "plan.json"
    assert "only once" in mapkit("check", "-", "-", exit_code=2).stderr
    assert "one map" in mapkit("check", CINDER.parent, "-", exit_code=2).stderr


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        ([], "bad_entry"),
        ({"start_tile": [8, 9], "at": "choke", "chokes": [99], "buildings": []}, "unknown_choke"),
        ({"map": {"chk_hash": "00"}, "walls": [{"start_tile": [1, 1], "buildings": []}]}, "other_map"),
    ],
)
def test_a_plan_that_means_nothing_here_is_refused(plan, code):
    assert document("check", CINDER, "-", stdin=json.dumps(plan), exit_code=1)["error"]["code"] == code


def test_a_document_stored_in_format_1_still_opens():
    stored = Path(__file__).with_name("walls_format_1.json")
    [before] = json.loads(stored.read_bytes())["walls"]
    [after] = document("check", CINDER, stored)["walls"]
    assert set(before) <= set(after)
    assert all(after[key] == before[key] for key in ("status", "buildings", "against", "at"))
    assert [plug | {"slack_px": 0} for plug in after["plugs"]] == [
        p | {"slack_px": 0} for p in before["plugs"]
    ]


RAMP_WALL = {
    "start_tile": [8, 9],
    "buildings": [{"type": "depot", "tile": [19, 27]}, {"type": "barracks", "tile": [21, 29]}],
}


def checked(plan, *options):
    return document("check", CINDER, "-", *options, stdin=json.dumps(plan))


@pytest.mark.parametrize(("lifted", "status"), [(True, "open"), ("true", "open"), (False, "sealed")])
def test_a_building_may_be_marked_as_lifted(lifted, status):
    depot, barracks = RAMP_WALL["buildings"]
    answer = checked(RAMP_WALL | {"buildings": [depot, barracks | {"lifted": lifted}]})
    assert (answer["walls"][0]["status"], answer["warnings"]) == (status, [])
    assert checked(answer) == answer


def test_keys_that_mean_nothing_are_named_in_a_warning():
    depot, barracks = RAMP_WALL["buildings"]
    wall = RAMP_WALL | {"colour": "red", "buildings": [depot, barracks | {"flying": True}]}
    [warning] = checked({"against": "zealot", "walls": [wall]})["warnings"]
    assert warning["code"] == "unknown_key"
    assert warning["message"].endswith(
        '"against" outside a wall, "colour" in walls[0], "flying" in walls[0].buildings[1]'
    )


def test_a_document_from_analyze_has_no_unknown_key():
    assert checked(document("analyze", CINDER, "--include", "chokes,walls"))["warnings"] == []


def test_nothing_that_wall_prints_is_an_unknown_key():
    printed = document("wall", CINDER, "--race", "protoss", "--start", "8,9")
    assert printed["walls"][0]["plugs"]
    assert checked(printed)["warnings"] == []


def test_cleared_lists_what_is_taken_to_be_gone():
    [wall] = checked(RAMP_WALL, "--cleared")["walls"]
    assert wall["status"] == "open" and wall["assumed_gone"]


def test_the_table_names_the_choke_that_was_asked_for():
    blocked = next(choke["id"] for choke in document("chokes", CINDER)["chokes"] if choke["blocked_by"])
    asked = ["--race", "terran", "--start", "8,9", "--at", str(blocked), "--table"]
    assert f"terran at choke {blocked}," in mapkit("wall", CINDER, *asked).stdout
    plan = json.dumps(RAMP_WALL | {"at": "choke", "chokes": [blocked]})
    assert f"terran at choke {blocked}," in mapkit("check", CINDER, "-", "--table", stdin=plan).stdout
