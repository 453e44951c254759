"""Lock the installed version: `python tests/contract/lock.py` writes `releases/<version>/`.

Run it once for each release and commit the folder. The tests then hold every later version to it. To
break a name or change a default on purpose, edit its line there and put the upgrade step in CHANGELOG.md.

| File | Holds |
|---|---|
| commands.json, library.json | the options, and the Python names that the manual shows; see surface.py |
| schema.json | what `mapkit schema` printed |
| runs.json | command lines, by the name of the file that each printed |
| files.zip | the folder in which they ran: their inputs, and all that they printed and wrote |
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "sample_maps"))

import mapkit
from cli.harness import arena, snapshot_of
from contract import surface
from replay import recorder

ROOT = Path(__file__).resolve().parents[2]
RUNS = {
    "info.json": "info cinder_pass.scm",
    "terrain.json": "terrain cinder_pass.scm --npz planes.npz",
    "bases.json": "bases cinder_pass.scm --avoid 8,40",
    "chokes.json": "chokes cinder_pass.scm",
    "wall.json": "wall cinder_pass.scm --race protoss --start 8,9 --defenses 1 --alternatives 1 --indent 2",
    "check.json": "check cinder_pass.scm plan.json",
    "path.json": "path cinder_pass.scm 300,400 2700,400 --unit dragoon",
    "features.json": "features cinder_pass.scm",
    "layout.json": "layout cinder_pass.scm --race terran --start 8,9 --buildings factory:2,academy",
    "threat.json": "threat cinder_pass.scm enemies.json --from 900,1300 --to 2700,400 --levels 0,10",
    "analyze.json": "analyze cinder_pass.scm arena.scx --out-dir analyzed --jobs 1",
    "named.json": "analyze arena.scx --config bot.toml --include runtime",
    "cleared.json": "wall cinder_pass.scm --race P --vs Z --start 11 --against zergling,zealot --cleared",
    "spots.json": "spots arena.snapshot.json",
    "replay.json": "replay game.rep --tilesets tables --until 3:00",
    "tilesets.json": "tilesets import arena.scx",
    "bare.json": "bases arena.chk",
}
WALL = [{"type": "depot", "tile": [19, 27]}, {"type": "barracks", "tile": [21, 29]}]
INPUTS = {
    "plan.json": {"walls": [{"start_tile": [8, 9], "buildings": WALL[skip:]} for skip in (0, 1)]},
    "enemies.json": {"units": [{"type": "sieged_tank", "px": [900, 1400]}]},
}
CONFIG = """\
walls.ramp = {race = "terran", buildings = {barracks = 1, depot = 2}, max-plugs = 0}
layouts.small = {race = "terran", buildings = ["academy"], no-wall = true}
"""


def run(line):
    """What the command prints. The data folder is "data" in the current folder."""
    variables = {key: value for key, value in os.environ.items() if not key.startswith("MAPKIT_")}
    command = [sys.executable, "-m", "mapkit", *line.split()]
    return subprocess.check_output(command, env=variables | {"MAPKIT_DATA_DIR": "data"})


def write_files():
    shutil.copy(surface.SAMPLES / "cinder_pass.scm", ".")
    arena().save("arena.scx")
    arena().save("arena.chk")
    Path("arena.snapshot.json").write_text(
        json.dumps(snapshot_of(mapkit.load("arena.scx"))), encoding="utf-8"
    )
    Path("bot.toml").write_text(CONFIG, encoding="utf-8")
    Path("tables").mkdir()
    recorder.walled_game(recorder.sample_scenario(Path("tables"))).save(Path("game.rep"))
    for name, content in INPUTS.items():
        Path(name).write_text(json.dumps(content), encoding="utf-8")
    for name, line in RUNS.items():
        Path(name).write_bytes(run(line))


def write_json(path, groups):
    """One line per member, so that two releases compare well in a diff."""

    def lines(members):
        return ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in members.items())

    blocks = (
        f" {json.dumps(name)}: "
        + (f"{{\n{lines(group)}\n }}" if isinstance(group, dict) else json.dumps(group))
        for name, group in groups.items()
    )
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8", newline="\n")


def documented(library, schema):
    """Only the members that the manual shows in code, or that are keys of the same class in the JSON."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    manual = "".join(page.read_text("utf-8") for page in pages if page.name != "development.md")
    shown = {"(unpacking)", *re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", manual, re.DOTALL)))}
    keys = {name: definition.get("properties", ()) for name, definition in schema["$defs"].items()}
    return {
        kind: {name: each for name, each in members.items() if name in shown or name in keys.get(kind, ())}
        for kind, members in library.items()
    }


def lock(release):
    release.mkdir(parents=True)  # Fails if the version is locked already: a lock is never rewritten.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_files()
        with zipfile.ZipFile(release / "files.zip", "w") as archive:
            for path in sorted(filter(Path.is_file, Path().rglob("*"))):
                archive.writestr(zipfile.ZipInfo(path.as_posix()), path.read_bytes(), zipfile.ZIP_DEFLATED, 9)
        write_json(release / "runs.json", RUNS)
        write_json(release / "schema.json", schema := json.loads(run("schema")))
        write_json(release / "commands.json", surface.commands())
        write_json(release / "library.json", documented(surface.library(Path(scratch)), schema))


if __name__ == "__main__":
    lock(Path(__file__).resolve().parent / "releases" / mapkit.__version__)
