"""Damage per second and its contours."""

from itertools import pairwise

import numpy as np
import pytest

from mapkit import MapError, Pixel, Tile, unit_type
from mapkit.game import Enemy
from mapkit.planning.threat.field import outline
from mapmaker import MapBuilder
from threat import direct
from threat.direct import enemy, loaded, random_scene

FIELD = loaded(MapBuilder(64, 48))


def per_second(damage, frames):
    return damage / (frames * 0.042)


# The enemy's box reaches `beside` px to the right. A marine's reaches 8 px to the left, a mutalisk's 22.
@pytest.mark.parametrize(
    ("name", "beside", "unit", "range_px", "dps"),
    [
        ("marine", 8, "marine", 128, per_second(6, 15)),
        ("zealot", 11, "marine", 15, per_second(2 * 8, 22)),
        ("goliath", 15, "marine", 192, per_second(12, 22)),
        ("goliath", 15, "mutalisk", 160, per_second(2 * 10, 22)),
        ("bunker", 32, "marine", 192, per_second(4 * 6, 15)),
        ("bunker", 32, "mutalisk", 192, per_second(4 * 6, 15)),
        ("reaver", 15, "marine", 256, per_second(100, 60)),
        ("carrier", 31, "mutalisk", 256, per_second(8 * 6, 37)),
        ("interceptor", 7, "marine", 128, per_second(6, 37)),
        ("scourge", 11, "mutalisk", 3, 110),
        ("infested_terran", 8, "marine", 3, 500),
    ],
)
def test_reach_ends_at_the_exact_pixel(name, beside, unit, range_px, dps):
    threat = FIELD.threat([enemy(name, 600, 600)], unit=unit)
    last = 600 + beside + range_px + 1 + {"marine": 8, "mutalisk": 22}[unit]
    assert threat.dps_at((last, 600)) == pytest.approx(dps)
    assert threat.dps_at((last + 1, 600)) == 0


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("reaver", "wraith"),
        ("sunken", "wraith"),
        ("turret", "marine"),
        ("medic", "marine"),
        ("mine", "probe"),
    ],
)
def test_what_cannot_hit_is_no_threat(name, unit):
    threat = FIELD.threat([enemy(name, 600, 600)], unit=unit, seconds=3)
    assert not threat.dps_by_tile.any()
    assert threat.contours() == ()


def test_a_sieged_tank_cannot_hit_what_is_close_and_does_not_move():
    threat = FIELD.threat([enemy("sieged_tank", 600, 600)], seconds=10)
    touching = 600 + 15 + 1 + 8
    found = [threat.dps_at((touching + gap, 600)) for gap in (63, 64, 384, 385)]
    assert found == pytest.approx([0, per_second(70, 75), per_second(70, 75), 0])
    assert len(threat.contours()) == 2


def test_a_weapon_reaches_further_on_a_diagonal():
    threat = FIELD.threat([enemy("sieged_tank", 600, 600)], unit="dragoon")
    # Gaps of 293 px on both axes are 414 px in a straight line and 383 by the game's formula; 294 are 385.
    assert threat.dps_at((631 + 293, 631 + 293)) > 0
    assert threat.dps_at((631 + 294, 631 + 294)) == 0
    x, y = threat.nearest_safe((800, 800))
    assert direct.dps(threat.enemies, "dragoon", x, y) == 0


def test_an_outline_has_every_edge_of_its_range():
    for range_px in (*range(200), 384, 385, 1023, 2050):
        offsets = np.arange(range_px + 2)
        inside = (direct.game_length(offsets, offsets[:, None]) <= range_px).astype(int)
        signs = inside[:, :-1] - inside[:, 1:]
        assert not inside[-1].any()
        assert np.array_equal(outline(range_px), [*np.nonzero(signs), signs[signs != 0]]), range_px


def test_every_pixel_round_a_tank_matches_the_direct_sum():
    enemies, pixels = [enemy("sieged_tank", 600, 600)], np.arange(1100)
    found = FIELD.threat(enemies)._field.grid(pixels, pixels)
    assert np.array_equal(found > 0, direct.dps(enemies, "marine", pixels, pixels[:, None]) > 0)


@pytest.mark.parametrize("unit", ["zergling", "ultralisk"])
def test_a_mine_is_set_off_by_a_centre_within_its_square(unit):
    threat = FIELD.threat([enemy("spider_mine", 600, 600)], unit=unit, seconds=2)
    assert [threat.dps_at(px) for px in ((696, 696), (504, 504), (697, 600), (600, 503))] == [125, 125, 0, 0]


