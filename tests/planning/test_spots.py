"""Spots on the sample maps, on maps made for one case and on real maps, judged by the oracle."""

import json
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import corpus
import mapkit
from cli.harness import document
from mapkit.game import Pixel, Tile
from mapkit.planning.spots import Slot, Spots, find_spots
from mapkit.planning.spots.chokes import find_choke_spots
from mapkit.planning.spots.scouting import find_overlord_spots, find_proxy_sites, scout_order
from mapkit.report.encode import to_json
from mapkit.report.spots import Report
from mapmaker import CLIFF, HIGH, LOW, WATER, MapBuilder
from planning.layout_replay import Judge
from planning.spots_judge import all_faults, block_faults, pool_faults
from planning.test_layout import in_the_corner, islands, judge_of, one_start, sample, tiny_main, under_water

# Large, medium and small buildings in the default late-game layouts, without pylons and static defence.
LATE_GAME = {"terran": (9, 13, 0), "protoss": (9, 7, 0), "zerg": (3, 6, 1)}


def without_walls(builder):
    """The map and its spots. Planning six walls a start would take most of the time."""
    game_map = mapkit.load(builder.archive())
    vars(game_map)["default_walls"] = ()
    return game_map, game_map.spots


def with_one_choke(builder, slack_px=2):
    """The map and the spots of its choke alone, since building slots take far longer."""
    game_map = mapkit.load(builder.archive())
    [choke] = find_choke_spots(game_map.analysis, slack_px)
    return game_map, choke


def test_the_oracle_finds_no_fault_on_a_sample():
    assert list(all_faults(judge_of(sample()), sample(), sample().starts[:1])) == []


@corpus.each(
    ["(2)Destination.scx", "(4)Andromeda.scx", "(4)Circuit Breaker.scx", "(3)Plasma1.0.scx"], slow=True
)
def test_the_oracle_finds_no_fault_on_real_maps(name):
    game_map = corpus.load(name)
    assert list(all_faults(Judge(game_map), game_map, game_map.starts[:1])) == []
    assert len(json.dumps(to_json(game_map.spots), separators=(",", ":"))) < 100_000
    assert all(pool.medium and pool.small for start in game_map.spots.starts for pool in start.slots)


def test_a_main_has_more_slots_than_a_late_game_needs():
    for pool in (pool for start in sample().spots.starts for pool in start.slots):
        counts, needed = (len(pool.large), len(pool.medium), len(pool.small)), LATE_GAME[pool.race]
        assert all(count >= least for count, least in zip(counts, needed, strict=True)), pool.race
        assert sum(counts) > sum(needed)
        assert (sum(slot.addon for slot in pool.large) >= 4) == (pool.race == "terran")


def test_the_oracle_finds_bad_slots():
    game_map, start = sample(), sample().starts[0]
    terran, protoss, _ = game_map.spots.starts[0].slots

    def faults(pool, **changes):
        return " ".join(
            pool_faults(judge_of(sample()), game_map, game_map.bases[0], replace(pool, **changes))
        )

    assert "has no power" in faults(protoss, large=(Slot(protoss.large[0].tile),), medium=(), small=())
    x, y = game_map.chokes[start.main_chokes[0]].px.tile
    on_the_ramp = tuple(Slot(Tile(x + dx, y + dy)) for dx in (-3, 0) for dy in (-3, -1, 1))
    assert "cut off" in faults(terran, large=(), medium=on_the_ramp, small=())


