"""What must hold of the chokes of any map, and of a symmetric map's twins."""

import math

import numpy as np
import pytest
from scipy import ndimage

import corpus
from duels import divided, loaded
from mapkit.analysis.areas import partition
from mapmaker import CLIFF, LOW, MapBuilder


def check_consistency(game_map):
    for choke, passage in zip(game_map.chokes, game_map.passages, strict=True):
        unit = passage.largest_unit
        assert choke.width_px >= 15, choke
        assert choke.width_px == pytest.approx(math.dist(*choke.ends_px), abs=2), choke
        assert unit or choke.blocked_by, choke
        assert not unit or min(unit.width, unit.height) <= choke.width_px, choke
        assert not (unit and choke.blocked_by) or unit.short_name == "ghost", choke
        assert all(n.type.is_mineral or not n.type.invincible for n in passage.to_clear), choke
    for area in game_map.areas:
        assert area.chokes == tuple(choke.id for choke in game_map.chokes if area.id in choke.areas)
        # Sizes leave out doodads, so they may fall a little short of the limits.
        if widths := [game_map.chokes[c].width_px for c in area.chokes if not game_map.chokes[c].blocked_by]:
            assert area.size_tiles >= max(12, 1.5 * max(widths) / 32), area


@corpus.each(corpus.EVERY + corpus.CASES + corpus.PLAYED)
def test_real_maps_have_consistent_chokes(name):
    check_consistency(corpus.load(name))


@pytest.mark.parametrize("seed", range(6))
def test_ragged_ground_has_consistent_chokes(seed):
    dice = np.random.default_rng(seed)
    noise = dice.normal(size=(192, 192))
    hills = ndimage.gaussian_filter(noise, 6)
    builder = MapBuilder(48, 48).paint(CLIFF, hills / hills.std() + ndimage.gaussian_filter(noise, 1) < -0.4)
    for kind in ["mineral_field", "egg", "power_generator"] * 5:
        builder.neutral(kind, px=tuple(dice.integers(100, 1400, 2).tolist()))
    game_map = loaded(builder)
    assert game_map.chokes
    check_consistency(game_map)


def test_a_neutral_off_the_grid_gives_the_gap_beside_it_its_true_width():
    game_map = loaded(divided(4).fill(LOW, 47, 30, 4, 4).neutral("power_generator", px=(1568, 990)))
    ((choke,), (passage,), (generator,)) = game_map.chokes, game_map.passages, game_map.neutrals[-1:]
    assert choke.width_px == 34 * 32 - generator.box.bottom - 1 == 54
    assert min(passage.largest_unit.width, passage.largest_unit.height) <= choke.width_px


@corpus.each(["(4)Electric Circuit.scx"])
def test_a_shut_choke_beside_an_open_one_lists_its_blockers(name):
    chokes = corpus.load(name).chokes
    for px in [(1232, 1252), (2872, 2860)]:
        choke = min(chokes, key=lambda choke: math.dist(choke.px, px))
        assert math.dist(choke.px, px) < 32
        assert choke.blocked_by


def waisted(west_tiles, east_tiles):
    """Two halls 20 tiles wide, mirrored but for the width of the waist in each."""
    builder = (
        MapBuilder(64, 64, ground=CLIFF)
        .fill(LOW, 2, 2, 20, 58)
        .fill(LOW, 42, 2, 20, 58)
        .fill(LOW, 22, 54, 20, 3)
    )
    builder.fill(CLIFF, 2 + west_tiles, 29, 20 - west_tiles, 2).fill(CLIFF, 42, 29, 20 - east_tiles, 2)
    return loaded(builder.base(10, 8, "left", start=True).base(50, 8, "right", start=True))


def waists(game_map):
    return sorted(choke.width_px // 32 for choke in game_map.chokes if abs(choke.px.tile.y - 30) < 3)


def test_a_waist_near_the_threshold_is_a_choke_on_both_sides(monkeypatch):
    assert waists(waisted(11, 13)) == [11, 13]
    monkeypatch.setattr(partition, "with_twins", lambda cuts, *_: cuts)
    assert waists(waisted(11, 13)) == [11]


def test_a_choke_is_not_copied_to_ground_that_has_none():
    game_map = waisted(11, 20)
    assert (game_map.symmetry.kind, waists(game_map)) == ("mirror", [11])


def test_twin_corridors_are_cut_at_the_same_end():
    builder = MapBuilder(64, 64, ground=CLIFF).fill(LOW, 2, 2, 20, 22).fill(LOW, 42, 2, 20, 22)
    builder.fill(LOW, 2, 34, 60, 26).fill(LOW, 10, 24, 4, 10).fill(LOW, 50, 24, 4, 10)
    # A small bump, at the top of one corridor and at the bottom of the other.
    builder.fill_walk(CLIFF, 40, 98, 2, 2).fill_walk(CLIFF, 214, 132, 2, 2)
    west, east = loaded(builder.base(10, 8, "left", start=True).base(50, 8, "right", start=True)).chokes
    assert west.px.y == pytest.approx(east.px.y, abs=64)


@corpus.each(["Vampire 1.0_iCCup.scx"])
def test_every_front_of_a_mirrored_map_is_one_choke(name):
    game_map = corpus.load(name)
    for start in game_map.starts:
        assert [game_map.chokes[c].width_px for c in start.front_chokes] == [pytest.approx(450, abs=40)]


@corpus.each(["(2)Destination.scx"])
def test_a_wide_ramp_is_a_choke_on_both_sides(name):
    assert sum(abs(choke.width_px - 551) < 32 for choke in corpus.load(name).chokes) == 2


@corpus.each(corpus.MELEE + corpus.CASES + corpus.PLAYED)
def test_twin_starts_have_matching_chokes(name):
    game_map = corpus.load(name)
    groups = [twins for twins in game_map.symmetry.twins if len(twins) > 1]
    if not groups or game_map.symmetry.match < 0.85:
        pytest.skip("no starts are close twins")
    for twins in groups:
        starts = list(map(game_map.start_at, twins))
        for exits in ([start.main_chokes for start in starts], [start.front_chokes for start in starts]):
            widths = [sum(game_map.chokes[choke].width_px for choke in chokes) for chokes in exits]
            assert len(set(map(len, exits))) == 1
            assert max(widths) <= 1.3 * min(widths) + 32
