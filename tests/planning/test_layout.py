"""Layouts on the sample maps and on maps made for one case, each replayed by the oracle."""

import math
from collections import Counter
from functools import cache, lru_cache
from statistics import mean

import pytest

import corpus
import mapkit
from cli.harness import CINDER, SAMPLES, document
from cli.harness import mapkit as run
from mapkit.game import Box
from mapkit.game.units import RACES, UNIT_TYPES, unit_type
from mapkit.planning.layout.build_list import LATE_GAME
from mapmaker import CLIFF, HIGH, LOW, RAMP, WATER, MapBuilder
from planning.layout_replay import Judge

SAMPLE_NAMES = ("cinder_pass.scm", "twin_mesas.scx", "four_winds.scx")


TWIN_MESAS = "twin_mesas.scx"
_load = cache(mapkit.load)


def sample(name=TWIN_MESAS):
    return _load(SAMPLES / name)


# A judge keeps the floods of its map, and several tests look at the same default layouts.
judge_of = lru_cache(maxsize=4)(Judge)


@cache
def default_layouts(name, race):
    return sample(name).layouts(race)


def sound_layout(game_map, race, buildings=None, **options):
    [layout] = game_map.layouts(race, start=game_map.start_tiles[0], buildings=buildings, **options)
    assert judge_of(game_map).faults(layout) == []
    return layout


def names(things):
    return Counter(thing.type.short_name for thing in things)


@pytest.mark.parametrize("race", RACES)
@pytest.mark.parametrize("name", corpus.slow_cases(SAMPLE_NAMES))
def test_every_start_of_the_samples(name, race):
    game_map = sample(name)
    judge, layouts = judge_of(game_map), default_layouts(name, race)
    assert [layout.start_tile for layout in layouts] == list(game_map.start_tiles)
    for layout in layouts:
        assert judge.faults(layout) == []
        assert layout.wall_status != "none"
        assert {position.at for position in layout.positions} >= {"main", layout.at}
        assert Counter(thing.type for thing in layout.buildings + layout.unplaced) >= Counter(LATE_GAME[race])


@pytest.mark.parametrize("race", RACES)
def test_the_wall_is_the_default_one_and_the_minerals_are_covered(race):
    game_map, layout = sample(), default_layouts(TWIN_MESAS, race)[0]
    [wall] = game_map.walls(race, start=layout.start_tile)
    assert tuple(building for building in layout.buildings if building in wall.buildings) == wall.buildings
    assert layout.plugs == wall.plugs
    assert (layout.gate is None) == (race != "terran")
    guns = [building.box for building in layout.buildings if building.role == "defense"]
    assert all(min(map(field.box.game_distance, guns)) <= 224 for field in game_map.bases[0].minerals)


@pytest.mark.parametrize("race", ["terran", "protoss"])
def test_production_stands_in_rows_nearer_the_exit(race):
    game_map, layout = sample(), default_layouts(TWIN_MESAS, race)[0]
    ramp = game_map.chokes[game_map.starts[0].main_chokes[0]].px
    production = [b for b in layout.buildings if b.role == "production" and b.type.size_tiles == (4, 3)]
    rest = [b for b in layout.buildings if b.role in ("supply", "tech") and not b.type.is_addon]
    assert mean(math.dist(b.px, ramp) for b in production) < mean(math.dist(b.px, ramp) for b in rest)
    assert len({building.tile.y for building in production}) <= 2 * len(production) / 3


@pytest.mark.parametrize("race", RACES)
def test_nothing_stands_between_the_depot_and_its_geyser(race):
    builder = MapBuilder(40, 40).start(7, 6).geyser(7, 1)
    for index in range(9):
        builder.mineral(1 + index % 2, 4 + index)
    layout = sound_layout(mapkit.load(builder.archive()), race, wall=False)
    between = Box(7 * 32, 3 * 32, 11 * 32 - 1, 6 * 32 - 1)
    assert [building for building in layout.buildings if building.footprint.overlaps(between)] == []


def test_the_main_is_held_from_high_ground():
    positions = default_layouts(TWIN_MESAS, "terran")[0].positions
    assert [position.high_ground for position in positions if position.at == "main"] == [True] * 4


