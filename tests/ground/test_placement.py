"""Sites beside a neutral that is off the tile grid, where BWAPI refuses more than the game does."""

import numpy as np
import pytest

import corpus
from mapkit import Building, Pixel, Tile, unit_type
from mapkit.game import Neutral
from mapkit.ground import Ground, Terrain, in_the_way, legal_sites, placement_fault

BARRACKS = unit_type("barracks")


@pytest.mark.parametrize(("shift_px", "is_legal"), [(0, True), (1, False), (31, False)])
def test_a_box_that_sticks_out_of_its_footprint_closes_the_next_tiles(shift_px, is_legal):
    patch = Neutral(0, unit_type("mineral_field"), Pixel(320 + shift_px, 336))
    ground, beside = Ground(Terrain.flat(24, 24), (patch,)), Building(BARRACKS, Tile(11, 9))
    assert not patch.footprint.overlaps(beside.footprint)
    assert (placement_fault(ground, beside) is None) == is_legal
    sites = legal_sites(ground, BARRACKS)
    for y, x in np.ndindex(20, 20):
        building = Building(BARRACKS, Tile(x, y))
        assert sites[y, x] == (not placement_fault(ground, building)) == (not in_the_way(building, [patch]))


@corpus.each(["Outlier"])
def test_a_real_site_that_bwapi_refuses(name):
    game_map = corpus.load(name)
    fault = placement_fault(Ground(game_map.terrain, game_map.neutrals), Building(BARRACKS, Tile(118, 60)))
    assert "BWAPI" in fault.message
