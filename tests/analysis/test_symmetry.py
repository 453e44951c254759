import math

import pytest

import corpus
from duels import duel, loaded, with_naturals
from mapmaker import WATER, MapBuilder
from mapmaker.shapes import Sheet
from mapmaker.symmetric import SymmetricMap


@pytest.mark.parametrize(
    ("made_by", "kind", "axes", "order"),
    [
        ("mirror", "mirror", ("vertical",), 1),
        ("half_turn", "rotation", (), 2),
        ("quarter_turn", "rotation", (), 4),
    ],
)
def test_a_built_symmetry_is_recognised(made_by, kind, axes, order):
    plan = SymmetricMap(MapBuilder(96, 96), made_by, seed=1)
    plan.paint(WATER, plan.wild.stroke([(40, 0), (36, 20), (24, 30)], 7))
    plan.base(10, 14, "left", "top", start=True)
    game_map = loaded(plan.finish())
    symmetry = game_map.symmetry
    assert (symmetry.kind, symmetry.axes, symmetry.order) == (kind, axes, order)
    assert symmetry.match > 0.95
    assert symmetry.twins == (game_map.start_tiles,)


def test_three_starts_round_the_middle_are_a_rotation():
    builder, sheet = MapBuilder(128, 128), Sheet.flat(128, 128)
    for angle in map(math.radians, (10, 130, 250)):
        builder.paint(
            WATER, sheet.ellipse(64 + 35 * math.cos(angle + 0.6), 64 + 35 * math.sin(angle + 0.6), 9, 9)
        )
        builder.base(round(62 + 50 * math.cos(angle)), round(62 + 50 * math.sin(angle)), start=True)
    symmetry = loaded(builder).symmetry
    assert (symmetry.kind, symmetry.order, len(symmetry.twins)) == ("rotation", 3, 1)


def test_unlike_ground_is_no_symmetry_even_with_mirrored_bases():
    symmetry = loaded(with_naturals(duel()).fill(WATER, 42, 0, 22, 44).fill(WATER, 0, 54, 38, 10)).symmetry
    assert (symmetry.kind, symmetry.match, len(symmetry.twins)) == ("none", None, 2)


def test_a_map_without_starts_or_bases_gets_an_answer():
    assert loaded(MapBuilder()).symmetry.twins == ()


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "kind", "axes", "order"),
    [
        ("Fighting Spirit", "rotation", (), 4),
        ("Destination", "rotation", (), 2),
        ("Python", "rotation", (), 2),
        ("Aztec", "rotation", (), 3),
        ("Circuit Breaker", "mirror", ("vertical", "horizontal"), 2),
        ("Eclipse", "mirror", ("diagonal",), 1),
        ("Transistor", "mirror", ("horizontal",), 1),
        ("Lost Temple", "none", (), 1),
    ],
)
def test_real_maps(name, kind, axes, order):
    symmetry = corpus.load(name).symmetry
    assert (symmetry.kind, symmetry.axes, symmetry.order) == (kind, axes, order)


@pytest.mark.parametrize(
    ("rows", "naturals"), [((21, 72, 18, 71), [72, 71]), ((28, 71, 21, 64), [28, 64])], ids=["close", "clear"]
)
def test_twins_settle_a_close_call_together_but_keep_a_clear_choice(rows, naturals):
    builder = MapBuilder(128, 128).base(8, 46, "left", start=True).base(116, 46, "right", start=True)
    for y, (x, facing) in zip(rows, [(8, "left")] * 2 + [(116, "right")] * 2, strict=True):
        builder.base(x, y, facing).base(x, 90 + 16 * (y > 46), facing)
    game_map = loaded(builder)
    assert len(game_map.symmetry.twins) == 1
    assert [game_map.bases[start.expansions[0]].tile.y < 46 for start in game_map.starts] == [True, False]
    assert [game_map.bases[start.natural].tile.y for start in game_map.starts] == naturals
