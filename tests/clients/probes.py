"""Both readers, compiled from what `mapkit client` writes, behind programs that answer questions in JSON.

| Question | Answer |
|---|---|
| load FOLDER KEY, play FOLDER SNAPSHOT WRITE_FOLDER | loaded?, error, message, snapshot path |
| describe | everything that the map holds, as in `expected.py` |
| at X Y | the area by pixel, walk tile and tile; the nearest area likewise; the altitude twice |
| route FROM TO | ground distance, chokes |
| walk FROM TO TYPE AVOID | ground distance, chokes, tiles |
| nearest PX RACE | base, choke, wall |
| mineral_walks, gone, used X Y, base_wall BASE RACE | what the name says |
| site RACE TYPE BASE RESERVE, release TYPE TILE | the next site |
| build WALL, let_out UNIT, let_in UNIT | these start and steer a wall builder |
| frame FRAME MINERALS GAS UNITS CREEP VISIBLE | the wall builder's orders, state, needs and units |
| accessible AREA AREA | whether they are |
| wall START RACE NAME, layout START RACE NAME | its index |
| inside WALL | the tiles inside |
| place START RACE WALL | every source and slot in the order offered, and the reserved tiles |
| units | each neutral's unit id |
| destroy IDS..., destroy_units UNIT_IDS..., destroy_all | for each choke: the size that passes, blocked? |

A unit in a frame is its id, type, pixel and flags: e for the enemy's, u unfinished, l lifted, i idle,
h holding, c constructing, g still an egg, and n not for the wall builder to take.

A game is played through the adapters, on the stand-ins for BWAPI and JBWAPI in cpp/ and java/.
"""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

import mapkit.clients
from tools import need

HERE = Path(__file__).parent
GSON = Path(os.environ.get("GSON_JAR", "/usr/share/java/gson.jar"))
WARNINGS = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
# Of the checks for undefined behaviour, these are the ones that a damaged number can trip.
# The others would take long to compile.
CHECKS = "address,bounds,shift,signed-integer-overflow,integer-divide-by-zero"
SANITIZERS = [f"-fsanitize={CHECKS}", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"]
ERRORS = [None, "unknown_map", "missing_file", "damaged", "newer_format", "missing_part"]


class Probe:
    def __init__(self, command):
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
        )

    def ask(self, *question):
        self._process.stdin.write(json.dumps(question, default=str) + "\n")
        self._process.stdin.flush()
        answer = self._process.stdout.readline()
        assert answer, f"the reader crashed on {question[0]}"
        return json.loads(answer)

    def load(self, folder, key):
        """The error, or None."""
        return self._outcome(*self.ask("load", folder, key))

    def play(self, folder, snapshot, write_folder):
        return self._outcome(*self.ask("play", folder, snapshot, write_folder))

    def _outcome(self, loaded, error, message, snapshot_path):
        assert loaded == (not error) and (loaded or message)
        self.message, self.snapshot_path = message, snapshot_path
        return ERRORS[error]

    def close(self):
        self._process.communicate()
        assert self._process.returncode == 0, "the reader crashed or leaked"


class Pair:
    """Two probes that are asked as one, and must give the same answers."""

    def __init__(self, one, other):
        self._probes = one, other

    def __getattr__(self, method):
        def call(*arguments):
            one, other = (getattr(probe, method)(*arguments) for probe in self._probes)
            assert one == other, f"the readers disagree on {str(arguments)[:100]}"
            return one

        return call


def cpp_compiler():
    compiler = shutil.which(os.environ.get("CXX", "g++"))
    need(compiler, "g++")
    trial = subprocess.run(
        [compiler, "-E", "-xc++", "-"], input=b"#include <nlohmann/json.hpp>", capture_output=True
    )
    need(trial.returncode == 0, "nlohmann/json")
    return compiler


def start(language, cache):
    """Compiling is slow, so test processes share a build, and it lasts until a source file changes."""
    sources = [
        Path(__file__),
        *(HERE / language).rglob("*.*"),
        *Path(mapkit.clients.__file__).parent.rglob("*.*"),
    ]
    texts = [path.read_bytes() for path in sorted(sources) if path.suffix != ".pyc"]
    digest = hashlib.sha1(b"".join([*texts, os.environ.get("CXX", "").encode()])).hexdigest()
    folder, stamp = cache / language, cache / f"{language}.built"
    steps, command = {"cpp": _cpp, "java": _java}[language](folder)
    with FileLock(cache / f"{language}.lock"):
        if not stamp.exists() or stamp.read_text() != digest:
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            for step in steps(mapkit.clients.write_client(language, folder)):
                subprocess.run(step, check=True)
            stamp.write_text(digest)
    return Probe(command)


def _cpp(folder):
    compiler = [cpp_compiler(), *WARNINGS, "-I", folder]

    def steps(_):
        # The header must also stand alone, on its own types.
        yield [*compiler, "-fsyntax-only", "-xc++", folder / "mapkit.hpp"]
        yield [*compiler, *SANITIZERS, "-I", HERE / "cpp", HERE / "cpp/probe.cpp", "-o", folder / "probe"]

    return steps, [folder / "probe"]


def _java(folder):
    need(shutil.which("javac") and GSON.exists(), "a JDK and Gson")

    def steps(written):
        # Newer JDKs warn that Java 8 is old.
        options = ["--release", "8", "-Xlint:all,-options", "-Werror", "-cp", GSON, "-d", folder / "classes"]
        yield ["javac", "-J-XX:TieredStopAtLevel=1", *options, *written, *(HERE / "java").rglob("*.java")]

    classes = f"{folder / 'classes'}{os.pathsep}{GSON}"
    return steps, ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classes, "Probe"]
