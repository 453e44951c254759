"""`mapkit client`."""

from click.testing import CliRunner

from mapkit.cli import cli


def client(*arguments):
    return CliRunner().invoke(cli, ["client", *map(str, arguments)])


def test_the_cpp_reader_is_one_header_and_an_adapter(tmp_path):
    (tmp_path / "mapkit.hpp").write_text("an older reader")
    (tmp_path / "bot.cpp").write_text("the user's own")
    result = client("cpp", "--out-dir", tmp_path)
    assert result.stdout.splitlines() == [str(tmp_path / "mapkit.hpp"), str(tmp_path / "mapkit_bwapi.hpp")]
    header = (tmp_path / "mapkit.hpp").read_text("ascii")
    assert "class Map {" in header and '#include "' not in header
    assert (tmp_path / "bot.cpp").read_text() == "the user's own"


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
