import shutil

import pytest

from formats.crafted import refused, table_files
from mapkit.tilesets import find_tables
from tilesets.places import game, loose


def groups(explicit=None, map_path=None, tileset="jungle"):
    tables = find_tables(tileset, explicit=explicit, map_path=map_path)
    return tables and len(tables.flags)


def test_the_order_of_places(tmp_path, data_folder, monkeypatch):
    map_path = tmp_path / "game" / "maps" / "pack" / "arena.scx"
    assert groups(map_path=map_path) is None
    game(tmp_path / "installed", table_files(groups=2))
    assert groups(map_path=map_path) == 2
    game(tmp_path / "game", table_files(groups=3))
    assert groups(map_path=map_path) == 3
    loose(data_folder, table_files(groups=4))
    assert groups(map_path=map_path) == 4
    monkeypatch.setenv("MAPKIT_TILESETS", str(loose(tmp_path / "variable", table_files(groups=5))))
    assert groups(map_path=map_path) == 5
    assert groups(loose(tmp_path / "option", table_files(groups=6)), map_path) == 6


def test_a_place_with_only_other_tilesets_is_passed_over(tmp_path, data_folder):
    loose(data_folder, table_files(groups=4))
    assert groups(loose(tmp_path / "option", table_files("ice"))) == 4


def test_loose_files_in_any_case_and_under_tileset(tmp_path):
    files = {name.upper(): data for name, data in table_files().items()}
    folder = loose(tmp_path / "unpacked" / "TileSet", files)
    assert groups(folder) == groups(folder.parent) == groups(folder / "JUNGLE.CV5") == 2


def test_game_archives_override_each_other_file_by_file(tmp_path):
    folder = game(tmp_path / "game", table_files(groups=2) | table_files("ice", groups=7), "STARDAT.MPQ")
    game(folder, table_files(groups=3), "BrooDat.mpq")
    assert groups(folder) == 3
    game(folder, {"jungle.cv5": table_files(groups=4)["jungle.cv5"]}, "Patch_rt.mpq")
    assert (groups(folder), groups(folder, tileset="ice")) == (4, 7)
    assert groups(folder / "BrooDat.mpq") == 3
    shutil.rmtree(folder)  # Windows would refuse if an archive were still mapped.


def test_a_relative_map_path_finds_the_game_above_it(tmp_path, monkeypatch):
    maps = loose(game(tmp_path / "game", table_files()) / "maps", {})
    monkeypatch.chdir(maps)
    assert groups(map_path=maps.relative_to(maps) / "arena.scx") == 2


@pytest.mark.parametrize("files", [{}, {"jungle.cv5": b"half a pair"}, {"StarDat.mpq": b""}])
def test_a_named_place_without_tables_is_an_error(tmp_path, data_folder, files):
    loose(data_folder, table_files())
    with refused("tilesets_not_found", "--tilesets names .* no tile tables"):
        groups(loose(tmp_path / "option", files))


@pytest.mark.parametrize("name", ["absent", "x" * 5000], ids=["absent", "too long"])
def test_a_named_place_must_exist(tmp_path, monkeypatch, name):
    monkeypatch.setenv("MAPKIT_TILESETS", str(tmp_path / name))
    with refused("tilesets_not_found", "MAPKIT_TILESETS names .* does not exist"):
        groups()


def test_damaged_tables_are_named(data_folder):
    loose(data_folder, table_files() | {"jungle.cv5": b"junk"})
    with refused("bad_tilesets", "jungle tile tables in .*tilesets"):
        groups()
