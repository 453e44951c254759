"""Which start markers are players' and which are observers'."""

import pytest

import corpus
from duels import loaded
from mapkit.analysis import judge_starts
from mapkit.formats import read_map_file
from mapkit.game import StartMarker, Tile
from mapmaker import MapBuilder

PLAYERS = ((8, 10), (84, 10))
CORNERS = ((7, 6), (7, 116), (117, 7), (117, 117))
TEMPLE = ((7, 87), (27, 118), (57, 6), (117, 27))
BROADCAST = {
    "Lost_Temple_observers.chk": TEMPLE,
    "Fighting_Spirit_observers.chk": CORNERS,
    "Heartbreak_Ridge_observers.chk": ((7, 37), (117, 56)),
    "protected-1.scm": TEMPLE,
}


def arena():
    """Two mains, an expansion just like them at (8, 44), and a poorer one at (46, 44)."""
    builder = MapBuilder(96, 64).base(*PLAYERS[0], "left", start=True).base(*PLAYERS[1], "right", start=True)
    return builder.base(8, 44).base(46, 44, minerals=5, gas=False)


@pytest.mark.parametrize(
    ("observers", "force"),
    [
        pytest.param([(46, 20)], 0, id="far from resources"),
        pytest.param([(12, 10)], 0, id="beside a player"),
        pytest.param([(8, 13), (80, 10)], 1, id="beside both players"),
        pytest.param([(0, 16)], 0, id="behind a player's minerals"),
        pytest.param([(46, 44)] * 3, 0, id="sharing an expansion's site"),
        pytest.param([(46, 44), (50, 44)], 0, id="crowded at an expansion"),
        pytest.param([(46, 44)], 1, id="own force, on a poor expansion"),
        pytest.param([(49, 45)], 0, id="off a poor expansion's site"),
        pytest.param([(6, 44)], 0, id="on the minerals of a base like a main"),
        pytest.param([(8, 44)] * 2, 1, id="own force, sharing a site like a main"),
    ],
)
def test_observers_are_left_out_with_a_warning(observers, force):
    builder = arena()
    for tile in observers:
        builder.start(*tile, force=force)
    game_map = loaded(builder)
    assert game_map.start_tiles == PLAYERS
    assert [warning.code for warning in game_map.warnings] == ["observer_starts"]


def test_a_force_that_is_not_shuffled_like_the_players_is_observers():
    builder = arena().start(8, 44, force=1)
    builder.random_start_forces = {0}
    assert loaded(builder).start_tiles == PLAYERS


def test_an_observer_on_a_players_very_tile_costs_no_start():
    assert loaded(arena().start(*PLAYERS[1]).start(*PLAYERS[1])).start_tiles == PLAYERS


@pytest.mark.parametrize(
    ("tile", "force"), [((8, 44), 1), ((46, 44), 0)], ids=["another team", "a poorer start"]
)
def test_one_sign_alone_leaves_a_start_in_with_a_warning(tile, force):
    game_map = loaded(arena().start(*tile, force=force))
    assert tile in game_map.start_tiles
    (warning,) = game_map.warnings
    assert warning.code == "doubtful_starts"
    assert warning.message.endswith(f"1 ({tile[0]},{tile[1]})")


def test_two_equal_teams_raise_no_doubt():
    game_map = loaded(arena().start(8, 44, force=1).base(84, 44, "right", start=True, force=1))
    assert (len(game_map.start_tiles), game_map.warnings) == (4, ())


def test_a_crowd_on_a_base_with_one_patch_less_than_the_mains_is_observers():
    builder = arena().base(84, 44, "right", minerals=7).start(84, 44).start(84, 44)
    assert loaded(builder).start_tiles == PLAYERS


def test_without_slots_the_mains_are_known_by_being_alike():
    """The observers' tile sorts first, as a snapshot lists it."""
    neutrals = loaded(arena().base(7, 28, minerals=6)).neutrals
    markers = [StartMarker(Tile(*tile)) for tile in [(7, 28), (7, 28), *PLAYERS]]
    assert judge_starts(markers, neutrals).players == PLAYERS


def test_a_patch_under_a_start_does_not_make_it_an_observers():
    assert (8, 44) in loaded(arena().start(8, 44).mineral(9, 45, 8)).start_tiles


def test_a_legal_site_does_not_oust_a_money_maps_start():
    builder = MapBuilder(96, 64)
    for x, y in PLAYERS:
        builder.start(x, y).mineral(x + 1, y - 1, 50000).mineral(x + 1, y + 3, 50000)
    assert loaded(builder.start(14, 10)).start_tiles == PLAYERS


@corpus.each(list(BROADCAST))
def test_broadcast_editions_keep_their_players_starts_with_or_without_forces(name):
    game_map = corpus.load(name)
    assert game_map.start_tiles == BROADCAST[name]
    assert all(start.natural is not None for start in game_map.starts)
    assert "observer_starts" in [warning.code for warning in game_map.warnings]
    if "observers" in name:
        markers = read_map_file(corpus.path(name)).scenario.start_markers
        for shuffled in (False, True):
            alike = [marker._replace(force=0, random_start=shuffled) for marker in markers]
            assert judge_starts(alike, game_map.neutrals).players == BROADCAST[name]
        as_snapshot = [StartMarker(tile) for tile in sorted(marker.tile for marker in markers)]
        assert judge_starts(as_snapshot, game_map.neutrals).players == BROADCAST[name]


@corpus.each(["fastest.chk", "(8)Big Game Hunters.scm"])
def test_money_maps_keep_all_their_starts(name):
    game_map = corpus.load(name)
    assert [bool(base.minerals) for base in game_map.bases if base.start] == [True] * 8


@corpus.each(["crowded_64x64.chk"])
def test_starts_with_one_patch_each_all_count(name):
    assert len(corpus.load(name).start_tiles) == 5


@corpus.each(corpus.LADDER + corpus.PLAYED)
def test_no_start_of_a_ladder_map_is_in_doubt(name):
    assert "doubtful_starts" not in [warning.code for warning in corpus.load(name).file_warnings]
