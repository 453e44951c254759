"""What each command prints."""

import numpy as np
import pytest

import mapkit as library
from cli.harness import CINDER, arena, document, documents, mapkit


def test_info(small):
    found = document("info", small)
    assert list(found)[:4] == ["format", "mapkit", "map", "warnings"]
    assert found["start_tiles"] == [[8, 18], [36, 18]]
    assert found["neutrals"][0] == {
        "id": 0, "type": "Resource_Mineral_Field", "type_id": 176, "tile": [2, 16], "px": [96, 528],
        "amount": 1500, "temporary": False,
    }  # fmt: skip


def test_terrain(small):
    found = document("terrain", small)
    assert (len(found["walkable"]), len(found["walkable"][0])) == (160, 192)
    assert found["walkable"][0] == "1" * 88 + "0" * 8 + "1" * 96
    assert found["buildable"][20] == "1" * 22 + "00" + "1" * 24
    assert found["height"][0][0] > found["height"][0][-1] == "0"


def test_bases_has_tables_that_agree_with_the_rush_distances():
    found = document("bases", CINDER)
    one, other = found["starts"]
    [rush] = found["rush_distances"]
    tables = found["distances"]
    assert rush["ground_px"] == tables["ground_px"][one["base"]][other["base"]] > rush["air_px"]
    assert rush["chokes"] == tables["chokes"][other["base"]][one["base"]][::-1]
    assert [rush["chokes"][0], rush["chokes"][-1]] == one["main_chokes"] + other["main_chokes"]
    [island] = [base["id"] for base in found["bases"] if base["island"]]
    assert tables["ground_px"][0][island] is None and tables["chokes"][0][island] is None
    assert not found["resources_only"]


def test_avoid_marks_the_site_and_offers_others(small):
    first, second = document("bases", small, "--avoid", "11,20")["bases"]
    assert first["avoided"] and not second["avoided"] and first["other_sites"]
    assert not any(x <= 11 < x + 4 and y <= 20 < y + 3 for x, y in (s["tile"] for s in first["other_sites"]))
    assert document("bases", small, "--avoid", "48,0", exit_code=1)["error"]["code"] == "off_map"


def test_without_tile_tables(tmp_path):
    bare = arena().save(tmp_path / "bare.scx", tables=False)
    found = document("bases", bare)
    assert found["resources_only"] and found["map"]["tile_tables"] is None and len(found["bases"]) == 2
    assert [warning["code"] for warning in found["warnings"]] == ["no_tile_tables"]
    assert mapkit("info", bare).stderr.startswith("warning: ")
    for command in (["terrain"], ["chokes"], ["wall", "--race", "zerg"], ["analyze"]):
        error = document(*command, bare, exit_code=1)["error"]
        assert error["code"] == "no_tile_tables" and "mapkit tilesets download" in error["message"]


def test_the_tilesets_option(tmp_path):
    for name, data in arena().tables().items():
        (tmp_path / name).write_bytes(data)
    bare = arena().save(tmp_path / "bare.chk")
    assert document("chokes", bare, "--tilesets", tmp_path)["map"]["hash"] is None


def test_chokes_says_what_passes_and_what_clearing_costs():
    found = document("chokes", CINDER)
    start = found["starts"][0]
    ramp = found["chokes"][start["main_chokes"][0]]
    assert ramp["ramp"] == {"high_area": start["main_area"]}
    assert (ramp["largest_unit"], ramp["largest_unit_id"]) == ("Zerg_Ultralisk", 39)
    [door] = [c for c in found["chokes"] if start["main_area"] in c["areas"] and c["blocked_by"]]
    assert door["largest_unit"] is None and door["largest_unit_id"] is None and door["largest_unit_cleared"]
    assert door["minerals_to_mine"] == sum(neutral["amount"] for neutral in door["to_clear"]) > 0
    assert found["area_by_tile"][start["tile"][1]][start["tile"][0]] == start["main_area"]


def test_wall_is_the_librarys_answer():
    options = ["--start", "[8, 9]", "--against", "ZEALOT", "--buildings", "Terran_Barracks, depot:2"]
    [found] = document("wall", CINDER, "--race", "Terran", *options)["walls"]
    pool = ["barracks", "depot", "depot"]
    [wall] = library.load(CINDER).walls("terran", start=(8, 9), against="zealot", buildings=pool)
    assert (found["status"], found["against"], found["against_id"]) == ("sealed", "Protoss_Zealot", 65)
    assert [(b["type_id"], tuple(b["tile"])) for b in found["buildings"]] == [
        (building.type.id, building.tile) for building in wall.buildings
    ]
    assert "Protoss_Zealot" in found["stops"] and found["cost"] == wall.cost._asdict()


