"""Safe spots and routes."""

import math

import numpy as np
import pytest
from scipy import ndimage

import corpus
from mapmaker import LOW, WATER, MapBuilder
from threat import direct
from threat.direct import enemy, loaded, random_scene

FIELD = loaded(MapBuilder(48, 48))
MARINE_SPEED = 4 / 0.042


def river(*fords):
    """Water from top to bottom at x = 704 to 831, but for fords given as first walk row and rows."""
    builder = MapBuilder(48, 48).fill(WATER, 22, 0, 4, 48)
    for row, rows in fords:
        builder.fill_walk(LOW, 88, row, 16, rows)
    return loaded(builder)


def is_walkable(room, route):
    x, y = direct.pixels_along(route.waypoints_px)
    return room[y, x].all()


def test_the_safe_spot_is_one_pixel_out_of_range():
    threat = FIELD.threat([enemy("marine", 600, 600)])
    assert threat.nearest_safe((700, 600)) == (600 + 8 + 128 + 1 + 8 + 1, 600)
    assert threat.nearest_safe((900, 900)) == (900, 900)


def test_the_safe_spot_may_be_under_a_tank():
    assert FIELD.threat([enemy("sieged_tank", 600, 600)]).nearest_safe((720, 600)) == (
        600 + 15 + 1 + 8 + 63,
        600,
    )


@pytest.mark.parametrize("fords", [(), ((180, 8),)], ids=["no ford", "a far ford"])
def test_only_a_flyer_takes_refuge_across_water(fords):
    game_map, enemies = (
        river(*fords),
        [enemy("cannon", 580, 600), enemy("cannon", 580, 400), enemy("cannon", 580, 800)],
    )
    assert game_map.threat(enemies).nearest_safe((690, 600)).x < 704
    assert game_map.threat(enemies, unit="mutalisk").nearest_safe((690, 600)).x > 704


def test_an_island_under_fire_has_no_safe_spot_and_no_way_off():
    builder = MapBuilder(48, 48, ground=WATER)
    builder.fill(LOW, 10, 10, 5, 5).fill(LOW, 35, 35, 5, 5)
    threat = loaded(builder).threat([enemy("guardian", 400, 400)])
    assert threat.nearest_safe((400, 400)) is None
    assert threat.route((400, 400), (1200, 1200)) is None
    assert threat.route((800, 800), (1200, 1200)) is None


def test_without_caution_the_route_runs_the_gauntlet():
    route = FIELD.threat([enemy("marine", 700, 700)]).route((200, 700), (1200, 700), caution=0)
    assert (route.waypoints_px, route.length_px) == (((200, 700), (1200, 700)), 1000)
    exposed_px = 2 * (8 + 128 + 1 + 8) + 1
    assert route.damage == pytest.approx(exposed_px / MARINE_SPEED * 6 / (15 * 0.042), rel=0.01)


@pytest.mark.parametrize("unit", ["marine", "wraith"])
def test_with_caution_it_skirts_the_range_closely(unit):
    route = FIELD.threat([enemy("marine", 700, 700)], unit=unit).route((200, 700), (1200, 700))
    assert route.damage == 0
    assert 2 * math.hypot(500, 148) < route.length_px < 2 * math.hypot(500, 200)


def test_caution_decides_between_a_guarded_ford_and_a_far_one_that_just_fits():
    game_map, enemies = river((20, 12), (151, 4)), [enemy("marine", 770, 200)]
    threat, room = (
        game_map.threat(enemies, unit="dragoon"),
        direct.standing_room(game_map, enemies, "dragoon"),
    )
    bold, wary = (threat.route((300, 200), (1200, 200), caution=caution) for caution in (1, 500))
    assert (bold.length_px, wary.damage) == (900, 0)
    assert max(px.y for px in wary.waypoints_px) == 151 * 8 + 15
    assert is_walkable(room, wary)


def test_an_enemy_building_closes_a_ford():
    threat = river((20, 8)).threat([enemy("supply_depot", 770, 190)])
    assert threat.route((300, 200), (1200, 200)) is None


def test_ends_where_the_unit_cannot_stand_move_to_where_it_can():
    route = river().threat([]).route((710, 300), (800, 900))
    assert route.waypoints_px == ((704 - 9, 300), (704 - 9, 900))


def test_a_route_to_where_the_unit_is_has_no_length():
    route = FIELD.threat([enemy("marine", 700, 700)]).route((650, 700), (650, 700))
    assert (route.length_px, route.damage) == (0, 0)


@pytest.mark.parametrize("seed", range(8))
def test_routes_and_safe_spots_match_a_search_of_every_pixel(seed):
    game_map, enemies, rng = random_scene(seed)
    threat = game_map.threat(enemies)
    room, dps = (
        direct.standing_room(game_map, enemies, "marine"),
        direct.dps_by_pixel(game_map, enemies, "marine"),
    )
    pieces = ndimage.label(room)[0]
    room = pieces == np.bincount(pieces[room]).argmax()
    start = tuple(rng.choice(np.argwhere(room & (dps > 0)))[::-1].tolist())
    end = tuple(rng.choice(np.argwhere(room))[::-1].tolist())

    route = threat.route(start, end, caution=32)
    least = direct.least_costs(room, 1 + 32 * dps / MARINE_SPEED, start)[end[::-1]]
    assert (route.waypoints_px[0], route.waypoints_px[-1]) == (start, end)
    assert is_walkable(room, route)
    # Routes keep up to 4 px clear of a range, so they do not use a safe lane that is narrower than that.
    wary = direct.least_costs(room, 1 + 32 * ndimage.maximum_filter(dps, 9) / MARINE_SPEED, start)[end[::-1]]
    assert least / 1.09 <= route.length_px + 32 * route.damage <= wary * 1.08

    walks, safe = direct.least_costs(room, 1, start), threat.nearest_safe(start)
    assert dps[safe.y, safe.x] == 0
    assert walks[safe.y, safe.x] <= walks[dps == 0].min() * 1.09


@corpus.each(corpus.SSCAIT[::4])
def test_a_dragoon_fits_all_the_way_between_real_mains(name):
    game_map, rng = corpus.load(name), np.random.default_rng(0)
    width, height = (32 * side for side in game_map.size_tiles)
    enemies = [enemy("sieged_tank", int(rng.integers(width)), int(rng.integers(height))) for _ in range(12)]
    threat, ends = game_map.threat(enemies, unit="dragoon"), (game_map.bases[0].px, game_map.bases[1].px)
    wary, bold = threat.route(*ends), threat.route(*ends, caution=0)
    assert is_walkable(direct.standing_room(game_map, enemies, "dragoon"), wary)
    assert wary.length_px + 32 * wary.damage <= bold.length_px + 32 * bold.damage
