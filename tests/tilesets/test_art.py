"""The game's art: reading it, finding it, fetching it, and doing without it."""

import hashlib
import struct
from functools import cache

import numpy as np
import pytest
from PIL import Image

import corpus
import mapkit
from cli import harness
from formats.crafted import refused
from mapkit.formats import read_frame, read_map_file
from mapkit.game import Box
from mapkit.tilesets.sources import GameFile
from mapmaker import MapBuilder, write_mpq
from mapmaker.art import art_for
from tilesets.places import loose, run

ARENA = harness.arena()
TABLES = ARENA.tables()


@cache
def made_up_art():
    """By path, as unpacked from the game's archives."""
    files = art_for("badlands", *TABLES.values())
    kept = ("tileset", "min01", "geyser", "tbarrack", "depot")
    return {
        name.replace("\\", "/"): data for name, data in files.items() if any(word in name for word in kept)
    }


def unpacked(folder, **changes):
    files = {f"tileset/{name}": data for name, data in TABLES.items()} | made_up_art() | changes
    for name, data in files.items():
        path = folder / name.title()
        loose(path.parent, {path.name: data})
    return folder


@pytest.fixture
def chk(tmp_path):
    return ARENA.save(tmp_path / "arena.chk")


def whole_map(path, **options):
    game_map = mapkit.load(path, **options)
    return game_map.facts.art.found.picture(game_map.terrain.bounds, game_map.neutrals)


