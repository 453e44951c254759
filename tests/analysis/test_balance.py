from dataclasses import replace

import pytest

import corpus
from duels import divided, duel, loaded, with_naturals
from mapmaker import ROUGH


def test_mirrored_starts_get_the_same_share():
    west, east = loaded(with_naturals(duel())).balance
    assert replace(west.main_resources, mining_px=0) == replace(east.main_resources, mining_px=0)
    assert (west.main_resources.patches, west.main_resources.minerals, west.main_resources.gas) == (
        8,
        12000,
        5000,
    )
    assert west.natural_resources.geysers == 1
    assert west.main_entrances_px == east.main_entrances_px == (96,)
    assert west.front_entrances_px == east.front_entrances_px == (192,)
    assert west.main_tiles == pytest.approx(38 * 26, abs=25)
    assert west.natural_px == pytest.approx(east.natural_px, rel=0.03)
    assert west.enemies_px == east.enemies_px
    assert west.enemies_px[0] > west.enemies_air_px[0] == 108 * 32


def test_rough_ground_is_area_but_not_room_to_build():
    west, east = loaded(with_naturals(duel()).fill(ROUGH.at(2), 20, 2, 10, 10)).balance
    assert west.main_tiles == pytest.approx(east.main_tiles, abs=25)
    assert east.buildable_tiles - west.buildable_tiles == pytest.approx(100, abs=25)


def test_an_island_start_has_no_walks():
    share = loaded(divided()).balance[0]
    assert (share.natural_resources, share.natural_px, share.enemies_px) == (None, None, (None,))


@corpus.needs_corpus
def test_fighting_spirit_is_even():
    shares = corpus.load("Fighting Spirit").balance
    assert {(s.main_resources.patches, s.natural_resources.patches) for s in shares} == {(9, 7)}
    assert max(s.buildable_tiles for s in shares) < 1.1 * min(s.buildable_tiles for s in shares)
