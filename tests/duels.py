"""Small built maps for the tests of paths and features."""

import mapkit
from mapmaker import CLIFF, HIGH, LOW, MapBuilder

WEST, EAST = (320, 1008), (2752, 1008)


def loaded(builder):
    return mapkit.load(builder.archive(compression="stored"))


def divided(thickness=2):
    """Two starts, at WEST and EAST, and between them a cliff from x = 47 with no way through yet."""
    builder = MapBuilder(96, 64).fill(CLIFF, 47, 0, thickness, 64)
    return builder.base(8, 30, "left", start=True).base(84, 30, "right", start=True)


def slit(height_cells, *, way_round=False):
    """`divided` with a gap of so many walk cells from y = 1000 px, and perhaps a wide one at the top."""
    builder = divided().fill_walk(LOW, 188, 125, 8, height_cells)
    return builder.fill(LOW, 47, 2, 2, 5) if way_round else builder


def duel():
    """A mirrored map with nothing special: high mains, naturals below them, and an open middle."""
    builder = MapBuilder(128, 64)
    for ground, x, y, width, height in [
        (CLIFF, 0, 0, 42, 64),
        (HIGH, 0, 0, 38, 26),
        (LOW, 0, 34, 38, 30),
        (LOW, 28, 26, 3, 8),
        (LOW, 38, 46, 4, 6),
    ]:
        builder.fill(ground, x, y, width, height).fill(ground, 128 - x - width, y, width, height)
    return builder.base(8, 10, "left", start=True).base(116, 10, "right", start=True)


def with_naturals(builder, gas=True):
    return builder.base(18, 46, "left", gas=gas).base(106, 46, "right", gas=gas)


def of_kind(game_map, kind):
    return [feature for feature in game_map.features if feature.kind == kind]


def kinds(game_map):
    return {feature.kind for feature in game_map.features}
