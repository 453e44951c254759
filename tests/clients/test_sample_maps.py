"""The readers on folders that `analyze` wrote from the sample maps, now and in the first release."""

import json
import math
import shutil
import zipfile
from pathlib import Path

import pytest

import mapkit
from clients import answers, expected
from clients.expected import RACES, SLOT_SIZES
from mapkit import unit_type

ROOT = Path(__file__).parents[2]
CINDER = ROOT / "sample_maps/cinder_pass.scm"
NAMED_WALLS = {
    "ramp": {"race": "terran"},
    "ffe": {"race": "protoss", "at": "front", "defenses": 2},
    "sunken": {"race": "zerg", "defenses": 1},
}


@pytest.fixture(scope="module")
def cinder():
    return mapkit.load(CINDER)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (outcome,) = mapkit.analyze([CINDER], folder, parts=["walls", "layouts", "runtime"], walls=NAMED_WALLS)
    assert outcome.status == "written"
    return folder


@pytest.fixture(scope="module")
def document(folder, cinder):
    return json.loads((folder / f"{cinder.chk_hash}.json").read_bytes())


@pytest.fixture
def playing(reader, folder, cinder, tmp_path):
    assert reader.play(folder, answers.snapshot_of(cinder), tmp_path) is None
    return reader


@pytest.mark.parametrize("file", ["cinder_pass.scm", "twin_mesas.scx", "four_winds.scx"])
def test_the_tables_agree_with_python(both_readers, file, tmp_path):
    reader, game_map = both_readers, mapkit.load(ROOT / "sample_maps" / file)
    folder = answers.store(tmp_path, answers.tables_of(game_map))
    assert reader.load(folder, "map") is None
    answers.check_grids(reader, game_map, 300)
    points = answers.worker_spots(game_map, 25)
    near, same = answers.route_scores(reader, game_map, points)
    assert near >= 0.99 and same >= 0.85
    assert answers.check_walks(reader, game_map, 5) == 1
    blocked = [choke for choke in game_map.chokes if choke.blocked_by]
    blockers = list({n: None for choke in blocked for n in choke.blocked_by})
    assert blockers
    answers.check_chokes_open(reader, game_map, blocked, blockers, 3)
    assert answers.route_scores(reader, game_map, points, blockers)[0] >= 0.99
    assert answers.worked_out(reader, answers.snapshot_of(game_map), tmp_path) == answers.bases_of(game_map)


def test_everything_in_the_file_is_read(playing, document):
    described = playing.ask("describe")
    assert described == expected.description(document)
    orders = {step[0].split()[0] for layout in described[-1] for step in layout[0][6]}
    assert orders == {"build", "buildAddon", "morph"}


def test_a_layout_says_which_builders_need_the_gate_lifted(reader, document, tmp_path):
    layout = next(layout for layout in document["layouts"] if layout["race"] == "terran")
    answers.store(tmp_path, document | {"layouts": [layout | {"lift_first": [2]}]})
    assert reader.load(tmp_path, "map") is None
    ((plan, _),) = reader.ask("describe")[-1]
    assert [index for index, (*_, lift_first, _) in enumerate(plan[6]) if lift_first] == [2]


@pytest.mark.parametrize("px", [(-1, 0), (0, -1), (96 * 32, 5), (32000, 32032), (2**31 - 1, -(2**31))])
def test_a_position_off_the_map_has_no_answers(reader, folder, cinder, px):
    assert reader.load(folder, cinder.hash) is None
    assert reader.ask("at", *px) == [None] * 6 + [0, 0]
    assert reader.ask("route", px, px) == reader.ask("route", cinder.bases[0].px, px) == [None, None]
    assert reader.ask("walk", cinder.bases[0].px, px, 66, 0) == [None, None, []]
    assert reader.ask("used", *px) is False


def test_a_flyer_goes_straight_and_a_building_nowhere(playing, cinder):
    ends = cinder.bases[0].px, cinder.bases[1].px
    assert playing.ask("walk", *ends, unit_type("mutalisk").id, 1)[:2] == [round(math.dist(*ends)), []]
    assert playing.ask("walk", *ends, unit_type("pylon").id, 0) == [None, None, []]


def test_the_nearest_base_choke_and_wall_go_by_the_walk(playing, document, cinder):
    for base in cinder.bases:
        assert playing.ask("nearest", base.px, 1)[0] == base.id
    for choke in cinder.chokes:
        assert playing.ask("nearest", choke.px, 1)[1] == choke.id
    for index, wall in enumerate(document["walls"]):
        race, depot = (
            RACES.index(wall["race"]),
            expected.entry_with(document["bases"], "tile", wall["base_tile"]),
        )
        assert (
            playing.ask("nearest", depot["px"], race)[2]
            == playing.ask("base_wall", depot["id"], race)
            == index
        )
    points = answers.worker_spots(cinder, 200)
    by_air = [min(cinder.bases, key=lambda base: math.dist(base.px, point)) for point in points]
    found = [cinder.bases[playing.ask("nearest", point, 1)[0]] for point in points]
    point, air, ground = max(
        zip(points, by_air, found, strict=True),
        key=lambda t: math.dist(t[0], t[2].px) - math.dist(t[0], t[1].px),
    )
    assert cinder.path(point, ground.px).length_px < (cinder.path(point, air.px).length_px or math.inf)


