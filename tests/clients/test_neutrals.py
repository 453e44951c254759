"""What the readers say as neutrals go, on small maps built for it."""

from itertools import combinations

import numpy as np
import pytest

import mapkit
from clients import answers
from mapkit import Pixel
from mapkit.game import Box
from mapmaker import CLIFF, LOW, MapBuilder

WEST, EAST = Pixel(24 * 32, 30 * 32), Pixel(42 * 32, 30 * 32)


def arena(way_round):
    """Two starts, and a ridge between them with a pass at tiles 30 to 35 across and 28 to 31 down."""
    builder = MapBuilder(64, 64).fill(CLIFF, 30, 0, 6, 64).fill(LOW, 30, 28, 6, 4)
    builder.base(10, 30, "left", start=True).base(52, 30, "right", start=True)
    return builder.fill(LOW, 30, 2, 6, 3) if way_round else builder


def stored(builder, tmp_path_factory):
    game_map = mapkit.load(builder.archive())
    return game_map, answers.store(tmp_path_factory.mktemp("arena"), answers.tables_of(game_map, "features"))


@pytest.fixture(scope="module")
def mineral_door(tmp_path_factory):
    """The pass is shut by four minerals, of which the top one is a stack of two."""
    builder = arena(way_round=True).mineral(32, 28, 16)
    for y in range(28, 32):
        builder.mineral(32, y, 8)
    return stored(builder, tmp_path_factory)


@pytest.fixture(scope="module")
def egg_field(tmp_path_factory):
    builder = arena(way_round=False)
    for x in range(31, 35):
        for y in range(28, 32):
            builder.neutral("Zerg_Egg", px=(32 * x + 16, 32 * y + 16))
    return stored(builder, tmp_path_factory)


def door_of(game_map):
    (door,) = [choke for choke in game_map.chokes if choke.blocked_by]
    return door


def test_every_set_of_minerals_opens_the_door_as_far_as_it_should(both_readers, mineral_door):
    reader, (game_map, folder) = both_readers, mineral_door
    door, seen = door_of(game_map), set()
    assert len(door.blocked_by) == 5
    for gone in (gone for count in range(4) for gone in combinations(door.blocked_by, count)):
        assert reader.load(folder, "map") is None
        passes, blocked = reader.ask("destroy", *(neutral.id for neutral in gone))[door.id]
        assert passes == answers.sizes_passing(game_map, door, gone) and blocked == (passes == 0)
        route = game_map.without(gone).path(WEST, EAST)
        distance, chokes = reader.ask("route", WEST, EAST)
        assert abs(distance - route.length_px) <= max(route.length_px / 10, 64)
        assert (chokes == [door.id]) == (route.length_px < 1000) == (passes >= 2)
        distance, chokes, _ = reader.ask("walk", WEST, EAST, 66, 0)
        assert (chokes == [door.id]) == (distance < 1000) == (passes >= 3)
        seen.add(passes)
    assert seen == {0, 4}


def test_a_stack_opens_only_when_each_of_its_units_has_gone(reader, mineral_door, tmp_path):
    game_map, folder = mineral_door
    door, snapshot = door_of(game_map), answers.snapshot_of(game_map)
    assert reader.play(folder, snapshot, tmp_path) is None
    units = answers.check_units(reader, game_map, snapshot)
    one, other = (units[neutral.id] for neutral in door.blocked_by if neutral.tile == (32, 28))
    assert reader.ask("destroy_units", one, one)[door.id] == [0, True]
    assert reader.ask("destroy_units", other)[door.id] == [4, False]


@pytest.mark.parametrize("seed", range(4))
def test_a_way_through_a_field_of_eggs_is_found_as_soon_as_there_is_one(both_readers, egg_field, seed):
    reader, (game_map, folder) = both_readers, egg_field
    door = door_of(game_map)
    eggs = [door.blocked_by[index] for index in np.random.default_rng(seed).permutation(16)]
    assert reader.load(folder, "map") is None
    assert reader.ask("route", WEST, EAST) == [None, None] and not reader.ask("accessible", *door.areas)
    for count, egg in enumerate(eggs, 1):
        passes, _ = reader.ask("destroy", egg.id)[door.id]
        assert passes == answers.sizes_passing(game_map, door, eggs[:count])
        assert reader.ask("accessible", *door.areas) == (passes > 0)
        assert reader.ask("route", WEST, EAST)[1] == ([door.id] if passes >= 2 else None)
    near_the_pass = answers.worker_spots(game_map, 20, Box.at(door.px).grown(300))
    assert answers.route_scores(reader, game_map, near_the_pass, eggs)[0] >= 0.9