@pytest.mark.parametrize(
    ("name", "unit", "extra_px"),
    [
        ("marine", "marine", 32),
        ("bunker", "marine", 32),
        ("hydralisk", "wraith", 32),
        ("dragoon", "marine", 64),
        ("goliath", "wraith", 96),
        ("goliath", "marine", 0),
        ("cannon", "marine", 0),
    ],
)
def test_a_range_upgrade_moves_the_edge(name, unit, extra_px):
    threats = (
        FIELD.threat([Enemy(unit_type(name), Pixel(600, 600), has)], unit=unit) for has in (False, True)
    )
    plain, upgraded = (max(px.x for px in threat.contours()[0].points_px) for threat in threats)
    assert upgraded - plain == extra_px


def test_what_has_one_meaning_is_converted():
    threat = FIELD.threat([enemy("marine", 600, 600)])
    assert threat.dps_at(Tile(18, 18)) == threat.dps_at(np.array([592.5, 592.5])) > 0
    assert threat.nearest_safe(Tile(30, 30)) == (976, 976)
    assert threat.route(Tile(30, 30), [1000.0, 976]).length_px == 24
    assert threat.contours(0) == threat.contours(level for level in [0]) == threat.contours()


def test_an_enemy_closes_in_at_top_speed():
    threat = FIELD.threat([enemy("marine", 600, 600)], seconds=25 * 0.042)
    last = 600 + 8 + 128 + 25 * 4 + 1 + 8
    assert (threat.dps_at((last, 600)) > 0, threat.dps_at((last + 1, 600))) == (True, 0)


def test_given_for_ever_an_enemy_reaches_the_whole_map():
    assert FIELD.threat([enemy("drone", 0, 0)], seconds=1e308).dps_by_tile.all()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("unit", "seconds"), [("zergling", 0), ("ultralisk", 1.3), ("science_vessel", 0.4)])
def test_grids_match_the_direct_sum(seed, unit, seconds):
    _, enemies, _ = random_scene(seed, tiles=48, count=40)
    threat = FIELD.threat(enemies, unit=unit, seconds=seconds)
    for grid, cell in ((threat.dps_by_tile, 32), (threat.dps_by_cell, 8)):
        y, x = np.mgrid[cell // 2 : 48 * 32 : cell, cell // 2 : 64 * 32 : cell]
        expected = direct.dps(enemies, unit, x, y, seconds)
        np.testing.assert_allclose(grid, expected, atol=1e-4)
        assert ((grid == 0) == (expected == 0)).all()


@pytest.mark.parametrize("seed", range(6))
def test_each_contour_point_is_the_last_pixel_within_its_level(seed):
    _, enemies, _ = random_scene(seed, tiles=48, count=25)
    contours = FIELD.threat(enemies).contours([30, 0])
    assert list(dict.fromkeys(contour.dps for contour in contours)) == [0, 30]
    for contour in contours:
        x, y = np.array(contour.points_px).T
        beside = [direct.dps(enemies, "marine", x + i, y + j) for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        assert (direct.dps(enemies, "marine", x, y) <= contour.dps).all()
        assert (np.max(beside, axis=0) > contour.dps).all()


def test_a_contour_closes_clockwise_round_its_enemy():
    (contour,) = FIELD.threat([enemy("dragoon", 600, 600)]).contours()
    points = contour.points_px
    assert points[0] == points[-1]
    assert sum(one.x * other.y - other.x * one.y for one, other in pairwise(points)) > 0


@pytest.mark.parametrize(
    ("ask", "code", "words"),
    [
        (lambda: FIELD.threat([enemy("scv", 1, 1), enemy("scv", 2048, 1)]), "off_map", "enemy 1 at 2048,1"),
        (lambda: FIELD.threat([], seconds=float("nan")), "bad_argument", "seconds"),
        (lambda: FIELD.threat([]).contours([-1]), "bad_argument", "level"),
        (lambda: FIELD.threat([]).contours("0,20"), "bad_argument", "level"),
        (lambda: FIELD.threat([]).dps_at("12"), "bad_argument", "the point"),
        (lambda: FIELD.threat([]).nearest_safe(None), "bad_argument", "the start"),
        (lambda: FIELD.threat([]).route((5, 5), (1, 2, 3)), "bad_argument", "the end"),
        (lambda: FIELD.threat([]).route((50, 50), (90, 90), caution="x"), "bad_argument", "caution"),
        (lambda: FIELD.threat([Enemy("scv", (1, 1), "false")]), "bad_argument", "range_upgrade"),
        (lambda: FIELD.threat([]).nearest_safe((5, -1)), "off_map", "the start"),
        (lambda: FIELD.threat([]).route((50, 50), (50, 1536)), "off_map", "the end"),
        (lambda: FIELD.threat([]).route((50, 50), (90, 90), caution=-1), "bad_argument", "caution"),
        (lambda: FIELD.threat([], unit="bunker").route((50, 50), (90, 90)), "bad_argument", "cannot move"),
    ],
)
def test_bad_questions_are_named(ask, code, words):
    with pytest.raises(MapError, match=words) as raised:
        ask()
    assert raised.value.code == code