def test_a_base_has_its_mineral_line_and_its_chokes():
    game_map = sample()
    for base, spots in zip(game_map.bases, game_map.spots.bases, strict=True):
        halfway = [Pixel((base.px.x + r.px.x) // 2, (base.px.y + r.px.y) // 2).tile for r in base.minerals]
        assert set(halfway) <= set(spots.mineral_line_tiles)
        assert len(spots.mineral_line_tiles) <= 12 * len(base.resources)
        assert spots.mineral_line_px.tile in spots.mineral_line_tiles
        assert spots.flee_px in [field.px for field in base.minerals]
        assert all(sites.tiles for sites in spots.defenses)
        assert [bool(pool.medium) for pool in spots.slots] == [True] * 3 * (not base.start)
    for start in game_map.starts:
        assert game_map.spots.bases[start.base].chokes == start.main_chokes
        assert game_map.spots.bases[start.front].chokes == start.front_chokes + start.main_chokes


def corridor(width_px, length_tiles=6):
    """Two fields with a straight passage between them, which begins at pixel 896, 640."""
    builder = MapBuilder(64, 44).fill(WATER, 28, 0, length_tiles, 44)
    builder.fill_walk(LOW, 112, 80, 4 * length_tiles, width_px // 8)
    return builder.base(8, 18, "left", start=True).base(52, 18, "right", start=True)


@pytest.mark.parametrize(
    ("width_px", "slack_px", "zealots"),
    [(48, 0, 1), (48, 2, 2), (72, 2, 2), (80, 0, 2), (80, 2, 3), (144, 0, 4), (160, 2, 5), (48, 4, 2)],
)
def test_the_fewest_units_block_a_corridor(width_px, slack_px, zealots):
    # Zealots are 19 px tall, and leave gaps of up to 15: n of them close (34 - 2 slack) n + 15 px.
    game_map, choke = with_one_choke(corridor(width_px), slack_px)
    assert {block.slack_px for block in choke.blocks} == {slack_px}
    blocks = {(block.type.short_name, block.against.short_name): block for block in choke.blocks}
    assert len(blocks["zealot", "zergling"].px) == zealots
    judge = Judge(game_map)
    assert [f for b in choke.blocks for f in block_faults(judge, game_map, game_map.chokes[0], b)] == []


def test_the_oracle_finds_a_block_that_leaks():
    game_map, choke = with_one_choke(corridor(80))
    block = next(block for block in choke.blocks if block.type.short_name == "zealot")
    moved = replace(block, px=(Pixel(block.px[0].x + 40, block.px[0].y), *block.px[1:]))
    assert "gets past" in next(block_faults(Judge(game_map), game_map, game_map.chokes[0], moved))


def test_the_oracle_finds_a_block_that_lacks_its_slack():
    game_map, choke = with_one_choke(corridor(80), slack_px=0)
    block = replace(next(block for block in choke.blocks if block.type.short_name == "zealot"), slack_px=2)
    assert "gets past" in next(block_faults(Judge(game_map), game_map, game_map.chokes[0], block))


@pytest.mark.parametrize("length_tiles", [3, 8])
def test_the_mouths_are_at_the_ends_of_a_corridor(length_tiles):
    game_map, choke = with_one_choke(corridor(64, length_tiles))
    assert [game_map.area_at(px).id for px in choke.mouths_px] == list(game_map.chokes[0].areas)
    left, right = sorted(px.x for px in choke.mouths_px)
    assert 0 <= 896 - left <= 48 and 0 <= right - 896 - 32 * length_tiles <= 48
    assert choke.length_px == pytest.approx(right - left, abs=8)


def test_scouts_go_round_the_map_and_not_across_it():
    builder = MapBuilder(96, 64)
    for x, y, side in [(8, 8, "left"), (84, 8, "right"), (8, 52, "left"), (84, 52, "right")]:
        builder.base(x, y, side, start=True)
    analysis = mapkit.load(builder.archive()).analysis
    orders = {start.tile: scout_order(analysis, start) for start in analysis.starts}
    assert orders[8, 8] == ((8, 52), (84, 52), (84, 8))
    assert orders[84, 52] == ((84, 8), (8, 8), (8, 52))


def test_proxies_are_out_of_a_scouts_sight():
    game_map = sample()
    route = game_map.distances.waypoints_px(0, 1)
    walked = np.concatenate([np.linspace(one, other, 20) for one, other in pairwise(route)])
    for start, spots in zip(game_map.starts, game_map.spots.starts, strict=True):
        assert spots.proxy_sites
        for site in spots.proxy_sites:
            center = Pixel(32 * site.tile.x + 64, 32 * site.tile.y + 48)
            assert min(math.dist(center, px) for px in walked) > 256 + 64
            assert game_map.area_at(center).id not in start.main_areas + start.front_areas
            walk = game_map.path(center, game_map.bases[start.base].px).length_px
            assert site.ground_px == pytest.approx(walk, rel=0.05)


def test_a_hidden_site_that_is_further_than_the_enemy_is_no_proxy():
    # The only ground out of sight is at the far end of a lane that begins between the two starts.
    builder = MapBuilder(64, 96, ground=WATER).fill(LOW, 0, 0, 64, 20).fill(LOW, 30, 20, 3, 56)
    builder.fill(LOW, 16, 76, 32, 18).base(8, 8, "left", start=True).base(52, 8, "right", start=True)
    analysis = mapkit.load(builder.archive()).analysis
    assert find_proxy_sites(analysis, analysis.kept_clear) == [(), ()]


@pytest.mark.parametrize("raised", [True, False])
def test_an_overlord_hides_only_above_the_ground_round_it(raised):
    builder = MapBuilder(64, 44).base(8, 18, "left", start=True).base(52, 18, "right", start=True)
    builder.fill(CLIFF if raised else WATER, 15, 21, 6, 6).fill(HIGH if raised else LOW, 16, 22, 4, 4)
    analysis = mapkit.load(builder.archive()).analysis
    near, far = (find_overlord_spots(analysis, start) for start in analysis.starts)
    assert [spot.watches for spot in near] == ["main"] * raised
    assert all(15 <= spot.px.tile.x <= 20 and 21 <= spot.px.tile.y <= 26 for spot in near)
    assert far == ()


@pytest.mark.parametrize("make", [islands, one_start, tiny_main, in_the_corner, under_water])
def test_odd_maps(make):
    game_map, spots = without_walls(make())
    assert [start.start_tile for start in spots.starts] == list(game_map.start_tiles)
    assert list(all_faults(Judge(game_map), game_map, game_map.starts[:1])) == []


def test_without_starts_there_are_still_bases():
    game_map = mapkit.load(MapBuilder(48, 48).base(20, 20).archive())
    spots = find_spots(game_map.analysis, [])
    assert (len(spots.bases), spots.starts) == (1, ())


def test_the_command(tmp_path):
    path = corridor(64).save(tmp_path / "corridor.scx")
    spots = document("spots", path, "--race", "zerg", "--slack", "0", "--png", tmp_path / "slots.png")[
        "spots"
    ]
    assert {block["slack_px"] for block in spots["chokes"][0]["blocks"]} == {0}
    assert [pool["race"] for pool in spots["starts"][0]["slots"]] == ["terran", "protoss", "zerg"]
    assert (tmp_path / "slots.png").read_bytes().startswith(b"\x89PNG")


def test_the_table_and_the_whole_map():
    assert "2 zealot" in Report(Spots((), (with_one_choke(corridor(64))[1],), ())).table()
    assert sample().picture("spots").size != sample().picture("spots", race="terran").size
