"""How many starts of the ladder set get a wall with default settings, by race and site.

python benchmarks/wall_coverage.py CORPUS
"""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from ladder import corpus_from_arguments, ladder_files, load, print_table

from mapkit.planning.walls.model import Wall

SITES = [(race, at) for race in ("terran", "protoss", "zerg") for at in ("main", "front")]


def default_walls(corpus: Path, path: Path) -> list[Wall]:
    game_map = load(corpus, path)
    return [wall for race, at in SITES for wall in game_map.walls(race, at=at)]


def main() -> None:
    corpus = corpus_from_arguments(__doc__)
    files = ladder_files(corpus)
    counts: dict[tuple[str, str], Counter[object]] = defaultdict(Counter)
    without = []
    with ProcessPoolExecutor() as pool:
        for path, walls in zip(files, pool.map(partial(default_walls, corpus), files), strict=True):
            for wall in walls:
                if wall.reason and wall.reason.code == "unreachable":
                    continue
                tally = counts[wall.race, wall.at]
                tally["starts"] += 1
                tally["none" if wall.reason else min(len(wall.plugs), 2)] += 1
                tally["producers"] += bool(wall.spawns)
                tally["inside"] += bool(wall.spawns) and wall.spawns[0].inside
                if wall.reason:
                    without.append(
                        f"{path.name} {wall.start_tile} {wall.race} {wall.at}: {wall.reason.message}"
                    )
    print_table(
        [
            "Race",
            "Site",
            "Starts",
            "With a wall",
            "No plug",
            "1 plug",
            "2 or 3 plugs",
            "First unit appears inside",
        ],
        (
            [
                race,
                at,
                n["starts"],
                n["starts"] - n["none"],
                n[0],
                n[1],
                n[2],
                f"{n['inside']} of {n['producers']}",
            ]
            for (race, at), n in counts.items()
        ),
    )
    print(*without, sep="\n")


if __name__ == "__main__":
    main()
