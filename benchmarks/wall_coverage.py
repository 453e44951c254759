"""How many starts of the ladder set get a wall with default settings, and with which faults.

python benchmarks/wall_coverage.py CORPUS
"""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from ladder import corpus_from_arguments, ladder_files, load, print_table

from mapkit import Wall

REQUESTS = [
    *((race, None, at) for race in ("terran", "protoss", "zerg") for at in ("main", "front")),
    ("terran", "zerg", "front"),
]
FAULTS = ("beyond_chokes", "opens_with_gas", "opening_off_route", "larvae_in_the_way", "builder_cut_off")
COLUMNS = ("Starts", "Closed", "No plug", "1 plug", "2 or 3 plugs", "First unit outside", "Another fault")


def default_walls(corpus: Path, path: Path) -> list[Wall]:
    game_map = load(corpus, path)
    return [wall for race, vs, at in REQUESTS for wall in game_map.walls(race, vs=vs, at=at)]


def tally(wall: Wall) -> Counter[str]:
    if wall.status not in ("sealed", "plugged"):
        return Counter(["Starts"])
    found = Counter(["Starts", "Closed", COLUMNS[2 + min(len(wall.plugs), 2)]])
    found["First unit outside"] = any(not spawn.inside for spawn in wall.spawns[:1])
    found["Another fault"] = any(caveat.code in FAULTS for caveat in wall.caveats)
    return found


def main() -> None:
    corpus = corpus_from_arguments(__doc__)
    files = ladder_files(corpus)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    notes = []
    with ProcessPoolExecutor() as pool:
        for path, walls in zip(files, pool.map(partial(default_walls, corpus), files), strict=True):
            for wall in (wall for wall in walls if not wall.reason or wall.reason.code != "unreachable"):
                name = f"{wall.race} {wall.at}" + (f" against {wall.vs}" if wall.vs else "")
                counts[name].update(tally(wall))
                faults = [caveat.code for caveat in wall.caveats if caveat.code in FAULTS]
                if faults or wall.status not in ("sealed", "plugged"):
                    notes.append(f"{path.name} {wall.start_tile} {name}: {wall.status} {' '.join(faults)}")
    print_table(["Wall", *COLUMNS], ([name, *map(n.__getitem__, COLUMNS)] for name, n in counts.items()))
    print(*notes, sep="\n")


if __name__ == "__main__":
    main()