def test_a_neutral_counts_as_gone_once_its_place_has_been_seen_empty_for_a_while(
    reader, mineral_door, tmp_path
):
    game_map, folder = mineral_door
    patch = next(neutral for neutral in door_of(game_map).blocked_by if neutral.tile == (32, 30))
    assert reader.play(folder, answers.snapshot_of(game_map), tmp_path) is None
    there = [[reader.ask("units")[patch.id], 176, patch.px, "e"]]
    for number, units in ((0, []), (1, there), (20, []), (21, [])):
        answers.frame(reader, units, number, visible=[patch.px.tile])
    assert reader.ask("gone") == [] and reader.ask("used", *patch.tile)
    answers.frame(reader, [], 40, visible=[patch.px.tile])
    assert reader.ask("gone") == [patch.id] and not reader.ask("used", *patch.tile)


def test_what_stands_on_the_start_that_is_played_is_gone(reader, tmp_path_factory):
    builder = arena(way_round=True)
    for x in (10, 52):
        builder.neutral("Special_Khaydarin_Crystal_Form", px=(32 * x + 64, 32 * 30 + 48))
    game_map, folder = stored(builder, tmp_path_factory)
    ours = next(neutral for neutral in game_map.neutrals if neutral.tile == (10, 30))
    snapshot = answers.snapshot_of(game_map)
    snapshot["neutrals"] = [unit for unit in snapshot["neutrals"] if tuple(unit["px"]) != ours.px]
    assert reader.play(folder, snapshot, folder) is None
    assert reader.ask("gone") == [ours.id]
    assert not reader.ask("used", 10, 30) and reader.ask("used", 52, 30)


def test_a_choke_says_when_only_a_mineral_walk_passes(both_readers, tmp_path_factory):
    builder = arena(way_round=False).fill(CLIFF, 30, 29, 6, 3).mineral(38, 26, 1500)
    game_map, folder = stored(builder.neutral("Zerg_Egg", px=(32 * 33 + 16, 32 * 28 + 16)), tmp_path_factory)
    (feature,) = [feature for feature in game_map.features if feature.kind == "mineral_walk"]
    door, (egg,) = door_of(game_map), feature.blocked_by
    assert both_readers.load(folder, "map") is None
    walks, chokes = both_readers.ask("mineral_walks")
    assert (
        walks == [[list(w.from_px), list(w.to_px), w.click.id, [egg.id], False] for w in feature.walks] != []
    )
    assert chokes == [choke == door for choke in game_map.chokes]
    both_readers.ask("destroy", egg.id)
    assert not any(both_readers.ask("mineral_walks")[1])


def test_a_point_where_nothing_can_stand_takes_the_nearest_ground(reader, mineral_door):
    game_map, folder = mineral_door
    assert reader.load(folder, "map") is None
    for in_the_ridge in (Pixel(30 * 32 + 20, 50 * 32), Pixel(36 * 32 - 20, 50 * 32)):
        length = game_map.path(WEST, in_the_ridge).length_px
        assert reader.ask("route", WEST, in_the_ridge)[0] == pytest.approx(length, rel=0.1)
    for base in game_map.bases:
        assert all(reader.ask("route", base.px, resource.px)[0] < 450 for resource in base.resources)


@pytest.mark.parametrize("ground", [CLIFF, LOW])
def test_a_map_with_no_ground_or_nothing_else_loads(reader, tmp_path_factory, ground):
    _, folder = stored(MapBuilder(64, 64).fill(ground, 0, 0, 64, 64), tmp_path_factory)
    assert reader.load(folder, "map") is None
    answer = reader.ask("route", (100, 100), (1300, 1700))
    assert answer == ([None, None] if ground is CLIFF else [pytest.approx(2000, abs=32), []])
