"""How many starts and further bases of the ladder set get a default wall, and with which faults.

python benchmarks/wall_coverage.py CORPUS [--slack PX] [--marines]
"""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from ladder import argument_parser, ladder_files, load, print_table

from mapkit import Map, Wall

REQUESTS = [
    *((race, None, at) for race in ("terran", "protoss", "zerg") for at in ("main", "front")),
    ("terran", "zerg", "front"),
]
FAULTS = ("beyond_chokes", "opens_with_gas", "opening_off_route", "larvae_in_the_way", "builder_cut_off")
COLUMNS = ("Of", "Closed", "No plug", "1 plug", "2 plugs", "3 plugs", "First unit outside", "Another fault")
NARROW_PX = 320


def is_narrow(game_map: Map, wall: Wall) -> bool:
    """Whether its base is alone in an area that has one or two open chokes, of `NARROW_PX` in all."""
    area = next(base.area for base in game_map.bases if base.tile == wall.base_tile)
    widths = [choke.width_px for choke in game_map.chokes if area in choke.areas and not choke.blocked_by]
    is_alone = sum(base.area == area for base in game_map.bases) == 1
    return is_alone and len(widths) in (1, 2) and sum(widths) <= NARROW_PX


def default_walls(corpus: Path, slack: int, path: Path) -> list[tuple[str, Wall]]:
    """Each wall with the name of its row."""
    game_map, rows = load(corpus, path), []
    for race, vs, at in REQUESTS:
        name = f"{race} {at}" + (f" against {vs}" if vs else "")
        rows += [(name, wall) for wall in game_map.walls(race, vs=vs, at=at, slack=slack)]
    for race in ("terran", "protoss"):
        for wall in game_map.walls(race, base="all", slack=slack):
            rows.append((f"{race}, {'narrow' if is_narrow(game_map, wall) else 'other'} further base", wall))
    return [(name, wall) for name, wall in rows if not wall.reason or wall.reason.code != "unreachable"]


def has_first_unit_outside(wall: Wall) -> bool:
    return any(not spawn.inside for spawn in wall.spawns[:1])


def tally(wall: Wall) -> Counter[str]:
    if wall.status not in ("sealed", "plugged"):
        return Counter(["Of"])
    found = Counter(["Of", "Closed", COLUMNS[2 + len(wall.plugs)]])
    found["First unit outside"] = has_first_unit_outside(wall)
    found["Another fault"] = any(caveat.code in FAULTS for caveat in wall.caveats)
    return found


def with_marines_inside(corpus: Path, path: Path) -> list[str]:
    """For each terran front whose marines appear outside: is there any wall as early that has them inside?"""
    game_map, answers = load(corpus, path), []
    for wall in filter(has_first_unit_outside, game_map.walls("terran", at="front")):
        options = {"at": "front", "start": wall.start_tile, "max_plugs": len(wall.plugs), "within": 14}
        (other,) = game_map.walls("terran", buildings={"barracks": 1, "depot": 3}, spawn="inside", **options)
        answers.append(other.reason.code if other.reason else other.status)
    return answers


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--slack", type=int, default=2)
    parser.add_argument(
        "--marines", action="store_true", help="search all walls of a barracks and three depots"
    )
    options = parser.parse_args()
    files = ladder_files(options.corpus)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with ProcessPoolExecutor() as pool:
        if options.marines:
            print(sum(map(Counter, pool.map(partial(with_marines_inside, options.corpus), files)), Counter()))
            return
        for path, rows in zip(
            files, pool.map(partial(default_walls, options.corpus, options.slack), files), strict=True
        ):
            for name, wall in rows:
                counts[name].update(tally(wall))
                faults = [caveat.code for caveat in wall.caveats if caveat.code in FAULTS]
                if "other" not in name and (faults or wall.status not in ("sealed", "plugged")):
                    print(f"{path.name} {wall.base_tile} {name}: {wall.status} {' '.join(faults)}")
    print_table(["Wall", *COLUMNS], ([name, *map(n.__getitem__, COLUMNS)] for name, n in counts.items()))


if __name__ == "__main__":
    main()
