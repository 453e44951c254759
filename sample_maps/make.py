"""Write the sample maps: `python sample_maps/make.py`. All positions are in tiles."""

from collections.abc import Callable
from pathlib import Path

from mapmaker import CLIFF, HIGH, LOW, MIDDLE, ROUGH, WATER, MapBuilder
from mapmaker.symmetric import SymmetricMap

DESCRIPTION = "A sample map for mapkit. Its tile tables are made up, so it is not for playing."


def twin_mesas() -> MapBuilder:
    """Two players in opposite corners, an island in each of the other two, and a mesa in the middle."""
    builder = MapBuilder(128, 128, name="Twin Mesas", description=DESCRIPTION, tileset="jungle", art=True)
    draft = SymmetricMap(builder, "half_turn", seed=3)
    wild = draft.wild

    draft.paint(WATER, wild.polygon([(-4, 91), (12, 94), (24, 100), (30, 112), (31, 132), (-4, 132)]))
    draft.paint(LOW, wild.ellipse(11, 114, 12, 11.5))
    draft.base(8, 113, "left", "top", minerals=7)
    draft.paint(WATER, wild.stroke([(50, 29), (60, 28), (68, 33)], 8) | wild.stroke([(66, -2), (67, 15)], 6))
    draft.paint(WATER, wild.stroke([(36, 66), (39, 76), (36, 84)], 7))
    draft.paint(ROUGH, wild.ellipse(46, 48, 4, 3) | wild.ellipse(80, 36, 5, 3) | wild.ellipse(29, 92, 4, 3))

    # The natural lies between the main and a ridge, and opens to the east.
    draft.paint(WATER, wild.stroke([(-2, 57), (14, 57), (24, 55), (30, 51)], 5))
    draft.paint(CLIFF, wild.stroke([(33, 20), (34, 29), (32, 37)], 5))
    draft.base(8, 42, "left", "top", minerals=7)

    draft.plateau(HIGH, wild.polygon([(-4, -4), (32, -4), (34, 9), (32, 19), (25, 23), (17, 29), (-4, 29)]))
    draft.ramp((20, 25), (23, 28), 2.5, HIGH, LOW)
    draft.base(8, 10, "left", "top", minerals=9, start=True)

    # The back door leads to a mineral-only base.
    draft.ramp((32, 11), (37, 11), 4, HIGH, LOW)
    draft.mineral_block(34, 9, 2, 4, amount=24)
    draft.base(50, 7, "top", None, minerals=7)

    draft.plateau(MIDDLE, wild.polygon([(-4, 61), (17, 61), (23, 67), (23, 78), (16, 86), (-4, 87)]))
    draft.ramp((21, 72), (26, 72), 4, MIDDLE, LOW)
    draft.base(8, 73, "left", "top")

    draft.plateau(MIDDLE, wild.polygon([(72, -4), (95, -4), (94, 14), (88, 20), (77, 20), (72, 14)]))
    draft.ramp((83, 18), (83, 23), 4, MIDDLE, LOW)
    draft.base(83, 7, "top", "left", minerals=7)

    draft.plateau(MIDDLE, wild.polygon([(52, 60), (60, 52), (73, 50), (79, 56), (76, 68), (56, 68)]))
    draft.ramp((57.5, 57.5), (54, 54), 6, MIDDLE, LOW)
    draft.paint(ROUGH.at(1), wild.ellipse(64, 64, 6, 4))
    return draft.finish()


