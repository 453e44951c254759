"""mapkit's bases, chokes and walls against BWEM's answers and the walls known to exist, on the ladder set.

python benchmarks/accuracy.py CORPUS
"""

import math
import os
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, Literal

from ladder import corpus_from_arguments, expected, ladder_files, load, print_table

import mapkit

SMALL_POOL = ["barracks", "depot", "depot"]


def near(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1])) <= 1


def compare_with_bwem(game_map: mapkit.Map, bwem: Any, count: Counter[str]) -> None:
    depots = [base["tile"] for base in bwem["bases"] if base["minerals"] >= 2]
    count["depots"] += len(depots)
    count["depots matched"] += sum(any(near(tile, base.tile) for base in game_map.bases) for tile in depots)
    narrow = [c["px"] for c in bwem["chokes"] if not c["blocked"] and 32 <= math.dist(*c["ends_px"]) <= 192]
    count["narrow"] += len(narrow)
    count["narrow matched"] += sum(any(math.dist(px, c.px) <= 160 for c in game_map.chokes) for px in narrow)
    count["their chokes"] += len(bwem["chokes"])
    count["our chokes"] += len(game_map.chokes)


def is_at_its_chokes(wall: mapkit.Wall) -> bool:
    return all(caveat.code != "beyond_chokes" for caveat in wall.caveats)


def as_plan(known: Any) -> mapkit.WallPlan:
    buildings = (
        mapkit.Building(mapkit.unit_type(b["type"]), mapkit.Tile(*b["tile"])) for b in known["buildings"]
    )
    plugs = (
        mapkit.Unit(mapkit.unit_type(plug["type"]), mapkit.Pixel(*plug["px"])) for plug in known["plugs"]
    )
    start, against = mapkit.Tile(*known["start_tile"]), mapkit.unit_type(known["against"])
    at: Literal["main", "front"] = "main" if known["at"] == "main" else "front"
    return mapkit.WallPlan(start, tuple(buildings), against, tuple(plugs), known["race"], at)


def compare_walls(game_map: mapkit.Map, known_walls: Any, count: Counter[str]) -> None:
    for known in known_walls:
        if not is_at_its_chokes(game_map.check(as_plan(known))):
            continue
        options = {"at": known["at"], "against": known["against"], "buildings": known["pool"]}
        (wall,) = game_map.walls(known["race"], start=known["start_tile"], slack=0, **options)
        # A zerg wall also lists the hatchery of the base that it protects.
        pieces = [building for building in wall.buildings if building.tile != wall.base_tile]
        small = len(pieces) <= len(known["buildings"]) and len(wall.plugs) <= len(known["plugs"])
        count["known"] += 1
        count["known matched"] += small and not wall.reason
    for name, walls in (
        ("mains", game_map.walls("terran", buildings=SMALL_POOL, max_plugs=0)),
        ("naturals", game_map.walls("terran", at="front", max_plugs=0)),
    ):
        count[name] += sum(wall.reason is None or wall.reason.code != "unreachable" for wall in walls)
        count[f"{name} sealed"] += sum(wall.status == "sealed" and is_at_its_chokes(wall) for wall in walls)


def compare_without_tables(game_map: mapkit.Map, path: Path, count: Counter[str]) -> None:
    blind = mapkit.load(path.read_bytes())
    if blind.tile_tables is not None:
        raise SystemExit("an installed game supplies tile tables, so mapkit cannot be measured without them")
    ours, theirs = ({base.tile for base in each.bases} for each in (game_map, blind))
    count["bases"] += len(ours)
    count["bases blind"] += len(ours & theirs)
    count["maps"] += 1
    count["maps blind"] += ours == theirs


def main() -> None:
    corpus, count = corpus_from_arguments(__doc__), Counter[str]()
    with tempfile.TemporaryDirectory() as empty:
        os.environ.pop("MAPKIT_TILESETS", None)
        os.environ["MAPKIT_DATA_DIR"] = empty
        for path in ladder_files(corpus):
            game_map, answers = load(corpus, path), expected(corpus, path)
            compare_without_tables(game_map, path, count)
            if answers.get("bwem"):
                compare_with_bwem(game_map, answers["bwem"], count)
                compare_walls(game_map, answers.get("walls", ()), count)
    shares = [
        ("BWEM's depots with two or more minerals, matched within a tile", "depots matched", "depots"),
        ("BWEM's open chokes 1 to 6 tiles wide, with one of ours within 5 tiles", "narrow matched", "narrow"),
        ("our chokes, for BWEM's", "our chokes", "their chokes"),
        ("known walls at their own choke, matched with no more buildings or plugs", "known matched", "known"),
        (
            "mains sealed at their own choke against zerglings by a barracks and at most two depots",
            "mains sealed",
            "mains",
        ),
        (
            "fronts sealed at their own choke against zerglings by terran buildings alone",
            "naturals sealed",
            "naturals",
        ),
        ("depot sites that are the same without tile tables", "bases blind", "bases"),
        ("maps whose sites are all the same without tile tables", "maps blind", "maps"),
    ]
    rows = (
        [name, f"{count[part]} of {count[whole]}", f"{count[part] / count[whole]:.1%}"]
        for name, part, whole in shares
    )
    print_table(["Measure", "Count", "Share"], rows)


if __name__ == "__main__":
    main()
