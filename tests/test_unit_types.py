"""The unit table. The wall oracle shares it, so only these tests can notice a fault in it."""

import csv

import corpus
from mapkit.game import UNIT_TYPES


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
