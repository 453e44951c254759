"""The reviews of the players' replays: whether they find the known walls, and how long they take.

    python benchmarks/replays.py CORPUS

A wall of players/walls.jsonl comes from a replay if players/orders.jsonl lists each of its buildings, at the
same frame, among one player's orders. The time is the CPU time of reading a game's orders and reviewing all
its players on a map that is analysed already. It includes planning mapkit's walls to compare with, which a
second game from the same start does not repeat. D is as in speed.py.
"""

import json
import statistics
from pathlib import Path
from time import process_time
from typing import Any

from ladder import corpus_from_arguments, load, print_table
from speed import Bench

import mapkit


def lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def known_site(player: Any, walls: list[Any]) -> str | None:
    orders = {(frame, *rest) for frame, _, *rest in player["orders"]}
    for wall in walls:
        if all((b["frame"], mapkit.unit_type(b["type"]).id, *b["tile"]) in orders for b in wall["buildings"]):
            return str(wall["site"])
    return None


def main() -> None:
    corpus = corpus_from_arguments(__doc__)
    bench, walls = Bench(corpus, 1, None, None), lines(corpus / "players" / "walls.jsonl")
    rows, times = [], []
    for game in lines(corpus / "players" / "orders.jsonl"):
        game_map = load(corpus, corpus / game["file"])
        _ = game_map.starts, game_map.chokes
        unit, began = bench.d(), process_time()
        reviews = [game_map.replay.review(player["slot"]) for player in game["players"]]
        times.append((process_time() - began) / unit)
        for player, review in zip(game["players"], reviews, strict=True):
            found = review.at, review.grade, review.plugs_needed, review.fix and review.fix.description
            rows.append((Path(game["file"]).stem, known_site(player, walls), *found, round(times[-1])))
    print_table(["Replay", "Known wall", "Reviewed at", "Grade", "Plugs", "Fix", "Game, D"], rows)
    known, others = ([row for row in rows if bool(row[1]) == wanted] for wanted in (True, False))
    print(f"{sum(row[1] == row[2] for row in known)} of {len(known)} known walls are reviewed at their site.")
    print(f"{sum(row[3] == 'no_wall' for row in others)} of {len(others)} other players have no wall.")
    print(f"A game takes a median of {statistics.median(times):.0f} D, and at most {max(times):.0f} D.")


if __name__ == "__main__":
    main()
