"""Made-up art in the game's file formats: textured ground, and sprites built from three kinds of shape."""

import struct
from functools import cache
from itertools import accumulate, groupby

import numpy as np

from mapkit.formats import read_tile_tables
from mapkit.game import UNIT_TYPES, UnitType, types
from mapkit.tilesets.sources import listed_files

# The palette has 16 shades of each hue, from dark to light. The owner's colour is entries 8 to 15.
_HUES = (
    (0, 0, 0), (104, 150, 84), (172, 150, 100), (186, 182, 150), (120, 122, 96), (196, 156, 104),
    (44, 92, 150), (112, 96, 88), (176, 186, 200), (236, 194, 84), (178, 98, 88), (120, 220, 255),
    (110, 220, 110), (150, 96, 170), (0, 0, 0), (0, 0, 0),
)  # fmt: skip
OWNER, GRASS, DIRT, STONE, GRAVEL, STEPS, WATER, ROCK, STEEL, GOLD, FLESH, CRYSTAL, GAS, PURPLE = range(14)
_UNITS = types("scv marine probe zealot dragoon drone zergling hydralisk vulture stasis_cell_prison")


def art_for(tileset: str, cv5: bytes, vf4: bytes) -> dict[str, bytes]:
    """The art that goes with these tile tables, by name in an archive."""
    tables = read_tile_tables(cv5, vf4)
    rough = np.zeros(len(tables.cells), bool)
    rough[tables.megatiles[tables.flags & 0x80 != 0]] = True
    cells = tables.cells.reshape(-1, 16).astype(int)
    level = cells >> 1 & 3
    hues = np.select(
        [(cells & 1 == 0) & (level == 0), cells & 1 == 0, cells & 16 != 0, rough[:, None] & (cells & 1 == 1)],
        [WATER, ROCK, STEPS, GRAVEL],
        GRASS + level,
    )
    # Each hue has one texture of a whole tile, and each walk cell shows its own sixteenth of that.
    textures = np.array([_texture(hue) for hue in range(STEEL)], np.uint8)
    palette = [[c * (shade + 3) // 18 for c in (*hue, 0)] for hue in _HUES for shade in range(16)]
    kinds = {kind.id: kind for kind in UNIT_TYPES if _has_sprite(kind)}
    sprites = {
        file.path.replace("/", "\\"): _grp(kinds[number])
        for file in listed_files("art")
        for number in reversed([int(word) for word in file.unit_types.split()])
        if number in kinds
    }
    return {
        f"tileset\\{tileset}.vx4": ((16 * hues + np.arange(16)) * 2).astype("<u2").tobytes(),
        f"tileset\\{tileset}.vr4": textures.reshape(-1, 4, 8, 4, 8).swapaxes(2, 3).tobytes(),
        f"tileset\\{tileset}.wpe": np.array(palette, np.uint8).tobytes(),
        **sprites,
    }


def _has_sprite(kind: UnitType) -> bool:
    return kind.is_resource or (kind.is_building and kind.race is not None) or kind in _UNITS


def _noise(size: int, seed: int) -> np.ndarray:
    """32x32 values from 0 to 15, in squares of `size`. Whole-number arithmetic makes it the same anywhere."""
    y, x = np.indices((32, 32), np.int64) // size
    return ((x * 7919 + y * 104729 + seed * 1299709) ** 2 % 65521 * 40503 >> 7) % 16


def _texture(hue: int) -> np.ndarray:
    y, x = np.indices((32, 32))
    grain = _noise(1, hue) // 8 + _noise(2, hue + 20) // 12
    shades = {
        GRAVEL: 7 + grain + 4 * (_noise(2, 5) > 13) - 3 * (_noise(2, 6) > 13),
        STEPS: 8 + grain + (x + y) % 8 // 3,
        WATER: 7 + 2 * ((y + abs(x % 16 - 8) // 3) % 8 == 0) + _noise(2, 7) // 14,
        ROCK: 3 + grain + np.roll(_noise(4, 8), 2, 1) // 4 + (7 - (y + x // 4 * 3) % 8) // 3,
    }.get(hue, 9 + grain)
    return 16 * hue + shades


class _Sprite:
    """Palette indices, -1 where transparent. Shapes are placed in hundredths of the type's box."""

    def __init__(self, kind: UnitType) -> None:
        self.kind = kind
        across, down = max(kind.left, kind.right) + 1, max(kind.up, kind.down) + 16
        self.pixels = np.full((2 * down, 2 * across), -1)
        self.y, self.x = (
            np.indices(self.pixels.shape) - np.array([down - kind.up, across - kind.left])[:, None, None]
        )

    def add(self, shape: str, hue: int, left: int, top: int, right: int, bottom: int) -> None:
        # u and v run from -100 to 100 across the shape, which is lit from the top left.
        u = (20_000 * self.x + 10_000) // self.kind.width - 100 * (left + right)
        v = (20_000 * self.y + 10_000) // self.kind.height - 100 * (top + bottom)
        u, v = u // (right - left), v // (bottom - top)
        if shape == "block":
            inside, shade = np.maximum(abs(u), abs(v)) <= 100, np.where(v > 45, 5, 11 - u // 70)
        elif shape == "dome":
            inside, shade = u * u + v * v <= 10_000, 14 - ((u + 35) ** 2 + (v + 45) ** 2) // 2200
        else:
            inside, shade = abs(u) + abs(v) <= 100, 13 - 4 * (u > 0) - 3 * (v > 0)
        core = np.logical_and.reduce([np.roll(inside, step, axis) for step in (1, -1) for axis in (0, 1)])
        shade = np.where(core, shade.clip(2, 15), 1)
        self.pixels[inside] = (15 - shade // 2 if hue == OWNER else 16 * hue + shade)[inside]


def _shapes(kind: UnitType) -> list[tuple]:
    shift = kind.id * 7 % 30
    if kind.is_mineral:
        return [("gem", CRYSTAL, x, -40 + x * 7 % 40, x + 34, 100) for x in (8, 52, 30, 0, 66)]
    if kind.is_geyser:
        return [("dome", ROCK, 0, 0, 100, 100), ("dome", GAS, 30, 12, 70, 55)]
    if not kind.is_building:
        hue = {"terran": STEEL, "protoss": GOLD}.get(kind.race, FLESH)
        return [("dome", OWNER, 0, 15, 100, 100), ("dome", hue, 22, -15, 78, 55)]
    if kind.race == "zerg":
        lobes = [("dome", FLESH, x, 45, x + 38, 100) for x in (0, 62, 31)]
        return [
            ("dome", PURPLE, 0, 0, 100, 100),
            ("dome", FLESH, 18, -10, 82, 75),
            *lobes,
            ("dome", OWNER, 38, 2, 62, 28),
        ]
    if kind.race == "protoss":
        body = ("gem", "dome")[kind.id % 4 // 2], GOLD, 8, -10, 92, 88
        return [("block", GOLD, 0, 25, 100, 100), body, ("gem", OWNER, 36, -28, 64, 55)]
    tower = "block", STEEL, 8 + shift, -12, 48 + shift, 50
    return [
        ("block", STEEL, 0, 0, 100, 100),
        ("block", OWNER, 6, 56, 94, 68),
        tower,
        ("dome", GOLD, 76, 8, 94, 34),
    ]


@cache
def _grp(kind: UnitType) -> bytes:
    sprite = _Sprite(kind)
    for shape in _shapes(kind):
        sprite.add(*shape)
    height, width = sprite.pixels.shape
    rows = [_row(row) for row in sprite.pixels.tolist()]
    offsets = list(accumulate(map(len, rows[:-1]), initial=2 * height))
    return struct.pack(f"<3H4BI{height}H", 1, width, height, 0, 0, width, height, 14, *offsets) + b"".join(
        rows
    )


def _row(indices: list[int]) -> bytes:
    packed = bytearray()
    for index, run in groupby(indices):
        length = len(list(run))
        for count in [63] * (length // 63) + [length % 63] * (length % 63 > 0):
            packed += bytes([0x80 + count] if index < 0 else [0x40 + count, index])
    return bytes(packed)
