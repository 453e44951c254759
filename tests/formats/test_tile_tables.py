import numpy as np
import pytest

from formats.crafted import cv5, refused, vf4
from mapkit.formats.map_file import read_map
from mapkit.formats.tile_tables import read_tile_tables
from mapkit.ground import decode_terrain
from mapmaker import CLIFF, HIGH, RAMP, WATER, MapBuilder

CELLS = [
    [0] * 16,
    [1] * 16,
    [1] * 6 + [0] + [17] + [1] * 8,  # The cell at x = 2, y = 1 is closed, and the next is a ramp.
    [5] * 12 + [1] * 4,
    [5] * 11 + [3] + [1] * 4,
    [3] * 11 + [9] + [1] * 4,
]
CV5 = cv5((0, []), (0, [1, 2, 3, 4, 5]), (0x80, [1]), (0x40, [1]), (0, []), (0x84, []))
VF4 = vf4(*CELLS)
OPEN, HOLED, SOLID, ROUGH, CREEP, BLANK, SPACE, BEYOND = 16, 17, 21, 32, 48, 64, 80, 97


def terrain_with(*row):
    """Open ground, with these tiles at the start of the second row."""
    tile_ids = np.full((6, 12), OPEN, np.uint16)
    tile_ids[1, : len(row)] = row
    return decode_terrain(tile_ids, read_tile_tables(CV5, VF4))


def test_walk_cells_land_in_their_place():
    terrain = terrain_with(OPEN, HOLED)
    assert np.argwhere(~terrain.walkable[:16]).tolist() == [[5, 6]]
    assert np.argwhere(terrain.ramp).tolist() == [[5, 7]]


def test_building_and_creep():
    terrain = terrain_with(OPEN | 0x8000, HOLED, SOLID, ROUGH, CREEP)
    assert terrain.buildable[1, :5].tolist() == [True, False, False, False, True]
    assert terrain.takes_creep[1, :5].tolist() == [True, False, True, False, True]
    assert terrain.takes_creep[0, :5].tolist() == [True, True, True, False, True]
    assert np.argwhere(terrain.creep).tolist() == [[1, 4]]


def test_height_needs_twelve_cells_and_one_that_blocks_view_adds_one():
    assert terrain_with(OPEN, 18, 19, 20).height[1, :4].tolist() == [0, 4, 2, 1]


def test_the_bottom_edge_is_closed():
    terrain = terrain_with()
    assert terrain.buildable[3:].sum(axis=1).tolist() == [12, 2, 0]
    assert terrain.takes_creep[2:].sum(axis=1).tolist() == [12, 2, 0, 0]
    assert np.array_equal(terrain.walkable, terrain.buildable.repeat(4, 0).repeat(4, 1))


def test_unknown_tiles_are_those_beyond_the_tables_or_in_blank_groups():
    terrain = terrain_with(0, SPACE, BLANK, BEYOND)
    assert np.argwhere(terrain.unknown).tolist() == [[1, 2], [1, 3]]
    assert not terrain.walkable[4:8, :16].any()


def test_built_maps_decode_to_what_was_painted():
    arena = MapBuilder(32, 24).fill(HIGH, 0, 0, 9, 9).fill_walk(CLIFF, 35, 2, 5, 30)
    arena.fill(RAMP, 9, 3, 2, 2).fill(WATER, 20, 5, 4, 4)
    found = read_map(arena.archive())
    terrain = decode_terrain(found.scenario.tile_ids, found.tables)
    assert np.array_equal(terrain.walkable[:-8], arena.cells[:-8] & 1)
    assert not terrain.unknown.any()


def test_block_padding_changes_neither_the_groups_nor_the_digest():
    def padded(data):
        return data + data[-1025:][: -len(data) % 1025]

    groups = cv5(*((number, [number]) for number in range(50)))
    cells = vf4(*([number] * 16 for number in range(50)))
    plain, exported = read_tile_tables(groups, cells), read_tile_tables(padded(groups), padded(cells))
    assert (len(exported.flags), exported.digest) == (50, plain.digest)
    assert read_tile_tables(groups, cells[:-1] + b"\1").digest != plain.digest


@pytest.mark.parametrize(
    "files", [(b"", VF4), (CV5, b""), (CV5[:-1], VF4), (CV5, VF4[:-1]), (CV5, VF4[:-32])], ids=range(5)
)
def test_cut_tables_are_refused(files):
    with refused("bad_tilesets"):
        read_tile_tables(*files)
