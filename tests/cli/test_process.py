"""Help, completion, pipes and imports, which take a real process to show."""

import io
import json
import os
import re
import subprocess
import sys

import pytest

from cli.harness import COMMAND, ROOT, SAMPLES, arena, mapkit, process
from mapkit.cli import COMMANDS, cli
from mapkit.cli.outputs import emit


def imports(*arguments, **variables):
    result = process(*arguments, command=[sys.executable, "-X", "importtime", "-m", "mapkit"], **variables)
    assert result.returncode == 0
    return {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}, result.stdout


def test_help_imports_no_numpy():
    modules, text = imports("--help")
    assert "click" in modules and "numpy" not in modules
    assert all(f"  {name} ".encode() in text for name in COMMANDS)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ch", b"chokes"),
        ("wall --ra", b"--race"),
        ("wall --race t", b"terran"),
        ("wall --against zea", b"zealot"),
    ],
)
def test_completion(typed, offered):
    words = {"COMP_WORDS": f"mapkit {typed}", "COMP_CWORD": str(len(typed.split()))}
    modules, text = imports(_MAPKIT_COMPLETE="bash_complete", **words)
    assert b"plain," + offered in text.split() and "numpy" not in modules


@pytest.mark.parametrize("arguments", [["bases"], ["wall", "--race", "terran"]])
def test_the_main_commands_import_only_what_they_use(small, arguments):
    modules, _ = imports(*arguments, small)
    assert "numpy" in modules and not modules & {"PIL", "networkx", "skimage", "multiprocessing"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_is_in_the_manual(name):
    """An option that `--help` does not explain must be in commands.md, or on a page linked from there."""
    assert f"\n  mapkit {name} " in mapkit(name, "--help").stdout
    row = re.search(rf"^- `mapkit {name}\b.*", (ROOT / "docs/commands.md").read_text("utf-8"), re.MULTILINE)
    pages = ["commands.md", *re.findall(r"\]\(([\w-]+\.md)", row[0])]
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)
    params = cli.get_command(None, name).params
    flags = {flag for param in params if not getattr(param, "help", None) for flag in param.opts}
    documented = set(re.findall(r"--[\w-]+", manual))
    assert {flag for flag in flags if flag.startswith("--")} - documented == set()


def test_a_mistyped_command_gets_a_suggestion():
    assert "did you mean wall" in mapkit("walls", exit_code=2).stderr


def test_output_is_utf8_whatever_the_console(tmp_path):
    path = arena("투혼").save(tmp_path / "투혼.scx", tables=False)
    result = process("info", path, PYTHONIOENCODING="ascii")
    assert json.loads(result.stdout.decode("utf-8"))["map"]["name"] == "투혼"
    assert "투혼.scx" in result.stderr.decode("utf-8")


@pytest.mark.parametrize("arguments", [["terrain"], ["analyze", "--include", "terrain", "--jobs", "2"]])
def test_a_closed_pipe_is_quiet(arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *arguments, SAMPLES], **pipes) as child:
        assert child.stdout.read(10) == b'{"format":'
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_full_disk_is_one_line(small):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        result = subprocess.run([*COMMAND, "info", small], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="closes a descriptor before the program starts")
def test_a_closed_standard_output_is_not_called_a_bug(small, tmp_path):
    def run(*arguments):
        return subprocess.run([*COMMAND, *arguments], stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))

    result = run("info", small)
    assert (result.returncode, result.stderr) == (
        1,
        b"Error: cannot write to standard output: it is closed\n",
    )
    assert run("analyze", small, "--include", "info", "--out-dir", tmp_path).returncode == 0


def test_a_stream_that_takes_little_at_a_time_gets_everything(monkeypatch):
    class Trickle(io.BytesIO):
        def write(self, data):
            return super().write(data[:7])

    stream = io.TextIOWrapper(Trickle())
    monkeypatch.setattr("sys.stdout", stream)
    emit("x" * 100)
    assert stream.buffer.getvalue() == b"x" * 100 + b"\n"
