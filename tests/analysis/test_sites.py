import pytest

import corpus
import mapkit
from duels import divided, loaded
from mapkit.game.objects import Building
from mapkit.game.units import unit_type
from mapkit.ground.placement import placement_fault
from mapmaker import WATER, MapBuilder


def straight_line():
    builder = MapBuilder(64, 64).start(30, 34)
    for index in range(7):
        builder.mineral(25 + 2 * index, 30)
    return builder


def test_sites_are_ranked_and_leave_out_the_own_site():
    game_map = loaded(divided())
    sites = game_map.other_sites(0)
    assert len(sites) >= 3
    assert game_map.bases[0].tile not in [site.tile for site in sites]
    assert [site.extra_mining_px for site in sites] == sorted(site.extra_mining_px for site in sites)


def test_no_site_covers_an_avoided_tile():
    avoid = [(9, 31), (12, 30)]
    sites = loaded(divided()).other_sites(0, avoid=avoid)
    assert sites
    for site in sites:
        assert not any(0 <= x - site.tile.x < 4 and 0 <= y - site.tile.y < 3 for x, y in avoid)
        assert site.extra_mining_px > 0


def test_a_straight_line_offers_its_far_side_at_no_cost():
    [far] = [site for site in loaded(straight_line()).other_sites(0) if site.far_side]
    assert (far.tile, far.extra_mining_px) == ((30, 24), pytest.approx(0, abs=2))


def test_a_far_side_across_water_is_not_offered():
    sites = loaded(straight_line().fill(WATER, 0, 27, 64, 3)).other_sites(0)
    assert sites
    assert not any(site.far_side for site in sites)


def test_sites_need_no_tile_tables(tmp_path, monkeypatch):
    monkeypatch.setattr("mapkit.map.find_tables", lambda *args, **options: None)
    game_map = mapkit.load(straight_line().save(tmp_path / "bare.scx", tables=False))
    assert game_map.tile_tables is None
    assert any(site.far_side for site in game_map.other_sites(0))


@pytest.mark.parametrize(("shore_y", "depot_y"), [(21, 34), (38, 24)], ids=["above", "below"])
def test_a_depot_is_not_put_in_a_pocket_behind_a_straight_line(shore_y, depot_y):
    """Water closes three sides of a bay, and the line stands across most of its mouth."""
    top = min(shore_y, 30)
    builder = MapBuilder(64, 64).fill(WATER, 20, shore_y, 24, 2)
    builder.fill(WATER, 20, top, 2, 10).fill(WATER, 42, top, 2, 10)
    for index in range(7):
        builder.mineral(25 + 2 * index, 30)
    (base,) = loaded(builder).bases
    assert base.tile.y == depot_y


@pytest.mark.parametrize("base", [-1, 2])
def test_an_unknown_base_is_refused(base):
    with pytest.raises(mapkit.MapError, match="this map has 2"):
        loaded(divided()).other_sites(base)


@corpus.needs_corpus
def test_outsider_offers_both_sides_of_a_line():
    game_map = corpus.load("Outsider")
    offers = [[base.tile, *(site.tile for site in game_map.other_sites(base.id))] for base in game_map.bases]

    def near(tiles, x, y):
        return any(abs(tile.x - x) <= 3 and abs(tile.y - y) <= 3 for tile in tiles)

    assert any(near(tiles, 7, 116) and near(tiles, 7, 105) for tiles in offers)


@corpus.each(corpus.SSCAIT)
def test_every_site_is_legal_once_its_blockers_are_gone(name):
    game_map = corpus.load(name)
    sites = [site for base in game_map.bases for site in game_map.other_sites(base.id)]
    assert sites
    for site in sites:
        ground = game_map.analysis.ground.without(site.blocked_by)
        assert placement_fault(ground, Building(unit_type("hatchery"), site.tile)) is None
