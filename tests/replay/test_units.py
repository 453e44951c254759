"""Orders that name no place: which building they went to, and who is whose enemy."""

import pytest

import corpus
import mapkit
from replay.recorder import FORMATS, Game, sample_scenario


@pytest.fixture(scope="module")
def standing(scenario, tables):
    """A function from a player's commander to what that player has standing."""
    analysis = mapkit.load(Game(scenario).to_bytes(), tilesets=tables).analysis

    def buildings(commander, seconds=500):
        game_map = mapkit.load(commander.game.to_bytes(), tilesets=tables)
        game_map.analysis = analysis
        found = game_map.replay.players(seconds, walls=False)[0].buildings
        return [(b.type.short_name, *b.tile, b.frame, *filter(None, [b.doubt])) for b in found]

    return buildings


def test_a_misclicked_addon_changes_nothing(scenario, standing):
    terran = Game(scenario).player(0, "terran").build(100, "factory", 5, 20).build(200, "factory", 11, 20)
    terran.select(2000, 40).build(2001, "machine_shop", 10, 21).build(2007, "machine_shop", 9, 21)
    assert standing(terran) == [
        ("factory", 5, 20, 100),
        ("factory", 11, 20, 200),
        ("machine_shop", 9, 21, 2007),
    ]


def test_the_factory_that_flies_to_an_addon_is_the_one_selected_and_not_the_nearest(scenario, standing):
    terran = (
        Game(scenario).player(0, "terran").build(100, "factory", 5, 20).select(1400, 40).train(1401, "tank")
    )
    terran.build(1500, "factory", 20, 20).select(4000, 40).build(4001, "machine_shop", 24, 25)
    assert [site[1:3] for site in standing(terran)] == [(20, 20), (20, 24), (24, 25)]


def test_a_drone_that_is_cancelled(scenario, standing):
    zerg = Game(scenario).player(0, "zerg").select(99, 7).build(100, "creep_colony", 5, 20)
    zerg.select(109, 8).build(110, "creep_colony", 9, 20).select(200, 7).cancel(201)
    assert len(standing(zerg, seconds=8)) == 2
    assert standing(zerg) == [("creep_colony", 9, 20, 110)]


def test_cancelling_a_morph_or_an_extractor_leaves_the_colony(scenario, standing):
    zerg = Game(scenario).player(0, "zerg").select(99, 7).build(100, "creep_colony", 5, 20)
    zerg.select(109, 8).build(110, "extractor", 9, 4).select(200, 99).cancel(201)
    zerg.select(450, 7).morph(451, "sunken").cancel(500)
    assert standing(zerg) == [("creep_colony", 5, 20, 100)]


@pytest.mark.parametrize("race", ["terran", "protoss"])
def test_a_cancel_goes_to_the_only_unfinished_building(scenario, standing, race):
    name = "depot" if race == "terran" else "pylon"
    player = Game(scenario).player(0, race).build(100, name, 5, 20).build(2000, name, 9, 20)
    player.select(2100, 50).cancel(2101).cancel(2104)
    assert [site[1:] for site in standing(player)] == [(5, 20, 100)]


@pytest.mark.parametrize("version", FORMATS)
def test_a_cancel_among_several_is_a_doubt_unless_somebody_clicked_on_the_building(
    scenario, standing, version
):
    game = Game(scenario, version=version)
    protoss = game.player(0, "protoss").build(100, "pylon", 5, 20).build(110, "pylon", 9, 20)
    protoss.select(300, 50).cancel(301)
    assert standing(protoss, seconds=10) == [("pylon", 5, 20, 100), ("pylon", 9, 20, 110)]
    assert standing(protoss) == [("pylon", 5, 20, 100, "cancelled"), ("pylon", 9, 20, 110, "cancelled")]
    game.player(1, "zerg").click(250, 50, 10, 21)
    assert standing(protoss) == [("pylon", 5, 20, 100)]


def test_building_over_one_of_them_settles_a_doubt(scenario, standing):
    protoss = Game(scenario).player(0, "protoss").build(100, "pylon", 5, 20).build(110, "pylon", 9, 20)
    protoss.select(300, 50).cancel(301).build(320, "cannon", 9, 20)
    assert standing(protoss) == [("pylon", 5, 20, 100), ("photon_cannon", 9, 20, 320)]


def test_a_bots_lift_is_told_by_what_the_building_trained(scenario, standing):
    bot = Game(scenario).player(0, "terran").build(100, "barracks", 5, 20).build(900, "barracks", 10, 20)
    bot.build(950, "factory", 15, 20).select(1400, 40).train(1401, "marine").select(5000, 40).lift_as_a_bot(
        5001
    )
    assert [site[1] for site in standing(bot)] == [10, 15]
    bot.land(5100, "barracks", 20, 20).lift_as_a_bot(6000).land(6100, "barracks", 25, 20)
    assert [site[1] for site in standing(bot)] == [10, 15, 25]


def test_a_bot_that_repeats_an_order_hundreds_of_times_still_lifts_its_barracks(scenario, standing):
    bot = Game(scenario).player(0, "terran").build(100, "barracks", 5, 20)
    for frame in range(1000, 1400):
        bot.build(frame, "depot", 15, 20)
    bot.select(5000, 40).train(5001, "marine").lift_as_a_bot(5500)
    assert standing(bot) == [("supply_depot", 15, 20, 1399)]


def test_a_bots_lift_of_one_of_two_like_buildings_is_a_doubt(scenario, standing):
    bot = Game(scenario).player(0, "terran").build(100, "barracks", 5, 20).build(110, "barracks", 10, 20)
    bot.build(950, "factory", 15, 20).select(5000, 40).train(5001, "marine").lift_as_a_bot(5500)
    assert [site[4:] for site in standing(bot)] == [("lifted",), ("lifted",), ()]


@pytest.mark.parametrize(
    ("game_type", "allied_at", "vs"),
    [(15, None, "protoss"), (2, 100, "protoss"), (2, 11_000, "zerg"), (2, None, "zerg")],
)
def test_an_ally_is_not_the_enemy(tmp_path, game_type, allied_at, vs):
    game = Game(sample_scenario(tmp_path, "four_winds.scx"), game_type=game_type)
    players = [
        game.player(slot, race, team=slot // 2) for slot, race in enumerate(["zerg", "zerg", "protoss"])
    ]
    for player in players:
        player.build(900, "hatchery", 50, 50)
    if allied_at:
        players[1].ally(allied_at, 0, 1)
    found = mapkit.load(game.to_bytes(), tilesets=tmp_path).replay.players(walls=False)
    assert [player.vs for player in found] == [vs, vs, "zerg"]


def case(name):
    path = corpus.ROOT / "players" / "cases" / f"{name}.rep"
    return mapkit.load(path, tilesets=corpus.ROOT / "tilesets" / "remastered").replay


@corpus.needs_corpus
@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("addon_misclick", "factory", [(110, 0, 3458)]),
        ("bot_lifts", "barracks", [(110, 105, 4553)]),
        ("cancelled", "creep_colony", [(86, 14, 4396)]),
    ],
)
def test_real_games_that_were_once_misread(name, kind, expected):
    buildings = [b for player in case(name).players(216, walls=False) for b in player.buildings]
    assert [(*b.tile, b.frame) for b in buildings if b.type.short_name == kind] == expected
