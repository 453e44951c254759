"""`analyze` as a command. The scheduling behind it is tested in test_batch.py."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cli.harness import COMMAND, arena, document, documents, mapkit

QUICK = ["--include", "bases,chokes"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_holds_all_that_the_other_commands_print(small):
    whole = document("analyze", small)
    for command in ("info", "bases", "chokes", "features"):
        assert document(command, small).items() <= whole.items()
    assert whole["walls"] == [
        wall
        for race in ("terran", "protoss", "zerg")
        for at in ("main", "front")
        for wall in document("wall", small, "--race", race, "--at", at)["walls"]
    ]
    assert {"spots", "runtime"} <= whole.keys()
    assert "layouts" not in whole and "walkable" not in whole


def test_parts(small):
    assert document("analyze", small, "--include", "Terrain", "--include", "info")["parts"] == [
        "info",
        "terrain",
    ]
    found = document("analyze", small, "--exclude", "walls,features,spots,runtime")
    assert found["parts"] == ["info", "bases", "chokes"] and "walls" not in found
    assert "did you mean walls" in mapkit("analyze", small, "--include", "wall", exit_code=2).stderr
    assert "no part" in mapkit("analyze", small, "--exclude", "all", exit_code=2).stderr


def test_the_bytes_do_not_depend_on_the_jobs(pack, tmp_path):
    arena("a").save(pack / "d.chk")
    (pack / "e.scx").write_bytes(arena("a").archive(compression="zlib"))
    printed = [mapkit("analyze", pack, *QUICK, "--jobs", jobs, exit_code=1).stdout for jobs in (1, 3)]
    assert printed[0] == printed[1] and len(printed[0].splitlines()) == 5
    for jobs in (1, 3):
        mapkit("analyze", pack, *QUICK, "--jobs", jobs, "--out-dir", tmp_path / str(jobs), exit_code=1)
    written = contents(tmp_path / "1")
    assert written == contents(tmp_path / "3") and len(written) == 4
    first = printed[0].splitlines(keepends=True)[0]
    assert written[json.loads(first)["map"]["chk_hash"] + ".json"] == first.encode()


def test_receipts_and_the_summary(pack, tmp_path):
    (pack / "b.scx").write_bytes(b"")
    arguments = ["analyze", pack, *QUICK, "-j1", "--out-dir", tmp_path / "out"]
    first, failed, _ = documents(*arguments, exit_code=1)
    assert first["status"] == "written" and failed["error"]["code"] == "empty"
    assert first["out_file"] == str(tmp_path / "out" / f"{first['map']['chk_hash']}.json")
    error, summary = mapkit(*arguments, exit_code=1).stderr.splitlines()
    assert "b.scx: the file is empty" in error and summary.endswith("2 up to date, 1 failed")
    assert mapkit(*arguments, "--indent", 2, exit_code=1).stderr.endswith("2 written, 1 failed\n")


def test_only_exclude_and_afresh_drop_a_part(small, tmp_path):
    def run(*options):
        result = mapkit("analyze", small, "--out-dir", tmp_path / "out", *options)
        return json.loads(Path(json.loads(result.stdout)["out_file"]).read_bytes())["parts"], result.stderr

    run("--include", "terrain,bases")
    parts, said = run("--include", "info")
    assert parts == ["info", "terrain", "bases"] and "kept from earlier runs: bases, terrain;" in said
    assert run("--include", "info", "--exclude", "terrain")[0] == ["info", "bases"]
    assert run("--include", "info", "--afresh")[0] == ["info"]


def test_pictures_are_drawn_for_maps_that_are_up_to_date(pack, tmp_path):
    mapkit("analyze", pack, *QUICK, "-j1", "--out-dir", tmp_path / "out")
    mapkit("analyze", pack, *QUICK, "-j2", "--out-dir", tmp_path / "out", "--png", tmp_path / "png")
    assert sorted(contents(tmp_path / "png")) == ["a.png", "b.png", "c.png", "contact-sheet.png"]


def test_an_out_dir_that_cannot_be_made(small):
    assert "cannot make the folder" in mapkit("analyze", small, "--out-dir", small, exit_code=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="uses a named pipe and a process group")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interrupted_run_resumes(pack, tmp_path, stop):
    # The maps are more than the workers are given at once, and then reading the pipe blocks for good.
    os.mkfifo(tmp_path / "never.scx")
    for name in "defghijklmnopqrs":
        arena(name).save(pack / f"{name}.scx")
    options = [*QUICK, "--out-dir", tmp_path / "out"]
    with subprocess.Popen(
        [*COMMAND, "analyze", pack, tmp_path / "never.scx", "-j2", *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        first = json.loads(child.stdout.readline())
        # A terminal sends Ctrl-C to the workers too. Killed alone, the parent must not leave them behind.
        (os.killpg if stop == "SIGINT" else os.kill)(child.pid, getattr(signal, stop))
        _, said = child.communicate(timeout=120)
    assert b"Traceback" not in said
    if stop != "SIGKILL":
        assert child.returncode == 128 + getattr(signal, stop) and b"not reached" in said
        assert first["map"]["hash"] in json.loads((tmp_path / "out" / "index.json").read_bytes())["files"]
    again = documents("analyze", pack, "-j1", *options)
    assert again[0]["status"] == "up_to_date"
    assert len(json.loads((tmp_path / "out" / "index.json").read_bytes())["maps"]) == len(again) == 19