def test_walls_and_layouts_are_found_by_name_or_place(playing, document):
    for index, wall in enumerate(document["walls"]):
        start, race = wall["start_tile"], RACES.index(wall["race"])
        assert playing.ask("wall", start, race, wall["name"]) == index
        assert playing.ask("wall", start, race, wall["at"]) == index
        assert playing.ask("wall", start, (race + 1) % 3, wall["name"]) is None
        assert playing.ask("wall", start, 3, wall["at"]) is None
        inside = [[x + along, y] for x, y, length in wall["inside_tiles"] for along in range(length)]
        assert playing.ask("inside", index) == inside != []
    for index, layout in enumerate(document["layouts"]):
        assert playing.ask("layout", layout["start_tile"], RACES.index(layout["race"]), "") == index
        assert playing.ask("layout", layout["start_tile"], RACES.index(layout["race"]), "other") is None


@pytest.mark.parametrize("status", ["partial", "none", "open", "a status of the future"])
def test_a_wall_that_does_not_hold_is_not_handed_out(reader, document, cinder, tmp_path, status):
    wall, layout = document["walls"][0] | {"status": status}, document["layouts"][0] | {"wall_status": status}
    answers.store(tmp_path, document | {"walls": [wall], "layouts": [layout]})
    assert reader.play(tmp_path, answers.snapshot_of(cinder), tmp_path) is None
    for name in (wall["name"], wall["at"]):
        assert reader.ask("wall", wall["start_tile"], RACES.index(wall["race"]), name) is None
    *_, (wall,), (layout,) = reader.ask("describe")
    assert wall[0][3:5] == layout[0][3:5] == [status == "partial", False]


def test_of_several_walls_the_one_that_holds_with_the_fewest_removals_is_handed_out(
    reader, document, cinder, tmp_path
):
    start = cinder.start_tiles[0]
    cleared, usual = (
        cinder.to_json(cinder.walls("terran", start=start, cleared=flag))["walls"][0] | {"name": "ramp"}
        for flag in (True, False)
    )
    answers.store(tmp_path, document | {"walls": [usual | {"status": "partial"}, cleared, usual]})
    assert reader.play(tmp_path, answers.snapshot_of(cinder), tmp_path) is None
    assert [reader.ask("wall", start, RACES.index("terran"), name) for name in ("ramp", "main")] == [2, 2]
    assert reader.ask("base_wall", 0, RACES.index("terran")) == 2


def test_a_wall_on_the_cleared_map_names_none_of_the_standing_chokes(reader, document, cinder, tmp_path):
    (wall,) = cinder.to_json(cinder.walls("terran", start=cinder.start_tiles[0], cleared=True))["walls"]
    assert reader.load(answers.store(tmp_path, document | {"walls": [wall]}), "map") is None
    ((plan, _, chokes, *_),) = reader.ask("describe")[-2]
    assert wall["chokes"] and chokes == []
    assert plan[-2] == expected.ids(wall["assumed_gone"]) != []


def covered(tile, width, height):
    return {(tile[0] + x, tile[1] + y) for x in range(width) for y in range(height)}


@pytest.mark.parametrize("race", RACES)
def test_slots_are_offered_in_order_and_keep_off_a_reserved_wall(reader, document, tmp_path, race):
    spots = document["spots"]
    start = spots["starts"][0]
    pool = expected.entry_with(start["slots"], "race", race)
    slots = [(tile, covered(tile, 2, 2)) for tile in pool["source_tiles"]]
    for key, size in SLOT_SIZES.items():
        for slot in pool[key]:
            (x, y), tiles = slot["tile"], covered(slot["tile"], *size)
            slots.append((slot["tile"], tiles | covered((x + 4, y + 1), 2, 2) if slot["addon"] else tiles))
    reserved = set().union(
        *(tiles for _, tiles in slots), *(covered(b["tile"], 4, 3) for b in document["bases"])
    )
    for base in spots["bases"]:
        sites = expected.entry_with(base["defenses"], "race", race)
        reserved |= set(map(tuple, base["mineral_line_tiles"]))
        reserved = reserved.union(
            *(covered(tile, 2, 2) for tile in [*sites["tiles"], sites["pylon_tile"]] if tile)
        )
    # A wall whose barracks lies partly on the first slot, and whose other parts lie anywhere.
    x, y = slots[0][0]
    barracks = {"type_id": 111, "tile": [x - 3, y - 2], "px": [32 * x - 32, 32 * y - 16], "role": "wall"}
    depot = {"type_id": 109, "tile": [50, 50], "px": [1648, 1632], "role": "wall"}
    parts = {
        "buildings": [barracks],
        "plugs": [{"type_id": 0, "px": [40 * 32, 40 * 32 + 16]}],
        "way_out_px": [[44 * 32 + 16, 44 * 32 + 16], [48 * 32 + 16, 44 * 32 + 16]],
        "upgrade": {"buildings": [depot], "plugs": []},
    }
    wall = covered(barracks["tile"], 4, 3) | covered(depot["tile"], 3, 2)
    wall |= covered((39, 40), 2, 1) | covered((44, 44), 5, 1)
    answers.store(tmp_path, document | {"walls": [document["walls"][0] | parts]})
    assert reader.load(tmp_path, "map") is None
    for index, planned in ((None, set()), (0, wall)):
        offered, tiles = reader.ask("place", start["start_tile"], RACES.index(race), index)
        assert offered == [tile for tile, taken in slots if not taken & planned]
        assert set(map(tuple, tiles)) == reserved | planned


