"""Snapshots as maps, and the fingerprint that a map shares with its snapshot."""

import json
import struct
import zlib

import numpy as np
import pytest
from click.testing import CliRunner

import corpus
import mapkit
from duels import duel, loaded, with_naturals
from formats.crafted import MINERAL, TEMPLE, refused, snapshot
from mapkit.cli import cli
from mapkit.formats import limits
from mapmaker import HIGH, LOW, ROUGH, SCENARIO, WATER, MapBuilder, section, write_mpq

CRITTER = 89


def load(value, **options):
    return mapkit.load(json.dumps(value, **options).encode())


def seen_by_bot(builder, played=()):
    """A built map's snapshot, without the neutrals that the game destroys on the starts that are `played`."""
    game_map = loaded(builder)
    depots = [mapkit.unit_type("nexus").footprint_at(mapkit.Tile(*tile)) for tile in played]
    neutrals = [
        {"type_id": MINERAL if n.type.is_mineral else n.type.id, "px": n.px, "amount": n.amount & 0xFFFF}
        for n in reversed(game_map.neutrals)
        if not any(map(n.box.overlaps, depots))
    ]
    grids = {name: game_map.to_json("terrain")[name] for name in ("walkable", "buildable", "height")}
    return snapshot(
        size_tiles=game_map.size_tiles, start_tiles=builder.start_tiles, neutrals=neutrals, **grids
    )


def answers(game_map):
    """Bases, chokes and terran walls, with each neutral as its position: BWAPI's types and order differ."""

    def by_position(value):
        if isinstance(value, dict) and "amount" in value:
            return value["px"]
        if isinstance(value, dict):
            return {key: by_position(item) for key, item in value.items() if key not in ("map", "warnings")}
        if isinstance(value, list):
            is_neutrals = value and isinstance(value[0], dict) and "amount" in value[0]
            return (sorted if is_neutrals else list)(map(by_position, value))
        return value

    return [
        by_position(game_map.to_json(subject)) for subject in ("bases", "chokes", game_map.walls("terran"))
    ]


def arena():
    return (
        MapBuilder(48, 32).fill(HIGH, 20, 0, 8, 8).base(8, 10, start=True).base(36, 10, "right", start=True)
    )


def test_a_snapshot_needs_no_tile_tables_and_says_what_it_cannot_know():
    builder = with_naturals(duel()).neutral("Resource_Mineral_Field_Type_3", (60, 4), amount=8)
    seen, real = load(seen_by_bot(builder)), loaded(builder)
    assert (seen.tile_tables, seen.hash) == (None, "ab" * 20)
    assert [warning.code for warning in seen.warnings] == ["snapshot"]
    assert answers(seen) == answers(real)


@corpus.each(corpus.SSCAIT)
def test_a_real_snapshot_gives_the_answers_of_its_map(name):
    real = corpus.load(name)
    seen = mapkit.load(corpus.ROOT / "snapshots" / f"{corpus.path(name).stem}.json")
    assert (seen.fingerprint, seen.hash) == (real.fingerprint, real.hash)
    assert answers(seen) == answers(real)


@pytest.mark.parametrize(
    "command",
    [
        "info",
        "terrain",
        "bases",
        "chokes",
        "features",
        "wall --race protoss",
        "path 300,600 900,600",
    ],
)
def test_commands_print_and_draw_a_snapshot(command, tmp_path):
    name, *options = command.split()
    file = tmp_path / "arena.snapshot.json"
    file.write_text(json.dumps(seen_by_bot(arena())))
    result = CliRunner().invoke(cli, [name, str(file), *options, "--png", str(tmp_path / "a.png")])
    assert result.exit_code == 0, result.stderr
    assert json.loads(result.stdout)["map"]["fingerprint"] == loaded(arena()).fingerprint


def test_layout_order_and_critters_do_not_change_what_a_snapshot_is():
    plain = snapshot()
    shuffled = snapshot(neutrals=[{"type_id": CRITTER, "px": [9, 9], "amount": 0}, *plain["neutrals"][::-1]])
    assert load(json.loads(json.dumps(plain), parse_int=float)).chk_hash == load(plain).chk_hash
    saved_on_windows = json.dumps(shuffled, indent=2, sort_keys=True).replace("\n", "\r\n").encode("utf-16")
    assert (
        mapkit.load(saved_on_windows).chk_hash == load(plain).chk_hash != load(snapshot(neutrals=[])).chk_hash
    )


def test_a_tile_is_buildable_only_if_all_its_cells_are_walkable():
    terrain = load(snapshot(walkable=["0" + "1" * 63] + ["1" * 64] * 63)).terrain
    assert terrain.buildable[0, :2].tolist() == [False, True]
    assert not terrain.walkable[-4:].any()


def test_a_door_is_not_counted_on_since_it_may_be_disabled():
    seen = load(snapshot(neutrals=[{"type_id": 207, "px": [300, 300], "amount": 0}]))
    assert not seen.neutrals[0].blocks
    assert "disabled_neutrals" in [warning.code for warning in seen.warnings]