@pytest.mark.parametrize(
    ("race", "options", "at"),
    [
        ("terran", {"vs": "zerg"}, "front"),
        ("terran", {"vs": "protoss", "at": "front"}, "front"),
        ("protoss", {"vs": "protoss"}, "main"),
        ("zerg", {"at": "main"}, "main"),
    ],
)
def test_the_wall_is_the_one_asked_for(race, options, at):
    layout = sound_layout(sample(), race, **options)
    [wall] = sample().walls(race, start=layout.start_tile, **options)
    assert (layout.at, layout.vs, layout.against) == (at, options.get("vs"), wall.against)
    assert wall.buildings and set(wall.buildings) <= set(layout.buildings)
    expansion = sample().bases[sample().starts[0].front].tile
    assert any(building.tile == expansion for building in layout.buildings) == (at == "front")


def test_a_wall_at_a_choke():
    [choke] = sample().starts[0].front_chokes
    layout = sound_layout(sample(), "zerg", ["pool"], at=choke)
    assert (layout.at, layout.wall_status) == ("choke", "plugged")


@corpus.needs_corpus
def test_a_wall_at_the_choke_of_another_base_is_left_out():
    [layout] = corpus.load("Troy 1.0").layouts("protoss", start=(8, 7), at=3, buildings=["forge"])
    assert layout.wall_status == "none" and "another base" in layout.caveats[0].message


def test_no_wall():
    layout = sound_layout(sample(), "protoss", wall=False)
    assert (layout.at, layout.wall_status, layout.caveats, layout.way_out_px) == (None, "none", (), ())
    assert "wall" not in {building.role for building in layout.buildings}
    with pytest.raises(mapkit.MapError, match="choose the wall"):
        sample().layouts("protoss", wall=False, vs="zerg")


def two_exits():
    """A main with a ramp towards the enemy, and a second exit too wide for any wall."""
    builder = MapBuilder(80, 64).fill(CLIFF, 30, 0, 2, 40).fill(CLIFF, 0, 38, 32, 2).fill(HIGH, 0, 0, 30, 38)
    builder.fill(RAMP, 30, 12, 2, 2).fill(RAMP, 4, 38, 17, 2)
    return builder.base(8, 12, "left", start=True).base(68, 12, "right", start=True)


def test_a_partial_wall_is_kept_and_says_what_is_open():
    layout = sound_layout(mapkit.load(two_exits().archive()), "protoss", at="main")
    assert layout.wall_status == "partial" and len(layout.open_chokes) == 1
    assert "other_exits_open" in {caveat.code for caveat in layout.caveats}


def test_cleared_takes_the_neutrals_away():
    builder = MapBuilder(64, 44).fill(HIGH, 0, 0, 34, 44).fill(CLIFF, 34, 0, 2, 44).fill(RAMP, 34, 20, 2, 3)
    builder.neutral("Special_Protoss_Temple", (32, 20))
    game_map = mapkit.load(
        builder.base(8, 18, "left", start=True).base(52, 18, "right", start=True).archive()
    )
    standing, cleared = (game_map.layouts("terran", start=(8, 18), cleared=c)[0] for c in (False, True))
    assert (standing.wall_status, standing.assumed_gone) == ("none", ())
    assert cleared.wall_status == "sealed"
    assert [neutral.type.name for neutral in cleared.assumed_gone] == ["Special_Protoss_Temple"]
    assert Judge(game_map.cleared).faults(cleared) == []
    assert game_map.picture(cleared).width


def test_counts_include_the_wall_and_what_is_needed_is_added():
    built = names(sound_layout(sample(), "protoss", ["gateway"] * 5 + ["templar_archives"]).buildings)
    assert (built["gateway"], built["cybernetics_core"], built["citadel_of_adun"]) == (5, 1, 1)
    assert built["pylon"] >= 2 and not built["photon_cannon"]


@pytest.mark.parametrize("race", RACES)
def test_one_of_every_building(race):
    kinds = [k for k in UNIT_TYPES if k.is_building and k.race == race and "Infested" not in k.name]
    layout = sound_layout(sample(), race, kinds)
    assert {thing.type for thing in layout.buildings + layout.unplaced} == set(kinds)
    # The one science facility takes only one of its two addons.
    assert names(layout.unplaced) == ({"physics_lab": 1} if race == "terran" else {})


