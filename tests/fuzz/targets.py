"""The readers under fuzzing, and their seeds. The only allowed outcomes are a sound value and MapError."""

import json
import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

from formats.crafted import replay, small_chk, snapshot, table_files
from mapkit import Building, Tile, unit_type
from mapkit.errors import MapError
from mapkit.formats import limits, read_recording
from mapkit.formats.compression import explode
from mapkit.formats.map_file import read_map
from mapkit.formats.mpq import find_archive
from mapkit.formats.replay import is_replay
from mapkit.formats.scenario import read_scenario
from mapkit.formats.tile_tables import read_tile_tables
from mapkit.ground import decode_terrain, fingerprint, snapshot_terrain
from mapkit.replays.history import follow_orders
from mapmaker import SCENARIO, implode, write_mpq
from replay.recorder import FORMATS, Game, container

_SAMPLES = Path(__file__).parents[2] / "sample_maps"
_TABLES = table_files()
_SECTOR_BYTES = 4096


def _check_scenario(scenario, tables):
    width, height = scenario.size_tiles
    terrain = decode_terrain(scenario.tile_ids, tables or read_tile_tables(*_TABLES.values()))
    assert terrain.walkable.shape == (4 * height, 4 * width)
    assert all(neutral.box.clipped(terrain.bounds) == neutral.box for neutral in scenario.neutrals)
    assert all(0 <= x <= width - 4 and 0 <= y <= height - 3 for x, y in scenario.start_tiles)
    assert all(unicodedata.category(letter) != "Cc" for letter in scenario.name + scenario.description)


def _check_map(found):
    if found.grids is None:
        _check_scenario(found.scenario, found.tables)
        return
    terrain, neutrals = snapshot_terrain(found.grids), found.scenario.neutrals
    assert terrain.size_tiles == found.scenario.size_tiles
    assert all(terrain.bounds.contains(neutral.px) for neutral in neutrals)
    assert fingerprint(terrain, neutrals, found.scenario.start_by_slot.values())


def whole_file(data):
    try:
        found = read_map(data)
    except MapError as error:
        assert error.message.isprintable()
    else:
        _check_map(found)


def scenario(data):
    """As if from an archive, where more is tolerated than in a bare file."""
    with suppress(MapError):
        _check_scenario(read_scenario(data), None)


def sector(data):
    with suppress(MapError):
        assert len(explode(data, _SECTOR_BYTES)) <= _SECTOR_BYTES


def tile_tables(data):
    with suppress(MapError):
        cv5, _, vf4 = data.partition(b"/vf4/")
        _check_scenario(read_scenario(small_chk()), read_tile_tables(cv5, vf4))


def _check_game(data):
    """Everything that `mapkit replay` does with the orders before it judges a wall."""
    try:
        recording = read_recording(data)
    except MapError as error:
        assert error.message.isprintable()
        return
    for player in recording.players:
        assert all(unicodedata.category(letter) != "Cc" for letter in player.name)
        placements = follow_orders(player.orders, Building(unit_type("cc"), Tile(1, 1)), (16, 16))
        for frame in {placement.first_frame for placement in placements[-20:]}:
            covered = [tile for p in placements if p.stands_at(frame) for tile in p.tiles()]
            assert frame <= recording.frames
            assert len(covered) == len(set(covered))
            assert all(0 <= x < 16 and 0 <= y < 16 for x, y in covered)


def replay_file(data):
    whole_file(data)
    if is_replay(data):
        _check_game(data)


def replay_commands(data):
    """Unpacked, since a change to packed bytes is nearly always refused before any command is read."""
    _check_game(container(_busy_game("1.21").header(), data, b"none"))


def replay_header(data):
    _check_game(container(data[:633].ljust(633, b"\0"), _busy_game("1.21").commands(), b"none"))


@cache
def _busy_game(version):
    game = Game(small_chk(), version=version)
    terran, zerg = game.player(0, "terran"), game.player(1, "zerg")
    terran.select(1, 5).hotkey(2, "set", 1).build(3, "barracks", 6, 6).build(9, "depot", 1, 6)
    terran.select(3000, 6).lift(3001, 6, 6).land(3002, "barracks", 7, 9).land(3003, "barracks", 2, 9)
    terran.build(3004, "factory", 8, 1).build(6000, "machine_shop", 13, 3).lift(6001, 1, 1)
    zerg.select(4, 7, 8).select(5, 8, how="remove").build(6, "pool", 3, 3).chat(7, "gg").build(8, "den", 4, 4)
    return game


TARGETS = {
    "archive": whole_file,
    "replay": replay_file,
    "commands": replay_commands,
    "header": replay_header,
    "bare": whole_file,
    "snapshot": whole_file,
    "scenario": scenario,
    "implode": sector,
    "tables": tile_tables,
}


@cache
def seeds():
    """By target: the sample maps, and tiny files in which most changes hit something that matters."""
    samples = [path.read_bytes() for path in sorted(_SAMPLES.glob("*.sc[xm]"))]
    tiny = small_chk()
    scenarios = [tiny, *(find_archive(data).read(SCENARIO, limits.SCENARIO_BYTES) for data in samples)]
    members = {SCENARIO: tiny} | {f"tileset\\{name}": data for name, data in _TABLES.items()}
    archives = [
        write_mpq(members, compression=compression, encrypted=encrypted, sector_shift=0)
        for compression in ("implode", "pkware", "zlib", "stored")
        for encrypted in (False, True)
    ]
    sectors = [implode(data[:_SECTOR_BYTES]) for data in scenarios]
    return {
        "archive": archives + samples,
        "replay": [*(_busy_game(version).to_bytes() for version in FORMATS), replay(scenarios[1])],
        "commands": [_busy_game(version).commands() for version in ("1.16", "1.21")],
        "header": [_busy_game("1.21").header()],
        "bare": scenarios,
        "snapshot": [json.dumps(snapshot()).encode()],
        "scenario": scenarios,
        "implode": [*sectors, b"\1" + sectors[0][1:]],
        "tables": [b"/vf4/".join(_TABLES.values())],
    }
