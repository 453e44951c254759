"""The readers: how near their distances are to `mapkit path`, their speed, and the size of their files.

    python benchmarks/clients.py CORPUS --data DIR             # analyses the maps, which takes minutes
    python benchmarks/clients.py CORPUS --data DIR --pairs 0   # only times the readers again

It needs g++, nlohmann/json, a JDK and Gson. D is one `scipy.ndimage.distance_transform_edt` of the walk grid
of a 128x128 map, timed again for each map. Each time is the least of five. Files hold the default parts.
"""

import json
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
from typing import Any, NamedTuple

import numpy as np
from ladder import argument_parser, ladder_files, load, print_table, tables
from scipy import ndimage

import mapkit
from mapkit.clients import write_client
from mapkit.game import SCV, Box, UnitType, unit_type

TIMED = (
    "loading a map",
    "working out an unknown map, and writing its snapshot",
    "the slowest call in a game",
    "10,000 areas",
    "10,000 distances from the table",
    "10,000 lists of chokes from the table",
    "100 distances for a dragoon",
    "the same, all to one goal",
    "the slowest call in warm Java",
)
NEAR_PX = 400
GSON = os.environ.get("GSON_JAR", "/usr/share/java/gson.jar")


class Pair(NamedTuple):
    """A question for the reader. Type -1 asks the table, and a length of -1 means no way."""

    kind: str
    type_id: int
    ends: list[int]
    length_px: int


def run(*command: str | Path, lines: Sequence[str] = ()) -> list[float]:
    done = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True)
    return list(map(float, done.stdout.split()))


def build(folder: Path) -> None:
    write_client("cpp", folder)
    source = Path(__file__).with_suffix(".cpp")
    run(os.environ.get("CXX", "g++"), "-std=c++17", "-O2", "-I", folder, source, "-o", folder / "clients")
    core = [path for path in write_client("java", folder) if path.parent.name == "mapkit"]
    run("javac", "-cp", GSON, "-d", folder, source.with_name("Clients.java"), *core)


def snapshot_of(game_map: mapkit.Map) -> dict[str, Any]:
    info = game_map.to_json("info")
    return {**game_map.to_json("terrain"), **info, **info["map"]}


def pairs(
    kind: str, game_map: mapkit.Map, boxes: Sequence[Box], count: int, unit: UnitType | None = None
) -> Iterator[Pair]:
    """Two places in one of the boxes. For the table, they are places between which a worker can walk."""
    random, space = np.random.default_rng(0), game_map.analysis.opening_ground.free_space(SCV)
    while count:
        box = boxes[count % len(boxes)].clipped(game_map.terrain.bounds)
        ends = random.integers(box[:2], box[2:], (2, 2))
        one, other = space.regions_at(*ends.T)
        if unit or one == other >= 0:
            start, end = ends.tolist()
            length = game_map.path(start, end, unit=unit or SCV).length_px
            yield Pair(kind, unit.id if unit else -1, start + end, -1 if length is None else length)
            count -= 1


def samples(game_map: mapkit.Map, count: int) -> Iterator[Pair | int]:
    """The questions, and between them the ids of the neutrals that go."""
    whole = [game_map.terrain.bounds]
    for name in ("zergling", "scv", "dragoon"):
        yield from pairs(name, game_map, whole, count, unit_type(name))
    yield from pairs("the table", game_map, whole, count)
    blocked = [passage for passage in game_map.passages if passage.to_clear and not passage.largest_unit]
    if gone := sorted({neutral.id for passage in blocked for neutral in passage.to_clear}):
        yield from gone
        opened = game_map.without(gone)
        yield from pairs("the table, once the blocked chokes are opened", opened, whole, count)
        boxes = [Box.at(game_map.chokes[passage.choke].px).grown(NEAR_PX) for passage in blocked]
        yield from pairs(f"the table, within {NEAR_PX} px of a choke so opened", opened, boxes, count)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pairs", type=int, default=25, help="of each kind, on each map")
    parser.add_argument("--data", type=Path, help="keep the maps' files here, and use any that are there")
    arguments = parser.parse_args()
    figures, answers = defaultdict(list), defaultdict(list)
    walkable = mapkit.load(Path(__file__).parents[1] / "sample_maps/four_winds.scx").terrain.walkable
    transform = timeit.Timer(lambda: ndimage.distance_transform_edt(walkable), timer=time.process_time)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build(folder)
        data, snapshot = arguments.data or folder / "data", folder / "snapshot.json"
        for path in ladder_files(arguments.corpus):
            game_map = load(arguments.corpus, path)
            stored = data / f"{game_map.chk_hash}.json"
            if not stored.exists():
                mapkit.analyze([path], data, tilesets=tables(arguments.corpus))
            snapshot.write_text(json.dumps(snapshot_of(game_map)))
            asked = list(samples(game_map, arguments.pairs)) if arguments.pairs else []
            lines = [
                f"gone {one}" if isinstance(one, int) else " ".join(map(str, [one.type_id, *one.ends]))
                for one in asked
            ]
            numbers = run(folder / "clients", data, snapshot, folder / "write", lines=lines)
            # -Xbatch waits for the compiler, so that a busy machine does not leave the code cold.
            classes = f"{folder}{os.pathsep}{GSON}"
            numbers += run("java", "-Xbatch", "-cp", classes, "Clients", data, game_map.chk_hash)
            for pair in (one for one in asked if isinstance(one, Pair)):
                answers[pair.kind].append((numbers.pop(0), pair.length_px))
            d = min(transform.repeat(5, 1))
            for work, seconds in zip(TIMED, numbers, strict=True):
                figures[f"{work}, in D"].append(seconds / d)
            figures["file size, in MB"].append(stored.stat().st_size / 1e6)
    if answers:
        heading = [
            "Pairs",
            "With a way",
            "Within 10% or 64 px",
            "Median error",
            "No way",
            "Way or none wrong",
        ]
        print_table(heading, (accuracy(kind, found) for kind, found in answers.items()))
    rows = ((name, f"{statistics.median(all_):.3g}", f"{max(all_):.3g}") for name, all_ in figures.items())
    print_table(["Figure", "Median", "Worst"], rows)


def accuracy(kind: str, found: list[tuple[float, int]]) -> tuple[object, ...]:
    """The table's row for one kind of pair, from the reader's distances and the true ones."""
    errors = [
        (abs(answer - length) if answer >= 0 else math.inf, length) for answer, length in found if length >= 0
    ]
    near = statistics.mean(error <= max(length / 10, 64) for error, length in errors)
    median = math.ceil(statistics.median(error for error, _ in errors))
    wrong = sum((answer < 0) != (length < 0) for answer, length in found)
    return kind, len(errors), f"{near:.1%}", f"{median} px", len(found) - len(errors), wrong


if __name__ == "__main__":
    main()