def plain_drawing(tile_ids, cv5, vx4ex, vr4, wpe):
    """The terrain, a tile and a pixel at a time, with none of mapkit's code."""

    @cache
    def tile(tile_id):
        [megatile] = struct.unpack_from("<H", cv5, 52 * (tile_id // 16 % 2048) + 20 + 2 * (tile_id % 16))
        parts, colors = struct.unpack_from("<16I", vx4ex, 64 * megatile), bytearray()
        for y in range(32):
            for x in range(32):
                part = parts[y // 8 * 4 + x // 8]
                index = vr4[64 * (part // 2) + 8 * (y % 8) + (7 - x % 8 if part % 2 else x % 8)]
                colors += wpe[4 * index : 4 * index + 3]
        return Image.frombytes("RGB", (32, 32), bytes(colors))

    image = Image.new("RGB", (32 * len(tile_ids[0]), 32 * len(tile_ids)))
    for y, row in enumerate(tile_ids):
        for x, tile_id in enumerate(row):
            image.paste(tile(tile_id), (32 * x, 32 * y))
    return image


@corpus.needs_corpus
@pytest.mark.parametrize("tileset", ["ashworld", "badlands", "install", "jungle", "platform"])
def test_terrain_equals_a_plain_drawing(tileset, tmp_path, monkeypatch):
    monkeypatch.setenv("MAPKIT_TILESETS", str(corpus.ROOT / "tilesets/remastered"))
    cv5 = (corpus.ROOT / f"tilesets/remastered/{tileset}.cv5").read_bytes()
    art = [(corpus.ROOT / f"art/tileset/{tileset}.{kind}").read_bytes() for kind in ("vx4ex", "vr4", "wpe")]
    in_use = np.flatnonzero(np.frombuffer(cv5, "<u2").reshape(-1, 26)[:, 10:])
    tile_ids = np.random.default_rng(1).choice(in_use, (12, 32)).astype("<u2")
    blank = MapBuilder(32, 12, tileset=tileset).chk()
    (tmp_path / "map.chk").write_bytes(
        blank + b"MTXM" + struct.pack("<I", tile_ids.nbytes) + tile_ids.tobytes()
    )
    found = mapkit.load(tmp_path / "map.chk", tilesets=corpus.ROOT / "art").facts.art.found
    expected = plain_drawing(tile_ids.tolist(), cv5, *art)
    assert found.terrain(Box(0, 0, 1023, 383)).tobytes() == expected.tobytes()
    assert found.terrain(Box(37, 50, 99, 200)).tobytes() == expected.crop((37, 50, 100, 201)).tobytes()


@corpus.each(["(4)Fighting Spirit.scx"])
def test_doodads_and_neutrals_are_drawn_over_the_terrain(name, monkeypatch):
    monkeypatch.setenv("MAPKIT_TILESETS", str(corpus.ROOT / "tilesets/remastered"))
    game_map = mapkit.load(corpus.path(name), tilesets=corpus.ROOT / "art")
    art, geyser = game_map.facts.art.found, next(each for each in game_map.neutrals if each.type.is_geyser)
    doodads = dict(read_map_file(corpus.path(name)).scenario.doodads[::-1])

    def changed(px, *neutrals):
        window = Box.at(px).grown(40)
        return (np.asarray(art.picture(window, neutrals)) != art.terrain(window)).any(axis=2).sum()

    assert min(changed(doodads[26]), changed(geyser.px, geyser)) > 1000
    # This rock's sprite repeats the terrain's pixels, so it would show if it were a pixel off.
    assert changed(doodads[44]) == 0
    assert art.lacking == set()


GRP = struct.pack("<3H4BI2H", 1, 6, 3, 1, 1, 4, 2, 14, 4, 9) + bytes([0x81, 3, 7, 8, 9, 0x43, 5, 0x81])


def test_a_sprite_is_read_run_by_run():
    rows = [[-1] * 6, [-1, -1, 7, 8, 9, -1], [-1, 5, 5, 5, -1, -1]]
    assert read_frame(GRP, 0).tolist() == read_frame(GRP, 3).tolist() == rows


def test_a_sprite_that_is_cut_short_is_refused():
    for length in range(len(GRP)):
        with refused("truncated", "sprite"):
            read_frame(GRP[:length], 0)


def test_art_is_found_beside_the_tables_and_imported_from_any_place(tmp_path, chk, data_folder):
    folder = unpacked(tmp_path / "unpacked")
    members = {f"tileset\\{name}": data for name, data in TABLES.items()}
    members |= {name.replace("/", "\\"): data for name, data in made_up_art().items()}
    game = loose(tmp_path / "game", {"StarDat.mpq": write_mpq(members)})
    expected = whole_map(chk, tilesets=folder)
    assert expected != mapkit.load(chk, tilesets=folder).facts.art.found.terrain(Box(0, 0, 1535, 1279))
    assert whole_map(chk, tilesets=folder / "Tileset") == whole_map(chk, tilesets=game) == expected
    for place in (folder, game):
        loose(data_folder, {"badlands.vx4ex": b"from an earlier download"})
        document, _ = run("import", place)
        assert document["tilesets"][0]["art"] == str(data_folder)
        assert whole_map(chk) == expected


@pytest.mark.parametrize(
    ("name", "keep", "words"),
    [("vr4", 640, "cannot use the badlands art"), ("wpe", 0, "cannot use"), ("vx4", 64, "lack tiles")],
)
def test_bad_art_gives_the_schematic_and_one_line_and_the_same_json(tmp_path, chk, name, keep, words):
    name = f"tileset/badlands.{name}"
    folder = unpacked(tmp_path / "unpacked", **{name: made_up_art()[name][:keep]})
    wall = ("wall", chk, "--race", "terran", "--start", "9", "--tilesets", folder, "--png")
    drawn, plain = (
        harness.mapkit(*wall, tmp_path / "a.png"),
        harness.mapkit(*wall, tmp_path / "b.png", "--schematic"),
    )
    [line] = drawn.stderr.splitlines()
    assert words in line and "download --art" in line
    assert (drawn.stdout, plain.stderr) == (plain.stdout, "")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    assert (
        words
        in harness.mapkit(
            "terrain", chk, "--tilesets", folder, "--art", tmp_path / "c.png", exit_code=1
        ).stderr
    )


def test_a_walls_picture_shows_its_sprites_or_names_one_that_is_damaged(tmp_path, chk):
    def draw(folder):
        wall = ("wall", chk, "--race", "terran", "--start", "9", "--png", folder / "wall.png")
        return harness.mapkit(*wall, "--tilesets", folder).stderr, np.asarray(Image.open(folder / "wall.png"))

    said, whole = draw(unpacked(tmp_path / "whole"))
    complaint, damaged = draw(unpacked(tmp_path / "damaged", **{"unit/terran/tbarrack.grp": b"junk"}))
    assert said == "" and "tbarrack.grp" in complaint
    assert 4000 < (whole != damaged).any(axis=2).sum() < 128 * 128


def test_terrain_writes_the_whole_map_at_full_size(tmp_path, chk):
    folder = unpacked(tmp_path / "unpacked")
    harness.mapkit("terrain", chk, "--tilesets", folder, "--art", tmp_path / "map.png")
    assert Image.open(tmp_path / "map.png").tobytes() == whole_map(chk, tilesets=folder).tobytes()


def test_a_remastered_installation_is_named_as_such(tmp_path):
    with refused("tilesets_not_found", "Remastered, whose storage mapkit cannot read; run .*download --art"):
        run("import", loose(tmp_path / "StarCraft", {".build.info": b""}))


@pytest.fixture
def art_mirror(mirror, pin_made_up):
    def blob_id(data):
        return hashlib.sha1(f"blob {len(data)}\0".encode() + data).hexdigest()

    mirror.files |= made_up_art()
    pin_made_up["art"] = [GameFile(path, blob_id(data)) for path, data in made_up_art().items()]
    return mirror


def test_download_gets_tables_and_art_and_then_only_what_is_missing(art_mirror, data_folder):
    depot = art_mirror.files.pop("unit/terran/depot.grp")
    document, _ = run("download", "--art")
    assert document["complete"] and document["tilesets"][0]["art"]
    assert [warning["code"] for warning in document["warnings"]] == ["art_incomplete"]
    art_mirror.files = {"unit/terran/depot.grp": depot}
    assert run("download", "--art")[0]["warnings"] == []
    assert (data_folder / "unit/terran/depot.grp").read_bytes() == depot


def test_one_changed_file_installs_no_art(art_mirror, data_folder):
    art_mirror.files["unit/terran/depot.grp"] += b"!"
    with refused("bad_checksum", "depot.grp"):
        run("download", "--art")
    assert {path.suffix for path in data_folder.rglob("*")} == {".cv5", ".vf4"}


def test_a_terminal_is_offered_what_is_lacking_and_a_no_to_art_is_kept(
    art_mirror, chk, data_folder, monkeypatch
):
    assert "Download" not in harness.mapkit("info", chk).stderr
    monkeypatch.setattr("mapkit.cli.first_run.is_terminal", lambda _: True)
    assert "tile tables (2.4 MB) for" in harness.mapkit("info", chk, stdin="y\n").stderr
    assert (data_folder / "ice.cv5").exists() and not (data_folder / "unit").exists()
    loose(data_folder, TABLES)
    wall = ("wall", chk, "--race", "terran", "--start", "9", "--png", chk.with_suffix(".png"))
    assert "Blizzard's art" in harness.mapkit(*wall, stdin="n\n").stderr
    assert "Download a" not in harness.mapkit(*wall).stderr
    harness.mapkit("terrain", chk, "--art", chk.with_suffix(".png"), stdin="y\n")
    assert (data_folder / "unit/terran/depot.grp").exists()