def test_a_race_that_is_not_known_has_no_slots(playing, cinder):
    offered, reserved = playing.ask("place", cinder.start_tiles[0], 3, None)
    assert offered == [] and list(cinder.start_tiles[0]) in reserved


def test_a_copy_with_another_hash_is_found_by_its_fingerprint(reader, folder, cinder, tmp_path):
    copy = answers.snapshot_of(cinder) | {"hash": "0" * 40, "name": "Cinder Pass 1.1"}
    copy["neutrals"].append({"type_id": 89, "px": [900, 900], "amount": 0})
    assert reader.play(folder, copy, tmp_path) is None
    answers.check_units(reader, cinder, copy)
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_map_leaves_a_snapshot_that_makes_it_known(reader, folder, cinder, tmp_path):
    data, write = shutil.copytree(folder, tmp_path / "data"), tmp_path / "write"
    other = answers.snapshot_of(cinder) | {"hash": "1" * 40}
    other["neutrals"][0]["amount"] += 8
    assert reader.play(data, other, data / "index.json/write") == "unknown_map"
    assert "cannot write a snapshot" in reader.message and not reader.snapshot_path
    assert "without areas, chokes and walls" in reader.message
    ends = cinder.bases[0].px, cinder.bases[1].px
    assert reader.ask("route", *ends) == [pytest.approx(cinder.path(*ends).length_px, rel=0.05), []]
    for _ in range(2):
        assert reader.play(data, other, write) == "unknown_map"
    (snapshot,) = write.iterdir()
    assert snapshot == Path(reader.snapshot_path) and snapshot.name in reader.message
    assert json.loads(snapshot.read_bytes()) == other | {"name": "Cinder Pass?"}
    assert snapshot.name == f"{mapkit.load(snapshot).fingerprint}.snapshot.json"
    mapkit.analyze([snapshot], data, parts=["info", "bases", "chokes"])
    assert reader.play(data, other, write) is None
    answers.check_units(reader, mapkit.load(snapshot), other)


def test_a_folder_from_the_first_release_loads(reader, tmp_path):
    zipfile.ZipFile(ROOT / "tests/contract/releases/0.1.0/files.zip").extractall(tmp_path)
    folder, cinder = tmp_path / "analyzed", mapkit.load(tmp_path / "cinder_pass.scm")
    old = json.loads((folder / f"{cinder.chk_hash}.json").read_bytes())
    assert reader.play(folder, answers.snapshot_of(cinder), tmp_path) is None
    assert reader.ask("describe") == expected.description(old)
    for base in old["bases"]:
        assert reader.ask("at", *base["px"])[:3] == [base["area"]] * 3
    assert reader.message.endswith("lacks spots, runtime")
    ends = old["bases"][0]["px"], old["bases"][1]["px"]
    assert reader.ask("route", *ends)[0] == pytest.approx(cinder.path(*ends).length_px, rel=0.05)
    door = next(choke for choke in old["chokes"] if choke["blocked_by"])
    assert reader.ask("destroy")[door["id"]] == [0, True]
    assert reader.ask("destroy", *expected.ids(door["to_clear"]))[door["id"]] == [4, False]
    # Outside a game there is no terrain to fall back on.
    assert reader.load(folder, cinder.hash) is None
    assert "routes need the runtime part" in reader.ask("route", *ends)


def test_a_file_with_the_first_runtime_tables_and_no_checksum_loads(both_readers, tmp_path):
    zipfile.ZipFile(ROOT / "tests/contract/releases/0.2.0/files.zip").extractall(tmp_path)
    (tmp_path / "index.json").write_text('{"format": 1, "files": {"map": "named.json"}}')
    old, arena = json.loads((tmp_path / "named.json").read_bytes()), mapkit.load(tmp_path / "arena.scx")
    assert both_readers.load(tmp_path, "map") is None
    assert both_readers.ask("describe") == expected.description(old)
    ends = arena.bases[0].px, arena.bases[1].px
    length = pytest.approx(arena.path(*ends).length_px, rel=0.05)
    assert (
        both_readers.ask("route", *ends)[0] == length and both_readers.ask("walk", *ends, 7, 0)[0] == length
    )
