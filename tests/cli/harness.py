"""Running mapkit as a user would, inside the test's process or as a real one."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from mapkit.cli import cli
from mapmaker import CLIFF, HIGH, RAMP, MapBuilder

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "sample_maps"
CINDER, TWIN = SAMPLES / "cinder_pass.scm", SAMPLES / "twin_mesas.scx"
COMMAND = [sys.executable, "-m", "mapkit"]


def mapkit(*arguments, stdin=None, exit_code=0):
    result = CliRunner().invoke(
        cli, [str(argument) for argument in arguments], input=stdin, prog_name="mapkit"
    )
    assert result.exit_code == exit_code, result.stderr
    assert result.exception is None or isinstance(result.exception, SystemExit)
    return result


def documents(*arguments, **options):
    return [json.loads(line) for line in mapkit(*arguments, **options).stdout.splitlines()]


def document(*arguments, **options):
    [only] = documents(*arguments, **options)
    return only


def process(*arguments, command=COMMAND, **variables):
    return subprocess.run(
        [*command, *map(str, arguments)], capture_output=True, env=os.environ | variables, timeout=300
    )


def arena(name="Arena", height=40):
    """A small map, quick to analyse: two starts with a ramp between them."""
    builder = MapBuilder(48, height, name=name)
    builder.fill(HIGH, 0, 0, 22, height).fill(CLIFF, 22, 0, 2, height).fill(RAMP, 22, 20, 2, 2)
    return builder.base(8, 18, "left", start=True).base(36, 18, "right", start=True)


def snapshot_of(game_map):
    """What a bot would see of a map, made from what `info` and `terrain` print."""
    printed = game_map.to_json("info") | game_map.to_json("terrain")
    keys = ("start_tiles", "neutrals", "walkable", "buildable", "height")
    return {"snapshot": 1, **printed["map"], **{key: printed[key] for key in keys}}
