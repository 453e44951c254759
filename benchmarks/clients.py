"""The C++ reader: how near its ground distances are to `mapkit path`, its speed, and the size of its files.

    python benchmarks/clients.py CORPUS --data DIR             # analyses the maps, which takes minutes
    python benchmarks/clients.py CORPUS --data DIR --pairs 0   # only times the reader again

It needs g++ and nlohmann/json. D is one `scipy.ndimage.distance_transform_edt` of the walk grid of a 128x128
map, timed again for each map. Each time is the least of five. The files hold every part, which is the most
that a reader has to get through.
"""

import math
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from ladder import argument_parser, ladder_files, load, print_table, tables
from scipy import ndimage

import mapkit
from mapkit.clients import write_client
from mapkit.game import SCV, Box
from mapkit.report.analyze import PARTS

TIMED = ("loading a map", "10,000 areas", "10,000 ground distances", "10,000 lists of chokes")
NEAR_PX = 400
Pair = tuple[list[int], list[int], int]


def build(folder: Path) -> Path:
    write_client("cpp", folder)
    source, program = Path(__file__).with_suffix(".cpp"), folder / "clients"
    subprocess.run(
        [os.environ.get("CXX", "g++"), "-std=c++17", "-O2", "-I", folder, source, "-o", program], check=True
    )
    return program


def random_pairs(game_map: mapkit.Map, boxes: Sequence[Box], count: int) -> Iterator[Pair]:
    """Two places in one of the boxes between which a worker can walk, and the length of its `path`."""
    random, space = np.random.default_rng(0), game_map.analysis.opening_ground.free_space(SCV)
    while count:
        box = boxes[count % len(boxes)].clipped(game_map.terrain.bounds)
        ends = random.integers(box[:2], box[2:], (2, 2))
        one, other = space.regions_at(*ends.T)
        if one == other >= 0:
            start, end = ends.tolist()
            yield start, end, game_map.path(start, end).length_px
            count -= 1


def samples(game_map: mapkit.Map, count: int) -> Iterator[tuple[str, list[int], list[Pair]]]:
    """Each kind of pair, with the ids of the neutrals that go first."""
    whole = [game_map.terrain.bounds]
    yield "anywhere", [], list(random_pairs(game_map, whole, count))
    blocked = [passage for passage in game_map.passages if passage.to_clear and not passage.largest_unit]
    if gone := sorted({neutral.id for passage in blocked for neutral in passage.to_clear}):
        opened = game_map.without(gone)
        yield "anywhere, once the blocked chokes are opened", gone, list(random_pairs(opened, whole, count))
        boxes = [Box.at(game_map.chokes[passage.choke].px).grown(NEAR_PX) for passage in blocked]
        yield f"both within {NEAR_PX} px of a choke so opened", gone, list(random_pairs(opened, boxes, count))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pairs", type=int, default=25, help="of each kind, on each map")
    parser.add_argument("--data", type=Path, help="keep the maps' files here, and use any that are there")
    arguments = parser.parse_args()
    figures, errors = defaultdict(list), defaultdict(list)
    walkable = mapkit.load(Path(__file__).parents[1] / "sample_maps/four_winds.scx").terrain.walkable
    transform = timeit.Timer(lambda: ndimage.distance_transform_edt(walkable), timer=time.process_time)
    with tempfile.TemporaryDirectory() as scratch:
        program, data = build(Path(scratch)), arguments.data or Path(scratch, "data")
        for path in ladder_files(arguments.corpus):
            game_map = load(arguments.corpus, path)
            stored = data / f"{game_map.chk_hash}.json"
            if not stored.exists():
                mapkit.analyze([path], data, parts=PARTS, tilesets=tables(arguments.corpus))
            kinds = list(samples(game_map, arguments.pairs)) if arguments.pairs else []
            lines = []
            for _, gone, pairs in kinds:
                lines += [f"gone {neutral}" for neutral in gone]
                lines += [" ".join(map(str, start + end)) for start, end, _ in pairs]
            answer = subprocess.run(
                [program, data, game_map.hash],
                input="\n".join(lines),
                capture_output=True,
                text=True,
                check=True,
            )
            numbers = map(float, answer.stdout.split())
            for kind, _, pairs in kinds:
                errors[kind] += [(abs(next(numbers) - length), length) for *_, length in pairs]
            d = min(transform.repeat(5, 1))
            for work, seconds in zip(TIMED, numbers, strict=True):
                figures[f"{work}, in D"].append(seconds / d)
            figures["file size, in MB"].append(stored.stat().st_size / 1e6)
    if errors:
        rows = (accuracy(kind, found) for kind, found in errors.items())
        print_table(["Pairs", "Count", "Within 10% or 64 px", "Median error"], rows)
    print_table(
        ["Figure", "Median", "Worst"],
        (
            (name, f"{statistics.median(values):.3g}", f"{max(values):.3g}")
            for name, values in figures.items()
        ),
    )


def accuracy(kind: str, found: list[tuple[float, int]]) -> tuple[str, int, str, str]:
    """The table's row for one kind of pair, from how far off each distance was and its true length."""
    near = statistics.mean(error <= max(length / 10, 64) for error, length in found)
    return kind, len(found), f"{near:.1%}", f"{math.ceil(statistics.median(error for error, _ in found))} px"


if __name__ == "__main__":
    main()
