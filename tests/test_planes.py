"""Planes for learning, and the file that they are saved in."""

import numpy as np
import pytest

import corpus
import mapkit
from mapkit.report.terrain import save_npz
from mapmaker import CLIFF, HIGH, RAMP, WATER, MapBuilder


def arena():
    """Two starts parted by a cliff with one ramp, and an island in the top right corner."""
    builder = MapBuilder(64, 40).fill(HIGH, 0, 0, 24, 40).fill(CLIFF, 24, 0, 2, 40).fill(RAMP, 24, 4, 2, 3)
    builder.fill(WATER, 54, 0, 2, 8).fill(WATER, 54, 8, 10, 2)
    builder.base(8, 20, "left", start=True).base(52, 20, "right", start=True)
    return mapkit.load(builder.mineral(40, 34, 8).mineral(40, 34, 16).archive())


ARENA = arena()
LONELY = mapkit.load(MapBuilder(32, 32).base(12, 12, start=True).archive())


@pytest.mark.parametrize(("resolution", "cells"), [("tile", 1), ("walk", 4)])
def test_each_plane_says_what_is_there(resolution, cells):
    planes = ARENA.planes(resolution=resolution)

    def at(x, y):
        return {name: plane[y * cells, x * cells] for name, plane in planes.items() if plane.ndim == 2}

    assert {plane.shape[-2:] for plane in planes.values()} == {(40 * cells, 64 * cells), (2,)}
    depot, cliff, ramp, stack = at(8, 20), at(24, 20), at(24, 5), at(41, 34)
    assert (depot["starts"], depot["buildable"], depot["height"]) == (True, True, 4)
    assert depot["areas"] == ARENA.bases[0].area
    assert (cliff["walkable"], cliff["clearance"], cliff["areas"]) == (False, 0, -1)
    assert (ramp["ramps"], ramp["walkable"], ramp["buildable"]) == (True, True, False)
    assert (stack["minerals"], stack["gas"], stack["neutrals"]) == (24, 0, True)
    assert (at(8, 15)["gas"], at(23, 20)["clearance"]) == (5000, 32)
    assert planes["starts"].sum() == 2 * 12 * cells**2


def test_distance_is_straight_in_the_open_and_infinite_where_no_worker_gets():
    planes = ARENA.planes(resolution="walk")
    distance, (x, y) = planes["start_distance"][0], ARENA.bases[0].px
    down, across = np.mgrid[4:1280:8, 4:2048:8]
    in_view = np.s_[76:150, 40:96]
    np.testing.assert_allclose(distance[in_view], np.hypot(across - x, down - y)[in_view], atol=24)
    assert np.isinf(distance[:32, 224:]).all()
    assert np.isinf(distance[~planes["walkable"] | planes["neutrals"]]).all()


def assert_agrees_with_distances(game_map):
    fields = game_map.planes(resolution="walk")["start_distance"]
    for field, start in zip(fields, game_map.starts, strict=True):
        for base, length in zip(game_map.bases, game_map.distances.ground_px[start.base], strict=True):
            if not base.blocked_by:
                expected = np.inf if length is None else length
                assert field[base.px.y // 8, base.px.x // 8] == pytest.approx(expected, abs=32)


def test_distance_agrees_with_the_table_of_bases():
    assert_agrees_with_distances(ARENA)


@corpus.each(corpus.SSCAIT[::3])
def test_distance_agrees_on_real_maps(name):
    assert_agrees_with_distances(corpus.load(name))


def test_the_eight_orientations_move_every_plane_alike():
    plain = ARENA.planes()
    # Where the tile at 8,20 of a 64x40 map goes.
    places = [(8, 20), (19, 8), (55, 19), (20, 55), (55, 20), (19, 55), (8, 19), (20, 8)]
    for orientation, (x, y) in enumerate(places):
        turned = ARENA.planes(orientation=orientation)
        for name in plain.keys() - {"start_mask"}:
            assert (turned[name][..., y, x] == plain[name][..., 20, 8]).all()


def test_unlike_maps_batch_at_a_fixed_size():
    empty = mapkit.load(MapBuilder(32, 32, ground=WATER).archive())
    every = [game_map.planes(size=(64, 72), orientation=1) for game_map in (ARENA, LONELY, empty)]
    batch = {name: np.stack([planes[name] for planes in every]) for name in every[0]}
    assert batch["start_distance"].shape == (3, 8, 72, 64)
    assert batch["start_mask"].sum(axis=1).tolist() == [2, 1, 0]
    assert batch["mask"][0, :64, :40].all()
    assert batch["mask"].sum(axis=(1, 2)).tolist() == [64 * 40, 32 * 32, 32 * 32]
    assert not batch["walkable"][~batch["mask"]].any()
    assert (batch["areas"][~batch["mask"]] == -1).all()
    assert np.isinf(batch["start_distance"][~batch["start_mask"]]).all()


def test_scaled_planes_are_floats_from_0_to_1():
    planes = ARENA.planes(scaled=True, size=(64, 64))
    for plane in planes.values():
        assert plane.dtype == np.float32
        assert 0 <= plane.min() < plane.max() <= 1
    assert (planes["height"][20, 8], planes["gas"][15, 8]) == pytest.approx((0.8, 0.5))


def test_changing_a_plane_does_not_change_the_map():
    LONELY.planes()["buildable"][:] = False
    assert LONELY.planes()["buildable"].any()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": (64, 40), "orientation": 1}, "40x64 tiles and does not fit"),
        ({"orientation": 8}, "0 to 7"),
        ({"resolution": "pixel"}, "'tile' or 'walk'"),
    ],
)
def test_wrong_options_are_named(options, words):
    with pytest.raises(mapkit.MapError, match=words):
        ARENA.planes(**options)


def test_the_file_holds_the_same_arrays_in_the_same_bytes(tmp_path):
    planes = LONELY.planes()
    save_npz(tmp_path / "one.npz", planes)
    save_npz(tmp_path / "two.npz", {name: np.asfortranarray(plane) for name, plane in planes.items()})
    assert (tmp_path / "one.npz").read_bytes() == (tmp_path / "two.npz").read_bytes()
    with np.load(tmp_path / "one.npz", allow_pickle=False) as saved:
        assert (saved.files, saved["format"].tolist()) == (["format", *planes], 1)
        for name, plane in planes.items():
            np.testing.assert_array_equal(saved[name], plane, strict=True)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (tmp_path / "old.npz").write_bytes(b"old")
    with pytest.raises(ValueError, match="allow_pickle"):
        save_npz(tmp_path / "old.npz", {"objects": np.array([None])})
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
