"""The readers in games on the tournament maps, as the retail game reports them."""

import json
from pathlib import Path

import pytest

import corpus
from clients import answers, expected


def check_answers(reader, game_map):
    answers.check_grids(reader, game_map, 100)
    points = answers.worker_spots(game_map, 16)
    assert answers.route_scores(reader, game_map, points)[0] >= 0.95
    assert answers.check_walks(reader, game_map, 4) >= 0.9
    blocked = [choke for choke in game_map.chokes if choke.blocked_by]
    if blockers := [n for n in game_map.neutrals if n.removable and any(n in c.blocked_by for c in blocked)]:
        answers.check_chokes_open(reader, game_map, blocked, blockers, 3)
        assert answers.route_scores(reader, game_map, points, blockers)[0] >= 0.95


@corpus.each(corpus.SSCAIT, slow=True)
def test_a_game_finds_its_map_by_fingerprint_and_gets_its_answers(both_readers, name, tmp_path):
    reader, game_map = both_readers, corpus.load(name)
    document = answers.tables_of(game_map)
    snapshot = json.loads((corpus.ROOT / "snapshots" / f"{Path(name).stem}.json").read_bytes())
    assert reader.play(answers.store(tmp_path, document), snapshot, tmp_path) is None
    assert reader.ask("describe") == expected.description(document)
    answers.check_units(reader, game_map, snapshot)
    check_answers(reader, game_map)
    assert answers.worked_out(reader, snapshot, tmp_path) == answers.bases_of(game_map)


@corpus.each(["BlueStorm"])
def test_a_dragoon_goes_round_a_gap_that_a_worker_takes(both_readers, name, tmp_path):
    game_map = corpus.load(name)
    assert both_readers.load(answers.store(tmp_path, answers.tables_of(game_map)), "map") is None
    ends = [game_map.bases[start.base].px for start in game_map.starts]
    routes = {unit: game_map.path(*ends, unit=unit) for unit in answers.SIZES[1:3]}
    assert len({route.chokes for route in routes.values()}) == 2
    for unit, route in routes.items():
        distance, chokes, _ = both_readers.ask("walk", *ends, unit.id, 0)
        assert distance == pytest.approx(route.length_px, rel=0.05) and tuple(chokes) == route.chokes


@corpus.each(["Plasma", "Outsider"], slow=True)
def test_maps_with_many_blocked_chokes(both_readers, name, tmp_path):
    game_map = corpus.load(name)
    assert both_readers.load(answers.store(tmp_path, answers.tables_of(game_map)), "map") is None
    check_answers(both_readers, game_map)
