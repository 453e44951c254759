"""CPU time and memory, as ratios within one run.

    python benchmarks/speed.py CORPUS [--rows analysis,zealots] [--bwem PROGRAM] [--against CHECKOUT]

D is one `scipy.ndimage.distance_transform_edt` of the walk grid of a 128x128 map. It is timed again before
each map, so that a change in the machine's speed cancels out.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

# The command line turns BLAS threads off, so every process here does, the baseline included.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from ladder import argument_parser, ladder_files, load, print_table, tables
from scipy import ndimage

import mapkit
from mapkit.planning.walls import further_bases

RACES = ("terran", "protoss", "zerg")
TRIES = 3
CHECKOUT = Path(mapkit.__file__).parents[1]
IMPORTS = "import numpy, scipy.ndimage, click"
# Runs in the measured process, so that the figures cover its start too. Only Linux tells the peak memory.
REPORT_AT_EXIT = """
import atexit, os, sys, time
def report():
    cpu, peak = time.process_time(), float("nan")
    if os.path.exists("/proc/self/status"):
        peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
    print(cpu, peak * 1024 / 1e6, file=sys.stderr)
atexit.register(report)
"""


class Sample(NamedTuple):
    row: str
    value: float
    unit: str
    case: str


class Usage(NamedTuple):
    seconds: float
    megabytes: float


class Bench:
    """The maps to measure, and the clock."""

    def __init__(self, corpus: Path, every: int, bwem: Path | None, against: Path | None) -> None:
        self.corpus, self.bwem, self.against = corpus, bwem, against
        self.ladder = ladder_files(corpus)[::every]
        others = {
            path for folder in ("maps/*", "cases", "players/maps") for path in corpus.glob(f"{folder}/*")
        }
        self.others = sorted(others - set(ladder_files(corpus)))[::every]
        self.d_seconds: list[float] = []
        grids = [self.load(path).terrain.walkable for path in ladder_files(corpus)]
        transforms = [partial(ndimage.distance_transform_edt, g) for g in grids if g.shape == (512, 512)]
        # A transform's time depends a little on the terrain, so D is that of the map in the middle.
        self._transform = sorted(transforms, key=seconds)[len(transforms) // 2]

    def d(self) -> float:
        self.d_seconds.append(statistics.median(seconds(self._transform) for _ in range(TRIES)))
        return self.d_seconds[-1]

    def load(self, path: Path) -> mapkit.Map:
        return load(self.corpus, path)

    def analysed(self, path: Path) -> mapkit.Map:
        game_map = self.load(path)
        analyse(game_map)
        return game_map

    def command(self, *arguments: object, checkout: Path = CHECKOUT) -> Usage:
        code = f"sys.path.insert(0, {str(checkout)!r}); from mapkit.cli import main; main()"
        return process(code, *arguments, "--tilesets", tables(self.corpus))


def seconds(work: Callable[[], object]) -> float:
    before = time.process_time()
    work()
    return time.process_time() - before


def process(code: str, *arguments: object) -> Usage:
    command = [sys.executable, "-c", REPORT_AT_EXIT + code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=True)
    return Usage(*map(float, done.stderr.splitlines()[-1].split()))


def analyse(game_map: mapkit.Map) -> object:
    return game_map.areas, game_map.chokes, game_map.bases, game_map.starts


def analyze_rows(bench: Bench) -> Iterator[Sample]:
    for path in bench.ladder + bench.others:
        d, used = bench.d(), bench.command("analyze", path, "--jobs", 1)
        if path in bench.ladder and len(bench.load(path).start_tiles) == 4:
            yield Sample("default `analyze`, four-player ladder map", used.seconds / d, " D", path.stem)
            yield Sample("a process that only imports the libraries", process(IMPORTS).seconds / d, " D", "")
        yield Sample("default `analyze`, any map", used.seconds / d, " D", path.stem)
        yield Sample("default `analyze`, any map, peak memory", used.megabytes, " MB", path.stem)


def comparison_rows(bench: Bench) -> Iterator[Sample]:
    """Each checkout twice and by turns, so that both meet the same load on the machine."""
    requests = {
        "each its own default": "default",
        "both with spots and runtime": "default,spots,runtime",
        "both without": "info,bases,chokes,features,walls",
    }
    for path, (label, parts) in product(bench.ladder, requests.items()):
        if bench.against and len(bench.load(path).start_tiles) == 4:
            line = "analyze", path, "--include", parts, "--jobs", 1
            turns = [CHECKOUT, bench.against, bench.against, CHECKOUT]
            times = [bench.command(*line, checkout=each).seconds for each in turns]
            ratio = (times[0] + times[3]) / (times[1] + times[2])
            yield Sample(f"four-player `analyze` over the other checkout's, {label}", ratio, "x", path.stem)


def each_start(bench: Bench, row: str, method: str, race: str, **options: str) -> Iterator[Sample]:
    """Time a method of `Map` for each start, on a new `Map` each time so that no start helps another."""
    warm = bench.load(bench.ladder[0])
    getattr(warm, method)(race, start=warm.start_tiles[0], **options)  # Leaves the imports out of the times.
    for path in bench.ladder:
        d = bench.d()
        for tile in bench.load(path).start_tiles:
            work = partial(getattr(bench.analysed(path), method), race, start=tile, **options)
            yield Sample(row, seconds(work) / d, " D", f"{path.stem} {tile.x},{tile.y} {race}")


def wall_rows(bench: Bench) -> Iterator[Sample]:
    for race in RACES:
        for sample in each_start(bench, "one default wall, proof included", "walls", race):
            yield sample
            yield sample._replace(row=f"one default {race} wall")


def base_rows(bench: Bench) -> Iterator[Sample]:
    """Each base that `--base all` walls, on a new `Map` each time."""
    bench.load(bench.ladder[0]).walls("terran")  # Leaves the imports out of the times.
    for path in bench.ladder:
        d = bench.d()
        for base, race in product(further_bases(bench.analysed(path).analysis), RACES):
            work = partial(bench.analysed(path).walls, race, base=base.id)
            case = f"{path.stem} base {base.id} {race}"
            yield Sample("one further base's wall, or its reason", seconds(work) / d, " D", case)


def zealot_rows(bench: Bench) -> Iterator[Sample]:
    return each_start(bench, "one terran main wall against zealots", "walls", "terran", against="zealot")


def layout_rows(bench: Bench) -> Iterator[Sample]:
    for race in RACES:
        yield from each_start(bench, f"one {race} layout, with its wall", "layouts", race)


def analysis_rows(bench: Bench) -> Iterator[Sample]:
    bench.analysed(bench.ladder[0])
    for path in bench.ladder:
        d, maps = bench.d(), [bench.load(path) for _ in range(TRIES)]
        for game_map in maps:
            _ = game_map.terrain  # BWEM, too, is handed the grids.
        ours = statistics.median(seconds(partial(analyse, game_map)) for game_map in maps)
        yield Sample("areas, chokes, bases and starts", ours / d, " D", path.stem)
        if bench.bwem:
            done = subprocess.run([bench.bwem, path], capture_output=True, text=True)
            if done.returncode:
                print(f"BWEM gave no time for {path.name}", file=sys.stderr)
                continue
            yield Sample("BWEM's areas, chokes and bases", float(done.stdout) / d, " D", path.stem)
            yield Sample("mapkit's time over BWEM's, map by map", ours / float(done.stdout), "x", path.stem)


def reading_rows(bench: Bench) -> Iterator[Sample]:
    for path in bench.ladder:
        d, times = bench.d(), [seconds(partial(bench.load, path)) for _ in range(TRIES)]
        yield Sample("reading a map file", statistics.median(times) / d, " D", path.stem)


def feature_rows(bench: Bench) -> Iterator[Sample]:
    kinds = [mapkit.unit_type(name) for name in ("marine", "sieged_tank", "dragoon", "hydralisk", "cannon")]

    def threat(game_map: mapkit.Map) -> object:
        limit = np.array(game_map.size_tiles) * 32 - 64
        spots = np.random.default_rng(0).integers(64, limit, (200, 2)).tolist()
        enemies = [mapkit.Unit(kinds[index % 5], mapkit.Pixel(*spot)) for index, spot in enumerate(spots)]
        return game_map.threat(enemies).dps_by_tile

    works = {"features, with who passes each choke": lambda m: m.features, "threat map of 200 units": threat}
    for row, work in works.items():
        work(bench.load(bench.ladder[0]))
        for path in bench.ladder:
            yield Sample(row, seconds(partial(work, bench.analysed(path))) / bench.d(), " D", path.stem)


def command_rows(bench: Bench) -> Iterator[Sample]:
    for path in bench.ladder[::2]:
        baseline = process(IMPORTS).seconds
        for words in ("bases", "wall --race terran"):
            ratio = bench.command(*words.split(), path).seconds / baseline
            yield Sample(f"`mapkit {words}`, whole process, over the imports", ratio, "x", path.stem)


def scaling_rows(bench: Bench) -> Iterator[Sample]:
    sys.path.insert(0, str(Path(__file__).parents[1] / "sample_maps"))
    from make import benchmark_map

    with tempfile.TemporaryDirectory() as folder:
        paths = (benchmark_map(size).save(Path(folder) / f"{size}.scx") for size in (128, 256))
        small, large = (bench.command("analyze", path, "--jobs", 1) for path in paths)
    yield Sample("`analyze` of 256x256 over 128x128, time", large.seconds / small.seconds, "x", "")
    yield Sample("`analyze` of 256x256 over 128x128, memory", large.megabytes / small.megabytes, "x", "")


USUAL_ROWS = {
    "analyze": analyze_rows,
    "walls": wall_rows,
    "bases": base_rows,
    "zealots": zealot_rows,
    "analysis": analysis_rows,
    "reading": reading_rows,
}
FURTHER_ROWS = {
    "comparison": comparison_rows,
    "layouts": layout_rows,
    "features": feature_rows,
    "commands": command_rows,
    "scaling": scaling_rows,
}


def summary(samples: list[Sample]) -> list[object]:
    worst = max(samples, key=lambda sample: sample.value)
    figures = np.percentile([sample.value for sample in samples], [50, 95, 100])
    shown = [
        f"{figure:,.{2 if worst.unit == 'x' else 1 if figure < 30 else 0}f}{worst.unit}" for figure in figures
    ]
    return [worst.row, len(samples), *shown, worst.case]


def main() -> None:
    measures = USUAL_ROWS | FURTHER_ROWS
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--rows",
        default=",".join(USUAL_ROWS),
        help=f"default: %(default)s\nthere are also {','.join(FURTHER_ROWS)}",
    )
    parser.add_argument(
        "--bwem",
        type=Path,
        metavar="PROGRAM",
        help="a program that takes a map's path and prints the CPU seconds of BWEM's analysis",
    )
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="another checkout of mapkit, for the row comparison"
    )
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="only every Nth map, for a quick look"
    )
    options = parser.parse_args()
    if unknown := set(options.rows.split(",")) - set(measures):
        parser.error(f"no such rows: {', '.join(sorted(unknown))}")
    if ("comparison" in options.rows) != bool(options.against and (options.against / "mapkit").is_dir()):
        parser.error("--rows comparison and --against, with a checkout of mapkit, go together")
    if options.every < 1:
        parser.error("--every must be at least 1")

    # As pip does on installing, so that no process is charged for compiling mapkit.
    for checkout in filter(None, [CHECKOUT, options.against]):
        compileall.compile_dir(checkout / "mapkit", quiet=1)
    bench = Bench(options.corpus, options.every, options.bwem and options.bwem.resolve(), options.against)
    rows: dict[str, list[Sample]] = defaultdict(list)
    for name in options.rows.split(","):
        for sample in measures[name](bench):
            rows[sample.row].append(sample)
    heading = ["Work", "Cases", "Median", "95th percentile", "Worst", "Worst case"]
    print_table(heading, map(summary, rows.values()))
    print(f"D was {statistics.median(bench.d_seconds or [bench.d()]) * 1000:.1f} ms.")


if __name__ == "__main__":
    main()
