"""What a neutral blocks: off the tile grid, as a spell, and burrowed, lifted or invincible."""

import numpy as np
import pytest

import corpus
from duels import EAST, WEST, divided, loaded
from mapkit import Building, Pixel, Tile, unit_type
from mapkit.game import Neutral
from mapkit.ground import Ground, Terrain, in_the_way, open_sites, placement_fault
from mapmaker import LOW, MapBuilder
from mapmaker.scenario import BURROWED, INVINCIBLE, LIFTED
from oracle import Thing, World, placement_faults

BARRACKS = unit_type("barracks")


@pytest.mark.parametrize(("shift_px", "is_legal"), [(0, True), (1, False), (31, False)])
def test_a_box_that_sticks_out_of_its_footprint_closes_the_next_tiles(shift_px, is_legal):
    patch = Neutral(0, unit_type("mineral_field"), Pixel(320 + shift_px, 336))
    ground, beside = Ground(Terrain.flat(24, 24), (patch,)), Building(BARRACKS, Tile(11, 9))
    assert not patch.footprint.overlaps(beside.footprint)
    assert (placement_fault(ground, beside) is None) == is_legal
    sites = open_sites(ground, BARRACKS)
    for y, x in np.ndindex(20, 20):
        building = Building(BARRACKS, Tile(x, y))
        assert sites[y, x] == (not placement_fault(ground, building)) == (not in_the_way(building, [patch]))


@corpus.each(["Outlier"])
def test_a_real_site_that_bwapi_refuses(name):
    game_map = corpus.load(name)
    fault = placement_fault(Ground(game_map.terrain, game_map.neutrals), Building(BARRACKS, Tile(118, 60)))
    assert "BWAPI" in fault.message


@pytest.mark.parametrize(
    ("kind", "states", "refused_sites"),
    [
        ("dark_swarm", 0, 8 * 7),
        ("disruption_web", 0, 7 * 5),
        ("factory", 0, 7 * 5),
        ("factory", LIFTED, 0),
        ("lurker", BURROWED, 4 * 3),
    ],
)
def test_the_sites_that_a_neutral_takes(kind, states, refused_sites):
    game_map = loaded(MapBuilder(24, 24).neutral(kind, (10, 10), states=states))
    ground, world = game_map.analysis.ground, World.of(game_map.terrain, game_map.neutrals)
    sites = open_sites(ground, BARRACKS)[:18, :18]
    assert np.count_nonzero(~sites) == refused_sites
    for y, x in np.ndindex(sites.shape):
        building = Building(BARRACKS, Tile(x, y))
        faults = placement_faults(world, Thing.on_tile(BARRACKS, (x, y)))
        assert sites[y, x] == (not faults) == (not placement_fault(ground, building))
        assert sites[y, x] == (not in_the_way(building, game_map.neutrals))


@pytest.mark.parametrize(
    ("kind", "states", "reason"),
    [
        ("lurker", 0, "blocked"),
        ("lurker", BURROWED, None),
        ("lurker", LIFTED, "blocked"),
        ("lurker", INVINCIBLE, "unreachable"),
        ("factory", LIFTED, None),
        ("factory", BURROWED, "blocked"),
        ("spider_mine", 0, None),
    ],
)
def test_a_state_counts_for_the_types_that_can_have_it(kind, states, reason):
    builder = divided().fill(LOW, 47, 30, 2, 1).neutral(kind, px=(48 * 32, 30 * 32 + 16), states=states)
    route = loaded(builder).path(WEST, EAST)
    assert (route.reason and route.reason.code) == reason
