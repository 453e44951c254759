"""The examples in docs/bots.md. With MAPKIT_REQUIRE_TOOLS set, a missing tool fails instead of skipping."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cli.harness import CINDER, ROOT, document
from clients.probes import cpp_compiler
from tools import need

RECIPES = re.findall(
    r"^jq (-\w) '([^']+)' \"\$MAP\"$", (ROOT / "docs/bots.md").read_text("utf-8"), re.MULTILINE
)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return Path(document("analyze", CINDER, "--out-dir", tmp_path_factory.mktemp("data"))["out_file"])


def test_the_jq_recipes(stored):
    need(shutil.which("jq"), "jq")
    assert len(RECIPES) == (ROOT / "docs/bots.md").read_text("utf-8").count("\njq ") > 0
    for flag, recipe in RECIPES:
        printed = subprocess.run(
            ["jq", flag, recipe, stored], capture_output=True, text=True, check=True
        ).stdout
        assert printed.strip() and "null" not in printed, recipe


def test_the_cpp_example(stored, tmp_path):
    compiler = cpp_compiler()
    program = tmp_path / "load_wall"
    source = ROOT / "docs/examples/load_wall.cpp"
    subprocess.run([compiler, "-std=c++17", "-Wall", "-Wextra", "-Werror", source, "-o", program], check=True)

    def load(*arguments):
        return subprocess.run([program, stored.parent, *map(str, arguments)], capture_output=True, text=True)

    found = json.loads(stored.read_bytes())
    walls = [wall for wall in found["walls"] if wall["status"] != "none"]
    assert {wall["status"] for wall in walls} == {"sealed", "plugged"}
    for wall in walls:
        lines = ["build {} at tile {},{}".format(b["type_id"], *b["tile"]) for b in wall["buildings"]]
        lines += ["hold {} at pixel {},{}".format(plug["type_id"], *plug["px"]) for plug in wall["plugs"]]
        assert (
            load(found["map"]["hash"], *wall["start_tile"], wall["race"], wall["at"]).stdout.splitlines()
            == lines
        )
    assert load("0" * 40, 8, 9, "terran", "main").returncode == 1
