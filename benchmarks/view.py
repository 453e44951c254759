"""How long the page of `mapkit view` waits for a verdict after a move.

    python benchmarks/view.py CORPUS [--every N]

Each start of the ladder set gets one race's default wall, the races taking turns. Each of its buildings is
moved by one tile, the four directions taking turns, and the server is asked about that plan once. The time is
the CPU time of the whole request, from the plan's JSON to the verdict's, without the socket and the browser.
D is as in speed.py.
"""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from time import process_time
from typing import Any

from ladder import argument_parser, print_table, tables
from speed import RACES, Bench

from mapkit.view import OpenMaps, Searches, make_app

STEPS = cycle([(1, 0), (0, 1), (-1, 0), (0, -1)])


def moves(wall: Any) -> Iterator[str]:
    """The plan as the page sends it, once for each building that is moved."""
    buildings = [{"type": b.type.name, "tile": b.tile, "role": b.role} for b in wall.buildings]
    plugs = [{"type": plug.type.name, "px": plug.px} for plug in wall.plugs]
    plan = {"start_tile": wall.start_tile, "race": wall.race, "at": wall.at, "against": wall.against.name}
    for index, building in enumerate(wall.buildings):
        tile = [max(old + step, 0) for old, step in zip(building.tile, next(STEPS), strict=True)]
        moved = [*buildings[:index], buildings[index] | {"tile": tile}, *buildings[index + 1 :]]
        yield json.dumps({"walls": [plan | {"buildings": moved, "plugs": plugs}]})


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth map")
    arguments = parser.parse_args()
    bench, races = Bench(arguments.corpus, arguments.every, None, None), cycle(RACES)
    maps = OpenMaps([str(path) for path in bench.ladder], str(tables(arguments.corpus)))
    searches = Searches()
    client = make_app(maps, searches).test_client()
    times: dict[str, list[float]] = defaultdict(list)
    for number, path in enumerate(bench.ladder):
        # The page's searches run in another process, so they must not warm the server's caches here either.
        planner = bench.load(path)
        walls = [planner.walls(next(races), start=tile)[0] for tile in planner.start_tiles]
        client.get(f"/api/maps/{number}")
        d = bench.d()
        for plan in (plan for wall in walls for plan in moves(wall)):
            before = process_time()
            answer = client.post(f"/api/maps/{number}/check", data=plan)
            spent = (process_time() - before) / d
            for row in ("all", answer.json["wall"]["status"]):
                times[row].append(spent)
    print_table(
        ["Verdict after a move", "Moves", "Median", "95th percentile", "Worst"],
        (
            (
                row,
                len(found),
                *(f"{value:.1f} D" for value in (statistics.median(found), p95(found), max(found))),
            )
            for row, found in times.items()
        ),
    )
    print(f"D was {1000 * statistics.median(bench.d_seconds):.1f} ms.")


def p95(values: list[float]) -> float:
    return sorted(values)[int(0.95 * len(values))]


if __name__ == "__main__":
    main()
