"""`mapkit client`."""

from click.testing import CliRunner

from mapkit.cli import cli


def client(*arguments):
    return CliRunner().invoke(cli, ["client", *map(str, arguments)])


def test_the_cpp_reader_is_one_header_and_an_adapter(tmp_path):
    (tmp_path / "mapkit.hpp").write_text("// Written by `mapkit client cpp`, version 0.2.0. MIT licence.")
    (tmp_path / "bot.cpp").write_text("the user's own")
    result = client("cpp", "--out-dir", tmp_path)
    assert result.stdout.splitlines() == [str(tmp_path / "mapkit.hpp"), str(tmp_path / "mapkit_bwapi.hpp")]
    header = (tmp_path / "mapkit.hpp").read_text("ascii")
    assert "class Map {" in header and '#include "' not in header
    assert (tmp_path / "bot.cpp").read_text() == "the user's own"


def test_a_file_that_mapkit_did_not_write_stops_the_command(tmp_path):
    (tmp_path / "mapkit_bwapi.hpp").write_text("the user's own")
    result = client("cpp", "--out-dir", tmp_path)
    assert result.exit_code == 1 and "is not from `mapkit client`" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the user's own"]


def test_a_tilde_is_the_home_folder_and_an_empty_path_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    assert [client("CPP", "--out-dir", folder).exit_code for folder in ("~/bot", "")] == [0, 2]
    assert {path.parent for path in tmp_path.rglob("*.hpp")} == {tmp_path / "home/bot"}


def test_only_the_java_adapter_needs_jbwapi(tmp_path):
    listed = client("java", "--out-dir", tmp_path / "src").stdout.splitlines()
    written = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert listed == list(map(str, written))
    needing = [path for path in written if "import bwapi" in path.read_text("ascii")]
    assert needing == [tmp_path / "src/mapkit/jbwapi/Mapkit.java"]


def test_a_folder_that_cannot_be_made_gets_one_line(tmp_path):
    (tmp_path / "file").write_text("")
    result = client("cpp", "--out-dir", tmp_path / "file/src")
    assert result.exit_code == 1 and result.stderr.startswith("error: cannot write") and result.stdout == ""
