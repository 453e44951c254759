import subprocess
import sys
from pathlib import Path

import pytest

from cli.harness import CINDER
from formats.crafted import refused, table_files
from mapkit.cli.tilesets import tilesets
from tilesets.places import contents, game, loose, run


def entry(document, tileset):
    return next(entry for entry in document["tilesets"] if entry["tileset"] == tileset)


def codes(document):
    return [warning["code"] for warning in document["warnings"]]


def test_status_without_tables_names_the_fix():
    document, said = run("status")
    assert list(document)[:2] == ["format", "mapkit"]
    assert (document["complete"], codes(document)) == (False, ["tilesets_not_found"])
    assert "mapkit tilesets download" in said


def test_status_says_where_each_tileset_is_and_goes_on_past_damage(tmp_path, data_folder):
    loose(data_folder, table_files("ice") | table_files("desert") | {"desert.vf4": b"junk"})
    folder = game(tmp_path / "game", table_files(groups=5))
    document, _ = run("status", "--map", folder / "maps" / "arena.scx")
    jungle = entry(document, "jungle")
    assert (jungle["origin"], jungle["path"], jungle["groups"]) == ("above_map", str(folder), 5)
    assert entry(document, "ice")["origin"] == "data_folder"
    assert codes(document) == ["bad_tilesets", "tilesets_not_found"]


def test_import_stores_plain_files_and_keeps_the_others(tmp_path, data_folder):
    loose(data_folder, table_files("ice") | {"JUNGLE.cv5": b"junk", "jungle.vf4": b"junk"})
    document, _ = run("import", game(tmp_path / "game", table_files()))
    assert document["installed"] == ["jungle"]
    assert contents(data_folder) == table_files("ice") | table_files()
    assert list(data_folder.parent.iterdir()) == [data_folder]


def test_import_warns_when_it_loses_tiles(tmp_path, data_folder):
    loose(data_folder, table_files(groups=9))
    document, _ = run("import", loose(tmp_path / "classic", table_files(groups=3)))
    assert "fewer_tiles" in codes(document)


def test_import_of_a_damaged_set_installs_nothing(tmp_path, data_folder):
    with refused("bad_tilesets", "ice"):
        run("import", loose(tmp_path / "in", table_files() | table_files("ice") | {"ice.vf4": b"junk"}))
    assert not data_folder.exists()


def test_a_map_with_tables_of_its_own_does_not_replace_the_games(data_folder):
    tables = table_files("ashworld", groups=500)
    loose(data_folder, tables)
    with refused("bad_tilesets", "is a map"):
        run("import", CINDER)
    assert contents(data_folder) == tables


def test_a_failed_swap_leaves_the_old_tables(tmp_path, data_folder, monkeypatch):
    loose(data_folder, table_files(groups=9))
    rename = Path.rename

    def failing(path, target):
        if path.name == "new":
            raise PermissionError(13, "Access is denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with refused("unwritable", "Access is denied"):
        run("import", loose(tmp_path / "in", table_files()))
    assert contents(data_folder) == table_files(groups=9)


@pytest.mark.parametrize("name", sorted(tilesets.commands))
def test_help_has_an_example(name):
    assert f"mapkit tilesets {name}" in tilesets.commands[name].help


def test_importing_the_commands_loads_neither_numpy_nor_the_network():
    code = "import sys, mapkit.cli.tilesets; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "urllib.request", "platformdirs"} & set(loaded.split())
