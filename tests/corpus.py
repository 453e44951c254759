"""Real maps for tests, from the folder that MAPKIT_CORPUS names. Without it those tests skip.

With MAPKIT_SAMPLE set, a test that sweeps through many maps takes a fixed sample of them, and a slow one
takes only its first case.
"""

import json
import os
from functools import lru_cache
from pathlib import Path

import pytest

import mapkit

ROOT = Path(os.environ["MAPKIT_CORPUS"]) if os.environ.get("MAPKIT_CORPUS") else None
needs_corpus = pytest.mark.skipif(ROOT is None, reason="MAPKIT_CORPUS is not set")
SAMPLING = bool(os.environ.get("MAPKIT_SAMPLE"))
#: For a slow test that cannot be sampled, such as one that counts over the whole ladder set.
whole = pytest.mark.skipif(ROOT is None or SAMPLING, reason="needs the whole corpus")


def files(*folders):
    """The names of the files in these folders of the corpus, such as "maps/sscait"."""
    return [path.name for path in _paths(*folders)]


def _paths(*folders):
    return [path for folder in folders for path in sorted((ROOT / folder).iterdir())] if ROOT else []


SSCAIT = files("maps/sscait")
LADDER = SSCAIT + files("maps/league")
MELEE = LADDER + files("maps/special", "maps/remastered", "maps/large")
EVERY = MELEE + files("maps/edge", "maps/protected", "replays")
# These two sets have no expected results.
CASES = files("cases")
PLAYED = files("players/maps")
_PATHS = {path.name: path for path in _paths("players/maps", "cases", "replays")} | {
    path.name: path for path in (ROOT.glob("maps/*/*") if ROOT else ())
}
# Every sweep takes the same maps, so that few are analysed. One that has none of them takes its first.
_SAMPLE = {
    "(2)Benzene.scx",
    "(4)Icarus.scm",
    "(2)BlueStorm1.2.scx",
    "(2)Showdown.scx",
    "Dahlia.chk",
    "Dominator_SE_2.0.chk",
    "geysers_only_bases.scx",
    "protected-0.scx",
    "scr_old.rep",
}
# A list of up to this many names is taken to be chosen cases, which always run.
_MOST_CASES = 8


def each(names, slow=False):
    """Run a test once per file, passed as `name`. All tests of one file run together and share its `Map`."""
    if SAMPLING and len(names) > _MOST_CASES:
        names = [name for name in names if name in _SAMPLE] or names[:1]
    names = slow_cases(names) if slow else names
    return lambda test: needs_corpus(pytest.mark.parametrize("name", names or [None])(test))


def slow_cases(cases):
    return cases[:1] if SAMPLING else cases


def find(part):
    """The name of the file called `part`, or else of the first that contains it, or None.

    The ladder set comes first.
    """
    return part if part in _PATHS else next((name for name in EVERY + CASES + PLAYED if part in name), None)


def full_name(part):
    name = find(part)
    assert name, f"the corpus has no file named like {part!r}"
    return name


def expected(part):
    return json.loads((ROOT / "expected" / f"{full_name(part)}.json").read_text(encoding="utf-8"))


def path(part):
    return _PATHS[full_name(part)]


def load(part, tables="remastered"):
    return _load(full_name(part), tables)


@lru_cache(maxsize=8)
def _load(name, tables):
    return mapkit.load(path(name), tilesets=ROOT / "tilesets" / tables)
