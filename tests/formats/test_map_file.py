import hashlib
import struct
import zlib

import pytest

from formats.crafted import chk, refused, replay, small_chk, table_files, with_header
from mapkit.formats import limits
from mapkit.formats.map_file import read_map, read_map_file
from mapmaker import SCENARIO, section, write_mpq

CHK = small_chk()
TABLES = {f"tileset\\{name}": data for name, data in table_files().items()}
CONTAINERS = {
    "archive": write_mpq({SCENARIO: CHK} | TABLES),
    "bare": CHK,
    "classic replay": replay(CHK),
    "zlib replay": replay(CHK, pack=zlib.compress),
    "remastered replay": replay(CHK, magic=b"seRS", pack=zlib.compress),
    "replay without commands": replay(CHK, commands=b""),
}


@pytest.mark.parametrize("kind", CONTAINERS)
def test_content_decides_and_not_the_name(kind, tmp_path):
    path = tmp_path / "(2)투혼 [v1].TXT"
    path.write_bytes(CONTAINERS[kind])
    found = read_map_file(path)
    assert (found.scenario.name, found.scenario.warnings) == ("Arena", ())
    assert found.chk_hash == hashlib.sha1(CHK).hexdigest()
    assert found.hash == (hashlib.sha1(CONTAINERS[kind]).hexdigest() if kind == "archive" else None)
    assert (found.tables is not None) == (kind == "archive")


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_file_cut_anywhere_is_noticed(kind):
    data = CONTAINERS[kind]
    for length in range(16, len(data)):
        # Cut between its last sections, a scenario looks like a whole one that never had them.
        if kind == "bare" and data[length : length + 4] in (b"UNIT", b"THG2", b"STR ", b"SPRP"):
            (warning,) = read_map(data[:length]).scenario.warnings
            assert warning.code == "maybe_truncated"
            continue
        with refused("truncated", "cut short"):
            read_map(data[:length])


def test_a_cut_is_noticed_when_the_header_lies_about_the_size():
    data = with_header(CONTAINERS["archive"], size=0)
    for length in range(32, len(data)):
        with refused("truncated"):
            read_map(data[:length])


def test_a_bare_scenario_may_start_with_junk():
    assert read_map(section("\1\2\3\4", b"junk") + CHK).scenario.name == "Arena"


@pytest.mark.parametrize(
    "ending", [b"WAV \0\0\1\0noise", b"TRIG\xff\xff\xff\x7f", b"STR \1", b"SPRP\x40\0\0\0\1\0\2\0"]
)
def test_a_bare_scenario_may_end_in_a_protectors_false_section(ending):
    scenario = read_map(CHK + ending).scenario
    assert (scenario.name, scenario.neutrals, scenario.warnings) == (
        "Arena",
        read_map(CHK).scenario.neutrals,
        (),
    )


@pytest.mark.parametrize(
    "data",
    [CHK + b"MTXM\0\0\1\0\x10\0", CHK + b"UNIT\x48\0\0\0", chk(THG2=None), chk(SPRP=None)],
    ids=range(4),
)
def test_a_bare_scenario_that_may_have_lost_terrain_or_objects_opens_with_a_warning(data):
    bare, archived = read_map(data).scenario, read_map(write_mpq({SCENARIO: data})).scenario
    assert (bare.tile_ids.tolist(), bare.neutrals) == (archived.tile_ids.tolist(), archived.neutrals)
    assert ([warning.code for warning in bare.warnings], archived.warnings) == (["maybe_truncated"], ())


def test_tables_of_another_tileset_are_not_used():
    assert read_map(write_mpq({SCENARIO: chk(ERA=b"\0\0")} | TABLES)).tables is None


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not_a_map"),
        (bytes(5000), "not_a_map"),
        (write_mpq({"readme.txt": b"hello"}), "not_a_map"),
        (write_mpq({SCENARIO: b""}), "truncated"),
        (write_mpq({SCENARIO: CHK} | TABLES | {"tileset\\jungle.vf4": b""}), "bad_tilesets"),
    ],
    ids=range(6),
)
def test_what_is_not_a_map(data, code):
    with refused(code):
        read_map(data)


def test_a_damaged_replay_is_flagged():
    data = replay(CHK, pack=lambda chunk: chunk).replace(b"Arena", b"Brena")
    assert [warning.code for warning in read_map(data).scenario.warnings] == ["bad_checksum"]


def test_a_replay_that_claims_a_huge_scenario():
    data = replay(b"")[:-4] + struct.pack("<I", 0xFFFFFFFF)
    with refused("too_large"):
        read_map(data)


def test_paths_that_cannot_be_read(tmp_path):
    with refused("not_found"):
        read_map_file(tmp_path / "absent.scx")
    with refused("not_found"):
        read_map_file(tmp_path / "nul\0.scx")
    with refused("unreadable", "folder"):
        read_map_file(tmp_path)


def test_a_huge_file_is_refused(tmp_path):
    path = tmp_path / "huge.scx"
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with refused("too_large", "bytes or more in the file"):
        read_map_file(path)
