"""The library as a user holds it: exported types, JSON and pictures, and arguments of the wrong kind."""

import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import mapkit
from cli.harness import CINDER, ROOT, arena, document
from mapkit import Building, MapError, Pixel, Tile, Unit, WallPlan, unit_type

START = Tile(8, 9)
WALL = (Building(unit_type("depot"), Tile(19, 27)), Building(unit_type("barracks"), Tile(21, 29)))
TANK = Unit(unit_type("sieged_tank"), Pixel(900, 1400))


@pytest.fixture(scope="module")
def cinder():
    return mapkit.load(CINDER)


def test_every_public_name_is_in_the_manual(cinder):
    documented = set(re.findall(r"`(?:Map\.)?(\w+)", (ROOT / "docs/library.md").read_text("utf-8")))
    assert {name for name in [*mapkit.__all__, *dir(cinder)] if name[0] != "_"} - documented == set()


def test_results_are_of_exported_types(cinder):
    assert all(getattr(mapkit, name) for name in mapkit.__all__)
    assert isinstance(cinder.bases[0], mapkit.Base) and isinstance(cinder.chokes[0], mapkit.Choke)
    assert isinstance(cinder.check(WallPlan(START, WALL)), mapkit.Wall)
    assert all(isinstance(feature, mapkit.Feature) for feature in cinder.features)


@pytest.mark.parametrize(
    ("line", "subject", "options"),
    [
        ("info", lambda m: "info", {}),
        ("terrain", lambda m: "terrain", {}),
        ("bases --avoid 9,19", lambda m: "bases", {"avoid": [(9, 19)]}),
        ("chokes", lambda m: "chokes", {}),
        ("features", lambda m: "features", {}),
        ("path 300,400 1200,400", lambda m: m.path((300, 400), (1200, 400)), {}),
        ("wall --race terran --start 8,18", lambda m: m.walls("terran", start=(8, 18))[0], {}),
        ("layout --race terran --buildings academy", lambda m: m.layouts("terran", buildings="academy"), {}),
        (
            "threat - --from 900,800 --levels 5",
            lambda m: m.threat([Unit("tank", (900, 700))]),
            {"start": (900, 800), "levels": [5]},
        ),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) else "",
)
def test_a_map_gives_what_its_command_prints_and_draws(tmp_path, line, subject, options):
    path, png = arena().save(tmp_path / "arena.scx"), tmp_path / "map.png"
    command, *rest = line.split()
    enemies = json.dumps({"units": [{"type": "tank", "px": [900, 700]}]})
    printed = document(command, path, *rest, "--png", png, stdin=enemies)
    game_map = mapkit.load(path)
    result = subject(game_map)
    assert game_map.to_json(result, **options) == printed
    with Image.open(png) as saved:
        assert game_map.picture(result, **options).tobytes() == saved.tobytes()


def test_a_tile_is_not_taken_for_a_pixel(cinder):
    assert [cinder.area_at(base.tile).id for base in cinder.bases] == [base.area for base in cinder.bases]
    one, other = cinder.start_tiles
    assert cinder.path(one, other) == cinder.path(one.center, other.center)
    assert cinder.path(one, other).length_px > 2000


def test_what_has_one_meaning_is_converted(cinder):
    sealed = cinder.check(WallPlan(START, WALL))
    assert sealed.status == "sealed"
    loose = (Building(building.type.short_name, [float(n) for n in building.tile]) for building in WALL)
    assert cinder.check(WallPlan([8, 9], loose, against="ling", race="T")) == sealed
    assert cinder.area_at(np.array([300.7, 400.2])) == cinder.area_at((300, 400))
    assert cinder.other_sites(np.int64(0)) == cinder.other_sites(0.0) == cinder.other_sites(0)
    assert cinder.other_sites(cinder.bases[1]) == cinder.other_sites(1)
    assert cinder.check(WallPlan(cinder.start_at(START), WALL)) == sealed
    pool = {"barracks": 1, "depot": 2}
    assert cinder.walls("Terran", start=(8.0, 9.0), max_plugs=0.0, buildings=pool)[0].status == "sealed"
    assert cinder.threat(replace(TANK, type="sieged_tank")).enemies == (TANK,)
    assert cinder.planes(size=128)["walkable"].shape == (128, 128)
    assert mapkit.load(bytearray(CINDER.read_bytes())).hash == cinder.hash


@pytest.mark.parametrize(
    "misuse",
    [
        lambda m: mapkit.load(None),
        lambda m: mapkit.load(CINDER, tilesets=3),
        lambda m: m.area_at("300,400"),
        lambda m: m.area_at((1, 2, 3)),
        lambda m: m.area_at((float("nan"), 1)),
        lambda m: m.area_at((10**400, 1)),
        lambda m: m.start_at(m.bases[0].px),
        lambda m: m.start_at((8.5, 9)),
        lambda m: m.other_sites("main"),
        lambda m: m.other_sites(0, avoid=(3, 4)),
        lambda m: m.path((1, 1), None),
        lambda m: m.path((1, 1), (2, 2), 1.5),
        lambda m: m.path((1, 1), (2, 2), cleared="no"),
        lambda m: m.walls(None),
        lambda m: m.walls("terran", at=1.5),
        lambda m: m.walls("terran", at=True),
        lambda m: m.walls("terran", defenses="2"),
        lambda m: m.walls("terran", buildings=[None]),
        lambda m: m.check(WALL),
        lambda m: m.check(WallPlan(START, ["barracks"])),
        lambda m: m.check(WallPlan(START, [Building("barracks", Pixel(700, 900))])),
        lambda m: m.check(WallPlan(START, WALL, plugs=["marine"])),
        lambda m: m.threat(["marine"]),
        lambda m: m.threat([TANK], seconds="1"),
        lambda m: m.threat([TANK]).contours(b"0"),
        lambda m: m.planes(orientation=0.5),
        lambda m: m.planes(size="128"),
        lambda m: m.planes(size=10**8),
        lambda m: m.spots_around(WALL),
        lambda m: m.without([10**6]),
        lambda m: m.without([replace(m.neutrals[0], px=Pixel(1, 1))]),
        lambda m: m.to_json("wall"),
        lambda m: m.to_json(m.bases),
        lambda m: m.picture("chokes", levels=[1]),
    ],
)
def test_misuse_raises_map_error(cinder, misuse):
    with pytest.raises(MapError):
        misuse(cinder)


def test_arrays_that_a_map_keeps_are_read_only(cinder):
    for game_map in (cinder, pickle.loads(pickle.dumps(cinder))):
        with pytest.raises(ValueError, match="read-only"):
            game_map.area_by_tile[0, 0] = 7


def test_without_opens_a_blocked_choke_and_leaves_the_map_as_it_was(cinder):
    door = next(choke for choke in cinder.chokes if choke.blocked_by)
    ends = [door.blocked_by[0].px] * 2
    before = cinder.path(*ends)
    opened = cinder.without(door.blocked_by)
    assert opened.path(*ends).start_px == ends[0] != before.start_px
    assert set(cinder.neutrals) - set(opened.neutrals) == set(door.blocked_by)
    assert not any(set(choke.blocked_by) & set(door.blocked_by) for choke in opened.chokes)
    assert cinder.without(neutral.id for neutral in door.blocked_by).neutrals == opened.neutrals
    assert cinder.path(*ends) == before
