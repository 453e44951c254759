"""How near mapkit's default walls come to those that players built, by match-up.

    python benchmarks/players.py CORPUS

Each of the players' walls is compared with mapkit's for the same start, races and site. Two players at one
site rarely choose the same tiles, so the comparison is of buildings, plugs and place.
"""

import json
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ladder import corpus_from_arguments, load, print_table

import mapkit
from mapkit.planning.walls import Draft, matchup

NEAR_TILES = 3


class Verdict(NamedTuple):
    """`no_more_plugs` is None where no plugs were found that close the player's wall."""

    opening_buildings: bool
    no_more_plugs: bool | None
    tiles_apart: float
    units_inside: bool

    @property
    def matches(self) -> bool:
        return self.opening_buildings and bool(self.no_more_plugs) and self.tiles_apart <= NEAR_TILES


def center(buildings: Iterable[mapkit.Building]) -> tuple[float, float]:
    xs, ys = zip(*(building.px for building in buildings if building.role == "wall"), strict=True)
    return statistics.mean(xs), statistics.mean(ys)


def plugs_allowed(
    game_map: mapkit.Map, theirs: dict[str, Any], built: Sequence[mapkit.Building]
) -> int | None:
    """As many as close the player's wall, and one more if that many cannot do it with 2 px of slack."""
    if theirs["inferred_plugs"] is None:
        return None
    exact, start = len(theirs["inferred_plugs"]), game_map.start_at(theirs["start_tile"])
    plan = mapkit.WallPlan(
        start.tile, tuple(built), race=theirs["race"], vs=theirs["enemy_race"], at=theirs["site"]
    )
    with_slack = Draft(game_map.analysis, start, plan).plugs
    return exact + (with_slack is None or len(with_slack) > exact)


def compare(game_map: mapkit.Map, theirs: dict[str, Any], ours: mapkit.Wall) -> Verdict:
    built = [
        mapkit.Building(mapkit.unit_type(entry["type"]), mapkit.Tile(*entry["tile"]), entry["role"])
        for entry in theirs["buildings"]
    ]
    plugs = plugs_allowed(game_map, theirs, built)
    if ours.status not in ("sealed", "plugged") or not any(b.role == "wall" for b in ours.buildings):
        return Verdict(False, None if plugs is None else False, math.inf, False)
    used = Counter(b.type for b in ours.buildings if b.role != "defense" and b.tile != ours.base_tile)
    return Verdict(
        opening_buildings=used <= Counter(matchup(ours.race, ours.vs).pools[0]),
        no_more_plugs=None if plugs is None else len(ours.plugs) <= plugs,
        tiles_apart=math.dist(center(built), center(ours.buildings)) / 32,
        units_inside=all(spawn.inside for spawn in ours.spawns[:1]),
    )


def comparisons(corpus: Path) -> Iterable[tuple[mapkit.Map, dict[str, Any], mapkit.Wall]]:
    @cache
    def game_map(file: str) -> mapkit.Map:
        return load(corpus, corpus / file)

    @cache
    def wall(file: str, start: tuple[int, int], race: Any, vs: Any, site: str) -> mapkit.Wall:
        return game_map(file).walls(race, vs=vs, at=site, start=start)[0]

    for line in (corpus / "players" / "walls.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        yield (
            game_map(row["file"]),
            row,
            wall(row["file"], tuple(row["start_tile"]), row["race"], row["enemy_race"], row["site"]),
        )


def summary(verdicts: Sequence[Verdict]) -> list[str]:
    def share(values: Iterable[bool | None]) -> str:
        known = [value for value in values if value is not None]
        return f"{sum(known)} of {len(known)}" if known else "-"

    return [
        share(verdict.opening_buildings for verdict in verdicts),
        share(verdict.no_more_plugs for verdict in verdicts),
        share(verdict.tiles_apart <= NEAR_TILES for verdict in verdicts),
        share(verdict.matches for verdict in verdicts if verdict.no_more_plugs is not None),
        f"{statistics.median(verdict.tiles_apart for verdict in verdicts):.1f}",
        share(verdict.units_inside for verdict in verdicts),
    ]


def main() -> None:
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for game_map, theirs, ours in comparisons(corpus_from_arguments(__doc__)):
        verdicts[f"{ours.race} against {ours.vs}, {theirs['site']}"].append(compare(game_map, theirs, ours))
    headings = ["Match-up", "Opening's buildings", "No more plugs", f"Within {NEAR_TILES} tiles", "All three"]
    rows = [[name, *summary(found)] for name, found in sorted(verdicts.items())]
    print_table([*headings, "Median tiles apart", "Units appear inside"], rows)


if __name__ == "__main__":
    main()