def test_creep_colonies_are_added_when_the_creep_runs_out():
    layout = sound_layout(sample(), "zerg", ["evo"] * 24)
    assert names(layout.buildings)["creep_colony"] and not layout.unplaced


@pytest.mark.parametrize("name", ["factory", "gateway", "hatchery"])
def test_what_does_not_fit_is_listed(name):
    layout = sound_layout(sample(), unit_type(name).race, [name] * 80)
    assert {entry.reason.code for entry in layout.unplaced} == {"no_room"}
    placed = sum(b.type.short_name == name and b.role != "support" for b in layout.buildings)
    assert placed >= 6 and placed + len(layout.unplaced) >= 79


def test_reasons_other_than_room():
    layout = sound_layout(sample(), "terran", ["refinery"] * 2 + ["machine_shop"] * 2)
    reasons = {entry.type.short_name: entry.reason.code for entry in layout.unplaced}
    assert reasons == {"refinery": "no_geyser", "machine_shop": "no_parent"}


def islands():
    builder = MapBuilder(80, 48, ground=WATER).fill(LOW, 1, 1, 36, 44).fill(LOW, 44, 1, 35, 44)
    return builder.base(9, 20, "left", start=True).base(67, 20, "right", start=True)


def tiny_main():
    builder = MapBuilder(64, 40).fill(CLIFF, 0, 8, 21, 19).fill(HIGH, 0, 10, 19, 15).fill(RAMP, 19, 16, 2, 2)
    return builder.base(7, 16, "left", start=True).base(52, 16, "right", start=True)


def one_start():
    return MapBuilder(64, 64).base(30, 30, start=True)


def in_the_corner():
    return MapBuilder(32, 32).start(28, 27).start(0, 0)


def under_water():
    return MapBuilder(32, 32, ground=WATER).start(4, 4).start(20, 20)


@pytest.mark.parametrize("race", RACES)
@pytest.mark.parametrize("make", [islands, one_start])
def test_without_a_wall_the_base_is_planned_anyway(make, race):
    layout = sound_layout(mapkit.load(make().archive()), race)
    assert (layout.wall_status, layout.gate, layout.unplaced) == ("none", None, ())
    assert [caveat.code for caveat in layout.caveats] == ["no_wall"]


def test_a_tiny_main_gets_the_basics_first():
    layout = sound_layout(mapkit.load(tiny_main().archive()), "terran")
    assert names(layout.unplaced)["factory"] and names(layout.buildings)["factory"]


@pytest.mark.parametrize("race", RACES)
def test_starts_in_corners_and_without_resources(race):
    assert sound_layout(mapkit.load(in_the_corner().archive()), race).buildings


@pytest.mark.parametrize("race", RACES)
def test_without_ground_everything_is_unplaced(race):
    for layout in mapkit.load(under_water().archive()).layouts(race):
        assert layout.unplaced and not layout.buildings


@pytest.mark.parametrize(
    ("buildings", "code"),
    [(["gateway"], "wrong_building"), (["marine"], "wrong_building"), (["depot"] * 201, "out_of_range")],
)
def test_bad_requests(buildings, code):
    with pytest.raises(mapkit.MapError) as caught:
        sample().layouts("terran", buildings=buildings)
    assert caught.value.code == code


def test_the_command(tmp_path):
    arguments = ("layout", CINDER, "--race", "protoss", "--start", "8,9", "--buildings")
    counted = document(*arguments, "gateway:3,forge", "--png", tmp_path / "base.png")
    assert counted == document(*arguments, "gateway,forge,gateway,gateway")
    [layout] = counted["layouts"]
    assert [building["type"] for building in layout["buildings"]].count("Protoss_Gateway") == 3
    assert (tmp_path / "base.png").read_bytes().startswith(b"\x89PNG")
    assert "gateway: no site is left" in run(*arguments, "gateway:99", "--table").stdout
    assert "--no-wall" in run(*arguments, "forge", "--no-wall", "--at", "main", exit_code=2).stderr
    assert "way out: pixels" in run(*arguments, "forge", "--vs", "P", "--cleared", "--table").stdout
    assert "Terran_Barracks" in run(*arguments, "barracks", exit_code=2).stderr
