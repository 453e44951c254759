"""What every map command does with files, folders, errors and pictures."""

import os
import sys

import pytest
from PIL import Image

from cli.harness import arena, document, documents, mapkit
from mapkit import Map
from mapkit.errors import MapError
from mapkit.files import atomic_write


def names(found):
    return [entry["map"]["file"] if "map" in entry else entry["error"]["code"] for entry in found]


def test_a_bad_input_gets_its_line_and_the_others_are_answered(small, tmp_path):
    (tmp_path / "empty.scx").touch()
    (tmp_path / "cut.scx").write_bytes(small.read_bytes()[:200])
    (tmp_path / "notes.scx").write_text("not a map at all")
    inputs = [tmp_path / f"{name}.scx" for name in ("empty", "arena", "cut", "notes", "gone")]
    found = documents("info", *inputs, exit_code=1)
    assert names(found) == ["empty", "arena.scx", "truncated", "not_a_map", "not_found"]
    assert (found[0]["format"], found[0]["file"], found[0]["path"]) == (1, "empty.scx", str(inputs[0]))
    assert mapkit("info", inputs[0], exit_code=1).stderr == f"error: {inputs[0]}: the file is empty\n"


def test_a_bug_on_one_map_is_one_line(pack, monkeypatch):
    real = Map.answer
    monkeypatch.setattr(Map, "answer", lambda m, subject: 1 / 0 if m.name == "b" else real(m, subject))
    assert names(documents("info", pack, exit_code=1)) == ["a.scx", "internal", "c.scx"]
    [line] = mapkit("info", pack, exit_code=1).stderr.splitlines()
    assert "b.scx" in line and "ZeroDivisionError" in line


def test_standard_input(small):
    piped, named = document("info", "-", stdin=small.read_bytes()), document("info", small)
    assert piped == named | {"map": named["map"] | {"file": "-"}}
    assert "only once" in mapkit("info", "-", "-", exit_code=2).stderr


def test_a_folder_is_searched_at_any_depth_and_in_order(pack):
    (pack / "Season 2").mkdir()
    (pack / "a.scx").rename(pack / "Season 2" / "투혼 [1.3].SCX")
    (pack / "c.scx").rename(pack / "C.SCM")
    (pack / "readme.txt").write_text("maps")
    (pack / "._b.scx").write_text("from macOS")
    assert names(documents("info", pack)) == ["b.scx", "C.SCM", "투혼 [1.3].SCX"]


def test_wildcards_are_expanded_and_brackets_are_not(pack):
    (pack / "c.scx").rename(pack / "[ab] c.scx")
    assert names(documents("info", pack / "?.scx")) == ["a.scx", "b.scx"]
    assert names(documents("info", pack / "[ab]*")) == ["[ab] c.scx"]
    assert names(documents("info", pack / "[ab].scx", exit_code=1)) == ["not_found"]


def test_finding_no_maps_is_an_error(tmp_path):
    assert names(documents("info", tmp_path, tmp_path / "*.scx", exit_code=1)) == ["no_maps", "no_maps"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("options", [[], ["--table"]])
def test_no_control_character_reaches_the_terminal(tmp_path, options):
    name = os.fsdecode(b"\x1b[2J\xc2\x9b\n\xff.scx")
    arena("\x1b[2Jred\x07").save(tmp_path / name, tables=False)
    result = mapkit("info", tmp_path, tmp_path / f"gone{name}", *options, exit_code=1)
    assert len(result.stderr.splitlines()) == 2
    assert (result.stdout + result.stderr).replace("\n", "").isprintable()


def test_indent(small):
    assert '\n    "size_tiles": [48, 40],\n' in mapkit("info", small, "--indent", 2).stdout


def test_a_picture_goes_to_the_file_named(small, tmp_path):
    assert document("info", small, "--png", tmp_path / "new" / "map.png")["map"]["name"] == "Arena"
    with Image.open(tmp_path / "new" / "map.png") as picture:
        assert picture.format == "PNG"


def test_pictures_in_a_folder_are_named_after_the_files_and_get_a_contact_sheet(pack, tmp_path):
    arena("../../escape").save(pack / "A.scm")
    mapkit("info", pack, "--png", tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "A.png", "a-2.png", "b.png", "c.png", "contact-sheet.png"
    }  # fmt: skip


def test_a_picture_never_replaces_a_map_or_another_picture(pack, tmp_path):
    before = (pack / "a.scx").read_bytes()
    assert "overwrite" in mapkit("info", "--png", pack / "a.scx", pack / "b.scx", exit_code=2).stderr
    assert (pack / "a.scx").read_bytes() == before
    assert "folder" in mapkit("info", pack, "--png", tmp_path / "one.png", exit_code=2).stderr
    assert "file name" in mapkit("info", pack, "--png", "-", exit_code=2).stderr
    assert "empty" in mapkit("info", pack, "--png", "", exit_code=2).stderr


def test_an_unwritable_picture_is_an_error(small):
    assert document("info", small, "--png", small / "map.png", exit_code=1)["error"]["code"] == "unwritable"


@pytest.mark.parametrize(("cause", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, MapError)])
def test_a_failed_write_leaves_the_old_file(tmp_path, cause, raised):
    path = tmp_path / "out.json"
    path.write_bytes(b"old")
    with pytest.raises(raised), atomic_write(path) as file:
        file.write(b"half")
        raise cause
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
