"""Rows of units between two boxes, judged by plain arithmetic on the boxes."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy import ndimage

from mapkit.game import Box, types
from mapkit.ground import FreeSpace, Terrain, any_within, as_rows
from mapkit.planning.rows import find_row

ZEALOT, MARINE, ZERGLING = types("zealot marine zergling")


def row_between(one, other, unit, most, *slack, obstacles=()):
    room = FreeSpace(Terrain.flat(17, 17), as_rows([one, other, *obstacles]), unit, Box(60, 60, 400, 400))
    ends = [as_rows([ZERGLING.centers_hitting(end)]) for end in (one, other)]
    return find_row(room, ends, ZERGLING, most, *slack)


def assert_closes(row, one, other):
    boxes = [unit.box for unit in row.units]
    assert not any(a.overlaps(b) for a, b in combinations([one, *boxes, other], 2))
    for a, b in pairwise([one, *(box.grown(-row.slack_px) for box in boxes), other]):
        across, down = a.gap(b)
        assert across < ZERGLING.width and down < ZERGLING.height


@pytest.mark.parametrize("slack_px", [0, 2, 5])
@pytest.mark.parametrize("count", [1, 2, 4])
def test_the_widest_gap_that_a_number_of_units_closes(count, slack_px):
    widest = count * (ZEALOT.width - 2 * slack_px) + (count + 1) * (ZERGLING.width - 1)
    for gap, needed in ((widest, count), (widest + 1, count + 1)):
        one, other = Box(0, 0, 99, 511), Box(100 + gap, 0, 511, 511)
        row = row_between(one, other, ZEALOT, 5, slack_px)
        assert (len(row.units), row.slack_px) == (needed, slack_px)
        assert_closes(row, one, other)
    assert row_between(one, other, ZEALOT, count, slack_px) is None


def test_two_units_fit_a_gap_that_is_barely_too_wide_for_one():
    one, other = Box(0, 0, 99, 511), Box(150, 0, 511, 511)
    banks = [Box(0, 0, 511, 199), Box(0, 200 + ZEALOT.height, 511, 511)]
    row = row_between(one, other, ZEALOT, 2, 2, obstacles=banks)
    assert len(row.units) == 2
    assert_closes(row, one, other)


def test_spare_room_becomes_slack_but_costs_no_unit():
    one, other = Box(0, 0, 99, 511), Box(175, 0, 511, 511)
    # Two zealots and three gaps of 15 px close 91 px, and each pixel of slack takes four of those.
    row = row_between(one, other, ZEALOT, 4, 2, 8)
    assert (len(row.units), row.slack_px) == (2, 4)
    assert_closes(row, one, other)


def test_rows_between_corners():
    rng = random.Random(0)
    for _ in range(30):
        x, y = rng.randrange(170, 260), rng.randrange(100, 260)
        one, other = Box(100, 100, 149, 149), Box(x, y, x + 49, y + 49)
        assert_closes(row_between(one, other, MARINE, 8, 2, 8), one, other)


def test_any_within_agrees_with_scipy():
    mask = np.random.default_rng(0).random((30, 40)) < 0.01
    boxes, shape = [Box(3, -7, 9, 7), Box(-9, -2, -9, 0)], np.zeros((19, 19), dtype=bool)
    for left, top, right, bottom in boxes:
        shape[top + 9 : bottom + 10, left + 9 : right + 10] = True
    assert (any_within(mask, *boxes) == ndimage.maximum_filter(mask, footprint=shape, mode="constant")).all()
