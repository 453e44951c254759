"""The manual's examples run, and its links lead somewhere.

The `sh`, `console` and `python` blocks of a page run in order, in one new folder that has the sample maps.
In a `console` block, commands start with "$ " and the other lines are what they must print, where "..."
stands for anything.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import corpus
from replay.recorder import sample_scenario, walled_game
from tools import need

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "sample_maps/README.md"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
REAL_MAP = re.compile(r'"(\(\d\)[^"/]+\.sc[xm])"')
NEVER_ENDS = re.compile(r"^mapkit view .*\n", re.MULTILINE)  # tests/view starts and stops it.
# Other tests plan walls and spots for a whole sample map, which takes seconds each time.
ANALYZE = re.compile(r"^mapkit analyze sample_maps/.*--out-dir \S+$", re.MULTILINE)
NOT_RUN_HERE = re.compile(
    r"""
      pip\ install | \.ci/run | pytest   # .ci/run does these
    | uvx                                # and this
    | tilesets\ (download|import)        # needs the network or the game
    | CORPUS | benchmarks/ | long_run    # takes minutes
    | \$MAP | g\+\+ | javac              # the tests of docs/bots.md and of the clients run these
    """,
    re.VERBOSE,
)


def examples(page):
    text = NEVER_ENDS.sub("", page.read_text("utf-8"))
    if corpus.SAMPLING:
        text = ANALYZE.sub(r"\g<0> --exclude walls,spots,runtime", text)
    return [
        (language, code)
        for language, code in BLOCK.findall(text)
        if language in ("sh", "console", "python") and code and not NOT_RUN_HERE.search(code)
    ]


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def run(command, folder):
    tables = corpus.ROOT / "tilesets/remastered" if REAL_MAP.search(command[-1]) else folder / "tables"
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "sample_maps")]),
        "MAPKIT_DATA_DIR": str(folder / "no tables"),
        "MAPKIT_TILESETS": str(tables),
    }
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=300)
    assert done.returncode == 0, f"{command[-1]}\n{done.stderr.decode()}"
    return done.stdout.decode()


def shell(code, folder):
    need(shutil.which("bash") and shutil.which("jq"), "bash and jq")
    return run(["bash", "-euo", "pipefail", "-c", code], folder)


def run_console(code, folder):
    for step in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
        command, shown = re.split(r"(?<![\\|])\n", step, maxsplit=1)
        printed = shell(command, folder)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, flags), f"{command}\n{printed}"


@pytest.fixture(scope="module")
def users_files(tmp_path_factory):
    """The files that the examples suppose the reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    shutil.copytree(ROOT / "sample_maps", folder / "sample_maps")
    for name in ("maps", "replays", "tables"):
        (folder / name).mkdir()
    shutil.copy(ROOT / "sample_maps/cinder_pass.scm", folder / "maps")
    game = walled_game(sample_scenario(folder / "tables"))
    shutil.copy(game.save(folder / "game.rep"), folder / "replays")
    return folder


@each_page([page for page in PAGES if examples(page)])
def test_the_examples_run(page, users_files, tmp_path):
    shutil.copytree(users_files, tmp_path, dirs_exist_ok=True)
    left_out = 0
    for language, code in examples(page):
        real_maps = REAL_MAP.findall(code)
        if real_maps and not corpus.ROOT:
            left_out += 1
            continue
        for name in real_maps:
            shutil.copy(corpus.path(name), tmp_path / name)
        if language == "python":
            run([sys.executable, "-c", code], tmp_path)
        elif language == "console":
            run_console(code, tmp_path)
        else:
            shell(code, tmp_path)
    if left_out:
        pytest.skip(f"{left_out} example(s) use real maps, and MAPKIT_CORPUS is not set")


@each_page(PAGES)
def test_no_example_hides_from_the_test(page):
    text = page.read_text("utf-8")
    indented = re.findall(r"^ {4}mapkit .*", BLOCK.sub("", text), re.MULTILINE)
    assert not indented, "use a ```sh block"
    assert not {language for language, _ in BLOCK.findall(text)} & {"", "bash", "shell", "py"}


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page(PAGES)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
