"""Real maps for tests, from the folder that MAPKIT_CORPUS names. Without it those tests skip."""

import json
import os
from functools import lru_cache
from pathlib import Path

import pytest

import mapkit

ROOT = Path(os.environ["MAPKIT_CORPUS"]) if os.environ.get("MAPKIT_CORPUS") else None
needs_corpus = pytest.mark.skipif(ROOT is None, reason="MAPKIT_CORPUS is not set")


def files(*folders):
    """The names of the files in these folders of the corpus, such as "maps/sscait"."""
    return [path.name for folder in folders for path in sorted((ROOT / folder).iterdir())] if ROOT else []


SSCAIT = files("maps/sscait")
LADDER = SSCAIT + files("maps/league")
MELEE = LADDER + files("maps/special", "maps/remastered", "maps/large")
EVERY = MELEE + files("maps/edge", "maps/protected", "replays")


def each(names):
    """Run a test once per file, passed as `name`."""
    return lambda test: needs_corpus(pytest.mark.parametrize("name", names or [None])(test))


def full_name(part):
    """The first file whose name contains `part`; the ladder set comes first."""
    return next(name for name in EVERY if part in name)


def expected(part):
    return json.loads((ROOT / "expected" / f"{full_name(part)}.json").read_text(encoding="utf-8"))


def path(part):
    return ROOT / expected(part)["file"]


@lru_cache(maxsize=8)
def load(part, tables="remastered"):
    return mapkit.load(path(part), tilesets=ROOT / "tilesets" / tables)
