"""The readers under fuzzing, and their seeds. The only allowed outcomes are a sound value and MapError."""

import unicodedata
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from formats.crafted import replay, small_chk, table_files
from mapkit.errors import MapError
from mapkit.formats import limits
from mapkit.formats.compression import explode
from mapkit.formats.map_file import read_map
from mapkit.formats.mpq import find_archive
from mapkit.formats.scenario import read_scenario
from mapkit.formats.tile_tables import read_tile_tables
from mapkit.ground import decode_terrain
from mapmaker import SCENARIO, implode, write_mpq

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


def whole_file(data):
    try:
        found = read_map(data)
    except MapError as error:
        assert error.message.isprintable()
    else:
        _check_scenario(found.scenario, found.tables)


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


TARGETS = {
    "archive": whole_file,
    "replay": whole_file,
    "bare": whole_file,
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
        "replay": [*map(replay, scenarios[:2]), replay(tiny, magic=b"seRS", pack=zlib.compress)],
        "bare": scenarios,
        "scenario": scenarios,
        "implode": [*sectors, b"\1" + sectors[0][1:]],
        "tables": [b"/vf4/".join(_TABLES.values())],
    }
