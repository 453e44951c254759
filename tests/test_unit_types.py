"""The unit table. The wall oracle shares it, so only these tests can notice a fault in it."""

import csv

import numpy as np
import pytest

import corpus
from mapkit import MapError, Pixel, unit_type
from mapkit.game import UNIT_TYPES, Neutral


def rows(name):
    with (corpus.ROOT / name).open(encoding="utf-8", newline="") as file:
        found = [(UNIT_TYPES[int(row["id"])], row) for row in csv.DictReader(file)]
    assert found
    return found


def numbers(row, columns):
    return tuple(int(row[column] or 0) for column in columns.split())


@corpus.needs_corpus
def test_footprints_boxes_costs_and_needs():
    for kind, row in rows("unit_sizes.csv"):
        assert (kind.left, kind.up, kind.right, kind.down) == numbers(row, "left up right down"), kind
        assert kind.size_tiles == numbers(row, "tile_w tile_h"), kind
        # The game stores a token cost for what no player can make.
        assert kind.race is None or kind.cost == numbers(row, "minerals gas"), kind
        flags = kind.lifts, kind.needs_power, kind.needs_creep
        assert flags == numbers(row, "can_lift needs_power needs_creep"), kind


@corpus.needs_corpus
def test_names_movement_requirements_and_weapons():
    table = rows("unit_types.csv")
    assert [kind for kind, _ in table] == list(UNIT_TYPES)
    for kind, row in table:
        assert (kind.name, kind.speed_px_per_frame) == (row["name"], float(row["speed_px_per_frame"]))
        assert (kind.left, kind.up, kind.right, kind.down) == numbers(row, "left up right down"), kind
        assert (kind.flies, kind.sight_px, kind.seek_px) == numbers(row, "flies sight_px seek_px"), kind
        assert [str(required.id) for required in kind.requires] == row["requires"].split(), kind
        ground = numbers(row, "ground_damage ground_hits ground_cooldown_frames ground_range_px")
        ground += numbers(row, "ground_min_range_px ground_splash_px")
        assert (kind.ground_weapon or (0,) * 6) == ground, kind
        air = numbers(row, "air_damage air_hits air_cooldown_frames air_range_px")
        assert (kind.air_weapon or (0,) * 4)[:4] == air, kind


@corpus.needs_corpus
def test_tile_sizes_hit_points_and_invincibility():
    for kind, row in rows("unit_flags.csv"):
        found = (*kind.bwapi_size_tiles, kind.hit_points, kind.invincible)
        assert found == numbers(row, "tile_w tile_h hit_points invincible"), kind


def test_all_that_protoss_make_has_shields_and_nothing_of_the_other_races_has():
    assert all(bool(kind.shields) == (kind.race == "protoss") for kind in UNIT_TYPES if kind.race)
    assert [unit_type(name).shields for name in ("zealot", "archon", "nexus")] == [60, 350, 750]


@pytest.mark.parametrize(
    ("name", "removable"),
    [
        ("Special_Khaydarin_Crystal_Form", False),
        ("Special_Pit_Door", False),
        ("Unused_Cave", False),
        ("vespene_geyser", False),
        ("assimilator", False),
        ("mineral_field", True),
        ("Special_Protoss_Temple", True),
        ("egg", True),
    ],
)
def test_what_can_be_removed(name, removable):
    assert Neutral(0, unit_type(name), Pixel(320, 320)).removable == removable


@pytest.mark.parametrize(
    ("name", "tile"), [("Special_Pit_Door", (9, 9)), ("arbiter", (9, 9)), ("egg", (10, 10))]
)
def test_a_neutrals_tile_follows_from_bwapis_size_of_its_type(name, tile):
    assert Neutral(0, unit_type(name), Pixel(336, 336)).tile == tile


@pytest.mark.parametrize(
    ("typed", "type_id"),
    [
        *((109, 109), (" 109", 109), (np.uint8(109), 109), (0, 0)),
        *(
            ("depots", 109),
            ("Factories", 113),
            ("nexuses", 154),
            ("barracks", 111),
            ("templar archives", 165),
        ),
    ],
)
def test_numbers_and_plurals_name_a_type(typed, type_id):
    assert unit_type(typed).id == type_id


@pytest.mark.parametrize(
    "typed", [228, -1, "228", "", "s", "depotss", "9" * 5000, None, True, 1.5, ["scv"], b"scv"], ids=range(12)
)
def test_anything_else_is_refused(typed):
    with pytest.raises(MapError) as raised:
        unit_type(typed)
    assert raised.value.code == ("unknown_type" if type(typed) in (int, str) else "bad_argument")


def test_players_names():
    names = ["cyber", "core", "engi", "ebay", "fact", "acad", "creep", "hydra den", "evo"]
    assert [unit_type(name).short_name for name in names] == [
        *("cybernetics_core", "cybernetics_core", "engineering_bay", "engineering_bay", "factory", "academy"),
        *("creep_colony", "hydralisk_den", "evolution_chamber"),
    ]


def test_a_shrunken_type_is_another_key():
    zealot = unit_type("zealot")
    assert zealot.shrunk(2).box_at(Pixel(50, 50)) == zealot.box_at(Pixel(50, 50)).grown(-2)
    assert len({zealot, zealot.shrunk(0), zealot.shrunk(2), zealot.shrunk(2)}) == 2
