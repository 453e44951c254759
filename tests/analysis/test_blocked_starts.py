"""Neutrals on a start's only way out."""

import math

import pytest

import corpus
from duels import EAST, WEST, divided, loaded
from mapmaker import LOW


def doorway():
    """Two starts joined only by a gap one tile high at y = 31."""
    return divided().fill(LOW, 47, 31, 2, 1)


def codes(game_map):
    return [warning.code for warning in game_map.warnings]


@pytest.mark.parametrize(
    ("kind", "options"),
    [("marine", {}), ("zealot", {}), ("mineral_field", {"amount": 24}), ("egg", {"hit_points_percent": 10})],
)
def test_a_weak_neutral_counts_as_gone_and_is_listed(kind, options):
    game_map = loaded(doorway().neutral(kind, (47, 31), **options))
    for start in game_map.starts:
        assert start.main_chokes == (0,)
        assert [neutral.tile for neutral in start.assumed_gone] == [(47, 31)]
    assert game_map.distances.ground_px[0][1] == pytest.approx(EAST[0] - WEST[0], abs=8)
    assert codes(game_map) == ["opening_removals"]
    assert game_map.path(WEST, EAST).blocked_by == game_map.starts[0].assumed_gone


@pytest.mark.parametrize(
    ("kind", "amount", "stack"), [("egg", None, 1), ("archon", None, 1), ("mineral_field", 24, 5)]
)
def test_a_strong_neutral_stays_with_a_warning_until_cleared(kind, amount, stack):
    builder = doorway()
    for _ in range(stack):
        builder.neutral(kind, (47, 31), amount=amount)
    game_map = loaded(builder)
    assert (game_map.starts[0].assumed_gone, codes(game_map)) == ((), ["starts_shut_in"])
    assert game_map.distances.ground_px[0][1] is None
    cleared = game_map.cleared
    assert [(start.main_chokes, len(start.assumed_gone)) for start in cleared.starts] == [((0,), stack)] * 2
    assert [base.resources for base in cleared.bases] == [base.resources for base in game_map.bases]


def test_a_weak_neutral_stays_if_there_is_another_way():
    game_map = loaded(doorway().fill(LOW, 47, 5, 2, 3).neutral("marine", (47, 31)))
    assert (game_map.starts[0].assumed_gone, codes(game_map)) == ((), [])


def test_an_invincible_neutral_is_never_cleared():
    game_map = loaded(divided(4).fill(LOW, 47, 30, 4, 3).neutral("khaydarin_crystal_form", (47, 30)))
    (passage,) = game_map.passages
    assert (passage.largest_unit_cleared, passage.to_clear) == (None, ())
    assert (game_map.cleared.starts[0].assumed_gone, codes(game_map)) == ((), [])


@corpus.each(["Jane_Doe_1.2.chk"])
def test_a_marine_on_the_ramp(name):
    game_map = corpus.load(name)
    for start, ramp in zip(game_map.starts, [(448, 1548), (3648, 1548)], strict=True):
        (choke,) = start.main_chokes
        assert math.dist(game_map.chokes[choke].px, ramp) <= 16
        assert game_map.bases[start.natural].area in start.main_areas
        assert "marine" in [neutral.type.short_name for neutral in start.assumed_gone]
    assert game_map.distances.ground_px[0][1] == pytest.approx(4630, rel=0.01)


@corpus.each(["(3)Plasma1.0.scx"])
def test_walls_of_eggs_go_only_when_cleared(name):
    game_map = corpus.load(name)
    assert (game_map.starts[0].assumed_gone, codes(game_map)) == ((), ["starts_shut_in"])
    assert all(start.main_chokes and start.front_chokes for start in game_map.cleared.starts)
    assert all(wall.status == "sealed" for wall in game_map.walls("terran", at="main", cleared=True))