def test_name_and_hash_are_optional_and_the_name_stays_text():
    assert (load(snapshot(name=None, hash="Error_map_cannot_be_opened")).hash) is None
    assert load(snapshot(name="\x1b[2J\ud800arena\n")).name == "[2J?arena"


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"snapshot": 2}, "bad_entry", "version 1, not 2"),
        ({"size_tiles": [9999, 16]}, "too_large", "256x256"),
        ({"size_tiles": [-16, 16]}, "damaged", "-16x16"),
        ({"walkable": None}, "bad_entry", '"walkable" is missing'),
        ({"buildable": ["1" * 16] * 15}, "bad_entry", "buildable: expected 16 rows"),
        (
            {"height": ["0" * 16] * 15 + ["6" * 16]},
            "bad_entry",
            r"height\[15\]: expected 16 digits from 0 to 5",
        ),
        ({"height": [0] * 16}, "bad_entry", r"height\[0\]"),
        ({"start_tiles": [[2, 2]] * 9}, "too_large", "start_tiles"),
        ({"neutrals": [{"type_id": 999, "px": [9, 9]}]}, "bad_entry", r"neutrals\[0\].type_id"),
        ({"neutrals": [{"type_id": TEMPLE, "px": [512, 9]}]}, "off_map", r"neutrals\[0\].px"),
        ({"neutrals": [{"type_id": MINERAL, "px": [99, 99], "amount": -1}]}, "bad_entry", "amount"),
        ({"neutrals": [{}] * (limits.NEUTRALS + 1)}, "too_large", "5,000"),
    ],
    ids=range(12),
)
def test_a_wrong_snapshot_is_refused_with_its_place(fields, code, words):
    with refused(code, words):
        load(snapshot(**fields))


def test_a_cut_snapshot_and_other_json_are_told_apart():
    with refused("bad_json", "line 1"):
        mapkit.load(json.dumps(snapshot()).encode()[:-9])
    with refused("bad_json", "line 1, column 1"):
        mapkit.load(b"// saved by a bot\n" + json.dumps(snapshot()).encode())
    with refused("not_a_map"):
        load({"units": []})


def test_the_fingerprint_follows_its_documented_recipe():
    value = snapshot(walkable=["10" + "1" * 62] + ["1" * 64] * 63, height=["0" * 16, "3" * 16] * 8)
    terrain = struct.pack("<2H", 16, 16)
    for y, x in np.ndindex(16, 16):
        closed = y == 15 or (y == 14 and not 5 <= x < 11)
        walk = 0 if closed else 0xFFFD if (x, y) == (0, 0) else 0xFFFF
        terrain += struct.pack("<HB", walk, 3 * (y % 2) + 8 * (walk == 0xFFFF))
    objects = struct.pack("<12H", TEMPLE, 300, 300, 0, MINERAL, 320, 80, 1500, 214, 128, 112, 0)
    assert load(value).fingerprint == f"{zlib.crc32(terrain):08x}{zlib.crc32(objects):08x}"


def test_a_bot_gets_the_maps_fingerprint_wherever_it_starts():
    builder = arena().neutral("Special_Protoss_Temple", (11, 10)).mineral(22, 20, 70_000, hallucinated=True)
    builder.start(22, 24, playable=False)
    seen = {load(seen_by_bot(builder, played)).fingerprint for played in ([(8, 10)], [(36, 10)])}
    assert seen == {loaded(builder).fingerprint}


@pytest.mark.parametrize("owner", [7, 8, 9, 10])
def test_resources_that_are_not_the_neutral_players_leave_the_fingerprint_alone(owner):
    builder = arena().neutral("mineral_field", (24, 20), amount=8, owner=owner)
    builder.slots[owner] = 7
    owned, plain = loaded(builder), loaded(arena())
    assert len(owned.neutrals) == len(plain.neutrals) + 1
    assert owned.fingerprint == plain.fingerprint


def test_text_triggers_critters_and_distant_observers_leave_the_fingerprint_alone():
    copy = arena().neutral("Critter_Rhynadon", (24, 20)).start(22, 26)
    copy.name, copy.tileset = "Other", "ice"
    copy.placed.reverse()
    files = {SCENARIO: copy.chk() + section("TRIG", bytes(2400))}
    files |= {f"tileset\\{name}": data for name, data in copy.tables().items()}
    assert mapkit.load(write_mpq(files)).fingerprint == loaded(arena()).fingerprint


def test_any_change_to_terrain_resources_neutrals_or_starts_changes_the_fingerprint():
    moved, poorer = arena(), arena()
    moved.placed[0] = moved.placed[0]._replace(x=moved.placed[0].x + 1)
    poorer.placed[0] = poorer.placed[0]._replace(amount=1499)
    maps = [arena(), moved, poorer, arena().neutral("egg", (24, 20)), arena().neutral("egg", (24, 21))]
    maps += [arena().fill_walk(WATER, 90, 90, 1, 1), arena().fill(ROUGH, 24, 20, 1, 1)]
    maps += [arena().fill(LOW, 20, 0, 1, 1), arena().start(9, 10, slot=0)]
    assert len({loaded(builder).fingerprint for builder in maps}) == len(maps)


def test_there_is_no_fingerprint_without_tile_tables(monkeypatch):
    monkeypatch.setattr("mapkit.map.find_tables", lambda *_, **__: None)
    assert mapkit.load(arena().chk()).fingerprint is None
