"""Bases, chokes and starts on tournament maps."""

import json
import math
from collections import Counter

import numpy as np
import pytest
from scipy import ndimage
from skimage.draw import line

import corpus
import oracle


def near(one, other, tiles):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1])) <= tiles


def base_near(game_map, tile, tiles=3):
    (base,) = (base for base in game_map.bases if near(base.tile, tile, tiles))
    return base


@corpus.each(corpus.MELEE + corpus.files("maps/edge"))
def test_depots_are_legal_and_share_no_resource(name):
    game_map = corpus.load(name)
    assert [base.tile for base in game_map.bases if base.start] == list(game_map.start_tiles)
    for base in (base for base in game_map.bases if not base.start):
        world = oracle.World.of(game_map.terrain, [n for n in game_map.neutrals if n not in base.blocked_by])
        assert oracle.placement_faults(world, oracle.Thing.on_tile("hatchery", base.tile)) == []
    mined = [resource for base in game_map.bases for resource in base.resources]
    assert len(mined) == len(set(mined))
    assert not any(resource.temporary for resource in mined)


@corpus.each(corpus.EVERY)
def test_starts_are_the_expected_ones(name):
    expected = corpus.expected(name)
    if "start_tiles" not in expected:
        pytest.skip("the corpus does not say which starts this file has")
    assert sorted(map(list, corpus.load(name).start_tiles)) == sorted(expected["start_tiles"])


@corpus.needs_corpus
def test_bases_and_chokes_agree_with_bwem():
    depots, narrow, ours, theirs = [], [], 0, 0
    for name in corpus.LADDER:
        game_map, bwem = corpus.load(name), corpus.expected(name).get("bwem")
        if bwem:
            tiles = [base["tile"] for base in bwem["bases"] if base["minerals"] >= 2]
            depots += [any(near(tile, base.tile, 1) for base in game_map.bases) for tile in tiles]
            chokes = [c for c in bwem["chokes"] if not c["blocked"] and 32 <= math.dist(*c["ends_px"]) <= 192]
            narrow += [any(math.dist(c["px"], choke.px) <= 160 for choke in game_map.chokes) for c in chokes]
            ours, theirs = ours + len(game_map.chokes), theirs + len(bwem["chokes"])
    assert depots.count(False) <= 1
    assert narrow.count(False) <= 26
    assert 0.97 * theirs <= ours <= 1.02 * theirs


@corpus.each(corpus.MELEE + corpus.CASES + corpus.PLAYED)
def test_closing_the_chokes_of_a_start_cuts_it_off(name):
    game_map = corpus.load(name)
    gone = game_map.analysis.assumed_gone
    world = oracle.World.of(game_map.terrain, [n for n in game_map.neutrals if n not in gone])
    for tile in game_map.start_tiles:
        world = world.cleared_for_start(tile)
    areas = {start.tile: start.main_area for start in game_map.starts}
    for start in game_map.starts:
        others = [oracle.depot_site(tile) for tile, area in areas.items() if area != start.main_area]
        for chokes in [start.main_chokes] + [start.front_chokes] * (start.front is not None):
            posts = []
            for one, other in (game_map.chokes[choke].ends_px for choke in chokes):
                xs, ys = line(*one, *other)
                posts += [oracle.Thing.at("scarab", px) for px in zip(xs[::4], ys[::4], strict=True)]
            assert not oracle.Flood(world.plus(*posts), "zergling", [oracle.depot_site(start.tile)]).reaches(
                *others
            )


