import pytest

import corpus
from duels import divided, loaded, slit
from mapmaker import LOW


def short(unit):
    return unit and unit.short_name


@pytest.mark.parametrize(("cells", "largest"), [(2, "zergling"), (3, "high_templar"), (4, "ultralisk")])
def test_the_largest_unit_fits_exactly(cells, largest):
    [passage] = loaded(slit(cells)).passages
    assert short(passage.largest_unit) == short(passage.largest_unit_cleared) == largest
    assert (passage.to_clear, passage.minerals_to_mine) == ((), 0)


def test_a_wide_choke_nearby_does_not_stand_in_for_a_narrow_one():
    game_map = loaded(divided(12).fill_walk(LOW, 188, 125, 48, 2).fill(LOW, 47, 33, 12, 3))
    by_width = sorted(game_map.passages, key=lambda passage: game_map.chokes[passage.choke].width_px)
    assert [short(passage.largest_unit) for passage in by_width] == ["zergling", "ultralisk"]


def test_clearing_takes_the_smallest_stack_and_counts_all_of_it():
    builder = divided().fill(LOW, 47, 30, 2, 3)
    for y, stack in ((30, 5), (31, 3), (32, 4)):
        for _ in range(stack):
            builder.mineral(47, y, 24)
    [passage] = loaded(builder).passages
    assert (passage.largest_unit, short(passage.largest_unit_cleared)) == (None, "ultralisk")
    assert [neutral.tile for neutral in passage.to_clear] == [(47, 31)] * 3
    assert passage.minerals_to_mine == 72


@corpus.needs_corpus
def test_blue_storms_short_cuts_pass_workers_but_no_dragoon():
    sizes = [passage.largest_unit for passage in corpus.load("BlueStorm").passages]
    assert sum(unit is not None and 23 <= unit.width < 32 for unit in sizes) == 2


@corpus.each(corpus.SSCAIT)
def test_passages_agree_with_their_chokes(name):
    game_map = corpus.load(name)
    assert [passage.choke for passage in game_map.passages] == [choke.id for choke in game_map.chokes]
    for passage in game_map.passages:
        assert bool(passage.to_clear) == (passage.largest_unit != passage.largest_unit_cleared)
    for start in game_map.starts:
        assert any(short(game_map.passages[c].largest_unit) == "ultralisk" for c in start.main_chokes)
