"""How many of the players' walls `mapkit replay` finds in the replays that they came from.

    python benchmarks/replays.py CORPUS

A wall of players/walls.jsonl comes from a replay if players/orders.jsonl lists each of its buildings, at the
same frame, among one player's orders. The replay is read up to the second after the wall's last order.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ladder import corpus_from_arguments, load, print_table

import mapkit


def lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def walls_with_replays(corpus: Path) -> Iterator[tuple[Any, str, int]]:
    """Each such wall, with its replay's file and its player's slot."""
    walls = lines(corpus / "players" / "walls.jsonl")
    for game in lines(corpus / "players" / "orders.jsonl"):
        for player in game["players"]:
            orders = {(frame, *rest) for frame, _, *rest in player["orders"]}
            for wall in walls:
                if all(
                    (b["frame"], mapkit.unit_type(b["type"]).id, *b["tile"]) in orders
                    for b in wall["buildings"]
                ):
                    yield wall, game["file"], player["slot"]


def main() -> None:
    corpus = corpus_from_arguments(__doc__)
    rows = []
    for wall, file, slot in walls_with_replays(corpus):
        seconds = int(max(building["frame"] for building in wall["buildings"]) * 0.042) + 1
        player = next(p for p in load(corpus, corpus / file).replay.players(seconds) if p.slot == slot)
        expected = {(building["type"], tuple(building["tile"])) for building in wall["buildings"]}
        listed = {(building.type.name, building.tile) for building in player.buildings}
        verdicts = [found for found in player.walls if found.at == wall["site"]]
        judged = {(building.type.name, building.tile) for found in verdicts for building in found.buildings}
        extra = ", ".join(sorted(name for name, _ in judged - expected))
        status = verdicts[0].status if verdicts else "-"
        rows.append((Path(file).name, wall["race"], expected <= listed, expected <= judged, status, extra))
    print_table(["Replay", "Race", "All listed", "All in the wall", "Verdict", "Also in the wall"], rows)
    print(f"Of {len(rows)} walls, every building is listed for {sum(row[2] for row in rows)}", end=" ")
    print(f"and is in the judged wall for {sum(row[3] for row in rows)}.")


if __name__ == "__main__":
    main()