@corpus.each(corpus.SSCAIT)
def test_chokes_run_from_obstacle_to_obstacle_between_their_areas(name):
    game_map = corpus.load(name)
    solid = ~np.pad(game_map.terrain.walkable, 4)
    for neutral in game_map.neutrals:
        left, top, right, bottom = (side // 8 + 4 for side in neutral.box)
        solid[top : bottom + 1, left : right + 1] = True
    beside_obstacle = ndimage.binary_dilation(solid, iterations=3)
    for choke in game_map.chokes:
        assert all(beside_obstacle[end.y // 8 + 4, end.x // 8 + 4] for end in choke.ends_px)
        assert choke.width_px == pytest.approx(math.dist(*choke.ends_px), abs=2)
        assert all(choke.id in game_map.areas[area].chokes for area in choke.areas)
    assert set(np.unique(game_map.area_by_tile)) <= {-1, *range(len(game_map.areas))}
    assert game_map.area_graph().number_of_edges() == len(game_map.chokes)


@corpus.needs_corpus
class TestHardMaps:
    @pytest.mark.parametrize(("name", "starts"), [("Aztec", 3), ("Nostalgia", 4), ("Roadrunner 1.3", 4)])
    def test_markers_that_nobody_plays_are_no_starts(self, name, starts):
        assert len(corpus.load(name).starts) == starts

    def test_a_crystal_blocks_a_start_only_while_it_is_empty(self):
        game_map = corpus.load("Transistor")
        for start in game_map.starts:
            (crystal,) = game_map.bases[start.base].blocked_by
            assert crystal.type.invincible
            assert start.natural is not None
            assert start.main_chokes

    def test_a_ring_of_resources_is_one_base(self):
        centre = base_near(corpus.load("Fighting Spirit"), (62, 63), 12)
        assert (len(centre.minerals), len(centre.geysers)) == (12, 2)

    def test_a_base_that_bwem_misses(self):
        assert base_near(corpus.load("Arcadia"), (113, 40)).geysers == ()

    @pytest.mark.parametrize("name", ["GreatBarrier", "Outsider"])
    def test_mineral_walls_are_mining_lines_too(self, name):
        game_map = corpus.load(name)
        walls = {neutral for choke in game_map.chokes for neutral in choke.blocked_by}
        assert all(len(base.minerals) >= 4 for base in game_map.bases)
        assert sum(not walls.isdisjoint(base.minerals) for base in game_map.bases) >= 6

    @pytest.mark.parametrize(("name", "amount"), [("Destination", 0), ("Andromeda", 8), ("Fortress", 249)])
    def test_small_patches_block_and_are_not_mined(self, name, amount):
        game_map = corpus.load(name)
        blocking = {
            n.amount
            for thing in (*game_map.bases, *game_map.chokes)
            for n in thing.blocked_by
            if n.type.is_mineral
        }
        assert amount in blocking
        assert amount not in {mineral.amount for base in game_map.bases for mineral in base.minerals}

    @pytest.mark.parametrize(
        ("name", "naturals"),
        [
            ("Crossing", {(7, 27): (5, 6), (117, 66): (119, 87)}),
            ("Katrina", {(56, 5): (8, 7), (118, 49): (116, 7), (6, 72): (8, 117), (72, 119): (114, 116)}),
            (
                "Colosseum",
                {(8, 12): (33, 17), (116, 12): (107, 38), (8, 113): (13, 85), (116, 114): (89, 107)},
            ),
        ],
    )
    def test_naturals_behind_the_main(self, name, naturals):
        game_map = corpus.load(name)
        for tile, natural in naturals.items():
            start = game_map.start_at(tile)
            assert start.natural == base_near(game_map, natural).id != start.front

    def test_the_natural_has_gas_when_the_main_holds_a_second_mineral_line(self):
        game_map = corpus.load("Andromeda")
        for start in game_map.starts:
            natural = game_map.bases[start.natural]
            assert natural.geysers
            assert natural.area not in start.main_areas

    def test_a_front_beyond_the_natural(self):
        game_map = corpus.load("Arcadia")
        for tile, front in {(8, 6): (10, 37), (116, 6): (113, 39)}.items():
            assert game_map.start_at(tile).front == base_near(game_map, front).id
        assert all(start.front != start.natural for start in game_map.starts)

    def test_a_mouth_that_is_barely_narrower_than_its_base(self):
        game_map = corpus.load("MatchPoint")
        (choke,) = game_map.start_at((100, 14)).front_chokes
        assert near(game_map.chokes[choke].px.tile, (104, 52), 3)

    def test_mains_with_two_exits(self):
        assert [len(start.main_chokes) for start in corpus.load("Alchemist").starts] == [2, 2, 2]


@corpus.each(["Dahlia"])
def test_minerals_behind_the_main_are_the_natural_if_no_gas_lies_at_its_exit(name):
    game_map = corpus.load(name)
    naturals = [game_map.bases[start.natural].tile for start in game_map.starts]
    assert naturals == [(2, 77), (74, 121), (50, 4), (118, 54)]
    assert len(game_map.symmetry.twins) == 1


@corpus.each(["Nostalgia"])
def test_fronts_that_really_differ_are_reported(name):
    (found,) = (feature for feature in corpus.load(name).features if feature.kind == "asymmetric_starts")
    assert ("front_px", (411, 247, 326, 336)) in [(d.measure, d.values) for d in found.differences]


@corpus.each(corpus.MELEE + corpus.PLAYED)
def test_twin_starts_get_matching_answers(name):
    game_map = corpus.load(name)

    def outline(tile):
        start = game_map.start_at(tile)
        natural = start.natural and game_map.bases[start.natural]
        return (
            natural and (len(natural.minerals), len(natural.geysers)),
            start.front == start.natural,
            len(start.main_chokes),
            len(start.front_chokes),
        )

    assert all(len(set(map(outline, twins))) == 1 for twins in game_map.symmetry.twins)


@corpus.each(corpus.MELEE)
def test_naturals_are_where_the_known_walls_protect_them(name):
    listed = {
        (tuple(w["start_tile"]), tuple(w["natural_tile"] or ()))
        for w in corpus.expected(name).get("walls", ())
    }
    # On a map with a neutral on each start, the list takes the start's own resources for its natural.
    naturals = [(start, natural) for start, natural in listed if natural and not near(natural, start, 6)]
    if not naturals:
        pytest.skip("the corpus has no natural wall for this map")
    game_map = corpus.load(name)
    for start, natural in naturals:
        assert near(game_map.bases[game_map.start_at(start).natural].tile, natural, 1)


@corpus.each(corpus.PLAYED)
def test_depots_are_where_several_players_built_them(name):
    players = Counter()
    for depot in map(
        json.loads, (corpus.ROOT / "players" / "depots.jsonl").read_text(encoding="utf-8").splitlines()
    ):
        players[tuple(depot["tile"])] += depot["players"] * depot["file"].endswith(f"/{name}")
    chosen = [tile for tile, count in players.items() if count >= 2]
    if not chosen:
        pytest.skip("no two players chose the same site on this map")
    bases = corpus.load(name).bases
    assert [tile for tile in chosen if not any(near(tile, base.tile, 1) for base in bases)] == []


@corpus.needs_corpus
def test_a_depot_is_not_put_in_the_pocket_behind_its_minerals():
    assert base_near(corpus.load("MatchPoint_Remastered"), (4, 45), 8).tile == (4, 50)
