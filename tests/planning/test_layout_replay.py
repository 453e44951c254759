"""The replay finds each kind of fault, and finds none on the ladder maps."""

import copy

import pytest

import corpus
import mapkit
from mapkit.game.units import RACES
from mapkit.report.encode import to_json
from mapmaker import CLIFF, HIGH, RAMP, MapBuilder
from planning.layout_replay import Judge


@corpus.each(corpus.LADDER, slow=True)
def test_every_ladder_start(name):
    game_map = corpus.load(name)
    judge = Judge(game_map)
    layouts = [layout for race in RACES for layout in game_map.layouts(race)]
    assert len(layouts) == len(RACES) * len(game_map.start_tiles) > 0
    for layout in layouts:
        assert judge.faults(layout) == [], (layout.race, layout.start_tile)
        assert len(layout.buildings) > len(layout.unplaced)


@corpus.each(["(2)NeoChupungRyeong2.1.scx"])
def test_dragoons_get_waypoints_where_they_once_paced_inside_the_wall(name):
    [layout] = corpus.load(name).layouts("protoss", start=(8, 103))
    assert len(layout.way_out_px) >= 2
    assert "kept_in" not in {caveat.code for caveat in layout.caveats}


@pytest.fixture(scope="module")
def arena():
    """A main 34 tiles wide, with its depot at 8,18 and its ramp at 34,20."""
    builder = MapBuilder(64, 44).fill(HIGH, 0, 0, 34, 44).fill(CLIFF, 34, 0, 2, 44).fill(RAMP, 34, 20, 2, 2)
    return mapkit.load(builder.base(8, 18, "left", start=True).base(52, 18, "right", start=True).archive())


def by_hand(race, steps, positions=()):
    """`steps` are as in "barracks 20 5, depot 20 8"."""
    words = (step.split() for step in steps.split(","))
    return {
        "start_tile": [8, 18],
        "race": race,
        "buildings": [{"type": name, "tile": [int(x), int(y)], "role": "tech"} for name, x, y in words],
        "positions": [{"type": "Terran_Siege_Tank_Siege_Mode", "px": px, "choke": 0} for px in positions],
        "wall_status": "none",
        "gate": None,
        "plugs": [],
    }


# Fences off the map's top-left corner, 9 tiles wide and 6 high, against all but the smallest units.
PEN = "armory 0 6, armory 3 6, armory 6 6, armory 9 0, armory 9 2, armory 9 4, armory 9 6"
MECH = "barracks 20 30, factory 20 35"


@pytest.mark.parametrize(
    ("race", "steps", "fault"),
    [
        ("terran", "depot 20 5, depot 21 5", "occupied"),
        ("terran", "factory 20 5, barracks 20 10", "lacks its Terran_Barracks"),
        ("protoss", "gateway 20 5, pylon 18 5", "no power"),
        ("zerg", "pool 26 5", "lacks creep"),
        ("zerg", "pool 13 18, lair 20 5", "nothing to grow from"),
        ("terran", "depot 5 19", "mining lane"),
        ("terran", "depot 52 18", "depot site"),
        ("terran", "depot 12 19", "Command_Center at tile (8, 18) has no room"),
        ("terran", f"{MECH}, depot 24 36", "Factory at tile (20, 35) has no room"),
        ("terran", f"{MECH}, factory 1 1, {PEN}", "Factory at tile (1, 1) is trapped"),
        ("terran", f"{MECH}, {PEN}, depot 1 1", "builder's reach"),
        ("terran", f"{MECH}, armory 31 19, armory 31 21", "workers cannot get out"),
    ],
)
def test_a_fault_is_found_at_the_last_step_or_before(arena, race, steps, fault):
    assert any(fault in found for found in Judge(arena).faults(by_hand(race, steps)))


def test_the_pen_alone_is_no_fault(arena):
    assert Judge(arena).faults(by_hand("terran", f"{MECH}, {PEN}", [[900, 670]])) == []


@pytest.mark.parametrize(
    ("positions", "fault"),
    [
        ([[500, 670]], "out of range"),
        ([[1070, 670]], "out of range"),
        ([[1120, 500]], "cannot be walked to"),
        ([[900, 670], [900, 790]], "one storm"),
    ],
)
def test_bad_positions_are_found(arena, positions, fault):
    assert any(fault in found for found in Judge(arena).faults(by_hand("terran", MECH, positions)))


def test_a_tank_outside_the_wall_and_a_blocked_way_out_are_found(arena):
    sound = to_json(arena.layouts("terran", start=(8, 18), buildings=["depot"])[0])
    outside = sound | {"positions": [sound["positions"][0] | {"px": [1400, 670]}]}
    assert any("outside the wall" in fault for fault in Judge(arena).faults(outside))
    x, y = sound["way_out_px"][0]
    turret = {"type": "turret", "tile": [x // 32 - 1, y // 32 - 1], "role": "defense"}
    blocked = sound | {"buildings": [*sound["buildings"], turret]}
    assert any("in the way out" in fault for fault in Judge(arena).faults(blocked))


def test_a_wall_with_a_piece_missing_is_found(arena):
    judge, sound = Judge(arena), to_json(arena.layouts("terran", start=(8, 18))[0])
    leaky, gateless = copy.deepcopy(sound), sound | {"gate": None}
    leaky["buildings"][leaky["gate"]]["tile"] = [28, 40]
    assert judge.faults(sound) == []
    assert "the wall leaks" in judge.faults(leaky)
    assert any("trapped" in fault for fault in judge.faults(gateless))
