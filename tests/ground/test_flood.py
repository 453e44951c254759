"""Answers from a window and the stored floods beyond it, against the oracle's flood of every pixel."""

import random
from collections import Counter

import pytest

import oracle
from judging import built
from mapkit.game import Box, Pixel, unit_type
from mapkit.ground import Flood, Window, as_rows
from mapmaker import CLIFF, MapBuilder

SIDE = 24
UNITS = ["scarab", "zergling", "ghost", "zealot", "probe", "high_templar", "vulture", "dragoon", "ultralisk"]
CLUTTER = ["depot", "forge", "pylon", "zealot", "dragoon", "marine"]


def random_world(rng):
    builder = MapBuilder(SIDE, SIDE).start(2, 2)
    for _ in range(30):
        builder.fill(
            CLIFF, rng.randrange(SIDE - 4), rng.randrange(SIDE - 4), rng.randint(1, 4), rng.randint(1, 4)
        )
    terrain = built(builder).terrain
    things = [oracle.Thing.at(rng.choice(CLUTTER), random_px(rng)) for _ in range(70)]
    return terrain, oracle.World.of(terrain).plus(*things)


def random_px(rng):
    return Pixel(rng.randrange(32 * SIDE), rng.randrange(32 * SIDE))


@pytest.mark.parametrize("seed", range(5))
def test_a_window_anywhere_gives_the_answers_of_the_whole_map(seed):
    rng, answers = random.Random(seed), Counter()
    terrain, world = random_world(rng)
    boxes = as_rows(map(Box._make, world.boxes))
    for name in UNITS:
        unit, (left, top) = unit_type(name), (32 * rng.randrange(-2, SIDE - 6) for _ in "xy")
        box = Box(left, top, left + 32 * rng.randint(6, 14) - 1, top + 32 * rng.randint(6, 14) - 1)
        flood = Flood(Window(terrain, box, boxes), boxes, unit, hopping=True)
        spots = [
            px for px in (random_px(rng) for _ in range(120)) if world.can_stand(oracle.Thing(unit, *px))
        ]
        for start in spots[:4]:
            truth = oracle.Flood(world, unit, [start * 2], hops=True)
            for end in spots[4:12]:
                answers[expected := truth.reaches_px(end)] += 1
                assert flood.joins((Box.at(start),), (Box.at(end),)) == expected, (name, box, start, end)
    assert min(answers[True], answers[False]) > 5


@pytest.mark.parametrize("rim_x", [320, 352, 384, 416])
@pytest.mark.parametrize("shift", range(-24, 25, 4))
def test_a_hop_counts_wherever_the_rim_lies(rim_x, shift):
    """Two long boxes meet corner to corner, 20 px apart each way. A probe cannot walk between them."""
    terrain, x = built(MapBuilder(SIDE, SIDE).start(2, 2)).terrain, 352 + shift
    boxes = as_rows([Box(0, 300, x - 11, 389), Box(x + 10, 410, 32 * SIDE, 500)])
    window = Window(terrain, Box(rim_x, 256, 639, 575), boxes)
    above, below = (Box.at(Pixel(600, 100)),), (Box.at(Pixel(100, 600)),)
    probe = unit_type("probe")
    assert [Flood(window, boxes, probe, hopping=hops).joins(above, below) for hops in (False, True)] == [
        False,
        True,
    ]