def four_winds(size: int = 128) -> MapBuilder:
    """Four players in a pinwheel round a lake with an island. A larger size adds mesas between them."""
    builder = MapBuilder(size, size, name="Four Winds", description=DESCRIPTION, tileset="twilight", art=True)
    draft = SymmetricMap(builder, "quarter_turn", seed=8)
    wild, middle = draft.wild, size // 2

    draft.paint(WATER, wild.ellipse(middle, middle, 18, 16))
    draft.paint(LOW, wild.ellipse(middle, middle, 10.5, 10))
    builder.base(middle - 1, middle - 1, "left")
    draft.paint(ROUGH, wild.ellipse(44, 44, 4, 3))
    draft.paint(CLIFF, wild.stroke([(52, 33), (58, 34)], 4))

    draft.paint(WATER, wild.stroke([(-2, 58), (12, 58), (22, 55), (28, 50)], 6))
    draft.paint(CLIFF, wild.stroke([(31, 20), (32, 28), (30, 35)], 5))
    draft.base(8, 41, "left", "top", minerals=7)

    draft.plateau(MIDDLE, wild.polygon([(42, -4), (64, -4), (65, 12), (60, 20), (48, 21), (43, 14)]))
    draft.ramp((54, 19), (54, 24), 4, MIDDLE, LOW)
    draft.base(54, 8, "top", "left", minerals=7)

    draft.plateau(HIGH, wild.polygon([(-4, -4), (30, -4), (31, 9), (30, 18), (24, 23), (16, 28), (-4, 28)]))
    draft.ramp((19, 25), (21.5, 27.5), 2.5, HIGH, LOW)
    draft.ramp((29, 11), (34, 11), 4, HIGH, LOW)
    draft.mineral_block(31, 9, 2, 4, amount=24)
    draft.base(9, 10, "left", "top", minerals=9, start=True)

    for y in range(16, middle, 32):
        for x in range(16, middle, 32):
            if max(x, y) > 64 and (x, y) not in ((80, 16), (middle - 16, middle - 16)):
                draft.plateau(MIDDLE, wild.ellipse(x, y, 11, 10.5) | draft.flat.ellipse(x, y, 10, 10))
                draft.ramp((x + 9, y), (x + 14, y), 4, MIDDLE, LOW)
                draft.base(x - 1, y - 1, "left", "top", minerals=7)
    return draft.finish()


def cinder_pass() -> MapBuilder:
    """A small mirrored map. The short way between the players is shut by a neutral building."""
    builder = MapBuilder(96, 96, name="Cinder Pass", description=DESCRIPTION, tileset="ashworld", art=True)
    draft = SymmetricMap(builder, "mirror", seed=5)
    wild, flat = draft.wild, draft.flat

    draft.paint(WATER, wild.ellipse(48, 90, 20, 21))
    draft.paint(LOW, wild.ellipse(48, 85, 11.5, 9.5))
    builder.base(46, 85, "bottom")
    draft.paint(ROUGH, wild.ellipse(44, 60, 6, 3))

    draft.paint(WATER, wild.stroke([(48, -2), (47, 20), (48, 47)], 6))
    draft.paint(CLIFF, flat.stroke([(48, 31), (48, 41)], 7))
    draft.paint(ROUGH, flat.rectangle(42, 35, 12, 3))
    builder.neutral("Special_Stasis_Cell_Prison", (46, 35), sprite=True)

    draft.paint(WATER, wild.stroke([(-2, 55), (12, 55), (20, 53), (26, 48)], 5))
    draft.paint(CLIFF, wild.stroke([(29, 19), (30, 27), (28, 34)], 5))
    draft.base(8, 40, "left", "top", minerals=7)

    draft.plateau(HIGH, wild.polygon([(-4, -4), (28, -4), (29, 8), (28, 17), (22, 22), (14, 27), (-4, 27)]))
    draft.ramp((17.5, 23.5), (20, 26), 2.5, HIGH, LOW)
    draft.ramp((27, 10), (32, 10), 4, HIGH, LOW)
    draft.mineral_block(29, 8, 2, 4, amount=24)
    draft.base(8, 9, "left", "top", minerals=9, start=True)

    draft.plateau(MIDDLE, wild.polygon([(-4, 70), (12, 69), (22, 75), (25, 85), (24, 100), (-4, 100)]))
    draft.ramp((16, 73.5), (19, 69.5), 4, MIDDLE, LOW)
    draft.base(8, 82, "left", "top")
    return draft.finish()


def benchmark_map(size: int) -> MapBuilder:
    """A melee map of 128 or 256 tiles a side, with the same starts and about as many bases per tile."""
    builder = four_winds(size)
    builder.art = False
    return builder


SAMPLES: dict[str, Callable[[], MapBuilder]] = {
    "twin_mesas.scx": twin_mesas,
    "four_winds.scx": four_winds,
    "cinder_pass.scm": cinder_pass,
}

if __name__ == "__main__":
    for file_name, design in SAMPLES.items():
        print(design().save(Path(__file__).with_name(file_name)))
