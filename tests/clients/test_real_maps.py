"""The readers in games on the tournament maps, as the retail game reports them."""

import json
from pathlib import Path

import corpus
from clients import answers, expected


def check_answers(reader, game_map):
    answers.check_grids(reader, game_map, 100)
    points = answers.worker_spots(game_map, 16)
    assert answers.route_scores(reader, game_map, points)[0] >= 0.95
    blocked = [choke for choke in game_map.chokes if choke.blocked_by]
    if blockers := [n for n in game_map.neutrals if n.removable and any(n in c.blocked_by for c in blocked)]:
        answers.check_chokes_open(reader, game_map, blocked, blockers, 3)
        assert answers.route_scores(reader, game_map, points, blockers)[0] >= 0.95


@corpus.each(corpus.SSCAIT)
def test_a_game_finds_its_map_by_fingerprint_and_gets_its_answers(both_readers, name, tmp_path):
    reader, game_map = both_readers, corpus.load(name)
    document = answers.tables_of(game_map)
    snapshot = json.loads((corpus.ROOT / "snapshots" / f"{Path(name).stem}.json").read_bytes())
    assert reader.play(answers.store(tmp_path, document), snapshot, tmp_path) is None
    assert reader.ask("describe") == expected.description(document)
    answers.check_units(reader, game_map, snapshot)
    check_answers(reader, game_map)


@corpus.each(["Plasma", "Outsider"])
def test_maps_with_many_blocked_chokes(both_readers, name, tmp_path):
    game_map = corpus.load(name)
    assert both_readers.load(answers.store(tmp_path, answers.tables_of(game_map)), "map") is None
    check_answers(both_readers, game_map)