def test_no_wall_is_an_answer(small):
    walls = document("wall", small, "--race", "terran", "--at", "natural")["walls"]
    assert {(wall["at"], wall["status"], wall["reason"]["code"]) for wall in walls} == {
        ("front", "none", "no_front")
    }


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--against", "zelot"], "did you mean zealot"),
        (["--against", "wraith"], "flies"),
        (["--start", "8;18"], "two whole numbers"),
        (["--avoid", "1.5,2"], "two whole numbers"),
        (["--at", "ramp"], "neither a place nor a choke id"),
        (["--buildings", "marine"], "not a building"),
        (["--buildings", ","], "name 1 to"),
        (["--buildings", "pylon"], "not a terran building"),
        (["--max-plugs", "999"], "from 0 to"),
    ],
)
def test_what_is_wrong_on_any_map_is_a_usage_error(small, options, said):
    result = mapkit("wall", small, "--race", "terran", *options, exit_code=2)
    assert said in result.stderr and result.stdout == ""


@pytest.mark.parametrize(
    ("options", "code"), [(["--start", "1,1"], "unknown_start"), (["--at", "9"], "unknown_choke")]
)
def test_what_is_wrong_on_this_map_is_an_error_line(small, options, code):
    assert document("wall", small, "--race", "terran", *options, exit_code=1)["error"]["code"] == code


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["info"], "starts: 8,9 84,9"),
        (["terrain"], "buildable"),
        (["bases"], "natural"),
        (["chokes"], "ultralisk"),
        (["wall", "--race", "terran"], "against zergling: sealed"),
        (["analyze", "--include", "bases,chokes"], "once cleared"),
    ],
)
def test_table_and_picture(tmp_path, arguments, shown):
    text = mapkit(*arguments, CINDER, "--table", "--png", tmp_path / "map.png").stdout
    assert text.startswith("Cinder Pass (cinder_pass.scm), 96x96") and shown in text
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_npz_holds_the_librarys_planes(small, tmp_path):
    mapkit(
        "terrain", small, "--npz", tmp_path / "a.npz", "--resolution", "walk", "--scale", "--orientation", 5
    )
    planes = library.load(small).planes(resolution="walk", scaled=True, orientation=5)
    with np.load(tmp_path / "a.npz") as saved:
        assert all(np.array_equal(saved[name], plane) for name, plane in planes.items())


def test_npz_for_several_maps(pack, tmp_path):
    mapkit("terrain", pack, "--npz", tmp_path / "each")
    assert sorted(path.name for path in (tmp_path / "each").iterdir()) == ["a.npz", "b.npz", "c.npz"]
    arena(height=80).save(pack / "a.scx")
    options = ["--npz", tmp_path / "all.npz", "--size", 64, "--all-orientations"]
    too_tall, *others = documents("terrain", pack, *options, exit_code=1)
    assert too_tall["error"]["code"] == "size_too_small"
    with np.load(tmp_path / "all.npz") as saved:
        assert saved["walkable"].shape == (2, 8, 64, 64)
        assert saved["chk_hash"].tolist() == [entry["map"]["chk_hash"] for entry in others]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--scale"], "needs --npz"),
        (["--npz", "all.npz"], "--size to stack"),
        (["--npz", "out", "--size", "0"], "not a size"),
        (["--npz", "out", "--size", "64x48", "--all-orientations"], "square"),
        (["--npz", "out", "--orientation", "0", "--all-orientations"], "not both"),
    ],
)
def test_npz_usage(pack, options, said):
    assert said in mapkit("terrain", pack, *options, exit_code=2).stderr


@pytest.fixture
def shut_in(tmp_path):
    """The arena with a rich mineral patch across its ramp, which nobody mines out in the opening."""
    return arena().mineral(22, 20, 1500).mineral(22, 21, 1500).save(tmp_path / "shut.scx")


def test_cleared_opens_the_ways_between_starts(shut_in):
    plain, cleared = document("bases", shut_in), document("bases", shut_in, "--cleared")
    assert [warning["code"] for warning in plain["warnings"]] == ["starts_shut_in"]
    assert plain["rush_distances"][0]["ground_px"] is None
    assert cleared["warnings"] == [] and cleared["rush_distances"][0]["ground_px"] > 0
    assert [neutral["tile"] for neutral in cleared["starts"][0]["assumed_gone"]] == [[22, 20], [22, 21]]
    assert [len(base["minerals"]) for base in cleared["bases"]] == [8, 8]
    assert [choke["blocked_by"] for choke in document("chokes", shut_in, "--cleared")["chokes"]] == [[]]
