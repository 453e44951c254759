import hashlib

import pytest

import corpus
from formats.crafted import refused
from mapkit.formats import find_archive, limits
from mapkit.formats.map_file import read_map, read_map_file
from mapkit.formats.tile_tables import TILESETS
from mapkit.ground import decode_terrain
from mapkit.tilesets import find_tables
from mapmaker import SCENARIO


def tables(tileset, edition="remastered"):
    return find_tables(tileset, explicit=corpus.ROOT / "tilesets" / edition, map_path=None)


@corpus.each(corpus.EVERY)
def test_every_file_gives_the_expected_values(name):
    expected = corpus.expected(name)
    found = read_map_file(corpus.path(name))
    scenario = found.scenario
    terrain = decode_terrain(scenario.tile_ids, tables(scenario.tileset))
    values = {
        "hash": found.hash,
        "chk_hash": found.chk_hash,
        "size_tiles": list(scenario.size_tiles),
        "tileset": scenario.tileset,
        "neutrals": [[neutral.type.id, *neutral.px, neutral.amount] for neutral in scenario.neutrals],
    }
    for grid in ("walkable", "buildable", "height"):
        values[f"{grid}_sha256"] = hashlib.sha256(getattr(terrain, grid).tobytes()).hexdigest()
    shared = values.keys() & expected.keys()
    assert {key: values[key] for key in shared} == {key: expected[key] for key in shared}
    # Starts without resources are dropped later, by the analysis.
    assert {tuple(tile) for tile in expected.get("start_tiles", [])} <= set(scenario.start_tiles)
    assert not terrain.unknown.any()


@corpus.each(corpus.MELEE)
def test_classic_tables_are_right_wherever_they_know_the_tile(name):
    scenario = read_map_file(corpus.path(name)).scenario
    classic = decode_terrain(scenario.tile_ids, tables(scenario.tileset, "classic"))
    full = decode_terrain(scenario.tile_ids, tables(scenario.tileset))
    known = ~classic.unknown
    assert (classic.walkable == full.walkable)[known.repeat(4, 0).repeat(4, 1)].all()
    assert (classic.buildable == full.buildable)[known].all()
    assert (classic.height == full.height)[known].all()


@corpus.each([name for name in corpus.EVERY + corpus.CASES if name.endswith((".scx", ".scm"))])
def test_a_scenario_that_opens_in_its_archive_opens_bare(name):
    data = corpus.path(name).read_bytes()
    bare = read_map(find_archive(data).read(SCENARIO, limits.SCENARIO_BYTES)).scenario
    archived = read_map(data).scenario
    assert (bare.tile_ids == archived.tile_ids).all()
    assert (bare.neutrals, bare.start_markers, bare.warnings) == (
        archived.neutrals,
        archived.start_markers,
        archived.warnings,
    )


@corpus.each(corpus.LADDER)
def test_a_cut_download_is_refused(name):
    data = corpus.path(name).read_bytes()
    for length in (100, len(data) // 2, len(data) - 2000, len(data) - 20):
        with refused("truncated"):
            read_map(data[:length])


@corpus.needs_corpus
@pytest.mark.parametrize("tileset", TILESETS)
def test_the_published_tables_equal_the_unpadded_ones(tileset):
    assert tables(tileset, "as_published").digest == tables(tileset).digest


@corpus.needs_corpus
@pytest.mark.parametrize(("part", "name"), [("Heartbreak", "단장의 능선 1.1"), ("Longinus", "LonginusⅡ")])
def test_korean_names(part, name):
    assert read_map_file(corpus.path(part)).scenario.name == name
