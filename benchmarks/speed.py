"""CPU time and memory, as ratios within one run.

    python benchmarks/speed.py CORPUS

D is one `scipy.ndimage.distance_transform_edt` of the map's walk grid. Each figure is the least of three
tries on a freshly loaded map, and the table gives the median and the worst over the ladder set.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from ladder import corpus_from_arguments, ladder_files, load, print_table, tables
from scipy import ndimage

import mapkit
from mapkit.game.units import RACES, Race

TRIES = 3
BASELINE = "import numpy, scipy.ndimage, click"
# Runs in the measured process, so that the figures cover its start too. Only Linux tells the peak memory.
REPORT_AT_EXIT = """
import atexit, os, sys, time
def report():
    cpu, peak = time.process_time(), float("nan")
    if os.path.exists("/proc/self/status"):
        peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
    print(cpu, peak * 1024 / 1e6, int("numpy" in sys.modules), file=sys.stderr)
atexit.register(report)
"""
Work = Callable[[mapkit.Map], object]


def analyse(game_map: mapkit.Map) -> object:
    return game_map.areas, game_map.chokes, game_map.bases, game_map.starts


def threat(game_map: mapkit.Map) -> object:
    kinds = [mapkit.unit_type(name) for name in ("marine", "sieged_tank", "dragoon", "hydralisk", "cannon")]
    spots = np.random.default_rng(0).integers(64, np.array(game_map.size_tiles) * 32 - 64, (200, 2)).tolist()
    enemies = [mapkit.Unit(kinds[index % 5], mapkit.Pixel(x, y)) for index, (x, y) in enumerate(spots)]
    return game_map.threat(enemies).dps_by_tile


def wall(race: Race, **options: str) -> Work:
    return lambda game_map: game_map.walls(race, start=game_map.start_tiles[0], **options)


def layout(race: Race) -> Work:
    return lambda game_map: game_map.layouts(race, start=game_map.start_tiles[0])


#: What is measured, what is done beforehand, the work, and its target.
IN_PROCESS: list[tuple[str, Work, Work, str]] = [
    ("areas, chokes, bases and starts", lambda game_map: game_map.terrain, analyse, "7.5 D"),
    ("one terran main wall against zealots", analyse, wall("terran", against="zealot"), "5 D"),
    ("one protoss natural wall", analyse, wall("protoss"), "15 D"),
    *((f"one {race} layout, with its wall", analyse, layout(race), "30 D") for race in RACES),
    ("features, with who passes each choke", analyse, lambda game_map: game_map.features, ""),
    ("threat map of 200 units", lambda game_map: game_map.terrain, threat, "5 D"),
]


def cpu_seconds(work: Work, game_map: mapkit.Map) -> float:
    before = time.process_time()
    work(game_map)
    return time.process_time() - before


def in_units_of_d(corpus: Path, path: Path, prepare: Work, work: Work) -> float:
    units, costs = [], []
    for _ in range(TRIES):
        game_map = load(corpus, path)
        prepare(game_map)
        units.append(
            cpu_seconds(lambda loaded: ndimage.distance_transform_edt(loaded.terrain.walkable), game_map)
        )
        costs.append(cpu_seconds(work, game_map))
    return min(costs) / min(units)


def process(code: str, *arguments: object, **variables: str) -> list[float]:
    """The CPU seconds and peak megabytes of a new Python process, and 1 if it imported numpy."""
    command = [sys.executable, "-c", REPORT_AT_EXIT + code, *map(str, arguments)]
    environment = {
        name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"
    } | variables
    runs = (subprocess.run(command, capture_output=True, check=True, env=environment) for _ in range(TRIES))
    return min([float(word) for word in run.stderr.splitlines()[-1].split()] for run in runs)


def command(*arguments: object) -> list[float]:
    return process("from mapkit.cli import main; main()", *arguments)


def row(name: str, values: list[float], unit: str, target: str) -> list[str]:
    return [name, f"{statistics.median(values):.1f}{unit}", f"{max(values):.1f}{unit}", target]


def process_rows(corpus: Path) -> list[list[str]]:
    """mapkit turns numpy's BLAS threads off for itself, so a second baseline does the same."""
    ratios: dict[tuple[str, str], list[float]] = defaultdict(list)
    for path in ladder_files(corpus)[::2]:
        if load(corpus, path).size_tiles == (128, 128):
            baselines = {
                "": process(BASELINE),
                " without BLAS threads": process(BASELINE, OPENBLAS_NUM_THREADS="1"),
            }
            for words, target in (("bases", "2x"), ("wall --race terran", "3x")):
                cpu = command(*words.split(), path, "--tilesets", tables(corpus))[0]
                for how, baseline in baselines.items():
                    name = f"`mapkit {words}`, whole process, against the imports{how}"
                    ratios[name, "" if how else target].append(cpu / baseline[0])
    return [
        *(row(name, values, "x", target) for (name, target), values in ratios.items()),
        ["`mapkit --help` imports numpy", "yes" if command("--help")[2] else "no", "", "no"],
    ]


def scaling_rows() -> list[list[str]]:
    sys.path.insert(0, str(Path(__file__).parents[1] / "sample_maps"))
    from make import benchmark_map

    with tempfile.TemporaryDirectory() as folder:
        paths = (benchmark_map(size).save(Path(folder) / f"{size}.scx") for size in (128, 256))
        small, large = (command("analyze", path, "--jobs", 1) for path in paths)
    return [
        ["`analyze` of 256x256 against 128x128, time", f"{large[0] / small[0]:.1f}x", "", "6x"],
        ["`analyze` of 256x256 against 128x128, memory", f"{large[1] / small[1]:.1f}x", "", "6x"],
        ["`analyze` of 128x128, peak memory", f"{small[1]:.0f} MB", "", "300 MB"],
    ]


def main() -> None:
    corpus = corpus_from_arguments(__doc__)
    # As pip does on installing, so that no process is charged for compiling mapkit.
    compileall.compile_dir(Path(mapkit.__file__).parent, quiet=1)
    rows = [
        row(name, [in_units_of_d(corpus, path, prepare, work) for path in ladder_files(corpus)], " D", target)
        for name, prepare, work, target in IN_PROCESS
    ]
    print_table(["Work", "Median", "Worst map", "Target"], [*rows, *process_rows(corpus), *scaling_rows()])


if __name__ == "__main__":
    main()
