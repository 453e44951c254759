"""Pictures put the right colours in the right places."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import corpus
import mapkit
from mapkit import Building, Pixel, Plug, Tile, unit_type
from mapkit.errors import Notice
from mapkit.formats.map_file import read_map
from mapkit.game.geometry import Box
from mapkit.map import Map
from mapkit.planning.walls.model import Fault, Gap, Leak, Spawn, Wall
from mapkit.report import pictures
from mapkit.report.pictures import style
from mapkit.report.pictures.canvas import Canvas, close_up
from mapmaker import CLIFF, HIGH, RAMP, WATER, MapBuilder
from tools import need


def arena(name="Arena"):
    builder = MapBuilder(64, 40, name=name)
    builder.fill(HIGH, 0, 0, 24, 40).fill(CLIFF, 24, 0, 2, 40).fill(RAMP, 24, 4, 2, 3).fill(
        WATER, 34, 28, 8, 8
    )
    return builder.base(8, 20, "left", start=True).base(52, 20, "right", start=True).archive()


ARENA = mapkit.load(arena())
ZERGLING = unit_type("zergling")
BUILDINGS = (Building(unit_type("barracks"), Tile(20, 3)), Building(unit_type("depot"), Tile(21, 6)))
SEALED = Wall(Tile(8, 20), "terran", "main", (0,), ZERGLING, "sealed", buildings=BUILDINGS, gate=0)


def where(image, color):
    return (np.asarray(image) == color).all(axis=-1)


def test_terrain_is_lighter_with_height_and_dark_where_unwalkable():
    image = Canvas(ARENA.facts, size=512).image()
    found = [image.getpixel((8 * x, 8 * y)) for x, y in ((12, 12), (44, 12), (38, 32))]
    np.testing.assert_allclose(found, [style.LEVELS[2], style.LEVELS[0], style.UNWALKABLE], atol=2)


def test_a_box_covers_exactly_its_pixels_in_a_close_up():
    canvas = Canvas(ARENA.facts, Box(320, 640, 639, 959), size=640)
    canvas.box(Box(330, 700, 349, 709), fill=style.RED)
    y, x = np.nonzero(where(canvas.image(), style.RED))
    assert (x.min(), y.min(), x.max(), y.max()) == (20, 120, 59, 139)


def test_a_close_up_stays_on_the_map():
    assert close_up(ARENA.facts, [Box(2040, 0, 2047, 9)], least_tiles=10) == Box(1728, 0, 2047, 319)
    assert close_up(ARENA.facts, [Box(0, 0, 9, 9)], least_tiles=48) == Box(0, 0, 1535, 1279)


@pytest.mark.parametrize("px", [Pixel(1000, 600), Pixel(0, 0)])
def test_labels_on_one_point_neither_overlap_nor_leave_the_picture(px):
    def lettered(count):
        canvas = Canvas(ARENA.facts, size=512)
        for _ in range(count):
            canvas.label(px, "HH", (255, 0, 0), size=20)
        return (np.asarray(canvas.image(), dtype=int) @ [1, -1, 0] > 200).sum()

    assert lettered(3) > 2.5 * lettered(1)


@pytest.mark.parametrize("draw", ["draw_info", "draw_terrain", "draw_bases", "draw_chokes", "draw_analysis"])
def test_the_same_map_gives_the_same_pixels(draw):
    draw = getattr(pictures, draw)
    assert draw(ARENA.facts).tobytes() == draw(mapkit.load(arena()).facts).tobytes()


@pytest.mark.parametrize("draw", [pictures.draw_info, pictures.draw_bases])
def test_starts_and_resources_are_drawn_without_tile_tables(draw):
    image = draw(Map(read_map(arena()), None, "arena.scx").facts)
    assert where(image, style.YELLOW).sum() > 2000
    assert where(image, style.MINERAL).sum() > 2000
    assert not where(image, style.LEVELS[2]).any()


def test_a_name_that_the_font_lacks_gives_way_to_the_file_name(tmp_path):
    (tmp_path / "spirit.scx").write_bytes(arena("투혼"))
    korean, plain = mapkit.load(tmp_path / "spirit.scx"), mapkit.load(arena("spirit.scx"))
    assert pictures.draw_info(korean.facts).tobytes() == pictures.draw_info(plain.facts).tobytes()


def test_a_korean_title_and_file_name_get_a_korean_font_or_else_the_hash(tmp_path, monkeypatch):
    def title(game_map):
        return pictures.draw_info(game_map.facts).crop((0, 0, 400, 50)).tobytes()

    maps = []
    for name in ("투혼", "단장"):
        (tmp_path / f"{name}.scx").write_bytes(arena(name))
        maps.append(mapkit.load(tmp_path / f"{name}.scx"))
    by_hash = title(mapkit.load(arena(maps[0].hash[:12])))
    with monkeypatch.context() as patch:
        patch.setattr(style, "FONT_FILES", ("no-such-font.ttf", "DejaVuSans.ttf"))
        assert title(maps[0]) == by_hash
    need(style.lettering("투혼") == "투혼", "a Korean font")
    assert len({title(maps[0]), title(maps[1]), by_hash}) == 3


@pytest.mark.parametrize(
    ("change", "color"),
    [
        ({"plugs": (Plug(unit_type("zealot"), Pixel(760, 280), 0),)}, style.ORANGE),
        ({"gaps": (Gap(Pixel(720, 280), 40, "height", (0, 40), (1,), (ZERGLING,)),)}, style.ORANGE),
        ({"spawns": (Spawn(0, unit_type("marine"), Pixel(650, 210), False),)}, style.RED),
        ({"faults": (Fault(1, "unbuildable", "the ground is unbuildable"),)}, style.RED),
        ({"leak": Leak(ZERGLING, Pixel(750, 280), (Pixel(1500, 280), Pixel(300, 280)))}, style.RED),
        ({"buildings": (*BUILDINGS, Building(unit_type("bunker"), Tile(17, 6), "defense"))}, style.PINK),
    ],
)
def test_each_part_of_a_wall_shows(change, color):
    assert not where(pictures.draw_walls(ARENA.facts, [SEALED]), color).any()
    assert where(pictures.draw_walls(ARENA.facts, [replace(SEALED, **change)]), color).sum() > 20


def test_the_ground_that_the_enemy_reaches_is_tinted():
    shut = replace(SEALED, buildings=(Building(unit_type("nydus_canal"), Tile(24, 4)),), gate=None)
    shut = replace(shut, plugs=(Plug(unit_type("dragoon"), Pixel(800, 207), 0),))
    plain = [
        where(pictures.draw_walls(ARENA.facts, [wall]), style.LEVELS[2]).sum()
        for wall in (shut, replace(shut, plugs=()))
    ]
    assert plain[0] > 20 * plain[1]


def test_a_long_reason_for_no_wall_makes_room_for_itself():
    def height(message):
        none = replace(SEALED, status="none", buildings=(), gate=None, reason=Notice("exhausted", message))
        return pictures.draw_walls(ARENA.facts, [none]).height

    assert height("no room " * 60) > height("no room")


def test_a_map_without_starts_has_a_wall_picture_too():
    assert (
        where(pictures.draw_walls(mapkit.load(MapBuilder().archive()).facts, []), style.LEVELS[0]).mean()
        > 0.5
    )


def test_a_contact_sheet_shows_every_picture():
    sheet = pictures.contact_sheet([(f"맵 {c}", Image.new("RGB", (900, 600), c)) for c in style.SERIES[:5]])
    assert [where(sheet, color).sum() for color in style.SERIES[:5]] == [400 * 267] * 5


@corpus.each(corpus.files("maps/edge")[::2])
def test_odd_real_maps_show_their_starts(name):
    game_map = corpus.load(name)
    assert where(pictures.draw_analysis(game_map.facts), style.YELLOW).sum() >= 100 * len(game_map.starts)
